//! Limits, priorities and the time used.

use crate::errno;
use crate::syscall::{Int, outcome};
use tancho_vm::{Array, R, Value, bail, ruby};

fn amount(value: Value) -> R<libc::rlim_t> {
    match value.to_integer()?.as_bigint().map(libc::rlim_t::try_from) {
        Some(Ok(amount)) => Ok(amount),
        _ if value.is_fixnum() => Ok(value.to_i64()? as libc::rlim_t),
        _ => bail!(RANGE_ERROR, "bignum too big to convert into 'unsigned long'"),
    }
}

pub fn limit(soft: Value, hard: Value) -> R<libc::rlimit> {
    Ok(libc::rlimit { rlim_cur: amount(soft)?, rlim_max: amount(hard)? })
}

#[ruby("Primitive::Sys.getrlimit")]
fn get_limit(_: Value, resource: Int) -> Value {
    let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: the call fills the structure.
    match outcome(unsafe { libc::getrlimit(resource.0 as _, &mut limit) }) {
        0 => Array::pair(limit.rlim_cur, limit.rlim_max).value(),
        failure => failure.into(),
    }
}

#[ruby("Primitive::Sys.setrlimit")]
fn set_limit(_: Value, resource: Int, soft: Value, hard: Value) -> R<i64> {
    let limit = limit(soft, hard)?;
    // SAFETY: the call reads the structure.
    let result = outcome(unsafe { libc::setrlimit(resource.0 as _, &limit) });
    if result == 0 && resource.0 == libc::RLIMIT_AS as i32 {
        tancho_vm::heap::fit_address_space(limit.rlim_cur as usize);
    }
    Ok(result)
}

#[ruby("Process#getpriority", module_function)]
fn priority(_: Value, kind: Int, who: Int) -> R<i64> {
    errno::clear();
    // SAFETY: the call takes only integers.
    let priority = unsafe { libc::getpriority(kind.0 as _, who.0 as _) };
    match errno::last() {
        0 => Ok(priority.into()),
        number => Err(errno::raise(number, "getpriority", "")),
    }
}

/// User and system seconds, of this process and then of its children.
#[ruby("Primitive::Sys.times")]
fn times(_: Value) -> Array {
    let used = |who| {
        // SAFETY: the structure is all integers, and the call fills it.
        let usage = unsafe {
            let mut usage: libc::rusage = std::mem::zeroed();
            libc::getrusage(who, &mut usage);
            usage
        };
        [usage.ru_utime, usage.ru_stime].map(|time| time.tv_sec as f64 + time.tv_usec as f64 / 1e6)
    };
    [libc::RUSAGE_SELF, libc::RUSAGE_CHILDREN].into_iter().flat_map(used).collect()
}
