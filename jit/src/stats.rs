//! What `--jit-stats` reports.

use crate::backend::MachineCode;
use crate::ir::Reason;
use foldhash::HashMap;
use std::collections::BTreeMap;
use std::fmt;
use std::rc::Rc;
use std::time::Duration;
use tancho_frontend::{Iseq, Pc, Source};
use tancho_vm::{Code, Gc};

/// Exits are told apart by place up to this many, so that the table cannot grow without end.
const MOST_PLACES: usize = 4096;
const PLACES_SHOWN: usize = 8;

/// The side exits of one instruction, for one reason.
pub struct ExitPlace {
    pub source: Rc<Source>,
    pub line: i32,
    pub reason: Reason,
    pub count: u64,
}

#[derive(Default)]
pub struct Stats {
    pub compiled_calls: usize,
    pub compiled_loops: usize,
    pub inlined: usize,
    pub refused: usize,
    pub code_bytes: usize,
    pub invalidations: usize,
    /// On the thread that runs Ruby code.
    pub build_time: Duration,
    pub cranelift_time: Duration,
    exits: BTreeMap<Reason, u64>,
    places: HashMap<(*const Iseq, Pc, Reason), ExitPlace>,
}

impl Stats {
    pub(crate) fn record(&mut self, is_loop: bool, machine_code: &MachineCode) {
        *if is_loop { &mut self.compiled_loops } else { &mut self.compiled_calls } += 1;
        self.code_bytes += machine_code.bytes().len();
        self.cranelift_time += machine_code.compile_time;
    }

    pub(crate) fn record_exit(&mut self, reason: Reason, (code, pc): (Gc<Code>, Pc)) {
        *self.exits.entry(reason).or_default() += 1;
        if reason != Reason::Raised && self.places.len() < MOST_PLACES {
            let fresh =
                || ExitPlace { source: code.iseq.source.clone(), line: code.iseq.lines[pc as usize], reason, count: 0 };
            self.places.entry((Rc::as_ptr(&code.iseq), pc, reason)).or_insert_with(fresh).count += 1;
        }
    }

    pub fn side_exits(&self) -> u64 {
        self.exits.values().sum()
    }

    /// The places that left compiled code, the busiest first.
    pub fn exit_places(&self) -> Vec<&ExitPlace> {
        let mut places: Vec<_> = self.places.values().collect();
        places.sort_by_key(|place| (std::cmp::Reverse(place.count), place.line, place.reason));
        places
    }
}

impl fmt::Display for Stats {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let millis = |time: Duration| time.as_secs_f64() * 1000.0;
        writeln!(out, "methods and blocks compiled: {}", self.compiled_calls)?;
        writeln!(out, "loops compiled: {}", self.compiled_loops)?;
        writeln!(out, "methods and blocks inlined: {}", self.inlined)?;
        writeln!(out, "left to the interpreter: {}", self.refused)?;
        writeln!(
            out,
            "compile time: {:.1} ms for the IR, {:.1} ms in Cranelift",
            millis(self.build_time),
            millis(self.cranelift_time)
        )?;
        writeln!(out, "code size: {} bytes", self.code_bytes)?;
        writeln!(out, "invalidations: {}", self.invalidations)?;
        writeln!(out, "side exits: {}", self.side_exits())?;
        self.exits.iter().try_for_each(|(reason, count)| writeln!(out, "  {reason}: {count}"))?;
        let places = self.exit_places();
        if !places.is_empty() {
            writeln!(out, "busiest exits:")?;
        }
        places.iter().take(PLACES_SHOWN).try_for_each(|place| {
            writeln!(
                out,
                "  {}:{}: {}: {}",
                String::from_utf8_lossy(&place.source.path),
                place.line,
                place.reason,
                place.count
            )
        })
    }
}
