//! What is said before the process ends of a fault in Tancho or in an extension.

use std::ffi::{CStr, c_int, c_void};
use std::io::{Write, stderr};
use tancho_vm::{backtrace, context, frame, vm};

/// The exit status for a fault in Tancho itself.
const INTERNAL_FAULT: i32 = 70;
const FAULTS: [(c_int, &str); 5] = [
    (libc::SIGSEGV, "segmentation fault"),
    (libc::SIGBUS, "bus error"),
    (libc::SIGILL, "illegal instruction"),
    (libc::SIGFPE, "arithmetic fault"),
    (libc::SIGABRT, "aborted"),
];
const MOST_LINES: usize = 200;
/// The fault may have left a lock taken that the report needs.
const SECONDS_TO_REPORT: u32 = 5;

pub fn install() {
    std::panic::set_hook(Box::new(report_panic));
    // SAFETY: the handler has the signature that `SA_SIGINFO` asks for.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        action.sa_sigaction = report_signal as *const () as usize;
        action.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK | libc::SA_RESETHAND | libc::SA_NODEFER;
        FAULTS.iter().for_each(|&(signal, _)| _ = libc::sigaction(signal, &action, std::ptr::null_mut()));
    }
}

/// The least doubtful parts come first, as the VM's state may be damaged.
fn report(headline: std::fmt::Arguments) {
    // The VM's state belongs to the thread with the lock.
    let has_lock = context::is_running_here();
    if has_lock {
        (vm().hooks.flush_output)();
    }
    _ = writeln!(stderr(), "tancho: {headline}");
    let extensions = tancho_capi::loaded();
    if !extensions.is_empty() {
        _ = writeln!(stderr(), "C extensions:");
        extensions.iter().for_each(|path| _ = writeln!(stderr(), "  {}", path.display()));
    }
    if !has_lock {
        _ = writeln!(stderr(), "The thread was not running Ruby code.");
        return;
    }
    _ = writeln!(stderr(), "Ruby backtrace:");
    for line in backtrace::lines(frame::locations(vm().frame)).take(MOST_LINES) {
        _ = stderr().write_all(&[b"  ", &line.to_bytes()[..], b"\n"].concat());
    }
}

fn report_panic(panic: &std::panic::PanicHookInfo) {
    #[cfg(feature = "jit")]
    if tancho_jit::is_catching_panics() {
        return;
    }
    report(format_args!("internal fault (a bug in Tancho, not in your program): {panic}"));
    let backtrace = std::backtrace::Backtrace::capture();
    if backtrace.status() == std::backtrace::BacktraceStatus::Captured {
        _ = writeln!(stderr(), "{backtrace}");
    }
    std::process::exit(INTERNAL_FAULT);
}

/// The file of the code that was running.
fn faulting_file(registers: &libc::ucontext_t) -> Option<&CStr> {
    #[cfg(target_arch = "x86_64")]
    let address = registers.uc_mcontext.gregs[libc::REG_RIP as usize];
    #[cfg(target_arch = "aarch64")]
    let address = registers.uc_mcontext.pc;
    // SAFETY: any address may be asked about, and the name lives as long as its library.
    unsafe {
        let mut found: libc::Dl_info = std::mem::zeroed();
        (libc::dladdr(address as *const c_void, &mut found) != 0).then(|| CStr::from_ptr(found.dli_fname))
    }
}

extern "C" fn report_signal(signal: c_int, _: *mut libc::siginfo_t, registers: &libc::ucontext_t) {
    // SAFETY: these only set signals' defaults, and a timer.
    unsafe {
        FAULTS.iter().map(|fault| fault.0).chain([libc::SIGALRM]).for_each(|it| _ = libc::signal(it, libc::SIG_DFL));
        libc::alarm(SECONDS_TO_REPORT);
    }
    // A handler's own stack is small.
    tancho_frontend::with_large_stack(|_| {
        let kind = FAULTS.iter().find(|fault| fault.0 == signal).map_or("fault", |fault| fault.1);
        let place = faulting_file(registers).map(|file| format!(" in {}", file.to_string_lossy())).unwrap_or_default();
        report(format_args!("{kind}{place}"));
    });
    // SAFETY: the signal now ends the process, as it would have.
    unsafe { libc::raise(signal) };
}
