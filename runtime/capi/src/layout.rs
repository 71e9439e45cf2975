//! The VM's side of `include/ruby/core/value.h`. Extensions have these numbers compiled in: to change one, change the
//! header too, and the number in `ruby.h`'s note and `loader::NOTE`.

use crate::wrapped::Wrapped;
use std::mem::offset_of;
use tancho_vm::heap::{Header, Kind};
use tancho_vm::sequence::Sequence;
use tancho_vm::{CodeRange, Gc, Str, Value, foreign};

const _: () = {
    assert!(Value::NIL.bits() == 0x04 && Value::TRUE.bits() == 0x14 && Value::UNDEF.bits() == 0x24);
    assert!(Value::THROWN.bits() == 0x34 && Value::SYMBOL_TAG == 0x0c);
    assert!(Header::OLD == 1 && Header::KIND_MASK == 0xfc && Header::FROZEN == 1 << 8 && Header::EXPOSED == 1 << 14);
    assert!(Header::SINGLETON == 1 << 31);
    assert!(Kind::String as u8 == 1 && Kind::Array as u8 == 2 && Kind::Hash as u8 == 3);
    assert!(Kind::Float as u8 == 4 && Kind::Native as u8 == 7 && foreign::WRAPS_DATA == 1 << 9);
    assert!(Str::CODE_RANGE_MASK == 3 << 12 && Str::ENCODING_MASK == 0xff << 16);
    assert!(CodeRange::Ascii as u32 == 1 && CodeRange::Valid as u32 == 2 && CodeRange::Broken as u32 == 3);
    assert!(offset_of!(Sequence<u8>, start) == 8 && offset_of!(Sequence<u8>, len) == 16);
    assert!(Gc::<Wrapped>::DATA_OFFSET == 16);
};
