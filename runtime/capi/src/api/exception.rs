//! Catching what unwinds through C, and letting it go on.

use crate::boundary::{IntoC, Never, Out, Word};
use crate::callback::{Call, Callback};
use tancho_vm::unwind::Unwind;
use tancho_vm::{Array, Gc, Id, Module, R, Str, Throw, Value, bail, class, context, error, id, send, vm};

/// The numbers that `rb_protect` reports. Extensions test for 6.
const RETURN: i32 = 1;
const BREAK: i32 = 2;
const RAISE: i32 = 6;
const THROW: i32 = 7;

fn holding_place(state: i32) -> Id {
    if state == RAISE { id!("%caught_exception") } else { id!("%caught_jump") }
}

/// Each fiber has an `errinfo` apart from `$!`, so what an extension leaves there does not outlast it in Ruby.
fn replace_errinfo(exception: Value) -> Value {
    let previous = rb_errinfo();
    if previous != exception {
        context::current().value().init_ivar(id!("%errinfo"), exception);
    }
    previous
}

/// Runs a handler with `exception` as both `errinfo` and `$!`.
fn handling<T>(exception: Value, handler: impl FnOnce() -> T) -> T {
    let (errinfo, error) = (replace_errinfo(exception), vm().current_error);
    vm().current_error = exception.non_nil().unwrap_or(error);
    let result = handler();
    replace_errinfo(errinfo);
    vm().current_error = error;
    result
}

/// Keeps the reason with the running fiber, until `resume`.
pub fn suspend(throw: Throw) -> i32 {
    let reason = throw.take();
    let (state, exception) = match reason {
        Unwind::Raise(exception) => (RAISE, exception),
        Unwind::Return { .. } => (RETURN, Value::NIL),
        Unwind::Break { .. } => (BREAK, Value::NIL),
        _ => (THROW, Value::NIL),
    };
    context::current().value().init_ivar(holding_place(state), Gc::internal(reason).value());
    replace_errinfo(exception);
    state
}

/// An exception that C code has put in `errinfo` takes the place of the one that was caught.
pub fn resume(state: i32) -> Throw {
    let caught = context::current().value().remove_ivar(holding_place(state)).and_then(Value::cast::<Gc<Unwind>>);
    match (replace_errinfo(Value::NIL).non_nil().filter(|_| state == RAISE), caught) {
        (Some(exception), _) => error::raise(exception),
        (None, Some(reason)) => reason.throw(),
        (None, None) => error!(RUNTIME_ERROR, "rb_jump_tag({state}) has nothing to go on with"),
    }
}

pub fn rb_protect(body: Callback, data: Word, state: Out<i32>) -> Word {
    let result = body.call_for(&Call::current(), [data]).map_err(suspend);
    state.set(result.err().unwrap_or(0));
    result.unwrap_or(Value::NIL.into_c())
}

pub fn rb_jump_tag(state: i32) -> R<Never> {
    Err(resume(state))
}

pub fn rb_ensure(body: Callback, data: Word, cleanup: Callback, cleanup_data: Word) -> R<Word> {
    let call = Call::current();
    let result = body.call_for(&call, [data]).map_err(Throw::take);
    let exception = if let Err(Unwind::Raise(exception)) = result { exception } else { Value::NIL };
    handling(exception, || cleanup.call_for(&call, [cleanup_data]))?;
    result.map_err(Unwind::throw)
}

fn is_any(exception: Value, classes: Array) -> R<bool> {
    for class in classes.iter() {
        if exception.is_a(class.cast::<Module>().ok_or_else(|| error!(TYPE_ERROR, "class or module required"))?) {
            return Ok(true);
        }
    }
    Ok(false)
}

pub fn rb_tancho_rescue(body: Callback, data: Word, handler: Callback, handler_data: Word, classes: Array) -> R<Word> {
    let call = Call::current();
    let exception = match body.call_for(&call, [data]).map_err(Throw::take) {
        Ok(result) => return Ok(result),
        Err(Unwind::Raise(exception)) if is_any(exception, classes)? => exception,
        Err(other) => return Err(other.throw()),
    };
    let run = |handler: Callback| handling(exception, || handler.call_for(&call, [handler_data, exception.into_c()]));
    handler.present().map_or(Ok(Value::NIL.into_c()), run)
}

pub fn rb_rescue(body: Callback, data: Word, handler: Callback, handler_data: Word) -> R<Word> {
    rb_tancho_rescue(body, data, handler, handler_data, Array::from_slice(&[class::STANDARD_ERROR.into()]))
}

pub fn rb_errinfo() -> Value {
    context::current().value().ivar(id!("%errinfo"))
}

pub fn rb_set_errinfo(exception: Value) -> R<()> {
    if !exception.is_nil() && !exception.is_a(class::EXCEPTION) {
        bail!(TYPE_ERROR, "assigning non-exception to $!");
    }
    // The `$!` of a `rescue` clause that has called into C stays.
    if [Value::NIL, replace_errinfo(exception)].contains(&vm().current_error) {
        vm().current_error = exception;
    }
    Ok(())
}

pub fn rb_exc_new_str(class: Module, message: Str) -> R {
    let exception = class.allocate()?;
    send(exception, id!("initialize"), &[message.value()]).map(|_| exception)
}

pub fn rb_error_arity(given: i32, least: i32, most: i32) -> R<Never> {
    Err(error::arity_error(given as usize, least as usize, usize::try_from(most).ok()))
}

pub fn rb_tancho_keyword_error(is_missing: bool, keys: Array) -> R<Never> {
    Err(error::keyword_error(if is_missing { "missing" } else { "unknown" }, keys.as_slice()))
}

pub fn rb_memerror() -> R<Never> {
    Err(error::no_memory())
}

pub fn rb_tancho_flush_output() {
    (vm().hooks.flush_output)();
}
