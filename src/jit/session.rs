//! Starts the JIT and the profiler as the options ask, and writes their reports at exit.

use crate::options::{Bytes, JitOptions, Options};
use crate::script::{Script, describe};
use std::ffi::OsStr;
use std::fs::File;
use std::io::{IsTerminal, Write, stderr};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::sync::OnceLock;
use tancho_frontend::Source;
use tancho_jit::{Dump, Effort, Switches, insight};

struct Session {
    options: JitOptions,
    report: Option<Report>,
}

struct Report {
    /// Absolute, as the program may change its folder.
    path: PathBuf,
    script_path: Bytes,
    /// The text of a script that is not a file.
    script_text: Bytes,
}

static SESSION: OnceLock<Session> = OnceLock::new();

fn jit_options(options: &JitOptions) -> tancho_jit::Options {
    let defaults = tancho_jit::Options::default();
    let dump = options.dump.as_deref().map(|format| match format {
        "ir" => Dump::Ir,
        "clif" => Dump::Clif,
        _ => Dump::Asm,
    });
    let narrows_dump = options.dump_only.is_some() || options.dump_target.is_some();
    tancho_jit::Options {
        threshold: options.threshold.unwrap_or(defaults.threshold),
        economises: options.threshold.is_none() && !options.sync && options.dump.is_none() && !narrows_dump,
        effort: options.effort.as_deref().map(|name| if name == "quick" { Effort::Quick } else { Effort::Full }),
        sync: options.sync,
        dump: dump.or(narrows_dump.then_some(Dump::Asm)),
        dump_only: options.dump_only.clone(),
        dump_target: options.dump_target.clone(),
        stress_deopt: options.stress_deopt,
        verify: options.stress_deopt.is_some() || options.sync,
        memory_limit: options.mem_size.map_or(defaults.memory_limit, |mebibytes| (mebibytes as usize) << 20),
        switches: options.without.as_deref().and_then(|list| Switches::without(list).ok()).unwrap_or_default(),
    }
}

/// The VM must have booted.
pub fn start(options: &Options, script: &Script) -> Result<(), String> {
    let jit = &options.jit;
    jit.without.as_deref().map(Switches::without).transpose()?;
    let report = jit.report_path.as_ref().map(|path| Report::prepare(path, script)).transpose()?;
    if options.features.jit != Some(false) {
        tancho_jit::enable(jit_options(jit));
    }
    if jit.perf_map {
        insight::start_perf_map().map_err(|error| format!("{} -- the perf map", describe(&error)))?;
    }
    if jit.profile || report.is_some() {
        insight::start_profile().map_err(|error| format!("{} -- the profiler's timer", describe(&error)))?;
    }
    SESSION.get_or_init(|| Session { options: jit.clone(), report });
    Ok(())
}

/// Turns the JIT on in mid-run.
pub fn enable_late() {
    tancho_jit::enable(SESSION.get().map(|session| jit_options(&session.options)).unwrap_or_default());
    let threshold = tancho_vm::vm().hot_threshold;
    type Code = tancho_vm::Gc<tancho_vm::Code>;
    for code in tancho_vm::heap::find_live(|cell| cell.is::<Code>()).iter().filter_map(|cell| cell.cast::<Code>()) {
        code.calls_left.set(threshold);
        code.turns_left.set(threshold);
    }
}

/// Reports what was asked for. A closed standard error is no fault.
pub fn finish() {
    let Some(Session { options, report }) = SESSION.get() else { return };
    if let Some(stats) = tancho_jit::stats().filter(|_| options.stats) {
        _ = write!(stderr(), "{stats}");
    }
    let Some(profile) = insight::finish_profile() else { return };
    if options.profile {
        let in_colour = stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
        _ = stderr().write_all(profile.summary(in_colour).as_bytes());
    }
    if let Some(report) = report {
        let page = profile.page(&String::from_utf8_lossy(&report.script_path), &|source| report.read(source));
        if let Err(error) = std::fs::write(&report.path, page) {
            _ = writeln!(stderr(), "tancho: {} -- {}", describe(&error), report.path.display());
            std::process::exit(1);
        }
    }
}

impl Report {
    /// Makes the file at once, so that a wrong path does not cost a whole run.
    fn prepare(path: &str, script: &Script) -> Result<Report, String> {
        let real_path = std::fs::canonicalize(path).ok();
        if real_path.is_some_and(|real| script.real_path.as_deref() == Some(real.as_os_str().as_bytes())) {
            return Err(format!("--jit-report would overwrite the program -- {path}"));
        }
        let created = File::create(path).and_then(|_| std::path::absolute(path));
        let path = created.map_err(|error| format!("{} -- {path}", describe(&error)))?;
        Ok(Report { path, script_path: script.path.clone(), script_text: script.source().to_vec() })
    }

    fn read(&self, source: &Source) -> Option<String> {
        let text = match &source.real_path {
            Some(path) => std::fs::read(OsStr::from_bytes(path)).ok()?,
            None if *source.path == *self.script_path => self.script_text.clone(),
            None => {
                let path = source.path.strip_prefix(b"<internal:")?.strip_suffix(b">")?;
                tancho_prelude::files().iter().find(|file| file.0.as_bytes() == path)?.1.into()
            }
        };
        Some(String::from_utf8_lossy(&text).into_owned())
    }
}
