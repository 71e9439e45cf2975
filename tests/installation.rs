//! Tancho as a project's `ruby`: the release archive, and RubyGems. Both need a Ruby 4.0 to take the library from.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

const TANCHO: &str = env!("CARGO_BIN_EXE_tancho");
const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// An empty folder for the test, or None if it has to be skipped.
fn workplace(test: &str) -> Option<PathBuf> {
    if !Command::new(TANCHO).args(["-e", "require 'rubygems'"]).output().unwrap().status.success() {
        // The test harness would hide `eprintln!`.
        std::io::stderr().write_all(format!("skipped the test of {test}: no Ruby 4.0 was found\n").as_bytes()).unwrap();
        return None;
    }
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(test.replace(' ', "-"));
    _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    Some(folder)
}

#[track_caller]
fn succeed(command: &mut Command) -> String {
    let output = command.stdin(Stdio::null()).output().unwrap();
    let [out, errors] = [&output.stdout, &output.stderr].map(|text| String::from_utf8_lossy(text));
    assert!(output.status.success(), "{command:?}: {}\n{out}{errors}", output.status);
    out.into_owned()
}

#[test]
fn the_archive_is_a_whole_ruby() {
    let Some(folder) = workplace("the archive") else { return };
    let archive = succeed(Command::new(format!("{ROOT}/scripts/release-archive")).arg(&folder).env("TANCHO", TANCHO));
    let prefix = folder.join("déjà moved");
    fs::create_dir(&prefix).unwrap();
    succeed(Command::new("tar").args(["--strip-components=1", "-xzf", archive.trim_end(), "-C"]).arg(&prefix));
    let git = env::split_paths(&env::var_os("PATH").unwrap()).map(|place| place.join("git")).find(|git| git.is_file());
    let mut ruby = Command::new(prefix.join("bin/ruby"));
    succeed(ruby.env_clear().arg(format!("{ROOT}/tests/installation/project.rb")).args(git).current_dir(&folder));
    fs::remove_dir_all(folder).unwrap();
}

#[test]
fn the_short_cut_gives_the_answers_of_rubygems() {
    let Some(folder) = workplace("the short cut") else { return };
    let script = format!("{ROOT}/tests/installation/short_cut.rb");
    let home = folder.join("current");
    succeed(Command::new(TANCHO).arg(script).env("GEM_HOME", &home).env("GEM_PATH", &home).current_dir(&folder));
    fs::remove_dir_all(folder).unwrap();
}
