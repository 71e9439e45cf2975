//! Collects instructions, then resolves labels, drops dead code and lays out the handler table.
//!
//! Each instruction remembers its innermost protected region. A handler's ranges are derived from that,
//! so code that leaves a region early is uncovered simply by being emitted under the outer one.

use crate::{Event, EventKind, Handler, HandlerKind, Insn, Pc, Reg};

/// Stands in a branch's target until `finish`.
pub type Label = Pc;
pub type RegionId = Option<u32>;

const UNBOUND: Pc = Pc::MAX;
const USUAL_LENGTH: usize = 32;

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
    events: Vec<Event>,
    labels: Vec<Pc>,
    regions: Vec<Region>,
    pub region: RegionId,
}

pub struct Assembled {
    pub insns: Vec<Insn>,
    pub lines: Vec<i32>,
    pub events: Box<[Event]>,
    pub handlers: Vec<Handler>,
}

fn has_event(events: &[Event], pc: Pc) -> bool {
    events.binary_search_by_key(&pc, |event| event.pc).is_ok()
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

/// The items, in memory of just their size. Shrinking short lists in place would leave the heap full of small gaps.
pub fn exact<T>(mut items: Vec<T>) -> Vec<T> {
    const LONG: usize = 1 << 12;
    if items.len() > LONG {
        items.shrink_to_fit();
        return items;
    }
    let mut fitted = Vec::with_capacity(items.len());
    fitted.append(&mut items);
    fitted
}

fn retain<T>(items: &mut Vec<T>, keep: &[bool]) {
    let mut keep = keep.iter();
    items.retain(|_| keep.next() == Some(&true));
}

impl Assembler {
    pub fn push(&mut self, insn: Insn, line: i32) {
        if self.insns.is_empty() {
            self.insns.reserve(USUAL_LENGTH);
            self.lines.reserve(USUAL_LENGTH);
            self.covers.reserve(USUAL_LENGTH);
        }
        self.insns.push(insn);
        self.lines.push(line);
        self.covers.push(self.region);
    }

    /// Gives the next instruction an event.
    pub fn mark(&mut self, kind: EventKind, line: i32) {
        self.events.push(Event { kind, pc: self.insns.len() as Pc, line });
    }

    pub fn new_label(&mut self) -> Label {
        self.labels.push(UNBOUND);
        self.labels.len() as Label - 1
    }

    pub fn bind(&mut self, label: Label) {
        // An event before the label is not for those who jump to it. The jump that holds it goes if nobody does.
        if let Some(&Event { line, .. }) = self.events.last().filter(|event| event.pc as usize == self.insns.len()) {
            self.push(Insn::Jump { target: label }, line);
        }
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

    pub fn finish(mut self, first_temporary: Reg) -> Assembled {
        for insn in &mut self.insns {
            each_target(insn, |target| *target = self.labels[*target as usize]);
        }
        for region in &mut self.regions {
            region.target =
                if region.kind == HandlerKind::RestoreError { 0 } else { self.labels[region.target as usize] };
        }
        self.shorten_paths(first_temporary);
        let (mut keep, arrivals) = self.reachable();
        self.events.retain(|event| keep[event.pc as usize]);
        self.drop_idle_jumps(&mut keep, &arrivals);
        self.compact(&keep);
        let handlers = self.handlers();
        Assembled { insns: exact(self.insns), lines: exact(self.lines), events: exact(self.events).into(), handlers }
    }

    /// Threads jumps to jumps, and returns early where only a return follows.
    fn shorten_paths(&mut self, first_temporary: Reg) {
        for pc in (0..self.insns.len()).rev() {
            let (head, later) = self.insns.split_at_mut(pc + 1);
            let insn = &mut head[pc];
            let ahead = |target: Pc| {
                let is_passable = |insn: &&Insn| !insn.falls_through() && !has_event(&self.events, target);
                later.get((target as usize).wrapping_sub(pc + 1)).filter(is_passable)
            };
            each_target(insn, |target| {
                if let Some(Insn::Jump { target: next }) = ahead(*target) {
                    *target = *next;
                }
            });
            match (&*insn, later.first()) {
                (&Insn::Jump { target }, _) => {
                    if let Some(&Insn::Return { src }) = ahead(target) {
                        (*insn, self.lines[pc]) = (Insn::Return { src }, self.lines[target as usize]);
                    }
                }
                (&Insn::Move { dst, src }, Some(&Insn::Return { src: result }))
                    if dst == result && dst >= first_temporary =>
                {
                    (*insn, self.lines[pc]) = (Insn::Return { src }, self.lines[pc + 1]);
                }
                _ => {}
            }
        }
    }

    /// For each instruction: whether it can run, and how many branches and handlers lead to it.
    fn reachable(&mut self) -> (Vec<bool>, Vec<u32>) {
        let mut arrivals = vec![0; self.insns.len() + 1];
        let mut reached = vec![false; self.insns.len()];
        let mut entered = vec![false; self.regions.len()];
        let mut pending = vec![0];
        while let Some(start) = pending.pop() {
            arrivals[start as usize] += 1;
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
        (reached, arrivals)
    }

    fn drop_idle_jumps(&self, keep: &mut [bool], arrivals: &[u32]) {
        // The second counts the branches that end up at the first.
        let (mut next_kept, mut joining) = (self.insns.len(), 0);
        for pc in (0..self.insns.len()).rev() {
            // A covered jump stays: it may be all that keeps its handler reachable.
            let is_idle = keep[pc]
                && self.covers[pc].is_none()
                && matches!(self.insns[pc], Insn::Jump { target } if target as usize <= next_kept)
                && (joining <= 1 || !has_event(&self.events, pc as Pc));
            keep[pc] &= !is_idle;
            if keep[pc] {
                (next_kept, joining) = (pc, arrivals[pc]);
            } else if is_idle {
                joining = joining + arrivals[pc] - 1;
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
        self.events.iter_mut().for_each(|event| event.pc = moved[event.pc as usize]);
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
