//! Where `require` finds a feature, and whether it has been loaded.

use super::roots;
use super::source::{as_path, real_path};
use foldhash::{HashMap, HashSet};
use std::cell::RefCell;
use tancho_vm::backtrace::path_string;
use tancho_vm::{R, Str, Value, id, prelude, primitive, send};

pub type Bytes = Vec<u8>;

pub enum Feature {
    File(Bytes),
    BuiltIn(prelude::File),
    /// A C extension, which cannot be loaded.
    Extension(Bytes),
}

impl Feature {
    /// The entry in `$LOADED_FEATURES`.
    pub fn name(&self) -> &[u8] {
        match self {
            Feature::File(path) | Feature::Extension(path) => path,
            Feature::BuiltIn((path, _)) => {
                let name = &path["lib/".len()..];
                name.strip_suffix(".rb").filter(|stem| stem.ends_with(".so")).unwrap_or(name).as_bytes()
            }
        }
    }
}

#[derive(Default)]
struct Index {
    /// The entries of `$LOADED_FEATURES` that `names` was made from.
    entries: Vec<(u64, usize)>,
    names: HashSet<Bytes>,
    /// The name under which each real file was required.
    required_as: HashMap<Bytes, Bytes>,
    real_folders: HashMap<Bytes, Bytes>,
}

tancho_vm::shared! {
    static INDEX: RefCell<Index> = RefCell::default();
}

/// Runs `query` on the index, brought up to date with `$LOADED_FEATURES`.
fn with_index<T>(query: impl FnOnce(&Index) -> T) -> T {
    let features = roots().loaded_features.as_slice();
    let stamp = |entry: &Value| (entry.bits(), entry.cast().map_or(0, Str::len));
    INDEX.with_borrow_mut(|index| {
        if !features.iter().take(index.entries.len()).map(stamp).eq(index.entries.iter().copied()) {
            index.entries.clear();
            index.names.clear();
        }
        for entry in &features[index.entries.len()..] {
            index.entries.push(stamp(entry));
            index.names.extend(entry.cast::<Str>().map(|name| name.bytes().to_vec()));
        }
        query(index)
    })
}

pub fn to_path(value: Value) -> R<Str> {
    match value.cast::<Str>() {
        Some(text) if !text.bytes().contains(&0) && text.encoding().is_ascii_compatible() => Ok(text.frozen_copy()),
        _ => send(primitive!(Files), id!("to_path"), &[value])?.to_str(),
    }
}

