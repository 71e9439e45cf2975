//! The clock that ends time slices. Its native thread exists only once there is a second Ruby thread.

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::SeqCst};
use std::thread::Thread;
use std::time::Duration;
use tancho_vm::{frame, interrupt, vm};

const TICK: Duration = Duration::from_millis(20);
const TICKS_IN_SLICE: u32 = 4;
/// Core methods written in Ruby should look atomic, so a thread inside one may run on for this long.
const TICKS_OF_GRACE: u32 = 6;

static TICKS: AtomicU32 = AtomicU32::new(0);
static IS_WANTED: AtomicBool = AtomicBool::new(false);

tancho_vm::shared! {
    static CLOCK: Cell<Option<&'static Thread>> = const { Cell::new(None) };
}

fn tick_forever() {
    loop {
        while !IS_WANTED.load(SeqCst) {
            std::thread::park();
        }
        std::thread::sleep(TICK);
        if TICKS.fetch_add(1, SeqCst) + 1 >= TICKS_IN_SLICE {
            interrupt::request();
        }
    }
}

/// Without a native thread to be had, Ruby threads still take turns when they block.
pub fn start() {
    if IS_WANTED.swap(true, SeqCst) {
        return;
    }
    start_slice();
    let spawn = || std::thread::Builder::new().name("timer".into()).stack_size(64 << 10).spawn(tick_forever).ok();
    match CLOCK.get() {
        Some(clock) => clock.unpark(),
        // The new thread inherits the mask, so signals keep going to the one that runs Ruby code.
        None => CLOCK.set(super::signal::while_blocked(|_| spawn()).map(|clock| Box::leak(Box::new(clock)).thread())),
    }
}

pub fn stop() {
    IS_WANTED.store(false, SeqCst);
}

/// A forked child has no clock.
pub fn forget() {
    stop();
    CLOCK.set(None);
}

pub fn start_slice() {
    TICKS.store(0, SeqCst);
}

pub fn slice_is_over() -> bool {
    let is_in_core = || frame::locations(vm().frame).next().is_some_and(|location| location.in_program().is_none());
    let ticks = TICKS.load(SeqCst);
    ticks >= TICKS_IN_SLICE && (ticks >= TICKS_IN_SLICE + TICKS_OF_GRACE || !is_in_core())
}
