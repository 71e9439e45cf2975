//! What was sampled. It refers to no Ruby object.

use std::path::Path;
use std::time::Duration;

/// A method, block or body, or one of the three below.
pub struct Frame {
    pub name: String,
    /// Its file and first line, unless it is built in.
    pub place: Option<(String, i32)>,
}

/// The frames that end a stack while it is not running Ruby code.
pub const WAITING: u32 = 0;
pub const QUEUED: u32 = 1;
pub const COLLECTING: u32 = 2;
const SPECIAL_NAMES: [&str; 3] = ["(waiting)", "(waiting for its turn)", "(garbage collection)"];

/// A frame, on top of an earlier stack.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Stack {
    pub below: Option<u32>,
    pub frame: u32,
}

#[derive(Default)]
pub struct Thread {
    pub name: String,
    /// Stacks and their ticks, in order of time.
    pub samples: Vec<(u32, u64)>,
}

pub struct Profile {
    pub interval: Duration,
    pub elapsed: Duration,
    pub process: u32,
    pub frames: Vec<Frame>,
    pub stacks: Vec<Stack>,
    pub threads: Vec<Thread>,
}

tancho_vm::trace_fields!(Profile {}, outside_bytes = |all| all.stacks.len() * 64);

impl Frame {
    /// Such as `Cart#add (cart.rb:12)`.
    pub fn label(&self) -> String {
        self.place.as_ref().map_or_else(|| self.name.clone(), |(path, line)| format!("{} ({path}:{line})", self.name))
    }
}

impl Profile {
    pub(super) fn new(interval: Duration) -> Profile {
        let frames = SPECIAL_NAMES.map(|name| Frame { name: name.into(), place: None }).into();
        Profile {
            interval,
            elapsed: Duration::ZERO,
            process: std::process::id(),
            frames,
            stacks: Vec::new(),
            threads: Vec::new(),
        }
    }

    /// Innermost first.
    pub(super) fn frames_of(&self, stack: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(self.stacks[stack as usize]), |stack| Some(self.stacks[stack.below? as usize]))
            .map(|stack| stack.frame)
    }

    pub(super) fn is_waiting(&self, stack: u32) -> bool {
        matches!(self.stacks[stack as usize].frame, WAITING | QUEUED)
    }

    pub(super) fn milliseconds(&self, ticks: u64) -> f64 {
        ticks as f64 * self.interval.as_secs_f64() * 1000.0
    }

    /// The contents for a file of this name: a page for `.html`, text for `.txt`, and otherwise speedscope's JSON.
    pub fn text_for(&self, path: &Path) -> String {
        match path.extension().and_then(|extension| extension.to_str()) {
            Some("html") => self.page(),
            Some("txt") => self.summary(),
            _ => self.speedscope(),
        }
    }
}
