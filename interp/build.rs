fn main() {
    // With less optimisation a handler would call the next one instead of jumping to it, and overflow the stack.
    assert!(
        std::env::var("OPT_LEVEL").is_ok_and(|level| level == "2" || level == "3"),
        "tancho-interp needs opt-level 2 or 3"
    );
    println!("cargo::rerun-if-changed=build.rs");
}
