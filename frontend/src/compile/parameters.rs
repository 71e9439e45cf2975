//! Parameter lists: their layout, and the code at the start of a body that completes them.

use super::expression::is_constant;
use super::*;
use crate::Keyword;
use ruby_prism::{ConstantList, ParametersNode};

/// What is left to do once the caller has filled the slots.
#[derive(Default)]
struct Prologue<'pr> {
    defaults: Vec<(Reg, Node<'pr>)>,
    patterns: Vec<(Reg, Node<'pr>)>,
}

fn name_or<'pr>(name: Option<ConstantId<'pr>>, anonymous: &'static [u8]) -> Option<&'pr [u8]> {
    Some(name.map_or(anonymous, |name| name.as_slice()))
}

impl<'pr> Compiler<'pr> {
    /// Declares the parameters and the other locals of a method or block, and emits its prologue.
    pub(super) fn parameters(&mut self, parameters: Option<Node<'pr>>, locals: ConstantList<'pr>) {
        let mut prologue = Prologue::default();
        if let Some(node) = parameters {
            match_node! { node;
                as_parameters_node(list) => self.declare_parameters(&list, &mut prologue),
                as_block_parameters_node(block) => if let Some(list) = block.parameters() {
                    self.declare_parameters(&list, &mut prologue)
                },
                as_numbered_parameters_node(numbered) => for number in 1..=numbered.maximum() {
                    self.declare(Some(&[b'_', b'0' + number]));
                    self.scope.params.required += 1;
                },
                as_it_parameters_node(_) => {
                    self.declare(None);
                    self.scope.params.required = 1;
                    self.scope.params.implicit_it = true;
                },
                _ => self.unsupported(&node),
            }
        }
        self.declare_locals(locals);
        for (param, value) in prologue.defaults {
            let target = self.label();
            self.emit(Insn::JumpIfGiven { param, target });
            self.expression(&value, Some(param));
            self.bind(target);
        }
        for (param, pattern) in prologue.patterns {
            self.assign_target(&pattern, param);
        }
    }

    fn declare_required(&mut self, list: NodeList<'pr>, prologue: &mut Prologue<'pr>) -> u16 {
        for node in &list {
            let name = node.as_required_parameter_node().map(|parameter| parameter.name().as_slice());
            let reg = self.declare(name);
            if name.is_none() {
                prologue.patterns.push((reg, node));
            }
        }
        list.len() as u16
    }

    fn declare_parameters(&mut self, list: &ParametersNode<'pr>, prologue: &mut Prologue<'pr>) {
        self.scope.params.required = self.declare_required(list.requireds(), prologue);
        for optional in list.optionals().iter().filter_map(|node| node.as_optional_parameter_node()) {
            prologue.defaults.push((self.declare(Some(optional.name().as_slice())), optional.value()));
        }
        self.scope.params.optional = list.optionals().len() as u16;

        let forwards = matches!(list.keyword_rest(), Some(Node::ForwardingParameterNode { .. }));
        let rest = list.rest().and_then(|node| node.as_rest_parameter_node());
        self.scope.params.trailing_comma = matches!(list.rest(), Some(Node::ImplicitRestNode { .. }));
        if rest.is_some() || forwards {
            self.declare(name_or(rest.and_then(|rest| rest.name()), b"*"));
            self.scope.params.rest = true;
        }
        self.scope.params.post = self.declare_required(list.posts(), prologue);

        for keyword in list.keywords().iter().filter_map(|node| node.as_required_keyword_parameter_node()) {
            self.declare_keyword(keyword.name(), true);
        }
        for keyword in list.keywords().iter().filter_map(|node| node.as_optional_keyword_parameter_node()) {
            prologue.defaults.push((self.declare_keyword(keyword.name(), false), keyword.value()));
        }
        // Constant defaults of keywords are in place before any other is computed.
        prologue.defaults[self.scope.params.optional as usize..].sort_by_key(|(_, value)| !is_constant(value));
        let rest = list.keyword_rest().and_then(|node| node.as_keyword_rest_parameter_node());
        self.scope.params.refuses_keywords = matches!(list.keyword_rest(), Some(Node::NoKeywordsParameterNode { .. }));
        if rest.is_some() || forwards {
            self.declare(name_or(rest.and_then(|rest| rest.name()), b"**"));
            self.scope.params.keyword_rest = true;
        }

        let block = list.block().and_then(|node| node.as_block_parameter_node());
        if block.is_some() || forwards {
            self.declare(name_or(block.and_then(|block| block.name()), b"&"));
            self.scope.params.block = true;
        }
    }

    fn declare_keyword(&mut self, name: ConstantId<'pr>, required: bool) -> Reg {
        let reg = self.declare(Some(name.as_slice()));
        let name = self.id(name);
        self.scope.params.keywords.push(Keyword { name, required });
        reg
    }
}
