//! Counting, deleting, squeezing and translating the characters that selectors select.

use super::selector::{CharSet, Selector};
use super::{assign_if_changed, check_valid, code_points};
use tancho_vm::{CodeRange, Encoding, R, Str, Value, error, ruby};

fn required_set(this: Str, selectors: &[Value]) -> R<CharSet> {
    if selectors.is_empty() { Err(error::arity_error(0, 1, None)) } else { CharSet::new(this, selectors) }
}

#[ruby("String#count")]
fn count(this: Str, selectors: &[Value]) -> R<usize> {
    if let [selector] = selectors
        && let Some(selector) = selector.cast::<Str>().filter(|selector| selector.len() == 1 && selector.is_ascii())
        && (this.is_ascii() || (this.encoding() == Encoding::UTF_8 && !this.is_broken()))
    {
        return Ok(memchr::memchr_iter(selector.bytes()[0], this.bytes()).count());
    }
    let set = required_set(this, selectors)?;
    if set.works_on_bytes_of(this) {
        return Ok(this.bytes().iter().filter(|&&byte| set.contains(byte as u32)).count());
    }
    code_points(this).map(|point| Ok(set.contains(point?.0) as usize)).sum()
}

/// A copy with only the characters that are `wanted`.
#[inline]
fn retain(this: Str, set: &CharSet, mut wanted: impl FnMut(u32) -> bool) -> R<Str> {
    if !set.works_on_bytes_of(this) {
        let kept = Str::with_capacity(this.len(), this.encoding());
        let (mut copied, mut at) = (0, 0);
        for point in code_points(this) {
            let (code, bytes) = point?;
            if !wanted(code) {
                kept.push_bytes(&this.bytes()[copied..at]);
                copied = at + bytes.len();
            }
            at += bytes.len();
        }
        kept.push_bytes(&this.bytes()[copied..]);
        return Ok(kept);
    }
    let kept = Str::new(this.bytes(), this.encoding());
    let (room, mut len) = (kept.bytes_mut(), 0);
    for &byte in this.bytes() {
        room[len] = byte;
        len += wanted(byte as u32) as usize;
    }
    kept.resize(len);
    Ok(kept.set_code_range(this.known_code_range().filter(|&range| range == CodeRange::Ascii)))
}

#[ruby("String#delete")]
fn delete(this: Str, selectors: &[Value]) -> R<Str> {
    if this.is_empty() && !selectors.is_empty() {
        return Ok(this.copy());
    }
    let set = required_set(this, selectors)?;
    retain(this, &set, |code| !set.contains(code))
}

#[ruby("String#delete!")]
fn delete_in_place(this: Str, selectors: &[Value]) -> R<Option<Str>> {
    let result = delete(this, selectors)?;
    this.check_mutable()?;
    Ok(assign_if_changed(this, result))
}

#[ruby("String#squeeze")]
fn squeeze(this: Str, selectors: &[Value]) -> R<Str> {
    let (set, mut last) = (CharSet::new(this, selectors)?, None);
    retain(this, &set, |code| last.replace(code) != Some(code) || !set.contains(code))
}

#[ruby("String#squeeze!")]
fn squeeze_in_place(this: Str, selectors: &[Value]) -> R<Option<Str>> {
    let result = squeeze(this, selectors)?;
    this.check_mutable()?;
    Ok(assign_if_changed(this, result))
}

struct Translation {
    from: Selector,
    to: Selector,
}

impl Translation {
    fn apply(&self, code: u32) -> Option<u32> {
        if self.from.negated {
            self.to.ranges.last().filter(|_| self.from.contains(code)).map(|range| *range.end())
        } else {
            self.to.at(self.from.last_position(code)?)
        }
    }

