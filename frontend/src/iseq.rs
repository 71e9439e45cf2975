//! An instruction sequence: the compiled body of a file, class, method or block.

use crate::{Coverage, DeferredMethod, Id, Immediate, Insn, Options, Pc, Reg};
use serde::{Deserialize, Serialize};
use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

#[derive(Debug)]
pub struct Source {
    pub path: Box<[u8]>,
    /// The resolved path, if the code came from a file.
    pub real_path: Option<Box<[u8]>>,
    pub encoding: u8,
    /// Built-in Ruby. Its frames look native.
    pub prelude: bool,
    /// Its calls and constants bind to the built-in definitions.
    pub is_closed: bool,
    /// Set if it was compiled with counters.
    pub coverage: OnceCell<Box<Coverage>>,
    /// The names after its `def`s, if it is not from a file. Template engines make up new ones at each reload.
    pub(crate) method_names: RefCell<Vec<crate::id::HeldName>>,
    pub(crate) cache: Cell<crate::cache::Standing>,
}

impl Source {
    pub(crate) fn new(options: &Options, encoding: u8) -> Source {
        let (coverage, method_names, cache) = Default::default();
        Source {
            path: options.path.into(),
            real_path: options.real_path.map(Box::from),
            encoding,
            prelude: options.prelude,
            is_closed: options.is_closed,
            coverage,
            method_names,
            cache,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize)]
pub enum IseqKind {
    Top,
    Class,
    Module,
    SingletonClass,
    Method,
    Block,
    /// Runs like a block without parameters, inside the scopes of its binding.
    Eval,
}

#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
pub enum Literal {
    Int(i64),
    /// The magnitude, least significant digit first.
    BigInt {
        negative: bool,
        digits: Box<[u32]>,
    },
    Float(f64),
    Rational(Box<[Literal; 2]>),
    Imaginary(Box<Literal>),
    String {
        #[serde(with = "serde_bytes")]
        bytes: Box<[u8]>,
        encoding: u8,
    },
    /// `flags` has Ruby's option bits (1 `i`, 2 `x`, 4 `m`, 16 fixed encoding, 32 `n`). Bits 8 to 15 hold
    /// the letter of an encoding option (`e`, `s`, `u` or `n`), or zero. With 64 it is a part of an interpolated
    /// literal, which is only checked, and gives nil.
    Regexp {
        source: Box<[u8]>,
        encoding: u8,
        flags: u32,
    },
    Range {
        first: Option<i64>,
        last: Option<i64>,
        exclusive: bool,
    },
    /// Between two frozen Strings.
    StringRange {
        ends: Box<[Literal; 2]>,
        exclusive: bool,
    },
    /// Frozen. A long literal is a copy of this.
    Array(Box<[Immediate]>),
    /// `__ENCODING__`.
    Encoding(u8),
}

#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize)]
pub struct Keyword {
    pub name: Id,
    pub required: bool,
}

/// Parameters fill the first locals, in the order of these fields.
///
/// An optional or keyword parameter that was not passed is left undefined, and the body starts with a
/// `JumpIfGiven` for each. The body also takes apart destructuring parameters, which arrive in unnamed locals.
/// `...` is a rest, a keyword rest and a block, named `*`, `**` and `&` like the anonymous parameters.
#[derive(Clone, Default, PartialEq, Debug, Serialize, Deserialize)]
pub struct Params {
    pub required: u16,
    pub optional: u16,
    pub rest: bool,
    pub post: u16,
    /// Required keywords first, as `Method#parameters` lists them.
    pub keywords: Vec<Keyword>,
    pub keyword_rest: bool,
    pub block: bool,
    /// `**nil`.
    pub refuses_keywords: bool,
    /// `|a,|`: a lone Array argument is spread although there is one parameter.
    pub trailing_comma: bool,
    /// The parameter is `it`.
    pub implicit_it: bool,
}

impl Params {
    /// How many locals the caller fills.
    pub fn slots(&self) -> usize {
        let flagged = self.rest as usize + self.keyword_rest as usize + self.block as usize;
        self.required as usize + self.optional as usize + self.post as usize + self.keywords.len() + flagged
    }

    /// Whether there are only required parameters.
    pub fn is_simple(&self) -> bool {
        self.slots() == self.required as usize && !self.refuses_keywords
    }

    pub fn takes_keywords(&self) -> bool {
        self.keyword_rest || !self.keywords.is_empty()
    }

