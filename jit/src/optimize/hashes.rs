//! Small hashes whose keys are constants, such as records and keywords. They start out virtual.

use super::calls::Invocation;
use super::memory::{Alias, Field};
use super::tables::ObjectKind;
use super::{Builder, Flow};
use crate::ir::{Cond, IntOp, Reason, Type, Val, Width};
use std::mem::offset_of;
use tancho_frontend::RuntimeOp;
use tancho_vm::hash::{Entry, HashCell, SMALL};
use tancho_vm::heap::Kind;
use tancho_vm::intrinsic::HashOp;
use tancho_vm::{Hash, Id, Value, class, hashing};

const WORD: usize = size_of::<Value>();

impl Builder<'_> {
    /// A key that equals only itself.
    pub fn fixed_key(&self, key: Val) -> Option<Value> {
        self.known_value(key).filter(|key| key.is_symbol() || key.is_fixnum())
    }

    /// The Hash of `pairs`, which alternates keys and values, if it is small and its keys are fixed.
    pub fn new_small_hash(&mut self, pairs: &[Val]) -> Option<Val> {
        let mut fields: Vec<Val> = Vec::new();
        for &[key, value] in pairs.as_chunks().0 {
            let key = self.fixed_key(key).map(|key| self.constant(key))?;
            match fields.as_chunks_mut::<2>().0.iter_mut().find(|pair| pair[0] == key) {
                Some(pair) => pair[1] = value,
                None => fields.extend([key, value]),
            }
        }
        (fields.len() <= 2 * SMALL).then(|| self.new_object(ObjectKind::Hash, &fields))
    }

    pub fn keyword_hash(&mut self, names: &[Id], values: &[Val]) -> Option<Val> {
        let pairs: Vec<Val> =
            names.iter().zip(values).flat_map(|(&name, &value)| [self.constant(name), value]).collect();
        self.new_small_hash(&pairs)
    }

    pub fn virtual_pairs(&self, hash: Val) -> Option<Vec<Val>> {
        self.state.object(hash).filter(|object| object.kind == ObjectKind::Hash).map(|object| object.fields.clone())
    }

    /// The entries are embedded in the cell.
    pub fn allocate_hash(&mut self, pairs: &[Val], ty: Type) -> Val {
        let pairs = pairs.as_chunks::<2>().0;
        let (hash, size) = self.allocate(Hash::cell_size(pairs.len()), Hash::header_for(class::HASH), ty);
        let code_of = |pair: &[Val; 2]| hashing::hash_word(self.fixed_key(pair[0]).expect("a fixed key").bits());
        let codes: Vec<i64> = pairs.iter().map(code_of).collect();
        for (index, bits) in Hash::cell_image(&codes, size).into_iter().enumerate().skip(1) {
            let word = match index * WORD {
                offset if offset == offset_of!(HashCell, entries) => {
                    self.bits(IntOp::Add, hash, size_of::<HashCell>() as i64)
                }
                HashCell::GUIDE_OFFSET => self.labelled(bits as u64, "tags"),
                _ => self.word(bits),
            };
            self.initialise(hash, Field::word(index, Type::WORD), word);
        }
        for (index, &[key, value]) in pairs.iter().enumerate() {
            let code = self.labelled(codes[index] as u64, "hash code");
            let start = size_of::<HashCell>() + index * size_of::<Entry>();
            for (offset, word) in
                [(offset_of!(Entry, key), key), (offset_of!(Entry, value), value), (offset_of!(Entry, code), code)]
            {
                self.initialise(hash, Field::word((start + offset) / WORD, Type::WORD), word);
            }
        }
        hash
    }

    /// The size of an allocated Hash, as a word.
    pub fn hash_len(&mut self, hash: Val) -> Val {
        let count = Type::range(0, u32::MAX.into());
        self.load_afresh(hash, Field::raw(Alias::Other, offset_of!(HashCell, len), Width::Half, count))
    }

    /// Performs a core method of a virtual Hash, if it stays virtual through that.
    pub fn virtual_hash_method(&mut self, op: HashOp, call: &Invocation) -> Option<Val> {
        use HashOp::*;
        let pairs = self.virtual_pairs(call.receiver)?;
        let Some((&key, others)) = call.args.split_first() else {
            return match op {
                Size => Some(self.constant(pairs.len() / 2)),
                IsEmpty => Some(self.truth(pairs.is_empty())),
                _ => None,
            };
        };
        if let (Merge, []) = (op, others) {
            return self.new_small_hash(&[pairs, self.virtual_pairs(key)?].concat());
        }
        let key = self.fixed_key(key).map(|key| self.constant(key))?;
        let place = pairs.iter().step_by(2).position(|&known| known == key).map(|index| 2 * index + 1);
        let found = place.map(|place| pairs[place]);
        match (op, others) {
            (Get, []) => found.or_else(|| {
                self.assume_core(tancho_vm::class::HASH, tancho_vm::id!("default")).then(|| self.constant(Value::NIL))
            }),
            (Fetch, []) => found,
            (Fetch, &[default]) => found.or(Some(default)),
            (HasKey, []) => Some(self.truth(found.is_some())),
            (Store, &[value]) => {
                self.state.object_mut(call.receiver)?.fields[place?] = value;
                Some(value)
            }
            _ => None,
        }
    }

    /// The operations that gather keywords and `**`, where they need no call.
    pub fn hash_op(&mut self, op: RuntimeOp, values: &[Val]) -> Option<Flow> {
        let (&first, others) = values.split_first()?;
        let more = match op {
            RuntimeOp::ToHash if !self.is_cautious() => {
                let is_nil = self.is_value(first, Value::NIL);
                return Some(self.fork(is_nil, |_| Ok(first), |it| it.require_kind(first, Kind::Hash).map(|()| first)));
            }
            RuntimeOp::HashInsert => others.to_vec(),
            RuntimeOp::HashMerge => self.virtual_pairs(others[0])?,
            _ => return None,
        };
        self.new_small_hash(&[self.virtual_pairs(first)?, more].concat()).map(Ok)
    }

    /// Turns the `**hash` that ends the arguments into named keywords, if it is virtual.
    pub fn name_keywords(&mut self, call: &mut Invocation) -> Option<()> {
        let pairs = self.virtual_pairs(*call.args.last()?)?;
        call.keywords = pairs.iter().step_by(2).map(|&key| self.fixed_key(key)?.as_symbol()).collect::<Option<_>>()?;
        call.args.pop();
        call.args.extend(pairs.iter().skip(1).step_by(2));
        Some(())
    }

    /// Drops the `**hash` that ends the arguments, which is required to be empty or nil.
    pub fn drop_empty_keywords(&mut self, call: &mut Invocation) -> Flow<()> {
        let hash = call.args.pop().expect("the keywords");
        let is_nil = self.is_value(hash, Value::NIL);
        let is_empty = |builder: &mut Self| {
            let len = builder.hash_len(hash);
            Ok(builder.compare_with(Cond::Eq, len, 0))
        };
        let is_empty = self.fork(is_nil, |builder| Ok(builder.truth(true)), is_empty)?;
        let is_empty = self.truthy(is_empty);
        self.require(is_empty, Reason::OtherValue)
    }
}
