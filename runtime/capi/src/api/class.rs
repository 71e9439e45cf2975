//! Defining classes, modules and methods.

use crate::boundary::{Text, Word};
use crate::callback::Callback;
use tancho_vm::class::constants::{self, Search};
use tancho_vm::class::{self, Allocator};
use tancho_vm::{Body, Id, Module, R, Str, Value, Visibility, bail, error, heap, id};

/// `rb_alloc_func_t`.
type Allocate = Word;

/// Extensions keep their classes in variables that they do not register, so those are never collected.
fn declare(outer: Module, name: Id, module: Module) -> R<Module> {
    constants::set(outer, name, heap::keep_forever(module).value()).map(|()| module)
}

pub fn rb_define_class_id_under(outer: Module, name: Id, superclass: Value) -> R<Module> {
    let path = constants::qualified(outer, name);
    let Some(found) = constants::find(outer, name, Search::Own, false)? else {
        if superclass == Value::FALSE {
            bail!(ARGUMENT_ERROR, "no super class for '{path}'");
        }
        let class = declare(outer, name, rb_class_new(superclass)?)?;
        return class::call_hook(superclass, id!("inherited"), class.value()).map(|()| class);
    };
    let Some(class) = found.cast().filter(|&found| Module::is_class(found)) else {
        bail!(TYPE_ERROR, "{path} is not a class ({})", found.class());
    };
    match Value::from(class.superclass()) {
        actual if actual == superclass => Ok(heap::keep_forever(class)),
        _ if outer == *class::OBJECT => bail!(TYPE_ERROR, "superclass mismatch for class {path}"),
        actual => {
            bail!(TYPE_ERROR, "superclass mismatch for class {path} ({actual:?} is given but was {superclass:?})")
        }
    }
}

pub fn rb_define_class_under(outer: Module, name: Text, superclass: Value) -> R<Module> {
    rb_define_class_id_under(outer, name.id()?, superclass)
}

pub fn rb_define_class(name: Text, superclass: Value) -> R<Module> {
    rb_define_class_under(*class::OBJECT, name, superclass)
}

pub fn rb_define_module_id_under(outer: Module, name: Id) -> R<Module> {
    let Some(found) = constants::find(outer, name, Search::Own, false)? else {
        return declare(outer, name, rb_module_new());
    };
    let module = found.cast().filter(|&found| !Module::is_class(found)).map(heap::keep_forever);
    module
        .ok_or_else(|| error!(TYPE_ERROR, "{} is not a module ({})", constants::qualified(outer, name), found.class()))
}

pub fn rb_define_module_under(outer: Module, name: Text) -> R<Module> {
    rb_define_module_id_under(outer, name.id()?)
}

pub fn rb_define_module(name: Text) -> R<Module> {
    rb_define_module_under(*class::OBJECT, name)
}

pub fn rb_class_new(superclass: Value) -> R<Module> {
    Ok(Module::new_class(class::check_superclass(superclass)?))
}

pub fn rb_module_new() -> Module {
    Module::new_module(*class::MODULE)
}

/// It gets its name only from a constant.
pub fn rb_define_class_id(_name: Word, superclass: Value) -> R<Module> {
    rb_class_new(if superclass == Value::FALSE { class::OBJECT.value() } else { superclass })
}

pub fn rb_define_module_id(_name: Word) -> Module {
    rb_module_new()
}

pub fn rb_include_module(target: Module, module: Module) -> R<()> {
    target.include(module)
}

pub fn rb_prepend_module(target: Module, module: Module) -> R<()> {
    target.prepend(module)
}

pub fn rb_extend_object(object: Value, module: Module) -> R<()> {
    object.singleton_class()?.include(module)
}

pub fn rb_class_real(class: Value) -> Value {
    class.cast().map_or(class, |class: Module| class.real_class().value())
}

/// False where there is none.
pub fn rb_class_get_superclass(class: Value) -> Value {
    class.cast().and_then(Module::superclass).map_or(Value::FALSE, Module::value)
}

pub fn rb_class_path(module: Module) -> Str {
    module.data().name.unwrap_or_else(|| Str::utf8(&module.default_description()))
}

pub fn rb_class_name(module: Module) -> Str {
    rb_class_path(module.real_class())
}

pub fn rb_class2name(module: Module) -> Text {
    Text::lasting(rb_class_name(module).bytes())
}

pub fn rb_path_to_class(path: Str) -> R<Module> {
    if path.is_empty() || path.bytes().starts_with(b"#") {
        bail!(ARGUMENT_ERROR, "can't retrieve anonymous class {path}");
    }
    let (mut module, mut end) = (*class::OBJECT, 0);
    for name in path.to_text().split("::") {
        end += name.len();
        let Some(found) = constants::find(module, Id::new(name), Search::Scoped, false)? else {
            bail!(ARGUMENT_ERROR, "undefined class/module {}", path.part(0, path.len().min(end + 2)));
        };
        module = found.cast().ok_or_else(|| error!(TYPE_ERROR, "{path} does not refer to class/module"))?;
        end += "::".len();
    }
    Ok(module)
}

pub fn rb_path2class(path: Text) -> R<Module> {
    rb_path_to_class(tancho_vm::backtrace::path_string(path.bytes()?))
}

