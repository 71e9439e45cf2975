//! The functions that compiled code calls. Those that can raise return `THROWN`.
//!
//! Pointers come from compiled code, which takes them from objects that its unit keeps alive.

use std::cell::Cell;
use tancho_frontend::RuntimeOp;
use tancho_interp::profile::SwitchTable;
use tancho_vm::call::{CallSite, Target};
use tancho_vm::class::constants;
use tancho_vm::frame::CompiledFrame;
use tancho_vm::globals::Global;
use tancho_vm::heap::{self, Header};
use tancho_vm::unwind::{Throw, Unwind};
use tancho_vm::{
    Args, Array, Body, Code, Cref, Encoding, Env, Gc, Hash, Id, Method, Module, R, Range, Scope, Str, Value, class,
    events, reflection, runtime_op, vm,
};

/// The name and address of a function that compiled code calls.
macro_rules! helper {
    ($module:ident::$name:ident) => {
        (stringify!($name), $module::$name as *const () as u64)
    };
}
pub(crate) use helper;

/// The first of some values that compiled code has laid out.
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

/// Whether the site's caches lead the receiver to `method`. If so, its class goes into a table of `mask + 1` entries.
pub extern "C" fn list_class(
    site: &mut CallSite,
    receiver: Value,
    method: Gc<Method>,
    table: ClassTable,
    mask: usize,
) -> Value {
    let class = receiver.class_id();
    let is_inherited = site.cached(class) == Some(method);
    if is_inherited {
        let entry = u64::from(class::name_version(site.name).get()) << u32::BITS | u64::from(class.index());
        // SAFETY: the unit owns that many entries.
        unsafe { table.0.add(class.index() as usize & mask).write(entry) };
    }
    is_inherited.into()
}

/// The first entry of one of a unit's `class_tables`.
#[repr(transparent)]
pub struct ClassTable(*mut u64);

/// Returns `UNDEF`, having done nothing, if the call has to be made from an interpreted frame.
pub extern "C" fn send(site: &mut CallSite, receiver: Value, block: Value, caller_self: Value, args: Packed) -> Value {
    let values = args.take(site.call.args.len());
    let Ok(target) = site.resolve(receiver, caller_self) else { return Value::THROWN };
    if let Target::Method(method) = target {
        let args = site.positional(values);
        if let Body::Code(code) = method.body {
            if let Some(args) = args.filter(|args| args.len() == code.simple_arity) {
                return raw(tancho_vm::call::enter(code, receiver, block, args));
            }
        } else if let (Body::Reader(name), Some([])) = (method.body, args) {
            return raw(receiver.read_ivar(name));
        } else if let Body::Proc(body) = method.body
            && tancho_vm::isolation::is_callable_anywhere(body)
            && let Some((code, args)) = body.code().zip(args).filter(|(code, args)| args.len() == code.simple_arity)
        {
            return raw(tancho_vm::call::enter(code, receiver, body.value(), args));
        } else if let Some(args) = args
            && let Some(callee) = tancho_interp::called_proc(method, receiver)
            && callee.code().is_some()
            && block.is_nil()
        {
            return raw(callee.call(args));
        } else if let Some([forwarded, args @ ..]) = args.filter(|_| !site.code.cref.has_refinements())
            && let Some(forwarded) = tancho_interp::find_forwarded(method, receiver, *forwarded)
            && (matches!(forwarded.body, Body::Code(_)) || !Target::Method(forwarded).reads_frame(receiver, args))
        {
            if let Body::Code(code) = forwarded.body
                && code.simple_arity == args.len()
            {
                return raw(tancho_vm::call::enter(code, receiver, block, args));
            } else if site.is_plain() {
                return raw(forwarded.call(receiver, Args::new(args).with_block(block.cast())));
            }
            // A builtin may change the Array that was splatted.
            return raw(site.with_args(values, block, |args| {
                forwarded.call(receiver, Args { values: &args.values[1..], ..args })
            }));
        } else if target.reads_frame(receiver, values) {
            return Value::UNDEF;
        }
    }
    raw(site.call_target(target, receiver, values, block))
}

pub extern "C" fn yield_to(site: &mut CallSite, block: Value, _: Value, _: Value, args: Packed) -> Value {
    if reflection::is_reader(block) {
        return Value::UNDEF;
    }
    let values = args.take(site.call.args.len());
    if let Some((name, &receiver)) = block.cast().and_then(tancho_vm::Proc::symbol).zip(values.first()) {
        tancho_interp::symbol_blocks::record(name, receiver);
    }
    raw(site.call_block(block, values))
}

