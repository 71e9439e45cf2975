//! Prism's tree to iseqs, in one pass after a survey of the scopes.
//!
//! An expression is compiled into a destination, or into none if its value is unused. A destination that
//! is a temporary may be written at any time; one that is a local only as the expression's last step.
//! Temporaries are a stack, which each expression leaves as it found it.
//!
//! The first error is remembered and compilation goes on, so the methods here return no `Result`.

/// Picks the first arm whose `as_*_node` cast succeeds.
macro_rules! match_node {
    ($node:expr; $($cast:ident($binding:pat) => $body:expr,)* _ => $default:expr $(,)?) => {
        $(if let Some($binding) = $node.$cast() { $body } else)* { $default }
    };
}

mod arguments;
mod assembler;
mod assignment;
mod call;
mod collection;
mod condition;
mod counters;
mod deferring;
mod defined;
mod definition;
mod events;
mod expression;
mod literal;
mod multiple_assignment;
mod parameters;
mod pattern;
mod place;
mod rescue;
mod scope;
mod survey;
mod unwinding;

use crate::parser::{Lines, Parser, is_statement, is_static, share};
use crate::stack::StackLimit;
use crate::{
    BinaryOp, Call, CallKind, Coverage, CoverageMode, HandlerKind, Id, Immediate, Insn, Iseq, IseqKind, Literal,
    Operand, Options, Program, Reg, RuntimeOp, Source, SyntaxError, Warning, encoding_index,
};
use arguments::Arguments;
use assembler::Label;
use counters::Arms;
use ruby_prism::{ConstantId, Node, NodeList, StatementsNode};
use scope::{Scope, Variable};
use std::rc::Rc;
use survey::{Span, Survey};

/// Where a value goes, if it is wanted.
type Dst = Option<Reg>;

struct Compiler<'pr> {
    source: Rc<Source>,
    lines: Lines<'pr>,
    frozen_string_literal: Option<bool>,
    traces_string_literals: bool,
    /// The helper that `# shareable_constant_value` asks for, while a constant's assignment is compiled.
    constant_sharing: Option<&'static str>,
    survey: Survey<'pr>,
    scope: Scope<'pr>,
    /// Outermost first, starting with those around an `eval`.
    enclosing: Vec<Scope<'pr>>,
    /// The offset in the source that new instructions are attributed to.
    position: u32,
    offsets_for_lines: bool,
    /// The current code is in a branch that a literal rules out.
    is_unreachable: bool,
    coverage_mode: CoverageMode,
    coverage: Coverage,
    known_branchings: foldhash::HashMap<(&'static str, Span), u32>,
    stack_limit: StackLimit,
    error: Option<SyntaxError>,
    warnings: Vec<Warning>,
    block_users: Vec<Id>,
}

pub fn compile_program(
    source: Option<&Rc<Source>>,
    parser: &Parser,
    options: &Options,
    stack_limit: StackLimit,
) -> Result<Program, SyntaxError> {
    let source = match source {
        Some(source) => source.clone(),
        None => Rc::new(Source::new(options, source_encoding(parser.encoding_name(), options)?)),
    };
    let (program, is_eval) = (parser.program(), !options.scopes.is_empty());
    let defers = options.defers_methods
        && options.coverage == CoverageMode::default()
        && !options.traces_string_literals
        && crate::deferred::encoding_name(source.encoding).is_some();
    let mut compiler = Compiler {
        source,
        lines: parser.lines(),
        frozen_string_literal: if options.prelude { Some(true) } else { parser.frozen_string_literal() },
        traces_string_literals: options.traces_string_literals,
        constant_sharing: None,
        survey: Survey::new(&program, defers.then(|| parser.text()), stack_limit),
        scope: Scope::new(if is_eval { IseqKind::Eval } else { IseqKind::Top }),
        enclosing: options.scopes.iter().rev().map(|iseq| Scope::around_eval(iseq)).collect(),
        position: 0,
        offsets_for_lines: options.offsets_for_lines,
        is_unreachable: false,
        coverage_mode: options.coverage,
        coverage: Coverage::default(),
        known_branchings: Default::default(),
        stack_limit,
        error: None,
        warnings: parser.warnings(),
        block_users: Vec::new(),
    };
    if compiler.survey.too_deep {
        compiler.fail("nesting too deep");
    } else {
        compiler.program(&program, is_eval || options.main_script);
    }
    if options.coverage != CoverageMode::default() {
        compiler
            .source
            .coverage
            .get_or_init(|| Box::new(Coverage { last_line: parser.last_line(), ..compiler.coverage }));
    }
    match compiler.error {
        Some(error) => Err(error),
        None => Ok(Program {
            iseq: compiler.scope.finish(compiler.source),
            warnings: compiler.warnings,
            block_users: compiler.block_users,
            data_offset: parser.data_offset(),
        }),
    }
}

