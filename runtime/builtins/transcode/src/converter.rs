//! A line of steps, with the bytes that wait between them.

use crate::fault::{Fault, not_found};
use crate::options::describe;
use crate::route::{self, Leg};
use crate::step::decorator::DECORATORS;
use crate::step::{Refusal, Step};
use crate::{Options, flag};
use tancho_vm::{Encoding, R, Throw, error};

/// How much input goes down the line at once, so that what waits between steps stays small.
const BATCH: usize = 16 << 10;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Invalid,
    Incomplete,
    Undefined,
    OutputFull,
    InputEmpty,
    AfterOutput,
    Finished,
}

/// How far one call goes.
#[derive(Clone, Copy)]
pub struct Pace {
    /// More input may follow.
    pub partial: bool,
    /// It stops as soon as it has written something.
    pub after_output: bool,
    /// The most that it may write.
    pub room: usize,
    /// After a fault in a later step, no input beyond the fault may have been taken.
    pub exact: bool,
}

impl Pace {
    pub const WHOLE: Pace = Pace { partial: false, after_output: false, room: usize::MAX, exact: false };
    pub const PARTIAL: Pace = Pace { partial: true, ..Pace::WHOLE };
}

struct Stage {
    leg: Leg,
    step: Box<dyn Step>,
    input: Vec<u8>,
    /// How much of `input` the step has taken.
    taken: usize,
}

impl Stage {
    fn waiting(&self) -> &[u8] {
        &self.input[self.taken..]
    }

    fn take(&mut self, len: usize) {
        self.taken += len;
        if self.taken == self.input.len() {
            self.input.clear();
            self.taken = 0;
        }
    }

    /// Whether the step had held anything back.
    fn release(&mut self, out: &mut Vec<u8>) -> bool {
        let before = out.len();
        self.step.release(out);
        out.len() > before
    }

    /// Drops the bytes at fault.
    fn fault(&mut self, status: Status, len: usize, seen: usize) -> Fault {
        let (from, to) = self.leg.encodings().unwrap_or((Encoding::BINARY, Encoding::BINARY));
        let (bytes, again) = (self.waiting()[..len].to_vec(), self.waiting()[len..seen].to_vec());
        self.take(len);
        Fault { status, from, to, bytes, again }
    }

    /// Converts what is waiting, and says whether there was anything.
    fn advance(&mut self, out: &mut Vec<u8>) -> Result<bool, Fault> {
        let Stage { step, input, taken, .. } = self;
        let waiting = &input[*taken..];
        let len = step.convert_all(waiting, out);
        if len > 0 || waiting.is_empty() {
            self.take(len);
            return Ok(len > 0);
        }
        let refusals = (1..=waiting.len()).map(|seen| (seen, step.convert(&waiting[..seen], out)));
        let refused = { refusals }.find(|(_, refusal)| *refusal != Err(Refusal::Incomplete));
        match refused {
            Some(_) if self.release(out) => Ok(true),
            Some((_, Err(Refusal::Undefined(len)))) => Err(self.fault(Status::Undefined, len, len)),
            Some((seen, _)) => {
                let unit = self.step.unit();
                Err(self.fault(Status::Invalid, ((seen - 1) / unit * unit).max(unit), seen))
            }
            None => {
                self.input.drain(..std::mem::take(&mut self.taken));
                Ok(false)
            }
        }
    }
}

pub struct Converter {
    stages: Vec<Stage>,
    pub(crate) flags: u32,
    replacement: Option<Vec<u8>>,
    /// Output that there was no room for, or that was inserted.
    queued: Vec<u8>,
    /// How many stages have been told of the end of the text.
    finished: usize,
    pub(crate) status: Status,
    pub(crate) fault: Option<Fault>,
}

impl Converter {
    /// Without encodings it only decorates.
    pub fn open(encodings: Option<(Encoding, Encoding)>, options: Options) -> R<Converter> {
        let legs = encodings.map_or(Some(Vec::new()), |(source, destination)| route::between(source, destination));
        legs.and_then(|legs| Converter::along(legs, options)).ok_or_else(|| {
            let (source, destination) = encodings.map_or(("", ""), |(from, to)| (from.name(), to.name()));
            not_found(describe(source, destination, options.flags))
        })
    }

