//! Compiling and running a Ruby file.

use std::cell::Cell;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use tancho_frontend::{Options, SyntaxError, Warning};
use tancho_vm::backtrace::path_string;
use tancho_vm::{Code, Cref, Encoding, Module, R, Throw, Value, call, class, error, id, send, vm};

thread_local! {
    static FROZEN_STRING_LITERAL: Cell<Option<bool>> = const { Cell::new(None) };
}

/// Sets what holds in required files that have no magic comment.
pub fn set_frozen_string_literal(setting: Option<bool>) {
    FROZEN_STRING_LITERAL.set(setting);
}

/// What holds for all code that is compiled while the program runs.
pub fn default_options() -> Options<'static> {
    Options {
        find_encoding: Some(|name| Encoding::find(name).map(|encoding| encoding.0)),
        frozen_string_literal: FROZEN_STRING_LITERAL.get(),
        ..Options::default()
    }
}

/// Raises the exception for a file that does not compile.
pub fn syntax_error(fault: &SyntaxError, path: &[u8]) -> Throw {
    let class = if fault.is_argument_error { class::ARGUMENT_ERROR } else { class::SYNTAX_ERROR };
    error::raise_with(class, path_string(&fault.message), &[(id!("%path"), path_string(path).value())])
}

/// Gives `Warning.warn` those of the compiler's warnings that `$VERBOSE` allows.
pub fn report_warnings(path: &[u8], warnings: &[Warning]) -> R<()> {
    let is_wanted = |warning: &&Warning| vm().verbose.is_truthy() || !(warning.verbose || vm().verbose.is_nil());
    warnings.iter().filter(is_wanted).try_for_each(|Warning { line, message, .. }| {
        let text = path_string(&[path, format!(":{line}: warning: {message}\n").as_bytes()].concat());
        send(class::PRIMITIVE, id!("warning_emit"), &[text.value(), Value::NIL]).map(drop)
    })
}

pub fn as_path(bytes: &[u8]) -> &Path {
    Path::new(OsStr::from_bytes(bytes))
}

pub fn real_path(path: &[u8]) -> Option<Vec<u8>> {
    as_path(path).canonicalize().ok().map(|real| real.into_os_string().into_encoded_bytes())
}

pub fn load_error(path: Value, message: &str) -> Throw {
    error::raise_with(class::LOAD_ERROR, message, &[(id!("%path"), path)])
}

/// Runs a file at the top level, or inside `wrapper`.
pub fn run_file(path: &[u8], wrapper: Option<Module>) -> R<()> {
    let name = path_string(path);
    let text = std::fs::read(as_path(path))
        .map_err(|_| load_error(name.value(), &format!("cannot load such file -- {name}")))?;
    let real_path = real_path(path);
    let options = Options { path, real_path: Some(real_path.as_deref().unwrap_or(path)), ..default_options() };
    let program = tancho_frontend::compile(&text, &options).map_err(|fault| syntax_error(&fault, path))?;
    drop(text);
    report_warnings(path, &program.warnings)?;
    let (mut cref, mut this) = (Cref::top(), vm().main);
    if let Some(wrapper) = wrapper {
        cref = Cref::nested(cref, wrapper);
        cref.edit().visibility = tancho_vm::Visibility::Private;
        this = send(this, id!("clone"), &[])?;
        this.singleton_class()?.include(wrapper)?;
    }
    call::enter(Code::new(program.iseq, cref, None, None), this, Value::NIL, &[]).map(drop)
}
