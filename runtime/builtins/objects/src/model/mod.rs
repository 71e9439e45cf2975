//! The object model as programs see it: classes, methods, blocks, bindings and reflection.

mod binding;
mod callable;
mod calling_frame;
mod eval;
mod instance_variables;
mod main_object;
mod module;
mod object_space;
mod reflection;
mod sending;

pub use binding::Binding;
pub use callable::Signature;
pub use callable::method::MethodObject;
pub use module::copy_singleton;
pub use object_space::copy_finalizers;

use tancho_vm::class::{self, Allocator, constants};
use tancho_vm::warning::warn;
use tancho_vm::{Id, IdKind, Module, R, Scope, Value, error, frame, id};

pub fn init() {
    class::MODULE.set_allocator(Allocator::Custom(|class| Ok(Module::new_module(class).value())));
    class::CLASS.set_allocator(Allocator::Custom(|_| Ok(Module::uninitialized_class().value())));
    for class in [class::METHOD, class::UNBOUND_METHOD, class::BINDING] {
        class.set_allocator(Allocator::Undefined);
        class.metaclass().define(id!("new"), class::Body::Undefined, class::Visibility::Public);
    }
    for name in [id!("append_features"), id!("prepend_features"), id!("extend_object")] {
        class::CLASS.define(name, class::Body::Undefined, class::Visibility::Public);
        class::REFINEMENT.define(name, class::Body::Undefined, class::Visibility::Public);
    }
    for name in [id!("module_function"), id!("refine")] {
        class::CLASS.define(name, class::Body::Undefined, class::Visibility::Public);
    }
    class::MODULE.metaclass().define(id!("allocate"), class::Body::Undefined, class::Visibility::Public);
    constants::define(*class::BASIC_OBJECT, id!("BasicObject"), class::BASIC_OBJECT.value());
    constants::define_lazy(*class::OBJECT, id!("TOPLEVEL_BINDING"), binding::define_top_level);
    main_object::init();
    object_space::init();
}

/// The caller's scope, for builtins that can do without it.
fn caller_if_known() -> Option<Scope> {
    frame::caller().map_err(|throw| throw.take()).ok()
}

/// A name of the given kind. `complaint` words the NameError for any other.
fn name_of_kind(receiver: Value, name: Value, kind: IdKind, complaint: impl FnOnce(Id) -> String) -> R<Id> {
    let id = name.to_name()?;
    if id.kind() == kind {
        return Ok(id);
    }
    let shown = if name.is::<tancho_vm::Str>() { name } else { id.into() };
    Err(error::raise_with(class::NAME_ERROR, complaint(id), &[(id!("%name"), shown), (id!("%receiver"), receiver)]))
}

/// `[path, line]`.
fn source_location(source: &tancho_frontend::Source, line: i32) -> tancho_vm::Array {
    tancho_vm::Array::pair(tancho_vm::backtrace::path_string(&source.path), Value::fixnum(line.into()))
}
