//! Turning instructions into ops. `a` is the destination, `b` and `c` are sources, and `data` is the rest.

use crate::dispatch::Handler;
use crate::profile::{Cache, Site, SwitchTable, Threaded, seen};
use crate::{calls, handlers, operators, tracing};
use tancho_frontend::{Call, CallKind, Insn, Operand, Pc, Reg, RuntimeOp, SwitchKey};
use tancho_vm::call::{Binding, CallSite};
use tancho_vm::{Code, Gc, Id, Op, Value, coverage, globals, id, immediate_value};

pub fn thread(code: Gc<Code>) {
    let insns = &code.iseq.insns;
    let mut ops: Box<[Op]> = vec![Op::default(); insns.len()].into();
    let base = ops.as_mut_ptr();
    for (op, insn) in ops.iter_mut().zip(insns) {
        *op = encode(code, insn, base);
    }
    code.ops.set(base);
    let caches = insns.iter().map(|_| Cache::None).collect();
    let mut threaded = Box::new(Threaded { code, ops, caches, tracing: Default::default() });
    tracing::register(&mut threaded);
    code.edit().threaded = Some(threaded);
}

/// Gives back their first handlers to the instructions that may bypass core methods.
pub fn reset_bypasses(threaded: &mut Threaded) {
    let (armed, base) = (tracing::disarm(threaded), threaded.ops.as_mut_ptr());
    for (op, insn) in threaded.ops.iter_mut().zip(&threaded.code.iseq.insns) {
        use Insn::*;
        if matches!(insn, Binary { .. } | Unary { .. } | SetIndex { .. } | Switch { .. } | Stringify { .. }) {
            *op = Op { profile: op.profile & !seen::REACHED, ..encode(threaded.code, insn, base) };
        }
    }
    tracing::arm(threaded, armed);
}

fn encode(code: Gc<Code>, insn: &Insn, base: *mut Op) -> Op {
    const NONE: Reg = Reg(0);
    let a = insn.dst().unwrap_or(NONE).0;
    let op = |handler: Handler, b: Reg, c: Reg, data: u64| Op {
        handler: handler as usize,
        a,
        b: b.0,
        c: c.0,
        profile: 0,
        data,
    };
    let plain = |handler, b| op(handler, b, NONE, 0);
    let branch = |handler, b, target: Pc| op(handler, b, NONE, base.wrapping_add(target as usize) as u64);
    let with_operand = |handler, b, operand| match operand {
        Operand::Reg(c) => op(handler, b, c, 0),
        Operand::Int(int) => op(handler, b, NONE, Value::from(int).bits()),
    };
    let register = |index: usize, items: &[Reg]| items.get(index).copied().unwrap_or(NONE);
    match *insn {
        Insn::Move { src, .. } => plain(handlers::copy, src),
        Insn::Load { value, .. } => op(handlers::load, NONE, NONE, immediate_value(value).bits()),
        Insn::LoadLiteral { literal, .. } => op(handlers::load_literal, NONE, NONE, literal as u64),
        Insn::NewString { literal, chilled, .. } => op(handlers::new_string, NONE, Reg(chilled as u16), literal as u64),
        Insn::Stringify { src, .. } => plain(handlers::to_string, src),
        Insn::Concat { .. } => plain(handlers::new_concatenation, NONE),
        Insn::NewArray { ref items, .. } if items.len() == 2 => {
            op(handlers::new_pair, register(0, items), register(1, items), 0)
        }
        Insn::NewArray { .. } => plain(handlers::new_array, NONE),
        Insn::NewHash { .. } => plain(handlers::new_hash, NONE),
        Insn::NewRange { first, last, exclusive, .. } => op(handlers::new_range, first, last, exclusive as u64),
        Insn::NewBlock { lambda, .. } => op(handlers::new_block, NONE, Reg(lambda as u16), 0),
        Insn::ToProc { src, .. } => plain(handlers::to_proc, src),
        Insn::GetOuter { depth: 1, slot, .. } => op(handlers::get_outer::<true>, NONE, slot, 1),
        Insn::GetOuter { depth, slot, .. } => op(handlers::get_outer::<false>, NONE, slot, depth as u64),
        Insn::SetOuter { depth, slot, src } => op(handlers::set_outer, src, slot, depth as u64),
        Insn::GetIvar { .. } => plain(handlers::get_ivar, NONE),
        Insn::SetIvar { src, .. } => plain(handlers::set_ivar, src),
        Insn::GetConst { .. } => plain(handlers::get_constant, NONE),
        Insn::GetScopedConst { scope, .. } => plain(handlers::get_constant, scope),
        Insn::GetGlobal { name, .. } => op(handlers::get_global, NONE, NONE, globals::find(name) as *const _ as u64),
        Insn::SetGlobal { name, src } => op(handlers::set_global, src, NONE, globals::find(name) as *const _ as u64),
        Insn::Jump { target } => branch(handlers::jump, NONE, target),
        Insn::JumpIf { condition, target } => branch(handlers::jump_if::<true>, condition, target),
        Insn::JumpUnless { condition, target } => branch(handlers::jump_if::<false>, condition, target),
        Insn::JumpIfNil { value, target } => branch(handlers::jump_if_nil, value, target),
        Insn::JumpIfGiven { param, target } => branch(handlers::jump_if_given, param, target),
        Insn::LoopBack { target } => branch(handlers::loop_back, NONE, target),
        Insn::Switch { value, .. } => plain(handlers::first_switch, value),
        Insn::Binary { lhs, rhs, .. } => with_operand(operators::binary, lhs, rhs),
        Insn::Unary { src, .. } => plain(operators::unary, src),
        Insn::SetIndex { receiver, index, value, .. } => op(operators::set_index, receiver, index, value.0 as u64),
        Insn::Call { ref call, .. } => plain(calls::first_call, call.receiver),
        Insn::ToArray { src, .. } => plain(handlers::to_array, src),
        Insn::Splat { src, .. } => plain(handlers::to_array, src),
        Insn::ArraySize { array, .. } => plain(handlers::array_size, array),
        Insn::ArrayAt { array, index: index @ Operand::Reg(_), .. } => {
            with_operand(handlers::array_at::<false>, array, index)
        }
        Insn::ArrayAt { array, index, .. } => with_operand(handlers::array_at::<true>, array, index),
        Insn::Return { src } => plain(handlers::return_value, src),
        Insn::BlockReturn { src } | Insn::Break { src } | Insn::Rethrow { src } => plain(handlers::throw, src),
        Insn::Runtime { op: counting @ (RuntimeOp::Count(_) | RuntimeOp::CountCall(_)), .. }
            if let Some(counter) = coverage::counter(code, counting) =>
        {
            Op { profile: seen::REACHED, ..op(handlers::count, NONE, NONE, counter.as_ptr() as u64) }
        }
        Insn::Runtime { .. } => plain(handlers::runtime, NONE),
    }
}

