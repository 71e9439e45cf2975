//! The one-word value, and the typed handles to heap objects.

use crate::heap::{Header, Kind};
use crate::{ClassId, Id, Module, R, class, error};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Value(u64);

impl Value {
    pub const FALSE: Value = Value(0x00);
    pub const NIL: Value = Value(0x04);
    pub const TRUE: Value = Value(0x14);
    /// An absent parameter or entry. Programs never see it.
    pub const UNDEF: Value = Value(0x24);
    /// What native code returns in place of `Err(Throw)`.
    pub const THROWN: Value = Value(0x34);

    pub const FIXNUM_MAX: i64 = i64::MAX >> 1;
    pub const FIXNUM_MIN: i64 = i64::MIN >> 1;
    pub const SYMBOL_TAG: u64 = 0x0c;
    pub const SYMBOL_SHIFT: u32 = 8;
    pub const FLONUM_ZERO: u64 = 0x8000_0000_0000_0002;

    #[inline(always)]
    pub const fn bits(self) -> u64 {
        self.0
    }

    /// # Safety
    /// `bits` must be an immediate, or the address of a live object.
    #[inline(always)]
    pub const unsafe fn from_bits(bits: u64) -> Value {
        Value(bits)
    }

    /// `int` must fit 63 bits; `Value::from` takes any.
    #[inline(always)]
    pub const fn fixnum(int: i64) -> Value {
        Value((int as u64) << 1 | 1)
    }

    #[inline(always)]
    pub const fn try_fixnum(int: i64) -> Option<Value> {
        if (int << 1) >> 1 == int { Some(Value::fixnum(int)) } else { None }
    }

    #[inline(always)]
    pub const fn is_fixnum(self) -> bool {
        self.0 & 1 == 1
    }

    #[inline(always)]
    pub const fn as_fixnum(self) -> Option<i64> {
        if self.is_fixnum() { Some(self.0 as i64 >> 1) } else { None }
    }

    #[inline(always)]
    pub const fn is_flonum(self) -> bool {
        self.0 & 3 == 2
    }

    #[inline(always)]
    pub fn try_flonum(float: f64) -> Option<Value> {
        let bits = float.to_bits();
        if (bits.wrapping_add(1 << 60) >> 61) & 3 == 2 && bits != 0x3000_0000_0000_0000 {
            Some(Value(bits.rotate_left(3) & !3 | 2))
        } else {
            (bits == 0).then_some(Value(Value::FLONUM_ZERO))
        }
    }

    #[inline(always)]
    pub fn as_flonum(self) -> Option<f64> {
        self.is_flonum().then(|| self.flonum_unchecked())
    }

    /// Some arbitrary number, unless this is a Flonum.
    #[inline(always)]
    pub fn flonum_unchecked(self) -> f64 {
        match self.0 {
            Value::FLONUM_ZERO => 0.0,
            bits => f64::from_bits((bits - (bits >> 63)).rotate_right(3)),
        }
    }

    #[inline(always)]
    pub const fn is_symbol(self) -> bool {
        self.0 & 0xff == Value::SYMBOL_TAG
    }

    /// The name of a Symbol. `pin` it before keeping it where the collector does not look.
    #[inline]
    pub fn as_symbol(self) -> Option<Id> {
        if self.is_symbol() { Id::from_bits((self.0 >> Value::SYMBOL_SHIFT) as u32) } else { None }
    }

    #[inline(always)]
    pub const fn is_nil(self) -> bool {
        self.0 == Value::NIL.0
    }

    #[inline(always)]
    pub const fn is_truthy(self) -> bool {
        self.0 & !Value::NIL.0 != 0
    }

    #[inline]
    pub fn non_nil(self) -> Option<Value> {
        (!self.is_nil()).then_some(self)
    }

    #[inline(always)]
    pub const fn is_heap(self) -> bool {
        self.0 & 7 == 0 && self.0 != 0
    }

