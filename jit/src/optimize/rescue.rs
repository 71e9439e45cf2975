//! Exceptions. A call that has been seen to raise into a `rescue` of the unit gets an edge to its handler.
//! Any other takes a side exit when it raises.

use super::exits::Outcome;
use super::state::FrameState;
use super::unwinding::CURRENT_ERROR;
use super::{Builder, Ended, Flow};
use crate::ir::{Cond, IntOp, Kinds, Op, Reason, Repr, Type, Val};
use crate::runtime::{self, helper};
use tancho_frontend::{HandlerKind, Reg};
use tancho_vm::{Value, vm};

fn rescues(frame: &FrameState) -> bool {
    frame.code.iseq.handlers_at(frame.pc).any(|handler| handler.kind == HandlerKind::Rescue)
}

impl Builder<'_> {
    /// Splits off the path on which the call has thrown, if that is worth having.
    pub fn catch_exceptions(&mut self, outcome: Outcome) {
        let expects_exception = self.request.history.has_raised(self.frame().code, self.frame().pc)
            && self.state.frames.iter().any(rescues);
        if !expects_exception && !self.expects_jump() {
            return;
        }
        let thrown = self.labelled(Value::THROWN.bits(), "thrown");
        let difference = self.emit(Op::Int(IntOp::Xor), &[outcome.returned, thrown], Repr::Word, Type::WORD);
        let has_thrown = self.compare_with(Cond::Eq, difference, 0);
        let (has_returned, mut throwing) = (self.not(has_thrown), None);
        _ = self.split(has_returned, |_, edge| throwing = Some(edge));
        let Some(throwing) = throwing else { return };
        let returning = self.edge(None);
        self.resume(throwing);
        self.built.graph.blocks[self.block.index()].is_cold = true;
        _ = if expects_exception { self.follow_exception(outcome) } else { self.follow_jump(outcome) };
        self.resume(returning);
    }

    /// Goes on from a call that has thrown. Anything but an exception takes a side exit.
    fn follow_exception(&mut self, outcome: Outcome) -> Flow<()> {
        let validity = self.validity_address();
        let ty = Type::of(Kinds::OBJECT.with(Kinds::SENTINEL));
        let exception = self.call_leaf(helper!(runtime::take_exception), &[validity], ty);
        let is_other = self.is_value(exception, Value::UNDEF);
        let is_taken = self.not(is_other);
        self.guard_after_call(is_taken, outcome);
        self.refine(exception, Type::OBJECT);
        self.exceptions.push(exception);
        self.deliver(exception)
    }

    /// Goes to the next handler of `exception`, as long as the unit has a `rescue` further out.
    pub fn deliver(&mut self, exception: Val) -> Flow<()> {
        if !self.state.frames.iter().any(rescues) {
            return self.leave(Reason::Unwinding);
        }
        let error = self.address_of(&raw const vm().current_error, "$!");
        loop {
            let (code, pc) = (self.frame().code, self.frame().pc);
            for handler in code.iseq.handlers_at(pc) {
                match handler.kind {
                    HandlerKind::RestoreError => {
                        let previous = self.get(handler.reg)?;
                        self.store(error, CURRENT_ERROR, previous);
                    }
                    HandlerKind::Rescue | HandlerKind::Ensure => {
                        let previous = self.load(error, CURRENT_ERROR);
                        self.set(handler.reg, exception);
                        self.set(Reg(handler.reg.0 + 1), previous);
                        self.store(error, CURRENT_ERROR, exception);
                        self.go_to(handler.target);
                        return Err(Ended);
                    }
                    HandlerKind::Break => {}
                }
            }
            self.pop_frames(self.state.frames.len() - 1);
        }
    }

    /// `RuntimeOp::RestoreError`.
    pub fn restore_error(&mut self, previous: Val) -> Val {
        let error = self.address_of(&raw const vm().current_error, "$!");
        self.store(error, CURRENT_ERROR, previous);
        self.constant(Value::NIL)
    }
}