/// `File.expand_path`.
pub fn expand(path: &[u8]) -> Bytes {
    let (base, rest) = match path {
        [b'/', ..] => (None, path),
        [b'~', rest @ ..] if rest.starts_with(b"/") => (std::env::home_dir(), rest),
        _ => (std::env::current_dir().ok(), path),
    };
    let whole = [base.unwrap_or_default().as_os_str().as_encoded_bytes(), b"/", rest].concat();
    let mut parts = Vec::new();
    for part in whole.split(|&byte| byte == b'/') {
        match part {
            b"" | b"." => {}
            b".." => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    [b"/", &parts.join(&b'/')[..]].concat()
}

/// Whether the name is looked up from the working folder, and not in `$LOAD_PATH`.
pub fn is_explicit(name: &[u8]) -> bool {
    [&b"/"[..], b"./", b"../", b"~/"].iter().any(|start| name.starts_with(start))
}

fn load_folders() -> R<Vec<Bytes>> {
    let resolve = |entry| {
        let folder = expand(to_path(entry)?.bytes());
        Ok(INDEX.with_borrow_mut(|Index { real_folders, .. }| {
            real_folders.get(&folder).cloned().unwrap_or_else(|| match real_path(&folder) {
                Some(real) => real_folders.entry(folder).or_insert(real).clone(),
                None => folder,
            })
        }))
    };
    roots().load_path.iter().map(resolve).collect()
}

/// The paths that `name` may stand for, in order.
pub fn candidates(name: &[u8]) -> R<Vec<Bytes>> {
    if is_explicit(name) {
        return Ok(vec![expand(name)]);
    }
    Ok(load_folders()?.iter().map(|folder| expand(&[folder, &b"/"[..], name].concat())).collect())
}

pub fn is_file(path: &[u8]) -> bool {
    as_path(path).metadata().is_ok_and(|found| !found.is_dir())
}

/// A cheap test for the usual case of `Request::is_provided`, since methods often repeat a `require` at each call.
pub fn is_plainly_provided(name: &[u8]) -> bool {
    let file = [name.strip_suffix(b".rb").unwrap_or(name), b".rb"].concat();
    let entries = roots().load_path.iter().filter_map(Value::cast::<Str>);
    let mut folders = entries.filter(|folder| folder.bytes().starts_with(b"/") && !is_explicit(name));
    let mut path = Vec::new();
    with_index(|index| {
        index.names.contains(&file)
            || folders.any(|folder| {
                path.clear();
                [folder.bytes(), b"/", &file].iter().for_each(|part| path.extend_from_slice(part));
                index.names.contains(&path)
            })
    })
}

/// A feature's name, taken apart.
pub struct Request {
    stem: Bytes,
    /// `stem` in each folder.
    places: Vec<Bytes>,
    /// The extensions that would do.
    extensions: &'static [&'static [u8]],
}

impl Request {
    pub fn new(name: &[u8]) -> R<Request> {
        let (stem, extensions): (_, &[&[u8]]) = match name {
            [stem @ .., b'.', b'r', b'b'] => (stem, &[b".rb"]),
            [stem @ .., b'.', b's', b'o'] | [stem @ .., b'.', b'o'] => (stem, &[b".so"]),
            _ => (name, &[b".rb", b".so"]),
        };
        Ok(Request { stem: stem.to_vec(), places: candidates(stem)?, extensions })
    }

    fn spellings(&self, extension: &[u8]) -> impl Iterator<Item = Bytes> {
        self.places.iter().chain([&self.stem]).map(move |stem| [stem, extension].concat())
    }

    fn is_listed(&self, extension: &[u8]) -> bool {
        with_index(|index| self.spellings(extension).any(|name| index.names.contains(&name)))
    }

    /// Whether `$LOADED_FEATURES` has it under any name that is known without looking at the disk.
    pub fn is_provided(&self) -> bool {
        self.is_listed(self.extensions[0])
    }

    /// Whether it counts as loaded when no Ruby file is found.
    pub fn is_provided_otherwise(&self) -> bool {
        self.extensions.len() > 1 && (self.is_listed(b".so") || with_index(|index| index.names.contains(&self.stem)))
    }

    pub fn may_mean(&self, path: &[u8]) -> bool {
        self.extensions.iter().any(|extension| self.spellings(extension).any(|name| name == path))
    }

    fn on_disk(&self, extension: &[u8]) -> Option<Bytes> {
        let paths = self.places.iter().map(|stem| [stem, extension].concat());
        paths.filter(|_| self.extensions.contains(&extension)).find(|path| is_file(path))
    }

    /// A built-in library comes before an installed Ruby's or a gem's, and after the program's own files.
    pub fn find(&self) -> Option<Feature> {
        let stem = String::from_utf8_lossy(&self.stem);
        let built_in = match self.extensions {
            [b".so"] => prelude::find_library(&format!("{stem}.so")).or_else(|| prelude::find_library(&stem)),
            _ => prelude::find_library(&stem),
        };
        let is_own = |path: &Bytes| {
            let path = String::from_utf8_lossy(path);
            !path.contains("/lib/ruby/") && !path.contains("/gems/")
        };
        let file = self.on_disk(b".rb").filter(|path| built_in.is_none() || is_own(path));
        file.map(Feature::File)
            .or_else(|| built_in.map(Feature::BuiltIn))
            .or_else(|| self.on_disk(b".so").map(Feature::Extension))
    }
}

/// Whether the feature is loaded, perhaps through a symbolic link.
pub fn is_loaded(feature: &Feature) -> bool {
    let real = if let Feature::File(path) = feature { real_path(path) } else { None };
    with_index(|index| {
        let earlier_name = real.and_then(|real| index.required_as.get(&real));
        index.names.contains(feature.name()) || earlier_name.is_some_and(|name| index.names.contains(name))
    })
}

pub fn provide(feature: &Feature) -> R<()> {
    let features = roots().loaded_features;
    features.check_frozen()?;
    if !with_index(|index| index.names.contains(feature.name())) {
        features.push(path_string(feature.name()).freeze());
    }
    if let Feature::File(path) = feature
        && let Some(real) = real_path(path)
    {
        INDEX.with_borrow_mut(|index| index.required_as.insert(real, path.clone()));
    }
    Ok(())
}
