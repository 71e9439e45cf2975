//! The methods of Array, String and Hash.

use super::Plain;
use crate::ir::{Cond, Kinds, Reason, Type, Val};
use crate::optimize::calls::Invocation;
use crate::optimize::memory::Alias;
use crate::optimize::{Builder, Flow};
use crate::runtime::{self, helper};
use tancho_frontend::BinaryOp;
use tancho_interp::profile::seen;
use tancho_vm::heap::Kind;
use tancho_vm::intrinsic::{ArrayOp, HashOp, StringOp};
use tancho_vm::{ClassId, Value, class, id};

impl<'a> Builder<'a> {
    /// Like `speculate`, for a method of a built-in kind of cell.
    fn on_cell(
        &mut self,
        (object, kind): (Val, Kind),
        is_unsure: bool,
        plain: Plain<'_, 'a>,
        fast: impl FnOnce(&mut Self) -> Flow,
    ) -> Flow {
        self.speculate(is_unsure, plain, |builder| builder.require_kind(object, kind).and_then(|()| fast(builder)))
    }

    fn size_method(&mut self, cell: (Val, Kind), asks_emptiness: bool, plain: Plain<'_, 'a>) -> Flow {
        self.on_cell(cell, false, plain, |builder| {
            let len = builder.array_len(cell.0);
            Ok(if asks_emptiness { builder.compare_with(Cond::Eq, len, 0) } else { builder.tag(len) })
        })
    }

    pub fn array_method(&mut self, op: ArrayOp, call: &Invocation, plain: Plain<'_, 'a>) -> Flow {
        use ArrayOp::*;
        let (this, profile) = (call.receiver, self.seen());
        let cell = (this, Kind::Array);
        let may_index = |builder: &Self, index| builder.type_of(index).may_be(Kinds::FIXNUM);
        match (op, &call.args[..]) {
            (Size | IsEmpty, []) => self.size_method(cell, op == IsEmpty, plain),
            (At | Fetch, &[index]) if may_index(self, index) => {
                let may_miss = op != Fetch && (profile & seen::PAST_END != 0 || self.is_cautious());
                self.on_cell(cell, profile & seen::UNUSUAL != 0, plain, |builder| {
                    builder.read_element(this, index, may_miss)
                })
            }
            (Store, &[index, value]) if may_index(self, index) => {
                self.on_cell(cell, profile & (seen::UNUSUAL | seen::PAST_END) != 0, plain, |builder| {
                    builder.write_element(this, index, value)
                })
            }
            (First | Last, []) => {
                let index = self.constant(if op == First { 0 } else { -1 });
                self.on_cell(cell, false, plain, |builder| builder.read_element(this, index, true))
            }
            (Push, &[value]) => self.on_cell(cell, false, plain, |builder| builder.push_element(this, value)),
            (Pop, []) => self.on_cell(cell, false, plain, |builder| builder.pop_element(this)),
            (Shift, []) => self.on_cell(cell, false, plain, |builder| builder.shift_element(this)),
            (Min | Max, []) if let Some(&[first, second]) = self.virtual_items(this).as_deref() => {
                self.extreme(op == Max, first, second, plain)
            }
            _ => plain(self),
        }
    }

    /// `[first, second].max`, or `min`.
    fn extreme(&mut self, is_max: bool, first: Val, second: Val, plain: Plain<'_, 'a>) -> Flow {
        let is_float = [first, second].iter().any(|&value| self.type_of(value).is(Kinds::FLOAT));
        if self.is_cautious() || !self.assume_core(if is_float { class::FLOAT } else { class::INTEGER }, id!("<=>")) {
            return plain(self);
        }
        self.speculate(false, plain, |builder| {
            let mut operand = |value| {
                if is_float { builder.require_float(value) } else { builder.require_fixnum(value).map(|()| value) }
            };
            let (first, second) = (operand(first)?, operand(second)?);
            if is_float {
                builder.require_ordered([first, second])?;
            }
            let prefers_second = builder.comparison(if is_max { BinaryOp::Gt } else { BinaryOp::Lt }, second, first);
            Ok(builder.select(prefers_second, second, first))
        })
    }

    /// Calls a leaf that gives `UNDEF`, having done nothing, where it cannot do the method's work.
    pub fn try_leaf(&mut self, helper: (&str, u64), args: &[Val], ty: Type) -> Flow {
        let result = self.call_leaf(helper, args, Type { kinds: ty.kinds.with(Kinds::SENTINEL), ..ty });
        let declined = self.is_value(result, Value::UNDEF);
        let is_done = self.not(declined);
        self.require(is_done, Reason::OtherValue)?;
        Ok(result)
    }