fn define(owner: Module, name: Id, function: Callback, arity: i32, visibility: Visibility) -> R<()> {
    unsafe extern "C" {
        fn rb_f_notimplement();
    }
    // `respond_to?` is to deny such a method.
    if function.0 == rb_f_notimplement as *const () as Word {
        return undefine_quietly(owner, name);
    }
    owner.add_method(name, Body::Foreign(function.into_method(arity)?), visibility)
}

pub fn rb_define_method_id(owner: Module, name: Id, function: Callback, arity: i32) -> R<()> {
    define(owner, name, function, arity, Visibility::Public)
}

pub fn rb_define_method(owner: Module, name: Text, function: Callback, arity: i32) -> R<()> {
    define(owner, name.id()?, function, arity, Visibility::Public)
}

pub fn rb_define_protected_method(owner: Module, name: Text, function: Callback, arity: i32) -> R<()> {
    define(owner, name.id()?, function, arity, Visibility::Protected)
}

pub fn rb_define_private_method(owner: Module, name: Text, function: Callback, arity: i32) -> R<()> {
    define(owner, name.id()?, function, arity, Visibility::Private)
}

pub fn rb_define_singleton_method(object: Value, name: Text, function: Callback, arity: i32) -> R<()> {
    rb_define_method(object.singleton_class()?, name, function, arity)
}

pub fn rb_define_module_function(owner: Module, name: Text, function: Callback, arity: i32) -> R<()> {
    rb_define_private_method(owner, name, function, arity)?;
    rb_define_method(owner.metaclass(), name, function, arity)
}

pub fn rb_define_global_function(name: Text, function: Callback, arity: i32) -> R<()> {
    rb_define_module_function(*class::KERNEL, name, function, arity)
}

pub fn rb_attr(owner: Module, name: Id, reads: bool, writes: bool, _: bool) -> R<()> {
    let variable = Id::new(&format!("@{name}"));
    if variable.kind() != tancho_vm::IdKind::InstanceVariable {
        return Err(error::name_error(owner.value(), name, format!("invalid attribute name '{name}'")));
    }
    let reader = reads.then_some((name, Body::Reader(variable)));
    let writer = writes.then(|| (Id::new(&format!("{name}=")), Body::Writer(variable)));
    reader.into_iter().chain(writer).try_for_each(|(name, body)| owner.add_method(name, body, Visibility::Public))
}

pub fn rb_define_attr(owner: Module, name: Text, reads: bool, writes: bool) -> R<()> {
    rb_attr(owner, name.id()?, reads, writes, false)
}

pub fn rb_alias(owner: Module, name: Id, original: Id) -> R<()> {
    owner.alias_method(name, original)
}

pub fn rb_define_alias(owner: Module, name: Text, original: Text) -> R<()> {
    owner.alias_method(name.id()?, original.id()?)
}

pub fn rb_undef(owner: Module, name: Id) -> R<()> {
    owner.undef_method(name)
}

/// The method need not exist, and no hook runs.
fn undefine_quietly(owner: Module, name: Id) -> R<()> {
    owner.check_modifiable().map(|()| _ = owner.define(name, Body::Undefined, Visibility::Public))
}

pub fn rb_undef_method(owner: Module, name: Text) -> R<()> {
    undefine_quietly(owner, name.id()?)
}

pub fn rb_remove_method(owner: Module, name: Text) -> R<()> {
    owner.remove_method(name.id()?)
}

pub fn rb_method_boundp(owner: Module, name: Id, without_private: bool) -> bool {
    owner.find_method(name).is_some_and(|method| !without_private || method.visibility != Visibility::Private)
}

pub fn rb_method_basic_definition_p(owner: Module, name: Id) -> bool {
    owner.find_method(name).is_some_and(|method| method.is_core())
}

fn set_allocator(class: Module, allocator: Allocator) {
    class.set_allocator(allocator);
    // Compiled code may be making instances without asking.
    class.entry_changed(id!("initialize"));
}

pub fn rb_define_alloc_func(class: Module, allocate: Callback) -> R<()> {
    allocate.into_method(0).map(|function| set_allocator(class, Allocator::Foreign(function)))
}

pub fn rb_undef_alloc_func(class: Module) {
    set_allocator(class, Allocator::Undefined);
}

pub fn rb_get_alloc_func(class: Module) -> Allocate {
    unsafe extern "C" {
        fn rb_tancho_allocate_as_built_in();
    }
    match class.allocator() {
        Allocator::Foreign(allocate) => allocate.function,
        Allocator::Inherited | Allocator::Undefined => 0,
        _ => rb_tancho_allocate_as_built_in as *const () as Word,
    }
}

/// Passes over the allocators of extensions, one of which may be the caller.
pub fn rb_tancho_allocate_as_built_in(class: Module) -> R {
    let allocate = |ancestor: Module| match ancestor.data().own_allocator {
        Allocator::Plain => Some(Ok(class.new_object())),
        Allocator::Custom(allocate) => Some(allocate(class)),
        _ => None,
    };
    class.lineage().find_map(allocate).unwrap_or_else(|| Err(error!(TYPE_ERROR, "allocator undefined for {class}")))
}
