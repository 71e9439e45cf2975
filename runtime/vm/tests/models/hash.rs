//! A Hash against a list of pairs.

use proptest::prelude::*;
use tancho_vm::{Hash, Id, Str, Value};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Key {
    Integer(u8),
    Symbol(u8),
    Text(u8),
}

impl Key {
    fn value(self) -> Value {
        match self {
            Key::Integer(number) => Value::fixnum(i64::from(number) << 32),
            Key::Symbol(number) => Id::new(&format!("key{number}")).into(),
            Key::Text(number) => Str::utf8(&"é".repeat(number.into())).value(),
        }
    }

    fn is(self, value: Value) -> bool {
        let ours = self.value();
        ours == value || ours.cast::<Str>().zip(value.cast::<Str>()).is_some_and(|(a, b)| a.bytes() == b.bytes())
    }
}

#[derive(Clone, Debug)]
pub enum Operation {
    Insert(Key, u16),
    /// This many Integer keys, which take the table past its small form.
    Fill(u8),
    Remove(Key),
    Shift,
    Copy,
    Replace,
    Rehash,
    Clear,
}

pub fn operation() -> impl Strategy<Value = Operation> {
    use Operation::*;
    let key =
        || prop_oneof![(0..40u8).prop_map(Key::Integer), (0..6u8).prop_map(Key::Symbol), (0..6u8).prop_map(Key::Text)];
    prop_oneof![
        20 => (key(), any::<u16>()).prop_map(|(key, value)| Insert(key, value)),
        16 => key().prop_map(Remove),
        6 => Just(Shift),
        1 => (0..70u8).prop_map(Fill),
        4 => prop::sample::select(vec![Copy, Copy, Replace, Replace, Rehash, Clear]),
    ]
}

type Pairs = Vec<(Key, u16)>;

fn number_in(value: Value) -> u16 {
    value.cast::<Str>().unwrap().to_text().parse().unwrap()
}

fn insert(hash: Hash, pairs: &mut Pairs, key: Key, number: u16) {
    hash.insert(key.value(), Str::ascii(&number.to_string())).unwrap();
    match pairs.iter_mut().find(|pair| pair.0 == key) {
        Some(pair) => pair.1 = number,
        None => pairs.push((key, number)),
    }
}

fn compare(hash: Hash, pairs: &Pairs) {
    assert_eq!((hash.len(), hash.iter().count()), (pairs.len(), pairs.len()));
    for ((stored, value), &(key, number)) in hash.iter().zip(pairs) {
        assert!(key.is(stored) && number_in(value) == number, "{key:?} is out of place");
        assert_eq!(hash.get(key.value()).unwrap().map(number_in), Some(number));
    }
}

/// `other` is an earlier copy, which no later operation may affect.
pub fn model(operations: &[Operation]) {
    let (mut hash, mut pairs, mut other, mut other_pairs) = (Hash::new(), Pairs::new(), Hash::new(), Pairs::new());
    for operation in operations {
        match *operation {
            Operation::Insert(key, number) => insert(hash, &mut pairs, key, number),
            Operation::Fill(count) => (0..count).for_each(|at| insert(hash, &mut pairs, Key::Integer(at), at.into())),
            Operation::Remove(key) => {
                let expected = pairs.iter().position(|pair| pair.0 == key).map(|at| pairs.remove(at).1);
                assert_eq!(hash.remove(key.value()).unwrap().map(number_in), expected);
                assert!(hash.get(key.value()).unwrap().is_none());
            }
            Operation::Shift => {
                let removed = hash.next_entry(0).and_then(|(position, ..)| hash.remove_at(position));
                assert_eq!(removed.map(|pair| number_in(pair.1)), (!pairs.is_empty()).then(|| pairs.remove(0).1));
            }
            Operation::Copy => (other, other_pairs, hash) = (hash, pairs.clone(), hash.copy()),
            Operation::Replace => {
                hash.replace_entries(other);
                pairs.clone_from(&other_pairs);
            }
            Operation::Rehash => hash.rehash().unwrap(),
            Operation::Clear => {
                hash.clear();
                pairs.clear();
            }
        }
        compare(hash, &pairs);
    }
    compare(other, &other_pairs);
}