    pub fn string_method(&mut self, op: StringOp, call: &Invocation, plain: Plain<'_, 'a>) -> Flow {
        use StringOp::*;
        let this = call.receiver;
        let cell = (this, Kind::String);
        match (op, &call.args[..]) {
            (ByteSize | IsEmpty, []) => self.size_method(cell, op == IsEmpty, plain),
            (Size, []) => self.on_cell(cell, false, plain, |builder| builder.char_count(this)),
            (At, &[index]) if self.is_likely_index(index) => {
                self.on_cell(cell, false, plain, |builder| builder.read_char(this, index))
            }
            (Ord, []) if !self.is_quick() => self.on_cell(cell, false, plain, |builder| builder.ascii_code(this)),
            (GetByte, &[index]) => self.on_cell(cell, false, plain, |builder| builder.read_byte(this, index)),
            (SetByte, &[index, value]) => {
                self.on_cell(cell, false, plain, |builder| builder.write_byte(this, index, value))
            }
            (Equals, &[other]) => self.speculate(false, plain, |builder| builder.strings_equal(this, other)),
            (Append, &[other]) => self.speculate(false, plain, |builder| {
                let other = if other == this { other } else { builder.for_reading(other) };
                builder.try_leaf(helper!(runtime::append_string), &[this, other], Type::OBJECT)?;
                builder.forget_sequences();
                Ok(this)
            }),
            (ToString, []) if self.known_class(this) == Some(class::STRING) => Ok(this),
            _ => plain(self),
        }
    }

    pub fn hash_method(&mut self, op: HashOp, class: ClassId, call: &Invocation, plain: Plain<'_, 'a>) -> Flow {
        use HashOp::*;
        if let Some(result) = self.virtual_hash_method(op, call) {
            return Ok(result);
        } else if let (Get, class::HASH, &[key]) = (op, class, &call.args[..])
            && let Some(text) = self.fixed_text(key)
        {
            let operands = [call.receiver, self.constant(text), self.labelled(text.hash_code() as u64, "hash code")];
            return self.speculate(self.seen() & seen::UNUSUAL != 0, plain, |builder| {
                builder.try_leaf(helper!(runtime::hash_get_text), &operands, Type::VALUE)
            });
        }
        let (helper, ty) = match (op, call.args.len()) {
            (Get, 1) if class == class::HASH => (helper!(runtime::hash_get), Type::VALUE),
            (Store, 2) => (helper!(runtime::hash_set), Type::VALUE),
            (HasKey, 1) => (helper!(runtime::hash_has), Type::BOOL),
            (Fetch, 1) => (helper!(runtime::hash_fetch), Type::VALUE),
            (Fetch, 2) => (helper!(runtime::hash_fetch_or), Type::VALUE),
            (Size | IsEmpty, 0) => {
                return self.on_cell((call.receiver, Kind::Hash), false, plain, |builder| {
                    let len = builder.hash_len(call.receiver);
                    Ok(if op == IsEmpty { builder.compare_with(Cond::Eq, len, 0) } else { builder.tag(len) })
                });
            }
            (DeconstructKeys, 1) => return Ok(call.receiver),
            _ => return plain(self),
        };
        let operands = [&[call.receiver], &call.args[..]].concat();
        let has_failed =
            self.request.history.has_failed(self.frame().code, self.frame().pc) || self.seen() & seen::UNUSUAL != 0;
        self.speculate(has_failed, plain, |builder| {
            if matches!(op, Get | Fetch | HasKey) && !builder.is_quick() && builder.fixed_key(operands[1]).is_some() {
                builder.require_kind(call.receiver, Kind::Hash)?;
                return builder.read_fixed_key(op, call.receiver, operands[1], operands.get(2).copied());
            }
            let result = builder.try_leaf(helper, &operands, ty)?;
            if op == Store {
                // A String key is copied, and may then share its bytes with the original.
                builder.state.checkpoint = None;
                if builder.type_of(operands[1]).may_be(Kinds::OBJECT) {
                    [Alias::Layout, Alias::Capacity].into_iter().for_each(|alias| builder.forget(alias));
                }
            }
            Ok(result)
        })
    }
}
