//! Joining and repeating strings.

use super::slice::replace_bytes;
use super::{empty_like, from_start};
use tancho_vm::{CodeRange, Encoding, R, Str, Value, bail, ruby};

/// Small strings are never near the limit, and the check is not free.
#[inline(always)]
pub fn check_growth(len: usize) -> R<()> {
    if len > 1 << 16 { Str::check_len(len) } else { Ok(()) }
}

#[ruby("String#+")]
fn plus(this: Str, other: Str) -> R<Str> {
    let encoding = this.check_compatible(other)?;
    check_growth(this.len() + other.len())?;
    let sum = Str::with_capacity(this.len() + other.len(), encoding);
    sum.push_bytes(this.bytes());
    sum.push_bytes(other.bytes());
    Ok(sum.set_code_range(match (this.known_code_range(), other.known_code_range()) {
        (Some(CodeRange::Ascii), Some(CodeRange::Ascii)) => Some(CodeRange::Ascii),
        _ => None,
    }))
}

/// Appends `count` copies of `unit`, doubling what is there at each step.
pub fn push_repeated(out: Str, unit: &[u8], count: usize) {
    const SHORT_RUN: usize = 64;
    let (start, len) = (out.len(), unit.len() * count);
    if let ([byte], ..=SHORT_RUN) = (unit, len) {
        return out.push_bytes(&[*byte; SHORT_RUN][..len]);
    }
    out.push_bytes(&unit[..unit.len().min(len)]);
    while out.len() - start < len {
        let done = out.len() - start;
        out.push_bytes(&out.bytes()[start..][..done.min(len - done)]);
    }
}

#[ruby("String#*")]
fn times(this: Str, count: i64) -> R<Str> {
    if count < 0 {
        bail!(ARGUMENT_ERROR, "negative argument");
    }
    let Some(len) = count.checked_mul(this.len() as i64) else { bail!(ARGUMENT_ERROR, "argument too big") };
    let len = len as usize;
    check_growth(len)?;
    let product = Str::with_capacity(len, this.encoding());
    push_repeated(product, this.bytes(), count as usize);
    Ok(product.set_code_range(this.is_ascii().then_some(CodeRange::Ascii)))
}

#[ruby("String#<<", intrinsic = StringOp::Append)]
#[inline]
fn append(this: Str, other: Value) -> R<Str> {
    if other.is_integer() {
        return append_code_point(this, other);
    }
    let other = other.to_str()?;
    this.check_mutable()?;
    check_growth(this.len() + other.len())?;
    this.append(other)?;
    Ok(this)
}

fn append_code_point(this: Str, integer: Value) -> R<Str> {
    let Some(code) = integer.as_fixnum() else { bail!(RANGE_ERROR, "bignum out of char range") };
    let Ok(code) = u32::try_from(code) else { bail!(RANGE_ERROR, "{code} out of char range") };
    this.check_mutable()?;
    let encoding = this.encoding();
    if (code < 0x80 && encoding.is_ascii_compatible()) || (code <= 0xff && encoding == Encoding::BINARY) {
        this.push_bytes(&[code as u8]);
    } else if code <= 0xff && encoding == Encoding::US_ASCII {
        this.set_encoding(Encoding::BINARY).push_bytes(&[code as u8]);
    } else {
        let was_valid = matches!(this.known_code_range(), Some(CodeRange::Ascii | CodeRange::Valid));
        this.push_bytes(&encoding.encode_checked(code)?);
        this.set_code_range(was_valid.then_some(CodeRange::Valid));
    }
    Ok(this)
}

#[ruby("String#concat")]
fn concat(this: Str, others: &[Value]) -> R<Str> {
    this.check_mutable()?;
    if let [other] = others {
        return append(this, *other);
    }
    append(this, others.iter().try_fold(empty_like(this), |joined, &other| append(joined, other))?.value())
}

#[ruby("String#prepend")]
fn prepend(this: Str, others: &[Value]) -> R<Str> {
    this.check_mutable()?;
    let joined = match others {
        [other] => other.to_str()?,
        _ => others.iter().try_fold(empty_like(this), |joined, other| append(joined, other.to_str()?.value()))?,
    };
    replace_bytes(this, 0..0, joined)
}

#[ruby("String#insert")]
fn insert(this: Str, index: i64, other: Str) -> R<Str> {
    if index == -1 {
        return append(this, other.value());
    }
    this.check_compatible(other)?;
    let index = if index < 0 { index + 1 } else { index };
    let position = if index < 0 { from_start(index, this.char_count()) } else { Some(index as usize) };
    match position.and_then(|position| this.skip_chars(0, position)) {
        Some(at) => replace_bytes(this, at..at, other),
        None => bail!(INDEX_ERROR, "index {index} out of string"),
    }
}
