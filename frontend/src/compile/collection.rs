//! Array and Hash literals. Long ones are built in chunks, to bound the number of registers.

use super::expression::effects_of_all;
use super::*;
use ruby_prism::{AssocSplatNode, SplatNode};

const CHUNK: usize = 64;
/// An Array of this many immediates is data, and takes no instruction for each.
const SHORTEST_TABLE: usize = 17;

pub fn is_splat(node: &Node) -> bool {
    matches!(node, Node::SplatNode { .. } | Node::ForwardingArgumentsNode { .. })
}

/// Whether a node is keywords that vanish if their splats are empty.
fn may_vanish(node: &Node) -> bool {
    node.as_keyword_hash_node().is_some_and(|hash| hash.elements().iter().all(|pair| pair.as_assoc_node().is_none()))
}

/// Whether a node stands for exactly one item of a list.
pub fn is_single(node: &Node) -> bool {
    !is_splat(node) && !may_vanish(node)
}

/// Splits `nodes` into bounded runs of those that are `plain`, with each of the others on its own.
fn runs<'a, 'pr>(nodes: &'a [Node<'pr>], plain: fn(&Node) -> bool) -> impl Iterator<Item = &'a [Node<'pr>]> {
    nodes.chunk_by(move |a, b| plain(a) && plain(b)).flat_map(|run| run.chunks(CHUNK))
}

impl<'pr> Compiler<'pr> {
    /// The Array that a splat spreads. It is not a copy.
    pub(super) fn splatted(&mut self, splat: Option<SplatNode<'pr>>) -> Reg {
        let dst = self.temporary();
        let src = match splat.and_then(|splat| splat.expression()) {
            Some(expression) => self.value_near(&expression, Some(dst)),
            None => self.anonymous_parameter(b"*"),
        };
        self.emit(Insn::Splat { dst, src });
        dst
    }

    pub(super) fn double_splatted(&mut self, splat: &AssocSplatNode<'pr>) -> Reg {
        match splat.value() {
            Some(value) => self.value(&value),
            None => self.anonymous_parameter(b"**"),
        }
    }

    pub(super) fn array(&mut self, items: &[Node<'pr>], dst: Dst) {
        if items.len() >= SHORTEST_TABLE
            && let Some(table) = items.iter().map(|item| self.as_immediate(item)).collect()
        {
            let table = self.literal_value(Literal::Array(table));
            return self.runtime(dst, RuntimeOp::ArrayCopy, &[table]);
        } else if items.len() <= CHUNK && items.iter().all(is_single) {
            if dst.is_none() {
                return items.iter().for_each(|item| self.expression(item, None));
            }
            let items = self.operands(items, None).into();
            return self.emit_to(dst, |dst| Insn::NewArray { dst, items });
        }
        let array = self.scratch(dst);
        for (index, run) in runs(items, is_single).enumerate() {
            self.with_temporaries(|this| this.extend_array(array, run, index == 0));
        }
        self.copy(dst, array);
    }

    fn extend_array(&mut self, array: Reg, run: &[Node<'pr>], first: bool) {
        if is_splat(&run[0]) {
            let other = self.splatted(run[0].as_splat_node());
            return match first {
                true => self.runtime(Some(array), RuntimeOp::ArrayCopy, &[other]),
                false => self.runtime(Some(array), RuntimeOp::ArrayConcat, &[array, other]),
            };
        }
        let mut items = self.operands(run, None);
        if may_vanish(&run[0]) {
            if first {
                self.emit(Insn::NewArray { dst: array, items: Box::default() });
            }
            self.primitive(None, "push_keywords", &[array, items[0]]);
        } else if first {
            self.emit(Insn::NewArray { dst: array, items: items.into() });
        } else {
            items.insert(0, array);
            self.runtime(Some(array), RuntimeOp::ArrayPush, &items);
        }
    }

    pub(super) fn hash(&mut self, elements: &[Node<'pr>], dst: Dst) {
        let is_pair = |node: &Node| node.as_assoc_node().is_some();
        if elements.len() <= CHUNK && elements.iter().all(is_pair) {
            let pairs = self.pairs(elements).into();
            return self.emit_to(dst, |dst| Insn::NewHash { dst, pairs });
        }
        let hash = self.scratch(dst);
        for (index, run) in runs(elements, is_pair).enumerate() {
            self.with_temporaries(|this| this.extend_hash(hash, run, index == 0));
        }
        self.copy(dst, hash);
    }

    fn extend_hash(&mut self, hash: Reg, run: &[Node<'pr>], first: bool) {
        let mut pairs = self.pairs(run);
        if first {
            self.emit(Insn::NewHash { dst: hash, pairs: pairs.into() });
        } else if !pairs.is_empty() {
            pairs.insert(0, hash);
            self.runtime(Some(hash), RuntimeOp::HashInsert, &pairs);
        }
        if let Some(splat) = run[0].as_assoc_splat_node() {
            let other = self.double_splatted(&splat);
            self.runtime(Some(hash), RuntimeOp::HashMerge, &[hash, other]);
        }
    }

    fn pairs(&mut self, elements: &[Node<'pr>]) -> Vec<Reg> {
        let pairs = elements.iter().filter_map(Node::as_assoc_node);
        let nodes: Vec<_> = pairs.flat_map(|pair| [pair.key(), pair.value()]).collect();
        let later = effects_of_all(&nodes);
        nodes.chunks(2).flat_map(|pair| [self.shared_operand(&pair[0], later), self.operand(&pair[1], later)]).collect()
    }
}
