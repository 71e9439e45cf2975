//! `IO.select`.

use super::{Io, wait};
use crate::{concurrency, errno};
use libc::{POLLERR, POLLHUP, POLLIN, POLLNVAL, POLLOUT, POLLPRI, pollfd};
use std::time::{Duration, Instant};
use tancho_vm::builtin::FromValue;
use tancho_vm::{Array, R, Value, error, id, primitive, ruby, send};

/// For each list of IOs, the event to ask for and those that make an IO ready.
const LISTS: [(i16, i16); 3] = [(POLLIN, POLLIN | POLLHUP | POLLERR), (POLLOUT, POLLOUT | POLLERR), (POLLPRI, POLLPRI)];

/// One of the objects that the program listed.
struct Request {
    list: usize,
    fd: i32,
    has_buffered_input: bool,
}

fn to_io(object: Value) -> R<Io> {
    match object.cast() {
        Some(stream) => Ok(Io(stream)),
        None => Io::from_value(send(primitive!(Streams), id!("to_io"), &[object])?),
    }
}

/// One entry for each descriptor, in order. The kernel takes no more entries than there may be descriptors.
fn entries_for(requests: &[Request]) -> Vec<pollfd> {
    let mut entries: Vec<_> =
        requests.iter().map(|request| pollfd { fd: request.fd, events: LISTS[request.list].0, revents: 0 }).collect();
    entries.sort_unstable_by_key(|entry| entry.fd);
    entries.dedup_by(|later, kept| {
        let is_same = later.fd == kept.fd;
        kept.events |= if is_same { later.events } else { 0 };
        is_same
    });
    entries
}

/// Waits until some entry has an event that its lists care for, or the time is up.
fn poll(entries: &mut Vec<pollfd>, timeout: Option<Duration>) -> R<()> {
    let deadline = concurrency::deadline_after(timeout);
    let is_ready = |entry: &pollfd| {
        entry.revents & POLLNVAL != 0
            || LISTS.iter().any(|&(wanted, ready)| entry.events & wanted != 0 && entry.revents & ready != 0)
    };
    let left = || deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
    while concurrency::wait_for_fds(entries, left())? > 0 && !entries.iter().any(is_ready) {
        // A hang-up is reported even to those who did not ask, and for ever.
        entries.retain(|entry| entry.revents == 0);
    }
    Ok(())
}

#[ruby("IO.select")]
fn select(_: Value, arguments: &[Value]) -> R {
    if let Some(scheduler) = concurrency::scheduler_with(id!("io_select"))? {
        return send(scheduler, id!("io_select"), arguments);
    } else if !(1..=4).contains(&arguments.len()) {
        return Err(error::arity_error(arguments.len(), 1, Some(4)));
    }
    let limit = arguments.get(3).copied().filter(|limit| limit.as_float() != Some(f64::INFINITY));
    let timeout = wait::duration(limit.into())?;
    let (objects, streams, mut requests) = (Array::new(), Array::new(), Vec::new());
    for (list, given) in arguments.iter().take(LISTS.len()).enumerate().filter(|(_, given)| !given.is_nil()) {
        for object in given.cast::<Array>().ok_or_else(|| given.wrong_type("Array"))?.iter() {
            let io = to_io(object)?;
            let io = if LISTS[list].0 == POLLOUT { io.writer() } else { io };
            let has_buffered_input = LISTS[list].0 == POLLIN && io.has_buffered_input();
            requests.push(Request { list, fd: io.fd()?, has_buffered_input });
            objects.push(object);
            streams.push(io);
        }
    }
    let mut entries = entries_for(&requests);
    let need_not_wait = requests.iter().any(|request| request.has_buffered_input);
    poll(&mut entries, if need_not_wait { Some(Duration::ZERO) } else { timeout })?;
    if !need_not_wait && entries.iter().all(|entry| entry.revents == 0) {
        return Ok(Value::NIL);
    }
    streams.iter().try_for_each(|stream| to_io(stream)?.open().map(drop))?;
    if entries.iter().any(|entry| entry.revents & POLLNVAL != 0) {
        return Err(errno::raise(libc::EBADF, Value::NIL, ""));
    }
    let lists = [Array::new(), Array::new(), Array::new()];
    for (request, object) in requests.iter().zip(objects.iter()) {
        let happened = entries.binary_search_by_key(&request.fd, |entry| entry.fd).map_or(0, |at| entries[at].revents);
        if request.has_buffered_input || happened & LISTS[request.list].1 != 0 {
            lists[request.list].push(object);
        }
    }
    Ok(lists.into_iter().collect::<Array>().value())
}

#[ruby("Kernel#select", module_function)]
fn kernel_select(this: Value, arguments: &[Value]) -> R {
    select(this, arguments)
}
