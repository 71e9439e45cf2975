//! `hash`, `eql?` and `==`, with direct paths for the core types. Hash codes differ between processes.

use crate::intrinsic::{Intrinsic, ObjectOp};
use crate::{Array, Id, R, Str, Value, class, events, id, record, runs_built_in, send, vm};
use std::hash::{BuildHasher, Hasher};

pub const MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;

/// The hash code of one word. Every hash code fits a Fixnum.
#[inline(always)]
pub fn hash_word(word: u64) -> i64 {
    let product = (word ^ vm().hash_seed) as u128 * MULTIPLIER as u128;
    (product as u64 ^ (product >> 64) as u64) as i64 >> 1
}

#[inline]
pub fn hash_bytes(bytes: &[u8]) -> i64 {
    let mut hasher = foldhash::fast::FixedState::with_seed(vm().hash_seed).build_hasher();
    hasher.write(bytes);
    hasher.finish() as i64 >> 1
}

/// Folds the hash code of a part into that of the whole.
#[inline(always)]
pub fn combine(whole: i64, part: i64) -> i64 {
    hash_word((whole as u64).rotate_left(23).wrapping_add(part as u64))
}

fn plain_sequence_hash(seed: i64, parts: &[Value]) -> Option<i64> {
    parts.iter().try_fold(seed, |code, part| Some(combine(code, part.plain_hash_code()?)))
}

impl Value {
    /// What the method of this name is declared to do, unless a tool has to see it called.
    #[inline]
    fn operation_of(self, name: Id) -> Option<Intrinsic> {
        self.class_id().find_method(name).filter(|_| !events::is_wanted(events::NATIVE_CALLS))?.intrinsic()
    }

    /// Whether it is `eql?` to nothing else. The immediate 0.0 is to -0.0, which is on the heap.
    #[inline(always)]
    pub(crate) fn equals_only_itself(self) -> bool {
        !self.is_heap() && self != Value::from(0.0)
    }

    /// The hash code of an immediate, a number or a plain String, which no program can override.
    #[inline(always)]
    pub fn plain_hash_code(self) -> Option<i64> {
        if !self.is_heap() {
            return Some(hash_word(self.bits()));
        }
        match self.class_id() {
            class::STRING => self.cast::<Str>().map(Str::hash_code),
            class::FLOAT => self
                .as_float()
                .map(|float| hash_word(if float == 0.0 { Value::from(0.0).bits() } else { float.to_bits() })),
            class::INTEGER => self.as_bignum().map(|big| {
                let (sign, words) = big.as_sign_words();
                words.iter().fold(sign as i64, |code, &word| combine(code, word as i64))
            }),
            _ => None,
        }
    }

    /// What `hash` answers, as a Fixnum.
    #[inline]
    pub fn hash_code(self) -> R<i64> {
        self.plain_hash_code().map_or_else(|| self.object_hash_code(), Ok)
    }

    #[inline(never)]
    fn object_hash_code(self) -> R<i64> {
        if let Some(array) = self.plain_array().filter(|_| runs_built_in!(ARRAY, "hash"))
            && let Some(code) = plain_sequence_hash(array.len() as i64, array.as_slice())
        {
            return Ok(code);
        }
        let direct = match self.operation_of(id!("hash")) {
            Some(Intrinsic::Object(ObjectOp::IdentityHash)) => Some(hash_word(self.bits())),
            Some(Intrinsic::Object(ObjectOp::MembersHash)) => {
                record::members(self).and_then(|members| plain_sequence_hash(self.class().id().index().into(), members))
            }
            _ => None,
        };
        if let Some(code) = direct {
            return Ok(code);
        }
        let code = send(self, id!("hash"), &[])?.to_integer()?;
        Ok(code.as_fixnum().or_else(|| code.plain_hash_code()).unwrap_or_default())
    }

    fn plain_array(self) -> Option<Array> {
        self.cast().filter(|_| self.class_id() == class::ARRAY)
    }

    #[inline(always)]
    fn plain_strings(self, other: Value) -> Option<(Str, Str)> {
        self.cast().zip(other.cast()).filter(|_| self.class_id() == class::STRING)
    }

    /// Identity, or else `eql?`.
    #[inline]
    pub fn eql(self, other: Value) -> R<bool> {
        if self == other || self.equals_only_itself() {
            return Ok(self == other);
        } else if let Some(float) = self.as_float() {
            return Ok(other.as_float() == Some(float));
        }
        if let Some((ours, theirs)) = self.plain_strings(other) {
            return Ok(ours.equals(theirs));
        }
        if let Some((ours, theirs)) = self.plain_array().zip(other.cast::<Array>())
            && runs_built_in!(ARRAY, "eql?")
            && ours.as_slice() == theirs.as_slice()
        {
            return Ok(true);
        }
        let is_copy = || {
            let members = record::members(self).filter(|_| self.class_id() == other.class_id());
            members.is_some() && members == record::members(other)
        };
        match self.operation_of(id!("eql?")) {
            Some(Intrinsic::Object(ObjectOp::Identical)) => Ok(false),
            Some(Intrinsic::Object(ObjectOp::MembersEql)) if is_copy() => Ok(true),
            _ => Ok(send(self, id!("eql?"), &[other])?.is_truthy()),
        }
    }

    /// Identity, or else `==`: how core methods compare elements.
    #[inline]
    pub fn equals(self, other: Value) -> R<bool> {
        let is_decided = (self.is_symbol() && runs_built_in!(SYMBOL, "=="))
            || (self.is_fixnum() && other.is_fixnum() && runs_built_in!(INTEGER, "=="))
            || (self.as_flonum().is_some() && other.as_flonum().is_some() && runs_built_in!(FLOAT, "=="));
        if self == other || is_decided {
            return Ok(self == other);
        }
        match self.plain_strings(other).filter(|_| runs_built_in!(STRING, "==")) {
            Some((ours, theirs)) => Ok(ours.equals(theirs)),
            None if self.operation_of(id!("==")) == Some(ObjectOp::Identical.into()) => Ok(false),
            None => Ok(send(self, id!("=="), &[other])?.is_truthy()),
        }
    }
}
