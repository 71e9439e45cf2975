//! The iseq under construction: its locals, its temporaries, and its view of enclosing scopes.

use super::assembler::{Assembled, Assembler, exact};
use super::survey::Writes;
use super::unwinding::Control;
use super::*;
use crate::Params;
use foldhash::HashMap;
use ruby_prism::{ConstantList, ProgramNode};

/// Iseqs are walked and dropped recursively, on ordinary stacks.
const MAX_SCOPE_DEPTH: usize = 2000;

/// A register of the scope `depth` levels out.
#[derive(Clone, Copy)]
pub struct Variable {
    pub depth: u16,
    pub slot: Reg,
}

pub struct Scope<'pr> {
    pub kind: IseqKind,
    pub name: Option<Id>,
    pub first_line: i32,
    /// Its text, unless it is a whole file or string.
    pub span: Span,
    /// Where the latest statement that has an event starts.
    pub last_line: Option<i32>,
    pub params: Params,
    pub code: Assembler,
    pub literals: Vec<Literal>,
    pub deferred: Vec<Rc<crate::DeferredMethod>>,
    pub controls: Vec<Control<'pr>>,
    pub next_register: u16,
    pub needs_env: bool,
    pub may_use_block: bool,
    pub is_lambda: bool,
    pub has_break: bool,
    /// A `class << x` body that contains `return`. Its result is `[value]`, or `[value, true]` to return that.
    pub has_return: bool,
    /// Where `redo` goes in a block.
    pub body_start: Option<Label>,
    /// A block that Prism does not count as a scope: `for`, `END` or `/#{}/o`.
    transparent: bool,
    reflective: bool,
    locals: Vec<Option<Id>>,
    slots: HashMap<Id, Reg>,
    writes: HashMap<Reg, Writes>,
    /// The index of this scope in the survey.
    facts: Option<usize>,
    children: Vec<Rc<Iseq>>,
    register_count: u16,
}

impl Scope<'_> {
    pub fn new(kind: IseqKind) -> Self {
        Scope {
            kind,
            name: None,
            first_line: 0,
            span: (0, 0),
            last_line: None,
            params: Params::default(),
            code: Assembler::default(),
            literals: Vec::new(),
            deferred: Vec::new(),
            controls: Vec::new(),
            next_register: Reg::FIRST_LOCAL.0,
            needs_env: false,
            may_use_block: false,
            is_lambda: false,
            has_break: false,
            has_return: false,
            body_start: None,
            transparent: false,
            reflective: false,
            locals: Vec::new(),
            slots: HashMap::default(),
            writes: HashMap::default(),
            facts: None,
            children: Vec::new(),
            register_count: Reg::FIRST_LOCAL.0,
        }
    }

    pub fn around_eval(iseq: &Iseq) -> Self {
        let mut scope = Scope::new(iseq.kind);
        scope.params = iseq.params.clone();
        for (index, name) in (Reg::FIRST_LOCAL.0..).zip(&iseq.locals) {
            if let Some(name) = name {
                scope.slots.entry(*name).or_insert(Reg(index));
            }
        }
        scope
    }

    pub fn finish(self, source: Rc<Source>) -> Rc<Iseq> {
        let (first_temporary, reassigned) = (self.first_temporary(), self.reassigned());
        let Assembled { insns, lines, events, handlers } = self.code.finish(first_temporary);
        Rc::new(Iseq {
            kind: self.kind,
            name: self.name,
            source,
            first_line: self.first_line,
            params: self.params,
            locals: exact(self.locals),
            register_count: self.register_count,
            insns,
            lines,
            events,
            targeted: Default::default(),
            handlers,
            literals: exact(self.literals),
            children: exact(self.children),
            deferred: exact(self.deferred).into(),
            needs_env: self.needs_env,
            may_use_block: self.may_use_block,
            reassigned,
        })
    }

    fn reassigned(&self) -> Box<[Reg]> {
        let is_parameter = |reg: &Reg| reg.index() < Reg::FIRST_LOCAL.index() + self.params.slots();
        let is_reassigned = |(reg, writes): &(&Reg, &Writes)| writes.offsets.len() + usize::from(is_parameter(reg)) > 1;
        self.writes.iter().filter(|entry| self.needs_env && is_reassigned(entry)).map(|(&reg, _)| reg).collect()
    }

    fn first_temporary(&self) -> Reg {
        Reg(Reg::FIRST_LOCAL.0.saturating_add(self.locals.len() as u16))
    }

    fn is_nested(&self) -> bool {
        matches!(self.kind, IseqKind::Block | IseqKind::Eval)
    }
}

