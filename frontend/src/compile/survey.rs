//! A walk ahead of compilation, for facts about a scope that depend on code not yet reached.

use super::deferring::Outline;
use crate::stack::StackLimit;
use foldhash::HashMap;
use ruby_prism::*;

/// The start and end offsets of some source text.
pub type Span = (u32, u32);

pub fn span(location: Location) -> Span {
    (location.start(), location.end())
}

/// Where a local is assigned.
#[derive(Clone, Default)]
pub struct Writes {
    pub offsets: Vec<u32>,
    /// Also by code that may run at any call, or that lies outside its expression's text (a heredoc).
    pub anywhere: bool,
}

#[derive(Default)]
pub struct Facts<'pr> {
    pub writes: HashMap<&'pr [u8], Writes>,
    /// This scope or a block in it may hand out its binding.
    pub reflective: bool,
}

struct OpenScope {
    index: usize,
    /// The index of the nearest scope that is no block.
    owner: usize,
    /// How many loops, interpolations and the like are open whose assignments count as `anywhere`.
    detached: u32,
}

pub struct Survey<'pr> {
    /// The program's come first.
    pub facts: Vec<Facts<'pr>>,
    pub scopes: HashMap<Span, usize>,
    pub begin_blocks: Vec<StatementsNode<'pr>>,
    /// The methods that are not compiled now, by their offsets.
    pub deferred: HashMap<u32, Outline<'pr>>,
    /// The source's text, wherever methods may be deferred: outside all methods and blocks.
    deferrable: Option<&'pr [u8]>,
    pub too_deep: bool,
    open: Vec<OpenScope>,
    limit: StackLimit,
}

/// A guess, which only saves work: a frame that is reflected on under another name gets its environment then.
fn is_reflective(name: &[u8]) -> bool {
    matches!(name, b"binding" | b"eval" | b"local_variables" | b"irb")
}

