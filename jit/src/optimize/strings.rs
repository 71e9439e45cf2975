//! The characters of strings, for parsers that take one at a time. ASCII is handled inline.

use super::memory::{Alias, Field};
use super::{Builder, Flow};
use crate::ir::{Cond, IntOp, Kinds, Reason, Repr, Type, Val};
use crate::runtime::{self, helper};
use tancho_interp::profile::seen;
use tancho_vm::heap::{Header, Kind};
use tancho_vm::sequence::Sequence;
use tancho_vm::{Encoding, Str, Value, class};

const WORD: usize = size_of::<Value>();

impl Builder<'_> {
    fn flags_within(&mut self, string: Val, mask: u32) -> Val {
        let flags = self.load_afresh(string, Field::FLAGS);
        self.bits(IntOp::And, flags, mask.into())
    }

    fn is_known_ascii(&mut self, string: Val) -> Val {
        let range = self.flags_within(string, Str::CODE_RANGE_MASK);
        self.compare_with(Cond::Eq, range, Str::ASCII.into())
    }

    /// Whether it is in one of the first three encodings, where a first byte below 128 is an ASCII character.
    fn has_usual_encoding(&mut self, string: Val) -> Val {
        let encoding = self.flags_within(string, Str::ENCODING_MASK);
        self.compare_with(Cond::Le, encoding, i64::from(Encoding::US_ASCII.0) << Str::ENCODING_SHIFT)
    }

    pub fn char_count(&mut self, string: Val) -> Flow {
        let string = self.for_reading(string);
        let (ty, is_ascii) = (Field::LENGTH.ty, self.is_known_ascii(string));
        let count_bytes = |builder: &mut Self| {
            let len = builder.array_len(string);
            Ok(builder.tag(len))
        };
        self.fork(is_ascii, count_bytes, |builder| Ok(builder.call_leaf(helper!(runtime::char_count), &[string], ty)))
    }

    /// Whether `string[index]` is known, or has been seen, to count characters from the start.
    pub fn is_likely_index(&self, index: Val) -> bool {
        let (ty, is_unusual) = (self.type_of(index), self.seen() & (seen::UNUSUAL | seen::NEGATIVE_INDEX) != 0);
        let is_subscript =
            matches!(self.frame().code.iseq.insns[self.frame().pc as usize], tancho_frontend::Insn::Binary { .. });
        ty.may_be(Kinds::FIXNUM) && ty.max >= 0 && !is_unusual && (is_subscript || ty.is(Kinds::FIXNUM))
    }

    /// `string[index]`.
    pub fn read_char(&mut self, string: Val, index: Val) -> Flow {
        self.require_fixnum(index)?;
        let (string, index, ty) = (self.for_reading(string), self.untag(index), self.instance_type(class::STRING));
        let or_nil = Type { kinds: Kinds::OBJECT.with(Kinds::NIL), ..ty };
        let ask = |builder: &mut Self| builder.try_leaf(helper!(runtime::char_at), &[string, index], or_nil);
        if self.is_quick() {
            return ask(self);
        }
        let (len, is_ascii, no) = (self.array_len(string), self.is_known_ascii(string), self.truth(false));
        let is_in_range = self.compare(Cond::Below, index, len);
        let is_easy = self.select(is_ascii, is_in_range, no);
        self.fork(is_easy, |builder| Ok(builder.new_char(string, index, ty)), ask)
    }

    /// A String of the byte at `index` of ASCII text.
    fn new_char(&mut self, string: Val, index: Val, ty: Type) -> Val {
        let (byte, encoding) = (self.byte_at(string, index), self.flags_within(string, Str::ENCODING_MASK));
        let (fields, header) = (size_of::<Sequence<u8>>(), Header::new(Kind::String, Str::ASCII, class::STRING));
        let flags = self.bits(IntOp::Or, encoding, header.flags().into());
        let (character, size) = self.allocate(fields + WORD, header, ty);
        self.initialise(character, Field::FLAGS, flags);
        self.initialise_sequence(character, 1, size - fields);
        self.initialise(character, Field::word(fields / WORD, Type::WORD), byte);
        self.state.memory.forget_if(|address, _| address.base == character && address.alias == Alias::Layout);
        character
    }

    /// `string.ord`, which is required to be that of an ASCII character.
    pub fn ascii_code(&mut self, string: Val) -> Flow {
        let (string, zero) = (self.for_reading(string), self.word(0));
        let (len, is_usual) = (self.array_len(string), self.has_usual_encoding(string));
        self.require(is_usual, Reason::OtherValue)?;
        let has_any = self.compare(Cond::Lt, zero, len);
        self.require(has_any, Reason::OtherValue)?;
        let byte = self.byte_at(string, zero);
        let is_ascii = self.compare_with(Cond::Lt, byte, 0x80);
        self.require(is_ascii, Reason::OtherValue).map(|()| self.tag(byte))
    }

    /// `string == other`. Against fixed text, the length and the first byte settle most.
    pub fn strings_equal(&mut self, string: Val, other: Val) -> Flow {
        let operands = [string, other].map(|string| self.for_reading(string));
        let ask = |builder: &mut Self| {
            let answer = builder.try_leaf(helper!(runtime::strings_equal), &operands, Type::BOOL)?;
            Ok(builder.truthy(answer))
        };
        let (text, unknown) = match (self.fixed_text(string), self.fixed_text(other)) {
            (Some(text), None) => (text, other),
            (None, Some(text)) => (text, string),
            _ => return ask(self),
        };
        if self.is_quick() || text.is_empty() || !text.is_ascii() {
            return ask(self);
        }
        let no = |builder: &mut Self| Ok(builder.truth(false));
        let compare_rest = |builder: &mut Self| {
            let is_whole = if text.len() == 1 { builder.has_usual_encoding(unknown) } else { builder.truth(false) };
            builder.fork(is_whole, |builder| Ok(builder.truth(true)), ask)
        };
        let compare_first = |builder: &mut Self| {
            let zero = builder.word(0);
            let first = builder.byte_at(unknown, zero);
            let is_same = builder.compare_with(Cond::Eq, first, text.bytes()[0].into());
            builder.fork(is_same, compare_rest, no)
        };
        let compare_lengths = |builder: &mut Self| {
            let len = builder.array_len(unknown);
            let is_same = builder.compare_with(Cond::Eq, len, text.len() as i64);
            builder.fork(is_same, compare_first, no)
        };
        let is_string = self.is_kind(unknown, Kind::String)?;
        self.fork(is_string, compare_lengths, ask)
    }

    /// The byte at a word that is in range.
    pub fn byte_at(&mut self, string: Val, index: Val) -> Val {
        let start = self.load(string, Field::START);
        let address = self.int(IntOp::Add, start, index, Repr::Word, Type::WORD);
        self.load(address, Field::BYTE)
    }
}
