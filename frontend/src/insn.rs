//! The opcode table. One declaration yields the enum, the mnemonics and the operand metadata.
//!
//! An instruction reads all of its inputs before it writes its output, so `dst` may be an input too,
//! and `dst` keeps its value if the instruction raises.

use crate::{Id, RuntimeOp};
use serde::{Deserialize, Serialize};

/// A slot of the frame: `self`, the context, the locals (parameters first), then temporaries.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug, Serialize, Deserialize)]
pub struct Reg(pub u16);

impl Reg {
    pub const SELF: Reg = Reg(0);
    /// In a method, its block (a Proc or nil). In a block or `eval`, the Proc being run. Otherwise nil.
    pub const CONTEXT: Reg = Reg(1);
    pub const FIRST_LOCAL: Reg = Reg(2);
    /// Every register is below this.
    pub const LIMIT: u16 = u16::MAX - 1;

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// The index of an instruction in its iseq.
pub type Pc = u32;

#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize)]
pub enum Operand {
    Reg(Reg),
    Int(i32),
}

#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize)]
pub enum Immediate {
    Nil,
    True,
    False,
    Int(i32),
    Symbol(Id),
    /// The class `Object`, for `::Name`.
    ObjectClass,
    /// The module that the prelude calls `Primitive`, or one of its areas. Programs cannot name them.
    Primitive(Option<Id>),
}

macro_rules! operators {
    ($(#[$doc:meta])* $name:ident { $($variant:ident = $method:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Serialize, Deserialize)]
        pub enum $name { $($variant),* }

        impl $name {
            pub const ALL: &[$name] = &[$($name::$variant),*];

            pub fn method_name(self) -> &'static str {
                match self { $($name::$variant => $method),* }
            }
        }
    };
}

operators! {
    /// Public one-argument calls that have fast paths.
    BinaryOp {
        Add = "+", Sub = "-", Mul = "*", Div = "/", Mod = "%",
        And = "&", Or = "|", Xor = "^", Shl = "<<", Shr = ">>",
        Lt = "<", Le = "<=", Gt = ">", Ge = ">=", Eq = "==", Ne = "!=",
        Index = "[]",
    }
}

operators! {
    /// Public calls without arguments that have fast paths.
    UnaryOp { Not = "!", IsNil = "nil?", Size = "size", Length = "length", }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize)]
pub enum CallKind {
    /// `receiver.name`: private methods are refused.
    Public,
    /// `name()` or `self.name`, and calls that syntax makes regardless of visibility (`===` in `when`).
    Function,
    /// `dispatch(receiver).name` in built-in Ruby: it reaches the program's method, whatever its visibility.
    Dispatch,
    /// A bare `name`: failure is a NameError.
    Variable,
    /// `super(...)`. `name` is unused. Without a block of its own, it is given the method's block.
    Super,
    /// Bare `super`, with the parameters spelt out as arguments. An error inside `define_method`.
    ImplicitSuper,
    /// `receiver` holds the method's block, or nil. `name` is unused.
    Yield,
}

/// `args` holds the positional arguments, then the values of `keywords` or one `keyword_splat`.
#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
pub struct Call {
    pub kind: CallKind,
    pub name: Id,
    pub receiver: Reg,
    pub args: smallvec::SmallVec<[Reg; 8]>,
    /// The last positional argument is an Array to spread. The callee never keeps or changes it.
    pub splat: bool,
    /// Distinct names. Empty if `keyword_splat`.
    pub keywords: Box<[Id]>,
    /// The last argument is a Hash of keywords, perhaps empty, or nil. The callee never keeps or changes it.
    pub keyword_splat: bool,
    /// Holds a Proc or nil.
    pub block: Option<Reg>,
}

#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
pub enum SwitchKey {
    Int(i64),
    Symbol(Id),
    /// An ASCII-only string.
    String(Box<[u8]>),
}

/// What an operand is to its instruction.
#[derive(Debug)]
pub enum Role<'a> {
    Def(Reg),
    Use(Reg),
    Target(Pc),
    Data(&'a dyn std::fmt::Debug),
}

