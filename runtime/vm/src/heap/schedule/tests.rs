//! The schedule drives a model of a program.

use super::*;

/// Sizes are in MiB.
struct Program {
    /// What lives for good.
    lasting: f64,
    /// An object lives until this much more has been allocated.
    lifetime: f64,
    /// Seconds for each MiB allocated.
    pace: f64,
}

const SECONDS_PER_TRACED_MIB: f64 = 2e-4;

struct Run {
    /// Of the last thousand, when the first growth is long past.
    depths: Vec<Depth>,
    peak: f64,
    overhead: f64,
}

impl Run {
    fn count(&self, depth: Depth) -> usize {
        self.depths.iter().filter(|&&it| it == depth).count()
    }
}

fn run(Program { lasting, lifetime, pace }: Program) -> Run {
    const COLLECTIONS: usize = 4000;
    let (mut schedule, mut marked, mut clock) = (Schedule::new(), 0.0, 0.0);
    let (mut depths, mut peak, mut paused, mut running) = (Vec::new(), 0f64, 0.0, 0.0);
    let bytes = |mib: f64| (mib * MIB) as usize;
    for count in 0..COLLECTIONS {
        let (depth, allocated) = (schedule.depth_due(0), schedule.nursery as f64 / MIB);
        let (size, young) = (marked + allocated, allocated.min(lifetime));
        let traced = [young, lifetime, lasting + lifetime][depth as usize];
        marked = if depth == Depth::Minor { marked + young } else { lasting + lifetime };
        let (pause, interval) = (traced * SECONDS_PER_TRACED_MIB, allocated * pace);
        clock += pause + interval;
        schedule.plan(Findings {
            depth,
            was_forced: false,
            allocated_bytes: bytes(allocated),
            interval,
            live_bytes: bytes(marked),
            traced_bytes: bytes(traced),
            young_bytes: bytes(young),
            outside_bytes: 0,
            vacant_bytes: 0,
            work: bytes(traced),
            pause,
            clock,
        });
        if count >= COLLECTIONS - 1000 {
            depths.push(depth);
            (peak, paused, running) = (peak.max(size), paused + pause, running + interval);
        }
    }
    Run { depths, peak, overhead: paused / running }
}

#[test]
fn objects_that_die_young_need_little_room_and_no_full_collections() {
    let run = run(Program { lasting: 20.0, lifetime: 0.02, pace: 5e-4 });
    assert!(run.count(Depth::Minor) > 800 && run.count(Depth::Full) == 0);
    assert!(run.peak < 23.0 && run.overhead < 0.02, "{} {}", run.peak, run.overhead);
}

#[test]
fn large_requests_are_freed_by_partial_collections() {
    let run = run(Program { lasting: 20.0, lifetime: 6.0, pace: 5e-4 });
    assert!(run.count(Depth::Partial) > 5 * run.count(Depth::Full));
    assert!(run.peak < 52.0 && run.overhead < 0.2, "{} {}", run.peak, run.overhead);
}

#[test]
fn a_cache_gets_full_collections_and_few_others() {
    let run = run(Program { lasting: 1.0, lifetime: 80.0, pace: 5e-4 });
    assert!(run.count(Depth::Full) > 900);
    assert!(run.peak < 3.0 * 81.0 && run.overhead < 0.5, "{} {}", run.peak, run.overhead);
}

#[test]
fn a_program_that_allocates_slowly_gets_less_room() {
    let [fast, slow] = [5e-4, 5e-2].map(|pace| run(Program { lasting: 20.0, lifetime: 6.0, pace }));
    assert!(slow.peak < 31.0 && fast.peak > 40.0, "{} {}", slow.peak, fast.peak);
    assert!(slow.overhead < fast.overhead);
}
