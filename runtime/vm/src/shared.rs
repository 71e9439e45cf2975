//! State that all Ruby threads share. What belongs to one thread is in its `Context`, or is `thread_local!`.

use std::cell::{Cell, OnceCell, RefCell};

/// Declares `Shared` statics, with the syntax of `thread_local!`.
#[macro_export]
macro_rules! shared {
    ($($(#[$attribute:meta])* $visibility:vis static $name:ident: $type:ty = $initial:expr);* $(;)?) => {$(
        $(#[$attribute])*
        $visibility static $name: $crate::Shared<$type> = $crate::Shared::new(|| $initial);
    )*};
}

/// A static that the VM's lock guards, made at its first use.
///
/// Only the thread that holds the lock may use it, and a borrow must end before the lock is released.
pub struct Shared<T> {
    value: OnceCell<T>,
    make: fn() -> T,
}

// SAFETY: as for `vm()`, only the holder of the lock runs the code that uses it.
unsafe impl<T> Sync for Shared<T> {}

impl<T> Shared<T> {
    pub const fn new(make: fn() -> T) -> Shared<T> {
        Shared { value: OnceCell::new(), make }
    }

    #[inline(always)]
    pub fn with<U>(&self, action: impl FnOnce(&T) -> U) -> U {
        action(self.value.get_or_init(|| (self.make)()))
    }
}

impl<T> Shared<Cell<T>> {
    #[inline(always)]
    pub fn get(&self) -> T
    where
        T: Copy,
    {
        self.with(Cell::get)
    }

    #[inline(always)]
    pub fn set(&self, value: T) {
        self.with(|cell| cell.set(value));
    }

    #[inline(always)]
    pub fn replace(&self, value: T) -> T {
        self.with(|cell| cell.replace(value))
    }

    #[inline(always)]
    pub fn take(&self) -> T
    where
        T: Default,
    {
        self.with(Cell::take)
    }
}

impl<T> Shared<RefCell<T>> {
    #[inline(always)]
    pub fn with_borrow<U>(&self, action: impl FnOnce(&T) -> U) -> U {
        self.with(|cell| action(&cell.borrow()))
    }

    #[inline(always)]
    pub fn with_borrow_mut<U>(&self, action: impl FnOnce(&mut T) -> U) -> U {
        self.with(|cell| action(&mut cell.borrow_mut()))
    }

    pub fn set(&self, value: T) {
        self.replace(value);
    }

    pub fn replace(&self, value: T) -> T {
        self.with(|cell| cell.replace(value))
    }

    pub fn take(&self) -> T
    where
        T: Default,
    {
        self.with(RefCell::take)
    }
}
