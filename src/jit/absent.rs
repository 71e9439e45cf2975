//! What a build without the `jit` feature does in its place.

use crate::options::Options;
use crate::script::Script;
use tancho_vm::{R, Value, bail, ruby};

const ABSENT: &str = "this build of Tancho has no JIT";

pub fn start(options: &Options, _: &Script) -> Result<(), String> {
    if options.features.jit == Some(true) || options.jit.profile { Err(ABSENT.into()) } else { Ok(()) }
}

pub fn finish() {}

#[ruby("Tancho::JIT.enabled?", library = "tancho")]
fn is_enabled(_: Value) -> bool {
    false
}

#[ruby("Tancho::JIT.enable", "Tancho::JIT.stats", "Tancho::JIT.disasm", library = "tancho")]
fn refuse(_: Value, _arguments: &[Value]) -> R {
    bail!(NOT_IMPLEMENTED_ERROR, "{ABSENT}");
}
