//! A quick, seeded slice of the sweep of the builtins in `tests/sweep`.

use std::process::Command;

#[test]
fn every_call_returns_or_raises() {
    let (tancho, sweep) = (env!("CARGO_BIN_EXE_tancho"), concat!(env!("CARGO_MANIFEST_DIR"), "/tests/sweep/main.rb"));
    let output = Command::new(tancho).args([sweep, "1", "10"]).env("LC_ALL", "C.UTF-8").output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&[output.stdout, output.stderr].concat()));
}
