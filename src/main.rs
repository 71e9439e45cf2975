//! The `tancho` command: reads the options, wires the crates together, and runs a program.

mod compare;
mod crash;
mod jit;
mod options;
mod repl;
mod run;
mod script;
mod settings;
mod stacks;

use options::{Action, Options, StartError};
use std::io::Write;
use std::path::PathBuf;
use std::process::exit;
use tancho_objects::loading::{ExtensionLoader, set_extension_loader};
use tancho_vm::{Hooks, SmallBlocks, context};

#[global_allocator]
static ALLOCATOR: SmallBlocks = SmallBlocks::new();

fn main() {
    let folder = std::env::current_dir().unwrap_or_default();
    let options = Options::from_process().unwrap_or_else(|error| refuse(error));
    if options.action == Action::Help {
        return print(options::HELP);
    }
    if let Some(comparison) = &options.compare {
        return compare::run(&options, comparison, &folder).unwrap_or_else(|error| refuse(error));
    }
    tancho_objects::loading::note_surroundings(folder);
    code_cache_folder().iter().for_each(|folder| tancho_frontend::cache::open(folder));
    boot();
    context::run_main(|| {
        let status = tancho_objects::program::finish(run::run(options));
        jit::finish();
        exit(status)
    });
}

/// `None` if the cache is switched off, or has no place.
fn code_cache_folder() -> Option<PathBuf> {
    let absolute = |variable| std::env::var_os(variable).map(PathBuf::from).filter(|path| path.is_absolute());
    match std::env::var_os("TANCHO_CACHE") {
        Some(setting) if setting == "off" => None,
        Some(folder) if !folder.is_empty() => std::path::absolute(folder).ok(),
        _ => Some(absolute("XDG_CACHE_HOME").or_else(|| Some(absolute("HOME")?.join(".cache")))?.join("tancho")),
    }
}

fn boot() {
    tancho_vm::boot(Hooks {
        interpret: tancho_interp::interpret,
        changed: tancho_interp::changed,
        serve_interrupt: || Ok(()),
        flush_output: || {},
    });
    crash::install();
    tancho_objects::init();
    tancho_marshal::init();
    tancho_numeric::init();
    tancho_random::init();
    tancho_time::init();
    tancho_text::init();
    tancho_regexp::init();
    tancho_collections::init();
    tancho_system::init();
    tancho_stdlib::init();
    tancho_socket::init();
    tancho_openssl::init();
    set_extension_loader(ExtensionLoader { is_ours: tancho_capi::is_ours, load: tancho_capi::load });
    tancho_tooling::init();
    tancho_objects::program::load_prelude(tancho_prelude::files());
}

/// Ends the process before any program has started.
fn refuse(StartError { message, class }: StartError) -> ! {
    eprintln!("tancho: {message} ({class})");
    exit(1)
}

/// Like `print!`, but a closed pipe is no fault.
fn print(text: &str) {
    let mut out = std::io::stdout();
    _ = out.write_all(text.as_bytes()).and_then(|()| out.flush());
}
