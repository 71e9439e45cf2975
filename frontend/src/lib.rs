//! Ruby source to register instruction sequences. This crate knows no heap.

mod block_use;
pub mod cache;
mod compile;
mod coverage;
mod deferred;
mod disassemble;
mod id;
mod insn;
mod iseq;
mod liveness;
mod parser;
mod runtime_op;
mod stack;
mod verify;

pub use block_use::is_block_used_under;
pub use coverage::{Branching, Coverage, CoverageMode, Extent};
pub use deferred::DeferredMethod;
pub use disassemble::disassemble;
pub use id::{Id, IdKind, Names, encoding_index};
pub use insn::{BinaryOp, Call, CallKind, Immediate, Insn, Operand, Pc, Reg, Role, SwitchKey, UnaryOp};
pub use iseq::{Event, EventKind, Handler, HandlerKind, Iseq, IseqKind, Keyword, Literal, Params, Source};
pub use liveness::Liveness;
pub use runtime_op::RuntimeOp;
pub use stack::with_large_stack;
pub use verify::verify;

use serde::{Deserialize, Serialize};
use std::rc::Rc;

#[derive(Clone, Default)]
pub struct Options<'a> {
    pub path: &'a [u8],
    pub real_path: Option<&'a [u8]>,
    /// The number of the first line; 1 if absent.
    pub line: Option<i32>,
    /// The name of the encoding that holds without a magic comment; UTF-8 if absent.
    pub encoding: Option<&'a str>,
    /// Finds the index of an encoding other than those of `encoding_index`.
    pub find_encoding: Option<fn(&str) -> Option<u8>>,
    /// What holds without a magic comment.
    pub frozen_string_literal: Option<bool>,
    /// `--debug-frozen-string-literal`: frozen and chilled literals note where they are.
    pub traces_string_literals: bool,
    /// For `eval`: the enclosing scopes, innermost first. The last is not nested.
    pub scopes: &'a [Rc<Iseq>],
    /// Enables `Primitive`, and turns `@__name` into the hidden `%name`.
    pub prelude: bool,
    pub is_closed: bool,
    /// The program given on the command line.
    pub main_script: bool,
    /// Which of the switches `a`, `e`, `l`, `n`, `p` and `x` were given.
    pub switches: &'a str,
    pub coverage: CoverageMode,
    /// `Iseq::lines` gets byte offsets, to find the place of an instruction that has been compiled before.
    pub offsets_for_lines: bool,
    /// The methods of class bodies, and of the top level, may be left in `Iseq::deferred`.
    pub defers_methods: bool,
    /// The text is that of a file which is no secret, so its code may be kept in the `cache`.
    pub may_be_cached: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Warning {
    pub line: i32,
    pub message: String,
    /// Shown only under `-w`.
    pub verbose: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Program {
    pub iseq: Rc<Iseq>,
    pub warnings: Vec<Warning>,
    /// Where the text after `__END__` starts.
    pub data_offset: Option<usize>,
    /// The methods that may use their blocks.
    block_users: Vec<Id>,
}

#[derive(Debug)]
pub struct SyntaxError {
    /// File, line and source excerpt, as CRuby words them.
    pub message: Vec<u8>,
    /// The fault is an unknown encoding, which Ruby reports as an ArgumentError.
    pub is_argument_error: bool,
    /// More input could complete the program.
    pub incomplete: bool,
}

pub fn compile(text: &[u8], options: &Options) -> Result<Program, SyntaxError> {
    compile_part(text, options, None)
}

/// Compiles a part of the text of `source`, or without one a whole text.
fn compile_part(text: &[u8], options: &Options, source: Option<&Rc<Source>>) -> Result<Program, SyntaxError> {
    let program = stack::with_large_stack(|limit| {
        cache::fetch(text, options, source, || {
            compile::compile_program(source, &parser::Parser::parse(text, options)?, options, limit)
        })
    })?;
    block_use::remember(&program.block_users);
    Ok(program)
}

impl SyntaxError {
    fn at(path: &[u8], line: i32, message: &str) -> SyntaxError {
        let message = [path, format!(":{line}: {message}").as_bytes()].concat();
        SyntaxError { message, is_argument_error: false, incomplete: false }
    }
}
