//! Compiles the C layer, and derives from each definition of the API its prototype and its entry point.
//!
//! A function is written once, in whichever language suits it:
//! - Rust: a `pub fn rb_*` in `src/api`. Its C wrapper jumps, if it fails, once Rust has returned.
//! - Ruby: a `def self.rb_*` in the prelude's `lib/tancho/c_api`. A `#:` comment gives the types that are not VALUE.
//! - C: a definition in `c` whose first line starts with `API`.

mod definitions;
mod output;
mod types;

use std::fs;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};

const RUBY_FOLDER: &str = "../prelude/lib/tancho/c_api";

fn files(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).expect("a source folder").map(|entry| entry.expect("an entry").path());
    let mut all: Vec<_> = entries.flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] }).collect();
    all.sort();
    all
}

/// The name and text of each file in `folder`.
fn sources(folder: &str) -> Vec<(String, String)> {
    println!("cargo::rerun-if-changed={folder}");
    let read = |path: PathBuf| {
        let name = path.strip_prefix(folder).expect("a path in the folder").display().to_string();
        (name, fs::read_to_string(&path).expect("a text file"))
    };
    files(Path::new(folder)).into_iter().map(read).collect()
}

fn main() -> std::io::Result<()> {
    let out = PathBuf::from(std::env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    let (rust, ruby, c, mut headers) = (sources("src/api"), sources(RUBY_FOLDER), sources("c"), sources("include"));
    let functions: Vec<_> = [&rust, &ruby, &c].into_iter().flatten().flat_map(definitions::in_file).collect();

    let prototypes = output::prototypes(&functions);
    fs::create_dir_all(out.join("core"))?;
    fs::write(out.join("core/functions.h"), &prototypes)?;
    headers.push(("ruby/core/functions.h".into(), prototypes));
    let digest = BuildHasherDefault::<DefaultHasher>::default().hash_one(&headers);
    println!("cargo::rustc-env=HEADERS_DIGEST={digest:016x}");
    fs::write(out.join("headers.rs"), format!("&{headers:?}"))?;
    fs::write(out.join("entries.rs"), output::rust_entries(&functions))?;
    let features: Vec<_> = ruby.iter().map(|(name, _)| format!("tancho/c_api/{name}")).collect();
    fs::write(out.join("ruby_files.rs"), format!("&{features:?}"))?;

    // One object file, so that the linker takes all of the API as soon as Rust calls any of it.
    let parts = c.iter().filter(|(name, _)| name.ends_with(".c")).map(|(name, _)| format!("#include \"{name}\"\n"));
    let whole = format!("#include \"layer.h\"\n{}{}", parts.collect::<String>(), output::c_wrappers(&functions));
    fs::write(out.join("layer.c"), whole)?;
    cc::Build::new()
        .file(out.join("layer.c"))
        .includes(["c", "include"])
        .include(&out)
        .flag_if_supported("-fcf-protection=none")
        .flag("-fno-semantic-interposition")
        .flag("-U_FORTIFY_SOURCE")
        .warnings_into_errors(true)
        .compile("tancho_capi_layer");
    Ok(())
}
