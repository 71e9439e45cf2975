//! Drawing numbers below a limit or within a range.

use super::{Random, default_generator, generator_of, half_words};
use dashu_int::ops::UnsignedAbs;
use tancho_numeric::Int;
use tancho_vm::builtin::FromValue;
use tancho_vm::call::responds_to;
use tancho_vm::number::from_half_words;
use tancho_vm::{Gc, Module, R, Range, Throw, Value, bail, class, error, id, primitive, ruby, send, try_send};

/// Where random bits come from.
#[derive(Clone, Copy)]
pub(crate) enum Source {
    Generator(Gc<Random>),
    /// An object with a `bytes` method, that includes `Random::Formatter`.
    Bytes(Value),
}

impl Source {
    pub(crate) fn of(object: Value) -> R<Source> {
        let is_native = object.is::<Gc<Random>>() || object.cast::<Module>() == Some(*class::RANDOM);
        if is_native { generator_of(object).map(Source::Generator) } else { Ok(Source::Bytes(object)) }
    }

    #[inline]
    fn word(self) -> R<u32> {
        match self {
            Source::Generator(generator) => Ok(generator.edit().twister.next_word()),
            Source::Bytes(object) => word_from_bytes(object),
        }
    }

    #[inline]
    fn fraction(self, exclusive: bool) -> R<f64> {
        let (high, low) = (self.word()? as u64, self.word()? as u64);
        let bits = if exclusive {
            high >> 5 << 26 | low >> 6
        } else {
            (((high << 32 | low) as u128 * (1 << 53 | 1)) >> 64) as u64
        };
        Ok(bits as f64 / (1u64 << 53) as f64)
    }

    /// Fills `drawn` with a number up to `limit`. Words go highest first, and an excess starts it all again.
    #[inline]
    fn words_up_to(self, limit: &[u32], drawn: &mut [u32]) -> R<()> {
        'again: loop {
            let mut is_at_limit = true;
            for (at, &bound) in limit.iter().enumerate().rev() {
                let mask = if at == limit.len() - 1 { u32::MAX >> bound.leading_zeros() } else { u32::MAX };
                drawn[at] = self.word()? & mask;
                if is_at_limit && drawn[at] > bound {
                    continue 'again;
                }
                is_at_limit &= drawn[at] == bound;
            }
            return Ok(());
        }
    }

    #[inline]
    pub(crate) fn up_to(self, limit: u64) -> R<u64> {
        let (limit_words, mut drawn) = ([limit as u32, (limit >> 32) as u32], [0; 2]);
        self.words_up_to(&limit_words[..(64 - limit.leading_zeros()).div_ceil(32) as usize], &mut drawn)?;
        Ok((drawn[1] as u64) << 32 | drawn[0] as u64)
    }

    /// `None` if nothing lies between zero and the limit.
    fn integer(self, limit: Int, exclusive: bool) -> R<Option<Value>> {
        match limit {
            Int::Small(limit) if limit < exclusive as i64 => Ok(None),
            Int::Small(limit) => Ok(Some(self.up_to(limit as u64 - exclusive as u64)?.into())),
            _ if limit.is_negative() => Ok(None),
            Int::Big(_, limit) => {
                let limit = half_words(&(limit - exclusive as u8));
                let mut drawn = vec![0; limit.len()];
                self.words_up_to(&limit, &mut drawn)?;
                Ok(Some(from_half_words(&drawn).into()))
            }
        }
    }

    fn within(self, Range { first, last, exclusive }: Range) -> R<Option<Value>> {
        if first.is_nil() || last.is_nil() {
            return Err(out_of_domain());
        }
        let span = match first.as_fixnum().zip(last.as_fixnum()) {
            Some((first, last)) => Some((last - first).into()),
            None => try_send(last, id!("-"), &[first])?,
        };
        let Some(span) = span else { return Ok(None) };
        let whole = if span.is_float() || span.is_integer() { Some(span) } else { try_send(span, id!("to_int"), &[])? };
        let offset = match whole.and_then(Int::of) {
            Some(span) => self.integer(span, exclusive)?,
            None => match span.to_f64()? {
                span if span.is_infinite() => {
                    let (low, high) = (finite(first.to_f64()?)? / 2.0, finite(last.to_f64()?)? / 2.0);
                    let drawn = || Ok(((self.fraction(exclusive)? - 0.5) * (high - low) * 2.0 + (high + low)).into());
                    return (high > low).then(drawn).transpose();
                }
                span if finite(span)? > 0.0 => Some((self.fraction(exclusive)? * span).into()),
                span => (span == 0.0 && !exclusive).then(|| 0.0.into()),
            },
        };
        let add = |offset: Value| match first.as_fixnum().zip(offset.as_fixnum()) {
            Some((first, offset)) => Ok((first + offset).into()),
            None => send(first, id!("+"), &[offset]),
        };
        offset.map(add).transpose()
    }

    /// What `Random#rand` gives, or `None` for an empty range of choices.
    fn number(self, limit: Option<Value>) -> R<Option<Value>> {
        let Some(limit) = limit else { return Ok(Some(self.fraction(true)?.into())) };
        if let Some(int) = Int::of(limit) {
            self.integer(int, true)
        } else if let Some(float) = limit.as_float() {
            let scale = if finite(float)? == 0.0 { 1.0 } else { float };
            (scale > 0.0).then(|| Ok((self.fraction(true)? * scale).into())).transpose()
        } else if let Some(range) = Range::of(limit) {
            self.within(range)
        } else if limit.is_nil() {
            Ok(None)
        } else {
            self.integer(Int::from_value(limit)?, true)
        }
    }
}

