//! The text of the Ruby files beside this crate. Only the executable depends on it, so a change rebuilds little.

#[cfg(debug_assertions)]
mod walk;

static EMBEDDED: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/files.rs"));

/// Each file's path and text, sorted by path. A debug build reads them from `TANCHO_PRELUDE` if that is set.
pub fn files() -> &'static [(&'static str, &'static str)] {
    #[cfg(debug_assertions)]
    if let Some(root) = std::env::var_os("TANCHO_PRELUDE").map(std::path::PathBuf::from) {
        let read = |path: String| {
            let text = std::fs::read_to_string(root.join(&path)).ok()?;
            Some((&*path.leak(), &*text.leak()))
        };
        return walk::ruby_files(&root).into_iter().filter_map(read).collect::<Vec<_>>().leak();
    }
    EMBEDDED
}
