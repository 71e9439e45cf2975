fn main() {
    // Without optimisation a handler would call the next one instead of jumping to it, and overflow the stack.
    assert!(std::env::var("OPT_LEVEL").is_ok_and(|level| level != "0"), "tancho-interp needs opt-level 1 or more");
    println!("cargo::rerun-if-changed=build.rs");
}
