//! Checks that a graph is well formed.

use super::{BlockId, End, Graph, Op, Repr, Val};

/// The immediate dominator of each block, worked out from the edges alone.
fn immediate_dominators(graph: &Graph) -> Vec<Option<BlockId>> {
    let mut position = vec![0; graph.blocks.len()];
    graph.order.iter().enumerate().for_each(|(index, block)| position[block.index()] = index);
    let mut parents = vec![None; graph.blocks.len()];
    for &block in &graph.order {
        // An edge to an earlier block closes a loop, and changes no dominator.
        for next in graph.blocks[block.index()]
            .end
            .successors()
            .into_iter()
            .filter(|next| position[next.index()] > position[block.index()])
        {
            let (mut first, mut second) = (block, parents[next.index()].unwrap_or(block));
            while first != second {
                let later = if position[first.index()] > position[second.index()] { &mut first } else { &mut second };
                *later = parents[later.index()].unwrap_or(graph.order[0]);
            }
            parents[next.index()] = Some(first);
        }
    }
    parents
}

/// Names the first fault: an open block, a value used where it is not defined, or a mismatch of representations.
pub fn verify(graph: &Graph) -> Result<(), String> {
    let parents = immediate_dominators(graph);
    let mut defined = vec![false; graph.nodes.len()];
    // By block: the latest one in the order that it dominates.
    let mut dominated = vec![None; graph.blocks.len()];
    for &id in &graph.order {
        let block = &graph.blocks[id.index()];
        for above in std::iter::successors(Some(id), |block| parents[block.index()]) {
            dominated[above.index()] = Some(id);
        }
        let check = |defined: &[bool], input: Val| {
            let reaches = dominated[graph[input].block.index()] == Some(id);
            let is_usable = (defined[input.index()] && reaches) || graph.constant(input).is_some();
            if is_usable { Ok(()) } else { Err(format!("{input} is used in {id}, where it is not defined")) }
        };
        block.params.iter().for_each(|param| defined[param.index()] = true);
        for &value in &block.nodes {
            graph.inputs(value).try_for_each(|input| check(&defined, input))?;
            let node = &graph[value];
            if matches!(node.op, Op::Guard(_) | Op::Not | Op::Select) && graph[node.args[0]].repr != Repr::Bool {
                return Err(format!("{value} needs a condition"));
            }
            defined[value.index()] = true;
        }
        graph.end_inputs(&block.end).iter().try_for_each(|&input| check(&defined, input))?;
        let reprs = |values: &[Val]| values.iter().map(|&value| graph[value].repr).collect::<Vec<_>>();
        match &block.end {
            End::Open => return Err(format!("{id} has no end")),
            End::Jump(target, args) if reprs(args) != reprs(&graph.blocks[target.index()].params) => {
                return Err(format!("{id} passes the wrong arguments to {target}"));
            }
            _ => {}
        }
    }
    Ok(())
}
