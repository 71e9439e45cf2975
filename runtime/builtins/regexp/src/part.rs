//! Cutting text without forgetting that it is valid. A loop that matches a string and keeps the rest would otherwise
//! validate all of it at every turn.

use std::ops::Range;
use tancho_vm::{CodeRange, Encoding, Str};

/// Below this many bytes, a scan costs little.
const SHORT: usize = 1024;

/// The code range of the bytes that are kept, if it is known or takes only a look near the cuts to find.
#[inline]
pub fn code_range_of_part(text: Str, kept: &Range<usize>) -> Option<CodeRange> {
    match text.known_code_range()? {
        CodeRange::Ascii => Some(CodeRange::Ascii),
        CodeRange::Valid if kept.len() > SHORT && text.len() - kept.len() <= SHORT => part_of_valid(text, kept),
        _ => None,
    }
}

#[inline(never)]
fn part_of_valid(text: Str, kept: &Range<usize>) -> Option<CodeRange> {
    let is_known = text.encoding() == Encoding::UTF_8 || text.encoding() == Encoding::BINARY;
    if !is_known || !text.is_char_boundary(kept.start) || !text.is_char_boundary(kept.end) {
        return None;
    }
    let bytes = text.bytes();
    // The search for a character beyond ASCII starts at the end that lost one, so no stretch is searched twice.
    let is_ascii = match (bytes[..kept.start].is_ascii(), bytes[kept.end..].is_ascii()) {
        (true, true) => false,
        (true, false) => bytes[kept.clone()].rchunks(SHORT).all(<[u8]>::is_ascii),
        (false, _) => bytes[kept.clone()].is_ascii(),
    };
    Some(if is_ascii { CodeRange::Ascii } else { CodeRange::Valid })
}

/// `Str::part`, for a span that is expected to hold whole characters.
#[inline]
pub fn part_of(text: Str, kept: Range<usize>) -> Str {
    let part = text.part(kept.start, kept.len());
    if kept.len() > SHORT { part.set_code_range(code_range_of_part(text, &kept)) } else { part }
}
