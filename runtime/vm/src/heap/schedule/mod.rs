//! When the next collection is due, and how deep it goes.
//!
//! The heap has a target size: what is live, and some room. Twice the room halves the time that goes into collecting,
//! so the room is set where a further share of memory would no longer save enough time. Minor collections run while
//! they get more use out of that room for their cost than starting afresh with a deeper one would.

use super::collect::Depth;

const MIB: f64 = (1 << 20) as f64;
/// It fits the processor's own cache.
pub(super) const USUAL_NURSERY: usize = 1 << 20;
const SMALLEST_NURSERY: f64 = 0.5 * MIB;
const SMALLEST_ROOM: f64 = 1.5 * MIB;
const SMALLEST_OUTSIDE_GROWTH: usize = 4 << 20;
/// What a process takes besides its objects and their code.
const FIXED_MEMORY: f64 = 16.0 * MIB;
/// A hundredth more memory has to save this many hundredths of the time.
const TIME_PER_MEMORY: f64 = 0.6;
/// Tenured objects die too, so a full collection is due once partial ones have taken this many times as long.
const PARTIAL_TIME_PER_FULL: f64 = 8.0;
/// The dead that minor collections have kept leave gaps in many blocks, so a partial one is due after this much.
const MINOR_TIME_PER_PARTIAL: f64 = 6.0;
/// Full collections that may follow each other before a partial one is tried again.
const LONGEST_ABSTENTION: usize = 16;
const FULL_EVERY_UNDER_STRESS: usize = 16;
const PARTIAL_EVERY_UNDER_STRESS: usize = 4;

/// What a collection found. Times are in seconds.
#[derive(Clone, Copy)]
pub(super) struct Findings {
    pub depth: Depth,
    pub was_forced: bool,
    /// Since the collection before.
    pub allocated_bytes: usize,
    pub interval: f64,
    pub live_bytes: usize,
    /// The part of that which it traced, and the part of that which was new.
    pub traced_bytes: usize,
    pub young_bytes: usize,
    pub outside_bytes: usize,
    /// The free blocks that the heap has had in use before, and so can fill without growing.
    pub vacant_bytes: usize,
    /// References followed.
    pub work: usize,
    pub pause: f64,
    /// The processor time that the process has had. Minor collections do not ask.
    pub clock: f64,
}

/// A deep collection and the minor ones after it.
#[derive(Default)]
struct Cycle {
    started: f64,
    room: f64,
    deep_pause: f64,
    minor_pauses: f64,
    allocated: f64,
}

/// A full collection and the partial ones after it.
#[derive(Default)]
struct Era {
    live_bytes: usize,
    pause: f64,
    work: usize,
    partial_pauses: f64,
    /// The memory of the symbols that were made in it.
    symbol_bytes: usize,
}

/// What the next minor collection is expected to find and take.
#[derive(Default)]
struct Forecast {
    allocated: f64,
    survivors: f64,
    pause: f64,
    burden: f64,
}

pub(super) struct Schedule {
    /// How much may be allocated before the next collection.
    pub nursery: usize,
    /// New objects go into the gaps between old ones, which is slower and keeps the heap dense.
    pub fills_gaps: bool,
    /// The last deep collection was a full one, and found much of its room taken by live objects.
    pub is_growing: bool,
    /// The depth of the next collection that is not minor.
    pub deeper: Depth,
    next: Depth,
    target: f64,
    burden: f64,
    /// The most that recent full collections have found live.
    high_water: f64,
    minor: Forecast,
    cycle: Cycle,
    era: Era,
    /// For how many full collections there are to be no partial ones, and for how many after the last failure.
    abstention: usize,
    last_abstention: usize,
    outside_bytes: usize,
    outside_limit: usize,
}

/// The room at which collecting would take as long as the program runs. One stalled pause must not count for much.
fn burden(pause: f64, running: f64, room: f64) -> f64 {
    const MOST_OVERHEAD: f64 = 4.0;
    share(pause, running * MOST_OVERHEAD) * MOST_OVERHEAD * room
}

