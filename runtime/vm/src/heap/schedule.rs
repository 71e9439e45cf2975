//! When the next collection is due, and how deep it goes.

use super::collect::Depth;

pub(super) const SMALLEST_NURSERY: usize = 1 << 20;
const SMALLEST_ROOM: usize = 2 << 20;
const SMALLEST_OUTSIDE_GROWTH: usize = 4 << 20;
/// Where deep collections follow each other this closely, the old objects get further room, up to the next.
const FEW_MINORS: usize = 16;
const MOST_EXTRA_ROOM: usize = 6 << 20;
/// Tenured objects die too.
const MOST_PARTIALS: usize = 32;
/// A partial collection may just have come when the most was in use.
const MOST_SETBACKS: usize = 1;
/// Full collections that may follow each other before a partial one is tried again.
const LONGEST_PAUSE: usize = 8;
const FULL_EVERY_UNDER_STRESS: usize = 16;
const PARTIAL_EVERY_UNDER_STRESS: usize = 4;

/// What a collection found.
#[derive(Clone, Copy)]
pub(super) struct Findings {
    pub depth: Depth,
    pub was_forced: bool,
    /// Since the collection before.
    pub allocated_bytes: usize,
    pub live_bytes: usize,
    pub outside_bytes: usize,
    /// The free blocks that the heap has had in use before, and so can fill without growing.
    pub vacant_bytes: usize,
    /// References followed.
    pub work: usize,
}

pub(super) struct Schedule {
    /// How much may be allocated before the next collection.
    pub nursery: usize,
    /// The least of that, which the live size justifies.
    usual_nursery: usize,
    /// What would make the cost of minor collections negligible.
    earned_nursery: usize,
    live_bytes: usize,
    /// Whether the latest collection was a minor one that freed little, so that the next should be deeper.
    was_futile: bool,
    /// The size of the marked heap that calls for a collection deeper than a minor one.
    threshold: usize,
    /// The most that `threshold` can become before the next full collection.
    pub limit: usize,
    outside_limit: usize,
    next_depth: Depth,
    /// What the last full collection found.
    tenured_bytes: usize,
    full_work: usize,
    /// The memory of the symbols that were made since then.
    symbol_bytes: usize,
    partials: usize,
    /// The latest partial collections that did not pay.
    setbacks: usize,
    /// For how many full collections there are to be no partial ones, and for how many after the next failure.
    pause: usize,
    next_pause: usize,
    minors: usize,
    extra_room: usize,
}

impl Schedule {
    pub fn new() -> Schedule {
        Schedule {
            nursery: SMALLEST_NURSERY,
            usual_nursery: SMALLEST_NURSERY,
            earned_nursery: 0,
            live_bytes: 0,
            was_futile: false,
            threshold: SMALLEST_ROOM,
            limit: SMALLEST_ROOM,
            outside_limit: SMALLEST_OUTSIDE_GROWTH,
            next_depth: Depth::Full,
            tenured_bytes: 0,
            full_work: 0,
            symbol_bytes: 0,
            partials: 0,
            setbacks: 0,
            pause: 0,
            next_pause: 0,
            minors: 0,
            extra_room: 0,
        }
    }

    pub fn is_full_outside(&self, outside_bytes: usize) -> bool {
        outside_bytes > self.outside_limit
    }

    pub fn depth_due(&self, live_bytes: usize, outside_bytes: usize) -> Depth {
        if self.is_full_outside(outside_bytes) || self.tenured_bytes + self.symbol_bytes > self.limit {
            Depth::Full
        } else if live_bytes > self.threshold || self.was_futile {
            self.next_depth
        } else {
            Depth::Minor
        }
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
        self.symbol_bytes += bytes;
    }

    pub fn plan(&mut self, found: Findings) {
        match found.depth {
            Depth::Minor => self.size_nursery(found),
            Depth::Partial => self.plan_after_partial(found),
            Depth::Full => self.plan_after_full(found),
        }
        self.minors = if found.depth == Depth::Minor { self.minors + 1 } else { 0 };
        let survivors = found.live_bytes.saturating_sub(std::mem::replace(&mut self.live_bytes, found.live_bytes));
        self.was_futile = found.depth == Depth::Minor && !found.was_forced && survivors > found.allocated_bytes * 3 / 4;
        // The heap gets as large as the minor collections that are left out would have let it.
        let skipped = if self.was_futile { self.threshold.saturating_sub(found.live_bytes) } else { 0 };
        let free_of_charge = self.earned_nursery.min(found.vacant_bytes).min(self.limit * 2);
        self.nursery = free_of_charge.max(self.usual_nursery + skipped);
    }

    fn size_nursery(&mut self, Findings { live_bytes: live, work, .. }: Findings) {
        // A costly minor collection earns a longer pause before the next, within what the live size justifies.
        self.earned_nursery = (self.earned_nursery + work * 384) / 2;
        let wanted = (work * 64).min(live / 4 + 2 * SMALLEST_NURSERY).max(work * 2);
        // All of it may survive, so it must not reach far past the limit.
        let room = self.limit.saturating_sub(live).max(live / 4);
        self.usual_nursery = SMALLEST_NURSERY.max(((self.usual_nursery + wanted) / 2).min(room));
    }

