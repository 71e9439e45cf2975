//! Interrupts each Ruby thread as it uses processor time, and notes where it was.
//!
//! The signal may arrive between any two machine instructions, when `vm().frame` is stale or half written. So the
//! handler only copies words into a ring. What they point to is checked later, against the heap.

use crate::ir::OriginId;
use std::io;
use std::mem::offset_of;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use std::time::Duration;
use tancho_vm::frame::Frame;
use tancho_vm::{context, heap, vm};

/// The kernel rounds this up to its tick, which is 1 to 10 ms.
const INTERVAL_NANOSECONDS: i64 = 1_000_000;
/// Each collection empties the ring. Its pages cost nothing until they are used.
const RING_SAMPLES: usize = 1 << 20;

#[derive(Clone, Copy)]
pub struct Sample {
    pub program_counter: usize,
    pub helper_call: HelperCall,
    /// `Link::place` of the innermost activation, and `Frame::code` in case it is an interpreted one.
    pub place: usize,
    pub code: usize,
    pub is_collecting: bool,
    pub is_compiling: bool,
}

struct Ring {
    samples: *mut Sample,
    written: AtomicUsize,
    read: AtomicUsize,
}

// SAFETY: only the thread with the lock uses the ring. Its signal handler writes only slots that have been read.
unsafe impl Send for Ring {}
unsafe impl Sync for Ring {}

static RING: OnceLock<Ring> = OnceLock::new();
/// The processor time of the sampled threads that have ended.
static ENDED_NANOSECONDS: AtomicU64 = AtomicU64::new(0);
static IS_COMPILING: AtomicBool = AtomicBool::new(false);
static HELPER_CALL: AtomicU64 = AtomicU64::new(0);

/// While it lives, samples count as the compiler's.
pub struct Compiling(());

impl Compiling {
    pub fn start() -> Compiling {
        IS_COMPILING.store(true, Release);
        Compiling(())
    }
}

impl Drop for Compiling {
    fn drop(&mut self) {
        IS_COMPILING.store(false, Release);
    }
}

/// A call from compiled code to a helper that has no activation. Profiled code stores this for the call's duration.
#[derive(Clone, Copy)]
pub struct HelperCall(pub u64);

impl HelperCall {
    const ADDRESS_BITS: u32 = 48;
    pub const NONE: HelperCall = HelperCall(0);

    pub fn new(unit: u64, origin: OriginId) -> HelperCall {
        HelperCall(unit | u64::from(u16::try_from(origin.0).unwrap_or(0)) << HelperCall::ADDRESS_BITS)
    }

    pub fn slot_address() -> u64 {
        HELPER_CALL.as_ptr() as u64
    }

    pub fn unit(self) -> usize {
        (self.0 & ((1 << HelperCall::ADDRESS_BITS) - 1)) as usize
    }

    pub fn origin(self) -> OriginId {
        OriginId((self.0 >> HelperCall::ADDRESS_BITS) as u32)
    }
}

extern "C" fn take_sample(_: i32, _: *mut libc::siginfo_t, context: *mut libc::c_void) {
    let Some(ring) = RING.get().filter(|_| context::is_running_here()) else { return };
    let written = ring.written.load(Relaxed);
    if written - ring.read.load(Acquire) == RING_SAMPLES {
        return;
    }
    // SAFETY: the kernel passes a context. Even a stale frame lies in a stack that is mapped, and not at its very
    // end. The slot is within the ring.
    unsafe {
        let registers = &(*context.cast::<libc::ucontext_t>()).uc_mcontext;
        #[cfg(target_arch = "x86_64")]
        let program_counter = registers.gregs[libc::REG_RIP as usize] as usize;
        #[cfg(target_arch = "aarch64")]
        let program_counter = registers.pc as usize;
        let frame = (&raw const vm().frame).read_volatile();
        let word = |offset| if frame.is_null() { 0 } else { frame.byte_add(offset).cast::<usize>().read_volatile() };
        ring.samples.add(written % RING_SAMPLES).write(Sample {
            program_counter,
            helper_call: HelperCall(HELPER_CALL.load(Relaxed)),
            place: word(offset_of!(Frame, link.place)),
            code: word(offset_of!(Frame, code)),
            is_collecting: heap::IS_COLLECTING.load(Relaxed),
            is_compiling: IS_COMPILING.load(Relaxed),
        });
    }
    ring.written.store(written + 1, Release);
}

