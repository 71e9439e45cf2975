//! What the process started with. A program that changes its `PATH` or its folder keeps its libraries.

use std::ffi::{OsStr, OsString};
use std::path::PathBuf;
use std::sync::OnceLock;
use tancho_vm::backtrace::path_string;
use tancho_vm::{Hash, R, Value, ruby};

#[derive(Default)]
pub struct Surroundings {
    pub executable: PathBuf,
    pub folder: PathBuf,
    pub variables: Vec<(OsString, OsString)>,
}

static SURROUNDINGS: OnceLock<Surroundings> = OnceLock::new();

/// `folder` is the working directory from before any `-C`.
pub fn note_surroundings(folder: PathBuf) {
    let executable = std::env::current_exe().unwrap_or_default();
    _ = SURROUNDINGS.set(Surroundings { executable, folder, variables: std::env::vars_os().collect() });
}

pub fn surroundings() -> &'static Surroundings {
    SURROUNDINGS.get_or_init(Surroundings::default)
}

impl Surroundings {
    /// An empty variable counts as none.
    pub fn variable(&self, name: &str) -> Option<&OsStr> {
        let found = self.variables.iter().find(|(other, _)| other == name);
        found.map(|(_, value)| value.as_os_str()).filter(|value| !value.is_empty())
    }
}

#[ruby("Primitive::Loading.read_first_environment")]
fn first_environment(_: Value) -> R<Hash> {
    let (all, text) = (Hash::new(), |text: &OsStr| path_string(text.as_encoded_bytes()).freeze());
    surroundings().variables.iter().try_for_each(|(name, value)| all.insert(text(name), text(value)))?;
    Ok(all)
}
