//! What a callee can find of the frame that calls it: its locals, `$~` and `$_`. See `tancho_vm::frame::Reach`.

use super::Builder;
use super::memory::{Alias, Field};
use super::tables::ObjectKind;
use crate::ir::{Op, Repr, Type, Val};
use std::mem::offset_of;
use tancho_frontend::Reg;
use tancho_vm::frame::{CompiledFrame, Reach};
use tancho_vm::{Code, Gc, Value, class, reflection};

/// Whether any callee may ask for the locals of `code`.
pub fn is_open(code: Gc<Code>) -> bool {
    reflection::opens_frames() && !code.is_prelude()
}

impl Builder<'_> {
    /// Makes the table of `$~` for the frame just pushed, if it will need one and has no allocated environment for it.
    pub fn add_variables(&mut self) {
        let (code, env) = (self.frame().code, self.frame().env);
        if !code.has_variables.get() || code.iseq.is_nested() || env.is_some_and(|env| self.state.object(env).is_none())
        {
            return;
        }
        let (ty, no_match) = (self.instance_type(class::ARRAY), self.constant(Value::NIL));
        let table = self.allocate_array(&[no_match], ty);
        match env.and_then(|env| self.state.object_mut(env)) {
            Some(env) => env.fields.push(table),
            None => self.frame_mut().variables = Some(table),
        }
    }

    fn reach(&self) -> (Reach, Option<Val>) {
        let Some(index) = self.state.frames.iter().rposition(|frame| !frame.code.is_prelude()) else {
            return (Reach::NoProgram, None);
        };
        let frame = &self.state.frames[index];
        match frame.env {
            Some(env) if self.state.object(env).is_none() => (Reach::Scope, Some(env)),
            Some(env) => self.reach_through(env),
            None if frame.code.iseq.is_nested() => {
                frame.registers[Reg::CONTEXT.index()].map_or((Reach::Nothing, None), |block| self.reach_through(block))
            }
            None if index == 0 && self.running_frame.is_some() => (Reach::Frame, self.running_frame),
            None => (frame.variables.map_or(Reach::Nothing, |_| Reach::Variables), frame.variables),
        }
    }

    /// Follows virtual environments and Procs outwards, to one that is allocated or to the method's.
    fn reach_through(&self, link: Val) -> (Reach, Option<Val>) {
        let Some(object) = self.state.object(link) else { return (Reach::Outer, Some(link)) };
        match object.kind {
            ObjectKind::Env { code, .. } if code.iseq.is_nested() => {
                self.reach_through(object.fields[Reg::CONTEXT.index()])
            }
            ObjectKind::Env { code, .. } => {
                let table = object.fields.get(code.fixed_registers as usize).copied();
                (table.map_or(Reach::Nothing, |_| Reach::Variables), table)
            }
            _ => self.reach_through(object.fields[0]),
        }
    }

    /// Stores the way to the innermost frame of the program, for the call that follows.
    pub fn publish_scope(&mut self) -> Reach {
        let (reach, link) = self.reach();
        if let Some(link) = link {
            let frame = self.pure(Op::FrameAddress, &[], Repr::Word, Type::WORD);
            self.initialise(frame, Field::value(Alias::Other, offset_of!(CompiledFrame, scope), Type::WORD), link);
        }
        reach
    }
}
