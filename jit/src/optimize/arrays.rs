//! The elements of arrays and the bytes of strings.

use super::memory::{Alias, Field};
use super::{Builder, Flow};
use crate::ir::{Cond, IntOp, Reason, Repr, Type, Val};
use crate::runtime::{self, helper};
use tancho_interp::profile::seen;
use tancho_vm::heap::Header;
use tancho_vm::{Array, Str, Value};

const WORD: i64 = size_of::<Value>() as i64;

impl Builder<'_> {
    /// The constant array that `array` is, if it is frozen.
    fn frozen_array(&self, array: Val) -> Option<Array> {
        self.known_value(array).filter(|array| array.is_frozen())?.cast()
    }

    /// The length of an array or string, as a word.
    pub fn array_len(&mut self, array: Val) -> Val {
        match self
            .virtual_items(array)
            .map(|items| items.len())
            .or(self.frozen_array(array).map(Array::len))
            .or(self.fixed_text(array).map(Str::len))
        {
            Some(len) => self.word(len as i64),
            None => self.load(array, Field::LENGTH),
        }
    }

    fn item_address(&mut self, sequence: Val, index: Val, size: i64) -> Val {
        let start = self.load(sequence, Field::START);
        let offset = match self.known_int(index) {
            Some(index) => self.word(index.wrapping_mul(size)),
            None if size == 1 => index,
            None => self.bits(IntOp::Shl, index, size.ilog2() as i64),
        };
        self.int(IntOp::Add, start, offset, Repr::Word, Type::WORD)
    }

    /// The element at a word that is in range.
    pub fn element(&mut self, array: Val, index: Val) -> Val {
        let at = self.known_int(index).map(|index| index as usize);
        if let Some(item) = self.state.object(array).and_then(|object| object.fields.get(at?).copied()) {
            return item;
        } else if let Some(item) = self.frozen_array(array).and_then(|array| array.get(at?)) {
            return self.constant(item);
        }
        let address = self.item_address(array, index, WORD);
        self.load(address, Field::ELEMENT)
    }

    fn is_in_range(&mut self, sequence: Val, index: Val) -> Val {
        let len = self.array_len(sequence);
        self.compare(Cond::Below, index, len)
    }

    pub fn element_or_nil(&mut self, array: Val, index: Val) -> Flow {
        let is_in_range = self.is_in_range(array, index);
        self.fork(is_in_range, |builder| Ok(builder.element(array, index)), |builder| Ok(builder.constant(Value::NIL)))
    }

    /// The elements of an array that is required to have `count`.
    pub fn require_items(&mut self, array: Val, count: usize) -> Flow<Vec<Val>> {
        let len = self.array_len(array);
        let has_count = self.compare_with(Cond::Eq, len, count as i64);
        self.require(has_count, Reason::OtherValue)?;
        let item = |index| {
            let index = self.word(index);
            self.element(array, index)
        };
        Ok((0..count as i64).map(item).collect())
    }

    fn counts_from_end(&self, index: Val) -> bool {
        self.seen() & seen::NEGATIVE_INDEX != 0 || self.type_of(index).max < 0 || self.is_cautious()
    }

    /// A Fixnum index as a word, counted from the end if it is negative and such have been seen.
    fn position(&mut self, sequence: Val, index: Val) -> Flow {
        self.require_fixnum(index)?;
        let index = self.untag(index);
        if !self.counts_from_end(index) {
            return Ok(index);
        }
        let (len, is_negative) = (self.array_len(sequence), self.compare_with(Cond::Lt, index, 0));
        let from_end = match self.known_int(len).zip(self.known_int(index)) {
            Some((len, index)) => self.word(len + index),
            None => self.int(IntOp::Add, len, index, Repr::Word, Type::WORD),
        };
        Ok(self.select(is_negative, from_end, index))
    }

    fn require_position(&mut self, sequence: Val, index: Val) -> Flow {
        let position = self.position(sequence, index)?;
        let is_in_range = self.is_in_range(sequence, position);
        self.require(is_in_range, Reason::OutOfBounds)?;
        Ok(position)
    }

    /// `array[index]`. Unless it `may_miss`, the index is required to be in range.
    pub fn read_element(&mut self, array: Val, index: Val, may_miss: bool) -> Flow {
        if may_miss {
            let position = self.position(array, index)?;
            if !self.counts_from_end(index) {
                let is_negative = self.compare_with(Cond::Lt, position, 0);
                let is_from_start = self.not(is_negative);
                self.require(is_from_start, Reason::OutOfBounds)?;
            }
            return self.element_or_nil(array, position);
        }
        self.require_position(array, index).map(|position| self.element(array, position))
    }

    fn require_writable(&mut self, sequence: Val, flags: u32) -> Flow<()> {
        let is_writable = self.lacks_flags(sequence, Header::FROZEN | Header::SHARED | flags);
        self.require(is_writable, Reason::NotWritable)
    }

    fn store_element(&mut self, array: Val, position: Val, value: Val) {
        let address = self.item_address(array, position, WORD);
        self.store(address, Field::ELEMENT, value);
        self.write_barrier(array, value);
    }

    pub fn write_element(&mut self, array: Val, index: Val, value: Val) -> Flow {
        let position = self.require_position(array, index)?;
        if let Some((at, object)) = self.known_int(position).zip(self.state.object_mut(array)) {
            object.fields[at as usize] = value;
        } else {
            self.require_writable(array, 0)?;
            self.store_element(array, position, value);
        }
        Ok(value)
    }

    /// Stores a length that is known to be possible.
    fn change_len(&mut self, array: Val, len: Val, change: i64) -> Val {
        let (change, ty) = (self.word(change), Field::LENGTH.ty);
        let len = self.int(IntOp::Add, len, change, Repr::Word, ty);
        self.store(array, Field::LENGTH, len);
        len
    }

    pub fn push_element(&mut self, array: Val, value: Val) -> Flow {
        let (array, value) = (self.tagged(array), self.tagged(value));
        let is_thawed = self.lacks_flags(array, Header::FROZEN);
        self.require(is_thawed, Reason::NotWritable)?;
        let (len, capacity) = (self.array_len(array), self.load(array, Field::CAPACITY));
        let has_room = self.compare(Cond::Lt, len, capacity);
        let append = |builder: &mut Self| {
            builder.store_element(array, len, value);
            builder.change_len(array, len, 1);
            Ok(array)
        };
        let grow = |builder: &mut Self| {
            builder.built.graph.blocks[builder.block.index()].is_cold = true;
            builder.call_leaf(helper!(runtime::push), &[array, value], Type::VALUE);
            builder.forget_sequences();
            Ok(array)
        };
        self.fork(has_room, append, grow)
    }

    /// After a leaf call that may have resized an array or string.
    pub fn forget_sequences(&mut self) {
        [Alias::Start, Alias::Length, Alias::Capacity, Alias::Element, Alias::Byte]
            .into_iter()
            .for_each(|alias| self.forget(alias));
        self.state.checkpoint = None;
    }

    /// Builds `take` with the array and its length, unless it is empty.
    fn remove_element(&mut self, array: Val, take: impl FnOnce(&mut Self, Val, Val) -> Val) -> Flow {
        let is_thawed = self.lacks_flags(array, Header::FROZEN);
        self.require(is_thawed, Reason::NotWritable)?;
        let (array, zero) = (self.tagged(array), self.word(0));
        let len = self.array_len(array);
        let has_any = self.compare(Cond::Lt, zero, len);
        self.fork(has_any, |builder| Ok(take(builder, array, len)), |builder| Ok(builder.constant(Value::NIL)))
    }

    pub fn pop_element(&mut self, array: Val) -> Flow {
        self.remove_element(array, |builder, array, len| {
            let last = builder.change_len(array, len, -1);
            builder.element(array, last)
        })
    }

    /// As `Sequence::drop_front` does it. A shared array has no capacity to lose.
    pub fn shift_element(&mut self, array: Val) -> Flow {
        self.remove_element(array, |builder, array, len| {
            let [zero, one] = [0, 1].map(|index| builder.word(index));
            let (first, next) = (builder.element(array, zero), builder.item_address(array, one, WORD));
            let capacity = builder.load(array, Field::CAPACITY);
            let (is_shared, less) =
                (builder.compare_with(Cond::Eq, capacity, 0), builder.bits(IntOp::Sub, capacity, 1));
            let capacity = builder.select(is_shared, capacity, less);
            builder.store(array, Field::START, next);
            builder.store(array, Field::CAPACITY, capacity);
            builder.change_len(array, len, -1);
            first
        })
    }

    pub fn read_byte(&mut self, string: Val, index: Val) -> Flow {
        let position = self.require_position(string, index)?;
        let byte = self.byte_at(string, position);
        Ok(self.tag(byte))
    }

    pub fn write_byte(&mut self, string: Val, index: Val, value: Val) -> Flow {
        let position = self.require_position(string, index)?;
        self.require_fixnum(value)?;
        self.require_writable(string, Str::GUARDED)?;
        let (address, byte) = (self.item_address(string, position, 1), self.untag(value));
        self.initialise(address, Field::BYTE, byte);
        // ASCII stored in ASCII keeps the code range. Otherwise that becomes unknown.
        let flags = Field::raw(Alias::Other, 1, crate::ir::Width::Byte, Type::WORD);
        let before = self.load_afresh(string, flags);
        let (range_bits, ascii) = (Str::CODE_RANGE_MASK as i64 >> 8, Str::ASCII as i64 >> 8);
        let (range, high_bit) = (self.bits(IntOp::And, before, range_bits), self.bits(IntOp::And, byte, 0x80));
        let both = self.int(IntOp::Or, range, high_bit, Repr::Word, Type::WORD);
        let stays_ascii = self.compare_with(Cond::Eq, both, ascii);
        self.forget(Alias::Byte);
        self.state.checkpoint = None;
        let forget_range = |builder: &mut Self| {
            let after = builder.bits(IntOp::And, before, !range_bits);
            builder.initialise(string, flags, after);
            Ok(value)
        };
        self.fork(stays_ascii, |_| Ok(value), forget_range)
    }
}
