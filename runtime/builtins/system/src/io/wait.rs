//! Waiting for descriptors, while other threads run.

use super::Io;
use crate::concurrency;
use std::time::Duration;
use tancho_vm::{Array, R, Value, bail, id, primitive, ruby, send};

/// A time interval, where nil is for ever.
pub fn duration(interval: Value) -> R<Option<Duration>> {
    interval.non_nil().map(concurrency::interval).transpose()
}

impl Io {
    /// The events that came about, or none if the time ran out.
    pub fn wait_up_to(self, events: i16, timeout: Option<Duration>) -> R<i16> {
        let descriptor = self.open()?;
        let mut entry = [libc::pollfd { fd: descriptor.fd.get(), events, revents: 0 }];
        descriptor.waiters.update(|count| count + 1);
        let waited = concurrency::wait_for_fds(&mut entry, timeout);
        descriptor.waiters.update(|count| count - 1);
        waited?;
        if descriptor.fd.get() < 0 {
            bail!(IO_ERROR, "stream closed in another thread");
        }
        Ok(entry[0].revents)
    }

    /// `IO#timeout`.
    pub fn timeout(self) -> R<Option<Duration>> {
        duration(self.0.timeout)
    }

    /// Waits as long as `IO#timeout` allows.
    pub fn wait(self, events: i16) -> R<()> {
        if self.wait_up_to(events, self.timeout()?)? == 0 {
            send(primitive!(Streams), id!("timed_out"), &[])?;
        }
        Ok(())
    }
}

/// Which of the `wanted` events would now not block. A failure or hang-up lets a read or write go ahead.
fn ready_events(happened: i16, wanted: i16) -> i64 {
    let failed = if happened & (libc::POLLERR | libc::POLLNVAL) != 0 { libc::POLLIN | libc::POLLOUT } else { 0 };
    let hung_up = if happened & libc::POLLHUP != 0 { libc::POLLIN } else { 0 };
    ((happened | failed | hung_up) & wanted).into()
}

#[ruby("Primitive::Streams.wait")]
fn wait(_: Value, io: Io, events: i64, timeout: Value) -> R<i64> {
    let (events, timeout) = (events as i16, duration(timeout)?);
    io.open()?;
    if events & libc::POLLIN != 0 && !io.pending().is_empty() {
        return Ok(libc::POLLIN.into());
    }
    Ok(ready_events(io.wait_up_to(events, timeout)?, events))
}

/// Takes `[io, events]` pairs, and gives the ready events of each.
#[ruby("Primitive::Streams.select")]
fn select(_: Value, requests: Array, timeout: Value) -> R<Array> {
    let mut timeout = if timeout.as_float() == Some(f64::INFINITY) { None } else { duration(timeout)? };
    let (mut entries, mut buffered) = (Vec::new(), Vec::new());
    let io_at = |request: Value| <Io as tancho_vm::builtin::FromValue>::from_value(request.to_ary()?.at(0));
    for request in requests.iter() {
        let (io, events) = (io_at(request)?, request.to_ary()?.at(1).to_i64()? as i16);
        entries.push(libc::pollfd { fd: io.fd()?, events, revents: 0 });
        buffered.push(if io.pending().is_empty() { 0 } else { events & libc::POLLIN });
    }
    if buffered.iter().any(|&events| events != 0) {
        timeout = Some(Duration::ZERO);
    }
    concurrency::wait_for_fds(&mut entries, timeout)?;
    for request in requests.iter() {
        io_at(request)?.open()?;
    }
    Ok(entries.iter().zip(buffered).map(|(entry, early)| ready_events(entry.revents | early, entry.events)).collect())
}
