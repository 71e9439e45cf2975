//! Compiling and running a Ruby file.

use std::cell::Cell;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{FileTypeExt, MetadataExt};
use std::path::Path;
use tancho_frontend::{Insn, Iseq, Literal, Options, Program, SyntaxError, Warning};
use tancho_vm::backtrace::path_string;
use tancho_vm::{
    Code, Cref, Encoding, Module, R, Str, Throw, Value, call, class, coverage, error, events, id, primitive, send, vm,
};

tancho_vm::shared! {
    static FROZEN_STRING_LITERAL: Cell<Option<bool>> = const { Cell::new(None) };
    static TRACES_STRING_LITERALS: Cell<bool> = const { Cell::new(false) };
}

/// Sets whether literals are frozen in files that have no magic comment, and whether they note where they are.
pub fn set_string_literals(frozen: Option<bool>, traced: bool) {
    FROZEN_STRING_LITERAL.set(frozen);
    TRACES_STRING_LITERALS.set(traced);
}

/// What holds for all code that is compiled while the program runs.
pub fn default_options() -> Options<'static> {
    Options {
        find_encoding: Some(|name| Encoding::find(name).map(|encoding| encoding.0)),
        frozen_string_literal: FROZEN_STRING_LITERAL.get(),
        traces_string_literals: TRACES_STRING_LITERALS.get(),
        ..Options::default()
    }
}

/// Raises the exception for a file that does not compile.
fn syntax_error(fault: &SyntaxError, path: &[u8]) -> Throw {
    let class = if fault.is_argument_error { class::ARGUMENT_ERROR } else { class::SYNTAX_ERROR };
    error::raise_with(class, path_string(&fault.message), &[(id!("%path"), path_string(path).value())])
}

/// Compiles a program's code, raising its syntax errors and reporting its warnings.
pub fn compile(text: &[u8], options: &Options) -> R<Program> {
    let (recorder, is_eval) = (coverage::recorder(), !options.scopes.is_empty());
    let coverage = recorder.map(|recorder| (recorder.mode)(is_eval)).unwrap_or_default();
    let is_adapted = crate::loading::engine::is_adapted(options.path);
    let defers_methods = !options.main_script && !is_adapted;
    let mut program = tancho_frontend::compile(text, &Options { coverage, defers_methods, ..options.clone() })
        .map_err(|fault| syntax_error(&fault, options.path))?;
    if is_adapted {
        crate::loading::engine::answer_ruby(&mut program.iseq);
    }
    report_warnings(options.path, &program.warnings)?;
    check_regexps(&program.iseq)?;
    recorder.into_iter().for_each(|recorder| (recorder.compiled)(&program.iseq.source, is_eval));
    if events::is_wanted(events::SCRIPT_COMPILED) {
        let script = is_eval.then(|| Str::new(text, Encoding(program.iseq.source.encoding)));
        events::announce(events::SCRIPT_COMPILED, script.into())?;
    }
    Ok(program)
}

/// The parser accepts patterns that the engine does not, and those are syntax errors too.
fn check_regexps(root: &Iseq) -> R<()> {
    let mut pending = vec![root];
    while let Some(iseq) = pending.pop() {
        pending.extend(iseq.children.iter().rev().map(|child| &**child));
        for (index, literal) in (0..).zip(&iseq.literals) {
            let Literal::Regexp { source, encoding, flags } = literal else { continue };
            let source = Str::new(source, Encoding(*encoding)).value();
            if let Err(throw) = send(primitive!(Regexps), id!("literal"), &[(*flags).into(), source]) {
                let reason = throw.rescue(class::REGEXP_ERROR)?.ivar(id!("%message")).to_s()?;
                let loads_it = |insn: &Insn| matches!(insn, Insn::LoadLiteral { literal, .. } if *literal == index);
                let line = iseq.insns.iter().position(loads_it).map_or(iseq.first_line, |at| iseq.lines[at]);
                let path = &iseq.source.path;
                let message = [path, format!(":{line}: ").as_bytes(), reason.bytes()].concat();
                return Err(syntax_error(&SyntaxError { message, is_argument_error: false, incomplete: false }, path));
            }
        }
    }
    Ok(())
}