/// Operators are calls too. An integer operand stands in `args` as `self`, and is supplied by the handler.
pub fn new_site(code: Gc<Code>, pc: Pc) -> Box<Site> {
    let call = Call::plain;
    let public = CallKind::Public;
    let call = match code.iseq.insns[pc as usize] {
        Insn::Call { ref call, .. } => (**call).clone(),
        Insn::Binary { op, lhs, rhs: Operand::Reg(rhs), .. } => call(public, Id::new(op.method_name()), lhs, &[rhs]),
        Insn::Binary { op, lhs, .. } => call(public, Id::new(op.method_name()), lhs, &[Reg::SELF]),
        Insn::Unary { op, src, .. } => call(public, Id::new(op.method_name()), src, &[]),
        Insn::SetIndex { receiver, index, value, .. } => call(public, id!("[]="), receiver, &[index, value]),
        Insn::Stringify { src, .. } => call(CallKind::Function, id!("to_s"), src, &[]),
        Insn::ToProc { src, .. } => call(CallKind::Function, id!("to_proc"), src, &[]),
        _ => unreachable!("an instruction that calls"),
    };
    let mut site = CallSite::new(code, call);
    let is_operator = |insn: &Insn| matches!(insn, Insn::Binary { .. } | Insn::Unary { .. } | Insn::SetIndex { .. });
    let insn = &code.iseq.insns[pc as usize];
    if code.is_prelude()
        && (matches!(insn, Insn::Stringify { .. }) || (!code.iseq.source.is_closed && is_operator(insn)))
    {
        site.binding = Binding::ClosedForImmediates;
    }
    Site::new(site)
}

pub fn new_switch_table(insn: &Insn) -> Box<SwitchTable> {
    let Insn::Switch { cases, otherwise, .. } = insn else { unreachable!("a switch instruction") };
    let (mut immediates, mut strings) = (Vec::new(), Vec::new());
    for (key, target) in cases {
        match key {
            SwitchKey::Int(int) => immediates.extend(Value::try_fixnum(*int).map(|key| (key.bits(), *target))),
            SwitchKey::Symbol(name) => immediates.push((Value::from(*name).bits(), *target)),
            SwitchKey::String(bytes) => strings.push((bytes.clone(), *target)),
        }
    }
    immediates.sort_by_key(|&(key, _)| key);
    immediates.dedup_by_key(|&mut (key, _)| key);
    Box::new(SwitchTable { immediates: immediates.into(), strings: strings.into(), otherwise: *otherwise })
}
