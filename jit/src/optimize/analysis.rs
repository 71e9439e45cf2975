//! What is known of an iseq without running it.

use foldhash::HashMap;
use std::rc::Rc;
use tancho_frontend::{CallKind, HandlerKind, Insn, Iseq, Liveness, Pc, Reg, Role};
use tancho_vm::{Id, id, reflection};

pub struct Analysis {
    iseq: Rc<Iseq>,
    liveness: Liveness,
    /// A call may turn out to be `binding` or the like, which can read any local.
    keeps_locals: bool,
    /// By pc: whether anything but the previous instruction leads there.
    pub is_target: Vec<bool>,
    /// The last back edge of each loop, by its head.
    pub loop_ends: HashMap<Pc, Pc>,
}

/// The names of the methods that it calls.
fn called_names(iseq: &Iseq) -> impl Iterator<Item = Id> {
    iseq.insns.iter().filter_map(|insn| match insn {
        Insn::Call { call, .. } if matches!(call.kind, CallKind::Super | CallKind::ImplicitSuper) => iseq.name,
        Insn::Call { call, .. } if call.kind != CallKind::Yield => Some(call.name),
        Insn::Binary { op, .. } => Some(Id::new(op.method_name())),
        Insn::Unary { op, .. } => Some(Id::new(op.method_name())),
        Insn::SetIndex { .. } => Some(id!("[]=")),
        _ => None,
    })
}

impl Analysis {
    pub fn new(iseq: Rc<Iseq>) -> Analysis {
        let (mut is_target, mut loop_ends) = (vec![false; iseq.insns.len() + 1], HashMap::default());
        for (pc, insn) in iseq.insns.iter().enumerate() {
            insn.each_operand(&mut |role| {
                if let Role::Target(target) = role {
                    is_target[target as usize] = true;
                }
            });
            if let Insn::LoopBack { target } = *insn {
                loop_ends.insert(target, pc as Pc);
            }
        }
        for handler in iseq.handlers.iter().filter(|handler| handler.kind == HandlerKind::Break) {
            is_target[handler.target as usize] = true;
        }
        let keeps_locals = !iseq.source.prelude && reflection::may_read_locals(called_names(&iseq));
        Analysis { liveness: Liveness::new(&iseq), keeps_locals, iseq, is_target, loop_ends }
    }

    fn is_kept(&self, reg: Reg) -> bool {
        self.keeps_locals && reg.index() < self.iseq.fixed_registers()
    }

    pub fn is_live_in(&self, pc: Pc, reg: Reg) -> bool {
        let is_named = |handler: &tancho_frontend::Handler| {
            handler.reg == reg && matches!(handler.kind, HandlerKind::Break | HandlerKind::RestoreError)
        };
        self.is_kept(reg) || self.liveness.is_live_in(pc, reg) || self.iseq.handlers_at(pc).any(is_named)
    }

    /// Whether `reg` is needed once the call at `pc` has started, whether that returns or unwinds.
    pub fn is_live_across(&self, pc: Pc, reg: Reg) -> bool {
        if self.iseq.handlers_at(pc).next().is_some() {
            return self.is_live_in(pc, reg);
        }
        let insn = &self.iseq.insns[pc as usize];
        reg < Reg::FIRST_LOCAL
            || self.is_kept(reg)
            || (insn.falls_through() && insn.dst() != Some(reg) && self.liveness.is_live_in(pc + 1, reg))
    }
}
