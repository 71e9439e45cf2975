//! Making, copying and naming classes and modules.

use crate::model::eval;
use tancho_vm::class::{self, constants};
use tancho_vm::{Args, Block, Cref, Gc, IdKind, Keywords, Module, R, Str, Value, bail, id, ruby, send, send_with};

fn check_initialized(class: Module, message: &str) -> R<()> {
    if class.superclass().is_none() && class != *class::BASIC_OBJECT {
        bail!(TYPE_ERROR, "{message}");
    }
    Ok(())
}

#[ruby("Class#allocate", "Class.allocate")]
fn allocate(this: Module) -> R {
    if this.class_id().find_method(id!("allocate")).is_none() {
        bail!(TYPE_ERROR, "calling allocation for {this} is prohibited");
    }
    check_initialized(this, "can't instantiate uninitialized class")?;
    this.allocate()
}

#[ruby("Class#new", frameless, intrinsic = CallOp::New)]
fn new(this: Module, args: Args) -> R {
    check_initialized(this, "can't instantiate uninitialized class")?;
    let object = this.allocate()?;
    send_with(object, id!("initialize"), args).map(|_| object)
}

#[ruby("Class#superclass")]
fn superclass(this: Module) -> R<Option<Module>> {
    check_initialized(this, "uninitialized class").map(|()| this.superclass())
}

#[ruby("Class#attached_object")]
fn attached_object(this: Module) -> R {
    let Some(object) = this.attached() else { bail!(TYPE_ERROR, "'{this}' is not a singleton class") };
    Ok(object)
}

#[ruby("Module#singleton_class?")]
fn is_singleton_class(this: Module) -> bool {
    this.is_singleton()
}

#[ruby("Module#initialize", arity = 0)]
fn initialize_module(this: Module, block: Block) -> R {
    block.map_or(Ok(Value::NIL), |block| eval::run_in_module(this, block, Args::new(&[this.value()])))?;
    Ok(Value::NIL)
}

#[ruby("Class#initialize")]
fn initialize_class(this: Module, superclass: Option<Value>, block: Block) -> R<Module> {
    if this.superclass().is_some() || this == *class::BASIC_OBJECT {
        bail!(TYPE_ERROR, "already initialized class");
    }
    let superclass = superclass.map_or(Ok(*class::OBJECT), class::check_superclass)?;
    check_initialized(superclass, "can't inherit uninitialized class")?;
    this.adopt_superclass(superclass);
    class::call_hook(superclass.value(), id!("inherited"), this.value())?;
    initialize_module(this, block).map(|_| this)
}

/// The VM knows the hooks that do nothing by the first of these names.
#[ruby(
    "Module#included",
    "Module#extended",
    "Module#prepended",
    "Module#const_added",
    "Module#method_added",
    "Module#method_removed",
    "Module#method_undefined",
    "Class#inherited",
    "BasicObject#singleton_method_added",
    "BasicObject#singleton_method_removed",
    "BasicObject#singleton_method_undefined",
    private,
    intrinsic = ObjectOp::EmptyHook
)]
fn empty_hook(_: Value, _subject: Value) {}

/// Gives `target` the tables and mixins of `source`.
fn copy_tables(target: Module, source: Module) {
    target.copy_mixins_from(source);
    let rehome = |cref: Gc<Cref>| {
        if cref.module == source { Gc::internal(Cref { module: target, is_for_block: false, ..*cref }) } else { cref }
    };
    for method in source.methods().clone().into_values() {
        target.define_entry(method.resolved().moved_to(target, rehome));
    }
    target.edit().class_variables = source.data().class_variables.clone();
    target.report(class::Change::Structure);
    constants::copy_all(target, source);
}

/// Gives `copy` a singleton class like that of `original`, if that has one.
pub fn copy_singleton(copy: Value, original: Value) -> R<()> {
    if let Some(source) = original.own_singleton() {
        let target = copy.singleton_class()?;
        copy_tables(target, source);
        target.copy_ivars_from(source.value());
        copy_singleton(target.value(), source.value())?;
    }
    Ok(())
}

#[ruby("Module#initialize_copy")]
fn initialize_copy(this: Module, source: Value) -> R<Module> {
    if this.value() == source {
        return Ok(this);
    }
    this.check_frozen()?;
    let Some(source) = source.cast::<Module>().filter(|source| source.class() == this.class()) else {
        bail!(TYPE_ERROR, "initialize_copy should take same class object");
    };
    if source == *class::BASIC_OBJECT {
        bail!(TYPE_ERROR, "can't copy the root class");
    } else if this.superclass().is_some() || this == *class::BASIC_OBJECT {
        bail!(TYPE_ERROR, "already initialized class");
    } else if source.is_singleton() {
        bail!(TYPE_ERROR, "can't copy singleton class");
    } else if this.own_ancestors().nth(1).is_some() || this.is_mixed_in() {
        bail!(TYPE_ERROR, "already initialized module");
    }
    source.superclass().into_iter().for_each(|superclass| this.adopt_superclass(superclass));
    this.set_allocator(source.data().own_allocator);
    copy_tables(this, source);
    copy_singleton(this.value(), source.value()).map(|()| this)
}

#[ruby("Module#initialize_clone")]
fn initialize_clone(this: Module, source: Value, _keywords: Keywords) -> R<Module> {
    send(this, id!("initialize_copy"), &[source]).map(|_| this)
}

#[ruby("Module#freeze")]
fn freeze(this: Module) -> Value {
    this.own_singleton().into_iter().for_each(|singleton| _ = singleton.freeze());
    this.freeze()
}

#[ruby("Module#name")]
fn name(this: Module) -> Option<Str> {
    this.data().name
}

#[ruby("Module#to_s", "Module#inspect")]
fn to_s(this: Module) -> R<Str> {
    let shown = |module: Value| module.inspect().map(|text| text.to_string());
    Ok(match (this.attached(), this.refined(), this.data().name) {
        (Some(object), ..) if object.is::<Module>() => Str::utf8(&format!("#<Class:{}>", shown(object)?)),
        (_, Some(target), _) => {
            Str::utf8(&format!("#<refinement:{}@{}>", shown(target.value())?, shown(this.ivar(id!("%refiner")))?))
        }
        (None, None, Some(name)) => name.copy(),
        _ => Str::utf8(&this.to_string()),
    })
}

#[ruby("Module#set_temporary_name")]
fn set_temporary_name(this: Module, name: Value) -> R<Module> {
    if this.has_permanent_name() {
        bail!(RUNTIME_ERROR, "can't change permanent name");
    }
    let name = name.non_nil().map(Value::to_str).transpose()?;
    if let Some(name) = name {
        let text = name.to_text();
        let is_constant = |part: &str| {
            tancho_vm::Id::intern_collectable(part.as_bytes(), tancho_vm::Encoding::UTF_8.0).kind() == IdKind::Constant
        };
        if name.is_empty() {
            bail!(ARGUMENT_ERROR, "empty class/module name");
        } else if text.strip_prefix("::").unwrap_or(&text).split("::").all(is_constant) {
            bail!(ARGUMENT_ERROR, "the temporary name must not be a constant path to avoid confusion");
        }
    }
    this.rename(name.map(Str::frozen_copy), true);
    this.rename_nested();
    Ok(this)
}
