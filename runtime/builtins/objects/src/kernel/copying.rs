//! `dup` and `clone`.

use crate::model::{copy_finalizers, copy_singleton};
use tancho_vm::{
    Args, Array, Hash, Id, Keywords, R, Str, Value, bail, class, id, ruby, runs_built_in, send, send_with,
};

fn is_unique(value: Value) -> bool {
    !value.is_heap() || [class::INTEGER, class::FLOAT].contains(&value.class_id())
}

fn blank_copy(original: Value) -> R {
    let copy = original.class().allocate()?;
    copy.copy_ivars_from(original);
    copy_finalizers(copy, original)?;
    Ok(copy)
}

/// The name of the first method that the class overrides on the way from `hook` to `initialize_copy`.
fn initializer(copy: Value, hook: Id) -> Id {
    let is_default =
        copy.class_id().find_method(hook).is_some_and(|found| found.owner == *class::KERNEL && found.is_core());
    if is_default { id!("initialize_copy") } else { hook }
}

/// Whether `dup` has nothing to do for the array but to copy its items.
fn is_just_items(array: Array) -> bool {
    array.class_id() == class::ARRAY
        && runs_built_in!(ARRAY, "initialize_dup")
        && runs_built_in!(ARRAY, "initialize_copy")
        && array.all_ivar_names().is_empty()
}

#[ruby("Kernel#dup")]
fn dup(this: Value) -> R {
    if is_unique(this) {
        return Ok(this);
    }
    if let Some(array) = this.cast::<Array>().filter(|&array| is_just_items(array)) {
        let copy = array.copy().value();
        return copy_finalizers(copy, this).map(|_| copy);
    }
    let copy = blank_copy(this)?;
    send(copy, initializer(copy, id!("initialize_dup")), &[this])?;
    Ok(copy)
}

fn freeze_option(keywords: Keywords) -> R<Option<bool>> {
    match keywords.only([id!("freeze")])? {
        [None | Some(Value::NIL)] => Ok(None),
        [Some(flag @ (Value::TRUE | Value::FALSE))] => Ok(Some(flag.is_truthy())),
        [Some(other)] => bail!(ARGUMENT_ERROR, "unexpected value for freeze: {}", other.class().label()),
    }
}

#[ruby("Kernel#clone")]
fn clone(this: Value, keywords: Keywords) -> R {
    let freeze = freeze_option(keywords)?;
    if is_unique(this) {
        if freeze == Some(false) {
            bail!(ARGUMENT_ERROR, "can't unfreeze {}", this.class());
        }
        return Ok(this);
    }
    let copy = blank_copy(this)?;
    copy_singleton(copy, this)?;
    match freeze {
        None => send(copy, initializer(copy, id!("initialize_clone")), &[this])?,
        Some(flag) => {
            let keywords = Hash::from_pairs(&[id!("freeze").into(), flag.into()])?;
            send_with(copy, id!("initialize_clone"), Args::new(&[this, keywords.value()]).with_keyword_hash())?
        }
    };
    if freeze.unwrap_or(this.is_frozen()) {
        copy.own_singleton().into_iter().for_each(|singleton| _ = singleton.freeze());
        copy.freeze();
    } else if let (Some(original), Some(copy), None) = (this.cast::<Str>(), copy.cast::<Str>(), freeze) {
        copy.chill_like(original);
    }
    Ok(copy)
}

#[ruby("Kernel#initialize_copy")]
fn initialize_copy(this: Value, original: Value) -> R {
    if this != original {
        this.check_frozen()?;
        if this.class() != original.class() {
            bail!(TYPE_ERROR, "initialize_copy should take same class object");
        }
    }
    Ok(this)
}

#[ruby("Kernel#initialize_dup")]
fn initialize_dup(this: Value, original: Value) -> R {
    send(this, id!("initialize_copy"), &[original]).map(|_| this)
}

#[ruby("Kernel#initialize_clone")]
fn initialize_clone(this: Value, original: Value, keywords: Keywords) -> R {
    freeze_option(keywords)?;
    initialize_dup(this, original)
}
