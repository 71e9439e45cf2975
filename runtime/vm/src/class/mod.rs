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
pub use change::{Change, name_changed, name_version, name_versions};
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

/// The number of a class or module, as object headers hold it. A dead class's number is reused only after every
/// cache has been emptied.
/// It dereferences to the `Module`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug)]
#[repr(transparent)]
pub struct ClassId(u32);

/// The most names that can be interned at once.
pub const MOST_NAMES: usize = 1 << 25;

pub(crate) struct Classes {
    /// By id. The entries are weak, and have stable addresses.
    table: heap::Reservation,
    count: u32,
    /// The ids of collected classes that caches may still hold, and those that none does.
    dead: Vec<ClassId>,
    free: Vec<ClassId>,
    recyclings: u32,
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
            dead: Vec::new(),
            free: Vec::new(),
            recyclings: 0,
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

    /// Every call site has to look its method up again after this, so it waits for many ids.
    fn recycle_if_due() {
        const FEWEST_RECYCLED: usize = 1 << 14;
        let classes = &mut vm().classes;
        let is_due =
            classes.dead.len() >= FEWEST_RECYCLED.max(classes.count as usize / 2).max(crate::Id::index_limit());
        if is_due && classes.free.is_empty() {
            (1..classes.count).filter_map(|id| *ClassId(id).slot()).for_each(Module::forget_dead_relatives);
            expire_all_caches();
            kinship::forget();
            universal::forget();
            vm().classes.recyclings += 1;
            std::mem::swap(&mut vm().classes.dead, &mut vm().classes.free);
        }
    }

    fn next() -> ClassId {
        ClassId::recycle_if_due();
        if let Some(id) = vm().classes.free.pop() {
            return id;
        }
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

    /// For a cache that checks no name's version: no other class has had, or will have, this number.
    #[inline(always)]
    pub fn stamp(self) -> u64 {
        u64::from(vm().classes.recyclings) << u32::BITS | u64::from(self.0)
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
