//! The lock that a thread holds while it runs Ruby code, and the line of threads that wait for it.
//!
//! The line is served in order. A thread that sleeps, ends or has used up its slice hands the lock to the first in
//! line. One that only makes a system call leaves it free, and keeps it if it is back before the first has woken,
//! unless that one has run out of patience.
//! Waking a sleeper just puts it in line, so a switch of threads costs one wake-up in the kernel.

use super::{Seat, timer};
use std::cell::Cell;
use std::collections::VecDeque;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// The lock is yours.
const GRANTED: u32 = 1;
/// The lock was left free.
const OFFERED: u32 = 1 << 1;
/// A signal has come.
pub(super) const ALERTED: u32 = 1 << 2;

/// About what it takes to wake a thread and hear back from it.
const LONGEST_SPIN: Duration = Duration::from_micros(40);
const MOST_DOUBT: u32 = 12;

/// A thread that has used up a slice is likely to do so again, so the others may pass it over for longer.
const PATIENCE: Duration = Duration::from_millis(1);
const PATIENCE_AFTER_SLICE: Duration = Duration::from_millis(10);

struct Waiter {
    seat: Arc<Seat>,
    patient_until: Instant,
}

struct Line {
    is_held: bool,
    waiting: VecDeque<Waiter>,
}

/// The first thread starts with the lock.
static LINE: Mutex<Line> = Mutex::new(Line { is_held: true, waiting: VecDeque::new() });

pub(super) fn guard<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Line {
    fn join(&mut self, seat: &Arc<Seat>, patience: Duration) {
        self.waiting.push_back(Waiter { seat: seat.clone(), patient_until: Instant::now() + patience });
        timer::start_ticking();
    }

    /// False if it has to wait.
    fn take_or_join(&mut self, seat: &Arc<Seat>) -> bool {
        let was_held = std::mem::replace(&mut self.is_held, true);
        if was_held {
            self.join(seat, PATIENCE);
        }
        !was_held
    }

    fn advance(&mut self) -> Option<Arc<Seat>> {
        let next = self.waiting.pop_front().map(|first| first.seat);
        self.is_held = next.is_some();
        timer::start_slice();
        next
    }
}

/// False if nobody was in line.
fn hand_over(mut line: MutexGuard<Line>) -> bool {
    let next = line.advance();
    drop(line);
    next.map(|seat| seat.bell.ring(GRANTED)).is_some()
}

/// Waits in line. `notes` are those that the thread has already heard.
fn await_turn(seat: &Arc<Seat>, mut notes: u32) {
    while notes & GRANTED == 0 {
        if notes & OFFERED != 0 {
            let mut line = guard(&LINE);
            if !line.is_held && line.waiting.front().is_some_and(|first| Arc::ptr_eq(&first.seat, seat)) {
                line.advance();
                return;
            }
        }
        notes = seat.bell.wait(None);
    }
}

pub fn acquire(seat: &Arc<Seat>) {
    let is_taken = guard(&LINE).take_or_join(seat);
    if !is_taken {
        await_turn(seat, 0);
    }
}

/// Releases the lock for a call that may well return at once.
pub fn release() {
    let mut line = guard(&LINE);
    if line.waiting.front().is_some_and(|first| first.patient_until < Instant::now()) {
        hand_over(line);
        return;
    }
    line.is_held = false;
    let first = line.waiting.front().map(|first| first.seat.clone());
    drop(line);
    if let Some(seat) = first {
        seat.bell.ring(OFFERED);
    }
}

/// Releases the lock for good.
pub fn leave() {
    hand_over(guard(&LINE));
}

/// Puts a new thread in line. It is for the holder to call, and the thread calls `await_start`.
pub fn admit(seat: &Arc<Seat>) {
    guard(&LINE).join(seat, PATIENCE);
}

pub fn await_start(seat: &Arc<Seat>) {
    await_turn(seat, 0);
}

pub fn is_contended() -> bool {
    !guard(&LINE).waiting.is_empty()
}

/// Runs `action` if nobody is in line, before anybody can join it.
pub(super) fn if_uncontended(action: impl FnOnce()) -> bool {
    guard(&LINE).waiting.is_empty().then(action).is_some()
}

/// Goes to the end of the line.
pub fn pass(seat: &Arc<Seat>) {
    let mut line = guard(&LINE);
    line.join(seat, PATIENCE_AFTER_SLICE);
    hand_over(line);
    await_turn(seat, 0);
}

/// Gives up the lock until `wake`, the deadline or a signal, and returns with it.
pub fn sleep(seat: &Arc<Seat>, deadline: Option<Instant>) {
    let line = guard(&LINE);
    seat.is_asleep.store(true, Relaxed);
    if hand_over(line) {
        spin(seat);
    }
    let notes = seat.bell.wait(deadline);
    if notes & GRANTED == 0 {
        let mut line = guard(&LINE);
        if seat.is_asleep.swap(false, Relaxed) && line.take_or_join(seat) {
            return;
        }
    }
    await_turn(seat, notes);
}

/// Puts a sleeper in line. It is for the holder to call.
pub fn wake(seat: &Arc<Seat>) {
    let mut line = guard(&LINE);
    if seat.is_asleep.swap(false, Relaxed) {
        line.join(seat, PATIENCE);
    }
}

/// Two threads that pass work to and fro need not sleep in the kernel. Each spin in vain makes the next ones rarer.
fn spin(seat: &Seat) {
    thread_local! {
        static DOUBT: Cell<u32> = const { Cell::new(4) };
        static SKIPPED: Cell<u32> = const { Cell::new(0) };
    }
    if SKIPPED.replace(SKIPPED.get() + 1) + 1 < 1 << DOUBT.get() {
        return;
    }
    SKIPPED.set(0);
    let started = Instant::now();
    while !seat.bell.has_rung() {
        if started.elapsed() > LONGEST_SPIN {
            return DOUBT.set((DOUBT.get() + 1).min(MOST_DOUBT));
        }
        std::hint::spin_loop();
    }
    DOUBT.set(DOUBT.get() / 2);
}

/// Forks. The child holds the lock, and nobody waits for it.
pub fn fork() -> i64 {
    let mut line = guard(&LINE);
    // SAFETY: the caller holds the lock, so no other thread is in the middle of changing the VM.
    let pid = crate::syscall::outcome(unsafe { libc::fork() });
    if pid == 0 {
        line.waiting.clear();
        timer::forget();
    }
    pid
}
