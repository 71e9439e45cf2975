//! Matching, for `c/regexp.c`.

use tancho_regexp::{Direction, Regexp};
use tancho_vm::{Array, R, Str, Value};

/// The start and end of each group, counted from `origin`, with -1 for a group that took no part. Nil for no match.
pub fn rb_tancho_match(
    regexp: Value,
    text: Str,
    origin: usize,
    position: usize,
    is_anchored: bool,
) -> R<Option<Value>> {
    let regexp = Regexp::of(regexp).ok_or_else(|| regexp.wrong_type("Regexp"))?;
    let direction = if is_anchored { Direction::Anchored } else { Direction::Forward };
    Ok(regexp.search_within(text, origin, position, direction)?.map(|found| {
        let offsets =
            |group| found.group(group).map_or([-1; 2], |at| [at.start, at.end].map(|end| (end - origin) as i64));
        (0..found.group_count()).flat_map(offsets).collect::<Array>().value()
    }))
}
