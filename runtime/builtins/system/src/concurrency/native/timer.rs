//! The clock that ends time slices. Its native thread exists only once there is a second Ruby thread, and it ticks
//! only while some thread waits for the lock.

use super::bell::Bell;
use super::{lock, seat};
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed, Ordering::SeqCst};
use std::time::{Duration, Instant};
use tancho_vm::interrupt;

const TICK: Duration = Duration::from_millis(10);
/// At priority 0. Each step of priority doubles it.
const TICKS_IN_SLICE: u32 = 8;

const CONTENDED: u32 = 1;
const SIGNALLED: u32 = 1 << 1;

static BELL: Bell = Bell::new();
static EXISTS: AtomicBool = AtomicBool::new(false);
static IS_TICKING: AtomicBool = AtomicBool::new(false);
/// How long the first in line has been first.
static TICKS: AtomicU32 = AtomicU32::new(0);
static SLICE: AtomicU32 = AtomicU32::new(TICKS_IN_SLICE);

fn run() {
    let mut next_tick = None;
    loop {
        if next_tick.is_none() && IS_TICKING.load(SeqCst) {
            next_tick = Some(Instant::now() + TICK);
        }
        let notes = BELL.wait(next_tick);
        if let Some(main) = seat::main().filter(|_| notes & SIGNALLED != 0) {
            main.unblock();
        }
        if next_tick.take_if(|tick| *tick <= Instant::now()).is_some() {
            tick();
        }
    }
}

fn tick() {
    let is_idle = lock::if_uncontended(|| IS_TICKING.store(false, SeqCst));
    if !is_idle && TICKS.fetch_add(1, Relaxed) + 1 >= SLICE.load(Relaxed) {
        interrupt::request();
    }
}

/// Starts the native thread, or gives the errno.
pub fn prepare() -> Result<(), i32> {
    if !EXISTS.load(Relaxed) {
        // SAFETY: `run` uses only statics that are made for sharing. It inherits the mask, and so takes no signals.
        let handle = interrupt::without_signals(|| unsafe { super::spawn(Box::new(run)) })?;
        // SAFETY: the thread never ends.
        unsafe { super::set_name(handle, b"tancho-timer") };
        EXISTS.store(true, Relaxed);
    }
    Ok(())
}

/// A forked child has no clock.
pub(super) fn forget() {
    EXISTS.store(false, Relaxed);
    IS_TICKING.store(false, SeqCst);
    start_slice();
}

pub(super) fn start_ticking() {
    if !IS_TICKING.swap(true, SeqCst) {
        BELL.ring(CONTENDED);
    }
}

/// A signal handler cannot call an `Unblock::Call` itself.
pub(super) fn unblock_main() {
    if EXISTS.load(Relaxed) {
        BELL.ring(SIGNALLED);
    }
}

pub(super) fn start_slice() {
    TICKS.store(0, Relaxed);
}

/// Sizes the slice of the running thread. Priorities go from -3 to 3.
pub fn set_priority(priority: i8) {
    SLICE.store(TICKS_IN_SLICE << (priority + 3) >> 3, Relaxed);
}

pub fn slice_is_over() -> bool {
    TICKS.load(Relaxed) >= SLICE.load(Relaxed)
}
