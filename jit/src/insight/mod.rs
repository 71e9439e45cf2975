//! Explains a run's speed: `--profile`, `--jit-report` and `--jit-perf`.
//!
//! While a `Recording` exists, the driver tells it of every unit, side exit and refusal, and it keeps all of them
//! alive, so a code address means one thing for the whole run. The words and pages are made at exit.

mod findings;
mod line_table;
mod operands;
mod page;
mod perf_map;
mod sampler;
mod summary;
mod timings;

pub(crate) use line_table::LineTable;
pub(crate) use sampler::{Compiling, HelperCall};

use crate::ir::{Graph, Reason};
use crate::unit::Unit;
use findings::{Finding, Setbacks};
use foldhash::HashMap;
use perf_map::PerfMap;
use sampler::Sampler;
use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;
use std::time::Duration;
use tancho_vm::frame::Frame;
use tancho_vm::{Code, Gc, Marker, Trace, heap, vm};
use timings::Timings;

/// What a unit was made of.
struct Blueprint {
    graph: Arc<Graph>,
    inlined: Vec<Gc<Code>>,
}

#[derive(Default)]
struct Recording {
    sampler: Option<Sampler>,
    perf_map: Option<PerfMap>,
    /// In the order of their making.
    units: Vec<Gc<Unit>>,
    /// The units that have machine code, by where it starts.
    placed: BTreeMap<usize, Gc<Unit>>,
    /// By the address of the unit.
    blueprints: HashMap<u64, Blueprint>,
    timings: Timings,
    setbacks: Setbacks,
}

static mut RECORDING: Option<Recording> = None;

fn slot() -> &'static mut Option<Recording> {
    let state = &raw mut RECORDING;
    // SAFETY: only the thread that runs Ruby code comes here, and never from the signal handler.
    unsafe { &mut *state }
}

fn start_recording() -> &'static mut Recording {
    slot().get_or_insert_with(|| {
        vm().heap.root_hooks.push(|marker| slot().iter_mut().for_each(|recording| recording.at_collection(marker)));
        Recording::default()
    })
}

impl Recording {
    /// Samples hold bare addresses, so they are looked up before the collector frees anything.
    fn at_collection(&mut self, marker: &mut Marker) {
        for sample in self.sampler.iter().flat_map(Sampler::drain) {
            self.timings.add(sample, &self.placed, marker);
        }
        self.units.trace(marker);
        self.blueprints.values().for_each(|blueprint| blueprint.inlined.trace(marker));
        self.timings.trace(marker);
        self.setbacks.trace(marker);
    }
}

/// Starts to sample this thread, for `finish_profile`.
pub fn start_profile() -> io::Result<()> {
    start_recording().sampler = Some(Sampler::start()?);
    Ok(())
}

/// Names each unit for `perf` from now on.
pub fn start_perf_map() -> io::Result<()> {
    start_recording().perf_map = Some(PerfMap::create()?);
    Ok(())
}

/// Where a run's time went, and why.
pub struct Profile {
    recording: &'static Recording,
    processor_time: Duration,
    findings: Vec<Finding>,
}

/// `None` if nothing was sampled, as in a forked child.
pub fn finish_profile() -> Option<Profile> {
    let processor_time = slot().as_ref()?.sampler.as_ref()?.stop()?;
    heap::collect(false);
    let recording = slot().as_ref()?;
    Some(Profile { recording, processor_time, findings: findings::gather(recording) })
}

fn profiling() -> Option<&'static mut Recording> {
    slot().as_mut().filter(|recording| recording.sampler.is_some())
}

pub(crate) fn is_profiling() -> bool {
    profiling().is_some()
}

pub(crate) fn note_graph(unit: Gc<Unit>, graph: &Arc<Graph>, inlined: Vec<Gc<Code>>) {
    if let Some(recording) = profiling() {
        recording.units.push(unit);
        recording.blueprints.insert(unit.value().bits(), Blueprint { graph: graph.clone(), inlined });
    }
}

pub(crate) fn note_machine_code(unit: Gc<Unit>) {
    if let Some((recording, machine_code)) = slot().as_mut().zip(unit.machine_code.as_ref()) {
        if recording.sampler.is_none() {
            recording.units.push(unit);
        }
        recording.placed.insert(machine_code.bytes().as_ptr() as usize, unit);
        recording.perf_map.iter_mut().for_each(|map| map.add(unit, machine_code));
    }
}

/// `frame` is the innermost of those that the exit has rebuilt.
pub(crate) fn note_exit(frame: &Frame, reason: Reason) {
    profiling().into_iter().for_each(|recording| recording.setbacks.add_exit(frame, reason));
}

/// `compilations` counts the attempts, with the one refused.
pub(crate) fn note_refusal(code: Gc<Code>, compilations: u32) {
    profiling().into_iter().for_each(|recording| recording.setbacks.add_refusal(code, compilations));
}

/// Such as `3,104 times`.
fn count_of(count: u64, noun: &str) -> String {
    let mut digits = count.to_string();
    (1..digits.len()).rev().skip(2).step_by(3).for_each(|at| digits.insert(at, ','));
    format!("{digits} {noun}{}", if count == 1 { "" } else { "s" })
}

#[test]
fn counts_are_grouped_by_thousands() {
    let texts = [1, 999, 3104, 1_000_000].map(|count| count_of(count, "time"));
    assert_eq!(texts, ["1 time", "999 times", "3,104 times", "1,000,000 times"]);
}
