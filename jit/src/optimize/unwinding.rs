//! `break` and `return` out of blocks. Within the unit they are jumps, through any `ensure` bodies on the way.

use super::memory::{Alias, Field};
use super::state::FrameState;
use super::tables::ObjectKind;
use super::{Builder, Ended, Flow};
use crate::ir::{Kinds, Reason, Type, Val};
use crate::runtime::{self, helper};
use tancho_frontend::{HandlerKind, IseqKind, Reg};
use tancho_vm::vm;

pub const CURRENT_ERROR: Field = Field::value(Alias::Global(0), 0, Type::VALUE);

/// An exit in progress: to the call that was given the block `tag`, or out of the frame whose environment that is.
#[derive(Clone, Copy)]
struct Exit {
    is_break: bool,
    tag: Val,
    value: Val,
}

fn has_cleanup(frame: &FrameState) -> bool {
    frame
        .code
        .iseq
        .handlers_at(frame.pc)
        .any(|handler| matches!(handler.kind, HandlerKind::Ensure | HandlerKind::RestoreError))
}

fn is_target(frame: &FrameState, exit: Exit) -> bool {
    let mut handlers = frame.code.iseq.handlers_at(frame.pc);
    if exit.is_break {
        handlers
            .any(|handler| handler.kind == HandlerKind::Break && frame.registers[handler.reg.index()] == Some(exit.tag))
    } else {
        frame.env == Some(exit.tag)
    }
}

impl Builder<'_> {
    /// The inlined frame that a block's `return` leaves, if the graph knows it.
    fn return_target(&self) -> Option<usize> {
        let mut index = self.state.frames.len() - 1;
        loop {
            let frame = &self.state.frames[index];
            if !frame.code.iseq.is_nested() {
                return (frame.code.iseq.kind == IseqKind::Method).then_some(index);
            }
            let block = self.known_proc(frame.registers[Reg::CONTEXT.index()]?)?;
            if block.lambda {
                return Some(index);
            }
            index = self.state.frames[..index].iter().rposition(|frame| frame.env == Some(block.env))?;
        }
    }

    pub fn block_return(&mut self, value: Val) -> Flow<()> {
        let Some(index) = self.return_target() else {
            return self.unwind_dynamically(helper!(runtime::start_return), value);
        };
        match self.state.frames[index].env {
            Some(tag) => self.unwind(Exit { is_break: false, tag, value }),
            None if has_cleanup(self.frame()) => self.leave(Reason::Unwinding),
            None => self.return_from(index, value),
        }
    }

    pub fn break_out(&mut self, value: Val) -> Flow<()> {
        let exit = Exit { is_break: true, tag: self.get(Reg::CONTEXT)?, value };
        if self.known_proc(exit.tag).is_some_and(|block| !block.lambda)
            && self.state.frames.iter().any(|frame| is_target(frame, exit))
        {
            self.unwind(exit)
        } else {
            self.unwind_dynamically(helper!(runtime::start_break), value)
        }
    }

    /// The end of an `ensure` body, or of `rescue` clauses that did not match.
    pub fn rethrow(&mut self, stored: Val) -> Flow<()> {
        match self.state.object(stored).map(|object| (object.kind, &object.fields[..])) {
            Some((ObjectKind::Unwind { is_break }, &[tag, value])) => self.unwind(Exit { is_break, tag, value }),
            _ if self.exceptions.contains(&stored) => self.deliver(stored),
            None if self.has_jumps_in_ensure => self.resume_jump(stored),
            _ => self.leave(Reason::Unwinding),
        }
    }

    /// Goes to the next `ensure` body, or else to the target.
    fn unwind(&mut self, exit: Exit) -> Flow<()> {
        // The reason for unwinding can be rebuilt at a side exit, but compiled code cannot allocate it.
        let kind = ObjectKind::Unwind { is_break: exit.is_break };
        let reason = self.new_virtual(kind, &[exit.tag, exit.value], Type::OBJECT);
        let target = self.state.frames.iter().rposition(|frame| is_target(frame, exit));
        let Some(target) =
            target.filter(|&target| reason.is_some() || !self.state.frames[target..].iter().any(has_cleanup))
        else {
            return self.leave(Reason::Unwinding);
        };
        let error = self.address_of(&raw const vm().current_error, "$!");
        loop {
            let (code, pc, index) = (self.frame().code, self.frame().pc, self.state.frames.len() - 1);
            if index == target && exit.is_break {
                code.iseq.insns[pc as usize].dst().into_iter().for_each(|dst| self.set(dst, exit.value));
                self.go_to(pc + 1);
                return Err(Ended);
            }
            for handler in code.iseq.handlers_at(pc) {
                if handler.kind == HandlerKind::RestoreError {
                    let previous = self.get(handler.reg)?;
                    self.store(error, CURRENT_ERROR, previous);
                } else if let Some(reason) = reason.filter(|_| handler.kind == HandlerKind::Ensure) {
                    let previous = self.load(error, CURRENT_ERROR);
                    self.set(handler.reg, reason);
                    self.set(Reg(handler.reg.0 + 1), previous);
                    self.go_to(handler.target);
                    return Err(Ended);
                }
            }
            if index == target {
                return self.return_from(index, exit.value);
            }
            self.pop_frames(index);
        }
    }

    /// A `break` or `return` whose target is outside the unit, unless the block is a lambda.
    fn unwind_dynamically(&mut self, helper: (&str, u64), value: Val) -> Flow<()> {
        let (index, code) = (self.state.frames.len() - 1, self.frame().code);
        if has_cleanup(self.frame()) || !code.iseq.is_nested() {
            return self.leave(Reason::Unwinding);
        }
        let (this, block) = (self.get(Reg::SELF)?, self.get(Reg::CONTEXT)?);
        let is_lambda = self.is_lambda(block);
        let unwind = |builder: &mut Self| {
            let code = builder.internal(code, "code");
            builder.call_runtime(helper, &[code, this, block, value], Type::of(Kinds::NONE))?;
            // Not reached: the helper always throws.
            builder.leave(Reason::Unwinding)
        };
        self.fork(is_lambda, |builder| builder.return_from(index, value).and(Err(Ended)), unwind).map(drop)
    }
}