    pub(crate) fn along(mut legs: Vec<Leg>, options: Options) -> Option<Converter> {
        let flags = options.flags;
        let markup = flags & (flag::XML_TEXT | flag::XML_ATTR_CONTENT);
        if (flags & flag::NEWLINES).count_ones() > 1 || markup.count_ones() > 1 {
            return None;
        } else if flags & flag::DECORATORS != 0 {
            let place = legs.len() - usize::from(legs.last().is_some_and(|&last| leaves_ascii(last)));
            legs.splice(place..place, DECORATORS.iter().filter(|it| it.flag & flags != 0).map(Leg::Decorator));
        }
        let stage = |leg: Leg| Some(Stage { leg, step: leg.step()?, input: Vec::new(), taken: 0 });
        let stages = legs.into_iter().map(stage).collect::<Option<_>>()?;
        let (queued, status) = (Vec::new(), Status::InputEmpty);
        let mut converter = Converter { stages, flags, replacement: None, queued, finished: 0, status, fault: None };
        if let Some(text) = options.replacement {
            converter.set_replacement(text.bytes(), text.encoding())?;
        }
        Some(converter)
    }

    pub(crate) fn legs(&self) -> impl DoubleEndedIterator<Item = Leg> {
        self.stages.iter().map(|stage| stage.leg)
    }

    pub fn source(&self) -> Option<Encoding> {
        self.legs().find_map(Leg::encodings).map(|(from, _)| from)
    }

    pub fn destination(&self) -> Option<Encoding> {
        self.legs().rev().find_map(Leg::encodings).map(|(_, to)| to)
    }

    /// The encoding of replacements.
    pub(crate) fn insertion_encoding(&self) -> Option<Encoding> {
        self.destination().map(|encoding| route::ascii_counterpart(encoding).unwrap_or(encoding))
    }

    fn to_insertion(&self, text: &[u8], encoding: Encoding) -> Option<Vec<u8>> {
        match self.insertion_encoding() {
            Some(wanted) if wanted != encoding && !(text.is_ascii() && encoding.is_ascii_compatible()) => {
                Converter::convert_bytes(text, encoding, wanted)
            }
            _ => Some(text.to_vec()),
        }
    }

    pub(crate) fn convert_bytes(mut text: &[u8], source: Encoding, destination: Encoding) -> Option<Vec<u8>> {
        let mut converter = Converter::along(route::between(source, destination)?, Options::default())?;
        let mut out = Vec::new();
        (converter.run(&mut text, &mut out, Pace::WHOLE) == Status::Finished).then_some(out)
    }

    pub(crate) fn replacement(&self) -> (&[u8], Encoding) {
        match (&self.replacement, self.insertion_encoding()) {
            (Some(given), encoding) => (given, encoding.unwrap_or(Encoding::BINARY)),
            (None, Some(Encoding::UTF_8)) => ("\u{fffd}".as_bytes(), Encoding::UTF_8),
            (None, encoding) => (b"?", encoding.map_or(Encoding::BINARY, |_| Encoding::US_ASCII)),
        }
    }

    pub(crate) fn set_replacement(&mut self, text: &[u8], encoding: Encoding) -> Option<()> {
        self.to_insertion(text, encoding).map(|bytes| self.replacement = Some(bytes))
    }

    /// Puts text into the output, past the decorators.
    pub(crate) fn insert(&mut self, text: &[u8], encoding: Encoding) -> Option<()> {
        let bytes = self.to_insertion(text, encoding)?;
        self.insert_converted(&bytes)
    }

    fn insert_converted(&mut self, bytes: &[u8]) -> Option<()> {
        match self.stages.last_mut() {
            Some(last)
                if leaves_ascii(last.leg)
                    || matches!(last.leg, Leg::Decorator(it) if it.flag == flag::XML_ATTR_QUOTE) =>
            {
                (last.step.convert_all(bytes, &mut self.queued) == bytes.len()).then_some(())
            }
            _ => {
                self.queued.extend_from_slice(bytes);
                Some(())
            }
        }
    }

    /// Returns to ASCII, if the destination has shifts. More text may follow.
    pub fn unshift(&mut self, out: &mut Vec<u8>) {
        self.stages.last_mut().filter(|last| leaves_ascii(last.leg)).into_iter().for_each(|last| last.step.finish(out));
    }

    /// Takes back up to `limit` of the bytes that the first step would read again.
    pub fn put_back(&mut self, limit: usize) -> Vec<u8> {
        let again = self.fault.as_ref().map_or(0, |fault| fault.again.len());
        let Some(first) = self.stages.first_mut() else { return Vec::new() };
        first.input.split_off(first.input.len() - limit.min(again).min(first.waiting().len()))
    }

