//! Controlling the collector.

use tancho_vm::{Keywords, R, Value, heap, id, ruby, vm};

#[ruby("GC.start", "GC#garbage_collect", "ObjectSpace.garbage_collect")]
fn start(_: Value, keywords: Keywords) -> R<()> {
    let [full, ..] = keywords.only([id!("full_mark"), id!("immediate_mark"), id!("immediate_sweep")])?;
    vm().heap.is_requested = true;
    heap::collect(full.is_none_or(Value::is_truthy));
    vm().heap.is_requested = false;
    super::finalizers::run_pending(Value::NIL)
}

#[ruby("GC.enable")]
fn enable(_: Value) -> bool {
    std::mem::replace(&mut vm().heap.disabled, false)
}

#[ruby("GC.disable")]
fn disable(_: Value) -> bool {
    std::mem::replace(&mut vm().heap.disabled, true)
}

#[ruby("GC.count")]
fn count(_: Value) -> usize {
    vm().heap.stats.minor_count + vm().heap.stats.major_count
}

#[ruby("GC.total_time")]
fn total_time(_: Value) -> u64 {
    vm().heap.stats.time.as_nanos() as u64
}

#[ruby("GC.stress")]
fn is_stressed(_: Value) -> bool {
    vm().heap.stress() > 0
}

#[ruby("GC.stress=")]
fn set_stress(_: Value, setting: Value) -> Value {
    vm().heap.set_stress(setting.is_truthy().into());
    setting
}
