//! An instruction's operands as a Rubyist knows them: their names in the source, and the classes they have had.

use tancho_frontend::{BinaryOp, CallKind, Insn, Operand, Pc, Reg};
use tancho_interp::profile::{Threaded, seen};
use tancho_vm::frame::Frame;
use tancho_vm::{ClassId, Code, Gc, Id, Value, class};

/// The name of the method that the instruction calls, with its receiver.
pub fn callee(insn: &Insn) -> Option<(Id, Reg)> {
    match *insn {
        Insn::Binary { op, lhs, .. } => Some((Id::new(op.method_name()), lhs)),
        Insn::Unary { op, src, .. } => Some((Id::new(op.method_name()), src)),
        Insn::SetIndex { receiver, .. } => Some((Id::new("[]="), receiver)),
        Insn::Call { ref call, .. } => {
            let is_named =
                matches!(call.kind, CallKind::Public | CallKind::Function | CallKind::Dispatch | CallKind::Variable);
            is_named.then_some((call.name, call.receiver))
        }
        _ => None,
    }
}

fn local_name(code: Gc<Code>, reg: Reg) -> Option<Id> {
    *code.iseq.locals.get(reg.index().checked_sub(Reg::FIRST_LOCAL.index())?)?
}

/// The last instruction before `pc` that sets `reg`.
fn writer(code: Gc<Code>, pc: Pc, reg: Reg) -> Option<(Pc, &'static Insn)> {
    (0..pc).zip(&code.get().iseq.insns).rfind(|(_, insn)| insn.dst() == Some(reg))
}

/// What the variable that `reg` stands for at `pc` holds now. `code` is the frame's own, or a block within it.
pub fn variable(frame: &Frame, code: Gc<Code>, pc: Pc, reg: Reg) -> Option<Value> {
    let level = code.lexical_chain().position(|outer| outer == frame.code)?;
    if local_name(code, reg).is_some() {
        // SAFETY: it is one of the frame's locals.
        return (level == 0).then(|| unsafe { *frame.registers.add(reg.index()) });
    }
    match writer(code, pc, reg)? {
        (at, &Insn::Move { src, .. }) => variable(frame, code, at, src),
        (_, &Insn::GetOuter { depth, slot, .. }) => {
            Some(frame.scope().chain().nth((depth as usize).checked_sub(level)?)?.env?.get(slot))
        }
        (_, &Insn::GetIvar { name, .. }) => Some(frame.scope().self_value.ivar(name)),
        _ => None,
    }
}

/// Such as `` `total` `` or ``the result of `price` ``, for what `reg` holds at `pc`.
pub fn name(code: Gc<Code>, pc: Pc, reg: Reg) -> String {
    if reg == Reg::SELF {
        return "`self`".into();
    } else if let Some(name) = local_name(code, reg) {
        return format!("`{name}`");
    }
    let named = writer(code, pc, reg).and_then(|(at, insn)| match *insn {
        Insn::Move { src, .. } => Some(name(code, at, src)),
        Insn::GetOuter { depth, slot, .. } => {
            local_name(code.lexical_chain().nth(depth as usize)?, slot).map(|name| format!("`{name}`"))
        }
        Insn::GetIvar { name, .. }
        | Insn::GetConst { name, .. }
        | Insn::GetScopedConst { name, .. }
        | Insn::GetGlobal { name, .. } => Some(format!("`{name}`")),
        Insn::Binary { op: BinaryOp::Index, lhs, .. } => Some(format!("an element of {}", name(code, at, lhs))),
        Insn::ArrayAt { .. } => Some("an element".into()),
        _ => callee(insn).map(|(name, _)| format!("the result of `{name}`")),
    });
    named.unwrap_or_else(|| "a value".into())
}

fn class_name(class: ClassId) -> String {
    match class.to_string() {
        name if name == "NilClass" => "nil".into(),
        name => name,
    }
}

pub fn type_of(value: Value) -> String {
    let is_big = value.class_id() == class::INTEGER && !value.is_fixnum();
    if is_big { "an Integer beyond 63 bits".into() } else { class_name(value.class_id()) }
}

/// The receiver, and an operator's right operand, each with the classes that the interpreter has seen there.
pub fn seen_types(code: Gc<Code>, pc: Pc) -> Vec<(Reg, Vec<String>)> {
    let insn = &code.iseq.insns[pc as usize];
    let Some((_, receiver)) = callee(insn).filter(|_| code.threaded.is_some()) else { return Vec::new() };
    let profile = Threaded::of(code).seen(pc);
    let numbers = |integer: u16, float: u16| -> Vec<String> {
        let kinds = [(integer, "Integer"), (float, "Float")].into_iter();
        kinds.filter(|(bits, _)| profile & bits != 0).map(|(_, name)| name.into()).collect()
    };
    let mut receivers = numbers(seen::INT_INT | seen::INT_FLOAT, seen::FLOAT_FLOAT | seen::FLOAT_INT);
    for name in Threaded::of(code).site(pc).general.classes().map(class_name) {
        if !receivers.contains(&name) {
            receivers.push(name);
        }
    }
    let mut operands = vec![(receiver, receivers)];
    if let Insn::Binary { rhs: Operand::Reg(rhs), .. } = *insn {
        operands.push((rhs, numbers(seen::INT_INT | seen::FLOAT_INT, seen::FLOAT_FLOAT | seen::INT_FLOAT)));
    }
    operands.retain(|(_, types)| !types.is_empty());
    operands
}
