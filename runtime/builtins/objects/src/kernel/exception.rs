//! Raising, and the methods of Exception that every `raise` and `rescue` runs.

use tancho_vm::backtrace::{self, Backtrace};
use tancho_vm::unwind::Unwind;
use tancho_vm::{
    Args, Array, Gc, Hash, Module, R, Str, Value, bail, call, class, error, id, primitive, ruby, send, send_with,
    try_send, vm,
};

#[ruby("Exception#initialize")]
fn initialize(this: Value, message: Option<Value>) -> R {
    this.set_ivar(id!("%message"), message).map(|()| this)
}

#[ruby("Exception.exception")]
fn class_exception(this: Module, args: Args) -> R {
    let exception = this.allocate()?;
    send_with(exception, id!("initialize"), args).map(|_| exception)
}

#[ruby("Exception#exception")]
fn exception(this: Value, message: Option<Value>) -> R {
    let Some(message) = message.filter(|&message| message != this) else { return Ok(this) };
    let copy = send(this, id!("clone").closed(), &[])?;
    copy.init_ivar(id!("%message"), message);
    Ok(copy)
}

#[ruby("Exception#to_s")]
fn to_s(this: Value) -> R<Str> {
    match this.ivar(id!("%message")).non_nil() {
        Some(message) => super::conversion::string(this, message),
        None => Ok(Str::utf8(&this.class().to_string())),
    }
}

#[ruby("Exception#message")]
fn message(this: Value) -> R<Str> {
    this.to_s()
}

#[ruby("Exception#cause")]
fn cause(this: Value) -> Value {
    this.ivar(id!("%cause"))
}

pub fn frames(exception: Value) -> Option<Gc<Backtrace>> {
    exception.ivar(id!("%frames")).cast()
}

#[ruby("Exception#backtrace")]
fn backtrace(this: Value) -> R {
    if this.find_ivar(id!("%backtrace")).is_none()
        && let Some(frames) = frames(this)
    {
        let lines: Array = frames.lines().map(backtrace::Line::to_s).collect();
        this.init_ivar(id!("%backtrace"), lines.value());
        // The VM runs no Ruby code as it raises, so this is the first chance for the exception's own method.
        if !this.class_id().runs_built_in(id!("set_backtrace")) && !this.is_frozen() {
            send(this, id!("set_backtrace"), &[lines.value()])?;
        }
    }
    Ok(this.ivar(id!("%backtrace")))
}

/// Splits off `cause:`, and runs `body` with the other arguments.
fn without_cause<T>(args: Args, body: impl FnOnce(Args, Option<Value>) -> R<T>) -> R<T> {
    let keywords: Option<Hash> = args.keyword_hash()?;
    let Some(cause) = keywords.map(|keywords| keywords.remove(id!("cause"))).transpose()?.flatten() else {
        return body(args, None);
    };
    let args = Args::new(args.values).with_keyword_hash();
    if args.values.is_empty() {
        bail!(ARGUMENT_ERROR, "only cause is given with no arguments");
    }
    body(args, Some(cause))
}

/// What `raise` makes of at least one argument.
fn make_exception(args: Args) -> R {
    let (&source, rest) = match args.values.split_first() {
        Some(split) if args.values.len() <= 3 => split,
        _ => return Err(error::arity_error(args.values.len(), 0, Some(3))),
    };
    if rest.is_empty()
        && !source.is::<Module>()
        && !source.is_a(class::EXCEPTION)
        && let Some(message) = source.try_to_str()?
    {
        return Ok(error::new(class::RUNTIME_ERROR, message));
    }
    let message = if rest.len() == 1 { Args { values: rest, ..args } } else { Args::new(&rest[..rest.len().min(1)]) };
    let exception = match source.class_id().find_method(id!("exception")) {
        Some(method) => method.call(source, message)?,
        None if call::responds_to(source, id!("exception"), true)? => send_with(source, id!("exception"), message)?,
        None => bail!(TYPE_ERROR, "exception class/object expected"),
    };
    if !exception.is_a(class::EXCEPTION) {
        bail!(TYPE_ERROR, "exception object expected");
    }
    if let Some(&lines) = rest.get(1) {
        send(exception, id!("set_backtrace"), &[lines])?;
    }
    Ok(exception)
}

fn causes(first: Value) -> impl Iterator<Item = Value> {
    // Marshal can load a circular chain.
    const MOST_CAUSES: usize = 1 << 16;
    std::iter::successors(first.non_nil(), |&exception| cause(exception).non_nil()).take(MOST_CAUSES)
}

/// The exception that `raise` with these arguments would raise, with its cause set.
#[ruby("Primitive::Exceptions.prepare")]
fn prepare_exception(_: Value, args: Args) -> R {
    without_cause(args.with_block(None), |args, given| {
        let current = vm().current_error;
        let exception = match args.values {
            [] => current.non_nil().unwrap_or_else(|| error::new(class::RUNTIME_ERROR, "")),
            _ => make_exception(args)?,
        };
        if given.is_some_and(|cause| !cause.is_nil() && !cause.is_a(class::EXCEPTION)) {
            bail!(TYPE_ERROR, "exception object expected");
        }
        let chosen = if cause(exception).is_nil() { given.or(Some(current)) } else { given.and_then(Value::non_nil) };
        match chosen.filter(|&cause| cause != exception && !exception.is_frozen()) {
            Some(cause) if !causes(cause).any(|earlier| earlier == exception) => {
                exception.init_ivar(id!("%cause"), cause);
            }
            Some(_) if given.is_some() => bail!(ARGUMENT_ERROR, "circular causes"),
            _ => {}
        }
        Ok(exception)
    })
}

#[ruby("Kernel#raise", "Kernel#fail", module_function, frameless)]
fn raise(this: Value, args: Args) -> R {
    let exception = prepare_exception(this, args)?;
    let overrides = |name| !exception.class_id().runs_built_in(name);
    if !overrides(id!("backtrace")) || try_send(exception, id!("backtrace"), &[])?.is_none_or(Value::is_nil) {
        let is_filtered = overrides(id!("set_backtrace")) && !backtrace::has_backtrace(exception);
        backtrace::attach(exception);
        if is_filtered {
            self::backtrace(exception)?;
        }
    }
    if super::variables::is_debugging() && !exception.is_a(class::SYSTEM_EXIT) {
        send(primitive!(Exceptions), id!("report_raised"), &[exception])?;
    }
    Err(Unwind::Raise(exception).throw())
}
