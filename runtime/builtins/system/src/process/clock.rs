//! The system's clocks.

use crate::errno;
use crate::syscall::Int;
use tancho_vm::builtin::FromValue;
use tancho_vm::{Id, R, Value, bail, ruby};

/// The clock that a Symbol stands for, and the resolution in nanoseconds to which it is rounded.
fn named_clock(name: Id) -> Option<(libc::clockid_t, i64)> {
    Some(match &*name.bytes() {
        b"CLOCK_REALTIME" => (libc::CLOCK_REALTIME, 1),
        b"CLOCK_MONOTONIC" => (libc::CLOCK_MONOTONIC, 1),
        b"CLOCK_PROCESS_CPUTIME_ID" => (libc::CLOCK_PROCESS_CPUTIME_ID, 1),
        b"CLOCK_THREAD_CPUTIME_ID" => (libc::CLOCK_THREAD_CPUTIME_ID, 1),
        b"GETTIMEOFDAY_BASED_CLOCK_REALTIME" => (libc::CLOCK_REALTIME, 1_000),
        b"TIME_BASED_CLOCK_REALTIME" => (libc::CLOCK_REALTIME, 1_000_000_000),
        b"TIMES_BASED_CLOCK_MONOTONIC" => (libc::CLOCK_MONOTONIC, 10_000_000),
        b"GETRUSAGE_BASED_CLOCK_PROCESS_CPUTIME_ID" | b"CLOCK_BASED_CLOCK_PROCESS_CPUTIME_ID" => {
            (libc::CLOCK_PROCESS_CPUTIME_ID, 1_000)
        }
        b"TIMES_BASED_CLOCK_PROCESS_CPUTIME_ID" => (libc::CLOCK_PROCESS_CPUTIME_ID, 10_000_000),
        _ => return None,
    })
}

type Query = unsafe extern "C" fn(libc::clockid_t, *mut libc::timespec) -> i32;

/// The answer in nanoseconds, and the clock's rounding.
fn ask(query: Query, function: &str, clock: Value) -> R<(i64, i64)> {
    let known = match clock.as_symbol() {
        Some(name) => named_clock(name),
        None => Some((Int::from_value(clock)?.0 as libc::clockid_t, 1)),
    };
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    match known {
        // SAFETY: the call fills the structure.
        Some((id, step)) if unsafe { query(id, &mut time) } == 0 => {
            Ok((time.tv_sec * 1_000_000_000 + time.tv_nsec, step))
        }
        _ => Err(errno::raise(libc::EINVAL, format!("{function}({})", clock.inspect()?), "")),
    }
}

fn in_unit(nanos: i64, unit: Option<Value>) -> R {
    let Some(unit) = unit.and_then(Value::non_nil) else { return Ok((nanos as f64 / 1e9).into()) };
    Ok(match unit.as_symbol().map(|name| name.bytes()).as_deref().unwrap_or_default() {
        b"float_second" => (nanos as f64 / 1e9).into(),
        b"float_millisecond" => (nanos as f64 / 1e6).into(),
        b"float_microsecond" => (nanos as f64 / 1e3).into(),
        b"second" => (nanos / 1_000_000_000).into(),
        b"millisecond" => (nanos / 1_000_000).into(),
        b"microsecond" => (nanos / 1_000).into(),
        b"nanosecond" => nanos.into(),
        _ => bail!(ARGUMENT_ERROR, "unexpected unit: {}", unit.to_s()?),
    })
}

#[ruby("Process#clock_gettime", module_function)]
fn time(_: Value, clock: Value, unit: Option<Value>) -> R {
    let (nanos, step) = ask(libc::clock_gettime, "clock_gettime", clock)?;
    in_unit(nanos - nanos % step, unit)
}

#[ruby("Process#clock_getres", module_function)]
fn resolution(_: Value, clock: Value, unit: Option<Value>) -> R {
    let (nanos, step) = ask(libc::clock_getres, "clock_getres", clock)?;
    let nanos = nanos.max(step);
    if unit == Some(tancho_vm::id!("hertz").into()) { Ok((1e9 / nanos as f64).into()) } else { in_unit(nanos, unit) }
}
