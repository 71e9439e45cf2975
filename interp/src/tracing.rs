//! Events. An instruction that has one which is wanted gets the handler `traced`, and its own is set aside.
//!
//! Code is armed when events come to be wanted, or when it is threaded. It disarms itself, the first time that it
//! finds that they are not.

use crate::dispatch::{At, Handler, Step, handlers, steps};
use crate::frames::{exit_with, pop};
use crate::handlers::gather;
use crate::profile::Threaded;
use crate::unwinding::unwind;
use crate::{is_plain_new, threading};
use std::cell::RefCell;
use std::sync::atomic::{AtomicPtr, Ordering::Relaxed};
use tancho_frontend::{CallKind, EventKind, Insn, Operand, Pc};
use tancho_vm::call::Target;
use tancho_vm::events::{self, Events, Occurrence};
use tancho_vm::frame::Frame;
use tancho_vm::unwind::Unwind;
use tancho_vm::{Args, Code, Gc, Method, Op, R, Value, id, shared, vm};

shared! {
    /// All code of the program that has run.
    static REGISTER: RefCell<Vec<*mut Threaded>> = const { RefCell::new(Vec::new()) };
}

/// The op that is to run now without its events, which it has had.
static REPORTED: AtomicPtr<Op> = AtomicPtr::new(std::ptr::null_mut());

#[derive(Default)]
pub(crate) struct Tracing {
    /// Its place in `REGISTER`.
    index: Option<u32>,
    armed: Events,
    /// By pc, the handlers that `traced` stands in for.
    displaced: Box<[usize]>,
}

fn registered<'a>(address: *mut Threaded) -> &'a mut Threaded {
    // SAFETY: code leaves the register as it is dropped.
    unsafe { &mut *address }
}

pub(crate) fn register(threaded: &mut Threaded) {
    if !threaded.code.is_prelude() {
        REGISTER.with_borrow_mut(|all| {
            threaded.tracing.index = Some(all.len() as u32);
            all.push(&raw mut *threaded);
        });
        arm_for_wanted(threaded);
    }
}

pub(crate) fn forget(threaded: &mut Threaded) {
    let Some(index) = threaded.tracing.index else { return };
    REGISTER.with_borrow_mut(|all| {
        all.swap_remove(index as usize);
        all.get(index as usize).into_iter().for_each(|&moved| registered(moved).tracing.index = Some(index));
    });
}

/// Other events are wanted now.
pub(crate) fn arm_all() {
    if events::is_wanted(!0) {
        REGISTER.with_borrow_mut(|all| all.iter().for_each(|&address| arm_for_wanted(registered(address))));
    }
}

fn arm_for_wanted(threaded: &mut Threaded) {
    let wanted = events::wanted_in(threaded.code);
    if wanted & !threaded.tracing.armed != 0 {
        disarm(threaded);
        // A comparison may have been doing the branch that follows it, too.
        threading::reset_bypasses(threaded);
        arm(threaded, wanted);
    }
}

const ENTRIES: Events = events::CLASS | events::CALL | events::B_CALL;

fn events_of(kind: EventKind) -> Events {
    match kind {
        EventKind::Entry => ENTRIES,
        EventKind::Line => events::LINE,
        EventKind::Rescue => events::RESCUE,
    }
}

/// The events that an instruction has by its nature.
fn events_at(insn: &Insn) -> Events {
    match insn {
        Insn::Return { .. } => events::EXITS,
        Insn::Call { call, .. } if call.kind == CallKind::Yield => 0,
        Insn::Call { .. } | Insn::Binary { .. } | Insn::Unary { .. } | Insn::SetIndex { .. } => events::NATIVE_CALLS,
        _ => 0,
    }
}

pub(crate) fn arm(threaded: &mut Threaded, wanted: Events) {
    if wanted == 0 {
        return;
    }
    let iseq = &threaded.code.get().iseq;
    threaded.tracing.armed = wanted;
    threaded.tracing.displaced = threaded.ops.iter().map(|op| op.handler).collect();
    let marked = iseq.events.iter().map(|event| (event.pc as usize, events_of(event.kind)));
    for (pc, _) in marked.chain(iseq.insns.iter().map(events_at).enumerate()).filter(|(_, own)| own & wanted != 0) {
        threaded.ops[pc].handler = traced as Handler as usize;
    }
}

/// Returns what it was armed for.
pub(crate) fn disarm(threaded: &mut Threaded) -> Events {
    for (op, handler) in threaded.ops.iter_mut().zip(std::mem::take(&mut threaded.tracing.displaced)) {
        if is_armed(op) {
            op.handler = handler;
        }
    }
    std::mem::take(&mut threaded.tracing.armed)
}

#[inline(always)]
pub(crate) fn is_armed(op: &Op) -> bool {
    op.handler == traced as Handler as usize
}

