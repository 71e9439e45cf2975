//! Kernel's special global variables, and the reflection on globals.

use tancho_vm::globals::{self, define_checked, define_virtual};
use tancho_vm::{Array, Id, R, Str, Value, bail, class, frame, id, primitive, ruby, send, vm};

pub fn init() {
    define_virtual("$!", || Ok(vm().current_error), None);
    define_virtual("$@", current_backtrace, Some(set_current_backtrace));
    define_virtual("$VERBOSE", || Ok(vm().verbose), Some(set_verbose));
    define_virtual("$-W", || Ok(Value::fixnum(vm().verbose.non_nil().map_or(0, |on| 1 + on.is_truthy() as i64))), None);
    define_virtual("$=", || ignore_case("").map(|()| Value::FALSE), Some(|_| ignore_case("; ignored")));
    define_checked("$DEBUG", Value::FALSE, |_, value| Ok(value));
    define_checked("$0", Str::ascii("tancho").value(), set_program_name);
    crate::loading::define_globals();
    define_virtual("$_", || Ok(frame::last_line()), Some(set_last_line));
    define_checked("$/", Str::ascii("\n").freeze(), check_input_separator);
    define_checked("$\\", Value::NIL, check_separator);
    define_checked("$,", Value::NIL, check_separator);
    define_checked("$;", Value::NIL, check_field_separator);
    let aliases = [
        ("$-0", "$/"),
        ("$-F", "$;"),
        ("$-v", "$VERBOSE"),
        ("$-w", "$VERBOSE"),
        ("$-d", "$DEBUG"),
        ("$PROGRAM_NAME", "$0"),
        ("$LOAD_PATH", "$:"),
        ("$-I", "$:"),
        ("$LOADED_FEATURES", "$\""),
    ];
    aliases.into_iter().for_each(|(new, old)| globals::alias(Id::new(new), Id::new(old)));
}

pub fn is_debugging() -> bool {
    tancho_vm::shared! {
        static DEBUG: &'static globals::Global = globals::find(id!("$DEBUG"));
    }
    DEBUG.with(|debug| debug.value.get().is_truthy())
}

fn set_program_name(_: Id, name: Value) -> R {
    let name = name.to_str()?.frozen_copy().value();
    send(primitive!(Processes), id!("set_title"), &[name]).map(|_| name)
}

fn set_last_line(line: Value) -> R<()> {
    frame::set_last_line(line);
    Ok(())
}

fn deprecated_unless_nil(name: Id, value: Value) -> R {
    if !value.is_nil() && vm().warn_deprecated {
        tancho_vm::warning::deprecated(format!("non-nil '{name}' is deprecated"))?;
    }
    Ok(value)
}

fn check_separator(name: Id, value: Value) -> R {
    if !value.is_nil() && !value.is::<Str>() {
        bail!(TYPE_ERROR, "value of {name} must be String");
    }
    deprecated_unless_nil(name, value)
}

fn check_input_separator(name: Id, value: Value) -> R {
    Ok(match check_separator(name, value)?.cast::<Str>() {
        Some(text) if !value.is_frozen() || value.class() != *class::STRING => {
            Str::new(text.bytes(), text.encoding()).freeze()
        }
        _ => value,
    })
}

fn check_field_separator(name: Id, mut value: Value) -> R {
    if !value.is_nil() && !value.is_a(class::REGEXP) {
        value = send(class::PRIMITIVE, id!("try_to_str"), &[value])?;
        if value.is_nil() {
            bail!(TYPE_ERROR, "value of $; must be String or Regexp");
        }
    }
    deprecated_unless_nil(name, value)
}

fn set_verbose(value: Value) -> R<()> {
    vm().verbose = if value.is_truthy() { Value::TRUE } else { value };
    Ok(())
}

fn ignore_case(suffix: &str) -> R<()> {
    let message = format!("variable $= is no longer effective{suffix}");
    tancho_vm::warning::deprecated(message)
}

fn current_backtrace() -> R {
    vm().current_error.non_nil().map_or(Ok(Value::NIL), |error| send(error, id!("backtrace"), &[]))
}

fn set_current_backtrace(lines: Value) -> R<()> {
    let Some(error) = vm().current_error.non_nil() else { bail!(ARGUMENT_ERROR, "$! not set") };
    send(error, id!("set_backtrace"), &[lines]).map(drop)
}

#[ruby("Kernel#global_variables", module_function)]
fn global_variables(_: Value) -> R<Array> {
    let groups =
        frame::last_match().non_nil().map(|data| send(data, id!("to_a").closed(), &[])?.to_ary()).transpose()?;
    let matched = groups.unwrap_or_default().iter().enumerate().skip(1).filter(|(_, text)| !text.is_nil());
    Ok(globals::names().into_iter().chain(matched.map(|(group, _)| Id::new(&format!("${group}")))).collect())
}

/// The commands that trace a variable, or nil if there is no such variable.
#[ruby("Primitive::Globals.global_tracers")]
fn global_tracers(_: Value, name: Id) -> Option<Array> {
    globals::existing(name).map(|global| global.tracers().unwrap_or_default())
}

#[ruby("Primitive::Globals.set_global_tracers")]
fn set_global_tracers(_: Value, name: Id, tracers: Array) {
    globals::find(name).set_tracers(tracers);
}
