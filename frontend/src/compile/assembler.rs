//! Collects instructions, then resolves labels, drops dead code and lays out the handler table.
//!
//! Each instruction remembers its innermost protected region. A handler's ranges are derived from that,
//! so code that leaves a region early is uncovered simply by being emitted under the outer one.

use crate::{Handler, HandlerKind, Insn, Pc, Reg};

/// Stands in a branch's target until `finish`.
pub type Label = Pc;
pub type RegionId = Option<u32>;

const UNBOUND: Pc = Pc::MAX;

struct Region {
    kind: HandlerKind,
    reg: Reg,
    target: Label,
    parent: RegionId,
}

#[derive(Default)]
pub struct Assembler {
    insns: Vec<Insn>,
    lines: Vec<i32>,
    covers: Vec<RegionId>,
    labels: Vec<Pc>,
    regions: Vec<Region>,
    pub region: RegionId,
}

fn each_target(insn: &mut Insn, mut visit: impl FnMut(&mut Pc)) {
    match insn {
        Insn::Jump { target }
        | Insn::JumpIf { target, .. }
        | Insn::JumpUnless { target, .. }
        | Insn::JumpIfNil { target, .. }
        | Insn::JumpIfGiven { target, .. }
        | Insn::LoopBack { target } => visit(target),
        Insn::Switch { cases, otherwise, .. } => {
            cases.iter_mut().for_each(|(_, target)| visit(target));
            visit(otherwise);
        }
        _ => {}
    }
}

fn retain<T>(items: &mut Vec<T>, keep: &[bool]) {
    let mut keep = keep.iter();
    items.retain(|_| keep.next() == Some(&true));
}

impl Assembler {
    pub fn push(&mut self, insn: Insn, line: i32) {
        self.insns.push(insn);
        self.lines.push(line);
        self.covers.push(self.region);
    }

    pub fn new_label(&mut self) -> Label {
        self.labels.push(UNBOUND);
        self.labels.len() as Label - 1
    }

    pub fn bind(&mut self, label: Label) {
        self.labels[label as usize] = self.insns.len() as Pc;
    }

    pub fn is_bound(&self, label: Label) -> bool {
        self.labels[label as usize] != UNBOUND
    }

    /// Opens a region inside the current one. Restoring `region` closes it.
    pub fn open_region(&mut self, kind: HandlerKind, reg: Reg, target: Label) {
        self.regions.push(Region { kind, reg, target, parent: self.region });
        self.region = Some(self.regions.len() as u32 - 1);
    }

    pub fn finish(mut self, first_temporary: Reg) -> (Vec<Insn>, Vec<i32>, Vec<Handler>) {
        for insn in &mut self.insns {
            each_target(insn, |target| *target = self.labels[*target as usize]);
        }
        for region in &mut self.regions {
            region.target =
                if region.kind == HandlerKind::RestoreError { 0 } else { self.labels[region.target as usize] };
        }
        self.shorten_paths(first_temporary);
        let mut keep = self.reachable();
        self.drop_idle_jumps(&mut keep);
        self.compact(&keep);
        let handlers = self.handlers();
        self.insns.shrink_to_fit();
        (self.insns, self.lines, handlers)
    }

    /// Threads jumps to jumps, and returns early where only a return follows.
    fn shorten_paths(&mut self, first_temporary: Reg) {
        for pc in (0..self.insns.len()).rev() {
            let (head, later) = self.insns.split_at_mut(pc + 1);
            let insn = &mut head[pc];
            let ahead = |target: Pc| later.get((target as usize).wrapping_sub(pc + 1));
            each_target(insn, |target| {
                if let Some(Insn::Jump { target: next }) = ahead(*target) {
                    *target = *next;
                }
            });
            match (&*insn, later.first()) {
                (&Insn::Jump { target }, _) => {
                    if let Some(&Insn::Return { src }) = ahead(target) {
                        *insn = Insn::Return { src };
                    }
                }
                (&Insn::Move { dst, src }, Some(&Insn::Return { src: result }))
                    if dst == result && dst >= first_temporary =>
                {
                    *insn = Insn::Return { src };
                }
                _ => {}
            }
        }
    }

    fn reachable(&mut self) -> Vec<bool> {
        let mut reached = vec![false; self.insns.len()];
        let mut entered = vec![false; self.regions.len()];
        let mut pending = vec![0];
        while let Some(start) = pending.pop() {
            for (pc, seen) in reached.iter_mut().enumerate().skip(start as usize) {
                if std::mem::replace(seen, true) {
                    break;
                }
                let mut cover = self.covers[pc];
                while let Some(index) = cover.filter(|&index| !entered[index as usize]) {
                    entered[index as usize] = true;
                    pending.push(self.regions[index as usize].target);
                    cover = self.regions[index as usize].parent;
                }
                each_target(&mut self.insns[pc], |target| pending.push(*target));
                if !self.insns[pc].falls_through() {
                    break;
                }
            }
        }
        reached
    }

    fn drop_idle_jumps(&self, keep: &mut [bool]) {
        let mut next_kept = self.insns.len();
        for pc in (0..self.insns.len()).rev() {
            // A covered jump stays: it may be all that keeps its handler reachable.
            keep[pc] &= self.covers[pc].is_some()
                || !matches!(self.insns[pc], Insn::Jump { target } if target as usize <= next_kept);
            if keep[pc] {
                next_kept = pc;
            }
        }
    }

    fn compact(&mut self, keep: &[bool]) {
        if keep.iter().all(|&kept| kept) {
            return;
        }
        let mut moved = vec![0; keep.len() + 1];
        for (pc, &kept) in keep.iter().enumerate() {
            moved[pc + 1] = moved[pc] + kept as Pc;
        }
        retain(&mut self.insns, keep);
        retain(&mut self.lines, keep);
        retain(&mut self.covers, keep);
        for insn in &mut self.insns {
            each_target(insn, |target| *target = moved[*target as usize]);
        }
        for region in &mut self.regions {
            region.target = moved[region.target as usize];
        }
    }

    fn handlers(&self) -> Vec<Handler> {
        let mut ranges: Vec<Vec<Handler>> = vec![Vec::new(); self.regions.len()];
        let mut start = 0;
        for run in self.covers.chunk_by(|a, b| a == b) {
            let end = start + run.len() as Pc;
            let mut cover = run[0];
            while let Some(index) = cover {
                let Region { kind, reg, target, parent } = self.regions[index as usize];
                match ranges[index as usize].last_mut() {
                    Some(last) if last.end == start => last.end = end,
                    _ => ranges[index as usize].push(Handler { kind, start, end, target, reg }),
                }
                cover = parent;
            }
            start = end;
        }
        // A region is opened after its parent, so the reverse order is innermost first.
        ranges.into_iter().rev().flatten().collect()
    }
}
