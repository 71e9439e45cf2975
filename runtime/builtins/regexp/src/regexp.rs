//! The Regexp object, and searching a String with it.

use crate::Match;
use crate::characters::Charset;
use crate::engine::{Direction, Outcome, Query};
use crate::methods::describe;
use crate::pattern::{ALL_OPTIONS, NO_ENCODING, Pattern};
use std::cell::Cell;
use std::rc::Rc;
use std::time::{Duration, Instant};
use tancho_vm::builtin::FromValue;
use tancho_vm::{CodeRange, Encoding, Gc, Module, R, Str, Throw, Value};
use tancho_vm::{bail, class, error, interrupt, trace_fields};

/// The backtracking that a search may do before it first looks at the clock and at interrupts.
const FIRST_BUDGET: u64 = 100_000;
const BUDGET_PER_BYTE: u64 = 32;

tancho_vm::shared! {
    pub static GLOBAL_TIMEOUT: Cell<Option<Duration>> = const { Cell::new(None) };
}

#[derive(Default)]
struct RegexpData {
    source: Option<Str>,
    pattern: Option<Rc<Pattern>>,
    timeout: Option<Duration>,
}

trace_fields!(RegexpData { source }, outside_bytes = RegexpData::share_of_pattern);

impl RegexpData {
    fn share_of_pattern(&self) -> usize {
        self.pattern.as_ref().map_or(0, |pattern| pattern.bytes / Rc::strong_count(pattern))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Regexp(Gc<RegexpData>);

impl Regexp {
    #[inline]
    pub fn of(value: Value) -> Option<Regexp> {
        value.cast().map(Regexp)
    }

    pub fn allocate(class: Module) -> Regexp {
        Regexp(Gc::new(class, RegexpData::default()))
    }

    pub fn new(source: Str, options: u32) -> R<Regexp> {
        let regexp = Regexp::allocate(*class::REGEXP);
        regexp.initialize(source, options).map(|()| regexp)
    }

    /// A Regexp as it is, or one made from a String.
    pub fn coerce(value: Value) -> R<Regexp> {
        match Regexp::of(value) {
            Some(regexp) => Ok(regexp),
            None => Regexp::new(value.try_to_str()?.ok_or_else(|| value.wrong_type("Regexp"))?, 0),
        }
    }

    pub fn initialize(self, source: Str, options: u32) -> R<()> {
        self.value().check_frozen()?;
        if self.is_initialized() {
            bail!(TYPE_ERROR, "already initialized regexp");
        }
        let fault =
            |message: &str| error!(REGEXP_ERROR, "{message}: {}", describe::literal(source, options & !NO_ENCODING));
        if source.encoding().is_dummy() {
            return Err(fault("can't make regexp with dummy encoding"));
        }
        let pattern = Pattern::find_or_parse(source, options & ALL_OPTIONS).map_err(|message| fault(&message))?;
        let kept = source.copy().set_encoding(pattern.encoding).frozen_copy();
        (self.0.edit().source, self.0.edit().pattern) = (Some(kept), Some(pattern));
        Ok(())
    }

    pub(crate) fn initialize_like(self, other: Regexp) -> R<()> {
        self.value().check_frozen()?;
        other.pattern()?;
        if self.is_initialized() {
            bail!(TYPE_ERROR, "already initialized regexp");
        }
        *self.0.edit() = RegexpData { pattern: other.0.pattern.clone(), ..*other.0 };
        Ok(())
    }

    #[inline]
    pub fn value(self) -> Value {
        self.0.value()
    }

    pub fn is_initialized(self) -> bool {
        self.0.pattern.is_some()
    }

    #[inline]
    pub(crate) fn pattern<'a>(self) -> R<&'a Pattern> {
        self.0.get().pattern.as_deref().ok_or_else(uninitialized)
    }

    pub fn source(self) -> R<Str> {
        self.0.source.ok_or_else(uninitialized)
    }

    pub fn options(self) -> R<u32> {
        Ok(self.pattern()?.options)
    }

    pub fn encoding(self) -> Encoding {
        self.0.source.map_or(Encoding::BINARY, Str::encoding)
    }

    pub(crate) fn timeout(self) -> Option<Duration> {
        self.0.timeout
    }

    pub(crate) fn set_timeout(self, timeout: Option<Duration>) {
        self.0.edit().timeout = timeout;
    }

    /// `position` is in bytes, as are the offsets of the match.
    #[inline]
    pub fn search(self, subject: Str, position: usize, direction: Direction) -> R<Option<Match>> {
        self.search_within(subject, 0, position, direction)
    }

    /// Like `search`, but the pattern sees nothing before `origin`, so `\A` matches there.
    #[inline]
    pub fn search_within(self, subject: Str, origin: usize, position: usize, direction: Direction) -> R<Option<Match>> {
        if !self.run(subject, origin, position, direction)? {
            return Ok(None);
        }
        Ok(Some(self.pattern()?.with_slots(|slots| Match::new(self.value(), subject, origin, slots))))
    }

    /// Whether `search` would find a match.
    #[inline]
    pub fn is_match(self, subject: Str, position: usize) -> R<bool> {
        self.run(subject, 0, position, Direction::Forward)
    }

    /// Puts what `run` has just found into `kept`, and gives the end of the match.
    #[inline]
    pub fn keep_match(self, subject: Str, origin: usize, kept: &mut Option<Match>) -> R<usize> {
        Ok(self.pattern()?.with_slots(|slots| {
            Match::overwrite(kept, self.value(), subject, origin, slots);
            origin + slots[1] as usize
        }))
    }

    /// Whether `search_within` would find a match.
    #[inline]
    pub fn run(self, subject: Str, origin: usize, position: usize, direction: Direction) -> R<bool> {
        let pattern = self.pattern()?;
        let charset = charset_for(pattern, subject)?;
        let opening = pattern.openings[usize::from(charset != Charset::ASCII)].get();
        if opening.is_some_and(|opening| opening.rules_out(charset, subject.bytes(), position, direction)) {
            return Ok(false);
        }
        self.run_as(charset, subject, origin, position, direction)
    }

    fn run_as(self, charset: Charset, subject: Str, origin: usize, position: usize, direction: Direction) -> R<bool> {
        if position > subject.len() || origin > position {
            return Ok(false);
        } else if subject.len() > i32::MAX as usize {
            bail!(RANGE_ERROR, "string too long to match");
        }
        let query = Query { text: &subject.bytes()[origin..], position: position - origin, direction };
        let is_timed = self.timeout().or(GLOBAL_TIMEOUT.get()).is_some();
        let budget = FIRST_BUDGET + if is_timed { 0 } else { BUDGET_PER_BYTE * query.text.len() as u64 };
        match self.pattern()?.run(charset, query, budget) {
            Ok(Outcome::Matched) => Ok(true),
            Ok(Outcome::Failed) => Ok(false),
            // Another thread may change the subject at an interrupt.
            _ => self.run_patiently(charset, Query { text: &subject.frozen_copy().bytes()[origin..], ..query }, budget),
        }
    }

    /// Starts again with ever larger budgets, serving interrupts and the timeout between attempts.
    #[cold]
    fn run_patiently(self, charset: Charset, query: Query, mut budget: u64) -> R<bool> {
        let (started, timeout) = (Instant::now(), self.timeout().or(GLOBAL_TIMEOUT.get()));
        loop {
            let attempt = Instant::now();
            match self.pattern()?.run(charset, query, budget) {
                Ok(Outcome::Matched) => return Ok(true),
                Ok(Outcome::Failed) => return Ok(false),
                Ok(Outcome::OverBudget) => {}
                Ok(Outcome::OutOfMemory) => return Err(error::no_memory()),
                Err(message) => bail!(REGEXP_ERROR, "{message}: {}", self.value().inspect()?),
            }
            let growth = match timeout.map(|timeout| timeout.checked_sub(started.elapsed())) {
                None => 2.0,
                Some(Some(left)) => (left.div_duration_f64(attempt.elapsed()) * 1.1).min(2.0),
                Some(None) => bail!((class::expect("Regexp::TimeoutError")), "regexp match timeout"),
            };
            budget = ((budget as f64 * growth) as u64).max(FIRST_BUDGET);
            interrupt::poll()?;
        }
    }
}

#[cold]
fn uninitialized() -> Throw {
    error!(TYPE_ERROR, "uninitialized Regexp")
}

/// Checks that the pattern can match the subject, and says how to read its bytes.
#[inline]
fn charset_for(pattern: &Pattern, subject: Str) -> R<Charset> {
    match subject.code_range() {
        CodeRange::Ascii if !pattern.has_fixed_encoding() => Ok(Charset::ASCII),
        CodeRange::Ascii | CodeRange::Valid if pattern.encoding == subject.encoding() => Ok(pattern.charset),
        range => charset_across_encodings(pattern, subject.encoding(), range),
    }
}

fn charset_across_encodings(pattern: &Pattern, encoding: Encoding, range: CodeRange) -> R<Charset> {
    if range == CodeRange::Broken {
        bail!(ARGUMENT_ERROR, "invalid byte sequence in {encoding}");
    } else if range == CodeRange::Ascii && pattern.encoding.is_ascii_compatible() {
        return Ok(pattern.charset);
    } else if pattern.has_fixed_encoding() || !encoding.is_ascii_compatible() {
        let ours = pattern.encoding;
        bail!(COMPATIBILITY_ERROR, "incompatible encoding regexp match ({ours} regexp with {encoding} string)");
    } else if pattern.options & NO_ENCODING != 0 && encoding != Encoding::BINARY {
        let warning = format!("historical binary regexp match /.../n against {encoding} string");
        tancho_vm::warning::warn(warning)?;
    }
    Ok(Charset::of(encoding))
}

impl FromValue for Regexp {
    #[inline]
    fn from_value(value: Value) -> R<Regexp> {
        Regexp::of(value).ok_or_else(|| value.wrong_type("Regexp"))
    }
}

impl From<Regexp> for Value {
    fn from(regexp: Regexp) -> Value {
        regexp.value()
    }
}
