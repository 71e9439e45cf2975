//! Padding a string to a width.

use super::{concat, encode_ascii};
use tancho_vm::{R, Str, bail, ruby};

/// `share_before` says how many of the missing characters go first.
fn pad(this: Str, width: i64, filler: Option<Str>, share_before: fn(usize) -> usize) -> R<Str> {
    let encoding = filler.map_or(Ok(this.encoding()), |filler| this.check_compatible(filler))?;
    let filler = filler.unwrap_or_else(|| encode_ascii(b" ", encoding));
    if filler.is_empty() {
        bail!(ARGUMENT_ERROR, "zero width padding");
    }
    let missing = (width.max(0) as usize).saturating_sub(this.char_count());
    if missing == 0 {
        return Ok(this.copy());
    }
    let period = filler.char_count();
    let len = (missing / period + 1).checked_mul(filler.len()).and_then(|len| len.checked_add(this.len()));
    let Some(len) = len.filter(|&len| len < i64::MAX as usize) else { bail!(ARGUMENT_ERROR, "argument too big") };
    concat::check_growth(len)?;
    let padded = Str::with_capacity(len, encoding);
    let fill = |count: usize| {
        if count == 0 {
            return;
        } else if filler.len() == 1 {
            return concat::push_repeated(padded, filler.bytes(), count);
        }
        concat::push_repeated(padded, filler.bytes(), count / period);
        padded.push_bytes(&filler.bytes()[..filler.skip_chars(0, count % period).unwrap_or(0)]);
    };
    fill(share_before(missing));
    padded.push_bytes(this.bytes());
    fill(missing - share_before(missing));
    Ok(padded)
}

#[ruby("String#ljust")]
fn ljust(this: Str, width: i64, filler: Option<Str>) -> R<Str> {
    pad(this, width, filler, |_| 0)
}

#[ruby("String#rjust")]
fn rjust(this: Str, width: i64, filler: Option<Str>) -> R<Str> {
    pad(this, width, filler, |missing| missing)
}

#[ruby("String#center")]
fn center(this: Str, width: i64, filler: Option<Str>) -> R<Str> {
    pad(this, width, filler, |missing| missing / 2)
}
