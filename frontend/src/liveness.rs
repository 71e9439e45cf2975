//! Which registers may still be read, before each instruction.

use crate::{HandlerKind, Insn, Iseq, Pc, Reg, Role};

/// `Reg::SELF` and `Reg::CONTEXT` are always live. So are the locals of an iseq with `needs_env`,
/// which blocks and bindings can read at any time.
pub struct Liveness {
    words_per_pc: usize,
    bits: Vec<u64>,
}

fn insert(set: &mut [u64], index: usize) {
    set[index / 64] |= 1 << (index % 64);
}

fn remove(set: &mut [u64], index: usize) {
    set[index / 64] &= !(1 << (index % 64));
}

fn union(set: &mut [u64], other: &[u64]) {
    set.iter_mut().zip(other).for_each(|(word, other)| *word |= other);
}

impl Liveness {
    pub fn new(iseq: &Iseq) -> Liveness {
        let words = (iseq.register_count as usize).div_ceil(64);
        let mut liveness = Liveness { words_per_pc: words, bits: vec![0; words * iseq.insns.len()] };
        let mut always = vec![0; words];
        let pinned = if iseq.needs_env { iseq.fixed_registers() } else { Reg::FIRST_LOCAL.index() };
        (0..pinned).for_each(|index| insert(&mut always, index));

        let has_loops = iseq.insns.iter().any(|insn| matches!(insn, Insn::LoopBack { .. }));
        let (mut live, mut caught) = (vec![0; words], vec![0; words]);
        loop {
            let mut changed = false;
            for pc in (0..iseq.insns.len() as Pc).rev() {
                liveness.transfer(iseq, pc, &mut live);
                liveness.add_handlers(iseq, pc, &mut live, &mut caught);
                union(&mut live, &always);
                let stored = &mut liveness.bits[pc as usize * words..][..words];
                changed |= *stored != *live;
                stored.copy_from_slice(&live);
            }
            if !changed || !has_loops {
                return liveness;
            }
        }
    }

    pub fn is_live_in(&self, pc: Pc, reg: Reg) -> bool {
        self.at(pc)[reg.index() / 64] & (1 << (reg.index() % 64)) != 0
    }

    fn at(&self, pc: Pc) -> &[u64] {
        &self.bits[pc as usize * self.words_per_pc..][..self.words_per_pc]
    }

    fn transfer(&self, iseq: &Iseq, pc: Pc, live: &mut [u64]) {
        let insn = &iseq.insns[pc as usize];
        live.fill(0);
        if insn.falls_through() {
            union(live, self.at(pc + 1));
        }
        // An output is declared before the inputs, and no branch has one.
        insn.each_operand(&mut |role| match role {
            Role::Def(reg) => remove(live, reg.index()),
            Role::Use(reg) => insert(live, reg.index()),
            Role::Target(target) => union(live, self.at(target)),
            Role::Data(_) => {}
        });
    }

    fn add_handlers(&self, iseq: &Iseq, pc: Pc, live: &mut [u64], caught: &mut [u64]) {
        for handler in iseq.handlers_at(pc) {
            match handler.kind {
                HandlerKind::Rescue | HandlerKind::Ensure => {
                    caught.copy_from_slice(self.at(handler.target));
                    remove(caught, handler.reg.index());
                    remove(caught, handler.reg.index() + 1);
                    union(live, caught);
                }
                HandlerKind::RestoreError | HandlerKind::Break => insert(live, handler.reg.index()),
            }
        }
    }
}