    /// Whether a block that is no lambda spreads a lone Array argument over these parameters.
    pub fn spreads(&self) -> bool {
        let named = self.required + self.optional + self.post;
        self.trailing_comma || named > 1 || (named == 1 && self.rest)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize)]
pub enum HandlerKind {
    /// Catches exceptions. `reg` gets the exception and the next register the previous `$!`; `$!` is set.
    /// The clauses must be covered by a `RestoreError` handler, and end with `RuntimeOp::RestoreError`.
    Rescue,
    /// Catches all unwinding. `reg` gets a value for `Rethrow` and the next register the previous `$!`;
    /// `$!` is set for an exception. The body must be covered by a `RestoreError` handler.
    Ensure,
    /// Catches nothing: unwinding through the range sets `$!` to the value in `reg`. `target` is unused.
    RestoreError,
    /// Covers one `Call` whose literal block, held in `reg` and no other operand, may `break`.
    /// The value goes to the call's `dst`, and `target` is the next instruction.
    Break,
}

/// Applies to the instructions in `start..end`.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize)]
pub struct Handler {
    pub kind: HandlerKind,
    pub start: Pc,
    pub end: Pc,
    pub target: Pc,
    pub reg: Reg,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize)]
pub enum EventKind {
    /// The body starts, with its parameters complete.
    Entry,
    Line,
    /// A `rescue` clause starts.
    Rescue,
}

/// Something that `TracePoint` can report, just before the instruction at `pc`.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Event {
    pub kind: EventKind,
    pub pc: Pc,
    pub line: i32,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Iseq {
    pub kind: IseqKind,
    /// The name of the method, class or module.
    pub name: Option<Id>,
    #[serde(skip, default = "crate::cache::encoding::source")]
    pub source: Rc<Source>,
    pub first_line: i32,
    pub params: Params,
    /// Local `n` is register `n + 2`, and starts as nil. Temporaries follow, and start undefined.
    /// Blocks and handlers may rely on an unnamed local, and blocks never on a temporary.
    pub locals: Vec<Option<Id>>,
    pub register_count: u16,
    pub insns: Vec<Insn>,
    /// The source line of each instruction.
    pub lines: Vec<i32>,
    /// In order. Calls and returns need no entry, and the prelude has none.
    pub events: Box<[Event]>,
    /// The events that are wanted of this iseq in particular, for the VM to set.
    #[serde(skip)]
    pub targeted: Cell<u16>,
    /// Innermost first.
    pub handlers: Vec<Handler>,
    pub literals: Vec<Literal>,
    pub children: Vec<Rc<Iseq>>,
    pub deferred: Box<[Rc<DeferredMethod>]>,
    /// The registers live on the heap: the body makes a block, or may be reflected on (`binding`, `eval`).
    /// Always true of `Top` and `Eval`.
    pub needs_env: bool,
    /// A method that has a block parameter, or mentions `yield` or `super`.
    pub may_use_block: bool,
    /// If `needs_env`, the locals that get a value in more than one place of the text.
    pub reassigned: Box<[Reg]>,
}

impl Iseq {
    /// The child that is the block of this instruction, if it is a call that has one written in its place.
    pub fn literal_block_at(&self, pc: Pc) -> Option<&Rc<Iseq>> {
        let (Insn::Call { call, .. }, earlier) = self.insns.get(..=pc as usize)?.split_last()? else { return None };
        match earlier.iter().rev().find(|insn| insn.dst().is_some() && insn.dst() == call.block)? {
            Insn::NewBlock { child, .. } => self.children.get(*child as usize),
            _ => None,
        }
    }

    /// Whether the instruction is a call on an Array that is written in its place.
    pub fn calls_on_array_literal(&self, pc: Pc) -> bool {
        let Some([Insn::NewArray { dst, .. }, Insn::Call { call, .. }]) = self.insns[..=pc as usize].last_chunk()
        else {
            return false;
        };
        *dst == call.receiver && dst.index() >= self.fixed_registers()
    }

    /// The number of registers that are not temporaries.
    pub fn fixed_registers(&self) -> usize {
        Reg::FIRST_LOCAL.index() + self.locals.len()
    }

    /// Whether `Reg::CONTEXT` holds a Proc whose environment is the enclosing scope.
    pub fn is_nested(&self) -> bool {
        matches!(self.kind, IseqKind::Block | IseqKind::Eval)
    }

    pub fn handlers_at(&self, pc: Pc) -> impl Iterator<Item = &Handler> {
        self.handlers.iter().filter(move |handler| (handler.start..handler.end).contains(&pc))
    }
}
