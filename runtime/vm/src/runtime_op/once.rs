//! Code that runs only the first time that it is reached.

use crate::{Proc, R, Scope, Value, class, id, send};

/// The result of the block `child`. While one thread evaluates it, the others wait.
pub fn value(scope: Scope, child: u32) -> R {
    let known = || scope.code.once.iter().find(|&&(index, _)| index == child).map(|&(_, value)| value);
    if let Some(value) = known() {
        return Ok(value);
    }
    let (code, thread) = (scope.code.child(child), send(class::THREAD, id!("current").closed(), &[])?);
    while let Some(other) = code.value().ivar(id!("%evaluator")).non_nil().filter(|&other| other != thread)
        && send(other, id!("alive?").closed(), &[])?.is_truthy()
    {
        send(class::THREAD, id!("pass").closed(), &[])?;
        crate::interrupt::poll()?;
    }
    if let Some(value) = known() {
        return Ok(value);
    }
    code.value().init_ivar(id!("%evaluator"), thread);
    let result = Proc::new(code, scope.env, scope.self_value, false).call(&[]);
    code.value().init_ivar(id!("%evaluator"), Value::NIL);
    let value = result?;
    // The block may have reached itself.
    Ok(known().unwrap_or_else(|| {
        scope.code.edit().once.push((child, value));
        value
    }))
}
