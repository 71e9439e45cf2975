//! One read or write: through the Fiber scheduler's hook, or by the system call that suits the descriptor.
//!
//! Each gives the count or the errno. A socket can be told not to block, so it needs no release of the lock.

use super::{Descriptor, Io, Kind};
use crate::{concurrency, errno};
use std::io::IoSlice;
use tancho_vm::{Id, R, Str, Value, id, primitive, send};

/// A hook is given a copy of what is to be written, or room for what is to be read, of at most this size.
const LARGEST_FOR_HOOK: usize = 256 << 10;

type Outcome = Result<usize, i32>;

const NO_SOCKET: Outcome = Err(libc::ENOTSOCK);

/// Lets `read`, which gives the count, append up to `limit` bytes.
///
/// # Safety
/// `read` must fill as many bytes as it counts.
unsafe fn append(buffer: &mut Vec<u8>, limit: usize, read: impl FnOnce(usize) -> R<Outcome>) -> R<Outcome> {
    if buffer.try_reserve(limit).is_err() {
        return Ok(Err(libc::ENOMEM));
    }
    let outcome = read(buffer.spare_capacity_mut().as_mut_ptr() as usize)?;
    // SAFETY: the caller's promise.
    unsafe { buffer.set_len(buffer.len() + outcome.unwrap_or(0)) };
    Ok(outcome)
}

fn write_parts(fd: i32, parts: &[IoSlice]) -> isize {
    // SAFETY: an `IoSlice` is an `iovec`.
    unsafe {
        match parts {
            [only] => libc::write(fd, only.as_ptr().cast(), only.len()),
            _ => libc::writev(fd, parts.as_ptr().cast(), parts.len() as i32),
        }
    }
}

fn send_parts(fd: i32, parts: &[IoSlice]) -> isize {
    // SAFETY: an `IoSlice` is an `iovec`, which the call only reads, and all zeroes is an empty message.
    unsafe {
        let mut message: libc::msghdr = std::mem::zeroed();
        (message.msg_iov, message.msg_iovlen) = (parts.as_ptr().cast_mut().cast(), parts.len() as _);
        libc::sendmsg(fd, &message, libc::MSG_DONTWAIT)
    }
}

impl Io {
    fn ask(self, scheduler: Value, helper: Id, argument: Value) -> R {
        self.through(scheduler, || send(primitive!(Fibers), helper, &[scheduler, self.into(), argument]))
    }

    /// The read buffer, rid of what has been handed out.
    fn compacted_input<'a>(self) -> &'a mut Vec<u8> {
        let stream = self.0.edit();
        stream.input.drain(..std::mem::take(&mut stream.consumed));
        &mut stream.input
    }

    /// Appends up to `limit` bytes to the read buffer.
    pub(super) fn read_once(self, descriptor: &Descriptor, limit: usize) -> R<Outcome> {
        if let Some(scheduler) = concurrency::scheduler_with(id!("io_read"))? {
            let answer = self.ask(scheduler, id!("read_through"), limit.min(LARGEST_FOR_HOOK).into())?;
            let Some(text) = answer.cast::<Str>() else { return Ok(Err(answer.to_i64()?.unsigned_abs() as i32)) };
            self.compacted_input().extend_from_slice(text.bytes());
            return Ok(Ok(text.len()));
        } else if descriptor.kind() == Kind::Socket {
            let outcome = self.receive(descriptor, limit)?;
            if outcome != NO_SOCKET {
                return Ok(outcome);
            }
        }
        // Other threads may use the read buffer meanwhile, so the call gets one of its own.
        let input = self.compacted_input();
        let mut own =
            if input.is_empty() || concurrency::is_only_thread() { std::mem::take(input) } else { Vec::new() };
        // SAFETY: there is room for `limit` bytes, which the kernel fills and counts.
        let outcome = unsafe {
            append(&mut own, limit, |room| {
                self.transfer(descriptor, libc::POLLIN, |fd| libc::read(fd, room as *mut _, limit))
            })
        };
        match self.compacted_input() {
            input if input.is_empty() => *input = own,
            input => input.extend_from_slice(&own),
        }
        outcome
    }

    fn receive(self, descriptor: &Descriptor, limit: usize) -> R<Outcome> {
        // SAFETY: there is room for `limit` bytes, which the kernel fills and counts.
        unsafe {
            append(self.compacted_input(), limit, |room| {
                Ok(descriptor.on_socket(|fd| libc::recv(fd, room as *mut _, limit, libc::MSG_DONTWAIT)))
            })
        }
    }

