//! An iseq in one lexical setting, with everything that is learnt by running it.
//!
//! Each execution of a `def` or class body makes a new `Code`, so the lexical scope and the method's identity
//! are constants to its caches and to compiled code.

use crate::frame::{self, Entry};
use crate::{Cref, Gc, Id, Marker, Module, R, Trace, Value, literal, vm};
use std::any::Any;
use std::cell::Cell;
use std::rc::Rc;
use tancho_frontend::Iseq;

/// A threaded instruction. The interpreter gives the fields their meaning; there is one for each `Insn`.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Op {
    pub handler: usize,
    pub a: u16,
    pub b: u16,
    pub c: u16,
    pub profile: u16,
    pub data: u64,
}

/// What a tier keeps about some code.
pub trait Attachment: Any + Trace {}

/// What `super`, `__method__` and backtraces need to know of a method.
#[derive(Clone, Copy)]
pub struct MethodIdentity {
    pub name: Id,
    pub owner: Module,
}

///
/// What a call reads comes first, so that it lies in one cache line.
#[repr(C)]
pub struct Code {
    /// Compiled code, or a stub that interprets.
    pub entry: Cell<Entry>,
    /// The number of parameters if all are required, and `usize::MAX` otherwise.
    pub simple_arity: usize,
    pub is_compiled: Cell<bool>,
    pub spreads: bool,
    /// A prelude block `{ |packed| }`, which takes several yielded values as one Array.
    pub packs: bool,
    pub needs_env: bool,
    /// Bit `n` is set if `n` yielded values can go straight to the parameters, any extra ones being dropped.
    /// The upper byte says the same of a lambda.
    pub direct_yields: u16,
    pub param_slots: u16,
    /// Null until the first run.
    pub ops: Cell<*mut Op>,
    /// Calls, and loop turns, left before the JIT is told.
    pub calls_left: Cell<i32>,
    pub turns_left: Cell<i32>,
    pub fixed_registers: u16,
    pub register_count: u16,
    /// In instructions.
    length: u32,
    pub ruby2_keywords: Cell<bool>,
    /// Its frame has been reflected on in a way that compiled code could not foresee.
    pub needs_interpreter: Cell<bool>,
    /// An activation has set `$~`, `$_` or a flip-flop, itself or in a block.
    pub has_variables: Cell<bool>,
    pub intrinsic: Option<crate::intrinsic::Intrinsic>,
    /// For `RuntimeOp::CountCall`.
    pub counted_calls: Cell<u64>,
    pub iseq: Rc<Iseq>,
    pub cref: Gc<Cref>,
    /// The enclosing code of a block or `eval`.
    pub parent: Option<Gc<Code>>,
    /// Set on a method's body, and on a block that `define_method` made one. See `method_identity`.
    pub method: Option<MethodIdentity>,
    children: Vec<Option<Gc<Code>>>,
    literals: Vec<Value>,
    /// The results of `RuntimeOp::Once`, by child.
    pub once: Vec<(u32, Value)>,
    pub threaded: Option<Box<dyn Attachment>>,
    pub compilation: Option<Box<dyn Attachment>>,
}

impl Code {
    /// In `turns_left`, it makes the next turn call `heap::clear_unused_stacks`.
    pub const CLEAR_STACKS: i32 = -1;

