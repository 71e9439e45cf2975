//! Lets C extensions find the API in the executable.

fn main() {
    println!("cargo::rerun-if-changed=runtime/capi/exports.list");
    println!("cargo::rustc-link-arg-bins=-Wl,--dynamic-list={}/runtime/capi/exports.list", env!("CARGO_MANIFEST_DIR"));
}
