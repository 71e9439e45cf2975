//! Checks the promises that the compiler makes to the interpreter and the JIT.

use crate::{HandlerKind, Insn, Iseq, Liveness, Pc, Reg, Role};

/// Checks an iseq and its children, and describes the first fault.
pub fn verify(iseq: &Iseq) -> Result<(), String> {
    verify_body(iseq).map_err(|fault| format!("{:?} at line {}: {fault}", iseq.kind, iseq.first_line))?;
    iseq.children.iter().try_for_each(|child| verify(child))
}

fn verify_body(iseq: &Iseq) -> Result<(), String> {
    let length = iseq.insns.len() as Pc;
    if iseq.insns.last().is_none_or(Insn::falls_through) {
        return Err("control runs off the end".into());
    }
    for (pc, insn) in (0..).zip(&iseq.insns) {
        let mut valid = iseq.needs_env || !matches!(insn, Insn::NewBlock { .. });
        insn.each_operand(&mut |role| {
            valid &= match role {
                Role::Def(reg) => (Reg::FIRST_LOCAL.0..iseq.register_count).contains(&reg.0),
                Role::Use(reg) => reg.0 < iseq.register_count,
                Role::Target(target) => target < length && (target <= pc) == matches!(insn, Insn::LoopBack { .. }),
                Role::Data(_) => true,
            }
        });
        if !valid {
            return Err(format!("bad operand at {pc}: {insn:?}"));
        }
    }
    for handler in &iseq.handlers {
        let lands = handler.kind == HandlerKind::RestoreError || (handler.end..length).contains(&handler.target);
        if handler.start >= handler.end || !lands || handler.reg.0 >= iseq.register_count {
            return Err(format!("bad handler: {handler:?}"));
        }
    }
    let liveness = Liveness::new(iseq);
    match (iseq.fixed_registers() as u16..iseq.register_count).find(|&index| liveness.is_live_in(0, Reg(index))) {
        Some(index) => Err(format!("r{index} may be read before it is written")),
        None => Ok(()),
    }
}