    /// Raises what the last run stopped at, if that was a fault.
    pub fn check(&self) -> R<()> {
        let raise = |fault: &Fault| -> Throw { fault.exception(self).map_or_else(|throw| throw, error::raise) };
        self.fault.as_ref().map(raise).map_or(Ok(()), Err)
    }

    /// Takes from `input` and adds to `out`.
    pub fn run(&mut self, input: &mut &[u8], out: &mut Vec<u8>, pace: Pace) -> Status {
        self.fault = None;
        let start = out.len();
        self.status = loop {
            out.append(&mut self.queued);
            let written = out.len() - start;
            if written > pace.room {
                self.queued = out.split_off(start + pace.room);
                break Status::OutputFull;
            } else if pace.after_output && written > 0 && self.finished == 0 {
                break Status::AfterOutput;
            }
            let progress = match self.advance_waiting(out) {
                Ok(false) if self.finished > self.stages.len() => break Status::Finished,
                Ok(false) if input.is_empty() && pace.partial => break Status::InputEmpty,
                Ok(false) if input.is_empty() => self.finish_stage(out),
                Ok(false) if self.stages.is_empty() && written == pace.room => break Status::OutputFull,
                Ok(false) => {
                    self.feed(input, out, Pace { room: pace.room - written, ..pace });
                    Ok(())
                }
                result => result.map(drop),
            };
            if let Err(fault) = progress
                && self.replace(&fault).is_none()
            {
                break self.fault.insert(fault).status;
            }
        };
        self.status
    }

    /// A stage, and where it writes.
    fn stage<'a>(&'a mut self, index: usize, out: &'a mut Vec<u8>) -> Option<(&'a mut Stage, &'a mut Vec<u8>)> {
        let (stage, later) = self.stages.get_mut(index..)?.split_first_mut()?;
        Some((stage, later.first_mut().map_or(out, |next| &mut next.input)))
    }

    /// The later stages go first, so that faults are met in the order of the text.
    fn advance_waiting(&mut self, out: &mut Vec<u8>) -> Result<bool, Fault> {
        for index in (0..self.stages.len()).rev() {
            if let Some((stage, next)) = self.stage(index, out).filter(|(stage, _)| !stage.input.is_empty())
                && stage.advance(next)?
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn feed(&mut self, input: &mut &[u8], out: &mut Vec<u8>, pace: Pace) {
        // No step makes a byte into more than six, and none after it more than four of each of those.
        let room = if self.stages.is_empty() { pace.room } else { pace.room / 32 };
        let is_cautious = pace.after_output || pace.exact && self.legs().skip(1).any(|leg| leg.encodings().is_some());
        let batch = &input[..input.len().min(if is_cautious { 1 } else { room.clamp(1, BATCH) })];
        let len = match self.stage(0, out) {
            Some((first, next)) => {
                let len = if first.input.is_empty() { first.step.convert_all(batch, next) } else { 0 };
                first.input.extend(batch.first().filter(|_| len == 0));
                len.max(1)
            }
            None => {
                out.extend_from_slice(batch);
                batch.len()
            }
        };
        *input = &input[len..];
    }

    fn finish_stage(&mut self, out: &mut Vec<u8>) -> Result<(), Fault> {
        if let Some((stage, next)) = self.stage(self.finished, out) {
            match stage.waiting().len() {
                0 => stage.step.finish(next),
                _ if stage.release(next) => return Ok(()),
                len => return Err(stage.fault(Status::Incomplete, len, len)),
            }
        }
        self.finished += 1;
        Ok(())
    }

    fn replace(&mut self, fault: &Fault) -> Option<()> {
        let mask = if fault.status == Status::Undefined { flag::UNDEF_MASK } else { flag::INVALID_MASK };
        match self.flags & mask {
            flag::INVALID_REPLACE | flag::UNDEF_REPLACE => {
                let replacement = self.replacement().0.to_vec();
                self.insert_converted(&replacement)
            }
            flag::UNDEF_HEX_CHARREF => {
                let converted = Converter::convert_bytes(&fault.bytes, fault.from, Encoding::UTF_8);
                let text = if fault.from == Encoding::UTF_8 { &fault.bytes } else { converted.as_ref()? };
                let references = str::from_utf8(text).ok()?.chars().map(|it| format!("&#x{:X};", u32::from(it)));
                self.insert_converted(references.collect::<String>().as_bytes())
            }
            _ => None,
        }
    }
}

/// Whether the leg ends in an encoding that decorators and replacements cannot be written in directly.
fn leaves_ascii(leg: Leg) -> bool {
    leg.encodings().is_some_and(|(from, to)| route::ascii_counterpart(to) == Some(from))
}
