//! The profile as text: threads, methods by their total time with their callers, and where threads waited.

use super::profile::{COLLECTING, Profile};
use foldhash::{HashMap, HashSet};
use std::cmp::Reverse;
use std::fmt::Write;

const THREADS_SHOWN: usize = 10;
const METHODS_SHOWN: usize = 25;
const WAITS_SHOWN: usize = 8;
const CALLERS_SHOWN: usize = 2;

/// The ticks of one frame.
#[derive(Default)]
pub struct Cost {
    /// While it was anywhere in a running stack, and while it was on top.
    pub total: u64,
    pub own: u64,
    /// While it was anywhere in a waiting stack, and while it was the innermost frame of the program there.
    pub waiting: u64,
    pub own_waiting: u64,
    /// `total`, by the frame that called it.
    callers: HashMap<u32, u64>,
}

impl Cost {
    /// The costliest first.
    pub fn callers(&self) -> Vec<(u32, u64)> {
        let mut callers: Vec<_> = self.callers.iter().map(|(&frame, &ticks)| (frame, ticks)).collect();
        callers.sort_by_key(|&(frame, ticks)| (Reverse(ticks), frame));
        callers
    }
}

impl Profile {
    /// Every frame that was sampled, by falling total time. Recursion counts once.
    pub(super) fn ranking(&self) -> Vec<(u32, Cost)> {
        let mut by_stack: HashMap<u32, u64> = HashMap::default();
        self.threads
            .iter()
            .flat_map(|thread| &thread.samples)
            .for_each(|&(stack, ticks)| *by_stack.entry(stack).or_default() += ticks);
        let (mut costs, mut seen): (HashMap<u32, Cost>, HashSet<u32>) = Default::default();
        for (stack, ticks) in by_stack {
            let (frames, is_waiting): (Vec<u32>, _) = (self.frames_of(stack).collect(), self.is_waiting(stack));
            seen.clear();
            for (depth, &frame) in frames.iter().enumerate().rev().filter(|&(_, &frame)| seen.insert(frame)) {
                let cost = costs.entry(frame).or_default();
                *(if is_waiting { &mut cost.waiting } else { &mut cost.total }) += ticks;
                if let Some(&caller) = frames.get(depth + 1).filter(|_| !is_waiting) {
                    *cost.callers.entry(caller).or_default() += ticks;
                }
            }
            let in_program = frames.iter().find(|&&frame| self.frames[frame as usize].place.is_some());
            match in_program.filter(|_| is_waiting) {
                Some(&frame) => costs.entry(frame).or_default().own_waiting += ticks,
                None if is_waiting => {}
                None => costs.entry(frames[0]).or_default().own += ticks,
            }
        }
        let mut ranking: Vec<_> = costs.into_iter().filter(|&(frame, _)| frame >= COLLECTING).collect();
        ranking.sort_by_key(|(frame, cost)| (Reverse(cost.total), Reverse(cost.waiting), Reverse(*frame)));
        ranking
    }

    /// The milliseconds for which it ran, and waited.
    pub(super) fn times_of(&self, samples: &[(u32, u64)]) -> [f64; 2] {
        [false, true].map(|waits| {
            self.milliseconds(
                samples.iter().filter(|sample| self.is_waiting(sample.0) == waits).map(|sample| sample.1).sum(),
            )
        })
    }

    pub(super) fn headline(&self) -> String {
        format!(
            "{:.3} s in process {}, sampled every {} ms",
            self.elapsed.as_secs_f64(),
            self.process,
            self.milliseconds(1)
        )
    }

    pub fn summary(&self) -> String {
        let (mut text, label) =
            (format!("Stacks: {}\n", self.headline()), |frame: u32| self.frames[frame as usize].label());
        let mut line = |line: String| _ = writeln!(text, "{line}");
        line("\nThreads\n   running   waiting (ms)".into());
        let mut threads: Vec<_> =
            self.threads.iter().map(|thread| (self.times_of(&thread.samples), &thread.name)).collect();
        threads.sort_by(|first, second| second.0[0].total_cmp(&first.0[0]));
        threads
            .iter()
            .take(THREADS_SHOWN)
            .for_each(|([ran, waited], name)| line(format!("{ran:10.1}{waited:10.1}  {name}")));
        (threads.len() > THREADS_SHOWN).then(|| line(format!("  and {} more", threads.len() - THREADS_SHOWN)));

        let mut ranking = self.ranking();
        line("\nMethods, with what they call\n     total       own (ms)".into());
        for (frame, cost) in ranking.iter().filter(|(_, cost)| cost.total > 0).take(METHODS_SHOWN) {
            line(format!(
                "{:10.1}{:10.1}  {}",
                self.milliseconds(cost.total),
                self.milliseconds(cost.own),
                label(*frame)
            ));
            for (caller, ticks) in cost.callers().into_iter().take(CALLERS_SHOWN) {
                line(format!("{:24}{}% from {}", "", ticks * 100 / cost.total, label(caller)));
            }
        }

        ranking.retain(|(_, cost)| cost.own_waiting > 0);
        ranking.sort_by_key(|(_, cost)| Reverse(cost.own_waiting));
        (!ranking.is_empty()).then(|| line("\nWaiting (ms)".into()));
        for (frame, cost) in ranking.iter().take(WAITS_SHOWN) {
            line(format!("{:10.1}  {}", self.milliseconds(cost.own_waiting), label(*frame)));
        }
        text
    }
}
