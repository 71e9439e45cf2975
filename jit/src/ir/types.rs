//! What is known of a value: its possible kinds, its class, and the range of an integer.

use tancho_vm::{ClassId, Value, class};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Kinds(u8);

impl Kinds {
    pub const NONE: Kinds = Kinds(0);
    pub const FIXNUM: Kinds = Kinds(1);
    /// A Flonum or a Float on the heap.
    pub const FLOAT: Kinds = Kinds(1 << 1);
    pub const NIL: Kinds = Kinds(1 << 2);
    pub const TRUE: Kinds = Kinds(1 << 3);
    pub const FALSE: Kinds = Kinds(1 << 4);
    pub const SYMBOL: Kinds = Kinds(1 << 5);
    /// Anything else on the heap.
    pub const OBJECT: Kinds = Kinds(1 << 6);
    /// `UNDEF` or `THROWN`.
    pub const SENTINEL: Kinds = Kinds(1 << 7);
    pub const BOOL: Kinds = Kinds::TRUE.with(Kinds::FALSE);
    pub const FALSY: Kinds = Kinds::NIL.with(Kinds::FALSE);
    pub const MAYBE_HEAP: Kinds = Kinds::OBJECT.with(Kinds::FLOAT);
    pub const ALL: Kinds = Kinds(u8::MAX);
    pub const NAMES: [&str; 8] = ["Fixnum", "Float", "nil", "true", "false", "Symbol", "Object", "undef"];

    pub const fn with(self, other: Kinds) -> Kinds {
        Kinds(self.0 | other.0)
    }

    pub const fn without(self, other: Kinds) -> Kinds {
        Kinds(self.0 & !other.0)
    }

    pub fn names(self) -> impl Iterator<Item = &'static str> {
        Kinds::NAMES.into_iter().enumerate().filter(move |(bit, _)| self.0 >> bit & 1 == 1).map(|(_, name)| name)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Type {
    pub kinds: Kinds,
    /// The class, if the value is of kind `OBJECT`. It holds for as long as the unit is valid.
    pub class: Option<ClassId>,
    /// The bounds, if the value is a Fixnum or a machine word.
    pub min: i64,
    pub max: i64,
}

impl Type {
    pub const VALUE: Type = Type::of(Kinds::ALL.without(Kinds::SENTINEL));
    pub const VALUE_OR_SENTINEL: Type = Type::of(Kinds::ALL);
    pub const FIXNUM: Type = Type::of(Kinds::FIXNUM);
    pub const FLOAT: Type = Type::of(Kinds::FLOAT);
    pub const BOOL: Type = Type::of(Kinds::BOOL);
    pub const OBJECT: Type = Type::of(Kinds::OBJECT);
    pub const WORD: Type = Type::range(i64::MIN, i64::MAX);

    pub const fn of(kinds: Kinds) -> Type {
        Type { kinds, class: None, min: Value::FIXNUM_MIN, max: Value::FIXNUM_MAX }
    }

    pub const fn range(min: i64, max: i64) -> Type {
        Type { kinds: Kinds::FIXNUM, class: None, min, max }
    }

    pub const fn instance(class: ClassId) -> Type {
        Type { class: Some(class), ..Type::OBJECT }
    }

    /// The kind of a constant. The class of an object can change, so it is left out.
    pub fn of_value(value: Value) -> Type {
        match value {
            Value::NIL => Type::of(Kinds::NIL),
            Value::TRUE => Type::of(Kinds::TRUE),
            Value::FALSE => Type::of(Kinds::FALSE),
            Value::UNDEF | Value::THROWN => Type::of(Kinds::SENTINEL),
            _ if value.is_symbol() => Type::of(Kinds::SYMBOL),
            _ if value.is_float() => Type::FLOAT,
            _ => value.as_fixnum().map_or(Type::OBJECT, |int| Type::range(int, int)),
        }
    }

    /// The type of the instances of a class that has no heap objects, or for Integer, the Fixnums.
    pub fn of_immediate_class(class: ClassId) -> Option<Type> {
        IMMEDIATE_CLASSES.iter().find(|entry| entry.1 == class).map(|entry| Type::of(entry.0))
    }

    pub fn is(self, kinds: Kinds) -> bool {
        self.kinds.without(kinds) == Kinds::NONE
    }

    pub fn may_be(self, kinds: Kinds) -> bool {
        self.kinds.0 & kinds.0 != 0
    }

    pub fn exact_class(self) -> Option<ClassId> {
        let kinds = self.kinds.without(Kinds::SENTINEL);
        let immediate = IMMEDIATE_CLASSES.iter().find(|entry| entry.0 == kinds).map(|entry| entry.1);
        if kinds == Kinds::OBJECT { self.class } else { immediate }
    }

    /// What is true of both.
    pub fn union(self, other: Type) -> Type {
        let having = |kinds| [self, other].into_iter().filter(move |side| side.may_be(kinds));
        let class = having(Kinds::OBJECT).map(|side| side.class).reduce(|a, b| a.filter(|_| a == b)).flatten();
        let bounds = having(Kinds::FIXNUM).map(|side| (side.min, side.max)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        let (min, max) = bounds.unwrap_or((Value::FIXNUM_MIN, Value::FIXNUM_MAX));
        Type { kinds: self.kinds.with(other.kinds), class, min, max }
    }

    /// What is true given both.
    pub fn intersect(self, other: Type) -> Type {
        let kinds = Kinds(self.kinds.0 & other.kinds.0);
        Type { kinds, class: self.class.or(other.class), min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    pub fn contains(self, other: Type) -> bool {
        self.union(other) == self.union(self)
    }

    /// A union that reaches a fixed point in a few steps.
    pub fn widen(self, other: Type) -> Type {
        let mut wide = self.union(other);
        if self.may_be(Kinds::FIXNUM) && wide.min < self.min {
            wide.min = if wide.min >= 0 { 0 } else { Value::FIXNUM_MIN };
        }
        if self.may_be(Kinds::FIXNUM) && wide.max > self.max {
            wide.max = Value::FIXNUM_MAX;
        }
        wide
    }
}

const IMMEDIATE_CLASSES: [(Kinds, ClassId); 6] = [
    (Kinds::FIXNUM, class::INTEGER),
    (Kinds::FLOAT, class::FLOAT),
    (Kinds::NIL, class::NIL_CLASS),
    (Kinds::TRUE, class::TRUE_CLASS),
    (Kinds::FALSE, class::FALSE_CLASS),
    (Kinds::SYMBOL, class::SYMBOL),
];