/// Where the handler of an armed instruction is kept.
#[inline(never)]
pub(crate) fn displaced<'a>(at: At) -> &'a mut usize {
    &mut Threaded::of(at.code()).tracing.displaced[at.pc()]
}

/// Runs the instruction, with whatever handler it has by now, but not its events.
#[inline]
pub(crate) fn without_events(at: At) -> Step {
    if is_armed(at.op()) {
        REPORTED.store(at.op, Relaxed);
    }
    at.op
}

#[inline(never)]
fn displaced_handler(op: *mut Op, frame: *mut Frame) -> Handler {
    REPORTED.store(std::ptr::null_mut(), Relaxed);
    // SAFETY: the word was taken from an op.
    unsafe { std::mem::transmute::<usize, Handler>(*displaced(At { op, registers: std::ptr::null_mut(), frame })) }
}

handlers! {
    #[inline(never)]
    fn traced(at) {
        at.pass_to(if REPORTED.load(Relaxed) == at.op { displaced_handler(at.op, at.frame) } else { report_events })
    }
}

steps! {
    fn report_events(at) {
        if events::wanted_in(at.code()) == 0 {
            disarm(Threaded::of(at.code()));
            return at.op;
        } else if report_marks(at).is_err() {
            return unwind();
        }
        // A handler that asked for a Binding has moved the registers.
        let at = At { registers: at.frame().registers, ..at };
        match (at.insn(), events_at(at.insn()) & events::wanted_in(at.code())) {
            (_, 0) => without_events(at),
            (&Insn::Return { src }, _) => match report_exit(at.code(), at.get(src.0)) {
                Ok(()) => without_events(at),
                Err(_) => pop(at.frame()).map_or_else(|| exit_with(Value::THROWN), |_| unwind()),
            },
            _ => call(at),
        }
    }
}

/// Reports those of `candidates` that are wanted in `code`, each time asking anew.
fn report_each(code: Gc<Code>, candidates: &[Events], line: Option<i32>, value: Value) -> R<()> {
    let mut wanted = candidates.iter().filter(|&event| event & events::wanted_in(code) != 0);
    wanted.try_for_each(|&event| events::report(Occurrence { event, line, native: None, value }))
}

fn report_marks(at: At) -> R<()> {
    let (code, pc) = (at.code(), at.pc() as Pc);
    let all = &code.get().iseq.events;
    all[all.partition_point(|event| event.pc < pc)..].iter().take_while(|event| event.pc == pc).try_for_each(|event| {
        let (candidates, value): (&[Events], _) = match event.kind {
            EventKind::Entry => (&[events::CLASS, events::CALL, events::B_CALL], Value::NIL),
            EventKind::Line => (&[events::LINE], Value::NIL),
            EventKind::Rescue => (&[events::RESCUE], vm().current_error),
        };
        report_each(code, candidates, Some(event.line), value)
    })
}

fn report_exit(code: Gc<Code>, value: Value) -> R<()> {
    report_each(code, &[events::B_RETURN, events::RETURN, events::END], None, value)
}

/// Unwinding is about to leave `frame`.
#[cold]
pub(crate) fn report_unwinding(frame: &Frame) {
    if events::wanted_in(frame.code) & events::EXITS != 0 {
        events::while_unwinding(|reason| {
            let value = match reason {
                Unwind::Return { env, value } if env.is_none() || env == frame.env() => value,
                Unwind::Break { block, value } if frame.scope().running_block() == Some(block) => value,
                _ => Value::NIL,
            };
            report_exit(frame.code, value)
        });
    }
}

/// Makes the call of an instruction, if it reaches a built-in method.
fn call(at: At) -> Step {
    let site = &mut Threaded::of(at.code()).site(at.pc() as Pc).general;
    let receiver = at.get(site.call.receiver.0);
    let Ok(target) = site.resolve(receiver, at.this()) else { return unwind() };
    let Target::Method(method) = target else { return without_events(at) };
    let initialize =
        is_plain_new(method, receiver).and_then(|class| Some((class, class.find_method(id!("initialize"))?)));
    if !events::is_native(initialize.map_or(method, |(_, initialize)| initialize)) {
        return without_events(at);
    }
    let block = site.call.block.map_or(Value::NIL, |block| at.get(block.0));
    let perform = |args: Args| match initialize {
        Some((class, initialize)) => construct(class.new_object(), initialize, args),
        None => events::call_native(method, receiver, args),
    };
    at.complete(match *at.insn() {
        Insn::Binary { rhs: Operand::Int(int), .. } => perform(Args::new(&[int.into()])),
        _ => gather(at, &site.call.args, |values| site.with_args(values, block, perform)),
    })
}

fn construct(object: Value, initialize: Gc<Method>, args: Args) -> R {
    events::call_native(initialize, object, args).map(|_| object)
}
