//! The lexical nesting of classes.

use super::{Module, OBJECT, Refinements, Visibility};
use crate::{Gc, Id, R, Scope, Value, bail, trace_fields};

#[derive(Clone, Copy)]
pub struct Cref {
    pub module: Module,
    pub outer: Option<Gc<Cref>>,
    /// What `def` gives a method here.
    pub visibility: Visibility,
    /// `def` makes a module function here.
    pub makes_module_functions: bool,
    /// Only built-in Ruby can see what is defined here.
    pub is_internal: bool,
    /// Made for the block of `class_eval` or `instance_eval`: it moves `def`, but no constant or class variable.
    pub is_for_block: bool,
    /// The receiver of `instance_eval`, whose singleton class is made only if a method is defined.
    pub receiver: Option<Value>,
    pub refinements: Option<Gc<Refinements>>,
}

trace_fields!(Cref { module, outer, receiver, refinements });

impl Cref {
    /// The nesting of a file.
    pub fn top() -> Gc<Cref> {
        Gc::internal(Cref { visibility: Visibility::Private, ..Cref::inside(None, *OBJECT) })
    }

    /// The nesting of a file that `load` wraps in `module`.
    pub fn wrapped(module: Module) -> Gc<Cref> {
        Gc::internal(Cref { visibility: Visibility::Private, ..Cref::inside(Some(Cref::top()), module) })
    }

    pub fn nested(outer: Gc<Cref>, module: Module) -> Gc<Cref> {
        Gc::internal(Cref::inside(Some(outer), module))
    }

    pub fn inside(outer: Option<Gc<Cref>>, module: Module) -> Cref {
        Cref {
            module,
            outer,
            visibility: Visibility::Public,
            makes_module_functions: false,
            is_internal: false,
            is_for_block: false,
            receiver: None,
            refinements: outer.and_then(|outer| outer.refinements),
        }
    }

    /// Whether any refinement is active here.
    #[inline]
    pub fn has_refinements(&self) -> bool {
        self.refinements.is_some()
    }

    /// The name under which built-in Ruby defines something here.
    pub fn defined_name(&self, name: Id) -> Id {
        if self.is_internal { name.closed() } else { name }
    }

    /// Where `def`, `alias` and `undef` work.
    pub fn method_base(&self) -> R<Module> {
        self.receiver.map_or(Ok(self.module), Value::singleton_class)
    }
}

impl Gc<Cref> {
    fn written_levels(self) -> impl Iterator<Item = Gc<Cref>> {
        std::iter::successors(Some(self), |cref| cref.outer).filter(|cref| !cref.is_for_block && cref.outer.is_some())
    }

    /// `Module.nesting`.
    pub fn nesting(self) -> impl Iterator<Item = Module> {
        self.written_levels().map(|cref| cref.module)
    }

    /// The modules whose own constants are in sight. `instance_eval` adds the receiver's class to the nesting.
    pub(super) fn constant_scopes(self) -> impl Iterator<Item = Module> {
        self.written_levels().flat_map(|cref| std::iter::once(cref.module).chain(cref.receiver.map(Value::class)))
    }

    /// Where constants and classes are defined.
    pub fn constant_base(self) -> Module {
        self.nesting().next().unwrap_or(*OBJECT)
    }

    /// Where class variables are looked up, unless this is the top level.
    pub fn find_class_variable_base(self) -> Option<Module> {
        self.written_levels()
            .find(|cref| cref.receiver.is_none() && !cref.module.is_singleton())
            .map(|cref| cref.module)
    }

    pub fn class_variable_base(self) -> R<Module> {
        let Some(base) = self.find_class_variable_base() else {
            bail!(RUNTIME_ERROR, "class variable access from toplevel")
        };
        Ok(base)
    }

    /// This nesting with other refinements active.
    pub fn with_refinements(self, refinements: Option<Gc<Refinements>>) -> Gc<Cref> {
        if self.refinements == refinements { self } else { Gc::internal(Cref { refinements, ..*self }) }
    }
}

impl Scope {
    /// The `definee`, if `private` and `module_function` count here. In a method's body they do not.
    pub fn visibility_holder(self) -> Option<Gc<Cref>> {
        let rebound = self.chain().find_map(|scope| scope.running_block()?.definee());
        rebound.or_else(|| self.home().code.method.is_none().then(|| self.home().code.cref))
    }

    /// The nesting for a method or `eval` that starts here.
    pub fn inner_cref(self) -> Gc<Cref> {
        self.definee().with_refinements(self.code.cref.refinements)
    }
}
