//! `--profile-stacks`: profiles the whole run, and each forked child, and reports at exit.

use crate::script::describe;
use std::io::{Write, stderr};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use tancho_tooling::profiler;
use tancho_vm::R;

/// The first process, and its file, unless it reports on standard error.
static DESTINATION: OnceLock<(u32, Option<PathBuf>)> = OnceLock::new();

/// Makes the file at once, so that a wrong path does not cost a whole run. An empty `path` names none.
pub fn prepare(path: &str, script: Option<&[u8]>) -> Result<(), String> {
    let real_path = std::fs::canonicalize(path).ok();
    if real_path.is_some_and(|real| Some(real.as_os_str().as_encoded_bytes()) == script) {
        return Err(format!("--profile-stacks would overwrite the program -- {path}"));
    }
    let create = || std::fs::File::create(path).and_then(|_| std::path::absolute(path));
    let file =
        (!path.is_empty()).then(create).transpose().map_err(|error| format!("{} -- {path}", describe(&error)))?;
    DESTINATION.get_or_init(|| (std::process::id(), file));
    Ok(())
}

pub fn start() -> R<()> {
    tancho_objects::program::set_last_step(finish);
    profiler::start(profiler::DEFAULT_INTERVAL)
}

/// `out.json` becomes `out.1234.json`.
fn for_child(path: &Path) -> PathBuf {
    let extension = path.extension().map(|extension| format!(".{}", extension.display())).unwrap_or_default();
    path.with_extension(format!("{}{extension}", std::process::id()))
}

fn finish() {
    let Some(((first, file), profile)) = DESTINATION.get().zip(profiler::stop()) else { return };
    let Some(file) = file else { return drop(stderr().write_all(profile.summary().as_bytes())) };
    let path = if *first == std::process::id() { file.clone() } else { for_child(file) };
    if let Err(error) = std::fs::write(&path, profile.text_for(file)) {
        _ = writeln!(stderr(), "tancho: {} -- {}", describe(&error), path.display());
        std::process::exit(1);
    }
}
