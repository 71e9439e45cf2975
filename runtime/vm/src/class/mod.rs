//! Classes and modules: their tables, ancestors and lookup.
//!
//! Every change to a method or constant table goes through `entry_changed`, which invalidates by name.

mod ancestors;
mod built_in;
mod change;
pub mod constants;
mod core;
mod cref;
mod definition;
mod kinship;
mod lookups;
mod method;
mod module;
mod refinement;
mod universal;
mod variables;

pub use built_in::BuiltInCheck;
pub(crate) use change::expire_all_caches;
pub use change::{Change, name_changed, name_version};
pub use core::*;
pub use cref::Cref;
use definition::warn;
pub use definition::{call_hook, check_superclass};
pub(crate) use lookups::{Selector, find_cached};
pub use method::{Body, Deferred, Method, Visibility, is_always_private};
pub use module::{Allocator, Module, ModuleData, ModuleKind};
pub use refinement::{Refinements, find_lexically, find_super, is_refined, refined_symbol_proc};
pub use universal::{Universal, is_built_in_everywhere};

use crate::{heap, vm};

/// The number of a class or module, as object headers hold it. Numbers are never reused.
/// It dereferences to the `Module`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug)]
#[repr(transparent)]
pub struct ClassId(u32);

/// The most names that can be interned at once.
const MOST_NAMES: usize = 1 << 25;

pub(crate) struct Classes {
    /// By id. The entries are weak, and have stable addresses.
    table: heap::Reservation,
    count: u32,
    /// By name: how often a method or constant of that name has changed.
    versions: heap::Reservation,
    lookups: lookups::Lookups,
    kinship: kinship::Kinship,
    universal: universal::Answers,
}

const MOST_CLASSES: usize = 1 << 25;

impl Classes {
    pub fn new() -> Classes {
        let reserve = |bytes| heap::Reservation::new(bytes).unwrap_or_else(|| heap::out_of_address_space());
        Classes {
            table: reserve(MOST_CLASSES * size_of::<Module>()),
            count: 1,
            versions: reserve(MOST_NAMES * size_of::<u32>()),
            lookups: lookups::Lookups::new(),
            kinship: kinship::Kinship::new(),
            universal: universal::Answers::new(reserve(MOST_CLASSES)),
        }
    }
}

impl ClassId {
    /// Marks the cells that are no Ruby objects.
    pub const INTERNAL: ClassId = ClassId(0);

    fn next() -> ClassId {
        let count = vm().classes.count as usize;
        if count == MOST_CLASSES || !vm().classes.table.commit((count + 1) * size_of::<Module>()) {
            heap::out_of_memory();
        }
        vm().classes.count += 1;
        ClassId(vm().classes.count - 1)
    }

    #[inline(always)]
    pub const fn index(self) -> u32 {
        self.0
    }

    #[inline(always)]
    fn slot(self) -> &'static mut Option<Module> {
        // SAFETY: ids are below `MOST_CLASSES`, and the table is never freed.
        unsafe { &mut *vm().classes.table.start().cast::<Option<Module>>().add(self.0 as usize) }
    }

    #[inline(always)]
    pub fn is_permanent(self) -> bool {
        self.0 <= LAST_CORE_CLASS.0
    }

    /// False once the class has been collected.
    pub fn is_alive(self) -> bool {
        self.slot().is_some()
    }
}

impl std::ops::Deref for ClassId {
    type Target = Module;

    #[inline(always)]
    fn deref(&self) -> &Module {
        self.slot().as_ref().expect("a live class")
    }
}

impl From<ClassId> for Module {
    #[inline(always)]
    fn from(id: ClassId) -> Module {
        *id
    }
}

impl From<ClassId> for crate::Value {
    #[inline(always)]
    fn from(id: ClassId) -> crate::Value {
        id.value()
    }
}
