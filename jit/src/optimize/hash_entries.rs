//! The entries of allocated hashes. Only full effort reads them inline, as the code is much longer than a call.

use super::memory::{Alias, Field};
use super::{Builder, Flow};
use crate::ir::{Cond, IntOp, Kinds, Reason, Repr, Type, Val, Width};
use crate::runtime::{self, helper};
use std::mem::offset_of;
use tancho_vm::Value;
use tancho_vm::hash::{Entry, HashCell};
use tancho_vm::intrinsic::{HashOp, PreludeOp};

const COUNT: Type = Type::range(0, u32::MAX as i64);
const KEY: Field = Field::value(Alias::Other, offset_of!(Entry, key), Type::VALUE_OR_SENTINEL);
const VALUE: Field = Field::value(Alias::Other, offset_of!(Entry, value), Type::VALUE);

impl Builder<'_> {
    /// Builds `found` with the address and key of the entry at `position`, and `otherwise` for what that refuses.
    fn with_entry(
        &mut self,
        (hash, position): (Val, Val),
        found: impl FnOnce(&mut Self, Val, Val) -> Flow,
        otherwise: impl FnOnce(&mut Self) -> Flow,
    ) -> Flow {
        let inline = |builder: &mut Self| {
            let used =
                builder.load_afresh(hash, Field::raw(Alias::Other, offset_of!(HashCell, used), Width::Half, COUNT));
            let is_written = builder.compare(Cond::Below, position, used);
            builder.require(is_written, Reason::OtherValue)?;
            let entries = Field::raw(Alias::Other, offset_of!(HashCell, entries), Width::Word, Type::WORD);
            let (entries, offset) =
                (builder.load_afresh(hash, entries), builder.bits(IntOp::Mul, position, size_of::<Entry>() as i64));
            let entry = builder.int(IntOp::Add, entries, offset, Repr::Word, Type::WORD);
            let key = builder.load_afresh(entry, KEY);
            found(builder, entry, key)
        };
        self.attempt(true, inline, otherwise)
    }

    /// The value of a fixed key, or `UNDEF`. Hashes that meet at one place tend to have it in one position.
    fn find_by_hint(&mut self, hash: Val, key: Val) -> Flow {
        let cell = Box::new(0u64);
        let hint = self.address_of(&*cell, "hint");
        self.built.tables.push(cell);
        let position = self.load_afresh(hint, Field::raw(Alias::Other, 0, Width::Word, COUNT));
        let read = |builder: &mut Self, entry, stored| {
            let is_same = builder.identical(stored, key);
            builder.require(is_same, Reason::OtherValue).map(|()| builder.load_afresh(entry, VALUE))
        };
        self.with_entry((hash, position), read, |builder| {
            Ok(builder.call_leaf(helper!(runtime::hash_find), &[hash, key, hint], Type::VALUE_OR_SENTINEL))
        })
    }

    /// `[]`, `fetch` or `key?` with a fixed key.
    pub fn read_fixed_key(&mut self, op: HashOp, hash: Val, key: Val, default: Option<Val>) -> Flow {
        let found = self.find_by_hint(hash, key)?;
        let is_missing = self.is_value(found, Value::UNDEF);
        if op == HashOp::HasKey {
            return Ok(self.not(is_missing));
        }
        let missing = |builder: &mut Self| match default {
            None if op == HashOp::Get => builder.try_leaf(helper!(runtime::hash_default), &[hash], Type::VALUE),
            None => builder.give_up(Reason::OtherValue),
            Some(default) => Ok(default),
        };
        self.fork(is_missing, missing, |_| Ok(found))
    }

    /// What the prelude's iterators ask of the first entry at or after a position.
    pub fn read_entry(&mut self, op: PreludeOp, hash: Val, position: Val) -> Flow {
        let (helper, ty) = match op {
            PreludeOp::HashNext => (helper!(runtime::hash_next), Type::of(Kinds::FIXNUM.with(Kinds::NIL))),
            PreludeOp::HashKey => (helper!(runtime::hash_key), Type::VALUE),
            _ => (helper!(runtime::hash_value), Type::VALUE),
        };
        let ask = |builder: &mut Self| Ok(builder.call_leaf(helper, &[hash, position], ty));
        if self.is_quick() || !self.type_of(position).is(Kinds::FIXNUM) {
            return ask(self);
        }
        let read = |builder: &mut Self, entry, key| {
            let is_deleted = builder.is_value(key, Value::UNDEF);
            let is_live = builder.not(is_deleted);
            builder.require(is_live, Reason::OtherValue)?;
            Ok(match op {
                PreludeOp::HashNext => position,
                PreludeOp::HashKey => key,
                _ => builder.load_afresh(entry, VALUE),
            })
        };
        self.require_kind(hash, tancho_vm::heap::Kind::Hash)?;
        let index = self.untag(position);
        self.with_entry((hash, index), read, ask)
    }
}
