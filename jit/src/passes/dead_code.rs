//! Removes the nodes and block parameters that nothing with an effect depends on.

use crate::ir::{Callee, End, ExitId, Graph, Node, Op, Type, Val};
use tancho_vm::Value;

fn has_effect(graph: &Graph, op: Op) -> bool {
    match op {
        Op::Call(call) => !matches!(graph.calls[call.index()].callee, Callee::Pure(_) | Callee::Deferred(_)),
        // Later nodes rely on what a check has shown, even if they do not use its result.
        _ => op.exit().is_some() || matches!(op, Op::Store(..) | Op::Barrier),
    }
}

/// A side exit makes a deferred Integer itself, unless the code has made it anyway.
fn needed_by(graph: &Graph, exit: ExitId) -> impl Iterator<Item = Val> {
    graph.exit_values(exit).iter().copied().filter(|&value| !graph.is_deferred(value))
}

/// Hands over `UNDEF` in place of the deferred Integers that are not made.
fn mark_unmade(graph: &mut Graph, live: &[bool]) {
    let mut snapshots = std::mem::take(&mut graph.snapshots);
    let mut undefined = None;
    for value in snapshots.iter_mut().flatten() {
        if graph.is_deferred(*value) && !live[value.index()] {
            *value = *undefined.get_or_insert_with(|| {
                let (op, ty) = (Op::Const(Value::UNDEF.bits()), Type::of_value(Value::UNDEF));
                graph.nodes.push(Node { op, args: Default::default(), ty, ..graph[*value] });
                Val(graph.nodes.len() as u32 - 1)
            });
        }
    }
    graph.snapshots = snapshots;
}

fn find_live(graph: &Graph) -> Vec<bool> {
    let mut incoming: Vec<Vec<&[Val]>> = vec![Vec::new(); graph.blocks.len()];
    let mut pending: Vec<Val> = Vec::new();
    for block in &graph.blocks {
        pending.extend(block.nodes.iter().filter(|&&value| has_effect(graph, graph[value].op)));
        match &block.end {
            End::Jump(target, args) => incoming[target.index()].push(args),
            End::Exit(exit) => pending.extend(needed_by(graph, *exit)),
            end => pending.extend(graph.end_inputs(end)),
        }
    }
    let mut live = vec![false; graph.nodes.len()];
    while let Some(value) = pending.pop() {
        if std::mem::replace(&mut live[value.index()], true) {
            continue;
        }
        pending.extend(&graph[value].args);
        pending.extend(graph[value].op.exit().into_iter().flat_map(|exit| needed_by(graph, exit)));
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
    mark_unmade(graph, &live);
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