/// Gives `Warning.warn` those of the compiler's warnings that `$VERBOSE` allows.
fn report_warnings(path: &[u8], warnings: &[Warning]) -> R<()> {
    let is_wanted = |warning: &&Warning| vm().verbose.is_truthy() || !(warning.verbose || vm().verbose.is_nil());
    warnings.iter().filter(is_wanted).try_for_each(|Warning { line, message, .. }| {
        let text = path_string(&[path, format!(":{line}: warning: {message}\n").as_bytes()].concat());
        send(primitive!(Warnings), id!("emit"), &[text.value(), Value::NIL]).map(drop)
    })
}

pub fn as_path(bytes: &[u8]) -> &Path {
    Path::new(OsStr::from_bytes(bytes))
}

/// Asks in one system call what `realpath` asks once for each folder.
#[cfg(target_os = "linux")]
fn is_real(path: &[u8]) -> bool {
    use rustix::fs::{CWD, Mode, OFlags, ResolveFlags, openat2};
    let is_plain = |rest: &[u8]| rest.split(|&byte| byte == b'/').all(|part| !matches!(part, b"" | b"." | b".."));
    tancho_vm::shared!(static IS_MISSING: Cell<bool> = const { Cell::new(false) });
    let open = || openat2(CWD, as_path(path), OFlags::PATH | OFlags::CLOEXEC, Mode::empty(), ResolveFlags::NO_SYMLINKS);
    !IS_MISSING.get()
        && path.strip_prefix(b"/").is_some_and(is_plain)
        && open().inspect_err(|&error| IS_MISSING.set(error == rustix::io::Errno::NOSYS)).is_ok()
}

pub fn real_path(path: &[u8]) -> Option<Vec<u8>> {
    #[cfg(target_os = "linux")]
    if is_real(path) {
        return Some(path.to_vec());
    }
    as_path(path).canonicalize().ok().map(|real| real.into_os_string().into_encoded_bytes())
}

pub fn load_error(path: Value, message: &str) -> Throw {
    error::raise_with(class::LOAD_ERROR, message, &[(id!("%path"), path)])
}

/// Runs a file at the top level, or inside `wrapper`.
pub fn run_file(path: &[u8], real_path: Option<&[u8]>, wrapper: Option<Module>) -> R<()> {
    let name = path_string(path);
    let status = as_path(path).metadata().ok();
    // A FIFO waits for its writer, which may be another thread.
    if status.as_ref().is_some_and(|status| status.file_type().is_fifo()) {
        let text = send(primitive!(Streams), id!("read_source"), &[name.value()])?.to_str()?;
        return run_text(text.bytes().to_vec(), file_options(path, real_path), wrapper);
    }
    let text = std::fs::read(as_path(path))
        .map_err(|_| load_error(name.value(), &format!("cannot load such file -- {name}")))?;
    // What others may not read is not copied anywhere.
    let may_be_cached = status.is_some_and(|status| status.is_file() && status.mode() & libc::S_IROTH != 0);
    run_text(text, Options { may_be_cached, ..file_options(path, real_path) }, wrapper)
}

pub fn file_options<'a>(path: &'a [u8], real_path: Option<&'a [u8]>) -> Options<'a> {
    Options { path, real_path: Some(real_path.unwrap_or(path)), ..default_options() }
}

pub fn run_text(text: Vec<u8>, options: Options, wrapper: Option<Module>) -> R<()> {
    let program = compile(&text, &options)?;
    drop(text);
    let (mut cref, mut this) = (Cref::top(), vm().main);
    if let Some(wrapper) = wrapper {
        cref = Cref::nested(cref, wrapper);
        cref.edit().visibility = tancho_vm::Visibility::Private;
        this = send(this, id!("clone").closed(), &[])?;
        this.singleton_class()?.include(wrapper)?;
    }
    call::enter(Code::new(program.iseq, cref, None, None), this, Value::NIL, &[]).map(drop)
}
