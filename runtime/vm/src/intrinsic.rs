//! The operations that a tier may perform itself, in place of calling a core method.
//!
//! A builtin names its operation with `intrinsic = ArrayOp::Size`, and a method of the prelude's `core` with the comment
//! `# intrinsic: NumberOp::Succ` at the end of its `def` line. The operation belongs to the body, so it goes along to
//! every alias. A tier handles the arguments that it likes, and calls the method for the rest.

use crate::builtin::Effects;
use crate::{Body, Method};

macro_rules! families {
    ($($(#[$about:meta])* $variant:ident($family:ident) { $($(#[$note:meta])* $op:ident),* $(,)? })*) => {
        #[derive(Clone, Copy, PartialEq, Eq, Debug)]
        pub enum Intrinsic {
            $($variant($family),)*
        }

        impl Intrinsic {
            /// The operation that is written `Family::Op`.
            fn named(name: &str) -> Option<Intrinsic> {
                match name {
                    $($(concat!(stringify!($family), "::", stringify!($op)) => Some($family::$op.intrinsic()),)*)*
                    _ => None,
                }
            }
        }

        $(
            $(#[$about])*
            #[derive(Clone, Copy, PartialEq, Eq, Debug)]
            pub enum $family {
                $($(#[$note])* $op,)*
            }

            impl $family {
                pub const fn intrinsic(self) -> Intrinsic {
                    Intrinsic::$variant(self)
                }
            }

            impl From<$family> for Intrinsic {
                #[inline(always)]
                fn from(op: $family) -> Intrinsic {
                    op.intrinsic()
                }
            }
        )*
    };
}

families! {
    /// Of Integer and Float.
    Number(NumberOp) {
        Add, Sub, Mul, Div, Mod, And, Or, Xor, Shl, Shr, Bit, Lt, Le, Gt, Ge, Eq, Compare, Power, DivMod,
        Succ, Pred, Negate, Complement, Abs, IsZero, IsNan, Floor, Ceil, Round, Truncate, ToFloat, ToString,
    }
    Math(MathOp) { Sqrt, Log, Sin, Cos, Exp }
    Array(ArrayOp) { Size, IsEmpty, At, Fetch, Store, First, Last, Push, Pop, Shift, Min, Max }
    String(StringOp) { Size, ByteSize, IsEmpty, At, Ord, GetByte, SetByte, Equals, Append, ToString }
    Hash(HashOp) { Size, IsEmpty, Get, Fetch, Store, HasKey, Merge, DeconstructKeys }
    /// Questions that are asked of objects of many classes.
    Object(ObjectOp) {
        Itself, Identical, Differs, Not, IsNil, IsNotNil, IsA, IsInstance, Class, Freeze, RespondsTo, IsLambda,
        /// Identical, or else `==`.
        CaseEquals,
        /// `Module#===`.
        HasInstance,
        /// Whether a range covers a value.
        Covers,
        /// The values of a Struct or Data, as an Array.
        Members,
        /// Their `hash` and `eql?`, and the `hash` of any other object.
        MembersHash, MembersEql, IdentityHash,
        /// The `initialize` that does nothing.
        Initialize,
        /// A hook such as `inherited` that does nothing.
        EmptyHook,
        /// The `to_json` whose work the generator does itself.
        ToJson,
    }
    /// Methods that pass their arguments and block on.
    Call(CallOp) { New, NewData, Proc, Send, PublicSend, ToEnum, Enumerator, SizedEnumerator }
    /// Helpers that only built-in Ruby can call.
    Prelude(PreludeOp) {
        Same, Equals, Compare, ToInteger, IsA, ClassOf, CheckFrozen, IsPlainArray, ArrayWithRoom, YieldsSingly,
        CountsValues, HashIterating, HashNext, HashKey, HashValue,
    }
}

impl Intrinsic {
    /// What the text of a prelude method declares.
    pub(crate) fn declared_by(definition: &str) -> Option<Intrinsic> {
        let (_, name) = definition.lines().next()?.rsplit_once(" # intrinsic: ")?;
        Some(Intrinsic::named(name).expect("the name of an intrinsic"))
    }
}

impl Method {
    #[inline]
    pub fn intrinsic(&self) -> Option<Intrinsic> {
        match self.body {
            Body::Builtin(builtin) => builtin.intrinsic,
            Body::Code(code) => code.intrinsic,
            _ => None,
        }
    }

    /// Whether its body is declared to be this operation.
    #[inline]
    pub fn performs(&self, op: impl Into<Intrinsic>) -> bool {
        self.intrinsic() == Some(op.into())
    }

    /// Whether it is a builtin that is declared to have these effects.
    #[inline]
    pub fn has_effects(&self, effects: Effects) -> bool {
        matches!(self.body, Body::Builtin(builtin) if builtin.effects.has(effects))
    }
}
