//! Whether compiling is likely to save more time than it takes.
//!
//! Compiling an instruction costs about as much as interpreting it some thousands of times. Code that has run that
//! often is always compiled. Code that is merely warm is compiled too, while the compiler has taken only a small share
//! of the program's time.

use crate::stats::Stats;
use foldhash::HashMap;
use std::cell::LazyCell;
use std::rc::Rc;
use std::time::{Duration, Instant};
use tancho_frontend::{Iseq, Pc};
use tancho_interp::profile::Threaded;
use tancho_vm::{Code, Gc};

/// Calls after which small code has cost the interpreter what it would cost the compiler.
const PAID_FOR: u32 = 5000;
/// Sizes are in instructions that call, or may, and have run. Each of them costs more to compile in larger code.
const SIZE_THAT_DOUBLES_COST: u32 = 500;
/// Larger code would take seconds, and its graph be refused in the end.
const LARGEST: u32 = 3000;
const TIME_PER_INSTRUCTION: Duration = Duration::from_micros(30);
const TIME_PER_NODE: Duration = Duration::from_micros(4);

const ALLOWANCE: Duration = Duration::from_millis(2);
const SHARE_OF_TIME: u32 = 16;
/// Where the compiler's thread has a core to itself, its time counts this many times less.
const SPARE_CORE_DISCOUNT: u32 = 4;
/// With such a core, a program that has run this long is taken to run on, and gives this share of its further time.
const SHORT_RUN: Duration = Duration::from_secs(2);
const SHARE_OF_LONG_RUN: u32 = 5;
/// Each execution of a `def` makes new code. After this many copies, the next has to run twice as often, and so on.
const COPIES_PER_STEP: u32 = 8;
const MOST_ISEQS_COUNTED: usize = 1 << 14;

fn size(code: Gc<Code>, from: Pc) -> u32 {
    let profile = Threaded::of(code);
    (from..code.iseq.insns.len() as Pc).filter(|&pc| profile.seen(pc) != 0).count() as u32
}

/// Whether a unit that is entered at `from` is not worth trying.
pub fn is_too_large(code: Gc<Code>, from: Pc) -> bool {
    size(code, from) > LARGEST
}

pub struct Budget {
    started: Instant,
    has_spare_core: LazyCell<bool>,
    /// How many `Code`s of each iseq have been compiled.
    copies: HashMap<*const Iseq, u32>,
}

impl Budget {
    pub fn new() -> Budget {
        let has_spare_core = || std::thread::available_parallelism().is_ok_and(|cores| cores.get() > 1);
        Budget { started: Instant::now(), has_spare_core: LazyCell::new(has_spare_core), copies: HashMap::default() }
    }

    /// Notes that `code` is compiled for the first time.
    pub fn count_copy(&mut self, code: Gc<Code>) {
        if self.copies.len() >= MOST_ISEQS_COUNTED {
            self.copies.clear();
        }
        *self.copies.entry(Rc::as_ptr(&code.iseq)).or_default() += 1;
    }

    /// Whether to compile `code`, which has been called `calls` times and is warm after `threshold`.
    pub fn allows(&self, code: Gc<Code>, (calls, threshold): (u32, u32), stats: &Stats, nodes_waiting: usize) -> bool {
        let size = size(code, 0).min(LARGEST);
        let copies = self.copies.get(&Rc::as_ptr(&code.iseq)).map_or(0, |count| count / COPIES_PER_STEP);
        if calls >= PAID_FOR + PAID_FOR * size / SIZE_THAT_DOUBLES_COST {
            return true;
        } else if calls / threshold < copies {
            return false;
        }
        let elapsed = self.started.elapsed();
        let backend = stats.cranelift_time + TIME_PER_NODE * nodes_waiting as u32 + TIME_PER_INSTRUCTION * size;
        let (share, extra) =
            (ALLOWANCE + elapsed / SHARE_OF_TIME, elapsed.saturating_sub(SHORT_RUN) / SHARE_OF_LONG_RUN);
        stats.build_time + backend < share
            || (stats.build_time + backend / SPARE_CORE_DISCOUNT < share + extra && *self.has_spare_core)
    }
}
