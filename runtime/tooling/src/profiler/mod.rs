//! A profiler of whole stacks, by the clock on the wall: callers, total time, threads and waiting.
//!
//! A stack can be read only where its thread polls for interrupts or gives up the lock. At each such moment, the
//! ticks that have passed since the thread's last one are charged to its stack.

mod flame_graph;
mod profile;
mod recording;
mod speedscope;
mod summary;

pub use profile::Profile;
pub use recording::{start, stop};

use std::time::Duration;
use tancho_vm::{Gc, Keywords, R, Str, Value, bail, class, id, ruby};

pub const DEFAULT_INTERVAL: Duration = Duration::from_millis(1);

#[ruby("Tancho::Profiler.start", library = "tancho")]
fn start_from_ruby(_: Value, keywords: Keywords) -> R<()> {
    let [interval] = keywords.only([id!("interval")])?;
    let seconds = interval.map_or(Ok(DEFAULT_INTERVAL.as_secs_f64()), Value::to_f64)?;
    if !(0.0001..=60.0).contains(&seconds) {
        bail!(ARGUMENT_ERROR, "the interval must be from 0.0001 to 60 seconds");
    }
    start(Duration::from_secs_f64(seconds))
}

#[ruby("Tancho::Profiler.stop", library = "tancho")]
fn stop_from_ruby(_: Value) -> R<Gc<Profile>> {
    let Some(profile) = stop() else { bail!(RUNTIME_ERROR, "the profiler is not running") };
    Ok(Gc::new(class::expect("Tancho::Profiler::Profile"), profile))
}

#[ruby("Tancho::Profiler.running?", library = "tancho")]
fn is_running(_: Value) -> bool {
    recording::is_running()
}

#[ruby("Tancho::Profiler::Profile#to_s", library = "tancho")]
fn to_s(this: Gc<Profile>) -> String {
    this.summary()
}

#[ruby("Tancho::Profiler::Profile#to_speedscope", library = "tancho")]
fn to_speedscope(this: Gc<Profile>) -> String {
    this.speedscope()
}

#[ruby("Tancho::Profiler::Profile#to_html", library = "tancho")]
fn to_html(this: Gc<Profile>) -> String {
    this.page()
}

#[ruby("Primitive::Profiles.text_for", library = "tancho")]
fn text_for(_: Value, profile: Gc<Profile>, path: Str) -> String {
    profile.text_for(std::path::Path::new(&*path.to_text()))
}