#[inline(never)]
fn word_from_bytes(object: Value) -> R<u32> {
    match send(object, id!("bytes"), &[4.into()])?.to_str()?.bytes() {
        &[a, b, c, d] => Ok(u32::from_le_bytes([a, b, c, d])),
        other => bail!(RANGE_ERROR, "random data too {}", if other.len() < 4 { "short" } else { "long" }),
    }
}

fn out_of_domain() -> Throw {
    send(primitive!(Errnos), id!("fail_with"), &[libc::EDOM.into(), Value::NIL])
        .err()
        .unwrap_or_else(|| error!(RANGE_ERROR, "out of domain"))
}

fn finite(float: f64) -> R<f64> {
    if float.is_finite() { Ok(float) } else { Err(out_of_domain()) }
}

/// Tells a range that is empty from one of Strings or the like, which is no range of choices at all.
fn has_span(range: Range) -> R<bool> {
    responds_to(range.last, id!("-"), true)
}

fn invalid_limit(limit: Option<Value>) -> R {
    bail!(ARGUMENT_ERROR, "invalid argument - {}", Value::from(limit).to_s()?)
}

#[ruby("Random::Base#rand", "Random.rand")]
fn rand(this: Value, limit: Option<Value>) -> R {
    Source::Generator(generator_of(this)?).number(limit)?.map_or_else(|| invalid_limit(limit), Ok)
}

#[ruby("Random::Formatter#random_number", "Random::Formatter#rand")]
fn random_number(this: Value, limit: Option<Value>) -> R {
    let source = Source::of(this)?;
    if limit.is_some_and(|limit| !limit.is_nil() && !limit.is_a(class::NUMERIC) && Range::of(limit).is_none()) {
        return invalid_limit(limit);
    }
    match (source.number(limit)?, limit.and_then(Range::of)) {
        (Some(drawn), _) => Ok(drawn),
        (None, Some(range)) if !has_span(range)? => invalid_limit(limit),
        (None, _) => Ok(source.fraction(true)?.into()),
    }
}

#[ruby("Kernel#rand", module_function)]
fn kernel_rand(_: Value, limit: Option<Value>) -> R {
    let source = Source::Generator(default_generator()?);
    if let Some(limit) = limit.and_then(Value::non_nil) {
        if let Some(range) = Range::of(limit) {
            let drawn = source.within(range)?;
            if drawn.is_some() || has_span(range)? {
                return Ok(drawn.into());
            }
        }
        let limit = Int::from_value(limit)?;
        let size = if limit.is_negative() { Int::from_value((&*limit.big()).unsigned_abs().into())? } else { limit };
        if let Some(drawn) = source.integer(size, true)? {
            return Ok(drawn);
        }
    }
    Ok(source.fraction(true)?.into())
}