fn source_encoding(name: &str, options: &Options) -> Result<u8, SyntaxError> {
    let index = match name {
        "UTF-8" => Some(encoding_index::UTF_8),
        "US-ASCII" => Some(encoding_index::US_ASCII),
        "ASCII-8BIT" => Some(encoding_index::BINARY),
        _ => options.find_encoding.and_then(|find| find(name)),
    };
    index.ok_or_else(|| SyntaxError {
        message: format!("unknown encoding name: {name}").into_bytes(),
        is_argument_error: true,
        incomplete: false,
    })
}

fn nodes<'pr>(list: NodeList<'pr>) -> Vec<Node<'pr>> {
    let mut nodes = Vec::with_capacity(list.len());
    nodes.extend(&list);
    nodes
}

/// The single expression that a node only wraps.
fn sole_content<'pr>(node: &Node<'pr>) -> Option<Node<'pr>> {
    match_node! { node;
        as_parentheses_node(group) => group.body(),
        as_statements_node(list) => list.body().first().filter(|_| list.body().len() == 1),
        as_implicit_node(implicit) => Some(implicit.value()),
        _ => None,
    }
}

/// Looks through parentheses around a single expression.
fn unwrap_parentheses<'pr>(node: &Node<'pr>) -> Node<'pr> {
    let mut node = share(node);
    while let Some(inner) = sole_content(&node) {
        node = inner;
    }
    node
}

impl<'pr> Compiler<'pr> {
    fn fail(&mut self, message: &str) {
        if self.error.is_none() {
            self.error = Some(SyntaxError::at(&self.source.path, self.lines.line_at(self.position), message));
        }
    }

    fn unsupported(&mut self, node: &Node<'pr>) {
        let text = String::from_utf8_lossy(node.location().as_slice());
        self.fail(&format!("unsupported syntax: {}", text.chars().take(60).collect::<String>()));
    }

    /// Runs `action` at the position of `node`, and then frees the temporaries that it took.
    fn within(&mut self, node: &Node<'pr>, action: impl FnOnce(&mut Self)) {
        if self.stack_limit.is_exceeded() {
            self.fail("nesting too deep");
        }
        if self.error.is_none() {
            let position = std::mem::replace(&mut self.position, node.location().start());
            self.with_temporaries(action);
            self.position = position;
        }
    }

    fn with_temporaries(&mut self, action: impl FnOnce(&mut Self)) {
        let mark = self.scope.next_register;
        action(self);
        self.scope.next_register = mark;
    }

    fn intern(&self, name: &[u8]) -> Id {
        Id::intern(name, self.source.encoding)
    }

    fn id(&self, name: ConstantId) -> Id {
        self.intern(name.as_slice())
    }

    fn emit(&mut self, insn: Insn) {
        let line = if self.offsets_for_lines { self.position as i32 } else { self.lines.line_at(self.position) };
        self.scope.code.push(insn, line);
    }

    /// Emits an instruction whose output goes to `dst`, or to a scratch register.
    fn emit_to(&mut self, dst: Dst, insn: impl FnOnce(Reg) -> Insn) {
        self.with_temporaries(|this| {
            let dst = this.target(dst);
            this.emit(insn(dst));
        });
    }

    /// Emits an instruction whose output is a new temporary.
    fn emit_value(&mut self, insn: impl FnOnce(Reg) -> Insn) -> Reg {
        let dst = self.temporary();
        self.emit(insn(dst));
        dst
    }

    fn copy(&mut self, dst: Dst, src: Reg) {
        if let Some(dst) = dst.filter(|&dst| dst != src) {
            self.emit(Insn::Move { dst, src });
        }
    }

    fn load(&mut self, dst: Dst, value: Immediate) {
        if let Some(dst) = dst {
            self.emit(Insn::Load { dst, value });
        }
    }

    fn immediate(&mut self, value: Immediate) -> Reg {
        self.emit_value(|dst| Insn::Load { dst, value })
    }

    fn runtime(&mut self, dst: Dst, op: RuntimeOp, args: &[Reg]) {
        self.emit_to(dst, |dst| Insn::Runtime { dst, op, args: args.into() });
    }

    fn runtime_value(&mut self, op: RuntimeOp, args: &[Reg]) -> Reg {
        self.emit_value(|dst| Insn::Runtime { dst, op, args: args.into() })
    }

    fn label(&mut self) -> Label {
        self.scope.code.new_label()
    }

    fn bind(&mut self, label: Label) {
        self.scope.code.bind(label);
    }

    fn label_here(&mut self) -> Label {
        let label = self.label();
        self.bind(label);
        label
    }

    fn jump(&mut self, target: Label) {
        self.emit(if self.scope.code.is_bound(target) { Insn::LoopBack { target } } else { Insn::Jump { target } });
    }

    /// Jumps forwards if the truthiness of `condition` is `sense`.
    fn jump_when(&mut self, condition: Reg, sense: bool, target: Label) {
        self.emit(if sense { Insn::JumpIf { condition, target } } else { Insn::JumpUnless { condition, target } });
    }
}
