//! The clock, the calendar and the system's zones, for the prelude's Time.

use std::time::{SystemTime, UNIX_EPOCH};
use tancho_vm::{Value, ruby};

/// Nanoseconds since the epoch.
#[ruby("Primitive.time_now")]
fn now(_: Value) -> i128 {
    match SystemTime::now().duration_since(UNIX_EPOCH) {
        Ok(after) => after.as_nanos() as i128,
        Err(before) => -(before.duration().as_nanos() as i128),
    }
}
