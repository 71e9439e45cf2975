//! The arguments of a call.

use super::collection::is_splat;
use super::expression::{after, effects, effects_of_all, is_inert, join};
use super::*;
use ruby_prism::{ArgumentsNode, BlockArgumentNode};

/// Longer lists are passed in an Array or a Hash.
const MAX_SEPARATE: usize = 128;

/// The evaluated arguments, as in `Call`.
#[derive(Clone, Default)]
pub struct Arguments {
    pub values: Vec<Reg>,
    pub splat: bool,
    pub keywords: Vec<Id>,
    pub keyword_splat: bool,
    pub block: Option<Reg>,
    /// The block is a literal that contains `break`.
    pub may_break: bool,
}

impl Arguments {
    pub fn of(values: &[Reg]) -> Arguments {
        Arguments { values: values.to_vec(), ..Arguments::default() }
    }

    pub fn is_plain(&self) -> bool {
        !self.splat && !self.keyword_splat && self.keywords.is_empty() && self.block.is_none()
    }
}

pub fn argument_nodes<'pr>(list: Option<ArgumentsNode<'pr>>) -> Vec<Node<'pr>> {
    list.map(|list| nodes(list.arguments())).unwrap_or_default()
}

pub fn block_effects(block: Option<&Node>) -> Option<Span> {
    effects(&block?.as_block_argument_node()?.expression()?)
}

/// Whether evaluating keywords could change an Array that was splatted before them.
fn keywords_run_code(elements: &[Node]) -> bool {
    !elements.iter().all(|element| {
        match_node! { element;
            as_assoc_node(pair) => is_inert(&pair.key()) && is_inert(&unwrap_parentheses(&pair.value())),
            as_assoc_splat_node(splat) => splat.value().as_ref().is_none_or(is_inert),
            _ => false,
        }
    })
}

impl<'pr> Compiler<'pr> {
    /// Evaluates a list and a block. The code in `later` runs before they are used.
    pub(super) fn arguments(&mut self, list: &[Node<'pr>], block: Option<Node<'pr>>, later: Option<Span>) -> Arguments {
        let later = join(block_effects(block.as_ref()), later);
        let keywords = list.last().and_then(Node::as_keyword_hash_node).map(|hash| nodes(hash.elements()));
        let positional = &list[..list.len() - keywords.is_some() as usize];
        let splat_index = positional.iter().position(is_splat).or((positional.len() > MAX_SEPARATE).then_some(0));
        let (leading, spread) = positional.split_at(splat_index.unwrap_or(positional.len()));

        let values = self.operands(leading, join(effects_of_all(&list[leading.len()..]), later));
        let mut arguments = Arguments { values, splat: !spread.is_empty(), ..Arguments::default() };
        match spread {
            [] => {}
            [Node::ForwardingArgumentsNode { .. }] => arguments.values.push(self.anonymous_parameter(b"*")),
            [splat] if is_splat(splat) && later.is_none() && !keywords.as_deref().is_some_and(keywords_run_code) => {
                arguments.values.push(self.splatted(splat.as_splat_node()));
            }
            _ => {
                let array = self.temporary();
                self.with_temporaries(|this| this.array(spread, Some(array)));
                arguments.values.push(array);
            }
        }
        if let Some(Node::ForwardingArgumentsNode { .. }) = list.last() {
            arguments.values.push(self.anonymous_parameter(b"**"));
            arguments.keyword_splat = true;
            arguments.block = Some(self.anonymous_parameter(b"&"));
        }
        if let Some(elements) = keywords {
            self.keyword_arguments(&elements, later, &mut arguments);
        }
        if let Some(block) = block {
            self.block_operand(&block, &mut arguments);
        }
        arguments
    }

    /// The names of keywords that are all distinct literal symbols.
    fn keyword_names(&self, elements: &[Node<'pr>]) -> Option<Vec<Id>> {
        let mut names = Vec::new();
        for element in elements {
            let name = self.symbol(&element.as_assoc_node()?.key().as_symbol_node()?);
            if names.contains(&name) || names.len() == MAX_SEPARATE {
                return None;
            }
            names.push(name);
        }
        Some(names)
    }

    fn keyword_arguments(&mut self, elements: &[Node<'pr>], later: Option<Span>, arguments: &mut Arguments) {
        if let Some(names) = self.keyword_names(elements) {
            let values: Vec<_> = elements.iter().filter_map(Node::as_assoc_node).map(|pair| pair.value()).collect();
            arguments.values.extend(self.operands(&values, later));
            arguments.keywords = names;
            return;
        }
        let hash = self.temporary();
        self.with_temporaries(|this| match elements[0].as_assoc_splat_node() {
            Some(splat) if elements.len() == 1 && after(&elements[0], later).is_none() => {
                let value = this.double_splatted(&splat);
                this.runtime(Some(hash), RuntimeOp::ToHash, &[value]);
            }
            _ => this.hash(elements, Some(hash)),
        });
        arguments.values.push(hash);
        arguments.keyword_splat = true;
    }

    pub(super) fn block_operand(&mut self, block: &Node<'pr>, arguments: &mut Arguments) {
        match_node! { block;
            as_block_node(literal) => {
                let (child, may_break) = self.block(block, literal.locals(), literal.parameters(), literal.body());
                arguments.block = Some(self.emit_value(|dst| Insn::NewBlock { dst, child, lambda: false }));
                arguments.may_break = may_break;
            },
            as_block_argument_node(argument) => arguments.block = Some(self.block_argument(&argument)),
            _ => self.unsupported(block),
        }
    }

    fn block_argument(&mut self, argument: &BlockArgumentNode<'pr>) -> Reg {
        let Some(expression) = argument.expression() else {
            return self.anonymous_parameter(b"&");
        };
        let dst = self.temporary();
        let src = match expression.as_symbol_node().filter(|_| self.source.is_closed) {
            Some(symbol) => self.immediate(Immediate::Symbol(self.symbol(&symbol).closed())),
            None => self.value_near(&expression, Some(dst)),
        };
        self.emit(Insn::ToProc { dst, src });
        dst
    }

    /// Adds the assigned value to the arguments of a setter, which has no keywords.
    pub(super) fn with_assigned_value(&mut self, mut arguments: Arguments, value: Reg) -> Arguments {
        match arguments.values.last_mut() {
            Some(array) if arguments.splat => {
                *array = self.runtime_value(RuntimeOp::ArrayCopy, &[*array]);
                self.runtime(Some(*array), RuntimeOp::ArrayPush, &[*array, value]);
            }
            _ => arguments.values.push(value),
        }
        arguments
    }
}
