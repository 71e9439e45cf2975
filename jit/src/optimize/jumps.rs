//! A `break`, `return` or `throw` that comes out of a callee. A call that has been seen to end so gets an edge that
//! unwinds the unit's frames as the interpreter would, while the reason stays pending in the VM.

use super::exits::Outcome;
use super::unwinding::CURRENT_ERROR;
use super::{Builder, Ended, Flow};
use crate::ir::{End, Reason, Type, Val};
use crate::runtime::{self, helper};
use tancho_frontend::{Handler, HandlerKind, Reg};
use tancho_vm::{Value, vm};

impl Builder<'_> {
    pub fn expects_jump(&self) -> bool {
        self.running_frame.is_none() && self.request.history.has_jumped(self.frame().code, self.frame().pc)
    }

    /// Goes on from a call that has thrown. Anything but a jump takes a side exit.
    pub fn follow_jump(&mut self, outcome: Outcome) -> Flow<()> {
        let validity = self.validity_address();
        let answer = self.call_leaf(helper!(runtime::is_jumping), &[validity], Type::BOOL);
        let is_jumping = self.truthy(answer);
        self.guard_after_call(is_jumping, outcome);
        self.pass_jump_on()
    }

    /// The end of an `ensure` body that a jump may have led to.
    pub fn resume_jump(&mut self, stored: Val) -> Flow<()> {
        let validity = self.validity_address();
        let answer = self.call_leaf(helper!(runtime::resume_jump), &[stored, validity], Type::BOOL);
        let is_jumping = self.truthy(answer);
        self.guard(is_jumping, Reason::Unwinding)?;
        self.pass_jump_on()
    }

    /// Splits off the path on which `helper` finds that `tag` is the jump's target. A virtual one cannot be.
    fn try_target(&mut self, helper: (&str, u64), tag: Option<Val>, arrive: impl FnOnce(&mut Self, Val)) -> Flow<()> {
        let Some(tag) = tag.filter(|&tag| self.state.object(tag).is_none()) else { return Ok(()) };
        let value = self.call_leaf(helper, &[tag], Type::VALUE_OR_SENTINEL);
        let (goes_further, mut arriving) = (self.is_value(value, Value::UNDEF), None);
        self.split(goes_further, |_, edge| arriving = Some(edge))?;
        let further = self.edge(None);
        if let Some(edge) = arriving {
            self.resume(edge);
            arrive(self, value);
        }
        self.resume(further);
        Ok(())
    }

    fn run_handler(&mut self, handler: &Handler) -> Flow<()> {
        let error = self.address_of(&raw const vm().current_error, "$!");
        match handler.kind {
            HandlerKind::Rescue => Ok(()),
            HandlerKind::RestoreError => {
                self.get(handler.reg).map(|previous| self.store(error, CURRENT_ERROR, previous))
            }
            HandlerKind::Ensure => {
                let (stored, previous) =
                    (self.call_leaf(helper!(runtime::take_jump), &[], Type::OBJECT), self.load(error, CURRENT_ERROR));
                self.set(handler.reg, stored);
                self.set(Reg(handler.reg.0 + 1), previous);
                self.has_jumps_in_ensure = true;
                self.go_to(handler.target);
                Err(Ended)
            }
            HandlerKind::Break => {
                let block = self.get(handler.reg)?;
                self.try_target(helper!(runtime::take_break), Some(block), |builder, value| {
                    let call = &builder.frame().code.get().iseq.insns[builder.frame().pc as usize];
                    call.dst().into_iter().for_each(|dst| builder.set(dst, value));
                    builder.go_to(handler.target);
                })
            }
        }
    }

    fn pass_jump_on(&mut self) -> Flow<()> {
        self.state.checkpoint = None;
        while let Some(frame) = self.state.frames.last() {
            let (code, pc, env, index) = (frame.code, frame.pc, frame.env, self.state.frames.len() - 1);
            code.iseq.handlers_at(pc).try_for_each(|handler| self.run_handler(handler))?;
            self.try_target(helper!(runtime::take_return), env, |builder, value| {
                _ = builder.return_from(index, value)
            })?;
            self.pop_frames(index);
        }
        let thrown = self.labelled(Value::THROWN.bits(), "thrown");
        self.end(End::Return(thrown));
        Err(Ended)
    }
}
