//! The code that `TracePoint#enable(target:)` is limited to.

use super::current::Current;
use std::rc::Rc;
use tancho_frontend::{EventKind, Iseq, IseqKind};
use tancho_objects::MethodObject;
use tancho_vm::events::{self, Events};
use tancho_vm::{Code, Gc, Proc, R, Value, bail, trace_fields};

pub struct Target {
    code: Gc<Code>,
    /// The code's own, and all that are written inside it.
    iseqs: Vec<Rc<Iseq>>,
    line: Option<i32>,
}

trace_fields!(Target { code });

fn code_of(target: Value) -> Option<Gc<Code>> {
    let block = target.cast::<Proc>();
    let method = || target.cast::<Gc<MethodObject>>().or_else(|| MethodObject::behind(block?))?.method.code();
    block.and_then(Proc::code).or_else(method).filter(|code| !code.is_prelude())
}

impl Target {
    pub fn new(target: Value, line: Value, wanted: Events) -> R<Target> {
        let Some(code) = code_of(target) else { bail!(ARGUMENT_ERROR, "specified target is not supported") };
        if !line.is_nil() && wanted & events::LINE == 0 {
            bail!(ARGUMENT_ERROR, "target_line is specified, but line event is not specified");
        }
        let line = line.non_nil().map(Value::to_i64).transpose()?.map(|line| i32::try_from(line).unwrap_or(i32::MIN));
        let (mut iseqs, mut next) = (vec![code.iseq.clone()], 0);
        while let Some(iseq) = iseqs.get(next).cloned() {
            iseqs.extend(iseq.children.iter().cloned());
            next += 1;
        }
        let target = Target { code, iseqs, line };
        if target.iseqs.iter().all(|iseq| target.possible_in(iseq) & wanted == 0) {
            bail!(ARGUMENT_ERROR, "can not enable any hooks");
        }
        Ok(target)
    }

    fn possible_in(&self, iseq: &Rc<Iseq>) -> Events {
        let mut lines = iseq.events.iter().filter(|event| event.kind == EventKind::Line);
        let has_line = lines.any(|event| self.line.is_none_or(|line| line == event.line));
        let is_method = Rc::ptr_eq(iseq, &self.code.iseq) && self.code.method.is_some();
        events::possible_in(iseq, is_method, !events::NATIVE_CALLS) & if has_line { !0 } else { !events::LINE }
    }

    /// Asks for `wanted` in each iseq, and returns those that can happen.
    pub fn mark(&self, wanted: Events) -> Events {
        self.iseqs.iter().fold(0, |all, iseq| {
            let own = wanted & self.possible_in(iseq);
            iseq.targeted.update(|others| others | own);
            all | own
        })
    }

    /// The targets that remain must be marked again.
    pub fn unmark(&self) {
        self.iseqs.iter().for_each(|iseq| iseq.targeted.set(0));
    }

    pub fn covers(&self, current: &Current) -> bool {
        let (event, Some((code, _))) = (current.occurrence.event, current.place) else { return false };
        // Methods that `define_method` made from one block share its iseq.
        let is_of_other_method =
            event & (events::CALL | events::RETURN) != 0 && code.iseq.kind == IseqKind::Block && code != self.code;
        code.iseq.targeted.get() & event != 0
            && !is_of_other_method
            && (event != events::LINE || self.line.is_none_or(|line| line == current.line()))
            && self.iseqs.iter().any(|iseq| Rc::ptr_eq(iseq, &code.iseq))
    }
}
