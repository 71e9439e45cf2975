//! The functions that compiled code calls. Those that can raise return `THROWN`.
//!
//! Pointers come from compiled code, which takes them from objects that its unit keeps alive.

mod calls;
mod direct_calls;
mod hashes;
mod math;
mod strings;
mod unwinding;

pub use calls::*;
pub use direct_calls::*;
pub use hashes::*;
pub use math::*;
pub use strings::*;
pub use unwinding::*;

use std::cell::Cell;
use tancho_frontend::RuntimeOp;
use tancho_interp::profile::SwitchTable;
use tancho_vm::call::CallSite;
use tancho_vm::class::constants;
use tancho_vm::frame::CompiledFrame;
use tancho_vm::globals::Global;
use tancho_vm::heap;
use tancho_vm::{
    Array, Code, Cref, Encoding, Env, Gc, Hash, Id, Module, R, Range, Scope, Str, Value, class, reflection, runtime_op,
    vm,
};

/// The name and address of a function that compiled code calls.
macro_rules! helper {
    ($module:ident::$name:ident) => {
        (stringify!($name), $module::$name as *const () as u64)
    };
}
pub(crate) use helper;

/// The first of some values that compiled code has laid out.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Packed(*const Value);

impl Packed {
    fn take<'a>(self, count: usize) -> &'a [Value] {
        // SAFETY: compiled code passes the count that it packed, or the call site's.
        unsafe { std::slice::from_raw_parts(self.0, count) }
    }
}

fn raw(result: R<impl Into<Value>>) -> Value {
    Value::from_result(result.map(Into::into))
}

fn name_of(symbol: Value) -> Id {
    symbol.as_symbol().expect("a constant Symbol")
}

/// What compiled code keeps on its stack: its frame, and a word for the result of a slow path.
#[repr(C)]
pub struct NativeFrame {
    pub frame: CompiledFrame,
    pub result: u64,
}

/// The slow paths of allocation and the write barrier. They are reached through a stub that keeps every register.
pub extern "C" fn refill(native: &mut NativeFrame, class: usize) {
    vm().frame = native.frame.link.caller;
    native.result = heap::refill(class) as u64;
}

pub extern "C" fn box_float(native: &mut NativeFrame, bits: u64) {
    vm().frame = native.frame.link.caller;
    native.result = Value::from(f64::from_bits(bits)).bits();
}

pub extern "C" fn remember(_: &mut NativeFrame, object: Value) {
    heap::remember(object);
}

pub extern "C" fn learn_universal(method: class::Universal, receiver: Value) -> Value {
    method.learn(receiver.class_id());
    Value::NIL
}

pub extern "C" fn is_frame_reader(value: Value) -> Value {
    reflection::is_reader(value).into()
}

pub extern "C" fn run_op(op: &RuntimeOp, code: Gc<Code>, self_value: Value, args: Packed, count: usize) -> Value {
    raw(runtime_op::run(*op, Scope { code, self_value, context: Value::NIL, env: None }, args.take(count)))
}

pub extern "C" fn literal(code: Gc<Code>, index: u32) -> Value {
    raw(code.literal(index))
}

pub extern "C" fn new_string(template: Str, chilled: Value) -> Str {
    template.copy().set_chilled(chilled.is_truthy())
}

pub extern "C" fn stringify(site: &mut CallSite, value: Value) -> Value {
    raw(tancho_interp::stringify(site, value))
}

pub extern "C" fn concat(encoding: u8, parts: Packed, count: usize) -> Value {
    raw(tancho_interp::concat(Encoding(encoding), parts.take(count)))
}

pub extern "C" fn new_array(items: Packed, count: usize) -> Array {
    Array::from_slice(items.take(count))
}

pub extern "C" fn array_with_capacity(capacity: usize) -> Array {
    Array::with_capacity(capacity)
}

pub extern "C" fn new_hash(pairs: Packed, count: usize) -> Value {
    raw(Hash::from_pairs(pairs.take(count)))
}

pub extern "C" fn new_range(first: Value, last: Value, exclusive: Value) -> Value {
    raw(Range { first, last, exclusive: exclusive.is_truthy() }.build())
}

pub extern "C" fn new_env(code: Gc<Code>, fixed: Packed) -> Env {
    let env = Env::new(code, Value::NIL, Value::NIL);
    (0..)
        .zip(fixed.take(code.fixed_registers as usize))
        .for_each(|(slot, &value)| env.set(tancho_frontend::Reg(slot), value));
    env
}

pub extern "C" fn to_block(value: Value) -> Value {
    raw(value.to_block())
}

pub extern "C" fn to_array(value: Value) -> Value {
    raw(value.try_to_ary().map(|array| array.unwrap_or_else(|| Array::from_slice(&[value]))))
}

pub extern "C" fn splat(value: Value) -> Value {
    raw(value.splat())
}

pub extern "C" fn get_ivar(object: Value, name: Value) -> Value {
    raw(object.read_ivar(name_of(name)))
}

pub extern "C" fn has_ivar(object: Value, name: Value) -> Value {
    object.find_ivar(name_of(name)).is_some().into()
}

pub extern "C" fn set_ivar(object: Value, name: Value, value: Value) -> Value {
    raw(object.set_ivar(name_of(name), value).map(|()| value))
}

pub extern "C" fn get_global(global: &Global) -> Value {
    raw(global.get())
}

pub extern "C" fn set_global(global: &Global, value: Value) -> Value {
    raw(global.set(value))
}

pub extern "C" fn get_constant(cref: Gc<Cref>, name: Value) -> Value {
    raw(constants::lookup_lexical(cref, name_of(name)).map(|found| found.value))
}

pub extern "C" fn get_scoped_constant(scope: Value, name: Value) -> Value {
    raw(constants::lookup_scoped(scope, name_of(name)).map(|found| found.value))
}

/// The pc that a `case` goes to, or -1.
pub extern "C" fn switch_target(table: &SwitchTable, value: Value) -> Value {
    table.target(value).map_or(-1, i64::from).into()
}

pub extern "C" fn class_of(value: Value) -> Module {
    value.class()
}

pub extern "C" fn is_a(value: Value, module: Module) -> Value {
    value.is_a(module).into()
}

pub extern "C" fn push(array: Array, value: Value) -> Value {
    array.push(value);
    array.value()
}

fn or_decline(result: Option<impl Into<Value>>) -> Value {
    result.map_or(Value::UNDEF, Into::into)
}

/// False about one time in `period`, in a sequence that is the same in every run.
pub extern "C" fn survives_stress(period: u64) -> Value {
    tancho_vm::shared!(static STATE: Cell<u64> = const { Cell::new(1) });
    STATE.set(STATE.get().wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407));
    (!(STATE.get() >> 32).is_multiple_of(period)).into()
}
