//! Shuffling and sampling arrays.

use super::default_generator;
use super::draw::Source;
use foldhash::{HashMap, HashMapExt};
use tancho_vm::{Args, Array, Keywords, R, bail, call, id, ruby};

fn source_from(keywords: Keywords) -> R<Source> {
    let given = if keywords.0.is_some() { keywords.only([id!("random")])?[0] } else { None };
    given.map_or_else(|| default_generator().map(Source::Generator), Source::of)
}

/// An index below `count`, which is positive. Any object but a Random is asked through its `rand`.
#[inline]
fn index_below(source: Source, count: usize) -> R<usize> {
    let Source::Bytes(object) = source else { return Ok(source.up_to(count as u64 - 1)? as usize) };
    match call::send_public(object, id!("rand"), Args::new(&[count.into()]))?.to_integer()?.to_i64()? {
        index @ ..0 => bail!(RANGE_ERROR, "random number too small {index}"),
        index if index as usize >= count => bail!(RANGE_ERROR, "random number too big {index}"),
        index => Ok(index as usize),
    }
}

#[ruby("Array#shuffle!")]
fn shuffle_in_place(this: Array, keywords: Keywords) -> R<Array> {
    let (source, len) = (source_from(keywords)?, this.len());
    this.check_frozen()?;
    for last in (1..len).rev() {
        let index = index_below(source, last + 1)?;
        if this.len() != len {
            bail!(RUNTIME_ERROR, "modified during shuffle");
        }
        this.as_mut_slice().swap(last, index);
    }
    Ok(this)
}

#[ruby("Array#shuffle")]
fn shuffle(this: Array, keywords: Keywords) -> R<Array> {
    shuffle_in_place(this.copy(), keywords)
}

#[ruby("Array#sample")]
fn sample(this: Array, count: Option<i64>, keywords: Keywords) -> R {
    /// Up to this many, each draw counts only the items that are left, in their order.
    const FEW: usize = 10;
    let (source, len) = (source_from(keywords)?, this.len());
    let count = match count {
        None => return Ok(this.get(if len < 2 { 0 } else { index_below(source, len)? }).into()),
        Some(..0) => bail!(ARGUMENT_ERROR, "negative sample number"),
        Some(count) => len.min(count as usize),
    };
    let (picked, mut taken, mut moved) = (Array::with_capacity(count), Vec::new(), HashMap::new());
    for done in 0..count {
        let mut index = index_below(source, len - done)?;
        if count <= FEW {
            let before = taken.iter().take_while(|&&earlier| (earlier <= index).then(|| index += 1).is_some()).count();
            taken.insert(before, index);
        } else {
            let displaced = moved.get(&done).copied().unwrap_or(done);
            index = moved.insert(index + done, displaced).unwrap_or(index + done);
        }
        picked.extend(this.get(index).as_slice());
    }
    Ok(picked.value())
}
