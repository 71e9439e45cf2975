//! Catching signals. The handler only counts them; the main thread runs the traps at its next poll.

use super::native;
use crate::errno;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::SeqCst};
use tancho_vm::{Hash, Id, R, Str, Value, id, interrupt, primitive, ruby, send};

const SIGNAL_COUNT: usize = 65;
/// These raise an exception, unless they are trapped.
const RAISING: [i32; 7] =
    [libc::SIGINT, libc::SIGHUP, libc::SIGTERM, libc::SIGALRM, libc::SIGUSR1, libc::SIGUSR2, libc::SIGQUIT];

static ANY_PENDING: AtomicBool = AtomicBool::new(false);
static PENDING: [AtomicU32; SIGNAL_COUNT] = [const { AtomicU32::new(0) }; _];

extern "C" fn count_signal(number: i32) {
    if let Some(count) = PENDING.get(number as usize) {
        count.fetch_add(1, SeqCst);
        ANY_PENDING.store(true, SeqCst);
        interrupt::request();
        let interrupted = errno::last();
        native::alert_main();
        errno::set(interrupted);
    }
}

/// Unlike `SIG_IGN`, this is not inherited by the programs that the process runs.
extern "C" fn drop_signal(_: i32) {}

fn address(handler: extern "C" fn(i32)) -> libc::sighandler_t {
    handler as libc::sighandler_t
}

/// Returns the previous handler, unless the system refuses. System calls are not restarted.
fn install(number: i32, handler: libc::sighandler_t) -> Option<libc::sighandler_t> {
    // SAFETY: all zeroes is an action without flags, and our handlers make only calls that are safe in one.
    unsafe {
        let (mut action, mut previous): (libc::sigaction, libc::sigaction) = std::mem::zeroed();
        action.sa_sigaction = handler;
        (libc::sigaction(number, &action, &mut previous) == 0).then_some(previous.sa_sigaction)
    }
}

pub fn init() {
    for number in RAISING {
        if install(number, address(count_signal)) == Some(libc::SIG_IGN) {
            install(number, libc::SIG_IGN);
        }
    }
    install(libc::SIGPIPE, address(drop_signal));
    install(native::UNBLOCKING_SIGNAL, address(drop_signal));
    // SAFETY: all zeroes is the empty set. The parent's mask is inherited, but is not meant for this program.
    unsafe { libc::pthread_sigmask(libc::SIG_SETMASK, &std::mem::zeroed(), std::ptr::null_mut()) };
}

pub fn is_pending() -> bool {
    ANY_PENDING.load(SeqCst)
}

pub fn discard_pending() {
    ANY_PENDING.store(false, SeqCst);
    PENDING.iter().for_each(|count| count.store(0, SeqCst));
}

pub fn deliver_pending() -> R<()> {
    while ANY_PENDING.swap(false, SeqCst) {
        let take_one = |count: &AtomicU32| count.fetch_update(SeqCst, SeqCst, |count| count.checked_sub(1)).is_ok();
        let Some(number) = PENDING.iter().position(take_one) else { continue };
        if PENDING.iter().any(|count| count.load(SeqCst) > 0) {
            ANY_PENDING.store(true, SeqCst);
        }
        send(primitive!(Signals), id!("deliver"), &[number.into()]).inspect_err(|_| interrupt::request())?;
    }
    Ok(())
}

/// `action` is `:catch`, `:ignore`, `:system` or `:default`. Returns the name that `trap` gives the previous
/// handler, or false if the system refuses.
#[ruby("Primitive::Signals.install")]
fn set_action(_: Value, number: i64, action: Id) -> Value {
    let Ok(number) = i32::try_from(number) else { return Value::FALSE };
    let handler = match &*action.bytes() {
        b"catch" => address(count_signal),
        b"ignore" => libc::SIG_IGN,
        b"default" if RAISING.contains(&number) => address(count_signal),
        b"default" if number == libc::SIGPIPE => address(drop_signal),
        _ => libc::SIG_DFL,
    };
    install(number, handler).map_or(Value::FALSE, |previous| match previous {
        libc::SIG_IGN => "IGNORE".into(),
        libc::SIG_DFL if number != libc::SIGCHLD => "SYSTEM_DEFAULT".into(),
        _ if previous == address(drop_signal) => Value::NIL,
        _ => "DEFAULT".into(),
    })
}

/// Where two names share a number, the usual one is first.
#[ruby("Signal.list")]
fn list(_: Value) -> R<Hash> {
    let usual = crate::named!(
        SIGHUP SIGINT SIGQUIT SIGILL SIGTRAP SIGABRT SIGIOT SIGFPE SIGKILL SIGBUS SIGSEGV SIGSYS SIGPIPE SIGALRM SIGTERM
        SIGURG SIGSTOP SIGTSTP SIGCONT SIGCHLD SIGTTIN SIGTTOU SIGIO SIGXCPU SIGXFSZ SIGVTALRM SIGPROF SIGWINCH SIGUSR1
        SIGUSR2 SIGPWR SIGPOLL
    );
    let names = Hash::new();
    for (name, number) in [("SIGEXIT", 0)].into_iter().chain(usual).chain([("SIGCLD", libc::SIGCHLD.into())]) {
        names.insert(Str::ascii(&name["SIG".len()..]), number)?;
    }
    Ok(names)
}
