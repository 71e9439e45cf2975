//! Turns options into the state that a program sees.

use crate::options::{Action, Options, StartError, Verbosity};
use crate::script::{Script, search_path};
use std::os::unix::ffi::OsStrExt;
use tancho_objects::{loading, program};
use tancho_vm::{Array, Encoding, Id, R, Str, Value, class, error, globals, id, prelude, primitive, send, vm};

pub fn apply(options: &Options, script: &Script) -> R<()> {
    set_encodings(options);
    set_variables(options, script)?;
    set_warnings(options)?;
    program::set_string_literals(options.features.frozen_string_literal, options.traces_string_literals);
    vm().heap.verifies = options.gc_verify;
    if let Some(period) = options.gc_stress {
        vm().heap.set_stress(period as usize);
    }
    load_libraries(options)
}

fn text(bytes: &[u8]) -> Value {
    Str::new(bytes, Encoding::default_external()).value()
}

fn helper(name: Id, arguments: &[Value]) -> R<()> {
    send(primitive!(Options), name, arguments).map(drop)
}

fn set_encodings(options: &Options) {
    let find = |name: &String| match Encoding::find(name) {
        Some(encoding) if encoding.is_dummy() => {
            crate::refuse(StartError::new(format!("dummy encoding is not acceptable - {name}")))
        }
        Some(encoding) => encoding,
        None => crate::refuse(StartError::new(format!("unknown encoding name - {name}"))),
    };
    if let Some(name) = &options.external_encoding {
        Encoding::set_default_external(find(name));
    }
    if let Some(name) = &options.internal_encoding {
        Encoding::set_default_internal(Some(find(name)));
    }
}

fn set_variables(options: &Options, script: &Script) -> R<()> {
    let set = |name: Id, value: Value| globals::find(name).set(value);
    // Stored directly, since assigning would also change the title of the process.
    globals::find(id!("$0")).value.set(text(&script.path).freeze());
    class::PROCESS.init_ivar(id!("%argv0"), text(&script.path).freeze());
    set(id!("$DEBUG"), options.debug.into())?;
    for (name, letter) in [("$-a", 'a'), ("$-l", 'l'), ("$-p", 'p')] {
        globals::define_checked(name, options.has(letter).into(), globals::read_only);
    }
    for (name, separator) in [(id!("$/"), &options.record_separator), (id!("$\\"), &options.output_separator)] {
        if let Some(separator) = separator {
            set(name, separator.as_ref().map_or(Value::NIL, |bytes| text(bytes).freeze()))?;
        }
    }

    let argv: Array = options.operands.iter().map(|operand| text(operand)).collect();
    class::constants::define(*class::OBJECT, id!("ARGV"), argv.value());
    globals::define_checked("$*", argv.value(), globals::read_only);
    if options.has('s') {
        take_switches(argv)?;
    }
    if options.has('n') || options.has('p') {
        prelude::find_library("tancho/line_editors").map_or(Ok(()), prelude::run)?;
    }
    if let Some(pattern) = &options.field_separator {
        helper(id!("set_field_separator"), &[text(pattern)])?;
    }
    if let Some(suffix) = &options.in_place_suffix {
        set(id!("$-i"), text(suffix))?;
    }
    options.backtrace_limit.map_or(Ok(()), |limit| helper(id!("limit_backtraces"), &[Value::fixnum(limit)]))
}

/// `-s`: turns leading arguments such as `-name=value` into globals.
fn take_switches(argv: Array) -> R<()> {
    while let Some(word) = argv.at(0).cast::<Str>().filter(|word| word.len() > 1 && word.bytes()[0] == b'-') {
        argv.shift();
        if word.bytes() == b"--" {
            break;
        }
        let mut parts = word.bytes()[1..].splitn(2, |&byte| byte == b'=');
        let given = String::from_utf8_lossy(parts.next().unwrap_or_default());
        let name = Id::new(&format!("${}", given.replace('-', "_")));
        if !given.chars().all(|letter| letter.is_alphanumeric() || "-_".contains(letter)) {
            return Err(error::name_error(Value::NIL, name, format!("invalid name for global variable - -{given}")));
        }
        globals::find(name).set(parts.next().map_or(Value::TRUE, text))?;
    }
    Ok(())
}

fn set_warnings(options: &Options) -> R<()> {
    vm().verbose = match options.verbosity {
        Some(Verbosity::Silent) => Value::NIL,
        Some(Verbosity::Normal) | None => Value::FALSE,
        Some(Verbosity::Verbose) => Value::TRUE,
    };
    options.warning_categories.iter().try_for_each(|&(category, enabled)| {
        helper(id!("switch_warnings"), &[Id::new(category).into(), enabled.into()])
    })
}

fn load_libraries(options: &Options) -> R<()> {
    if options.features.gems == Some(false) {
        loading::disable_gems();
    }
    if options.features.did_you_mean.or(options.features.gems) == Some(false) {
        class::constants::remove(*class::OBJECT, id!("DidYouMean"));
        send(primitive!(Suggestions), id!("disable"), &[])?;
    }
    let features = &options.features;
    if features.error_highlight.or(features.gems) == Some(false) {
        class::constants::remove(*class::OBJECT, id!("ErrorHighlight"));
    }
    for (name, setting) in [("error_highlight", features.error_highlight), ("syntax_suggest", features.syntax_suggest)]
    {
        if setting.or(features.gems) == Some(false) {
            send(primitive!(Spots), id!("disable"), &[Id::new(name).into()])?;
        }
    }
    let rubylib = std::env::var_os("RUBYLIB").unwrap_or_default();
    let folders: Array =
        options.load_path.iter().map(Vec::as_slice).chain(search_path(rubylib.as_bytes())).map(text).collect();
    loading::prepend_folders(folders);
    if matches!(options.action, Action::CheckSyntax | Action::DumpInsns) {
        return Ok(());
    }
    let require = |library: &[u8]| send(vm().main, id!("require"), &[text(library)]).map(drop);
    // RubyGems would see to this, if it were loaded at the start.
    if let Some(setup) = std::env::var_os("BUNDLER_SETUP").filter(|_| options.features.gems != Some(false)) {
        require(b"rubygems").and_then(|()| require(setup.as_bytes()))?;
    }
    options.requires.iter().try_for_each(|library| require(library))
}
