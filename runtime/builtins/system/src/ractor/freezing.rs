//! `Ractor.make_shareable`, and the blocks that Ractors run.

use super::fail;
use crate::concurrency;
use tancho_vm::isolation::{self, OuterUse};
use tancho_vm::{Array, Hash, Proc, R, Value, bail, class, id, ruby, send};

fn refuse_uses(block: Proc, goal: &str, is_refused: impl Fn(&OuterUse) -> bool) -> R<()> {
    let mut names: Vec<String> = Vec::new();
    for name in block.outer_uses().into_iter().filter(is_refused).filter_map(OuterUse::name) {
        names.extend(Some(name.to_string()).filter(|name| !names.contains(name)));
    }
    match (names.join(", "), block.yields()) {
        (names, true) if names.is_empty() => bail!(ARGUMENT_ERROR, "can not {goal} because it uses 'yield'."),
        (names, _) if names.is_empty() => Ok(()),
        (names, yields) => {
            let ending = if yields { " and uses 'yield'." } else { "." };
            bail!(ARGUMENT_ERROR, "can not {goal} because it accesses outer variables ({names}){ending}")
        }
    }
}

/// Fixes the outer variables that `block` reads, which must hold shareable objects.
fn detach(block: Proc) -> R<()> {
    if block.is_detached() {
        return Ok(());
    }
    refuse_uses(block, "make a Proc shareable", |used| used.is_write)?;
    if let Some(name) = block.outer_uses().into_iter().filter(|used| used.may_be_reassigned()).find_map(OuterUse::name)
    {
        let message = format!("cannot make a shareable Proc because the outer variable '{name}' may be reassigned.");
        return fail("IsolationError", message);
    }
    let unshareable = block.outer_uses().into_iter().find(|used| !isolation::is_shareable(used.value()));
    if let Some(used) = unshareable {
        let name = used.name().map_or_else(String::new, |name| format!(" from variable '{name}'"));
        let subject = "cannot make a shareable Proc because it can refer unshareable object";
        return fail("IsolationError", format!("{subject} {}{name}", used.value().inspect()?));
    }
    block.detach();
    Ok(())
}

/// A copy of the block of `Ractor.new`, which may use no outer variable, with `this` as its `self`.
#[ruby("Primitive::Ractors.isolate")]
fn isolate(_: Value, block: Proc, this: Value) -> R<Proc> {
    if !block.is_detached() {
        refuse_uses(block, "isolate a Proc", |_| true)?;
    }
    let copy = block.rebind(this, block.definee());
    copy.detach();
    Ok(copy)
}

#[ruby("Primitive::Ractors.shareable_proc")]
fn shareable_proc(_: Value, block: Proc, this: Value, is_lambda: bool) -> R {
    if !isolation::is_shareable(this) {
        fail("IsolationError", format!("self should be shareable: {}", this.inspect()?))?;
    }
    let copy = block.copy(*class::PROC).rebind(this, block.definee());
    detach(copy)?;
    Ok(if is_lambda { copy.make_lambda() } else { copy }.value().freeze())
}

fn seal(object: Value) -> R<()> {
    if let Some(block) = object.cast::<Proc>().filter(|block| block.code().is_some()) {
        if !isolation::is_shareable(block.self_value()) {
            return fail("IsolationError", format!("Proc's self is not shareable: {}", object.inspect()?));
        }
        detach(block)?;
    } else if concurrency::is_bound_to_threads(object) || object.is_a(class::BINDING) {
        return fail("Error", format!("can not make shareable object for {}", object.inspect()?));
    }
    if !object.is_frozen() {
        send(object, id!("freeze"), &[])?;
    }
    if object.is_frozen() { Ok(()) } else { fail("Error", "#freeze does not freeze object correctly".into()) }
}

#[ruby("Primitive::Ractors.make_shareable")]
fn make_shareable(_: Value, root: Value) -> R {
    let (pending, seen) = (Array::from_slice(&[root]), Hash::new());
    seen.set_by_identity(true)?;
    while let Some(object) = pending.pop() {
        if isolation::is_always_shareable(object) || seen.get(object)?.is_some() {
            continue;
        }
        seen.insert(object, true)?;
        seal(object)?;
        isolation::each_part(object, |part| pending.push(part));
        if object.is_a(class::METHOD) {
            pending.push(send(object, id!("receiver").closed(), &[])?);
        }
    }
    Ok(root)
}
