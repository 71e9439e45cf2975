//! Making objects fit to pass between Ractors. The classes are in the prelude, and the rules in the VM's `isolation`.

mod copying;
mod freezing;

use tancho_vm::{R, Value, id, isolation, primitive, ruby, send};

/// Raises one of Ractor's errors, by name.
fn fail(class: &str, message: String) -> R<()> {
    send(primitive!(Ractors), id!("fail"), &[class.into(), message.into()]).map(drop)
}

#[ruby("Primitive::Ractors.shareable?")]
fn is_shareable(_: Value, object: Value) -> bool {
    isolation::is_shareable(object)
}
