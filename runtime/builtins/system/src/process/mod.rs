//! Processes: clocks, children, limits and accounts.

mod clock;

use tancho_vm::{Value, class, globals, id, ruby, send};

pub fn init() {
    crate::define_integers(
        *class::PROCESS,
        &crate::named!(CLOCK_REALTIME CLOCK_MONOTONIC CLOCK_PROCESS_CPUTIME_ID CLOCK_THREAD_CPUTIME_ID CLOCK_MONOTONIC_RAW WNOHANG WUNTRACED),
    );
    globals::define_virtual("$$", || Ok(pid(Value::NIL).into()), None);
    globals::define_virtual("$?", || send(class::PROCESS, id!("last_status"), &[]), None);
}

#[ruby("Process#pid", module_function)]
fn pid(_: Value) -> i64 {
    std::process::id().into()
}
