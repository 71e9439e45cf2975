//! The methods and constants that a program keeps changing, as a test suite does with its stubs.
//! Compiled code looks those up as it runs, and so outlives the changes.

use foldhash::HashMap;
use std::cell::RefCell;
use tancho_vm::{ClassId, Id};

const CHANGES_THAT_MAKE_A_HABIT: u8 = 3;
const MOST_SUBJECTS: usize = 1 << 14;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Subject {
    Method(ClassId, Id),
    Constant(Id),
}

tancho_vm::shared! {
    static CHANGES: RefCell<HashMap<Subject, u8>> = RefCell::default();
}

/// Notes one change that has cost some compiled code.
pub fn note_change(subject: Subject) {
    CHANGES.with_borrow_mut(|changes| {
        if changes.len() >= MOST_SUBJECTS {
            changes.clear();
        }
        let count = changes.entry(subject).or_default();
        *count = count.saturating_add(1);
    });
}

pub fn keeps_changing(subject: Subject) -> bool {
    CHANGES.with_borrow(|changes| changes.get(&subject).is_some_and(|&count| count >= CHANGES_THAT_MAKE_A_HABIT))
}
