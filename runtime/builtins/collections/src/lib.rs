//! Array, Hash, Range, Struct and their kin. The methods that yield in a loop are in the prelude.

mod array;
mod enumerable;
mod enumerator;
mod hash;
mod inspect;
mod order;
mod range;
mod record;
mod recursion;
mod set;

use tancho_vm::warning::warn;
use tancho_vm::{Body, R, Value, Visibility, class, id};

/// Makes the classes and constants of this crate, before its builtins are defined.
pub fn init() {
    set::init();
    // Made now, as a program may use up all shapes.
    tancho_vm::enumerator::shape();
    class::DATA.metaclass().define(id!("new"), Body::Undefined, Visibility::Public);
    for combined in ["Enumerator::Chain", "Enumerator::Product"].map(|name| class::define(name, class::ENUMERATOR)) {
        for name in [id!("next"), id!("next_values"), id!("peek"), id!("peek_values"), id!("feed")] {
            combined.define(name, Body::Undefined, Visibility::Public);
        }
    }
}

/// Carries on a `dig` that has reached `found`.
fn dig(mut found: Value, keys: &[Value]) -> R {
    for (index, &key) in keys.iter().enumerate() {
        let is_core = || found.class_id().runs_built_in(id!("dig"));
        found = if found.is_nil() {
            break;
        } else if let Some(array) = found.cast::<tancho_vm::Array>().filter(|_| is_core()) {
            array.at(key.to_i64()?)
        } else if let Some(hash) = found.cast::<tancho_vm::Hash>().filter(|_| is_core()) {
            hash.fetch_or_default(key)?
        } else {
            return tancho_vm::try_send(found, id!("dig"), &keys[index..])?
                .ok_or_else(|| tancho_vm::error!(TYPE_ERROR, "{} does not have #dig method", found.class()));
        };
    }
    Ok(found)
}
