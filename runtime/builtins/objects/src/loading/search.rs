//! Which file a feature's name stands for.

use super::installation::installation;
use super::load_path::{self, Folder, Folders, Role};
use super::paths::{Bytes, bytes_of, expand, folder_before, is_explicit, is_file, join, segments, within};
use super::{built_in, extension, loaded};
use std::rc::Rc;
use tancho_vm::backtrace::path_string;
use tancho_vm::{R, Value, id, prelude, primitive, try_send};

const RUBY: &[u8] = b".rb";
const NATIVE: &[u8] = b".so";

#[derive(Clone, Copy)]
pub enum Kind {
    Source,
    Extension,
    BuiltIn(prelude::File),
    Fallback(prelude::File),
    /// An encoding or a transcoder, which the core has already.
    Encoding,
}

pub struct Feature {
    /// The entry in `$LOADED_FEATURES`. A built-in library has the name of the file that it stands in for.
    pub name: Bytes,
    pub kind: Kind,
    /// Whether it belongs to the standard library, so that a newer gem may replace it.
    pub is_standard: bool,
}

/// A feature's name, taken apart.
pub struct Request {
    /// Without the extension.
    stem: Bytes,
    /// The extensions that would do.
    extensions: &'static [&'static [u8]],
    scope: Scope,
}

enum Scope {
    /// The expanded stem.
    Explicit(Bytes),
    LoadPath(Rc<Folders>),
}

/// Whether the name has no part that expanding would remove.
fn is_regular(name: &[u8]) -> bool {
    segments(name).all(|part| !matches!(part, b"" | b"." | b".."))
}

fn path_in(folder: &Folder, name: &[u8]) -> Bytes {
    let path = join(&folder.path, name);
    if is_regular(name) { path } else { expand(&path) }
}

/// The files of this name in the first `count` folders, in order. `listed` skips the gems that are known to have none.
fn files_in<'a>(
    folders: &'a Folders,
    count: usize,
    name: &'a [u8],
    listed: bool,
) -> impl Iterator<Item = (usize, Bytes)> {
    let holders = folders.holders_of(segments(name).next().filter(|_| listed && is_regular(name)));
    let places = (0..holders.len()).map(move |index| holders[index]).take_while(move |&place| place < count);
    places.map(|place| (place, path_in(&folders.list[place], name))).filter(|(_, path)| is_file(path))
}

/// The file that `load` would take from `$LOAD_PATH`.
pub fn find_exactly(name: &[u8]) -> R<Option<Bytes>> {
    if is_explicit(name) {
        return Ok(Some(expand(name)).filter(|path| is_file(path)));
    }
    Ok(files_in(&*load_path::folders()?, usize::MAX, name, false).next().map(|(_, path)| path))
}

impl Feature {
    fn on_disk(name: Bytes, kind: Kind, role: Role) -> Feature {
        Feature { name, kind, is_standard: matches!(role, Role::Standard | Role::Native) }
    }

    fn standard(stem: &[u8], extension: &[u8], kind: Kind) -> Feature {
        let folder = if extension == RUBY { &installation().standard } else { &installation().native };
        Feature { name: join(bytes_of(folder), &[stem, extension].concat()), kind, is_standard: true }
    }

    fn library(stem: &[u8]) -> Option<Feature> {
        built_in::library(stem).map(|file| Feature::standard(stem, RUBY, Kind::BuiltIn(file)))
    }

    /// Some built-in libraries are whole where CRuby has two halves, or just the native one.
    fn native_half(stem: &[u8]) -> R<Option<Feature>> {
        let half = built_in::extension(stem).map(|file| Feature::standard(stem, NATIVE, Kind::BuiltIn(file)));
        let found = half.or_else(|| Feature::library(stem));
        if found.is_some() || !stem.starts_with(b"enc/") {
            return Ok(found);
        }
        let answer = try_send(primitive!(Encodings), id!("feature?"), &[path_string(stem).value()])?;
        Ok(answer.is_some_and(Value::is_truthy).then(|| Feature::standard(stem, NATIVE, Kind::Encoding)))
    }
}

impl Request {
    pub fn new(name: &[u8]) -> R<Request> {
        let (stem, extensions): (_, &[&[u8]]) = match name {
            [stem @ .., b'.', b'r', b'b'] => (stem, &[RUBY]),
            [stem @ .., b'.', b's', b'o'] | [stem @ .., b'.', b'o'] => (stem, &[NATIVE]),
            _ => (name, &[RUBY, NATIVE]),
        };
        let scope =
            if is_explicit(name) { Scope::Explicit(expand(stem)) } else { Scope::LoadPath(load_path::folders()?) };
        Ok(Request { stem: stem.to_vec(), extensions, scope })
    }