impl<'pr> Survey<'pr> {
    pub fn new(program: &ProgramNode<'pr>, deferrable: Option<&'pr [u8]>, limit: StackLimit) -> Survey<'pr> {
        let mut survey = Survey {
            facts: vec![Facts::default()],
            scopes: HashMap::default(),
            begin_blocks: Vec::new(),
            deferred: HashMap::default(),
            deferrable,
            too_deep: false,
            open: vec![OpenScope { index: 0, owner: 0, detached: 0 }],
            limit,
        };
        survey.visit_program_node(program);
        survey
    }

    fn current(&mut self) -> &mut OpenScope {
        self.open.last_mut().expect("the program's scope stays open")
    }

    fn visit_all<const N: usize>(&mut self, nodes: [Option<Node<'pr>>; N]) {
        nodes.iter().flatten().for_each(|node| self.visit(node));
    }

    fn scope(&mut self, location: Location, nested: bool, parts: [Option<Node<'pr>>; 2]) {
        let index = self.facts.len();
        let owner = if nested { self.current().owner } else { index };
        self.facts.push(Facts::default());
        self.scopes.insert(span(location), index);
        self.open.push(OpenScope { index, owner, detached: 0 });
        self.visit_all(parts);
        self.open.pop();
    }

    /// The scope of a method or block.
    fn callable(&mut self, location: Location, nested: bool, parts: [Option<Node<'pr>>; 2]) {
        let deferrable = self.deferrable.take();
        self.scope(location, nested, parts);
        self.deferrable = deferrable;
    }

    fn detached(&mut self, walk: impl FnOnce(&mut Self)) {
        self.current().detached += 1;
        walk(self);
        self.current().detached -= 1;
    }

    fn note_reflection(&mut self) {
        let owner = self.current().owner;
        for scope in self.open.iter().rev().take_while(|scope| scope.owner == owner) {
            self.facts[scope.index].reflective = true;
        }
    }

    fn note_write(&mut self, name: ConstantId<'pr>, depth: u32, location: Location) {
        if let Some(scope) = self.open.iter().rev().nth(depth as usize) {
            let writes = self.facts[scope.index].writes.entry(name.as_slice()).or_default();
            writes.anywhere |= depth > 0 || scope.detached > 0;
            writes.offsets.push(location.start());
        }
    }

    fn note_call(&mut self, call: &CallNode<'pr>) {
        let arguments = call.arguments().is_some();
        match call.name().as_slice() {
            name if is_reflective(name) => self.note_reflection(),
            b"instance_eval" | b"class_eval" | b"module_eval" if arguments => self.note_reflection(),
            _ => {}
        }
    }
}

/// Defines visitors that run a statement and then walk the children, if the stack allows.
macro_rules! visitors {
    (|$this:ident, $node:ident| $action:expr; $($visit:ident: $type:ident),* $(,)?) => {
        $(fn $visit(&mut self, $node: &$type<'pr>) {
            let $this = self;
            $action;
            $this.too_deep |= $this.limit.is_exceeded();
            if !$this.too_deep {
                $visit($this, $node);
            }
        })*
    };
}

impl<'pr> Visit<'pr> for Survey<'pr> {
    // The parser builds chains of these in a loop, so its own depth limit does not bound them.
    visitors! { |this, node| {};
        visit_and_node: AndNode, visit_or_node: OrNode, visit_if_node: IfNode, visit_unless_node: UnlessNode,
        visit_while_node: WhileNode, visit_until_node: UntilNode, visit_rescue_node: RescueNode,
        visit_rescue_modifier_node: RescueModifierNode, visit_constant_path_node: ConstantPathNode,
        visit_alternation_pattern_node: AlternationPatternNode, visit_capture_pattern_node: CapturePatternNode,
        visit_multi_target_node: MultiTargetNode, visit_range_node: RangeNode, visit_match_write_node: MatchWriteNode,
        visit_flip_flop_node: FlipFlopNode,
    }
    visitors! { |this, node| this.note_call(node); visit_call_node: CallNode }
    visitors! { |this, node| this.note_write(node.name(), node.depth(), node.location());
        visit_local_variable_write_node: LocalVariableWriteNode,
        visit_local_variable_target_node: LocalVariableTargetNode,
        visit_local_variable_and_write_node: LocalVariableAndWriteNode,
        visit_local_variable_or_write_node: LocalVariableOrWriteNode,
        visit_local_variable_operator_write_node: LocalVariableOperatorWriteNode,
    }

    fn visit_symbol_node(&mut self, node: &SymbolNode<'pr>) {
        if is_reflective(node.unescaped()) {
            self.note_reflection();
        }
    }

    fn visit_pre_execution_node(&mut self, node: &PreExecutionNode<'pr>) {
        visit_pre_execution_node(self, node);
        self.begin_blocks.extend(node.statements());
    }

    fn visit_post_execution_node(&mut self, node: &PostExecutionNode<'pr>) {
        self.detached(|this| visit_post_execution_node(this, node));
    }

    fn visit_for_node(&mut self, node: &ForNode<'pr>) {
        self.detached(|this| visit_for_node(this, node));
    }

    fn visit_embedded_statements_node(&mut self, node: &EmbeddedStatementsNode<'pr>) {
        self.detached(|this| visit_embedded_statements_node(this, node));
    }

    fn visit_block_node(&mut self, node: &BlockNode<'pr>) {
        self.callable(node.location(), true, [node.parameters(), node.body()]);
    }

    fn visit_lambda_node(&mut self, node: &LambdaNode<'pr>) {
        self.callable(node.location(), true, [node.parameters(), node.body()]);
    }

    fn visit_def_node(&mut self, node: &DefNode<'pr>) {
        self.visit_all([node.receiver()]);
        match self.deferrable.and_then(|text| Outline::of(node, text)) {
            Some(outline) => _ = self.deferred.insert(node.location().start(), outline),
            None => self.callable(node.location(), false, [node.parameters().map(|list| list.as_node()), node.body()]),
        }
    }

    fn visit_class_node(&mut self, node: &ClassNode<'pr>) {
        self.visit_all([Some(node.constant_path()), node.superclass()]);
        self.scope(node.location(), false, [None, node.body()]);
    }

    fn visit_module_node(&mut self, node: &ModuleNode<'pr>) {
        self.visit(&node.constant_path());
        self.scope(node.location(), false, [None, node.body()]);
    }

    fn visit_singleton_class_node(&mut self, node: &SingletonClassNode<'pr>) {
        self.visit(&node.expression());
        self.scope(node.location(), false, [None, node.body()]);
    }
}
