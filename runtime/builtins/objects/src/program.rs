//! The life of a program: its start, its `at_exit` handlers and its exit status.

use crate::kernel::roots;
use std::io::Write;
use tancho_frontend::Program;
use tancho_vm::unwind::Unwind;
use tancho_vm::{Code, Cref, R, Value, backtrace, call, class, id, prelude, primitive, ruby, send, try_send, vm};

pub use crate::kernel::source::{compile, default_options, set_string_literals};

/// Indexes `tancho_prelude::files()` and defines every core builtin. Call it after each crate's `init`.
pub fn load_prelude(files: &'static [prelude::File]) {
    prelude::install(files);
    crate::loading::install(files);
}

/// Runs the main script.
pub fn run(program: Program) -> R {
    backtrace::set_main_script(program.iseq.source.clone());
    call::enter(Code::new(program.iseq, Cref::top(), None, None), vm().main, Value::NIL, &[])
}

#[ruby("Primitive::Processes.at_exit")]
fn at_exit(_: Value, handler: Value) -> Value {
    roots().exit_handlers.push(handler);
    handler
}

static LAST_STEP: std::sync::OnceLock<fn()> = std::sync::OnceLock::new();

/// Has `step` run when the program, or a forked child, has run all of its Ruby code.
pub fn set_last_step(step: fn()) {
    LAST_STEP.get_or_init(|| step);
}

/// Shuts down after the program gave `result`, and returns the exit status. An uncaught signal ends the process.
#[must_use]
pub fn finish(result: R) -> i32 {
    let failure = exception_of(result);
    vm().current_error = failure.into();
    let mut outcome = failure;
    let mut run_handler = |result: R| {
        if let Some(exception) = exception_of(result) {
            vm().current_error = exception;
            outcome = Some(exception);
            report(exception);
        }
    };
    run_handler(try_send(primitive!(Signals), id!("run_exit_trap"), &[]).map(Value::from));
    while let Some(handler) = roots().exit_handlers.pop() {
        run_handler(send(handler, id!("call"), &[]));
    }
    _ = exception_of(try_send(primitive!(Threads), id!("terminate_all"), &[]).map(Value::from));
    failure.into_iter().for_each(report);
    _ = exception_of(try_send(primitive!(Collector), id!("run_all_finalizers"), &[]).map(Value::from));
    (vm().hooks.flush_output)();
    tancho_frontend::cache::flush();
    LAST_STEP.get().into_iter().for_each(|step| step());
    outcome.map_or(0, exit_status)
}

/// Ends a forked child, whose block raised `exception` unless that is nil.
#[ruby("Primitive::Processes.finish")]
fn finish_process(_: Value, exception: Value) {
    std::process::exit(finish(exception.non_nil().map_or(Ok(Value::NIL), |raised| Err(Unwind::Raise(raised).throw()))))
}

fn exception_of(result: R) -> Option<Value> {
    if let Unwind::Raise(exception) = result.err()?.take_at_stack_base() { Some(exception) } else { None }
}

fn report(exception: Value) {
    let is_broken_output = exception.is_a(class::SYSTEM_CALL_ERROR) && exception.ivar(id!("%signo")).is_fixnum();
    if exception.is_a(class::SYSTEM_EXIT) || exception.class() == *class::SIGNAL_EXCEPTION || is_broken_output {
        return;
    }
    if let Some(second) = exception_of(send(primitive!(Exceptions), id!("report"), &[exception])) {
        [exception, second].into_iter().for_each(report_plainly);
    }
}

/// For when the usual report fails. It runs no Ruby code.
fn report_plainly(exception: Value) {
    (vm().hooks.flush_output)();
    let message = exception.ivar(id!("%message")).cast::<tancho_vm::Str>().map(|text| text.to_string());
    let mut out = std::io::stderr();
    _ = writeln!(out, "{} ({})", message.unwrap_or_default(), exception.class());
    if let Some(frames) = exception.ivar(id!("%frames")).cast::<tancho_vm::Gc<backtrace::Backtrace>>() {
        frames.lines().for_each(|line| _ = writeln!(out, "\tfrom {}", line.to_s()));
    }
}

fn exit_status(exception: Value) -> i32 {
    if exception.is_a(class::SYSTEM_EXIT) {
        return exception.ivar(id!("%status")).as_fixnum().unwrap_or(0) as i32;
    }
    if let Some(signal) = exception.ivar(id!("%signo")).as_fixnum() {
        // SAFETY: these calls take no pointers.
        unsafe {
            libc::signal(signal as i32, libc::SIG_DFL);
            libc::raise(signal as i32);
        }
    }
    1
}

#[ruby("Kernel#exit!", module_function)]
fn exit_at_once(_: Value, status: Option<Value>) -> R<()> {
    let status = send(primitive!(Processes), id!("exit_code"), &[status.unwrap_or(Value::FALSE)])?.to_i64()?;
    // SAFETY: it takes no pointers, and does not return.
    unsafe { libc::_exit(status as i32) }
}
