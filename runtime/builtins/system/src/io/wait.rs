//! Waiting for a descriptor, and the system calls on one that may block.
//!
//! A fiber that does either is listed as a user of the stream, so that `close` can get it out first.

use super::{Descriptor, Io, Kind};
use crate::concurrency::{self, CLOSED_ELSEWHERE, Unblock, Users};
use crate::{errno, syscall};
use std::time::{Duration, Instant};
use tancho_vm::{Gc, R, Value, bail, id, primitive, ruby, send};

/// A time interval, where nil is for ever.
pub fn duration(interval: Value) -> R<Option<Duration>> {
    interval.non_nil().map(concurrency::interval).transpose()
}

impl Descriptor {
    fn check_still_open(&self) -> R<()> {
        if self.fd.get() < 0 {
            bail!(IO_ERROR, "{CLOSED_ELSEWHERE}");
        }
        Ok(())
    }
}

impl Io {
    fn as_user<T>(self, scheduler: Option<Value>, body: impl FnOnce() -> R<T>) -> R<T> {
        if scheduler.is_none() && concurrency::is_only_thread() {
            return body();
        }
        let users = self.0.users.unwrap_or_else(|| Gc::internal(Users::default()));
        self.0.edit().users = Some(users);
        Users::include(users, scheduler, body)
    }

    /// Runs `body`, which calls a hook of the Fiber scheduler for this stream.
    pub(super) fn through<T>(self, scheduler: Value, body: impl FnOnce() -> R<T>) -> R<T> {
        self.as_user(Some(scheduler), body)
    }

    /// One system call without the lock, which an interrupt makes fail with `EINTR`.
    fn attempt(self, descriptor: &Descriptor, call: impl FnOnce(i32) -> isize + Send) -> R<Result<usize, i32>> {
        let fd = descriptor.fd.get();
        let call = move || errno::check(call(fd));
        self.as_user(None, || Ok(concurrency::try_without_lock(call, Unblock::Signal).unwrap_or(Err(libc::EINTR))))
    }

    /// One read or write without the lock. `EAGAIN` stands for a wait that the call itself must not do.
    pub(super) fn transfer(
        self,
        descriptor: &Descriptor,
        events: i16,
        call: impl FnOnce(i32) -> isize + Send,
    ) -> R<Result<usize, i32>> {
        if descriptor.kind() == Kind::File {
            let fd = descriptor.fd.get();
            return self.as_user(None, || Ok(concurrency::without_lock_briefly(move || errno::check(call(fd)))));
        }
        let is_watched = !self.0.timeout.is_nil() || concurrency::current_scheduler().is_some();
        if is_watched && !descriptor.is_ready(events) { Ok(Err(libc::EAGAIN)) } else { self.attempt(descriptor, call) }
    }

    /// Gets ready to try again after a call has failed with `number`. False if that would not help.
    pub(super) fn recover(self, descriptor: &Descriptor, number: i32, events: i16) -> R<bool> {
        descriptor.check_still_open()?;
        match number {
            libc::EAGAIN => self.wait(events)?,
            libc::EINTR => concurrency::check_interrupts()?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Like `concurrency::blocking_call`, given the descriptor. A `close` by another thread ends it with IOError.
    pub fn blocking_call(self, mut call: impl FnMut(i32) -> isize + Send) -> R<Result<usize, i32>> {
        let descriptor = self.open()?;
        loop {
            match self.attempt(&descriptor, &mut call)? {
                Err(libc::EINTR) => concurrency::check_interrupts().and_then(|()| descriptor.check_still_open())?,
                result => return Ok(result),
            }
        }
    }

    /// The events that came about, or none if the time ran out. It asks the Fiber scheduler, if there is one.
    pub fn wait_up_to(self, events: i16, timeout: Option<Duration>) -> R<i16> {
        if let Some(scheduler) = concurrency::current_scheduler() {
            return self.ask_to_wait(scheduler, events, timeout.map(|time| time.as_secs_f64()).into());
        }
        let descriptor = self.open()?;
        let mut entry = [libc::pollfd { fd: descriptor.fd.get(), events, revents: 0 }];
        let deadline = concurrency::deadline_after(timeout);
        let left = || deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
        let polled = match timeout {
            Some(Duration::ZERO) => Ok(syscall::poll(&mut entry, timeout) as usize),
            _ => self.blocking_call(|_| syscall::poll(&mut entry, left()))?,
        };
        descriptor.check_still_open()?;
        match polled {
            Ok(_) if entry[0].revents & libc::POLLNVAL != 0 => Err(self.failure(libc::EBADF, "rb_io_wait")),
            // A failure or a hang-up lets a read or a write go ahead.
            Ok(_) if entry[0].revents & (libc::POLLERR | libc::POLLHUP) != 0 => {
                Ok((entry[0].revents | libc::POLLIN | libc::POLLOUT) & events)
            }
            Ok(_) => Ok(entry[0].revents & events),
            Err(number) => Err(self.failure(number, "rb_io_wait")),
        }
    }

    fn ask_to_wait(self, scheduler: Value, events: i16, timeout: Value) -> R<i16> {
        let descriptor = self.open()?;
        let arguments = [self.into(), Value::fixnum(events.into()), timeout];
        let answer = self.through(scheduler, || send(scheduler, id!("io_wait"), &arguments))?;
        descriptor.check_still_open()?;
        Ok(answer.as_fixnum().map_or(if answer.is_truthy() { events } else { 0 }, |ready| ready as i16))
    }

    /// Like `wait_up_to`, with a time-out as the program gave it. Nil stands for `IO#timeout`.
    fn wait_as_told(self, events: i16, timeout: Value) -> R<i16> {
        let timeout = timeout.non_nil().unwrap_or(self.0.timeout);
        match concurrency::current_scheduler() {
            Some(scheduler) => self.ask_to_wait(scheduler, events, timeout),
            None => self.wait_up_to(events, duration(timeout)?),
        }
    }

    /// `IO#timeout`.
    pub fn timeout(self) -> R<Option<Duration>> {
        duration(self.0.timeout)
    }

    /// Waits as long as `IO#timeout` allows.
    pub fn wait(self, events: i16) -> R<()> {
        if self.wait_as_told(events, Value::NIL)? == 0 {
            send(primitive!(Streams), id!("timed_out"), &[])?;
        }
        Ok(())
    }
}

#[ruby("Primitive::Streams.wait")]
fn wait(_: Value, io: Io, events: i64, timeout: Value) -> R<i64> {
    io.open()?;
    if events as i16 & libc::POLLIN != 0 && io.has_buffered_input() {
        return Ok(libc::POLLIN.into());
    }
    io.wait_as_told(events as i16, timeout).map(i64::from)
}
