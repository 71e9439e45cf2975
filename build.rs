//! Lets C extensions find the API in the executable, and keeps its start-up short.

use std::env;
use std::process::Command;

fn main() {
    println!("cargo::rerun-if-changed=runtime/capi/exports.list");
    println!("cargo::rustc-link-arg-bins=-Wl,--dynamic-list={}/runtime/capi/exports.list", env!("CARGO_MANIFEST_DIR"));
    // The loader adjusts every pointer in the executable's tables, of which OpenSSL has tens of thousands.
    if env::var("HOST") == env::var("TARGET") && glibc_version() >= Some(vec![2, 36]) {
        println!("cargo::rustc-link-arg-bins=-Wl,-z,pack-relative-relocs");
    }
}

fn glibc_version() -> Option<Vec<u32>> {
    let answer = String::from_utf8(Command::new("getconf").arg("GNU_LIBC_VERSION").output().ok()?.stdout).ok()?;
    answer.trim().strip_prefix("glibc ")?.split('.').map(|part| part.parse().ok()).collect()
}
