//! Loads and stores. The state remembers what memory holds until a store that may alias, or a call.

use super::Builder;
use super::tables::Address;
use crate::ir::{Kinds, Op, Repr, Type, Val, Width};
use std::mem::offset_of;
use tancho_vm::heap::Header;
use tancho_vm::sequence::{LONGEST, Sequence};
use tancho_vm::{ClassId, Value};

/// Places with different aliases never overlap.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Alias {
    /// A register of an environment of the code at this address.
    Local(u64, u16),
    Ivar(u16),
    SpilledIvar(u16),
    Global(u64),
    /// The header's flags, without the collector's.
    Layout,
    Class,
    Start,
    Length,
    Capacity,
    Element,
    Byte,
    /// Written once, or never read back.
    Other,
}

impl Alias {
    pub fn is_variable(self) -> bool {
        matches!(self, Alias::Local(..) | Alias::Ivar(_) | Alias::SpilledIvar(_) | Alias::Global(_))
    }
}

#[derive(Clone, Copy)]
pub struct Field {
    pub alias: Alias,
    pub offset: i32,
    pub width: Width,
    pub repr: Repr,
    pub ty: Type,
}

type Cell = Sequence<Value>;
const COUNT: Type = Type::range(0, LONGEST as i64);

impl Field {
    pub const HEADER: Field = Field::raw(Alias::Other, 0, Width::Word, Type::WORD);
    pub const FLAGS: Field = Field::raw(Alias::Other, 0, Width::Half, COUNT);
    pub const CLASS: Field = Field::raw(Alias::Class, Header::CLASS_OFFSET as usize, Width::Half, COUNT);
    pub const START: Field = Field::raw(Alias::Start, offset_of!(Cell, start), Width::Word, Type::WORD);
    pub const LENGTH: Field = Field::raw(Alias::Length, offset_of!(Cell, len), Width::Half, COUNT);
    pub const CAPACITY: Field = Field::raw(Alias::Capacity, offset_of!(Cell, capacity), Width::Half, COUNT);
    pub const ELEMENT: Field = Field::value(Alias::Element, 0, Type::VALUE);
    pub const BYTE: Field = Field::raw(Alias::Byte, 0, Width::Byte, Type::range(0, u8::MAX as i64));

    pub const fn raw(alias: Alias, offset: usize, width: Width, ty: Type) -> Field {
        Field { alias, offset: offset as i32, width, repr: Repr::Word, ty }
    }

    pub const fn value(alias: Alias, offset: usize, ty: Type) -> Field {
        Field { alias, offset: offset as i32, width: Width::Word, repr: Repr::Tagged, ty }
    }

    /// The value at `index` words from the base.
    pub const fn word(index: usize, ty: Type) -> Field {
        Field::value(Alias::Other, index * size_of::<Value>(), ty)
    }
}

impl Builder<'_> {
    pub fn load_afresh(&mut self, base: Val, field: Field) -> Val {
        let base = self.tagged(base);
        self.emit(Op::Load(field.width, field.offset), &[base], field.repr, field.ty)
    }

    /// Loads a field that never changes.
    pub fn load_once(&mut self, base: Val, field: Field) -> Val {
        let base = self.tagged(base);
        self.pure(Op::Load(field.width, field.offset), &[base], field.repr, field.ty)
    }

    pub fn recall(&self, base: Val, alias: Alias) -> Option<Val> {
        self.state.memory.recall(Address { base, alias })
    }

    pub fn remember(&mut self, base: Val, alias: Alias, value: Val) {
        self.state.memory.remember(Address { base, alias }, value);
    }

    pub fn forget(&mut self, alias: Alias) {
        self.state.memory.forget_if(|address, _| address.alias == alias);
    }

    pub fn load(&mut self, base: Val, field: Field) -> Val {
        self.recall(base, field.alias).unwrap_or_else(|| {
            let value = self.load_afresh(base, field);
            self.remember(base, field.alias, value);
            value
        })
    }

    /// A store that the program cannot see yet, or ever.
    pub fn initialise(&mut self, base: Val, field: Field, value: Val) {
        let operands = [self.tagged(base), self.tagged(value)];
        self.emit(Op::Store(field.width, field.offset), &operands, Repr::Nothing, Type::WORD);
        self.state.newest.take_if(|newest| *newest == value);
    }

    pub fn store(&mut self, base: Val, field: Field, value: Val) {
        self.initialise(base, field, value);
        self.state.checkpoint = None;
        if self.state.newest != Some(base) {
            self.forget(field.alias);
        }
        self.remember(base, field.alias, value);
    }

    /// Runs after `value` is stored in `object`.
    pub fn write_barrier(&mut self, object: Val, value: Val) {
        let ty = self.type_of(value);
        if !ty.may_be(Kinds::MAYBE_HEAP) || self.known_value(value).is_some_and(|value| !value.is_heap()) {
            return;
        }
        let operands = [self.tagged(object), self.tagged(value)];
        if self.state.newest != Some(object) {
            self.emit(Op::Barrier, &operands[..if ty.is(Kinds::OBJECT) { 1 } else { 2 }], Repr::Nothing, Type::WORD);
        }
    }

    pub fn class_word(&mut self, class: ClassId) -> Val {
        self.labelled(class.index() as u64, "class")
    }

    pub fn layout_word(&mut self, layout: u32) -> Val {
        self.labelled(layout as u64, "shape")
    }

    /// `Header::layout` of a heap object.
    pub fn layout(&mut self, object: Val) -> Val {
        self.recall(object, Alias::Layout).unwrap_or_else(|| {
            let flags = self.load_afresh(object, Field::FLAGS);
            let layout = self.bits(crate::ir::IntOp::And, flags, !(Header::BOOKKEEPING as i64));
            self.remember(object, Alias::Layout, layout);
            layout
        })
    }

    /// Whether none of the bits of `mask` is set in the header of a heap object.
    pub fn lacks_flags(&mut self, object: Val, mask: u32) -> Val {
        let layout = self.layout(object);
        if let Some(layout) = self.known_int(layout) {
            return self.truth(layout as u32 & mask == 0);
        }
        let node = self.node(layout);
        let header = if node.op == Op::Int(crate::ir::IntOp::And) { node.args[0] } else { layout };
        let flags = self.bits(crate::ir::IntOp::And, header, mask as i64);
        self.compare_with(crate::ir::Cond::Eq, flags, 0)
    }
}