    pub fn new(iseq: Rc<Iseq>, cref: Gc<Cref>, parent: Option<Gc<Code>>, method: Option<MethodIdentity>) -> Gc<Code> {
        let params = &iseq.params;
        let packs = iseq.source.prelude && params.slots() == 1 && iseq.locals[0] == Some(crate::id!("packed"));
        let is_direct = |count: usize, lambda: bool| {
            let drops = !lambda && !packs && count > params.slots();
            params.is_simple() && (count == params.slots() || drops) && (lambda || count != 1 || !params.spreads())
        };
        let direct_yields = (0..16).filter(|bit| is_direct(bit % 8, *bit >= 8)).fold(0, |mask, bit| mask | 1 << bit);
        let is_covered = method.is_some() && iseq.source.coverage.get().is_some();
        let code = Gc::internal(Code {
            direct_yields,
            entry: Cell::new(frame::enter_interpreter),
            is_compiled: Cell::new(false),
            ops: Cell::new(std::ptr::null_mut()),
            calls_left: Cell::new(vm().hot_threshold),
            turns_left: Cell::new(vm().hot_threshold),
            simple_arity: if iseq.params.is_simple() { iseq.params.required as usize } else { usize::MAX },
            spreads: iseq.params.spreads(),
            packs,
            needs_env: iseq.needs_env,
            param_slots: iseq.params.slots() as u16,
            fixed_registers: iseq.fixed_registers() as u16,
            register_count: iseq.register_count,
            length: iseq.insns.len() as u32,
            ruby2_keywords: Cell::new(false),
            needs_interpreter: Cell::new(false),
            has_variables: Cell::new(false),
            intrinsic: None,
            counted_calls: Cell::new(0),
            iseq,
            cref,
            parent,
            method,
            children: Vec::new(),
            literals: Vec::new(),
            once: Vec::new(),
            threaded: None,
            compilation: None,
        });
        if let Some(recorder) = crate::coverage::recorder().filter(|_| is_covered) {
            (recorder.defined)(code);
        }
        code
    }

    pub fn is_prelude(&self) -> bool {
        self.iseq.source.prelude
    }

    /// Whether a block of this code can tell being given nothing from being given nil.
    pub fn counts_values(&self) -> bool {
        self.iseq.params.rest || self.iseq.params.optional > 0
    }

    /// What the name of a method or constant means when this code writes it.
    pub fn bound_name(&self, name: Id) -> Id {
        if self.iseq.source.is_closed { name.closed() } else { name }
    }

    /// The code of the literal, if it has been made.
    pub fn existing_literal(&self, index: u32) -> Option<Value> {
        self.literals.get(index as usize).copied().filter(|&value| value != Value::UNDEF)
    }
}

impl Gc<Code> {
    /// This code and those that enclose it, innermost first.
    pub fn lexical_chain(self) -> impl Iterator<Item = Gc<Code>> {
        std::iter::successors(Some(self), |code| code.parent)
    }

    /// The method that this code is, or is nested in.
    pub fn method_identity(self) -> Option<MethodIdentity> {
        self.lexical_chain().find_map(|code| code.method)
    }

    /// The code of a block.
    pub fn child(self, index: u32) -> Gc<Code> {
        self.children.get(index as usize).copied().flatten().unwrap_or_else(|| {
            let child = Code::new(self.iseq.children[index as usize].clone(), self.cref, Some(self), None);
            let children = &mut self.edit().children;
            children.resize(self.iseq.children.len(), None);
            *children[index as usize].insert(child)
        })
    }

    /// The object for a literal, made at its first use.
    pub fn literal(self, index: u32) -> R {
        if let Some(value) = self.existing_literal(index) {
            return Ok(value);
        }
        let value = literal::build(&self.iseq.literals[index as usize])?;
        let literals = &mut self.edit().literals;
        literals.resize(self.iseq.literals.len(), Value::UNDEF);
        literals[index as usize] = value;
        Ok(value)
    }
}

impl Trace for Code {
    fn trace(&self, marker: &mut Marker) {
        self.cref.trace(marker);
        self.parent.trace(marker);
        self.method.map(|method| method.owner).trace(marker);
        self.children.trace(marker);
        self.literals.trace(marker);
        self.once.iter().for_each(|&(_, value)| marker.mark(value));
        self.threaded.trace(marker);
        self.compilation.trace(marker);
    }

    fn outside_bytes(&self) -> usize {
        /// The iseq and its tables, and the first threaded instructions.
        const FIXED_BYTES: usize = 768;
        FIXED_BYTES + self.length as usize * 64
    }
}
