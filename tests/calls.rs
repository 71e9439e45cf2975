//! Slices of the lists of calls in `tests/calls`, which print the same interpreted and compiled.
#![cfg(feature = "jit")]

use std::process::Command;

fn printed(script: &str, step: &str, flags: &[&str]) -> String {
    let script = format!("{}/tests/calls/{script}", env!("CARGO_MANIFEST_DIR"));
    let mut tancho = Command::new(env!("CARGO_BIN_EXE_tancho"));
    let output = tancho.args(flags).args([&script, step]).env("LC_ALL", "C.UTF-8").output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).into_owned()
}

fn compare(script: &str, step: &str) {
    let interpreted = printed(script, step, &["--disable-jit"]);
    let compiled = printed(script, step, &["--jit-sync", "--jit-threshold=8"]);
    assert!(interpreted.lines().count() > 1000);
    interpreted.lines().zip(compiled.lines()).for_each(|(expected, actual)| assert_eq!(actual, expected));
    assert_eq!(compiled.len(), interpreted.len());
}

#[test]
fn every_route_leads_to_the_same_result() {
    compare("routes.rb", "7");
}

#[test]
fn hot_core_methods_give_the_same_results() {
    compare("core.rb", "7");
}
