//! What other threads, and signal handlers, know of a native thread: how to wake it, and how to end its blocking call.

use super::bell::Bell;
use super::{lock, timer};
use std::sync::atomic::{AtomicBool, AtomicI32, AtomicPtr, AtomicU8, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::time::Duration;

/// Ruby reserves this signal. Its handler does nothing, so all that it does is make a system call fail.
pub const UNBLOCKING_SIGNAL: i32 = libc::SIGVTALRM;
/// A signal that arrives just before the system call is wasted, so it is repeated.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(5);

const NOT_CALLING: u8 = 0;
const CALLING: u8 = 1;
const BEING_SIGNALLED: u8 = 2;
const SIGNALLED: u8 = 3;

static MAIN: AtomicPtr<Seat> = AtomicPtr::new(std::ptr::null_mut());

/// How to end a blocking call early, for an interrupt.
#[derive(Clone, Copy)]
pub enum Unblock<'a> {
    /// Its system call fails with `EINTR`.
    Signal,
    /// Another thread calls this, perhaps more than once.
    Call(&'a (dyn Fn() + Sync)),
    Never,
}

pub struct Seat {
    pub(super) bell: Bell,
    /// In `lock::sleep`, and not yet in line. It changes only under the line's mutex.
    pub(super) is_asleep: AtomicBool,
    /// Zero until the thread has started.
    id: AtomicI32,
    call: AtomicU8,
    /// The kernel's timer that repeats the signal, or -1.
    repeater: AtomicI32,
    unblocker: Mutex<Option<&'static (dyn Fn() + Sync)>>,
}

impl Seat {
    pub fn new() -> Arc<Seat> {
        Arc::new(Seat {
            bell: Bell::new(),
            is_asleep: AtomicBool::new(false),
            id: AtomicI32::new(0),
            call: AtomicU8::new(NOT_CALLING),
            repeater: AtomicI32::new(-1),
            unblocker: Mutex::new(None),
        })
    }

    /// A seat for the calling thread, which will be told of signals.
    pub fn for_main() -> Arc<Seat> {
        let seat = Seat::new();
        seat.occupy();
        MAIN.store(Arc::into_raw(seat.clone()).cast_mut(), SeqCst);
        seat
    }

    /// Makes it the calling thread's.
    pub fn occupy(&self) {
        // SAFETY: the call takes nothing.
        self.id.store(unsafe { libc::gettid() }, SeqCst);
    }

    /// The kernel's number for the thread, which must have been spawned.
    pub fn id(&self) -> i32 {
        loop {
            match self.id.load(SeqCst) {
                0 => std::thread::yield_now(),
                id => return id,
            }
        }
    }

    /// Lets `unblock` end what the thread does next.
    ///
    /// # Safety
    /// `end_call` must follow, while `how` still lives.
    pub unsafe fn begin_call(&self, how: Unblock) {
        match how {
            Unblock::Signal => self.call.store(CALLING, SeqCst),
            Unblock::Call(function) => {
                // SAFETY: the caller's promise.
                let function =
                    unsafe { std::mem::transmute::<&(dyn Fn() + Sync), &'static (dyn Fn() + Sync)>(function) };
                *lock::guard(&self.unblocker) = Some(function);
            }
            Unblock::Never => {}
        }
    }

    pub fn end_call(&self, how: Unblock) {
        match how {
            Unblock::Signal if self.call.compare_exchange(CALLING, NOT_CALLING, SeqCst, SeqCst).is_err() => {
                while self.call.compare_exchange(SIGNALLED, NOT_CALLING, SeqCst, SeqCst).is_err() {
                    std::thread::yield_now();
                }
                // SAFETY: the call takes only an integer. A signal that is still on its way arrives as it returns.
                unsafe { libc::syscall(libc::SYS_timer_delete, self.repeater.load(SeqCst)) };
            }
            Unblock::Call(_) => *lock::guard(&self.unblocker) = None,
            _ => {}
        }
    }

    /// Ends the thread's blocking call, if it is in one.
    pub fn unblock(&self) {
        self.signal_call();
        if let Some(function) = *lock::guard(&self.unblocker) {
            function();
        }
    }

    /// Safe in a signal handler.
    fn signal_call(&self) {
        if self.call.compare_exchange(CALLING, BEING_SIGNALLED, SeqCst, SeqCst).is_err() {
            return;
        }
        let [it_value, it_interval] = [Duration::from_nanos(1), SIGNAL_INTERVAL].map(crate::syscall::timespec);
        let (schedule, id, mut repeater) = (libc::itimerspec { it_interval, it_value }, self.id.load(SeqCst), -1i32);
        // SAFETY: all zeroes is a valid event, and the pointers are to locals. The C library's own `timer_create`
        // is not allowed in a handler.
        unsafe {
            let mut event: libc::sigevent = std::mem::zeroed();
            (event.sigev_notify, event.sigev_signo) = (libc::SIGEV_THREAD_ID, UNBLOCKING_SIGNAL);
            event.sigev_notify_thread_id = id;
            if libc::syscall(libc::SYS_timer_create, libc::CLOCK_MONOTONIC, &raw const event, &raw mut repeater) != 0 {
                libc::syscall(libc::SYS_tgkill, libc::getpid(), id, UNBLOCKING_SIGNAL);
            }
            self.repeater.store(repeater, SeqCst);
            self.call.store(SIGNALLED, SeqCst);
            // If the call has ended meanwhile, the timer is gone and this does nothing.
            libc::syscall(libc::SYS_timer_settime, repeater, 0, &raw const schedule, 0usize);
        }
    }
}

pub(super) fn main() -> Option<&'static Seat> {
    // SAFETY: the pointer holds a count that is never given up.
    unsafe { MAIN.load(SeqCst).as_ref() }
}

/// Gets the main thread out of whatever it waits for. Safe in a signal handler.
pub fn alert_main() {
    if let Some(seat) = main() {
        seat.bell.ring(lock::ALERTED);
        seat.signal_call();
        timer::unblock_main();
    }
}
