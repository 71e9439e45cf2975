//! Whether compiling is likely to save more time than it takes.
//!
//! Compiling an instruction costs about as much as interpreting it some thousands of times. Code that has run that
//! often is always compiled. Code that is merely warm is compiled only in a program that has run for a while, and
//! while the compiler has taken a small share of its time.

use crate::history::History;
use crate::stats::Stats;
use foldhash::HashMap;
use std::cell::LazyCell;
use std::rc::Rc;
use std::time::{Duration, Instant};
use tancho_frontend::{Iseq, Pc};
use tancho_interp::profile::Threaded;
use tancho_vm::{Code, Gc};

/// Calls after which small code has cost the interpreter what it would cost the compiler.
const PAID_FOR: u32 = 4000;
/// The same, once the compiler's thread has run on a core of its own for half of the run. Until then, most of the run
/// has been cold code, and its end may be near.
const PAID_FOR_ASIDE: u32 = 1600;
/// Sizes are in instructions that call, or may, and have run. Each of them costs more to compile in larger code.
const SIZE_THAT_DOUBLES_COST: u32 = 500;
/// Larger code would take seconds, and its graph be refused in the end.
const LARGEST: u32 = 3000;
const TIME_PER_NODE: Duration = Duration::from_micros(2);

/// Starting the compiler takes megabytes and milliseconds. So it waits until code that has paid for itself has cost
/// the interpreter this long, and this share of the run, by a rough count.
const START_UP: Duration = Duration::from_micros(500);
const SHARE_BEFORE_START: u32 = 8;
/// Time beyond this counts twice. A program that has loaded code for long has much that has only just paid for itself.
const LONG_WAIT: Duration = Duration::from_millis(20);
const TIME_PER_INSTRUCTION: Duration = Duration::from_nanos(3);
const MOST_INSTRUCTIONS_PER_CALL: usize = 64;

/// A program that has run this long is taken to run on, and gives the compiler a share of its further time.
const SHORT_RUN: Duration = Duration::from_secs(1);
const SHARE_OF_TIME: u32 = 16;
/// Where the compiler's thread has a core to itself, the share is larger, and that thread's time counts for less.
const SHARE_WITH_SPARE_CORE: u32 = 5;
const SPARE_CORE_DISCOUNT: u32 = 4;
/// Code that is called less often is not worth its memory.
const LONGEST_BETWEEN_CALLS: Duration = Duration::from_millis(20);
pub const WARM: u32 = 200;
/// Warm code waits for more than this many times `WARM` calls.
const FEWEST_STEPS: u32 = 2;
/// Each execution of a `def` makes new code. After this many copies, the next has to run twice as often, and so on.
const COPIES_PER_STEP: u32 = 8;
const MOST_ISEQS_COUNTED: usize = 1 << 14;

/// Quickly compiled code that makes this many calls and loop turns within `HOT_WITHIN` is compiled with full effort.
pub const HOT_COUNT: i64 = 100_000;
const HOT_WITHIN: Duration = Duration::from_millis(500);
/// Interpreted code that is called this often gets full effort from the start.
const HOT_BETWEEN_CALLS: Duration = Duration::from_nanos(500);

pub fn is_hot(countdown_took: Duration) -> bool {
    countdown_took < HOT_WITHIN
}

pub fn is_hot_at_once(calls: u32, taken: Duration) -> bool {
    taken < HOT_BETWEEN_CALLS * calls
}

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
    /// What waiting has cost, and how long the compiler waited before it started.
    forgone: Duration,
    waited: Option<Duration>,
    /// How many `Code`s of each iseq have been compiled.
    copies: HashMap<*const Iseq, u32>,
}

impl Budget {
    pub fn new() -> Budget {
        let has_spare_core = || std::thread::available_parallelism().is_ok_and(|cores| cores.get() > 1);
        Budget {
            started: Instant::now(),
            has_spare_core: LazyCell::new(has_spare_core),
            forgone: Duration::ZERO,
            waited: None,
            copies: HashMap::default(),
        }
    }

    pub fn has_spare_core(&self) -> bool {
        *self.has_spare_core
    }

    /// Whether the compiler has yet to start.
    pub fn is_waiting(&self) -> bool {
        self.waited.is_none()
    }

    /// Counts `calls` more of code that has paid for itself. True once the compiler is worth starting.
    fn has_started(&mut self, code: Gc<Code>, calls: u32, elapsed: Duration) -> bool {
        if self.waited.is_none() {
            self.forgone += TIME_PER_INSTRUCTION * calls * code.iseq.insns.len().min(MOST_INSTRUCTIONS_PER_CALL) as u32;
            let share = (elapsed + elapsed.saturating_sub(LONG_WAIT)) / SHARE_BEFORE_START;
            let is_due = self.forgone > START_UP + share || elapsed > SHORT_RUN;
            self.waited = is_due.then_some(elapsed);
        }
        self.waited.is_some()
    }

    /// Notes that `code` is compiled for the first time.
    pub fn count_copy(&mut self, code: Gc<Code>) {
        if self.copies.len() >= MOST_ISEQS_COUNTED {
            self.copies.clear();
        }
        *self.copies.entry(Rc::as_ptr(&code.iseq)).or_default() += 1;
    }

    /// Whether to compile `code`, which has been called `calls` times, `fresh` of them since it last asked.
    pub fn allows(&mut self, code: Gc<Code>, (calls, fresh): (u32, u32), stats: &Stats, nodes_waiting: usize) -> bool {
        let elapsed = self.started.elapsed();
        let is_aside = self.waited.is_some_and(|waited| elapsed > waited * 2) && self.has_spare_core();
        let paid_for = if is_aside { PAID_FOR_ASIDE } else { PAID_FOR };
        if calls >= paid_for && calls >= paid_for + paid_for * size(code, 0).min(LARGEST) / SIZE_THAT_DOUBLES_COST {
            return self.has_started(code, fresh, elapsed);
        }
        let Some(further) = elapsed.checked_sub(SHORT_RUN) else { return false };
        let copies = self.copies.get(&Rc::as_ptr(&code.iseq)).map_or(0, |count| count / COPIES_PER_STEP);
        let longest = LONGEST_BETWEEN_CALLS * calls;
        let is_rare = History::of(code).warm_since.is_some_and(|since| since.elapsed() > longest);
        if is_rare || calls / WARM <= copies.max(FEWEST_STEPS) {
            return false;
        }
        let backend = stats.cranelift_time + TIME_PER_NODE * nodes_waiting as u32;
        stats.build_time + backend < further / SHARE_OF_TIME
            || (stats.build_time + backend / SPARE_CORE_DISCOUNT < further / SHARE_WITH_SPARE_CORE
                && *self.has_spare_core)
    }
}