pub struct Sampler {
    timer: libc::timer_t,
    process: u32,
    started: Duration,
}

fn check(status: i32) -> io::Result<()> {
    if status == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}

fn thread_time() -> Duration {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the pointer is to a local.
    unsafe { libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, &mut time) };
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}

impl Sampler {
    pub fn start() -> io::Result<Sampler> {
        RING.get_or_init(|| {
            let samples = Box::leak(Box::<[Sample]>::new_uninit_slice(RING_SAMPLES)).as_mut_ptr().cast();
            Ring { samples, written: AtomicUsize::new(0), read: AtomicUsize::new(0) }
        });
        // SAFETY: all zeroes is a valid action, and the handler only reads memory and fills the ring.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            action.sa_sigaction = take_sample as *const () as usize;
            action.sa_flags = libc::SA_SIGINFO | libc::SA_RESTART;
            check(libc::sigaction(libc::SIGPROF, &action, std::ptr::null_mut()))?;
        }
        context::AROUND_THREAD.set(|run| {
            let sampler = Sampler::of_this_thread();
            run();
            let time = sampler.ok().and_then(|sampler| sampler.stop_timer()).unwrap_or_default();
            ENDED_NANOSECONDS.fetch_add(time.as_nanos() as u64, Relaxed);
        });
        Sampler::of_this_thread()
    }

    fn of_this_thread() -> io::Result<Sampler> {
        let interval = libc::timespec { tv_sec: 0, tv_nsec: INTERVAL_NANOSECONDS };
        let schedule = libc::itimerspec { it_interval: interval, it_value: interval };
        let mut timer = std::ptr::null_mut();
        // SAFETY: all zeroes is a valid event, and the pointers are to locals.
        unsafe {
            let mut event: libc::sigevent = std::mem::zeroed();
            event.sigev_notify = libc::SIGEV_THREAD_ID;
            event.sigev_signo = libc::SIGPROF;
            event.sigev_notify_thread_id = libc::gettid();
            check(libc::timer_create(libc::CLOCK_THREAD_CPUTIME_ID, &mut event, &mut timer))?;
            check(libc::timer_settime(timer, 0, &schedule, std::ptr::null_mut()))?;
        }
        Ok(Sampler { timer, process: std::process::id(), started: thread_time() })
    }

    /// The samples taken since the last call.
    pub fn drain(&self) -> impl Iterator<Item = Sample> {
        std::iter::from_fn(|| {
            let ring = RING.get()?;
            let read = Some(ring.read.load(Relaxed)).filter(|&read| read < ring.written.load(Acquire))?;
            // SAFETY: the handler has filled the slot, and leaves it alone until `read` has passed it.
            let sample = unsafe { ring.samples.add(read % RING_SAMPLES).read() };
            ring.read.store(read + 1, Release);
            Some(sample)
        })
    }

    /// The processor time that was sampled. `None` in a child process, which does not inherit the timer.
    pub fn stop(&self) -> Option<Duration> {
        Some(self.stop_timer()? + Duration::from_nanos(ENDED_NANOSECONDS.load(Relaxed)))
    }

    fn stop_timer(&self) -> Option<Duration> {
        (self.process == std::process::id()).then(|| {
            // SAFETY: this process made the timer.
            unsafe { libc::timer_delete(self.timer) };
            thread_time() - self.started
        })
    }
}
