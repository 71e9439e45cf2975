//! What the VM knows of C extensions: their methods, and the cells that they read without a call.

use crate::heap::Header;
use crate::{Args, Gc, Module, R, Trace, Value, error, interrupt};

/// Takes the method, the receiver, the arguments and their count, the block, and whether the last argument is keywords.
pub type ForeignEntry = unsafe extern "C" fn(&'static Foreign, Value, *const Value, usize, Value, Value) -> Value;

/// A C function that serves as a method or an allocator.
#[repr(C)]
pub struct Foreign {
    pub function: usize,
    /// The number of arguments; or -1 if they come as a count and a pointer, or -2 if as an Array.
    pub arity: i32,
    pub entry: ForeignEntry,
    /// A quicker way in, for a caller that needs no register kept. It takes the method, the receiver, the arguments
    /// and the block.
    pub clobbering_entry: Option<unsafe extern "C" fn()>,
}

impl Foreign {
    #[inline(always)]
    pub fn accepts(&self, count: usize) -> bool {
        self.arity < 0 || self.arity as usize == count
    }

    /// Named keywords must have been gathered into a Hash.
    #[inline(always)]
    pub fn call(&'static self, this: Value, args: Args) -> R {
        interrupt::check_stack()?;
        let (values, keywords) = (args.values, args.has_keywords().into());
        if !self.accepts(values.len()) {
            return Err(error::arity_error(values.len(), self.arity as usize, Some(self.arity as usize)));
        }
        // SAFETY: the arity is checked.
        unsafe { (self.entry)(self, this, values.as_ptr(), values.len(), args.block.into(), keywords) }.into_result()
    }

    pub(crate) fn allocate(&'static self, class: Module) -> R {
        let object = self.call(class.value(), Args::new(&[]))?;
        if object.class() != class.real_class() {
            return Err(crate::error!(TYPE_ERROR, "wrong instance allocation"));
        }
        Ok(object)
    }
}

/// In the header of a `Gc` that wraps an extension's structure. The bits above it are the extension's.
pub const WRAPS_DATA: u32 = Header::FROZEN << 1;

/// An instance of `class` whose header has `WRAPS_DATA` and `flags`.
pub fn wrap<T: Trace + 'static>(class: Module, flags: u32, data: T) -> Gc<T> {
    Gc::with_header(WRAPS_DATA | flags, class.id(), data)
}
