//! What the JIT remembers about one `Code`.

use crate::unit::Unit;
use foldhash::{HashMap, HashSet};
use std::any::Any;
use tancho_frontend::Pc;
use tancho_vm::{Attachment, Code, Gc, Marker, Trace};

/// After this many compilations, code that has never run is compiled too, instead of being left to a side exit.
const MOST_SPARSE_COMPILATIONS: u32 = 8;

pub struct LoopEntry {
    pub head: Pc,
    /// Turns counted at this head while it had no unit.
    pub turns: u32,
    pub unit: Option<Gc<Unit>>,
}

#[derive(Default)]
pub struct History {
    /// The unit that calls enter.
    pub entry: Option<Gc<Unit>>,
    pub loops: Vec<LoopEntry>,
    /// The unit that is being compiled. There is one at a time.
    pub pending: Option<Gc<Unit>>,
    pub compilations: u32,
    /// About how often it has been called while it waited to be compiled.
    pub calls: u32,
    /// The calls that it was last told to wait, if that was not the usual number.
    pub long_wait: Option<u32>,
    /// When it became warm.
    pub warm_since: Option<std::time::Instant>,
    /// It runs often enough for `Effort::Full`.
    pub is_hot: bool,
    /// The nodes of its latest graph.
    pub graph_size: usize,
    /// It hands over to the interpreter in the ordinary course of things.
    pub resists_inlining: bool,
    /// For each instruction of this code's units whose guards failed: the last unit in which they did, and how many
    /// bets it has lost.
    failures: HashMap<(u64, Pc), (u32, u8)>,
    /// The calls in this code's units that have raised into a `rescue` of the same unit.
    raising: HashSet<(u64, Pc)>,
    /// Those that a `break`, `return` or `throw` has come out of.
    jumping: HashSet<(u64, Pc)>,
}

impl History {
    pub fn of(code: Gc<Code>) -> &'static mut History {
        let attachment: &mut dyn Any =
            &mut **code.edit().compilation.get_or_insert_with(|| Box::new(History::default()));
        attachment.downcast_mut().expect("the JIT's own attachment")
    }

    /// Unlike `of`, this makes no history for code that has none.
    pub fn existing(code: Gc<Code>) -> Option<&'static History> {
        code.compilation.is_some().then(|| &*History::of(code))
    }

    /// Records a failed guard. If the profile will have learnt from it, the instruction gets another chance.
    pub fn record_failure(&mut self, (code, pc): (Gc<Code>, Pc), generation: u32, profile_learns: bool) {
        let (last, lost) = self.failures.entry((code.value().bits(), pc)).or_insert((u32::MAX, 0));
        if std::mem::replace(last, generation) != generation {
            *lost = lost.saturating_add(if profile_learns { 1 } else { 2 });
        }
    }

    fn lost_bets(&self, code: Gc<Code>, pc: Pc) -> u8 {
        self.failures.get(&(code.value().bits(), pc)).map_or(0, |failure| failure.1)
    }

    pub fn has_failed(&self, code: Gc<Code>, pc: Pc) -> bool {
        self.lost_bets(code, pc) > 0
    }

    pub fn is_unreliable(&self, code: Gc<Code>, pc: Pc) -> bool {
        self.lost_bets(code, pc) > 1
    }

    pub fn record_raise(&mut self, (code, pc): (Gc<Code>, Pc)) {
        self.raising.insert((code.value().bits(), pc));
    }

    pub fn has_raised(&self, code: Gc<Code>, pc: Pc) -> bool {
        self.raising.contains(&(code.value().bits(), pc))
    }

    pub fn record_jump(&mut self, (code, pc): (Gc<Code>, Pc)) {
        self.jumping.insert((code.value().bits(), pc));
    }

    pub fn has_jumped(&self, code: Gc<Code>, pc: Pc) -> bool {
        self.jumping.contains(&(code.value().bits(), pc))
    }

    pub fn skips_unreached_code(&self) -> bool {
        self.compilations <= MOST_SPARSE_COMPILATIONS
    }

    pub fn loop_at(&mut self, head: Pc) -> &mut LoopEntry {
        let index = self.loops.iter().position(|entry| entry.head == head).unwrap_or_else(|| {
            self.loops.push(LoopEntry { head, turns: 0, unit: None });
            self.loops.len() - 1
        });
        &mut self.loops[index]
    }
}

impl Attachment for History {}

impl Trace for History {
    fn trace(&self, marker: &mut Marker) {
        self.loops.iter().map(|entry| entry.unit).chain([self.entry, self.pending]).for_each(|unit| unit.trace(marker));
    }
}
