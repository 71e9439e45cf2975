//! Finding the paths that match a pattern.

use super::os_path;
use super::pattern::{CASE_FOLD, DOT_MATCH, Matcher, NO_ESCAPE};
use crate::concurrency::without_lock_briefly;
use crate::errno;
use std::cell::RefCell;
use std::os::unix::ffi::OsStringExt;
use tancho_vm::{Array, R, Str, Value, interrupt, ruby};

/// What lies between two slashes of a pattern.
#[derive(PartialEq)]
enum Step {
    Literal(Vec<u8>),
    Wildcard(Vec<u8>),
    /// `**/`.
    Descend,
}

fn parse(pattern: &[u8], matcher: Matcher) -> Vec<Step> {
    let (mut in_brackets, mut is_escaped) = (false, false);
    let separates = |&byte: &u8| {
        match byte {
            _ if std::mem::take(&mut is_escaped) => {}
            b'\\' => is_escaped = !matcher.has(NO_ESCAPE),
            b'[' | b']' => in_brackets = byte == b'[',
            _ => {}
        }
        byte == b'/' && !in_brackets
    };
    let mut parts = pattern.split(separates).peekable();
    let mut steps = Vec::new();
    while let Some(part) = parts.next() {
        if steps.last() == Some(&Step::Descend) && matches!(part, b"" | b"**") && parts.peek().is_some() {
            continue;
        }
        let (mut literal, mut is_wild, mut bytes) = (Vec::new(), false, part.iter());
        while let Some(&byte) = bytes.next() {
            is_wild |= matches!(byte, b'*' | b'?' | b'[');
            literal.extend(if byte == b'\\' && !matcher.has(NO_ESCAPE) { bytes.next() } else { Some(&byte) });
        }
        steps.push(match part {
            b"**" if parts.peek().is_some() => Step::Descend,
            _ if is_wild => Step::Wildcard(part.to_vec()),
            _ => Step::Literal(literal),
        });
    }
    steps
}

fn warn_if_denied(error: &std::io::Error, path: &[u8]) -> R<()> {
    if error.raw_os_error() != Some(libc::EACCES) {
        return Ok(());
    }
    tancho_vm::warning::verbose(format!("{}: Permission denied", String::from_utf8_lossy(path)))
}

struct Search<'a> {
    matcher: Matcher,
    /// Empty, or ending in a slash.
    base: &'a [u8],
    sorts: bool,
    found: RefCell<Vec<Vec<u8>>>,
}

impl Search<'_> {
    fn locate(&self, path: &[u8]) -> Vec<u8> {
        match (self.base, path) {
            (_, [b'/', ..]) => path.to_vec(),
            ([], []) => b".".to_vec(),
            (base, path) => [base, path].concat(),
        }
    }

    /// The names in a directory, each with whether it is a directory and not a link.
    fn entries(&self, directory: &[u8]) -> R<Vec<(Vec<u8>, bool)>> {
        let describe = |entry: std::fs::DirEntry| {
            (entry.file_name().into_vec(), entry.file_type().is_ok_and(|kind| kind.is_dir()))
        };
        let path = self.locate(directory);
        let list = || std::fs::read_dir(os_path(&path)).map(|listing| listing.flatten().map(describe).collect());
        let mut entries: Vec<_> = match super::retry_with_free_descriptors(|| without_lock_briefly(list)) {
            Ok(entries) => entries,
            Err(error) => match error.raw_os_error() {
                Some(number @ (libc::EMFILE | libc::ENFILE | libc::ENOMEM)) => {
                    return Err(errno::raise(number, Str::binary(&path), "glob_opendir"));
                }
                _ => return warn_if_denied(&error, &path).map(|()| Vec::new()),
            },
        };
        entries.push((b".".to_vec(), false));
        if self.sorts {
            entries.sort();
        }
        Ok(entries)
    }

    /// Braces give their matches choice by choice, except below `**/`, where all come in the order of one walk.
    fn run(&self, pattern: &[u8]) -> R<()> {
        let mut walk = |pattern: &[u8]| self.walk(b"", &parse(pattern, self.matcher), false);
        let Some(brace) = memchr::memchr(b'{', pattern) else { return walk(pattern) };
        if memchr::memmem::find(&pattern[..brace], b"**/").is_none() {
            let has_braces = self.matcher.expand_first_braces(pattern, &mut |choice| self.run(choice))?;
            return if has_braces { Ok(()) } else { walk(pattern) };
        }
        let start = self.found.borrow().len();
        self.matcher.expand_braces(pattern, &mut walk)?;
        let mut merged = self.found.borrow_mut().split_off(start);
        merged.sort_by(|one, other| one.split(|&byte| byte == b'/').cmp(other.split(|&byte| byte == b'/')));
        merged.dedup();
        self.found.borrow_mut().append(&mut merged);
        Ok(())
    }

    /// Goes on from an entry of `directory` that matched, with the steps that are left.
    fn accept(&self, directory: &[u8], name: &[u8], rest: &[Step], after_wildcard: bool) -> R<()> {
        if rest.is_empty() {
            self.found.borrow_mut().push([directory, name].concat());
            return Ok(());
        }
        self.walk(&[directory, name, b"/"].concat(), rest, after_wildcard)
    }

    /// `directory` is empty, or ends in a slash. Below a wildcard, `.` would only repeat its directory.
    fn walk(&self, directory: &[u8], steps: &[Step], after_wildcard: bool) -> R<()> {
        interrupt::poll()?;
        let (descends, current) = match steps {
            [Step::Descend, rest @ ..] => (true, rest),
            _ => (false, steps),
        };
        let Some((step, rest)) = current.split_first() else { return Ok(()) };
        let mut unlisted = None;
        if let Step::Literal(name) = step {
            if descends && !matches!(&name[..], b"" | b"." | b"..") {
                unlisted = Some(name);
            } else {
                let path = [directory, name].concat();
                let exists = || match std::fs::symlink_metadata(os_path(&self.locate(&path))) {
                    Ok(_) => Ok(true),
                    Err(error) => warn_if_denied(&error, &path).map(|()| false),
                };
                if !rest.is_empty() || (!path.is_empty() && exists()?) {
                    self.accept(directory, name, rest, after_wildcard)?;
                } else if descends && path.is_empty() && !self.base.is_empty() && exists()? {
                    self.accept(b"/", name, rest, after_wildcard)?;
                }
                if !descends {
                    return Ok(());
                }
            }
        }
        for (name, is_directory) in self.entries(directory)? {
            let hides_dot = after_wildcard || descends && !self.matcher.has(DOT_MATCH);
            let matches = match step {
                Step::Wildcard(pattern) => !(name == b"." && hides_dot) && self.matcher.matches_name(pattern, &name),
                _ => unlisted == Some(&name),
            };
            if matches {
                self.accept(directory, &name, rest, true)?;
            }
            if descends && is_directory && (self.matcher.has(DOT_MATCH) || !name.starts_with(b".")) {
                self.walk(&[directory, &name, b"/"].concat(), steps, true)?;
            }
        }
        Ok(())
    }
}

#[ruby("Primitive::Dirs.glob")]
fn glob(_: Value, pattern: Str, flags: i64, base: Str, sorts: bool) -> R<Array> {
    let matcher = Matcher { flags: flags & !CASE_FOLD, encoding: pattern.encoding() };
    let base = if base.is_empty() { Vec::new() } else { [base.bytes(), b"/"].concat() };
    let search = Search { matcher, base: &base, sorts, found: RefCell::default() };
    search.run(pattern.copy().bytes())?;
    Ok(search.found.take().iter().map(|path| Str::new(path, matcher.encoding)).collect())
}