impl<'pr> Compiler<'pr> {
    pub(super) fn program(&mut self, program: &ProgramNode<'pr>, open_to_reflection: bool) {
        self.scope.first_line = self.lines.line_at(0);
        self.adopt_facts(0);
        self.scope.needs_env = true;
        self.declare_locals(program.locals());
        if open_to_reflection && !self.scope.locals.is_empty() {
            self.runtime(None, RuntimeOp::ExposeScope, &[]);
        }
        for block in std::mem::take(&mut self.survey.begin_blocks) {
            self.statements(Some(block), None);
        }
        self.return_value_of(Some(program.statements().as_node()));
    }

    fn adopt_facts(&mut self, index: usize) {
        let facts = &self.survey.facts[index];
        self.scope.facts = Some(index);
        self.scope.reflective = facts.reflective;
        self.scope.needs_env |= facts.reflective && !self.source.prelude;
    }

    /// Compiles a child iseq, and returns its index. `node` is the scope's node, if Prism sees a scope there.
    pub(super) fn child(&mut self, kind: IseqKind, node: Option<&Node<'pr>>, body: impl FnOnce(&mut Self)) -> u32 {
        if self.enclosing.len() > MAX_SCOPE_DEPTH {
            self.fail("nesting too deep");
        }
        let position = self.position;
        let mut scope = Scope::new(kind);
        scope.transparent = node.is_none();
        self.scope.needs_env |= kind == IseqKind::Block;
        self.enclosing.push(std::mem::replace(&mut self.scope, scope));
        if let Some(node) = node {
            self.scope.span = survey::span(node.location());
            self.position = self.scope.span.0;
            self.adopt_facts(self.survey.scopes[&self.scope.span]);
        }
        self.scope.first_line = self.lines.line_at(self.position);
        body(self);
        self.position = position;
        let parent = self.enclosing.pop().expect("the parent was pushed above");
        let scope = std::mem::replace(&mut self.scope, parent);
        if self.error.is_some() {
            return 0;
        }
        self.scope.children.push(scope.finish(self.source.clone()));
        self.scope.children.len() as u32 - 1
    }

    /// Ends a body.
    pub(super) fn return_value_of(&mut self, body: Option<Node<'pr>>) {
        if !matches!(self.scope.kind, IseqKind::Block | IseqKind::Top | IseqKind::Eval) {
            self.note_entry();
        }
        let src = match body {
            Some(body) => {
                let src = self.value(&body);
                self.position = body.location().end().saturating_sub(1);
                src
            }
            None => self.immediate(Immediate::Nil),
        };
        let src = match self.scope.has_return {
            true => self.emit_value(|dst| Insn::NewArray { dst, items: [src].into() }),
            false => src,
        };
        self.move_to_end();
        self.emit(Insn::Return { src });
    }

    /// A body is left at its `end`.
    pub(super) fn move_to_end(&mut self) {
        self.position = self.position.max(self.scope.span.1.saturating_sub(1));
    }

    /// Adds a local. All are declared before the first temporary is taken.
    pub(super) fn declare(&mut self, name: Option<&[u8]>) -> Reg {
        let reg = self.temporary();
        let id = name.map(|name| self.intern(name));
        self.scope.locals.push(id);
        if let (Some(name), Some(id)) = (name, id) {
            self.scope.slots.entry(id).or_insert(reg);
            if let Some(writes) = self.scope.facts.and_then(|index| self.survey.facts[index].writes.get(name)) {
                self.scope.writes.insert(reg, writes.clone());
            }
        }
        reg
    }

    /// Declares those of Prism's locals that are not parameters.
    pub(super) fn declare_locals(&mut self, names: ConstantList<'pr>) {
        for name in &names {
            let name = name.as_slice();
            if name != b"..." && !self.scope.slots.contains_key(&self.intern(name)) {
                self.declare(Some(name));
            }
        }
    }

