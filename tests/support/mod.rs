//! What the tests of the two profilers share.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

pub fn run(arguments: &[&str]) -> Output {
    Command::new(env!("CARGO_BIN_EXE_tancho")).args(arguments).env_remove("RUBYOPT").output().unwrap()
}

/// The standard output and standard error of a run that succeeds.
#[track_caller]
pub fn texts(arguments: &[&str]) -> (String, String) {
    let output = run(arguments);
    let [out, errors] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(output.status.success(), "{errors}");
    (out, errors)
}

pub fn scratch(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(name)
}

/// What Chromium makes of a page in the scratch folder, if there is a Chromium.
pub fn rendered(page: &str, fragment: &str) -> Option<String> {
    let is_root = std::fs::metadata("/proc/self").unwrap().uid() == 0;
    let browser = Command::new("chromium")
        .args(["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync", "--dump-dom"])
        .args(["--disable-background-networking", "--disable-component-update"])
        .args(is_root.then_some("--no-sandbox"))
        .arg(format!("--user-data-dir={}.chromium", scratch(page).display()))
        .arg(format!("file://{}#{fragment}", scratch(page).display()))
        .output();
    let browser = browser.inspect_err(|_| eprintln!("skipped the browser: there is no chromium on PATH")).ok()?;
    Some(String::from_utf8_lossy(&browser.stdout).into_owned())
}
