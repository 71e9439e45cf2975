//! Connects the JIT to the VM.

use crate::options::JitOptions;

/// Turns the JIT on. The VM must have booted.
pub fn enable(_options: &JitOptions) -> Result<(), String> {
    Err("this build of Tancho has no JIT".into())
}

/// Reports what was asked for at exit.
pub fn finish() {}
