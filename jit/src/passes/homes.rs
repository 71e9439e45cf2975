//! Gives values that side exits need a word of the frame. Values that are never needed at once share one.
//!
//! In a quickly compiled unit they all get one. In others the store has to be nearly free, so only those do that
//! outlast a loop, where they would take up a register.

use crate::ir::{Effort, End, Graph, Homes, Op, Val};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

const MOST_EXIT_STORES: usize = 3000;

/// Where a value is defined and last used, counting along `Graph::order`.
#[derive(Clone, Copy, Default)]
struct Life {
    first: u32,
    last: u32,
}

/// The life of each value, and the head and end of each loop. Every other jump goes forwards in this order.
fn measure(graph: &Graph) -> (Vec<Life>, Vec<(u32, u32)>) {
    let (mut lives, mut loops) = (vec![Life::default(); graph.nodes.len()], Vec::new());
    let (mut starts, mut now) = (vec![None; graph.blocks.len()], 0);
    for id in &graph.order {
        let block = &graph.blocks[id.index()];
        now += 1;
        starts[id.index()] = Some(now);
        block.params.iter().for_each(|param| lives[param.index()] = Life { first: now, last: now });
        for &value in &block.nodes {
            now += 1;
            graph.inputs(value).for_each(|input| lives[input.index()].last = now);
            lives[value.index()] = Life { first: now, last: now };
        }
        now += 1;
        graph.end_inputs(&block.end).iter().for_each(|input| lives[input.index()].last = now);
        if let End::Jump(target, _) = block.end {
            loops.extend(starts[target.index()].map(|head| (head, now)));
        }
    }
    (lives, loops)
}

/// The results of calls that only one exit needs, and that are used up by the next call or the end of their block.
fn passing_results(graph: &Graph, lives: &[Life], exit_uses: &[u32]) -> foldhash::HashSet<Val> {
    let mut found = foldhash::HashSet::default();
    for block in &graph.blocks {
        let mut limit = block.nodes.last().map_or(0, |last| lives[last.index()].first + 1);
        for &call in block.nodes.iter().rev().filter(|&&value| matches!(graph[value].op, Op::Call(_))) {
            let Life { first, last } = lives[call.index()];
            found.extend((last <= limit && exit_uses[call.index()] == 1).then_some(call));
            limit = first;
        }
    }
    found
}

/// Whether most of the code would be side exits storing their values, as in a generated lexer with scores of locals.
fn has_heavy_exits(graph: &Graph) -> bool {
    let stores: usize = graph.snapshots.iter().map(Vec::len).sum();
    stores > MOST_EXIT_STORES.max(graph.nodes.len() / 2)
}

pub fn assign(graph: &mut Graph) {
    let is_complete = graph.effort == Effort::Quick || has_heavy_exits(graph);
    let (lives, loops) = measure(graph);
    let mut exit_uses = vec![0; graph.nodes.len()];
    graph.exits_taken().flat_map(|exit| graph.exit_values(exit)).for_each(|value| exit_uses[value.index()] += 1);
    let mut needed: Vec<Val> = (0..).map(Val).zip(&exit_uses).filter(|it| *it.1 > 0).map(|it| it.0).collect();
    needed.sort_unstable_by_key(|&value| (lives[value.index()].first, value));

    let mut homes = Homes { slots: vec![None; graph.nodes.len()], is_complete, ..Homes::default() };
    let mut taken = BinaryHeap::new();
    for value in needed {
        let Life { first, mut last } = lives[value.index()];
        // What a loop uses from outside must last through all of it.
        while let Some(&(_, end)) = loops.iter().find(|&&(head, end)| first < head && (head..end).contains(&last)) {
            last = end;
        }
        let outlasts_loop = || loops.iter().any(|&(head, end)| first < head && end <= last);
        if !is_complete && (graph.constant(value).is_some() || !outlasts_loop()) {
            continue;
        }
        let slot = match taken.peek() {
            Some(&Reverse((freed_after, slot))) if freed_after < first => {
                taken.pop();
                slot
            }
            _ => {
                homes.count += 1;
                homes.count - 1
            }
        };
        taken.push(Reverse((last, slot)));
        homes.slots[value.index()] = Some(slot);
    }
    if is_complete {
        homes.passing = passing_results(graph, &lives, &exit_uses);
    }
    graph.homes = homes;
}
