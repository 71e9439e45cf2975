//! Methods written in Rust. `#[ruby]` declares one, and this module converts its arguments and result.

use crate::class::{self, Body, Visibility};
use crate::intrinsic::Intrinsic;
use crate::{Array, Gc, Hash, Id, Module, Proc, R, Str, Value, error};

/// Takes the receiver, the arguments and their count, the block and the keywords. The last two may be nil.
pub type BuiltinEntry = unsafe extern "C" fn(Value, *const Value, usize, Value, Value) -> Value;

/// What a builtin does with keyword arguments.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum KeywordUse {
    /// They are a last positional Hash.
    Positional,
    /// It has a `Keywords` parameter.
    Separate,
    /// It has an `Args` parameter: they are the last argument, and are passed as the keywords too.
    Forwarded,
}

/// What a builtin needs of the code that calls it. The tiers read this, and never the builtin's name.
///
/// Every builtin is taken to be able to raise, block, run Ruby code, and read or set `$~` and `$_`. Those need no
/// declaration, as a builtin can come to do them through anything that it calls.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Effects(u8);

impl Effects {
    pub const NONE: Effects = Effects(0);
    /// It calls `frame::caller`, to read its caller's block or lexical scope or to change its default visibility.
    pub const FRAME: Effects = Effects(1);
    /// It calls `frame::caller_env`, so its caller's local variables can be read and written.
    pub const LOCALS: Effects = Effects(1 << 1).with(Effects::FRAME);
    /// Only when it is given text to run, and not a block.
    pub const LOCALS_UNLESS_BLOCK: Effects = Effects(1 << 2).with(Effects::LOCALS);
    /// It calls the receiver's method that its first argument names, as if its caller had.
    pub const FORWARDS: Effects = Effects(1 << 3);
    /// It looks methods up through the refinements that its caller uses.
    pub const REFINEMENTS: Effects = Effects(1 << 4);
    /// Backtraces leave it out.
    pub const FRAMELESS: Effects = Effects(1 << 5);

    pub const fn with(self, other: Effects) -> Effects {
        Effects(self.0 | other.0)
    }

    #[inline]
    pub fn has(self, other: Effects) -> bool {
        self.0 & other.0 == other.0
    }
}

pub struct Builtin {
    /// Such as `String#center` or `File.open`.
    pub names: &'static [&'static str],
    pub entry: BuiltinEntry,
    pub min_args: usize,
    /// `usize::MAX` for no limit.
    pub max_args: usize,
    /// What `Method#arity` answers.
    pub arity: i32,
    pub keywords: KeywordUse,
    pub private: bool,
    pub module_function: bool,
    pub effects: Effects,
    pub intrinsic: Option<Intrinsic>,
    /// Empty for the core library.
    pub library: &'static str,
}

impl Builtin {
    /// Whether a call with this many arguments reads its caller's frame.
    #[inline]
    pub fn reads_frame_given(&self, count: usize) -> bool {
        self.effects.has(Effects::FRAME) && (count > 0 || !self.effects.has(Effects::LOCALS_UNLESS_BLOCK))
    }
}

#[linkme::distributed_slice]
pub static BUILTINS: [Builtin];

/// Defines the builtins of one library, or of the core for `""`. Their classes must exist.
pub fn define_all(library: &str) {
    let mut last: Option<(&str, Module)> = None;
    for builtin in BUILTINS.iter().filter(|builtin| builtin.library == library) {
        for qualified in builtin.names {
            let split = qualified.find(['#', '.']).expect("a name such as Class#method");
            let (path, name) = (&qualified[..split], Id::new(&qualified[split + 1..]));
            let owner =
                last.filter(|&(known, _)| known == path).map_or_else(|| class::expect(path), |(_, owner)| owner);
            last = Some((path, owner));
            let on_singleton = qualified.as_bytes()[split] == b'.';
            let hidden =
                builtin.private || builtin.module_function || (!on_singleton && class::is_always_private(name));
            let visibility = if hidden { Visibility::Private } else { Visibility::Public };
            if on_singleton { owner.metaclass() } else { owner }.define(name, Body::Builtin(builtin), visibility);
            if builtin.module_function {
                owner.metaclass().define(name, Body::Builtin(builtin), Visibility::Public);
            }
        }
    }
}

/// The block of a call.
pub type Block = Option<Proc>;

/// The keyword arguments of a call, in a Hash that the builtin may keep or change.
#[derive(Clone, Copy, Default)]
pub struct Keywords(pub Option<Hash>);

impl Keywords {
    /// The values of `names`, raising ArgumentError if there is any other keyword.
    pub fn only<const N: usize>(self, names: [Id; N]) -> R<[Option<Value>; N]> {
        let is_known = |key: &Value| key.as_symbol().is_some_and(|name| names.contains(&name));
        let unknown: Vec<Value> =
            self.0.iter().flat_map(|hash| hash.iter()).map(|(key, _)| key).filter(|key| !is_known(key)).collect();
        if unknown.is_empty() {
            Ok(names.map(|name| self.get(name)))
        } else {
            Err(error::keyword_error("unknown", &unknown))
        }
    }

    pub fn get(self, name: Id) -> Option<Value> {
        self.0?.get_immediate(name)
    }
}

/// A type that a builtin's receiver or argument can have. The conversion is Ruby's implicit one.
pub trait FromValue: Sized {
    fn from_value(value: Value) -> R<Self>;
}

macro_rules! from_value {
    ($($type:ty = |$value:ident| $conversion:expr;)*) => {$(
        impl FromValue for $type {
            #[inline(always)]
            fn from_value($value: Value) -> R<$type> {
                $conversion
            }
        }
    )*};
}

from_value! {
    Value = |value| Ok(value);
    bool = |value| Ok(value.is_truthy());
    i64 = |value| value.to_i64();
    f64 = |value| value.to_f64();
    Id = |value| value.to_name();
    Str = |value| value.cast().map_or_else(|| cold(value, Value::to_str), Ok);
    Array = |value| value.cast().map_or_else(|| cold(value, Value::to_ary), Ok);
    Hash = |value| value.cast().map_or_else(|| cold(value, Value::to_hash), Ok);
    Proc = |value| value.cast().ok_or_else(|| value.wrong_type("Proc"));
    Module = |value| value.cast().ok_or_else(|| value.wrong_type("Module"));
}

#[cold]
#[inline(never)]
fn cold<T>(value: Value, convert: fn(Value) -> R<T>) -> R<T> {
    convert(value)
}

impl<T: 'static> FromValue for Gc<T> {
    #[inline]
    fn from_value(value: Value) -> R<Gc<T>> {
        value.cast().ok_or_else(|| value.wrong_type(std::any::type_name::<T>().rsplit("::").next().unwrap_or_default()))
    }
}

/// A type that a builtin can return: anything that becomes a `Value`, or an `R` of that.
pub trait IntoResult {
    fn into_raw(self) -> Value;
}

impl<T: Into<Value>> IntoResult for T {
    #[inline(always)]
    fn into_raw(self) -> Value {
        self.into()
    }
}

impl<T: Into<Value>> IntoResult for R<T> {
    #[inline(always)]
    fn into_raw(self) -> Value {
        self.map_or(Value::THROWN, Into::into)
    }
}
