//! Runs each `tests/ruby/**/*.rb` that has an `.out` beside it, in every mode, and compares what it prints.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Mutex;
use std::{env, fs, thread};

const THREADS: usize = 2;

fn scripts(folder: &Path) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for path in fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            found.extend(scripts(&path));
        } else if path.extension().is_some_and(|extension| extension == "rb") && path.with_extension("out").exists() {
            found.push(path);
        }
    }
    found
}

fn tancho() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tancho"));
    command.env("LC_ALL", "C.UTF-8").env_remove("RUBYOPT").stdin(Stdio::null());
    command
}

/// Whether Tancho finds the standard library of an installed Ruby.
fn has_standard_library() -> bool {
    tancho().args(["-e", "require 'shellwords'"]).output().unwrap().status.success()
}

fn check(script: &Path, flags: &[&str]) -> Option<String> {
    let output =
        tancho().current_dir(script.parent().unwrap()).args(flags).arg(script.file_name().unwrap()).output().unwrap();
    let expected = fs::read(script.with_extension("out")).unwrap();
    (!output.status.success() || output.stdout != expected).then(|| {
        let [expected, actual, errors] =
            [&expected, &output.stdout, &output.stderr].map(|text| String::from_utf8_lossy(text));
        format!("{} ({})\n-- expected\n{expected}-- printed\n{actual}{errors}", script.display(), output.status)
    })
}

/// Runs every `step`th script.
fn run_all(flags: &[&str], step: usize) {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/ruby");
    let mut scripts = scripts(&root);
    assert!(!scripts.is_empty());
    if !has_standard_library() {
        // The test harness would hide `eprintln!`.
        std::io::stderr().write_all(b"skipped tests/ruby/installed: no Ruby 4.0 was found\n").unwrap();
        scripts.retain(|script| !script.starts_with(root.join("installed")));
    }
    scripts.sort();
    let scripts: Vec<_> = scripts.into_iter().step_by(step).collect();
    let (pending, failures) = (Mutex::new(scripts), Mutex::new(Vec::new()));
    let next = || pending.lock().unwrap().pop();
    thread::scope(|scope| {
        for _ in 0..THREADS {
            scope.spawn(|| {
                for failure in std::iter::from_fn(next).filter_map(|script| check(&script, flags)) {
                    failures.lock().unwrap().push(failure);
                }
            });
        }
    });
    let failures = failures.into_inner().unwrap();
    assert!(failures.is_empty(), "{} scripts failed:\n\n{}", failures.len(), failures.join("\n"));
}

#[test]
fn interpreted() {
    run_all(&["--disable-jit"], 1);
}

#[test]
#[cfg(feature = "jit")]
fn with_the_jit() {
    run_all(&["--jit"], 1);
}

#[test]
#[cfg(feature = "jit")]
fn compiled_eagerly() {
    run_all(&["--jit", "--jit-threshold=1", "--jit-sync"], 1);
}

#[test]
#[cfg(feature = "jit")]
fn compiled_eagerly_with_little_effort() {
    run_all(&["--jit", "--jit-threshold=1", "--jit-sync", "--jit-effort=quick"], 1);
}

#[cfg(feature = "jit")]
const COLLECTING_OFTEN: &[&str] = &["--jit", "--gc-stress=1000", "--gc-verify"];

#[test]
#[cfg(feature = "jit")]
fn a_slice_while_collecting_often() {
    run_all(COLLECTING_OFTEN, 8);
}

#[test]
#[cfg(feature = "jit")]
#[ignore = "it takes many minutes"]
fn all_while_collecting_often() {
    run_all(COLLECTING_OFTEN, 1);
}