    pub(super) fn temporary(&mut self) -> Reg {
        let reg = Reg(self.scope.next_register);
        match Some(reg.0 + 1).filter(|&next| next <= Reg::LIMIT) {
            Some(next) => self.scope.next_register = next,
            None => self.fail("too many local variables and temporaries"),
        }
        self.scope.register_count = self.scope.register_count.max(self.scope.next_register);
        reg
    }

    pub(super) fn is_temporary(&self, reg: Reg) -> bool {
        reg >= self.scope.first_temporary()
    }

    /// A register for an instruction's output.
    pub(super) fn target(&mut self, dst: Dst) -> Reg {
        dst.unwrap_or_else(|| self.temporary())
    }

    /// A register for intermediate results: `dst`, unless it is a local.
    pub(super) fn scratch(&mut self, dst: Dst) -> Reg {
        self.target(dst.filter(|&dst| self.is_temporary(dst)))
    }

    /// The value in `reg`, in a register that the code in `later` cannot change.
    pub(super) fn preserve(&mut self, reg: Reg, later: Option<Span>) -> Reg {
        let Some((start, end)) = later.filter(|_| reg >= Reg::FIRST_LOCAL && !self.is_temporary(reg)) else {
            return reg;
        };
        let assigned = |writes: &Writes| writes.anywhere || writes.offsets.iter().any(|at| (start..end).contains(at));
        if self.scope.reflective || self.scope.writes.get(&reg).is_some_and(assigned) {
            self.emit_value(|dst| Insn::Move { dst, src: reg })
        } else {
            reg
        }
    }

    /// The current scope and those around it, with their depths.
    fn scopes(&self) -> impl Iterator<Item = (u16, &Scope<'pr>)> {
        (0..).zip(std::iter::once(&self.scope).chain(self.enclosing.iter().rev()))
    }

    fn find_variable(&mut self, skipped: u32, slot_in: impl Fn(&Scope) -> Option<Reg>) -> Variable {
        let candidates = self.scopes().filter(|(_, scope)| !scope.transparent).skip(skipped as usize);
        let found = { candidates }.find_map(|(depth, scope)| Some(Variable { depth, slot: slot_in(scope)? }));
        found.unwrap_or_else(|| {
            self.fail("reference to an undeclared local variable");
            Variable { depth: 0, slot: Reg::SELF }
        })
    }

    /// `depth` is as Prism counts it.
    pub(super) fn variable(&mut self, name: &[u8], depth: u32) -> Variable {
        let name = self.intern(name);
        self.find_variable(depth, |scope| scope.slots.get(&name).copied())
    }

    pub(super) fn it_variable(&mut self) -> Variable {
        self.find_variable(0, |scope| scope.params.implicit_it.then_some(Reg::FIRST_LOCAL))
    }

    /// The depth and parameters of the method that the current code is in.
    pub(super) fn method_scope(&self) -> Option<(u16, &Params)> {
        let (depth, scope) = self.scopes().find(|(_, scope)| !scope.is_nested())?;
        (scope.kind == IseqKind::Method).then_some((depth, &scope.params))
    }

    /// The block of the method that the current code is in.
    pub(super) fn method_block(&mut self) -> Option<Reg> {
        let (depth, _) = self.method_scope()?;
        Some(self.variable_value(Variable { depth, slot: Reg::CONTEXT }))
    }

    pub(super) fn read_variable(&mut self, Variable { depth, slot }: Variable, dst: Dst) {
        match dst {
            Some(dst) if depth > 0 => self.emit(Insn::GetOuter { dst, depth, slot }),
            _ => self.copy(dst, slot),
        }
    }

    pub(super) fn variable_value(&mut self, Variable { depth, slot }: Variable) -> Reg {
        if depth == 0 { slot } else { self.emit_value(|dst| Insn::GetOuter { dst, depth, slot }) }
    }

    /// The value of the parameter `*`, `**` or `&`.
    pub(super) fn anonymous_parameter(&mut self, name: &[u8]) -> Reg {
        let variable = self.variable(name, 0);
        self.variable_value(variable)
    }
}