/// The exception that a call has just thrown, unless it threw something else or the interpreter has to see it.
pub extern "C" fn take_exception(validity: &u64) -> Value {
    match vm().unwind {
        Unwind::Raise(exception) if *validity != 0 && !events::is_wanted(events::RAISE | events::EXITS) => {
            Throw::pending().take();
            exception
        }
        _ => Value::UNDEF,
    }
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

pub extern "C" fn start_return(code: Gc<Code>, self_value: Value, context: Value, value: Value) -> Value {
    tancho_interp::start_return(Scope { code, self_value, context, env: None }, value);
    Value::THROWN
}

pub extern "C" fn start_break(code: Gc<Code>, self_value: Value, context: Value, value: Value) -> Value {
    tancho_interp::start_break(Scope { code, self_value, context, env: None }, value);
    Value::THROWN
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

pub extern "C" fn responds_to(value: Value, name: Value) -> Value {
    or_decline(name.as_symbol().and_then(|name| tancho_vm::call::settled_response(value, name)))
}

pub extern "C" fn push(array: Array, value: Value) -> Value {
    array.push(value);
    array.value()
}

fn or_decline(result: Option<impl Into<Value>>) -> Value {
    result.map_or(Value::UNDEF, Into::into)
}

pub extern "C" fn ascii_size(string: Str) -> Value {
    or_decline(string.is_ascii().then_some(string.len()))
}

pub extern "C" fn strings_equal(string: Value, other: Value) -> Value {
    match string.cast::<Str>().zip(other.cast()) {
        Some((string, other)) => string.equals(other).into(),
        None => or_decline(
            (other.is_nil() && class::NIL_CLASS.find_method(tancho_vm::id!("to_str")).is_none()).then_some(false),
        ),
    }
}

pub extern "C" fn append_string(string: Value, other: Value) -> Value {
    let is_mutable = string.header().is_some_and(|header| !header.has(Header::FROZEN | Str::GUARDED));
    let is_safe = |&(string, other): &(Str, Str)| {
        is_mutable
            && string.len() + other.len() < 1 << 28
            && (string.encoding() == other.encoding()
                || (other.is_ascii() && string.encoding().is_ascii_compatible())
                || string.compatible_encoding(other).is_some())
    };
    or_decline(
        string
            .cast()
            .zip(other.cast())
            .filter(is_safe)
            .and_then(|(string, other)| string.append(other).ok().map(|()| string)),
    )
}

/// The hash, if looking `key` up in it runs no Ruby code.
#[inline(always)]
fn with_plain_key(hash: Value, key: Value) -> Option<Hash> {
    hash.cast::<Hash>().filter(|hash| !key.is_heap() || key.class_id() == class::STRING || hash.is_by_identity())
}

pub extern "C" fn hash_get(hash: Value, key: Value) -> Value {
    or_decline(with_plain_key(hash, key).and_then(|hash| hash.get(key).ok()?.or_else(|| plain_default(hash))))
}

pub extern "C" fn hash_get_text(hash: Value, key: Str, code: i64) -> Value {
    let hash = hash.cast::<Hash>().filter(|hash| !hash.is_by_identity());
    or_decline(hash.and_then(|hash| hash.get_text(key, code).or_else(|| plain_default(hash))))
}

fn plain_default(hash: Hash) -> Option<Value> {
    (hash.default_proc().is_none() && hash.has_built_in_default()).then(|| hash.default_value())
}

pub extern "C" fn hash_iterating(hash: Value, change: Value) -> Value {
    hash.cast::<Hash>().zip(change.as_fixnum()).map(|(hash, change)| hash.change_iteration_level(change as i32)).into()
}

pub extern "C" fn hash_fetch(hash: Value, key: Value) -> Value {
    or_decline(with_plain_key(hash, key).and_then(|hash| hash.get(key).ok()?))
}

pub extern "C" fn hash_fetch_or(hash: Value, key: Value, default: Value) -> Value {
    or_decline(with_plain_key(hash, key).and_then(|hash| Some(hash.get(key).ok()?.unwrap_or(default))))
}

pub extern "C" fn hash_has(hash: Value, key: Value) -> Value {
    or_decline(with_plain_key(hash, key).and_then(|hash| Some(hash.get(key).ok()?.is_some())))
}

pub extern "C" fn hash_set(hash: Value, key: Value, value: Value) -> Value {
    let hash = with_plain_key(hash, key).filter(|hash| !hash.is_frozen() && !hash.is_iterating());
    or_decline(hash.and_then(|hash| hash.insert(key, value).ok()).map(|()| value))
}

fn entry_from(hash: Value, position: Value) -> Option<(usize, Value, Value)> {
    hash.cast::<Hash>()?.next_entry(position.as_fixnum()? as usize)
}

pub extern "C" fn hash_next(hash: Value, position: Value) -> Value {
    entry_from(hash, position).map(|entry| entry.0).into()
}

pub extern "C" fn hash_key(hash: Value, position: Value) -> Value {
    entry_from(hash, position).map(|entry| entry.1).into()
}

pub extern "C" fn hash_value(hash: Value, position: Value) -> Value {
    entry_from(hash, position).map(|entry| entry.2).into()
}

pub extern "C" fn pow(base: f64, power: f64) -> f64 {
    base.powf(power)
}

pub extern "C" fn log(float: f64) -> f64 {
    float.ln()
}

pub extern "C" fn exp(float: f64) -> f64 {
    float.exp()
}

pub extern "C" fn sin(float: f64) -> f64 {
    float.sin()
}

pub extern "C" fn cos(float: f64) -> f64 {
    float.cos()
}

/// False about one time in `period`, in a sequence that is the same in every run.
pub extern "C" fn survives_stress(period: u64) -> Value {
    tancho_vm::shared!(static STATE: Cell<u64> = const { Cell::new(1) });
    STATE.set(STATE.get().wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407));
    (!(STATE.get() >> 32).is_multiple_of(period)).into()
}
