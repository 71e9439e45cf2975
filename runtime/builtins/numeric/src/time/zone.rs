//! The system's time zone, as the C library reads it from `TZ` and the zone database.

use super::calendar::CYCLE;
use super::divide;
use crate::number::Int;
use std::cell::RefCell;
use std::ffi::{CStr, OsString};
use tancho_vm::{Array, Encoding, Str, Value, ruby};

// SAFETY: this is libc's signature, and one thread changes the environment.
unsafe extern "C" {
    safe fn tzset();
}

pub struct Rule {
    pub offset: i64,
    pub is_dst: bool,
    pub name: Str,
}

/// `tzset` looks at files, so it runs only when `TZ` has changed.
fn follow_environment() {
    thread_local!(static LOADED: RefCell<Option<Option<OsString>>> = const { RefCell::new(None) });
    let wanted = Some(std::env::var_os("TZ"));
    LOADED.with_borrow_mut(|loaded| {
        if *loaded != wanted {
            *loaded = wanted;
            tzset();
        }
    });
}

pub fn rule_at(seconds: Value) -> Rule {
    const FAR: i64 = 10 * CYCLE;
    // Far from today only a zone's first or last rule applies, so an equivalent year will do.
    let seconds = seconds.as_fixnum().filter(|seconds| seconds.abs() < FAR).unwrap_or_else(|| {
        divide(seconds, CYCLE).1 + if Int::of(seconds).is_some_and(Int::is_negative) { -FAR } else { FAR }
    });
    follow_environment();
    // SAFETY: all zeros is a valid `tm`, and the name that `localtime_r` leaves in it is a C string.
    let (fields, name) = unsafe {
        let mut fields: libc::tm = std::mem::zeroed();
        libc::localtime_r(&seconds, &mut fields);
        (fields, if fields.tm_zone.is_null() { c"UTC" } else { CStr::from_ptr(fields.tm_zone) }.to_bytes())
    };
    let name = Str::new(name, if name.is_ascii() { Encoding::US_ASCII } else { Encoding::locale() });
    Rule { offset: fields.tm_gmtoff, is_dst: fields.tm_isdst > 0, name }
}

/// The offset and whether it is daylight saving time.
#[ruby("Primitive.time_system_rule")]
fn system_rule(_: Value, seconds: Int) -> Array {
    let rule = rule_at(seconds.value());
    Array::pair(rule.offset, rule.is_dst)
}
