//! The questions that `rescue`, `when` and `defined?` ask.

use crate::{Args, Array, Id, Module, R, Scope, Value, Visibility, bail, class, id, send};

pub fn rescues(exception: Value, patterns: impl Iterator<Item = Value>) -> R<bool> {
    for pattern in patterns {
        if !pattern.is::<Module>() {
            bail!(TYPE_ERROR, "class or module required for rescue clause");
        } else if send(pattern, id!("==="), &[exception])?.is_truthy() {
            return Ok(true);
        }
    }
    Ok(false)
}

pub fn any_matches(scope: Scope, subject: Value, patterns: Array) -> R<bool> {
    for pattern in patterns.iter() {
        let result = match class::find_lexically(scope.code.cref, pattern.class_id(), id!("===")) {
            Some(method) => method.call(pattern, Args::new(&[subject])),
            None => send(pattern, id!("==="), &[subject]),
        };
        if result?.is_truthy() {
            return Ok(true);
        }
    }
    Ok(false)
}

pub fn is_method_defined(scope: Scope, receiver: Value, name: Id, explicit: bool) -> R<bool> {
    let Some(method) = class::find_lexically(scope.code.cref, receiver.class_id(), name) else {
        let answer = crate::try_send(receiver, id!("respond_to_missing?"), &[name.into(), Value::FALSE])?;
        return Ok(answer.is_some_and(Value::is_truthy));
    };
    Ok(match method.visibility {
        Visibility::Public => true,
        Visibility::Protected => {
            !explicit || scope.self_value.is_a(method.owner.refined().unwrap_or(method.owner).real_class())
        }
        Visibility::Private => !explicit,
    })
}

pub fn is_super_defined(scope: Scope) -> R<bool> {
    let Some(method) = scope.code.method_identity() else { return Ok(false) };
    if class::find_super(scope.code, scope.self_value.class_id()).is_some() {
        return Ok(true);
    }
    let answer = crate::try_send(scope.self_value, id!("respond_to_missing?"), &[method.name.into(), Value::TRUE])?;
    Ok(answer.is_some_and(Value::is_truthy))
}
