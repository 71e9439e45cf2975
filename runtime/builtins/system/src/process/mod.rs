//! Processes: clocks, children, limits and accounts.

mod accounts;
mod children;
mod clock;
mod configuration;
mod launch;
mod resources;
mod title;
mod vfork;

use std::sync::Once;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use tancho_vm::class::{self, constants};
use tancho_vm::{Body, Id, Value, Visibility, globals, id, primitive, ruby, send};

pub fn init() {
    let portable = crate::named!(
        CLOCK_REALTIME CLOCK_MONOTONIC CLOCK_PROCESS_CPUTIME_ID CLOCK_THREAD_CPUTIME_ID CLOCK_MONOTONIC_RAW
        WNOHANG WUNTRACED PRIO_PROCESS PRIO_PGRP PRIO_USER RLIMIT_AS RLIMIT_CORE RLIMIT_CPU RLIMIT_DATA RLIMIT_FSIZE
        RLIMIT_MEMLOCK RLIMIT_NOFILE RLIMIT_NPROC RLIMIT_RSS RLIMIT_STACK
    );
    crate::define_integers(*class::PROCESS, &portable);
    #[cfg(target_os = "linux")]
    crate::define_integers(
        *class::PROCESS,
        &crate::named!(
            CLOCK_BOOTTIME CLOCK_BOOTTIME_ALARM CLOCK_MONOTONIC_COARSE CLOCK_REALTIME_ALARM CLOCK_REALTIME_COARSE
            CLOCK_TAI RLIMIT_MSGQUEUE RLIMIT_NICE RLIMIT_RTPRIO RLIMIT_RTTIME RLIMIT_SIGPENDING
        ),
    );
    for name in ["RLIM_INFINITY", "RLIM_SAVED_CUR", "RLIM_SAVED_MAX"] {
        constants::define(*class::PROCESS, Id::new(name), libc::RLIM_INFINITY.into());
    }
    class::define("Process::Status", class::OBJECT).metaclass().define(id!("new"), Body::Undefined, Visibility::Public);
    globals::define_virtual("$$", || Ok(pid(Value::NIL).into()), None);
    globals::define_virtual("$?", || send(primitive!(Processes), id!("last_status"), &[]), None);
}

/// Loggers ask for every line, so it is kept until a fork, whoever makes that.
#[ruby("Process#pid", module_function)]
fn pid(_: Value) -> i64 {
    static KNOWN: AtomicU32 = AtomicU32::new(0);
    static WATCHING: Once = Once::new();
    extern "C" fn forget() {
        KNOWN.store(0, Relaxed);
    }
    if KNOWN.load(Relaxed) == 0 {
        // SAFETY: the handler only stores a word.
        WATCHING.call_once(|| _ = unsafe { libc::pthread_atfork(None, None, Some(forget)) });
        KNOWN.store(std::process::id(), Relaxed);
    }
    KNOWN.load(Relaxed).into()
}