    #[inline(always)]
    pub fn header(self) -> Option<&'static Header> {
        // SAFETY: a heap value points at a live cell, which starts with a header.
        self.is_heap().then(|| unsafe { &*(self.0 as *const Header) })
    }

    #[inline(always)]
    pub fn is_kind(self, kind: Kind) -> bool {
        matches!(self.header(), Some(header) if header.is_kind(kind))
    }

    /// The class that method lookup starts from, which may be a singleton class.
    #[inline(always)]
    pub fn class_id(self) -> ClassId {
        match self.header() {
            Some(header) => header.class_id(),
            None if self.is_fixnum() => class::INTEGER,
            None if self.is_flonum() => class::FLOAT,
            None if self.is_symbol() => class::SYMBOL,
            None if self == Value::TRUE => class::TRUE_CLASS,
            None if self == Value::FALSE => class::FALSE_CLASS,
            None => class::NIL_CLASS,
        }
    }

    /// What `Kernel#class` answers.
    #[inline]
    pub fn class(self) -> Module {
        self.class_id().real_class()
    }

    #[inline]
    pub fn is_a(self, module: impl Into<Module>) -> bool {
        self.class_id().is_within(module.into())
    }

    /// This value as a `Str`, `Array`, `Gc<T>`, ..., without conversion.
    #[inline(always)]
    pub fn cast<T: Handle>(self) -> Option<T> {
        T::cast(self)
    }

    #[inline]
    pub fn is<T: Handle>(self) -> bool {
        T::cast(self).is_some()
    }

    #[inline]
    pub fn is_frozen(self) -> bool {
        self.header().is_none_or(|header| header.has(Header::FROZEN))
    }

    #[inline]
    pub fn freeze(self) -> Value {
        if let Some(header) = self.header() {
            header.set(Header::FROZEN, true);
        }
        self
    }

    #[inline]
    pub fn check_frozen(self) -> R<()> {
        if self.is_frozen() { Err(error::frozen_error(self)) } else { Ok(()) }
    }

    /// Tells the collector that this object may now refer to younger ones.
    #[inline(always)]
    pub fn write_barrier(self) {
        if self.header().is_some_and(|header| header.has(Header::OLD)) {
            crate::heap::remember(self);
        }
    }

    #[inline(always)]
    pub fn into_result(self) -> R {
        if self == Value::THROWN { Err(crate::Throw::pending()) } else { Ok(self) }
    }

    #[inline(always)]
    pub fn from_result(result: R) -> Value {
        result.unwrap_or(Value::THROWN)
    }
}

impl Default for Value {
    fn default() -> Value {
        Value::NIL
    }
}

impl std::fmt::Debug for Value {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match *self {
            Value::NIL => out.write_str("nil"),
            Value::TRUE => out.write_str("true"),
            Value::FALSE => out.write_str("false"),
            Value::UNDEF => out.write_str("undef"),
            _ => match (self.as_fixnum(), self.as_float(), self.as_symbol(), self.cast::<Module>()) {
                (Some(int), ..) => write!(out, "{int}"),
                (_, Some(float), ..) => write!(out, "{float:?}"),
                (_, _, Some(name), _) => write!(out, "{name:?}"),
                (.., Some(module)) => write!(out, "{module}"),
                _ => write!(out, "#<{}>", self.class()),
            },
        }
    }
}

impl From<bool> for Value {
    #[inline(always)]
    fn from(truth: bool) -> Value {
        if truth { Value::TRUE } else { Value::FALSE }
    }
}

impl From<Id> for Value {
    #[inline(always)]
    fn from(name: Id) -> Value {
        Value((name.bits() as u64) << Value::SYMBOL_SHIFT | Value::SYMBOL_TAG)
    }
}

impl From<()> for Value {
    #[inline(always)]
    fn from((): ()) -> Value {
        Value::NIL
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    #[inline(always)]
    fn from(option: Option<T>) -> Value {
        option.map_or(Value::NIL, Into::into)
    }
}

/// A `Value` that is known to be of one kind. It dereferences to the value.
pub trait Handle: Copy + Into<Value> {
    fn cast(value: Value) -> Option<Self>;
}

/// Declares the handle for a kind of cell.
macro_rules! handle {
    ($(#[$doc:meta])* $name:ident, $kind:ident, $cell:ty) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash)]
        #[repr(transparent)]
        pub struct $name(std::ptr::NonNull<$cell>);

        impl $name {
            #[inline(always)]
            pub fn value(self) -> $crate::Value {
                // SAFETY: a handle points at a live object.
                unsafe { $crate::Value::from_bits(self.0.as_ptr() as u64) }
            }

            #[inline(always)]
            fn cell(self) -> &'static mut $cell {
                // SAFETY: the cell is live while the handle is, and one thread runs Ruby code.
                unsafe { &mut *self.0.as_ptr() }
            }
        }

        impl $crate::Handle for $name {
            #[inline(always)]
            fn cast(value: $crate::Value) -> Option<$name> {
                // SAFETY: heap values are not null.
                let handle = || $name(unsafe { std::ptr::NonNull::new_unchecked(value.bits() as *mut $cell) });
                value.is_kind($crate::heap::Kind::$kind).then(handle)
            }
        }

        impl std::ops::Deref for $name {
            type Target = $crate::Value;

            #[inline(always)]
            fn deref(&self) -> &$crate::Value {
                // SAFETY: both are one word, the address of the cell.
                unsafe { &*(self as *const $name).cast() }
            }
        }

        impl From<$name> for $crate::Value {
            #[inline(always)]
            fn from(handle: $name) -> $crate::Value {
                handle.value()
            }
        }

        impl $crate::Trace for $name {
            fn trace(&self, marker: &mut $crate::Marker) {
                marker.mark(self.value());
            }
        }
    };
}
pub(crate) use handle;