    /// Like `read_once`, but it never waits. Any descriptor but a socket is left in non-blocking mode.
    pub(super) fn read_now(self, descriptor: &Descriptor, limit: usize) -> R<Outcome> {
        let outcome = self.receive(descriptor, limit)?;
        if outcome != NO_SOCKET {
            return Ok(outcome);
        }
        descriptor.stop_blocking();
        // SAFETY: there is room for `limit` bytes, which the kernel fills and counts.
        unsafe {
            append(self.compacted_input(), limit, |room| {
                Ok(errno::check(libc::read(descriptor.fd.get(), room as *mut _, limit)))
            })
        }
    }

    /// The bytes must stay as they are while other threads run.
    pub(super) fn write_once(self, descriptor: &Descriptor, parts: &[IoSlice]) -> R<Outcome> {
        if let Some(scheduler) = concurrency::scheduler_with(id!("io_write"))? {
            let text = Str::binary(b"");
            parts.iter().for_each(|part| text.push_bytes(&part[..part.len().min(LARGEST_FOR_HOOK - text.len())]));
            let count = self.ask(scheduler, id!("write_through"), text.value())?.to_i64()?;
            return Ok(usize::try_from(count)
                .map(|count| count.min(text.len()))
                .map_err(|_| count.unsigned_abs() as i32));
        }
        match descriptor.on_socket(|fd| send_parts(fd, parts)) {
            NO_SOCKET => self.transfer(descriptor, libc::POLLOUT, |fd| write_parts(fd, parts)),
            outcome => Ok(outcome),
        }
    }
}

impl Descriptor {
    /// A `dup2` can put something else in a socket's place, as `Process.daemon` does.
    fn on_socket(&self, call: impl FnOnce(i32) -> isize) -> Outcome {
        if self.kind() != Kind::Socket {
            return NO_SOCKET;
        }
        let outcome = errno::check(call(self.fd.get()));
        if outcome == NO_SOCKET {
            self.forget_kind();
        }
        outcome
    }

    /// Like `Io::write_once`, but it never waits. Any descriptor but a socket is left in non-blocking mode.
    pub fn write_now(&self, bytes: &[u8]) -> Outcome {
        let parts = [IoSlice::new(bytes)];
        let outcome = self.on_socket(|fd| send_parts(fd, &parts));
        if outcome != NO_SOCKET {
            return outcome;
        }
        self.stop_blocking();
        errno::check(write_parts(self.fd.get(), &parts))
    }

    /// The collector must not wait for a full pipe, whose reader may be another Ruby thread. So a native thread does.
    pub fn hand_off_stuck_output(&self) {
        if self.output.borrow().is_empty() || self.kind() == Kind::File {
            return;
        }
        let mut output = self.output.borrow_mut();
        // A descriptor that is ready promises room for no more than `PIPE_BUF`.
        while !output.is_empty() && self.is_ready(libc::POLLOUT) {
            let part = &output[..output.len().min(libc::PIPE_BUF)];
            let Ok(count) = errno::check(write_parts(self.fd.get(), &[IoSlice::new(part)])) else { return };
            output.drain(..count);
        }
        if output.is_empty() {
            return;
        }
        // SAFETY: the call takes only integers.
        let copy = unsafe { libc::fcntl(self.fd.get(), libc::F_DUPFD_CLOEXEC, 3) };
        if copy >= 0 {
            let rest = std::mem::take(&mut *output);
            _ = std::thread::Builder::new().spawn(move || {
                let descriptor = Descriptor::new(copy);
                descriptor.output.replace(rest);
                descriptor.drain();
            });
        }
    }

    /// Writes out the buffer, keeping the lock, when nobody is left to hear of a failure.
    pub fn drain(&self) {
        let Ok(mut output) = self.output.try_borrow_mut() else { return };
        let mut rest = &output[..];
        while !rest.is_empty() {
            match errno::check(write_parts(self.fd.get(), &[IoSlice::new(rest)])) {
                Ok(count) => rest = &rest[count..],
                Err(libc::EAGAIN | libc::EINTR) => _ = self.poll(libc::POLLOUT, None),
                Err(_) => break,
            }
        }
        output.clear();
    }
}