    fn plan_after_partial(&mut self, Findings { live_bytes: live, work, .. }: Findings) {
        self.partials += 1;
        let survivors = live.saturating_sub(self.tenured_bytes);
        let room = SMALLEST_ROOM.max(survivors * 2).max(self.tenured_bytes / 8).max(work * size_of::<usize>() * 2);
        self.threshold = (live + room).min(self.limit.max(live + SMALLEST_ROOM));
        // It has to free more for its work than a full collection would.
        let gain = self.limit.saturating_sub(live) as u128 * self.full_work as u128;
        let pays = gain > self.limit.saturating_sub(self.tenured_bytes) as u128 * work as u128;
        self.setbacks = if pays { 0 } else { self.setbacks + 1 };
        if pays {
            self.next_pause = 0;
        }
        if self.setbacks > MOST_SETBACKS || live > self.limit || self.partials >= MOST_PARTIALS {
            (self.threshold, self.next_depth) = (self.limit, Depth::Full);
        }
    }

    fn plan_after_full(
        &mut self,
        Findings { live_bytes: live, outside_bytes: outside, work, was_forced, .. }: Findings,
    ) {
        // A heap that is growing needs its full collections, however many, and has little for a partial one to free.
        let is_growing = live >= self.limit * 7 / 8;
        self.extra_room = match self.minors < FEW_MINORS && !is_growing && !was_forced {
            true => (self.extra_room + SMALLEST_NURSERY).min(MOST_EXTRA_ROOM),
            false => self.extra_room - self.extra_room / 8,
        };
        // Where objects keep dying only once they are old, as in a cache, only more room makes collecting cheaper.
        let room = if self.next_pause >= LONGEST_PAUSE / 4 && !is_growing { live * 11 / 8 } else { live * 5 / 8 };
        self.limit = SMALLEST_ROOM.max(live + room.max(live / 4 + self.extra_room));
        self.outside_limit = outside + SMALLEST_OUTSIDE_GROWTH.max((live + outside) * 5 / 8);
        (self.tenured_bytes, self.full_work) = (live, work);
        if self.partials > 0 && self.partials == self.setbacks {
            self.pause = self.next_pause;
            self.next_pause = LONGEST_PAUSE.min(self.next_pause * 2 + 1);
        }
        let is_paused = self.pause > 0;
        self.pause = self.pause.saturating_sub(1);
        (self.symbol_bytes, self.partials, self.setbacks) = (0, 0, 0);
        (self.threshold, self.next_depth) = match is_growing || is_paused {
            true => (self.limit, Depth::Full),
            false => (self.limit.min(live + SMALLEST_ROOM.max(live / 4)), Depth::Partial),
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MIB: usize = 1 << 20;
    const TENURED: usize = 80 * MIB;

    fn found(depth: Depth, live_bytes: usize, work: usize) -> Findings {
        let (allocated_bytes, outside_bytes, vacant_bytes) = (8 * MIB, 0, 0);
        Findings { depth, was_forced: false, allocated_bytes, live_bytes, outside_bytes, vacant_bytes, work }
    }

    fn steady_schedule() -> Schedule {
        let mut schedule = Schedule::new();
        (0..2).for_each(|_| schedule.plan(found(Depth::Full, TENURED, 10 * MIB)));
        schedule
    }

    #[test]
    fn a_minor_collection_that_frees_little_is_followed_by_a_deeper_one() {
        for (survivors, next) in [(MIB, Depth::Minor), (7 * MIB, Depth::Partial)] {
            let mut schedule = steady_schedule();
            schedule.plan(found(Depth::Minor, TENURED + survivors, 1000));
            assert!(schedule.depth_due(TENURED + survivors, 0) == next);
            assert_eq!(schedule.nursery > 8 * MIB, next == Depth::Partial);
        }
    }

    #[test]
    fn only_costly_minor_collections_spread_into_vacant_blocks() {
        for (work, nursery) in [(1000, SMALLEST_NURSERY), (10 * MIB, 60 * MIB)] {
            let mut schedule = steady_schedule();
            schedule.plan(Findings { vacant_bytes: 60 * MIB, ..found(Depth::Minor, TENURED, work) });
            assert_eq!(schedule.nursery, nursery);
        }
    }

    #[test]
    fn partial_collections_that_never_pay_are_tried_ever_more_rarely() {
        let mut schedule = steady_schedule();
        let cycle = |_: &usize| {
            let is_tried = schedule.depth_due(3 * TENURED, 0) == Depth::Partial;
            if is_tried {
                schedule.plan(found(Depth::Partial, 3 * TENURED, 5 * MIB));
            }
            schedule.plan(found(Depth::Full, TENURED, 10 * MIB));
            is_tried
        };
        assert_eq!((0..30).filter(cycle).collect::<Vec<_>>(), [0, 1, 3, 7, 15, 24]);
        assert!(schedule.limit > 2 * TENURED);
    }
}
