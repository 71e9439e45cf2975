//! The libraries that are inside the executable, and the adaptors that tell other libraries what Tancho is.

use super::paths::folder_before;
use std::sync::OnceLock;
use tancho_vm::prelude::{self, File};
use tancho_vm::{R, Str, Value, ruby};

/// `A/B.rb` in this folder runs after a required file whose path ends so, and `before/A/B.rb` before it.
const ADAPTORS: &str = "lib/tancho/adaptors/";

/// Sorted by path.
static FILES: OnceLock<&[File]> = OnceLock::new();

pub fn install(files: &'static [File]) {
    _ = FILES.set(files);
}

fn starting_with(start: &str) -> impl Iterator<Item = File> {
    let files = FILES.get().copied().unwrap_or_default();
    let first = files.partition_point(|&(path, _)| path < start);
    files[first..].iter().copied().take_while(move |(path, _)| path.starts_with(start))
}

fn find(folder: &str, stem: &[u8], ending: &str) -> Option<File> {
    let wanted = [folder, str::from_utf8(stem).ok()?, ending].concat();
    starting_with(&wanted).next().filter(|(path, _)| *path == wanted)
}

/// What takes the place of the standard library's `stem.rb`.
pub fn library(stem: &[u8]) -> Option<File> {
    find("lib/", stem, ".rb")
}

/// What takes the place of the standard library's `stem.so`.
pub fn extension(stem: &[u8]) -> Option<File> {
    find("lib/", stem, ".so.rb")
}

/// A plain Ruby `stem.rb`, for when neither the standard library nor a gem has one.
pub fn fallback(stem: &[u8]) -> Option<File> {
    find("fallback/", stem, ".rb")
}

/// Runs a built-in library, if there is one, without a search and without listing it as loaded.
#[ruby("Primitive::Loading.run_built_in")]
fn run_built_in(_: Value, stem: Str) -> R<bool> {
    Ok(library(stem.bytes()).map(prelude::run).transpose()?.is_some())
}

/// Runs `load` between the adaptors of the file at `path`.
pub fn adapting(path: &[u8], load: impl FnOnce() -> R<()>) -> R<()> {
    let run = |is_before: bool| {
        starting_with(ADAPTORS).try_for_each(|file| {
            let name = &file.0[ADAPTORS.len()..];
            let early = name.strip_prefix("before/");
            let applies =
                early.is_some() == is_before && folder_before(path, early.unwrap_or(name).as_bytes()).is_some();
            if applies { prelude::run(file) } else { Ok(()) }
        })
    };
    run(true).and_then(|()| load()).and_then(|()| run(false))
}
