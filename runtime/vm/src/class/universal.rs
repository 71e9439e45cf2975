//! `!` and `nil?`, which the tiers answer for any receiver without a lookup.
//!
//! While no class has its own, they check nothing. After that they read one byte, by the receiver's class.

use super::ClassId;
use crate::heap::{self, Reservation};
use crate::{Id, id, vm};

/// Each is also a bit of a class's byte, which is set once the class is known to run the built-in method.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub enum Universal {
    Not = 1,
    IsNil = 2,
}

pub(super) struct Answers {
    by_class: Reservation,
    /// The classes whose bytes are not zero.
    known: Vec<ClassId>,
    /// The bits of the methods that some class has overridden.
    overridden: u8,
}

impl Answers {
    pub fn new(by_class: Reservation) -> Answers {
        Answers { by_class, known: Vec::new(), overridden: 0 }
    }
}

fn byte_of(class: ClassId) -> *mut u8 {
    Universal::table().wrapping_add(class.index() as usize)
}

impl Universal {
    pub fn named(name: Id) -> Option<Universal> {
        [Universal::Not, Universal::IsNil].into_iter().find(|method| method.name() == name)
    }

    pub fn name(self) -> Id {
        if self == Universal::Not { id!("!") } else { id!("nil?") }
    }

    /// The bytes, by class id.
    #[inline(always)]
    pub fn table() -> *mut u8 {
        vm().classes.universal.by_class.start()
    }

    #[inline(always)]
    pub fn is_known_for(self, class: ClassId) -> bool {
        // SAFETY: the table has a readable byte for every id.
        unsafe { *byte_of(class) & self as u8 != 0 }
    }

    pub fn holds_for_immediates(self) -> bool {
        use super::{FALSE_CLASS, FLOAT, INTEGER, NIL_CLASS, SYMBOL, TRUE_CLASS};
        [INTEGER, FLOAT, SYMBOL, NIL_CLASS, TRUE_CLASS, FALSE_CLASS]
            .iter()
            .all(|class| class.runs_built_in(self.name()))
    }

    /// Finds out whether `is_known_for` may say yes.
    pub fn learn(self, class: ClassId) {
        if self.is_known_for(class) || !class.runs_built_in(self.name()) {
            return;
        }
        let answers = &mut vm().classes.universal;
        if !answers.by_class.commit(class.index() as usize + 1) {
            heap::out_of_memory();
        }
        answers.known.push(class);
        // SAFETY: the byte is committed.
        unsafe { *byte_of(class) |= self as u8 };
    }
}

/// Whether every object runs the built-in method of this name. It is true of any name that is not universal.
pub fn is_built_in_everywhere(name: Id) -> bool {
    Universal::named(name).is_none_or(|method| vm().classes.universal.overridden & method as u8 == 0)
}

pub(super) fn note_change(name: Id) {
    let is_booting = vm().frame.is_null();
    if let Some(method) = Universal::named(name).filter(|_| !is_booting) {
        vm().classes.universal.overridden |= method as u8;
        forget();
    }
}

pub(super) fn forget() {
    // SAFETY: `learn` has committed these.
    std::mem::take(&mut vm().classes.universal.known).into_iter().for_each(|class| unsafe { *byte_of(class) = 0 });
}
