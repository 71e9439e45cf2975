//! Calls into C. Each goes through `c/frames.c`, which catches the jump that raising makes.

use crate::boundary::{FromC, Outcome, Word};
use tancho_vm::foreign::Foreign;
use tancho_vm::{Proc, R, Value, bail, trace_fields};

/// `struct call`: the method that C code is running for.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Call {
    pub this: Value,
    pub block: Value,
    /// Whether the last argument was keywords.
    pub keywords: Value,
    /// The C block that is running, for `rb_iter_break`.
    pub iteration: Value,
    pub method: Option<&'static Foreign>,
}

trace_fields!(Call { this, block, iteration });

#[allow(improper_ctypes)]
unsafe extern "C" {
    safe fn tancho_current_call() -> &'static Call;
    safe fn tancho_clobbering_entry(arity: i32) -> Option<unsafe extern "C" fn()>;
    fn tancho_callback(call: &Call, function: Word, args: &[Word; 5]) -> Outcome;
    fn tancho_call_method(
        method: &'static Foreign,
        this: Value,
        args: *const Value,
        count: usize,
        block: Value,
        keywords: Value,
    ) -> Value;
}

impl Call {
    pub const NONE: Call =
        Call { this: Value::NIL, block: Value::NIL, keywords: Value::FALSE, iteration: Value::NIL, method: None };

    /// Ask before running any Ruby code, which may switch to a fiber that is in another call.
    #[inline]
    pub fn current() -> Call {
        *tancho_current_call()
    }

    #[inline]
    pub fn block(self) -> Option<Proc> {
        self.block.cast()
    }
}

/// A C function that takes up to five words, or null.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
pub struct Callback(pub Word);

impl FromC for Callback {
    fn from_c(word: Word) -> R<Callback> {
        Ok(Callback(word))
    }
}

impl Callback {
    pub fn present(self) -> Option<Callback> {
        (self.0 != 0).then_some(self)
    }

    #[inline]
    pub fn call_for<const N: usize>(self, call: &Call, args: [Word; N]) -> R<Word> {
        if self.0 == 0 {
            bail!(ARGUMENT_ERROR, "NULL function given");
        }
        let mut words = [0; 5];
        words[..N].copy_from_slice(&args);
        // SAFETY: the extension is trusted that this is a function. Both ABIs ignore spare arguments in registers.
        unsafe { tancho_callback(call, self.0, &words) }.into_result()
    }

    /// The function as a method's body. It is never freed.
    pub fn into_method(self, arity: i32) -> R<&'static Foreign> {
        const MOST_ARGUMENTS: i32 = 15;
        if !(-2..=MOST_ARGUMENTS).contains(&arity) {
            bail!(ARGUMENT_ERROR, "arity out of range: {arity} for -2..{MOST_ARGUMENTS}");
        } else if self.0 == 0 {
            bail!(ARGUMENT_ERROR, "NULL function given");
        }
        let clobbering_entry = tancho_clobbering_entry(arity);
        Ok(Box::leak(Box::new(Foreign { function: self.0, arity, entry: tancho_call_method, clobbering_entry })))
    }
}
