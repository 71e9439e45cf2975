//! An Enumerator is a plain object that remembers a call. Compiled code makes them too, and so can see through them.

use crate::object::{self, Shape};
use crate::{Module, Value, id};

/// The receiver, the method's name, an Array of arguments, whether the last of those is keywords, and the size.
pub type Fields<T> = [T; 5];

/// The shape of a new enumerator, which has room for the position of an external enumeration.
pub fn shape() -> Shape {
    crate::shared!(static SHAPE: Shape = {
        let names: Fields<_> = [id!("%receiver"), id!("%method"), id!("%arguments"), id!("%keywords"), id!("%size")];
        names.into_iter().try_fold(Shape::root(names.len() + 1), Shape::with).expect("room for the first shapes")
    });
    SHAPE.with(|shape| *shape)
}

pub fn build(class: Module, fields: Fields<Value>) -> Value {
    let enumerator = object::allocate(class.id(), Shape::root(shape().capacity()));
    enumerator.init_all_ivars(shape(), &fields);
    enumerator
}
