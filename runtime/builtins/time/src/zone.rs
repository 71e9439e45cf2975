//! The system's time zone, as the C library reads it from `TZ` and the zone database.

use super::calendar::CYCLE;
use super::divide;
use std::cell::{Cell, RefCell};
use std::ffi::{CStr, CString};
use std::ptr::NonNull;
use tancho_numeric::Int;
use tancho_vm::{Array, Encoding, Str, Value, ruby};

// SAFETY: this is libc's signature. It takes its own lock, and the environment can be read at any time.
unsafe extern "C" {
    safe fn tzset();
}

pub struct Rule {
    pub offset: i64,
    pub is_dst: bool,
    pub name: Str,
}

/// What the C library said last. `Time.now` tends to ask about one second many times.
#[derive(Default)]
struct Answer {
    seconds: Option<i64>,
    offset: i64,
    is_dst: bool,
    name: Vec<u8>,
}

tancho_vm::shared! {
    static LOADED_ZONE: RefCell<Option<Option<CString>>> = const { RefCell::new(None) };
    static COUNTS_LEAP_SECONDS: Cell<bool> = const { Cell::new(false) };
    static LAST_ANSWER: RefCell<Answer> = RefCell::default();
}

/// `tzset` looks at files, so it runs only when `TZ` has changed.
pub fn follow_environment() {
    // SAFETY: a variable is a C string, which is never freed.
    let wanted = unsafe { NonNull::new(libc::getenv(c"TZ".as_ptr())).map(|zone| CStr::from_ptr(zone.as_ptr())) };
    LOADED_ZONE.with_borrow_mut(|loaded| {
        if loaded.as_ref().map(Option::as_deref) != Some(wanted) {
            *loaded = Some(wanted.map(CString::from));
            LAST_ANSWER.take();
            tzset();
            COUNTS_LEAP_SECONDS.set(ask_leap(i32::MAX.into()).count != 0);
        }
    });
}

fn ask(seconds: i64, answer: &mut Answer) {
    // SAFETY: all zeros is a valid `tm`, and the name that `localtime_r` leaves in it is a C string.
    let (fields, name) = unsafe {
        let mut fields: libc::tm = std::mem::zeroed();
        libc::localtime_r(&seconds, &mut fields);
        (fields, if fields.tm_zone.is_null() { c"UTC" } else { CStr::from_ptr(fields.tm_zone) }.to_bytes())
    };
    (answer.seconds, answer.offset, answer.is_dst) = (Some(seconds), fields.tm_gmtoff, fields.tm_isdst > 0);
    name.clone_into(&mut answer.name);
}

/// The leap seconds that a count since the epoch includes. Only the zones under "right/" have any.
#[derive(Clone, Copy, Default)]
pub struct Leap {
    pub count: i64,
    /// Whether this second is the latest of them, which is the 60th of its minute.
    pub is_now: bool,
}

fn ask_leap(seconds: i64) -> Leap {
    // SAFETY: all zeros is a valid `tm`.
    let fields = unsafe {
        let mut fields: libc::tm = std::mem::zeroed();
        libc::gmtime_r(&seconds, &mut fields);
        fields
    };
    let clock = i64::from(fields.tm_min * 60 + fields.tm_sec.min(59));
    Leap { count: (seconds - clock).rem_euclid(3600), is_now: fields.tm_sec == 60 }
}

/// This is asked for every Time, so it goes by the zone that was last loaded.
pub fn leap_at(seconds: Value) -> Leap {
    if LOADED_ZONE.with_borrow(Option::is_none) {
        follow_environment();
    }
    if !COUNTS_LEAP_SECONDS.get() || Int::of(seconds).is_none_or(Int::is_negative) {
        return Leap::default();
    }
    ask_leap(seconds.as_fixnum().unwrap_or(CYCLE).min(CYCLE))
}

pub fn rule_at(seconds: Value) -> Rule {
    const FAR: i64 = 10 * CYCLE;
    // Far from today only a zone's first or last rule applies, so an equivalent year will do.
    let seconds = seconds.as_fixnum().filter(|seconds| seconds.abs() < FAR).unwrap_or_else(|| {
        divide(seconds, CYCLE).1 + if Int::of(seconds).is_some_and(Int::is_negative) { -FAR } else { FAR }
    });
    follow_environment();
    LAST_ANSWER.with_borrow_mut(|answer| {
        if answer.seconds != Some(seconds) {
            ask(seconds, answer);
        }
        let encoding = if answer.name.is_ascii() { Encoding::US_ASCII } else { Encoding::locale() };
        Rule { offset: answer.offset, is_dst: answer.is_dst, name: Str::new(&answer.name, encoding) }
    })
}

/// The offset and whether it is daylight saving time.
#[ruby("Primitive::Times.system_rule")]
fn system_rule(_: Value, seconds: Int) -> Array {
    let rule = rule_at(seconds.value());
    Array::pair(rule.offset, rule.is_dst)
}
