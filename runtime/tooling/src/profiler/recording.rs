//! Taking samples.

use super::profile::{COLLECTING, Frame, Profile, QUEUED, Stack, Thread, WAITING};
use foldhash::HashMap;
use indexmap::IndexMap;
use std::cell::{Cell, RefCell};
use std::sync::Arc;
use std::time::{Duration, Instant};
use tancho_system::concurrency::{self, Moment};
use tancho_vm::frame::{self, Link, Location};
use tancho_vm::{Marker, R, Str, Value, backtrace, bail, error, id, interrupt, send, shared, vm};

struct Recording {
    profile: Profile,
    started: Instant,
    /// The ticks that the collector had used, at the last sample.
    collector_ticks: u64,
    /// By Thread: its samples, and the tick up to which they go.
    threads: IndexMap<Value, (Thread, u64)>,
    /// By code or method. Those that backtraces hide have none.
    frames: HashMap<Value, Option<u32>>,
    stacks: HashMap<Stack, u32>,
    /// The clock's thread runs until this is dropped.
    _clock: Arc<()>,
}

shared! {
    static RECORDING: RefCell<Option<Recording>> = const { RefCell::new(None) };
    static HAS_HOOK: Cell<bool> = const { Cell::new(false) };
}

fn start_clock(interval: Duration) -> std::io::Result<Arc<()>> {
    let clock = Arc::new(());
    let is_wanted = Arc::downgrade(&clock);
    let tick = move || {
        while is_wanted.strong_count() > 0 {
            interrupt::request();
            std::thread::sleep(interval);
        }
    };
    let builder = std::thread::Builder::new().name("tancho-profiler".into());
    tancho_vm::interrupt::without_signals(|| builder.spawn(tick)).map(|_| clock)
}

impl Recording {
    fn new(interval: Duration) -> std::io::Result<Recording> {
        let (profile, _clock, (threads, frames, stacks)) =
            (Profile::new(interval), start_clock(interval)?, Default::default());
        let mut recording =
            Recording { profile, started: Instant::now(), collector_ticks: 0, threads, frames, stacks, _clock };
        recording.collector_ticks = recording.ticks(vm().heap.stats.time);
        Ok(recording)
    }

    fn ticks(&self, time: Duration) -> u64 {
        (time.as_nanos() / self.profile.interval.as_nanos()) as u64
    }

    fn frame(&mut self, location: Location) -> Option<u32> {
        let all = &mut self.profile.frames;
        *self.frames.entry(location.subject()).or_insert_with(|| {
            let line = backtrace::lines([location].into_iter()).next()?;
            // A backtrace calls a method that `define_method` made a block.
            let made = location.in_program().and_then(|(code, _)| code.method.filter(|_| code.iseq.is_nested()));
            let name = made.map_or_else(|| line.label(), |method| format!("{}#{}", method.owner, method.name));
            let iseq = location.in_program().map(|(code, _)| code.iseq.clone());
            let place = iseq.map(|iseq| (String::from_utf8_lossy(&iseq.source.path).into_owned(), iseq.first_line));
            all.push(Frame { name, place });
            Some(all.len() as u32 - 1)
        })
    }

    fn stack(&mut self, below: Option<u32>, frame: u32) -> u32 {
        *self.stacks.entry(Stack { below, frame }).or_insert_with_key(|&stack| {
            self.profile.stacks.push(stack);
            self.profile.stacks.len() as u32 - 1
        })
    }

    fn sample(&mut self, moment: Moment, thread: Value, top: *mut Link) {
        let now = self.ticks(self.started.elapsed());
        let due = now - std::mem::replace(&mut self.threads.entry(thread).or_default().1, now);
        if due == 0 || moment == Moment::Started {
            return;
        }
        let frames: Vec<u32> = frame::locations(top).filter_map(|location| self.frame(location)).collect();
        let own = frames.into_iter().rev().fold(None, |below, frame| Some(self.stack(below, frame)));
        let (ending, apart) = match moment {
            Moment::Waited => (WAITING, due),
            Moment::Queued => (QUEUED, due),
            _ => {
                let collecting = (self.ticks(vm().heap.stats.time) - self.collector_ticks).min(due);
                self.collector_ticks += collecting;
                (COLLECTING, collecting)
            }
        };
        let ending = (apart > 0).then(|| self.stack(own, ending));
        let samples = &mut self.threads[&thread].0.samples;
        for (stack, ticks) in [(own, due - apart), (ending, apart)] {
            match (stack.filter(|_| ticks > 0), samples.last_mut()) {
                (Some(stack), Some(last)) if last.0 == stack => last.1 += ticks,
                (stack, _) => samples.extend(stack.map(|stack| (stack, ticks))),
            }
        }
    }
}

fn observe(moment: Moment, thread: Value) {
    RECORDING.with_borrow_mut(|recording| match recording {
        // A child's profile is of its own life, and the clock's thread has stayed behind.
        Some(parent) if moment == Moment::Forked => *recording = Recording::new(parent.profile.interval).ok(),
        Some(recording) => recording.sample(moment, thread, vm().frame),
        None => {}
    });
}

/// Addresses identify threads and frames, so they must not be used again.
fn keep_subjects(marker: &mut Marker) {
    RECORDING.with_borrow(|recording| {
        recording
            .iter()
            .flat_map(|all| all.threads.keys().chain(all.frames.keys()))
            .for_each(|&value| marker.mark(value))
    });
}

pub fn is_running() -> bool {
    RECORDING.with_borrow(Option::is_some)
}

pub fn start(interval: Duration) -> R<()> {
    if is_running() {
        bail!(RUNTIME_ERROR, "the profiler is already running");
    } else if !HAS_HOOK.replace(true) {
        vm().heap.root_hooks.push(keep_subjects);
    }
    let recording =
        Recording::new(interval).map_err(|fault| error!(THREAD_ERROR, "can't start the profiler: {fault}"))?;
    RECORDING.set(Some(recording));
    concurrency::set_observer(Some(observe));
    Ok(())
}

/// A thread's own name, or else the frame that it started in.
fn name_of(thread: Value, samples: &[(u32, u64)], profile: &Profile) -> String {
    let given =
        send(thread, id!("name").closed(), &[]).map_err(tancho_vm::Throw::take).ok().and_then(Value::cast::<Str>);
    let outermost = || Some(profile.frames[profile.frames_of(samples.first()?.0).last()? as usize].label());
    given.map(|name| name.to_string()).or_else(outermost).unwrap_or_default()
}

pub fn stop() -> Option<Profile> {
    concurrency::set_observer(None);
    concurrency::each_thread(|moment, thread, top| {
        RECORDING.with_borrow_mut(|recording| {
            recording.iter_mut().for_each(|recording| recording.sample(moment, thread, top))
        })
    });
    let subjects: Vec<Value> =
        RECORDING.with_borrow(|recording| Some(recording.as_ref()?.threads.keys().copied().collect()))?;
    let subjects = tancho_vm::Array::from_slice(&subjects);
    let Recording { mut profile, started, threads, .. } = RECORDING.take()?;
    profile.elapsed = started.elapsed();
    for (subject, (Thread { samples, .. }, _)) in subjects.iter().zip(threads.into_values()) {
        let name = name_of(subject, &samples, &profile);
        profile.threads.extend((!samples.is_empty()).then_some(Thread { name, samples }));
    }
    Some(profile)
}
