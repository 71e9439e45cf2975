//! A parsed source with its options and encoding. Equal Regexps share one, and with it their compiled matchers.

use crate::characters::Charset;
use crate::engine::{Matcher, Opening, Outcome, Query, UNSET, check_properties};
use crate::syntax::{self, Node, Parsed, Tree};
use std::cell::{OnceCell, RefCell};
use std::rc::Rc;
use tancho_vm::{CodeRange, Encoding, Str};

pub const IGNORE_CASE: u32 = 1;
pub const EXTENDED: u32 = 2;
pub const MULTILINE: u32 = 4;
pub const FIXED_ENCODING: u32 = 16;
pub const NO_ENCODING: u32 = 32;
pub const ALL_OPTIONS: u32 = IGNORE_CASE | EXTENDED | MULTILINE | FIXED_ENCODING | NO_ENCODING;

/// How many patterns are kept for interpolated literals and `Regexp.new` to find again.
const CACHE_SIZE: usize = 1024;
/// What the collector is told that a pattern and its matcher take.
const TYPICAL_SIZE: usize = 2048;
const SIZE_PER_BYTE: usize = 64;

pub struct Pattern {
    pub tree: Tree,
    /// About how much memory it takes, with a matcher.
    pub bytes: usize,
    pub options: u32,
    pub encoding: Encoding,
    pub charset: Charset,
    /// That of the matcher for ASCII text, and that of the first for other text.
    pub openings: [OnceCell<Opening>; 2],
    state: RefCell<State>,
}

struct State {
    matchers: Vec<(Charset, Matcher)>,
    slots: Vec<u32>,
}

/// A pattern, with the bytes, encoding and options that it was asked for by.
type CacheEntry = (Vec<u8>, (Encoding, u32), Rc<Pattern>);

tancho_vm::shared! {
    /// By the hash of the source. Leaked, so that no time goes into freeing it at exit.
    static CACHE: &'static RefCell<Vec<Option<CacheEntry>>> = Box::leak(Box::new(RefCell::new(vec![None; CACHE_SIZE])));
}

impl Pattern {
    pub fn find_or_parse(source: Str, options: u32) -> Parsed<Rc<Pattern>> {
        let (manner, index) =
            ((source.encoding(), options), (source.hash_code() as usize ^ options as usize) % CACHE_SIZE);
        let cache = CACHE.with(|cache| *cache);
        if let Some((bytes, known_manner, known)) = &cache.borrow()[index]
            && bytes == source.bytes()
            && *known_manner == manner
        {
            return Ok(known.clone());
        }
        let pattern = Rc::new(Pattern::parse(source, options)?);
        tancho_vm::heap::account(pattern.bytes);
        cache.borrow_mut()[index] = Some((source.bytes().to_vec(), manner, pattern.clone()));
        Ok(pattern)
    }

    fn parse(source: Str, options: u32) -> Parsed<Pattern> {
        let mut given = source.encoding();
        if options & NO_ENCODING != 0 && given != Encoding::BINARY {
            if !source.is_ascii() {
                return Err("/.../n has a non escaped non ASCII character in non ASCII-8BIT script".into());
            }
            given = Encoding::BINARY;
        }
        if source.code_range() == CodeRange::Broken {
            return Err("invalid multibyte character".into());
        }
        let tree = syntax::parse(source.bytes(), given, options)?;
        let is_tied = tree.has_property || !given.is_ascii_compatible();
        let required = tree.required_encoding.or(is_tied.then_some(given));
        if required.is_some_and(|required| required != given) && options & (FIXED_ENCODING | NO_ENCODING) != 0 {
            return Err("incompatible character encoding".into());
        }
        let (encoding, options) = match required.or((options & FIXED_ENCODING != 0).then_some(given)) {
            Some(encoding) => (encoding, options | FIXED_ENCODING),
            None => (Encoding::US_ASCII, options),
        };
        let charset = Charset::of(encoding);
        let mut state = State { matchers: Vec::new(), slots: vec![UNSET; tree.group_count * 2] };
        if tree.has_property {
            check_properties(&tree.root, charset)?;
        }
        // The compiler finds the faults in calls, so it cannot wait for the first match.
        if tree.root.contains(&Node::is_call) {
            state.matchers.push((charset, Matcher::new(&tree, charset)?));
        }
        Ok(Pattern {
            tree,
            bytes: TYPICAL_SIZE + source.len() * SIZE_PER_BYTE,
            options,
            encoding,
            charset,
            openings: Default::default(),
            state: RefCell::new(state),
        })
    }

    #[inline]
    pub fn has_fixed_encoding(&self) -> bool {
        self.options & FIXED_ENCODING != 0
    }

    /// After a match, `with_slots` has its offsets until the next run.
    #[inline(always)]
    pub fn run(&self, charset: Charset, query: Query, budget: u64) -> Parsed<Outcome> {
        let State { matchers, slots } = &mut *self.state.borrow_mut();
        let index = match matchers.iter().position(|(known, _)| *known == charset) {
            Some(index) => index,
            None => self.add_matcher(charset, matchers)?,
        };
        Ok(matchers[index].1.run(&self.tree, query, budget, slots))
    }

    #[cold]
    fn add_matcher(&self, charset: Charset, matchers: &mut Vec<(Charset, Matcher)>) -> Parsed<usize> {
        let matcher = Matcher::new(&self.tree, charset)?;
        self.openings[usize::from(charset != Charset::ASCII)].get_or_init(|| matcher.opening());
        matchers.reserve_exact(1);
        matchers.push((charset, matcher));
        Ok(matchers.len() - 1)
    }

    #[inline]
    pub fn with_slots<T>(&self, read: impl FnOnce(&[u32]) -> T) -> T {
        read(&self.state.borrow().slots[..self.tree.group_count * 2])
    }

    pub fn groups_named(&self, name: &[u8]) -> Option<&[usize]> {
        self.tree.names.iter().find(|known| known.name == name).map(|known| &known.groups[..])
    }
}
