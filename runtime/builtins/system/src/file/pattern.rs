//! Shell patterns.

use super::path::to_path;
use tancho_vm::{Encoding, R, Str, Value, interrupt, ruby};

pub const NO_ESCAPE: i64 = 1;
const PATHNAME: i64 = 2;
pub const DOT_MATCH: i64 = 4;
pub const CASE_FOLD: i64 = 8;
const BRACES: i64 = 16;

pub const FLAGS: [(&str, i64); 7] = [
    ("FNM_NOESCAPE", NO_ESCAPE),
    ("FNM_PATHNAME", PATHNAME),
    ("FNM_DOTMATCH", DOT_MATCH),
    ("FNM_CASEFOLD", CASE_FOLD),
    ("FNM_EXTGLOB", BRACES),
    ("FNM_SYSCASE", 0),
    ("FNM_SHORTNAME", 0),
];

type Visit<'a> = &'a mut dyn FnMut(&[u8]) -> R<()>;

#[derive(Clone, Copy)]
pub struct Matcher {
    pub flags: i64,
    pub encoding: Encoding,
}

impl Matcher {
    pub fn has(self, flag: i64) -> bool {
        self.flags & flag != 0
    }

    /// The first character and the rest.
    fn split(self, text: &[u8]) -> (&[u8], &[u8]) {
        text.split_at(if text.is_empty() { 0 } else { self.encoding.char_len(text) })
    }

    fn split_unescaped(self, pattern: &[u8]) -> (&[u8], &[u8]) {
        match pattern {
            [b'\\', rest @ ..] if !rest.is_empty() && !self.has(NO_ESCAPE) => self.split(rest),
            _ => self.split(pattern),
        }
    }

    fn is_between(self, character: &[u8], low: &[u8], high: &[u8]) -> bool {
        let holds = |character: &[u8]| {
            let key = (character.len(), character);
            character == low || character == high || ((low.len(), low) <= key && key <= (high.len(), high))
        };
        holds(character)
            || self.has(CASE_FOLD) && (holds(&character.to_ascii_lowercase()) || holds(&character.to_ascii_uppercase()))
    }

