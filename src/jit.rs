//! Connects the JIT to the VM.

use crate::options::JitOptions;

#[cfg(feature = "jit")]
static SHOWS_STATS: std::sync::atomic::AtomicBool = std::sync::atomic::AtomicBool::new(false);

/// Turns the JIT on. The VM must have booted.
#[cfg(feature = "jit")]
pub fn enable(options: &JitOptions) -> Result<(), String> {
    use tancho_jit::{Dump, Options};
    let defaults = Options::default();
    let dump = options.dump.as_deref().map(|format| match format {
        "ir" => Dump::Ir,
        "clif" => Dump::Clif,
        _ => Dump::Asm,
    });
    let narrows_dump = options.dump_only.is_some() || options.dump_target.is_some();
    SHOWS_STATS.store(options.stats, std::sync::atomic::Ordering::Relaxed);
    tancho_jit::enable(Options {
        threshold: options.threshold.unwrap_or(defaults.threshold),
        sync: options.sync,
        dump: dump.or(narrows_dump.then_some(Dump::Asm)),
        dump_only: options.dump_only.clone(),
        dump_target: options.dump_target.clone(),
        stress_deopt: options.stress_deopt,
        verify: options.stress_deopt.is_some() || options.sync,
        memory_limit: options.mem_size.map_or(defaults.memory_limit, |mebibytes| (mebibytes as usize) << 20),
    });
    Ok(())
}

#[cfg(not(feature = "jit"))]
pub fn enable(_options: &JitOptions) -> Result<(), String> {
    Err("this build of Tancho has no JIT".into())
}

/// Reports what was asked for at exit.
pub fn finish() {
    #[cfg(feature = "jit")]
    if let Some(stats) = tancho_jit::stats().filter(|_| SHOWS_STATS.load(std::sync::atomic::Ordering::Relaxed)) {
        use std::io::Write;
        let _ = write!(std::io::stderr(), "{stats}");
    }
}
