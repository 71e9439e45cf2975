//! The counting instructions of `Coverage`, and what the library is told of new code.

use crate::{Code, Gc, Id, class, id};
use std::cell::Cell;
use std::rc::Rc;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use tancho_frontend::{CoverageMode, RuntimeOp, Source};

static IS_COUNTING: AtomicBool = AtomicBool::new(false);
static FIRST_RUNS: AtomicU64 = AtomicU64::new(0);
static RECORDER: OnceLock<Recorder> = OnceLock::new();

pub struct Recorder {
    /// The counters for the file, or if told so the string, that is about to be compiled.
    pub mode: fn(is_eval: bool) -> CoverageMode,
    pub compiled: fn(&Rc<Source>, is_eval: bool),
    /// The body of a method has been made from a source that has counters.
    pub defined: fn(Gc<Code>),
}

pub fn set_recorder(recorder: Recorder) {
    RECORDER.get_or_init(|| recorder);
}

/// Absent until the library is loaded.
#[inline]
pub fn recorder() -> Option<&'static Recorder> {
    RECORDER.get()
}

/// The name that changes with `is_counting`.
pub fn trigger() -> Id {
    id!("%counting")
}

#[inline(always)]
pub fn is_counting() -> bool {
    IS_COUNTING.load(Relaxed)
}

pub fn set_counting(is_counting: bool) {
    if IS_COUNTING.swap(is_counting, Relaxed) != is_counting {
        class::name_changed(trigger());
    }
}

/// The counter of an instruction of `code`, if it is one that counts. It lasts as long as the code.
pub fn counter<'a>(code: Gc<Code>, op: RuntimeOp) -> Option<&'a Cell<u64>> {
    let code = code.get();
    match op {
        RuntimeOp::CountCall(_) => Some(&code.counted_calls),
        RuntimeOp::Count(index) | RuntimeOp::CountOnce(index) => {
            code.iseq.source.coverage.get()?.counters.get(index as usize)
        }
        _ => None,
    }
}

/// A one-shot counter gets its place in the order of first runs.
pub(crate) fn count(code: Gc<Code>, op: RuntimeOp) {
    match (op, counter(code, op).filter(|_| is_counting())) {
        (RuntimeOp::CountOnce(_), Some(counter)) if counter.get() == 0 => {
            counter.set(FIRST_RUNS.fetch_add(1, Relaxed) + 1)
        }
        (RuntimeOp::CountOnce(_), _) | (_, None) => {}
        (_, Some(counter)) => counter.update(|count| count + 1),
    }
}
