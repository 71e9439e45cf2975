//! A unit that calls no Ruby code cannot recurse, so it needs no stack check.

use crate::ir::{Callee, Graph, Op, Reason};

pub fn remove_if_unneeded(graph: &mut Graph) {
    if graph.calls.iter().all(|call| matches!(call.callee, Callee::Pure(_) | Callee::Leaf(_))) {
        let (nodes, exits) = (&graph.nodes, &graph.exits);
        let is_check = |op| matches!(op, Op::Guard(exit) if exits[exit.index()].reason == Reason::StackCheck);
        graph.blocks[0].nodes.retain(|value| !is_check(nodes[value.index()].op));
    }
}
