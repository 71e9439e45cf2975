//! The helpers of built-in Ruby, and the questions that its iterators ask before they loop.

use super::Plain;
use crate::ir::{Kinds, Reason, Test, Type};
use crate::optimize::calls::Invocation;
use crate::optimize::{Builder, Flow};
use crate::runtime::{self, helper};
use tancho_vm::heap::Header;
use tancho_vm::intrinsic::PreludeOp::{self, *};
use tancho_vm::{class, id};

impl<'a> Builder<'a> {
    pub fn prelude_helper(&mut self, op: PreludeOp, call: &Invocation, plain: Plain<'_, 'a>) -> Flow {
        let is_fixnum = |builder: &Self, value| builder.type_of(value).is(Kinds::FIXNUM);
        match (op, &call.args[..]) {
            (Same, &[left, right]) if !self.type_of(left).is(Kinds::FLOAT) => Ok(self.identical(left, right)),
            (Equals, &[left, right])
                if is_fixnum(self, left) && is_fixnum(self, right) && self.assume_core(class::INTEGER, id!("==")) =>
            {
                Ok(self.identical(left, right))
            }
            (Compare, &[left, right])
                if [class::INTEGER, class::FLOAT].into_iter().all(|class| self.assume_core(class, id!("<=>"))) =>
            {
                self.speculate(true, plain, |builder| {
                    let is_fixnum = builder.test(Test::Fixnum, left);
                    let fixnums =
                        |builder: &mut Self| builder.require_fixnum(right).map(|()| builder.three_way(left, right));
                    builder.fork(is_fixnum, fixnums, |builder| builder.compare_floats(left, right))
                })
            }
            (ToInteger, &[value]) => {
                self.speculate(false, plain, |builder| builder.require_fixnum(value).map(|()| value))
            }
            (IsA, &[value, module]) => self.is_a(value, None, module).unwrap_or_else(|| plain(self)),
            (ClassOf, &[value]) => Ok(self.class_of(value)),
            (CheckFrozen, &[value]) if self.state.object(value).is_none() => self.speculate(false, plain, |builder| {
                let is_heap = builder.test(Test::Heap, value);
                builder.require(is_heap, Reason::NotWritable)?;
                let is_thawed = builder.lacks_flags(value, Header::FROZEN);
                builder.require(is_thawed, Reason::NotWritable).map(|()| value)
            }),
            (IsPlainArray, &[value]) => match self.known_class(value) {
                Some(class::ARRAY) if self.assume_core(class::ARRAY, id!("each")) => Ok(self.truth(true)),
                Some(class) if !class.inherits(*class::ARRAY) => Ok(self.truth(false)),
                _ => plain(self),
            },
            (YieldsSingly, &[value]) if let Some(class) = self.known_class(value) => {
                let each = self.assume_method(class, id!("each"));
                Ok(self.truth(each.is_some_and(|each| each.yields_singly())))
            }
            (CountsValues, &[block]) if let Some(block) = self.known_proc(block) => {
                Ok(self.truth(block.lambda || block.code.counts_values()))
            }
            (ArrayWithRoom, &[count]) => self.speculate(false, plain, |builder| {
                builder.require_fixnum(count)?;
                let (len, ty) = (builder.untag(count), builder.instance_type(class::ARRAY));
                Ok(builder.call_leaf(helper!(runtime::array_with_capacity), &[len], ty))
            }),
            (HashIterating, &[hash, change]) => {
                let result = self.call_leaf(helper!(runtime::hash_iterating), &[hash, change], Type::of(Kinds::NIL));
                self.state.checkpoint = None;
                Ok(result)
            }
            (HashNext | HashKey | HashValue, &[hash, position]) => self.read_entry(op, hash, position),
            _ => plain(self),
        }
    }
}
