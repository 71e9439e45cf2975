//! An innermost loop that counts to a small bound is soon over, so it need not poll for interrupts.

use crate::ir::{BlockId, End, Graph, IntOp, Op, Reason, Val};

const MOST_TURNS: i64 = 4096;

/// Whether `next`, which a back edge passes to `counter`, is larger than it, and keeps it within a small range.
fn counts_up(graph: &Graph, counter: Val, next: Val) -> bool {
    let (Op::Int(IntOp::Add), &[before, step]) = (graph[next].op, &graph[next].args[..]) else { return false };
    let rises = before == counter && graph.constant(step).is_some_and(|step| step as i64 > 0);
    rises && graph[next].ty.max.saturating_sub(graph[counter].ty.min) <= MOST_TURNS
}

pub fn remove_from_short_loops(graph: &mut Graph) {
    let mut is_passed = vec![false; graph.blocks.len()];
    let mut back_edges: Vec<(BlockId, BlockId, &[Val])> = Vec::new();
    for &id in &graph.order {
        is_passed[id.index()] = true;
        if let End::Jump(head, args) = &graph.blocks[id.index()].end
            && is_passed[head.index()]
        {
            back_edges.push((*head, id, args));
        }
    }
    let is_short = |head: BlockId| {
        let own = || back_edges.iter().filter(move |edge| edge.0 == head);
        let end = own().map(|edge| edge.1).max().unwrap_or(head);
        let mut counters = graph.blocks[head.index()].params.iter().enumerate();
        back_edges.iter().all(|edge| !(head < edge.0 && edge.0 <= end))
            && counters.any(|(at, &counter)| own().all(|edge| counts_up(graph, counter, edge.2[at])))
    };
    let short: Vec<BlockId> = back_edges.iter().map(|edge| edge.0).filter(|&head| is_short(head)).collect();
    let (nodes, exits) = (&graph.nodes, &graph.exits);
    let is_poll = |op| matches!(op, Op::Guard(exit) if exits[exit.index()].reason == Reason::Interrupt);
    for head in short {
        graph.blocks[head.index()].nodes.retain(|value| !is_poll(nodes[value.index()].op));
    }
}
