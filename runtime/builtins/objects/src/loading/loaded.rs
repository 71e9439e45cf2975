//! `$LOADED_FEATURES`, indexed. Programs may change the Array, so each query first checks the index against it.

use super::paths::{Bytes, segments};
use foldhash::HashMap;
use std::cell::RefCell;
use tancho_vm::backtrace::path_string;
use tancho_vm::{Array, R, Str, Value, heap, ruby};

/// Features that are part of the core.
const ALWAYS_PROVIDED: [&str; 8] = [
    "enumerator.so",
    "thread.rb",
    "fiber.so",
    "rational.so",
    "complex.so",
    "pathname.so",
    "ruby2_keywords.rb",
    "set.rb",
];

#[derive(Default)]
struct Index {
    by_file_name: HashMap<Bytes, Vec<Bytes>>,
    /// The name under which each real file was required.
    required_as: HashMap<Bytes, Bytes>,
}

tancho_vm::shared! {
    static FEATURES: Array =
        heap::keep_forever(ALWAYS_PROVIDED.map(|name| Str::ascii(name).freeze()).into_iter().collect());
    /// The entries that `INDEX` was made from.
    static INDEXED: Array = heap::keep_forever(Array::new());
    static INDEX: RefCell<Index> = RefCell::default();
}

pub fn features() -> Array {
    FEATURES.with(|features| *features)
}

fn file_name(path: &[u8]) -> &[u8] {
    segments(path).next_back().unwrap_or(path)
}

impl Index {
    fn catch_up(&mut self) {
        let (features, indexed) = (features().as_slice(), INDEXED.with(|indexed| *indexed));
        let differences = features.iter().zip(indexed.as_slice()).fold(0, |all, (a, b)| all | (a.bits() ^ b.bits()));
        if differences != 0 || features.len() < indexed.len() {
            indexed.truncate(0);
            self.by_file_name.clear();
        }
        for &entry in &features[indexed.len()..] {
            indexed.push(entry);
            // As in CRuby, a name is frozen once it has been indexed.
            if let Some(name) = entry.cast::<Str>() {
                name.freeze();
                self.by_file_name.entry(file_name(name.bytes()).to_vec()).or_default().push(name.bytes().to_vec());
            }
        }
    }
}

/// Whether a feature that has the file name of `like` passes the test.
pub fn any_like(like: &[u8], test: impl Fn(&[u8]) -> bool) -> bool {
    INDEX.with_borrow_mut(|index| {
        index.catch_up();
        index.by_file_name.get(file_name(like)).is_some_and(|names| names.iter().any(|name| test(name)))
    })
}

pub fn is_listed(name: &[u8]) -> bool {
    any_like(name, |other| other == name)
}

#[ruby("Primitive::Loading.listed?")]
fn has_entry(_: Value, name: Str) -> bool {
    is_listed(name.bytes())
}

/// Whether the file is loaded, perhaps through a symbolic link.
pub fn is_loaded(name: &[u8], real: Option<&[u8]>) -> bool {
    let earlier_name = real.and_then(|real| INDEX.with_borrow(|index| index.required_as.get(real).cloned()));
    is_listed(name) || earlier_name.is_some_and(|name| is_listed(&name))
}

pub fn provide(name: &[u8], real: Option<Bytes>) -> R<()> {
    features().check_frozen()?;
    if !is_listed(name) {
        features().push(path_string(name).freeze());
    }
    INDEX.with_borrow_mut(|index| index.required_as.extend(real.map(|real| (real, name.to_vec()))));
    Ok(())
}
