//! What a side exit has to rebuild.

use crate::optimize::ObjectKind;
use tancho_frontend::{Pc, Reg};
use tancho_vm::{Code, Gc, Value};

/// A value at a side exit. The numbers index what the exit hands over, or the recipe's objects or integers.
#[derive(Clone, Copy)]
pub enum Operand {
    Constant(Value),
    Tagged(u32),
    Integer(u32),
    Float(u32),
    Bool(u32),
    Object(u32),
    Deferred(u32),
}

/// An Integer that compiled code may not have made. Its operands come before it in the recipe.
#[derive(Clone, Copy)]
pub struct DeferredInteger {
    /// The Integer, or `UNDEF`.
    pub made: u32,
    pub low_word: u32,
    /// The arguments of `wide::exact`, unless it is just the word.
    pub operation: Option<(usize, [Operand; 2])>,
}

pub struct FrameRecipe {
    pub code: Gc<Code>,
    pub pc: Pc,
    pub env: Option<Operand>,
    pub variables: Option<Operand>,
    pub registers: Box<[(Reg, Operand)]>,
    pub is_constructor: bool,
}

#[derive(Clone, Copy)]
pub enum Resumption {
    /// The innermost frame's instruction has not run.
    Repeat,
    /// Its call has returned `returned`, which may be `THROWN`, or `UNDEF` to have it repeated.
    AfterCall { returned: Operand, result: Operand },
}

pub struct Recipe {
    /// Outermost first.
    pub frames: Box<[FrameRecipe]>,
    pub objects: Box<[(ObjectKind, Box<[Operand]>)]>,
    pub integers: Box<[DeferredInteger]>,
    pub resumption: Resumption,
}
