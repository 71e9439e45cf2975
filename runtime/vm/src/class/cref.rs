//! The lexical nesting of classes, and the method lookups that depend on it.

use super::{ClassId, Method, Module, OBJECT, Visibility};
use crate::{Code, Gc, Id, trace_fields};

pub struct Cref {
    pub module: Module,
    pub outer: Option<Gc<Cref>>,
    /// What `def` gives a method here.
    pub visibility: Visibility,
}

trace_fields!(Cref { module, outer });

impl Cref {
    /// The nesting of a file.
    pub fn top() -> Gc<Cref> {
        Gc::internal(Cref { module: *OBJECT, outer: None, visibility: Visibility::Private })
    }

    pub fn nested(outer: Gc<Cref>, module: Module) -> Gc<Cref> {
        Gc::internal(Cref { module, outer: Some(outer), visibility: Visibility::Public })
    }

    /// Whether any refinement is active here.
    pub fn has_refinements(&self) -> bool {
        false
    }
}

/// The method that a call written in `cref` finds for instances of `class`.
pub fn find_lexically(_cref: Gc<Cref>, class: ClassId, name: Id) -> Option<Gc<Method>> {
    class.find_method(name)
}

/// The method that `super` in `code` finds for instances of `class`.
pub fn find_super(code: Gc<Code>, class: ClassId) -> Option<Gc<Method>> {
    let method = code.method_identity()?;
    class.find_method_after(method.owner, method.name)
}
