//! Built-in methods notice a replaced definition only where Ruby promises to dispatch. See `tests/closed`.

use std::process::Command;

fn replace_each(kind: &str) {
    let (tancho, script) = (env!("CARGO_BIN_EXE_tancho"), concat!(env!("CARGO_MANIFEST_DIR"), "/tests/closed/main.rb"));
    let output = Command::new(tancho).args([script, kind]).env("LC_ALL", "C.UTF-8").output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&[output.stdout, output.stderr].concat()));
}

#[test]
fn public_methods_can_be_replaced() {
    replace_each("methods");
}

#[test]
fn private_kernel_methods_can_be_replaced() {
    replace_each("functions");
}

#[test]
fn top_level_constants_can_be_replaced() {
    replace_each("constants");
}