    fn byte_table(&self) -> [Option<u8>; 256] {
        let last = self.to.ranges.last().map_or(0, |range| *range.end());
        let mut table = [self.from.negated.then_some(last as u8); _];
        let targets = self.to.ranges.iter().cloned().flatten().chain(std::iter::repeat(last));
        for (from, to) in self.from.ranges.iter().cloned().flatten().zip(targets) {
            table[from as usize] = (!self.from.negated).then_some(to as u8);
        }
        table
    }
}

/// The translated copy, unless no character is selected.
fn translate(this: Str, from: Str, to: Str, squeezes: bool) -> R<Option<Str>> {
    if this.is_empty() {
        return Ok(None);
    } else if to.is_empty() {
        return Ok(Some(delete(this, &[from.value()])?).filter(|result| result.len() < this.len()));
    }
    let (with_from, with_to) = (this.check_compatible(from)?, this.check_compatible(to)?);
    let encoding = if with_from == with_to { with_to } else { from.check_compatible(to)? };
    if from.is_empty() {
        return if this.is_single_byte() { Ok(None) } else { check_valid(this).map(|()| None) };
    }
    let translation = Translation { from: Selector::parse(from, true)?, to: Selector::parse(to, false)? };
    let keeps_to_ascii = from.is_ascii() && to.is_ascii() && !translation.from.negated;
    if [this, from, to].into_iter().all(Str::is_single_byte)
        || (encoding == Encoding::UTF_8 && keeps_to_ascii && !this.is_broken())
    {
        let table = translation.byte_table();
        let Some(first) = this.bytes().iter().position(|&byte| table[byte as usize].is_some()) else { return Ok(None) };
        let result = Str::new(this.bytes(), this.encoding());
        if squeezes {
            let (room, mut len, mut last) = (result.bytes_mut(), first, None);
            for &byte in &this.bytes()[first..] {
                let translated = table[byte as usize];
                room[len] = translated.unwrap_or(byte);
                len += usize::from(translated.is_none() || translated != last);
                last = translated;
            }
            result.resize(len);
        } else {
            result.bytes_mut()[first..].iter_mut().for_each(|byte| *byte = table[*byte as usize].unwrap_or(*byte));
        }
        if this.is_ascii() {
            result.set_encoding(encoding);
        }
        return Ok(Some(result));
    }
    if !this.is_single_byte() {
        check_valid(this)?;
    }
    let (result, mut last, mut copied, mut at) = (Str::with_capacity(this.len(), encoding), None, 0, 0);
    for bytes in this.encoding().chars(this.bytes()) {
        let translated = translation.apply(this.encoding().scheme().decode(bytes));
        if let Some(code) = translated {
            result.push_bytes(&this.bytes()[copied..at]);
            if !squeezes || translated != last {
                result.push_bytes(&encoding.encode_checked(code)?);
            }
            copied = at + bytes.len();
        }
        (last, at) = (translated, at + bytes.len());
    }
    result.push_bytes(&this.bytes()[copied..]);
    Ok((copied > 0).then(|| if result.is_ascii() { result.set_encoding(this.encoding()) } else { result }))
}

fn translate_in_place(this: Str, from: Str, to: Str, squeezes: bool) -> R<Option<Str>> {
    this.check_mutable()?;
    Ok(translate(this, from, to, squeezes)?.map(|result| this.assign(result)))
}

#[ruby("String#tr")]
fn tr(this: Str, from: Str, to: Str) -> R<Str> {
    Ok(translate(this, from, to, false)?.unwrap_or_else(|| this.copy()))
}

#[ruby("String#tr!")]
fn tr_in_place(this: Str, from: Str, to: Str) -> R<Option<Str>> {
    translate_in_place(this, from, to, false)
}

#[ruby("String#tr_s")]
fn tr_squeezing(this: Str, from: Str, to: Str) -> R<Str> {
    Ok(translate(this, from, to, true)?.unwrap_or_else(|| this.copy()))
}

#[ruby("String#tr_s!")]
fn tr_squeezing_in_place(this: Str, from: Str, to: Str) -> R<Option<Str>> {
    translate_in_place(this, from, to, true)
}
