//! The first word of every cell.

use crate::ClassId;
use std::cell::Cell;
use std::marker::PhantomPinned;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[repr(u8)]
pub enum Kind {
    /// Instance variables by shape, and nothing else.
    Object,
    String,
    Array,
    Hash,
    Float,
    Proc,
    Module,
    /// A Rust value: `Gc<T>`.
    Native,
    Env,
    /// The payload of a string, or a hash index.
    Bytes,
    /// The payload of an array, hash or large object. Its owner traces it.
    Values,
}

/// `flags` holds, from the low end: two collector bits, the kind, the frozen bit, and then the shape of an
/// `Object`, or bits that each other kind defines for itself.
#[repr(C, align(8))]
pub struct Header {
    flags: Cell<u32>,
    class: Cell<ClassId>,
    /// The collector sets `OLD` while a `&mut` to the cell may be held across an allocation. Without this marker, the
    /// compiler would take that reference to be exclusive, reuse the flags from before, and skip a write barrier.
    aliased: PhantomPinned,
}

impl Header {
    /// Survived a collection, and is not in the remembered set.
    pub const OLD: u32 = 1;
    /// Has an entry in the table of instance variables.
    pub const SIDE_TABLE: u32 = 2;
    pub const BOOKKEEPING: u32 = Header::OLD | Header::SIDE_TABLE;
    pub const KIND_SHIFT: u32 = 2;
    pub const KIND_MASK: u32 = 0xfc;
    pub const FROZEN: u32 = 1 << 8;
    pub const SHAPE_SHIFT: u32 = 9;
    /// A string or array whose payload others see too.
    pub const SHARED: u32 = 1 << 9;
    /// A string or array whose payload C code has the address of. It stays that object's own.
    pub const EXPOSED: u32 = 1 << 14;
    /// A singleton class, for C code that asks the flags.
    pub const SINGLETON: u32 = 1 << 31;
    pub const CLASS_OFFSET: i32 = std::mem::offset_of!(Header, class) as i32;

    #[inline(always)]
    pub const fn new(kind: Kind, flags: u32, class: ClassId) -> Header {
        Header {
            flags: Cell::new((kind as u32) << Header::KIND_SHIFT | flags),
            class: Cell::new(class),
            aliased: PhantomPinned,
        }
    }

    pub fn word(&self) -> u64 {
        (self.class_id().index() as u64) << 32 | self.flags() as u64
    }

    #[inline(always)]
    pub fn kind(&self) -> Kind {
        // SAFETY: the bits were written from a `Kind`.
        unsafe { std::mem::transmute(self.flags() as u8 >> Header::KIND_SHIFT) }
    }

    #[inline(always)]
    pub fn is_kind(&self, kind: Kind) -> bool {
        self.flags() & Header::KIND_MASK == (kind as u32) << Header::KIND_SHIFT
    }

    #[inline(always)]
    pub fn class_id(&self) -> ClassId {
        self.class.get()
    }

    pub fn set_class_id(&self, class: ClassId) {
        self.class.set(class);
    }

    #[inline(always)]
    pub fn flags(&self) -> u32 {
        self.flags.get()
    }

    /// Kind, frozenness and shape: what an instance variable cache compares.
    #[inline(always)]
    pub fn layout(&self) -> u32 {
        self.flags() & !Header::BOOKKEEPING
    }

    #[inline(always)]
    pub fn has(&self, mask: u32) -> bool {
        self.flags() & mask != 0
    }

    #[inline(always)]
    pub(crate) fn set(&self, mask: u32, on: bool) {
        self.replace(mask, if on { mask } else { 0 });
    }

    #[inline(always)]
    pub(crate) fn replace(&self, mask: u32, bits: u32) {
        self.flags.set(self.flags() & !mask | bits);
    }
}
