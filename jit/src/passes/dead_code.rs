//! Removes the nodes and block parameters that nothing with an effect depends on.

use crate::ir::{Callee, End, Graph, Op, Val};

fn has_effect(graph: &Graph, op: Op) -> bool {
    match op {
        Op::Call(call) => !matches!(graph.calls[call.index()].callee, Callee::Pure(_)),
        // Later nodes rely on what a check has shown, even if they do not use its result.
        _ => op.exit().is_some() || matches!(op, Op::Store(..) | Op::Barrier),
    }
}

fn find_live(graph: &Graph) -> Vec<bool> {
    let mut incoming: Vec<Vec<&[Val]>> = vec![Vec::new(); graph.blocks.len()];
    let mut pending: Vec<Val> = Vec::new();
    for block in &graph.blocks {
        pending.extend(block.nodes.iter().filter(|&&value| has_effect(graph, graph[value].op)));
        match &block.end {
            End::Jump(target, args) => incoming[target.index()].push(args),
            end => pending.extend(graph.end_inputs(end)),
        }
    }
    let mut live = vec![false; graph.nodes.len()];
    while let Some(value) = pending.pop() {
        if std::mem::replace(&mut live[value.index()], true) {
            continue;
        }
        pending.extend(graph.inputs(value));
        let block = graph[value].block;
        if graph[value].op == Op::Phi
            && let Some(position) = graph.blocks[block.index()].params.iter().position(|&param| param == value)
        {
            pending.extend(incoming[block.index()].iter().map(|args| args[position]));
        }
    }
    live
}

pub fn remove(graph: &mut Graph) {
    let live = find_live(graph);
    let kept: Vec<Vec<bool>> =
        graph.blocks.iter().map(|block| block.params.iter().map(|param| live[param.index()]).collect()).collect();
    for block in &mut graph.blocks {
        block.params.retain(|param| live[param.index()]);
        block.nodes.retain(|value| live[value.index()]);
        if let End::Jump(target, args) = &mut block.end {
            let mut kept = kept[target.index()].iter();
            args.retain(|_| kept.next() == Some(&true));
        }
    }
}
