//! ObjectSpace and GC.

mod collector;
mod finalizers;
mod weak_map;

pub use finalizers::copy_finalizers;

use tancho_vm::{Array, Module, Value, class, heap, ruby};

pub(super) fn init() {
    class::define_module("GC");
    class::define_module("ObjectSpace");
    weak_map::init();
}

fn is_internal(object: Value) -> bool {
    let Some(module) = object.cast::<Module>() else { return false };
    let subject = module.attached().and_then(Value::cast::<Module>);
    // The singleton class of a class counts only once a program has asked for it.
    let is_unseen = subject.is_some_and(Module::is_class) && module.own_singleton().is_none();
    is_unseen || module.is_primitive()
}

#[ruby("Primitive::Collector.live_objects")]
fn live_objects(_: Value, kind: Module) -> Array {
    heap::each_object().iter().filter(|&object| object.is_a(kind) && !is_internal(object)).collect()
}