trait Inputs {
    fn each<'a>(&'a self, visit: &mut dyn FnMut(Role<'a>));
}

impl Inputs for Reg {
    fn each<'a>(&'a self, visit: &mut dyn FnMut(Role<'a>)) {
        visit(Role::Use(*self));
    }
}

impl Inputs for Operand {
    fn each<'a>(&'a self, visit: &mut dyn FnMut(Role<'a>)) {
        match self {
            Operand::Reg(reg) => reg.each(visit),
            Operand::Int(int) => visit(Role::Data(int)),
        }
    }
}

impl Inputs for Box<[Reg]> {
    fn each<'a>(&'a self, visit: &mut dyn FnMut(Role<'a>)) {
        self.iter().for_each(|reg| reg.each(visit));
    }
}

impl Inputs for Box<Call> {
    fn each<'a>(&'a self, visit: &mut dyn FnMut(Role<'a>)) {
        [&self.receiver].into_iter().chain(&self.args).chain(&self.block).for_each(|reg| reg.each(visit));
    }
}

impl Inputs for Box<[(SwitchKey, Pc)]> {
    fn each<'a>(&'a self, visit: &mut dyn FnMut(Role<'a>)) {
        for (key, target) in self {
            visit(Role::Data(key));
            visit(Role::Target(*target));
        }
    }
}

macro_rules! visit_operand {
    (def, $field:ident, $visit:ident) => {
        $visit(Role::Def(*$field))
    };
    (input, $field:ident, $visit:ident) => {
        $field.each($visit)
    };
    (target, $field:ident, $visit:ident) => {
        $visit(Role::Target(*$field))
    };
    (data, $field:ident, $visit:ident) => {
        $visit(Role::Data($field))
    };
}

macro_rules! output {
    (def, $field:ident) => {
        Some(*$field)
    };
    ($role:ident, $field:ident) => {
        None
    };
}

macro_rules! opcodes {
    ($($(#[$doc:meta])* $name:ident { $($role:ident $field:ident: $type:ty),* })*) => {
        #[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
        pub enum Insn {
            $($(#[$doc])* $name { $($field: $type),* },)*
        }

        impl Insn {
            pub fn mnemonic(&self) -> &'static str {
                match self { $(Insn::$name { .. } => stringify!($name),)* }
            }

            #[inline]
            #[allow(unused_variables)]
            pub fn dst(&self) -> Option<Reg> {
                match self { $(Insn::$name { $($field),* } => None$(.or(output!($role, $field)))*,)* }
            }

            /// Visits the operands in the order of their declaration.
            #[inline]
            pub fn each_operand<'a>(&'a self, visit: &mut impl FnMut(Role<'a>)) {
                match self {
                    $(Insn::$name { $($field),* } => { $(visit_operand!($role, $field, visit);)* })*
                }
            }
        }
    };
}

opcodes! {
    Move { def dst: Reg, input src: Reg }
    Load { def dst: Reg, data value: Immediate }
    /// The one object that stands for `Iseq::literals[literal]`. Strings are frozen and deduplicated.
    LoadLiteral { def dst: Reg, data literal: u32 }
    /// A fresh copy of a string literal. `chilled`: the file has no `frozen_string_literal` comment.
    NewString { def dst: Reg, data literal: u32, data chilled: bool }
    /// A String stays as it is; anything else gets `to_s`, as in `"#{src}"`. Feeds `Concat` and `NewRegexp` only.
    /// They write the digits of a Fixnum themselves, so that stays too while `Integer#to_s` is the core's.
    Stringify { def dst: Reg, input src: Reg }
    /// A fresh String in the source encoding, from string literals and results of `Stringify`.
    Concat { def dst: Reg, input parts: Box<[Reg]> }
    NewArray { def dst: Reg, input items: Box<[Reg]> }
    /// `pairs` alternates keys and values.
    NewHash { def dst: Reg, input pairs: Box<[Reg]> }
    NewRange { def dst: Reg, input first: Reg, input last: Reg, data exclusive: bool }
    /// A Proc that closes over this frame. The iseq must have `needs_env`.
    NewBlock { def dst: Reg, data child: u32, data lambda: bool }
    /// The operand of `&`: nil and Procs stay, anything else gets `to_proc`.
    ToProc { def dst: Reg, input src: Reg }

    /// Reads a local, or `Reg::CONTEXT`, of the scope `depth` (1 or more) levels out.
    GetOuter { def dst: Reg, data depth: u16, data slot: Reg }
    SetOuter { data depth: u16, data slot: Reg, input src: Reg }
    GetIvar { def dst: Reg, data name: Id }
    SetIvar { data name: Id, input src: Reg }
    /// Lexical lookup, then ancestors.
    GetConst { def dst: Reg, data name: Id }
    /// `scope::name`.
    GetScopedConst { def dst: Reg, input scope: Reg, data name: Id }
    /// Any global but `$1`, `$2`, ...
    GetGlobal { def dst: Reg, data name: Id }
    SetGlobal { data name: Id, input src: Reg }

    /// Like every branch but `LoopBack`, it goes forwards.
    Jump { target target: Pc }
    JumpIf { input condition: Reg, target target: Pc }
    JumpUnless { input condition: Reg, target target: Pc }
    JumpIfNil { input value: Reg, target target: Pc }
    /// Jumps if the caller passed this optional or keyword parameter. Otherwise sets it to nil.
    JumpIfGiven { input param: Reg, target target: Pc }
    /// The only backward branch. It polls for interrupts, and is where compiled code is entered in mid-run.
    LoopBack { target target: Pc }
    /// A shortcut for `case` over literals: jumps to the first matching key, or to `otherwise`.
    /// It falls through, to the chain of `===` calls, if it cannot tell.
    Switch { input value: Reg, input cases: Box<[(SwitchKey, Pc)]>, target otherwise: Pc }

    Binary { def dst: Reg, data op: BinaryOp, input lhs: Reg, input rhs: Operand }
    Unary { def dst: Reg, data op: UnaryOp, input src: Reg }
    /// The public call `receiver[index] = value`. `dst` gets what the method returns, and is a scratch register.
    SetIndex { def dst: Reg, input receiver: Reg, input index: Reg, input value: Reg }
    Call { def dst: Reg, input call: Box<Call> }

    /// For destructuring: an Array stays, else `to_ary` if there is one, else `[src]`.
    ToArray { def dst: Reg, input src: Reg }
    /// For `*src`: an Array stays (it is not copied), nil gives `[]`, else `to_a` if there is one, else `[src]`.
    Splat { def dst: Reg, input src: Reg }
    /// `array` holds an Array. `Primitive::Arrays.size(array)` in the prelude.
    ArraySize { def dst: Reg, input array: Reg }
    /// `array` holds an Array and `index` a Fixnum; nil if it is negative or past the end.
    /// `Primitive::Arrays.at(array, index)` in the prelude.
    ArrayAt { def dst: Reg, input array: Reg, input index: Operand }

    /// Leaves this frame: the end of any body, `return` in a method, `next` in a block.
    /// It runs no handlers, so pending `ensure` bodies are compiled in front of it.
    Return { input src: Reg }
    /// `return` in a block or `eval`. It unwinds, through this frame's handlers too.
    BlockReturn { input src: Reg }
    /// `break` out of a block. It unwinds, through this frame's handlers too.
    Break { input src: Reg }
    /// Resumes the unwinding that a `Rescue` or `Ensure` handler stored in `src`.
    Rethrow { input src: Reg }

    /// An operation too rare to earn an opcode.
    Runtime { def dst: Reg, data op: RuntimeOp, input args: Box<[Reg]> }
}

impl Call {
    /// A call with positional arguments only.
    pub fn plain(kind: CallKind, name: Id, receiver: Reg, args: &[Reg]) -> Call {
        let (args, keywords) = (args.into(), Box::default());
        Call { kind, name, receiver, args, splat: false, keywords, keyword_splat: false, block: None }
    }
}

impl Insn {
    pub fn falls_through(&self) -> bool {
        use Insn::*;
        !matches!(
            self,
            Jump { .. } | LoopBack { .. } | Return { .. } | BlockReturn { .. } | Break { .. } | Rethrow { .. }
        )
    }
}