    /// The pattern after a set, whose `[` has been read, if `character` is in it.
    fn match_set<'a>(self, pattern: &'a [u8], character: &[u8]) -> Option<&'a [u8]> {
        let negated = matches!(pattern.first()?, b'!' | b'^');
        let (mut rest, mut found) = (&pattern[negated as usize..], false);
        while *rest.first()? != b']' {
            let (low, after) = self.split_unescaped(rest);
            let (high, after) = match after {
                [b'-', next, ..] if *next != b']' => self.split_unescaped(&after[1..]),
                _ => (low, after),
            };
            found |= self.is_between(character, low, high);
            rest = after;
        }
        (found != negated).then(|| &rest[1..])
    }

    /// Matches text in which a slash is not special.
    pub fn matches_name(self, mut pattern: &[u8], mut name: &[u8]) -> bool {
        if name.starts_with(b".") && !self.has(DOT_MATCH) && self.split_unescaped(pattern).0 != b"." {
            return false;
        }
        let mut last_star = None;
        loop {
            let (character, name_rest) = self.split(name);
            let pattern_rest = match pattern {
                [b'*', rest @ ..] => {
                    (pattern, last_star) = (rest, Some((rest, name)));
                    continue;
                }
                _ if name.is_empty() => return pattern.is_empty() || pattern == b"\\" && !self.has(NO_ESCAPE),
                [] => None,
                [b'?', rest @ ..] => Some(rest),
                [b'[', rest @ ..] => self.match_set(rest, character),
                _ => {
                    let (literal, rest) = self.split_unescaped(pattern);
                    let is_same = if self.has(CASE_FOLD) {
                        literal.eq_ignore_ascii_case(character)
                    } else {
                        literal.iter().eq(character)
                    };
                    is_same.then_some(rest)
                }
            };
            (pattern, name) = match (pattern_rest, last_star) {
                (Some(rest), _) => (rest, name_rest),
                (None, Some((after_star, skipped))) => *last_star.insert((after_star, self.split(skipped).1)),
                (None, None) => return false,
            };
        }
    }

    fn matches_path(self, pattern: &[u8], path: &[u8]) -> bool {
        let [patterns, names] = [pattern, path].map(|text| text.split(|&byte| byte == b'/').collect::<Vec<_>>());
        let (mut at, mut depth, mut last_descent) = (0, 0, None);
        loop {
            match (patterns.get(at), names.get(depth)) {
                (Some(&b"**"), _) if at + 1 < patterns.len() => (at, last_descent) = (at + 1, Some((at + 1, depth))),
                (None, None) => return true,
                (Some(pattern), Some(name)) if self.matches_name(pattern, name) => (at, depth) = (at + 1, depth + 1),
                _ => match last_descent {
                    Some((after, skipped)) if skipped + 1 < names.len() && self.matches_name(b"*", names[skipped]) => {
                        (at, depth) = *last_descent.insert((after, skipped + 1));
                    }
                    _ => return false,
                },
            }
        }
    }

    /// Calls `visit` with each pattern that the braces stand for.
    pub fn expand_braces(self, pattern: &[u8], visit: Visit) -> R<()> {
        if self.expand_first_braces(pattern, &mut |choice| self.expand_braces(choice, visit))? {
            Ok(())
        } else {
            visit(pattern)
        }
    }

    /// Calls `visit` with each choice of the first braces, and tells whether there are any.
    pub fn expand_first_braces(self, pattern: &[u8], visit: Visit) -> R<bool> {
        interrupt::poll()?;
        let (mut marks, mut depth, mut at) = (Vec::new(), 0, 0);
        while let Some(&byte) = pattern.get(at) {
            match byte {
                b'\\' if !self.has(NO_ESCAPE) => at += 1,
                b'{' => {
                    marks.extend((depth == 0).then_some(at));
                    depth += 1;
                }
                b',' if depth == 1 => marks.push(at),
                b'}' if depth == 1 => {
                    marks.push(at);
                    let (before, after) = (&pattern[..marks[0]], &pattern[at + 1..]);
                    let mut choices = marks.windows(2).map(|pair| &pattern[pair[0] + 1..pair[1]]);
                    return choices.try_for_each(|choice| visit(&[before, choice, after].concat())).map(|()| true);
                }
                b'}' if depth > 1 => depth -= 1,
                _ => {}
            }
            at += 1;
        }
        Ok(!marks.is_empty())
    }
}

#[ruby("File.fnmatch", "File.fnmatch?")]
fn fnmatch(_: Value, pattern: Str, path: Value, flags: Option<i64>) -> R<bool> {
    let (path, mut found) = (to_path(path)?.copy(), false);
    let pattern = crate::syscall::c_string(pattern).map(|_| pattern.copy())?;
    let shared = pattern.compatible_encoding(path);
    let matcher = Matcher { flags: flags.unwrap_or(0), encoding: shared.unwrap_or(pattern.encoding()) };
    if !matcher.encoding.is_ascii_compatible() {
        return Ok(false);
    }
    let matches = if matcher.has(PATHNAME) { Matcher::matches_path } else { Matcher::matches_name };
    let mut attempt = |pattern: &[u8]| {
        // Between braces there may be a choice in ASCII, which suits any path.
        let encoding = shared.or(pattern.is_ascii().then(|| path.encoding()));
        found =
            found || encoding.is_some_and(|encoding| matches(Matcher { encoding, ..matcher }, pattern, path.bytes()));
        Ok(())
    };
    if matcher.has(BRACES) { matcher.expand_braces(pattern.bytes(), &mut attempt) } else { attempt(pattern.bytes()) }?;
    Ok(found)
}
