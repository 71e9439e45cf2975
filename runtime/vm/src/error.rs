//! Making and raising exceptions. An exception is a plain object with hidden instance variables.

use crate::call::Refusal;
use crate::unwind::Unwind;
use crate::{Block, Id, Module, Proc, R, Throw, Value, backtrace, class, id, vm};

/// Raises, and gives the `Throw`: `error!(TYPE_ERROR, "no {thing}")`. The class is a constant of `class`,
/// or else any `Module` in parentheses.
#[macro_export]
macro_rules! error {
    ($class:ident, $($message:tt)*) => {
        $crate::error::raise_formatted($crate::class::$class.into(), format_args!($($message)*))
    };
    (($class:expr), $($message:tt)*) => {
        $crate::error::raise_formatted($class.into(), format_args!($($message)*))
    };
}

/// `return Err(error!(...))`.
#[macro_export]
macro_rules! bail {
    ($($arguments:tt)*) => {
        return Err($crate::error!($($arguments)*))
    };
}

/// An exception, made without calling `initialize`.
pub fn new(class: impl Into<Module>, message: impl Into<Value>) -> Value {
    let message = message.into();
    let exception = class.into().new_object();
    exception.init_ivar(id!("%message"), message);
    exception
}

/// Raises an exception, giving it a backtrace and a cause if it has none. It runs no Ruby code.
#[cold]
pub fn raise(exception: Value) -> Throw {
    backtrace::attach(exception);
    if exception.find_ivar(id!("%cause")).is_none() && vm().current_error != exception {
        exception.init_ivar(id!("%cause"), vm().current_error);
    }
    Unwind::Raise(exception).throw()
}

#[cold]
#[inline(never)]
pub fn raise_formatted(class: Module, message: std::fmt::Arguments) -> Throw {
    raise(new(class, message.to_string()))
}

/// Raises an exception with further hidden variables, such as `%name` and `%receiver`.
#[cold]
pub fn raise_with(class: impl Into<Module>, message: impl Into<Value>, details: &[(Id, Value)]) -> Throw {
    let exception = new(class, message);
    details.iter().for_each(|&(name, value)| exception.init_ivar(name, value));
    raise(exception)
}

#[cold]
pub fn name_error(receiver: Value, name: Id, message: String) -> Throw {
    raise_with(class::NAME_ERROR, message, &[(id!("%name"), name.into()), (id!("%receiver"), receiver)])
}

#[cold]
pub fn frozen_error(object: Value) -> Throw {
    let shown = crate::guard_recursion(id!("frozen_error"), object, Value::NIL, |again| {
        if again { Ok(" ...".into()) } else { object.inspect().map(|text| text.to_string()) }
    });
    match shown {
        Ok(shown) => {
            let origin = object.cast::<crate::Str>().and_then(|_| object.ivar(id!("%origin")).cast::<crate::Str>());
            let origin = origin.map(|place| format!(", created at {place}")).unwrap_or_default();
            let message = format!("can't modify frozen {}: {shown}{origin}", object.class().label());
            raise_with(class::FROZEN_ERROR, message, &[(id!("%receiver"), object)])
        }
        Err(throw) => throw,
    }
}

#[cold]
pub fn no_memory() -> Throw {
    error!(NO_MEMORY_ERROR, "failed to allocate memory")
}

/// "1", "1..2" or "1+".
pub fn describe_arity(min: usize, max: Option<usize>) -> String {
    match max {
        Some(max) if max == min => min.to_string(),
        Some(max) => format!("{min}..{max}"),
        None => format!("{min}+"),
    }
}

#[cold]
pub fn arity_error(given: usize, min: usize, max: Option<usize>) -> Throw {
    error!(ARGUMENT_ERROR, "wrong number of arguments (given {given}, expected {})", describe_arity(min, max))
}

/// `problem` is "missing" or "unknown".
#[cold]
pub fn keyword_error(problem: &str, keys: &[Value]) -> Throw {
    let shown = keys.iter().map(|key| key.inspect().map(|text| text.to_string())).collect::<Result<Vec<_>, _>>();
    let plural = if keys.len() > 1 { "s" } else { "" };
    shown.map_or_else(|throw| throw, |shown| error!(ARGUMENT_ERROR, "{problem} keyword{plural}: {}", shown.join(", ")))
}

/// `reason` is `break`, `return` or `noreason`.
#[cold]
pub fn local_jump_error(message: &str, reason: Id, value: Value) -> Throw {
    raise_with(class::LOCAL_JUMP_ERROR, message, &[(id!("%reason"), reason.into()), (id!("%exit_value"), value)])
}

#[cold]
pub fn no_block() -> Throw {
    local_jump_error("no block given (yield)", id!("noreason"), Value::NIL)
}

/// The block of a core method that keeps or calls it, and so has no `yield` to blame.
pub fn expect_block(block: Block) -> R<Proc> {
    block.ok_or_else(|| local_jump_error("no block given", id!("noreason"), Value::NIL))
}

/// How a message about a missing method names the receiver.
pub fn describe_receiver(receiver: Value) -> String {
    let name_of = |module: Module| {
        let is_custom = !module.class_id().runs_built_in(id!("name"));
        let custom = is_custom.then(|| crate::send(module, id!("name"), &[]).map_err(Throw::take).ok()).flatten();
        custom.and_then(Value::cast::<crate::Str>).map_or_else(|| module.to_string(), |name| name.to_string())
    };
    match receiver.cast::<Module>() {
        Some(module) => format!("{} {}", if module.is_class() { "class" } else { "module" }, name_of(module)),
        None if receiver == vm().main => "main".into(),
        None if matches!(receiver, Value::NIL | Value::TRUE | Value::FALSE) => format!("{receiver:?}"),
        None if receiver.class_id().is_singleton() => receiver.default_description(),
        None => format!("an instance of {}", name_of(receiver.class())),
    }
}

#[cold]
pub fn no_method_error(receiver: Value, name: Id, args: &[Value], refusal: Refusal) -> Throw {
    let target = describe_receiver(receiver);
    let message = match refusal {
        Refusal::Undefined | Refusal::UndefinedOnSelf => format!("undefined method '{name}' for {target}"),
        Refusal::Private => format!("private method '{name}' called for {target}"),
        Refusal::Protected => format!("protected method '{name}' called for {target}"),
        Refusal::Super => format!("super: no superclass method '{name}' for {target}"),
        Refusal::Variable => {
            return name_error(receiver, name, format!("undefined local variable or method '{name}' for {target}"));
        }
    };
    let args = crate::Array::from_slice(args).value();
    let is_private = (id!("%private_call"), (refusal == Refusal::UndefinedOnSelf).into());
    let fields = [(id!("%name"), name.into()), (id!("%receiver"), receiver), (id!("%args"), args), is_private];
    raise_with(class::NO_METHOD_ERROR, message, &fields)
}
