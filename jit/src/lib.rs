//! The optimising compiler: hot code goes through Tancho's SSA IR to Cranelift.
//!
//! `optimize` makes the graph on the thread that runs Ruby code, and `backend` compiles it on another. Compiled code
//! bets on the profile; when it loses, `deopt` hands over to the interpreter and `driver` compiles again.

mod backend;
mod dead_classes;
mod deopt;
mod driver;
mod dump;
mod history;
pub mod insight;
mod ir;
mod optimize;
mod passes;
mod payback;
mod runtime;
mod stability;
mod stats;
mod switches;
mod unit;
mod wide;
mod worker;

pub use backend::is_catching_panics;
pub use driver::disassemble;
pub use ir::Effort;
pub use stats::Stats;
pub use switches::Switches;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dump {
    Asm,
    Clif,
    Ir,
}

pub struct Options {
    /// Calls before code is compiled.
    pub threshold: u32,
    /// Code that is past the threshold may have to wait until compiling it pays back.
    pub economises: bool,
    /// The effort for every method and block, if it is not to depend on how hot each is.
    pub effort: Option<Effort>,
    /// Compile on the running thread. A dump does so too, so that it shows everything that got hot.
    pub sync: bool,
    pub dump: Option<Dump>,
    pub dump_only: Option<String>,
    /// The architecture to dump code for, if not the host's.
    pub dump_target: Option<String>,
    /// Extra guards fail at random, about one time in this many.
    pub stress_deopt: Option<u32>,
    /// Check the IR after every pass, as debug builds always do.
    pub verify: bool,
    /// Nothing more is compiled while live code takes this many bytes.
    pub memory_limit: usize,
    pub switches: Switches,
}

impl Default for Options {
    fn default() -> Options {
        let (dump, dump_only, dump_target) = Default::default();
        Options {
            threshold: payback::WARM,
            economises: true,
            effort: None,
            sync: false,
            dump,
            dump_only,
            dump_target,
            stress_deopt: None,
            verify: false,
            memory_limit: 128 << 20,
            switches: Switches::default(),
        }
    }
}

/// Turns the JIT on, once the VM has booted.
pub fn enable(options: Options) {
    if driver::current().is_none() {
        driver::start(options);
    }
}

/// `None` while the JIT is off.
pub fn stats() -> Option<&'static Stats> {
    driver::current().map(|jit| &jit.stats)
}
