//! What a program can watch itself do. The tiers ask here what is wanted, and report here what happens.
//!
//! Code whose own events are wanted runs in the interpreter, with other handlers where those events are. All other
//! code runs as ever, so `:class`, `:raise` and `:script_compiled` leave compiled code alone.

use crate::frame::{self, Activation, Frame, Location};
use crate::intrinsic::CallOp;
use crate::unwind::Unwind;
use crate::{Args, Body, Code, Gc, Id, Method, R, Throw, Value, class, context, id, vm};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU16, Ordering::Relaxed};
use tancho_frontend::{EventKind, Iseq, IseqKind};

/// A set of the constants below.
pub type Events = u16;

pub const LINE: Events = 1;
pub const CLASS: Events = 1 << 1;
pub const END: Events = 1 << 2;
pub const CALL: Events = 1 << 3;
pub const RETURN: Events = 1 << 4;
pub const C_CALL: Events = 1 << 5;
pub const C_RETURN: Events = 1 << 6;
pub const RAISE: Events = 1 << 7;
pub const B_CALL: Events = 1 << 8;
pub const B_RETURN: Events = 1 << 9;
pub const THREAD_BEGIN: Events = 1 << 10;
pub const THREAD_END: Events = 1 << 11;
pub const FIBER_SWITCH: Events = 1 << 12;
pub const SCRIPT_COMPILED: Events = 1 << 13;
pub const RESCUE: Events = 1 << 14;
/// Reported through `Heap::observe`. Compiled code neither makes every object nor says where it is.
pub const ALLOCATION: Events = 1 << 15;

pub const NATIVE_CALLS: Events = C_CALL | C_RETURN;
pub const EXITS: Events = END | RETURN | B_RETURN;

/// What is wanted of all code, and what of any.
static EVERYWHERE: AtomicU16 = AtomicU16::new(0);
static ANYWHERE: AtomicU16 = AtomicU16::new(0);
static EVERY_FRAME: AtomicBool = AtomicBool::new(false);
static LISTENER: OnceLock<fn(Occurrence) -> R<()>> = OnceLock::new();

/// One event, as it happens. The rest is known from the innermost frame of the program.
#[derive(Clone, Copy)]
pub struct Occurrence {
    pub event: Events,
    /// Unless it is the line that the frame is at.
    pub line: Option<i32>,
    /// The built-in method of a `C_CALL` or `C_RETURN`, with its receiver.
    pub native: Option<(Gc<Method>, Value)>,
    /// What is returned, raised or evaluated.
    pub value: Value,
}

crate::trace_fields!(Occurrence { native, value });

/// The name that changes when other events come to be wanted.
pub fn trigger() -> Id {
    id!("%events")
}

pub fn set_listener(listener: fn(Occurrence) -> R<()>) {
    LISTENER.get_or_init(|| listener);
}

/// Says what is wanted from now on. `targeted` is the union of every `Iseq::targeted`.
pub fn want(everywhere: Events, targeted: Events) {
    EVERYWHERE.store(everywhere, Relaxed);
    ANYWHERE.store(everywhere | targeted, Relaxed);
    if is_wanted(RAISE) {
        crate::reflection::keep_all_locals();
    }
    class::name_changed(trigger());
}

/// Leaves all of the program's code to the interpreter from now on, as any of its frames may be inspected.
pub fn want_every_frame() {
    if !EVERY_FRAME.swap(true, Relaxed) {
        class::name_changed(trigger());
    }
}

/// Whether any of `events` is wanted anywhere.
#[inline(always)]
pub fn is_wanted(events: Events) -> bool {
    ANYWHERE.load(Relaxed) & events != 0
}

/// Those of `wanted` that the instructions of `iseq` can cause. `define_method` makes a block a method too.
pub fn possible_in(iseq: &Iseq, is_method: bool, wanted: Events) -> Events {
    let own = match iseq.kind {
        _ if iseq.source.prelude => return 0,
        IseqKind::Method => CALL | RETURN,
        IseqKind::Block if is_method => CALL | RETURN | B_CALL | B_RETURN,
        IseqKind::Block => B_CALL | B_RETURN,
        IseqKind::Class | IseqKind::Module => CLASS | END,
        IseqKind::SingletonClass | IseqKind::Top | IseqKind::Eval => 0,
    };
    let rescues = || iseq.events.iter().any(|event| event.kind == EventKind::Rescue);
    wanted
        & (own
            | LINE
            | NATIVE_CALLS
            | if wanted & RESCUE != 0 && !iseq.handlers.is_empty() && rescues() { RESCUE } else { 0 })
}

