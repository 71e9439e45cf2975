//! The built-in definitions, as they are whatever a program does to its classes.
//!
//! Built-in Ruby looks methods and constants up by closed names (`Id::closed`), which find these. A built-in method
//! stands in its module's ordinary table until a program displaces it, and in `Kept` from then on. One that is
//! defined under a closed name is internal: it only ever stands there.
//!
//! `ClassId::runs_built_in` is how every shortcut, in the runtime and in both tiers, asks whether it may do the work
//! of a method itself.

use super::constants::Constant;
use super::{Body, ClassId, Cref, Method, Module, Visibility, name_version};
use crate::frame::{self, Location};
use crate::{Gc, Id, IdMap, trace_fields, vm};
use std::rc::Rc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// The built-in definitions of a module that its ordinary tables lack, or in which they cannot be told apart.
#[derive(Default)]
pub struct Kept {
    pub methods: IdMap<Gc<Method>>,
    pub constants: IdMap<Constant>,
}

trace_fields!(Kept { methods, constants });

impl Module {
    pub(super) fn kept<'a>(self) -> Option<&'a Kept> {
        self.data().kept.as_deref()
    }

    pub(super) fn edit_kept<'a>(self) -> &'a mut Kept {
        self.edit().kept.get_or_insert_default()
    }

    /// This module's own built-in method. It may be lazy, or undefined.
    pub(crate) fn own_built_in(self, name: Id) -> Option<Gc<Method>> {
        let kept = self.kept().and_then(|kept| kept.methods.get(&name));
        kept.or_else(|| self.methods().get(&name).filter(|method| method.is_core())).copied()
    }

    /// What a closed name finds: the built-in method, or the program's if there is none.
    pub(super) fn search_built_in(self, name: Id) -> Option<Gc<Method>> {
        let found = self.ancestors().find_map(|module| module.own_built_in(name));
        let found = found.filter(|method| !matches!(method.body, Body::Undefined));
        found.map(Gc::resolved).or_else(|| self.search_method(name))
    }

    /// Call it before a program replaces or removes the entry.
    pub(super) fn keep_built_in(self, name: Id) {
        if let Some(method) = self.own_built_in(name) {
            self.edit_kept().methods.insert(name, method);
        }
    }

    /// Adds or replaces a built-in method. No hook runs, and frozenness is not checked.
    pub fn define(self, name: Id, body: Body, visibility: Visibility) -> Gc<Method> {
        let open = name.open();
        self.define_built_in(
            Method { name: open, original_name: open, owner: self, visibility, body },
            name.is_closed(),
        )
    }

    pub(super) fn define_built_in(self, method: Method, is_internal: bool) -> Gc<Method> {
        if let Body::Builtin(builtin) = method.body {
            crate::reflection::note_definition(builtin, method.name);
        }
        let (name, entry) = (method.name.pin(), Gc::internal(method));
        if is_internal || !method.is_core() {
            self.edit_kept().methods.insert(name, entry);
        } else if let Some(kept) = &mut self.edit().kept {
            kept.methods.swap_remove(&name);
        }
        if !is_internal {
            // Most built-in classes have dozens of methods, and growing the table a few at a time slows start-up.
            if self.methods().capacity() == 0 && !self.is_singleton() {
                self.edit().methods.reserve(28);
            }
            self.edit().methods.insert(name, entry);
        }
        self.entry_changed(name);
        entry
    }
}

/// The scope of the running file of built-in Ruby, if that is what called `attr_reader`, `alias` or the like.
pub(super) fn defining_scope() -> Option<Gc<Cref>> {
    let code = frame::locations(vm().frame).find_map(|location| match location {
        Location::Ruby(code, _) => Some(code),
        Location::Builtin(_) => None,
    })?;
    (code.is_prelude() && code.method_identity().is_none()).then_some(code.cref)
}

impl Method {
    /// Whether it is the built-in method put back, as a test double does when it is removed.
    #[cold]
    fn restores(&self, built_in: &Method) -> bool {
        let has_same_body = match (self.body, built_in.body) {
            (Body::Builtin(ours), Body::Builtin(theirs)) => std::ptr::eq(ours, theirs),
            (Body::Code(ours), Body::Code(theirs)) => Rc::ptr_eq(&ours.iseq, &theirs.iseq),
            _ => false,
        };
        has_same_body && (self.owner, self.visibility) == (built_in.owner, built_in.visibility)
    }
}

impl ClassId {
    /// Whether a call of `name` on an instance runs the built-in method, with the visibility that it always had.
    #[inline]
    pub fn runs_built_in(self, name: Id) -> bool {
        let Some(method) = self.find_method(name).filter(|method| method.is_core()) else { return false };
        self.find_method(name.closed()).is_some_and(|built_in| built_in == method || method.restores(&built_in))
    }

    /// The same, for a call that is written in `cref`. Its refinements can still grow, so any of them counts.
    pub fn runs_built_in_at(self, cref: Gc<Cref>, name: Id) -> bool {
        !cref.has_refinements() && self.runs_built_in(name)
    }
}

/// Remembers the answer of `runs_built_in` for one core class and name, until a method of that name changes.
#[derive(Default)]
pub struct BuiltInCheck(AtomicU64);

impl BuiltInCheck {
    pub const fn new() -> BuiltInCheck {
        BuiltInCheck(AtomicU64::new(0))
    }

    #[inline(always)]
    pub fn holds(&self, class: ClassId, name: Id) -> bool {
        let stamp = 1 << u32::BITS | u64::from(name_version(name).get());
        self.0.load(Relaxed) == stamp || self.check_afresh(class, name, stamp)
    }

    #[cold]
    #[inline(never)]
    fn check_afresh(&self, class: ClassId, name: Id, stamp: u64) -> bool {
        let holds = class.runs_built_in(name);
        if holds {
            self.0.store(stamp, Relaxed);
        }
        holds
    }
}

/// `runs_built_in` for a core class and a literal name, at the cost of a comparison: `runs_built_in!(STRING, "==")`.
#[macro_export]
macro_rules! runs_built_in {
    ($class:ident, $name:literal) => {{
        static CHECK: $crate::class::BuiltInCheck = $crate::class::BuiltInCheck::new();
        CHECK.holds($crate::class::$class, $crate::id!($name))
    }};
}
