//! Lists the Ruby files for `include_str!`.

#[path = "src/walk.rs"]
mod walk;

use std::path::PathBuf;

fn main() -> std::io::Result<()> {
    let root = std::env::current_dir()?;
    for folder in walk::FOLDERS.iter().filter(|folder| root.join(folder).exists()) {
        println!("cargo::rerun-if-changed={folder}");
    }
    let entry = |path: &String| format!("({path:?}, include_str!({:?})),\n", root.join(path));
    let entries: String = walk::ruby_files(&root).iter().map(entry).collect();
    let out = PathBuf::from(std::env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    std::fs::write(out.join("files.rs"), format!("&[\n{entries}]\n"))
}