#[inline]
pub fn wanted_in(code: Gc<Code>) -> Events {
    match EVERYWHERE.load(Relaxed) | code.iseq.targeted.get() {
        0 => 0,
        wanted => possible_in(&code.iseq, code.method.is_some(), wanted),
    }
}

/// Whether `code` may be neither compiled nor inlined for now.
#[inline]
pub fn needs_interpreter(code: Gc<Code>) -> bool {
    is_wanted(ALLOCATION) || wanted_in(code) != 0 || (EVERY_FRAME.load(Relaxed) && !code.is_prelude())
}

/// Runs the program's handlers for an event, which may do anything. No `Throw` may be pending.
#[cold]
pub fn report(occurrence: Occurrence) -> R<()> {
    LISTENER.get().filter(|_| is_wanted(occurrence.event)).map_or(Ok(()), |listener| listener(occurrence))
}

/// Reports an event that has no details but `value`, if it is wanted.
#[inline(always)]
pub fn announce(event: Events, value: Value) -> R<()> {
    if is_wanted(event) { report(Occurrence { event, line: None, native: None, value }) } else { Ok(()) }
}

/// Runs `action` in the middle of unwinding, which goes on afterwards, unless `action` throws in its place.
pub fn while_unwinding(action: impl FnOnce(Unwind) -> R<()>) -> Throw {
    let reason = Throw::pending().take();
    action(reason).err().unwrap_or_else(|| reason.throw())
}

/// Notes the exception whose raising has been reported, or with nil that it has been rescued.
pub fn set_reported(exception: Value) {
    context::current().value().init_ivar(id!("%reported"), exception);
}

/// Reports the pending exception, unless that has been done. Raising runs no Ruby code, so this waits until the
/// exception reaches the program.
#[cold]
pub fn report_raise(native: Option<(Gc<Method>, Value)>) {
    if let Unwind::Raise(exception) = vm().unwind
        && is_wanted(RAISE)
        && context::current().value().ivar(id!("%reported")) != exception
    {
        while_unwinding(|_| report(Occurrence { event: RAISE, line: None, native, value: exception }));
        if let Unwind::Raise(exception) = vm().unwind {
            set_reported(exception);
        }
    }
}

/// The innermost frame of the program, unless it is compiled.
pub fn program_frame() -> Option<&'static mut Frame> {
    let found = frame::activations(vm().frame).find_map(|activation| match activation {
        Activation::Interpreted(frame) => (!frame.code.is_prelude()).then_some(Some(frame)),
        Activation::Compiled(_, site) => site.locations.iter().any(|at| at.in_program().is_some()).then_some(None),
        Activation::Builtin(_) => None,
    });
    found.flatten()
}

/// Whether a call of `method` is a `C_CALL`. As in CRuby, those that only pass a call on are not.
pub fn is_native(method: Gc<Method>) -> bool {
    let is_hidden = [CallOp::Send, CallOp::Proc, CallOp::New].into_iter().any(|op| method.performs(op))
        || method.owner.attached().and_then(Value::cast).unwrap_or(method.owner).is_primitive();
    !is_hidden && !matches!(method.body, Body::Inherited) && method.code().is_none_or(|code| code.is_prelude())
}

/// Calls a method that `is_native`, between its two events.
pub fn call_native(method: Gc<Method>, receiver: Value, args: Args) -> R {
    let native = Some((method, receiver));
    report(Occurrence { event: C_CALL, line: None, native, value: Value::NIL })?;
    let returning = |value| report(Occurrence { event: C_RETURN, line: None, native, value });
    match method.call(receiver, args) {
        Ok(value) => returning(value).map(|()| value),
        Err(_) => {
            if ![id!("raise"), id!("fail")].contains(&method.original_name) {
                report_raise(native);
            }
            Err(while_unwinding(|_| returning(Value::NIL)))
        }
    }
}

/// Makes a call for Rust code, and reports it if that is wanted.
#[inline(always)]
pub fn call(method: Gc<Method>, receiver: Value, args: Args) -> R {
    if is_wanted(NATIVE_CALLS) { call_from_rust(method, receiver, args) } else { method.call(receiver, args) }
}

/// What built-in Ruby does inside stays hidden.
#[cold]
fn call_from_rust(method: Gc<Method>, receiver: Value, args: Args) -> R {
    let caller = frame::locations(vm().frame).find(|location| matches!(location, Location::Ruby(..)));
    match is_native(method) && caller.and_then(Location::in_program).is_some() {
        true => call_native(method, receiver, args),
        false => method.call(receiver, args),
    }
}
