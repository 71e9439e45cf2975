//! Finding the Ruby files, for the build script and for debug builds alike.

use std::path::Path;

pub const FOLDERS: [&str; 4] = ["autoload", "core", "fallback", "lib"];

/// The sorted paths, relative to `root`, of the prelude's files.
pub fn ruby_files(root: &Path) -> Vec<String> {
    let (mut files, mut folders) = (Vec::new(), FOLDERS.map(String::from).to_vec());
    while let Some(folder) = folders.pop() {
        for entry in root.join(&folder).read_dir().into_iter().flatten().flatten() {
            let path = format!("{folder}/{}", entry.file_name().to_string_lossy());
            if entry.path().is_dir() {
                folders.push(path);
            } else if path.ends_with(".rb") {
                files.push(path);
            }
        }
    }
    files.sort();
    files
}
