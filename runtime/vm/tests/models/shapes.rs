//! Instance variables, inline, spilled and in the side table, against a list of pairs.

use proptest::prelude::*;
use tancho_vm::object::{self, Shape};
use tancho_vm::{Array, Id, Str, Value, class};

#[derive(Clone, Debug)]
pub enum Operation {
    Set(u16, u16),
    /// This many variables. The larger counts are more than a shape holds.
    Fill(u16),
    Remove(u16),
    /// To a new object with room for this many, or with `None` to an object without a shape.
    Move(Option<usize>),
}

pub fn operation() -> impl Strategy<Value = Operation> {
    prop_oneof![
        200 => (0..24u16, any::<u16>()).prop_map(|(name, value)| Operation::Set(name, value)),
        150 => (0..24u16).prop_map(Operation::Remove),
        25 => prop::option::weighted(0.8, 0..12usize).prop_map(Operation::Move),
        1 => prop_oneof![30..70u16, 510..520u16].prop_map(Operation::Fill),
    ]
}

fn name(number: u16) -> Id {
    Id::new(&format!("@v{number}"))
}

fn number_in(value: Value) -> u16 {
    value.cast::<Str>().unwrap().to_text().parse().unwrap()
}

fn set(object: Value, pairs: &mut Vec<(Id, u16)>, name: Id, number: u16) {
    object.init_ivar(name, Str::ascii(&number.to_string()).value());
    match pairs.iter_mut().find(|pair| pair.0 == name) {
        Some(pair) => pair.1 = number,
        None => pairs.push((name, number)),
    }
}

pub fn model(operations: &[Operation]) {
    let plain = |room| object::allocate(class::OBJECT, Shape::root(room));
    let (mut object, mut pairs) = (plain(1), Vec::new());
    for operation in operations {
        match *operation {
            Operation::Set(variable, number) => set(object, &mut pairs, name(variable), number),
            Operation::Fill(count) => (0..count).for_each(|at| set(object, &mut pairs, name(at), at)),
            Operation::Remove(variable) => {
                let expected = pairs.iter().position(|pair| pair.0 == name(variable)).map(|at| pairs.remove(at).1);
                assert_eq!(object.remove_ivar(name(variable)).map(number_in), expected);
                assert!(object.find_ivar(name(variable)).is_none());
            }
            Operation::Move(room) => {
                let copy = room.map_or_else(|| Array::new().value(), plain);
                copy.copy_ivars_from(object);
                object = copy;
            }
        }
        let held: Vec<_> = object.ivar_names().into_iter().map(|name| (name, number_in(object.ivar(name)))).collect();
        assert_eq!(held, pairs);
    }
}
