//! A quick, seeded slice of the fuzzer of parsers in `tests/parsers`.

use std::process::Command;

#[test]
fn damaged_input_gives_a_value_or_an_exception() {
    let fuzzer = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/parsers/main.rb");
    let mut command = Command::new(env!("CARGO_BIN_EXE_tancho"));
    let output = command.args([fuzzer, "1", "1000"]).env("LC_ALL", "C.UTF-8").output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&[output.stdout, output.stderr].concat()));
}
