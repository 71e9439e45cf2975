//! A quick, seeded slice of the differential fuzzer in `tests/fuzz`.
#![cfg(feature = "jit")]

use std::process::Command;

#[test]
fn compiled_programs_print_what_interpreted_ones_do() {
    let (tancho, fuzzer) = (env!("CARGO_BIN_EXE_tancho"), concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fuzz/main.rb"));
    let output = Command::new(tancho).args([fuzzer, tancho, "0", "200"]).env("LC_ALL", "C.UTF-8").output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&[output.stdout, output.stderr].concat()));
}
