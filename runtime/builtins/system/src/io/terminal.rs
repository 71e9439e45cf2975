//! Terminal settings, beneath `io/console`.

use crate::syscall::{Int, outcome};
use tancho_vm::{Gc, Id, R, Value, bail, class, ruby, trace_fields};

struct Settings(libc::termios);

trace_fields!(Settings {});

#[ruby("Primitive::Sys.tcgetattr")]
fn settings(_: Value, fd: Int) -> Value {
    // SAFETY: the structure is all integers, and the call fills it.
    unsafe {
        let mut settings = std::mem::zeroed();
        match outcome(libc::tcgetattr(fd.0, &mut settings)) {
            0 => Gc::new(class::OBJECT, Settings(settings)).value(),
            failure => failure.into(),
        }
    }
}

#[ruby("Primitive::Sys.tcsetattr")]
fn apply(_: Value, fd: Int, settings: Gc<Settings>) -> i64 {
    // SAFETY: the call reads the structure.
    outcome(unsafe { libc::tcsetattr(fd.0, libc::TCSANOW, &settings.0) })
}

#[ruby("Primitive::Sys.tcflush")]
fn discard(_: Value, fd: Int, input: bool, output: bool) -> i64 {
    let queues = if input && output {
        libc::TCIOFLUSH
    } else if input {
        libc::TCIFLUSH
    } else {
        libc::TCOFLUSH
    };
    // SAFETY: the call takes only integers.
    outcome(unsafe { libc::tcflush(fd.0, queues) })
}

#[ruby("Primitive::Terminals.echoes?")]
fn echoes(_: Value, settings: Gc<Settings>) -> bool {
    settings.0.c_lflag & libc::ECHO != 0
}

/// A copy with one change. Only `minimum` and `tenths` take an amount.
#[ruby("Primitive::Terminals.changed")]
fn changed(_: Value, settings: Gc<Settings>, change: Id, amount: Option<i64>) -> R<Gc<Settings>> {
    let (mut new, amount) = (settings.0, amount.unwrap_or(0) as libc::cc_t);
    match &*change.bytes() {
        // SAFETY: the call changes the structure.
        b"raw" => unsafe { libc::cfmakeraw(&mut new) },
        b"cooked" => {
            new.c_iflag |= libc::BRKINT | libc::ISTRIP | libc::ICRNL | libc::IXON;
            new.c_oflag |= libc::OPOST;
            new.c_lflag |=
                libc::ECHO | libc::ECHOE | libc::ECHOK | libc::ECHONL | libc::ICANON | libc::ISIG | libc::IEXTEN;
        }
        b"interruptible" => {
            new.c_iflag |= libc::BRKINT;
            new.c_oflag |= libc::OPOST;
            new.c_lflag |= libc::ISIG;
        }
        b"echo" => new.c_lflag |= libc::ECHO,
        b"noecho" => new.c_lflag &= !(libc::ECHO | libc::ECHONL),
        b"minimum" => new.c_cc[libc::VMIN] = amount,
        b"tenths" => new.c_cc[libc::VTIME] = amount,
        _ => bail!(ARGUMENT_ERROR, "unknown terminal setting: {change}"),
    }
    Ok(Gc::new(class::OBJECT, Settings(new)))
}