/// The room that is worth its memory.
fn balanced_room(burden: f64, live: f64) -> f64 {
    (burden * (FIXED_MEMORY + 2.0 * live) / TIME_PER_MEMORY).sqrt()
}

fn share(part: f64, whole: f64) -> f64 {
    if part < whole { part / whole } else { 1.0 }
}

/// Moves `usual` one step of so many towards `latest`.
fn approach(usual: &mut f64, latest: f64, steps: f64) {
    *usual += (latest - *usual) / steps;
}

impl Schedule {
    pub fn new() -> Schedule {
        Schedule {
            nursery: USUAL_NURSERY,
            fills_gaps: false,
            is_growing: true,
            deeper: Depth::Full,
            next: Depth::Minor,
            target: 2.0 * SMALLEST_ROOM,
            burden: 0.0,
            high_water: 0.0,
            minor: Forecast::default(),
            cycle: Cycle { room: 2.0 * SMALLEST_ROOM, ..Cycle::default() },
            era: Era::default(),
            abstention: 0,
            last_abstention: 0,
            outside_bytes: 0,
            outside_limit: SMALLEST_OUTSIDE_GROWTH,
        }
    }

    /// What the last full collection found.
    pub fn live_bytes(&self) -> usize {
        self.era.live_bytes
    }

    pub fn is_full_outside(&self, outside_bytes: usize) -> bool {
        outside_bytes > self.outside_limit
    }

    pub fn depth_due(&self, outside_bytes: usize) -> Depth {
        let has_many_symbols = self.era.symbol_bytes > USUAL_NURSERY + self.era.live_bytes / 2;
        if self.is_full_outside(outside_bytes) || has_many_symbols { Depth::Full } else { self.next }
    }

    pub fn depth_under_stress(collections: usize) -> Depth {
        match collections {
            count if count.is_multiple_of(FULL_EVERY_UNDER_STRESS) => Depth::Full,
            count if count.is_multiple_of(PARTIAL_EVERY_UNDER_STRESS) => Depth::Partial,
            _ => Depth::Minor,
        }
    }

    /// Only a full collection frees symbols, so each new one brings that closer.
    pub fn count_symbol(&mut self, bytes: usize) {
        self.era.symbol_bytes += bytes;
    }

    pub fn plan(&mut self, found: Findings) {
        self.cycle.allocated += found.allocated_bytes as f64;
        // Where minor collections are left out, a deeper one tells what they would have found.
        if found.depth == Depth::Minor || (self.cycle.minor_pauses == 0.0 && !found.was_forced) {
            self.forecast_minor(found);
        }
        // Code that is being loaded stays, and is made so slowly that the search for gaps costs it little.
        let new_code =
            found.outside_bytes.saturating_sub(std::mem::replace(&mut self.outside_bytes, found.outside_bytes));
        self.fills_gaps = new_code > found.allocated_bytes / 64;
        match found.depth {
            Depth::Minor => self.cycle.minor_pauses += found.pause,
            _ => self.start_cycle(found),
        }
        self.size_nursery(found);
    }

    fn forecast_minor(&mut self, found: Findings) {
        let pause = found.pause * share(found.young_bytes as f64, found.traced_bytes as f64);
        approach(&mut self.minor.allocated, found.allocated_bytes as f64, 2.0);
        approach(&mut self.minor.survivors, found.young_bytes as f64, 2.0);
        approach(&mut self.minor.pause, pause, 2.0);
        approach(&mut self.minor.burden, burden(pause, found.interval, found.allocated_bytes as f64), 2.0);
    }

