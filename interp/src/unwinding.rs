//! Unwinding through interpreted frames, and finding where `break` and `return` go.

use crate::dispatch::Step;
use crate::frames::{exit_with, innermost, leave, pop};
use crate::tracing;
use std::rc::Rc;
use tancho_frontend::{Handler, HandlerKind, IseqKind, Pc};
use tancho_vm::frame::{self, Activation, Frame, Location};
use tancho_vm::unwind::Unwind;
use tancho_vm::{Code, Env, Gc, Proc, Scope, Throw, Value, context, error, events, id, vm};

fn register(frame: &Frame, index: usize) -> &'static mut Value {
    // SAFETY: handlers name registers of their iseq.
    unsafe { &mut *frame.registers.add(index) }
}

/// Whether `handler` covers the call that was given `block`, or a copy of it.
fn takes_break(frame: &Frame, handler: &Handler, block: Proc) -> bool {
    handler.kind == HandlerKind::Break
        && register(frame, handler.reg.index()).cast::<Proc>().is_some_and(|given| given.is_same_block(block))
}

/// Runs the frame's handlers for the pending reason, and returns where to go on if one catches it.
fn find_handler(frame: &Frame) -> Option<Pc> {
    for handler in frame.code.iseq.handlers_at(frame.pc()) {
        let caught = match (handler.kind, vm().unwind) {
            (HandlerKind::Rescue | HandlerKind::Ensure, Unwind::Raise(exception)) => exception,
            (HandlerKind::Ensure, reason) => Gc::internal(reason).value(),
            (HandlerKind::RestoreError, _) => {
                vm().current_error = *register(frame, handler.reg.index());
                continue;
            }
            (HandlerKind::Break, Unwind::Break { block, value }) if takes_break(frame, handler, block) => {
                *register(frame, frame.code.iseq.insns[frame.pc() as usize].dst()?.index()) = value;
                Throw::pending().take();
                return Some(handler.target);
            }
            _ => continue,
        };
        *register(frame, handler.reg.index()) = caught;
        *register(frame, handler.reg.index() + 1) = vm().current_error;
        if let Unwind::Raise(exception) = Throw::pending().take() {
            vm().current_error = exception;
        }
        return Some(handler.target);
    }
    None
}

/// Unwinds from the innermost frame, whose position is saved.
#[inline(never)]
pub fn unwind() -> Step {
    loop {
        let frame = innermost();
        let is_watched = events::is_wanted(events::RAISE | events::EXITS) && !frame.code.is_prelude();
        if is_watched {
            events::report_raise(None);
        }
        if !frame.code.iseq.handlers.is_empty()
            && let Some(target) = find_handler(frame)
        {
            if is_watched {
                events::set_reported(Value::NIL);
            }
            return frame.code.ops.get().wrapping_add(target as usize);
        } else if is_watched {
            tracing::report_unwinding(frame);
        }
        if let Unwind::Return { env, value } = vm().unwind
            && (env.is_none() || env == frame.env())
        {
            // Left in the VM, the reason would keep its environment alive.
            Throw::pending().take();
            return leave(value);
        }
        if pop(frame).is_none() {
            return exit_with(Value::THROWN);
        }
    }
}

pub fn rethrow(code: Gc<Code>, stored: Value) -> Throw {
    if events::is_wanted(events::RAISE) && !code.is_prelude() {
        events::set_reported(stored);
    }
    stored.cast::<Gc<Unwind>>().map_or(Unwind::Raise(stored), |reason| *reason).throw()
}

/// `return` in a block.
pub fn start_return(scope: Scope, value: Value) -> Throw {
    let ends_here = |scope: &Scope| scope.running_block().is_none_or(Proc::is_lambda);
    if ends_here(&scope) {
        return Unwind::Return { env: None, value }.throw();
    }
    let can_return = |target: &Scope| match target.code.iseq.kind {
        IseqKind::Top => scope.chain().all(|inner| inner.code.iseq.kind != IseqKind::Eval),
        kind => matches!(kind, IseqKind::Method | IseqKind::Block),
    };
    match scope.chain().find(ends_here).filter(can_return).and_then(|target| target.env) {
        Some(env) if !env.is_finished() && !is_on_another_stack(env) => {
            Unwind::Return { env: Some(env), value }.throw()
        }
        _ => error::local_jump_error("unexpected return", id!("return"), value),
    }
}

fn is_on_another_stack(env: Env) -> bool {
    let runs_here = |activation| match activation {
        Activation::Interpreted(frame) => frame.env() == Some(env),
        Activation::Compiled(_, site) => {
            site.locations.iter().any(|location| matches!(location, Location::Ruby(code, _) if *code == env.code()))
        }
        Activation::Builtin(_) => false,
    };
    context::current().origin.is_some_and(|origin| origin.chain().any(|outer| outer == env))
        || !frame::activations(vm().frame).any(runs_here)
}

/// `break` in a block.
pub fn start_break(scope: Scope, value: Value) -> Throw {
    match scope.running_block() {
        Some(block) if block.is_lambda() => Unwind::Return { env: None, value }.throw(),
        Some(block) if is_being_called(block) => Unwind::Break { block, value }.throw(),
        _ => error::local_jump_error("break from proc-closure", id!("break"), value),
    }
}

/// Whether the call that `block` was written for is still running.
fn is_being_called(block: Proc) -> bool {
    let Some((env, code)) = block.env().filter(|env| !env.is_finished()).zip(block.code()) else { return false };
    frame::activations(vm().frame).any(|activation| match activation {
        Activation::Interpreted(frame) => {
            frame.code.iseq.handlers_at(frame.pc()).any(|handler| takes_break(frame, handler, block))
        }
        Activation::Compiled(_, site) => site.locations.iter().any(|location| match *location {
            Location::Ruby(owner, pc) => owner == env.code() && passes_block(owner, pc, code),
            Location::Builtin(_) => false,
        }),
        Activation::Builtin(_) => false,
    })
}

/// Whether the call at `pc` is the one that the literal `block` belongs to.
fn passes_block(owner: Gc<Code>, pc: Pc, block: Gc<Code>) -> bool {
    let iseq = &owner.iseq;
    let Some(handler) = iseq.handlers_at(pc).find(|handler| handler.kind == HandlerKind::Break) else { return false };
    let made = iseq.insns[..pc as usize].iter().rev().find_map(|insn| match insn {
        tancho_frontend::Insn::NewBlock { dst, child, .. } if *dst == handler.reg => Some(*child),
        _ => None,
    });
    made.is_some_and(|child| Rc::ptr_eq(&iseq.children[child as usize], &block.iseq))
}
