//! Which methods can wait to be compiled: those whose text means the same on its own, and needs no check now.

use super::{Compiler, Dst, Reg, RuntimeOp};
use crate::{DeferredMethod, Id};
use ruby_prism::*;
use std::rc::Rc;

/// This bounds the depth of the walk. Longer methods are rare, and may be past a limit that is to be reported at once.
const LONGEST: usize = 16 << 10;

/// What has to be known of a method before it is compiled.
#[derive(Clone, Default)]
pub struct Outline<'pr> {
    assigned: Vec<&'pr [u8]>,
    /// An invalid pattern is a syntax error of its file.
    has_regexp: bool,
}

impl<'pr> Outline<'pr> {
    /// `None` if the method has to be compiled now. `text` is that of the whole source.
    pub fn of(node: &DefNode<'pr>, text: &[u8]) -> Option<Outline<'pr>> {
        let (start, end) = (node.location().start() as usize, node.location().end() as usize);
        let ends_in_heredoc_line = |end: usize| {
            let before = &text[end.saturating_sub(LONGEST)..end];
            let line = before.rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
            line.len() == LONGEST || line.windows(2).any(|pair| pair == b"<<")
        };
        let has_plain_receiver = node
            .receiver()
            .is_none_or(|receiver| matches!(receiver, Node::SelfNode { .. } | Node::ConstantReadNode { .. }));
        if end - start > LONGEST || !has_plain_receiver || ends_in_heredoc_line(start) || ends_in_heredoc_line(end) {
            return None;
        }
        let mut outline = Outline::default();
        visit_def_node(&mut outline, node);
        (!outline.has_regexp).then_some(outline)
    }
}

macro_rules! note_assignments {
    ($($visit:ident: $type:ident),* $(,)?) => {
        $(fn $visit(&mut self, node: &$type<'pr>) {
            self.assigned.push(node.name().as_slice());
            $visit(self, node);
        })*
    };
}

impl<'pr> Visit<'pr> for Outline<'pr> {
    note_assignments! {
        visit_instance_variable_write_node: InstanceVariableWriteNode,
        visit_instance_variable_target_node: InstanceVariableTargetNode,
        visit_instance_variable_and_write_node: InstanceVariableAndWriteNode,
        visit_instance_variable_or_write_node: InstanceVariableOrWriteNode,
        visit_instance_variable_operator_write_node: InstanceVariableOperatorWriteNode,
    }

    fn visit_regular_expression_node(&mut self, _: &RegularExpressionNode<'pr>) {
        self.has_regexp = true;
    }

    fn visit_match_last_line_node(&mut self, _: &MatchLastLineNode<'pr>) {
        self.has_regexp = true;
    }
}

impl<'pr> Compiler<'pr> {
    pub(super) fn defer(&mut self, node: &DefNode<'pr>, name: Id, outline: Outline, object: Option<Reg>, dst: Dst) {
        let method = DeferredMethod {
            name,
            source: self.source.clone(),
            line: self.lines.line_at(node.location().start()),
            text: node.location().as_slice().into(),
            frozen_string_literal: self.frozen_string_literal,
            assigned: outline.assigned.iter().map(|name| self.intern(name)).collect::<Box<[Id]>>(),
            iseq: Default::default(),
        };
        let op = RuntimeOp::DefineDeferred { name, index: self.scope.deferred.len() as u32 };
        self.scope.deferred.push(Rc::new(method));
        self.runtime(dst, op, object.as_slice());
    }
}
