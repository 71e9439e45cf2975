//! Where `require` hands over a C extension.

use super::paths::as_path;
use crate::kernel::source::load_error;
use std::path::Path;
use std::sync::OnceLock;
use tancho_vm::{R, Value};

pub struct ExtensionLoader {
    /// Whether the file was built for Tancho. It does not load it.
    pub is_ours: fn(&Path) -> bool,
    /// Loads and initialises it, or raises a `LoadError`.
    pub load: fn(&Path) -> R<()>,
}

static LOADER: OnceLock<ExtensionLoader> = OnceLock::new();

pub fn set_extension_loader(loader: ExtensionLoader) {
    _ = LOADER.set(loader);
}

pub fn is_ours(path: &[u8]) -> bool {
    LOADER.get().is_some_and(|loader| (loader.is_ours)(as_path(path)))
}

pub fn load(path: &[u8]) -> R<()> {
    let path = as_path(path);
    let refuse = || Err(load_error(Value::NIL, &format!("{} is a C extension for another Ruby", path.display())));
    LOADER.get().map_or_else(refuse, |loader| (loader.load)(path))
}
