//! Calls whose target compiled code does not know.

use super::{Packed, or_decline, raw};
use tancho_vm::builtin::Effects;
use tancho_vm::call::{self, CallSite, Target};
use tancho_vm::intrinsic::CallOp;
use tancho_vm::{Args, Body, Gc, Id, Method, Str, Value, Visibility, class, id, reflection};

/// Whether the site's caches lead the receiver to `method`. If so, its class goes into a table of `mask + 1` entries.
pub extern "C" fn list_class(
    site: &mut CallSite,
    receiver: Value,
    method: Gc<Method>,
    table: ClassTable,
    mask: usize,
) -> Value {
    let is_inherited = site.cached(receiver.class_id()) == Some(method);
    if is_inherited {
        table.enter(mask, receiver, class::name_version(site.name).get(), 0);
    }
    is_inherited.into()
}

/// The first entry of one of a unit's `tables`.
#[repr(transparent)]
pub struct ClassTable(*mut u64);

impl ClassTable {
    fn enter(self, mask: usize, object: Value, version: u32, flags: u64) {
        let class = object.class_id().index();
        // SAFETY: the unit owns `mask + 1` entries.
        unsafe { self.0.add(class as usize & mask).write(u64::from(version) << u32::BITS | u64::from(class) | flags) };
    }
}

/// Returns `UNDEF`, having done nothing, if the call has to be made from an interpreted frame.
pub extern "C" fn send(site: &mut CallSite, receiver: Value, block: Value, caller_self: Value, args: Packed) -> Value {
    let values = args.take(site.call.args.len());
    let Ok(target) = site.resolve(receiver, caller_self) else { return Value::THROWN };
    if let Target::Method(method) = target {
        let args = site.positional(values);
        if let Body::Code(code) = method.body {
            if let Some(args) = args.filter(|args| args.len() == code.simple_arity) {
                return raw(call::enter(code, receiver, block, args));
            }
        } else if let (Body::Reader(name), Some([])) = (method.body, args) {
            return raw(receiver.read_ivar(name));
        } else if let Body::Proc(body) = method.body
            && tancho_vm::isolation::is_callable_anywhere(body)
            && let Some((code, args)) = body.code().zip(args).filter(|(code, args)| args.len() == code.simple_arity)
        {
            return raw(call::enter(code, receiver, body.value(), args));
        } else if let Some(args) = args
            && let Some(callee) = tancho_interp::called_proc(method, receiver)
            && callee.code().is_some()
            && block.is_nil()
        {
            return raw(callee.call(args));
        } else if method.has_effects(Effects::FORWARDS)
            && let Some(result) = forward(site, method, receiver, values, block)
        {
            return result;
        } else if target.reads_frame(receiver, values) {
            return Value::UNDEF;
        }
    }
    raw(site.call_target(target, receiver, values, block))
}

/// `send`, for a site that is known to call `method`, which is `Kernel#send` or `public_send`.
pub extern "C" fn send_by_name(
    site: &mut CallSite,
    receiver: Value,
    block: Value,
    method: Gc<Method>,
    args: Packed,
) -> Value {
    let values = args.take(site.call.args.len());
    if let Some([name, others @ ..]) = site.positional(values).filter(|_| method.performs(CallOp::Send))
        && let Some(target) = name.as_symbol().and_then(|name| receiver.class_id().find_method(name))
        && let Body::Code(code) = target.body
        && code.simple_arity == others.len()
    {
        return raw(call::enter(code, receiver, block, others));
    }
    forward(site, method, receiver, values, block).unwrap_or_else(|| send(site, receiver, block, Value::NIL, args))
}

fn name_in(first: Value) -> Option<Id> {
    first.as_symbol().or_else(|| first.cast::<Str>().filter(|text| text.is_ascii())?.to_symbol().ok()?.as_symbol())
}

/// Does the work of `send` or `public_send`, if that is the method and it leads to one that reads no frame.
#[inline(never)]
fn forward(site: &CallSite, method: Gc<Method>, receiver: Value, values: &[Value], block: Value) -> Option<Value> {
    let is_public = method.performs(CallOp::PublicSend);
    if !(is_public || method.performs(CallOp::Send)) || site.code.cref.has_refinements() {
        return None;
    }
    let call_named = |args: Args| {
        let (&name, others) = args.positional().split_first()?;
        let target = receiver.class_id().find_method(name_in(name)?)?;
        let is_refused = is_public && target.visibility != Visibility::Public;
        if is_refused || Target::Method(target).reads_frame(receiver, &args.values[1..]) {
            return None;
        }
        let run = || match target.body {
            Body::Code(code) if code.simple_arity == others.len() && !args.has_keywords() => {
                call::enter(code, receiver, block, others)
            }
            _ => target.call(receiver, Args { values: &args.values[1..], ..args }),
        };
        Some(raw(if is_public { call::in_builtin_frame(method, run) } else { run() }))
    };
    site.with_args(values, block, |args| Ok(call_named(args))).ok()?
}

/// `respond_to?`, unless that has to run Ruby code.
pub extern "C" fn responds_to(value: Value, name: Value) -> Value {
    or_decline(name.as_symbol().and_then(|name| call::settled_response(value, name)))
}

/// In an entry of `list_response`'s table, the answer is yes. No class id has this bit.
pub const RESPONDS: u64 = 1 << 31;

/// `responds_to`, whose answer goes into a table of `mask + 1` entries.
pub extern "C" fn list_response(value: Value, name: Value, table: ClassTable, mask: usize) -> Value {
    let answer = responds_to(value, name);
    if let Some(name) = name.as_symbol().filter(|_| answer != Value::UNDEF) {
        let versions = [name, id!("respond_to_missing?")].map(|name| class::name_version(name).get());
        table.enter(mask, value, versions[0].wrapping_add(versions[1]), if answer.is_truthy() { RESPONDS } else { 0 });
    }
    answer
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