    fn start_cycle(&mut self, found: Findings) {
        let live = found.live_bytes as f64;
        if !found.was_forced {
            // More room saves only some of the minor collections' work.
            let pauses = found.pause + self.cycle.minor_pauses / 2.0;
            let running = found.clock - self.cycle.started - found.pause - self.cycle.minor_pauses;
            // The pauses of a smaller heap say little.
            let steps = if self.is_growing { 1.0 } else { 3.0 };
            approach(&mut self.burden, burden(pauses, running, self.cycle.room), steps);
        }
        let is_overdue = found.depth == Depth::Partial && self.weigh_partial(found);
        self.is_growing = found.depth == Depth::Full && live > self.high_water + self.cycle.room * 0.4;
        if found.depth == Depth::Full {
            self.start_era(found);
        }
        let is_old = self.era.partial_pauses > self.era.pause * PARTIAL_TIME_PER_FULL;
        let wants_full = is_overdue || is_old || self.is_growing || self.abstention > 0;
        self.deeper = if wants_full { Depth::Full } else { Depth::Partial };

        let least = SMALLEST_ROOM.max(live / 8.0 * if self.is_growing { 5.0 } else { 1.0 });
        let room = balanced_room(self.burden, live).clamp(least, FIXED_MEMORY + 2.0 * live);
        if is_overdue {
            // What the partial collection has kept may be dead, and must not make the heap grow.
            self.target = self.target.max(live + least / 2.0);
        } else {
            approach(&mut self.target, live + room, if self.is_growing || found.was_forced { 1.0 } else { 4.0 });
            self.target = self.target.clamp(live + room / 2.0, live + room * 2.0);
        }
        self.cycle =
            Cycle { started: found.clock, room: self.room(found), deep_pause: found.pause, ..Cycle::default() };
    }

    /// Whether a full collection would do better. Where old objects keep dying, as in a cache, it always does.
    fn weigh_partial(&mut self, found: Findings) -> bool {
        let is_dear = found.work > self.era.work * 3 / 4;
        let never_paid = is_dear && self.era.partial_pauses == 0.0;
        self.abstention = if never_paid { (self.last_abstention * 2).clamp(2, LONGEST_ABSTENTION) } else { 0 };
        self.last_abstention = self.abstention;
        self.era.partial_pauses += found.pause;
        is_dear || found.live_bytes as f64 > self.high_water + (self.high_water / 4.0).max(self.cycle.room / 2.0)
    }

    fn start_era(&mut self, Findings { live_bytes, outside_bytes, pause, work, .. }: Findings) {
        self.era = Era { live_bytes, pause, work, ..Era::default() };
        approach(&mut self.high_water, live_bytes as f64, 16.0);
        self.high_water = self.high_water.clamp(live_bytes as f64, 2.0 * live_bytes as f64);
        self.outside_limit = outside_bytes + SMALLEST_OUTSIDE_GROWTH.max((live_bytes + outside_bytes) * 5 / 8);
        self.abstention = self.abstention.saturating_sub(1);
    }

    fn room(&self, found: Findings) -> f64 {
        (self.target - found.live_bytes as f64).max((found.vacant_bytes as f64).min(self.target))
    }

    fn size_nursery(&mut self, found: Findings) {
        let (room, live, vacant) = (self.room(found), found.live_bytes as f64, found.vacant_bytes as f64);
        let earned = balanced_room(self.minor.burden, live);
        let wanted = earned.max(USUAL_NURSERY as f64).max(vacant.min(earned * 3.0));
        // A heap that is growing may stop at any time, and should not be much too large by then.
        let most = if self.is_growing { room.min(vacant.max(live / 4.0 + USUAL_NURSERY as f64)) } else { room };
        let nursery = wanted.min(most);
        let scale = 1.0 / share(self.minor.allocated.max(SMALLEST_NURSERY), nursery);
        let left = room - nursery.min(self.minor.survivors * scale);
        let Cycle { deep_pause, minor_pauses, allocated, .. } = self.cycle;
        let is_cheaper = self.minor.pause * scale * (allocated + nursery) < (deep_pause + minor_pauses) * left;
        let is_partial_due = self.deeper == Depth::Partial && minor_pauses > deep_pause * MINOR_TIME_PER_PARTIAL;
        let minor_pays = most < room || (left > SMALLEST_NURSERY && (left >= wanted || is_cheaper));
        self.next = if minor_pays && !is_partial_due { Depth::Minor } else { self.deeper };
        self.nursery = SMALLEST_NURSERY.max(if minor_pays { nursery } else { room }) as usize;
    }
}

#[cfg(test)]
mod tests;