    fn file(&self, extension: &[u8]) -> Bytes {
        [&self.stem, extension].concat()
    }

    /// Whether `path` is what `file`, the stem with an extension, would be in one of the folders.
    fn spells(&self, file: &[u8], path: &[u8]) -> bool {
        path == file
            || match &self.scope {
                Scope::Explicit(stem) => path.strip_prefix(&stem[..]) == file.get(self.stem.len()..),
                Scope::LoadPath(folders) if is_regular(file) => {
                    folder_before(path, file).is_some_and(|folder| folders.contains(folder))
                }
                Scope::LoadPath(folders) => folders.list.iter().any(|folder| path_in(folder, file) == path),
            }
    }

    fn is_listed(&self, extension: &[u8]) -> bool {
        let file = self.file(extension);
        loaded::any_like(&file, |name| self.spells(&file, name))
    }

    /// Whether `$LOADED_FEATURES` has it under any name that is known without looking at the disk.
    pub fn is_provided(&self) -> bool {
        self.is_listed(self.extensions[0])
    }

    /// Whether it counts as loaded when no Ruby file is found.
    pub fn is_provided_otherwise(&self) -> bool {
        self.extensions.len() > 1 && (self.is_listed(NATIVE) || loaded::is_listed(&self.stem))
    }

    pub fn may_mean(&self, path: &[u8]) -> bool {
        self.extensions.iter().any(|extension| self.spells(&self.file(extension), path))
    }

    pub fn find(&self) -> R<Option<Feature>> {
        match &self.scope {
            Scope::Explicit(stem) => self.find_at(stem),
            // The listings only ever speed up a hit: before giving up, look at the disk.
            Scope::LoadPath(folders) => match self.find_in(folders, true)? {
                None if folders.list.iter().any(|it| it.role == Role::InstalledGem) => self.find_in(folders, false),
                found => Ok(found),
            },
        }
    }

    fn allows(&self, extension: &[u8]) -> bool {
        self.extensions.contains(&extension)
    }

    fn find_at(&self, stem: &[u8]) -> R<Option<Feature>> {
        let folders = [&installation().native, &installation().standard];
        let standard_stem = folders.iter().find_map(|folder| within(stem, bytes_of(folder)));
        let on_disk = |extension: &[u8], kind| {
            let path = [stem, extension].concat();
            (self.allows(extension) && is_file(&path)).then(|| Feature::on_disk(path, kind, Role::Ordinary))
        };
        let library = standard_stem.filter(|_| self.allows(RUBY)).and_then(Feature::library);
        if let found @ Some(_) = library.or_else(|| on_disk(RUBY, Kind::Source)) {
            return Ok(found);
        }
        let half = standard_stem.filter(|_| self.allows(NATIVE)).map(Feature::native_half).transpose()?.flatten();
        Ok(half.or_else(|| on_disk(NATIVE, Kind::Extension)))
    }

    fn find_in(&self, folders: &Folders, listed: bool) -> R<Option<Feature>> {
        let (ruby_file, native_file) = (self.file(RUBY), self.file(NATIVE));
        let all = folders.list.len();
        let early = folders.list.iter().position(|it| it.role == Role::Standard).unwrap_or(all);
        let feature =
            |kind| move |(index, path): (usize, Bytes)| Feature::on_disk(path, kind, folders.list[index].role);
        let source_in = |among| files_in(folders, among, &ruby_file, listed).next().map(feature(Kind::Source));
        let extensions_in = |among| files_in(folders, among, &native_file, listed).map(feature(Kind::Extension));
        let ours_in = |among| extensions_in(among).find(|found| extension::is_ours(&found.name));
        if self.allows(RUBY) {
            let found = match Feature::library(&self.stem) {
                Some(library) => {
                    let newer = source_in(early).or_else(|| self.allows(NATIVE).then(|| ours_in(early)).flatten());
                    newer.or(Some(library))
                }
                None => source_in(all).or_else(|| {
                    built_in::fallback(&self.stem).map(|file| Feature::standard(&self.stem, RUBY, Kind::Fallback(file)))
                }),
            };
            if found.is_some() || !self.allows(NATIVE) {
                return Ok(found);
            }
        }
        // One that was built for another Ruby is found last, only to be refused by name.
        Ok(match Feature::native_half(&self.stem)? {
            Some(half) => ours_in(early).or(Some(half)),
            None => ours_in(all).or_else(|| extensions_in(all).next()),
        })
    }
}
