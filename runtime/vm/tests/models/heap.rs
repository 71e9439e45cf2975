//! A graph of objects of all sizes against a graph of numbers. Whatever can be reached keeps its contents.

use proptest::prelude::*;
use std::collections::HashSet;
use std::sync::Mutex;
use tancho_vm::{Array, Gc, Str, heap, trace_fields};

const ROOTS: usize = 6;

/// By node: whether its destructor has run.
static IS_DROPPED: Mutex<Vec<bool>> = Mutex::new(Vec::new());

struct Node {
    number: usize,
    payload: Str,
    edges: Array,
}

trace_fields!(Node { payload, edges });

impl Drop for Node {
    fn drop(&mut self) {
        let was_dropped = std::mem::replace(&mut IS_DROPPED.lock().unwrap()[self.number], true);
        assert!(!was_dropped, "a destructor ran twice");
    }
}

#[derive(Clone, Debug)]
pub enum Operation {
    /// A new node for a root, with a payload of this size.
    Allocate(usize, usize),
    Link(usize, usize),
    Unlink(usize),
    /// Moves a root along its last edge.
    Follow(usize),
    Repaint(usize, usize),
    Collect {
        full: bool,
    },
}

pub fn operation() -> impl Strategy<Value = Operation> {
    use Operation::*;
    let (root, size) =
        (|| 0..ROOTS, || prop_oneof![8 => 0..300usize, 2 => 300..17_000usize, 1 => 17_000..100_000usize]);
    prop_oneof![
        8 => (root(), size()).prop_map(|(root, size)| Allocate(root, size)),
        8 => (root(), root()).prop_map(|(from, to)| Link(from, to)),
        2 => root().prop_map(Unlink),
        3 => root().prop_map(Follow),
        3 => (root(), size()).prop_map(|(root, size)| Repaint(root, size)),
        2 => prop::bool::weighted(0.2).prop_map(|full| Collect { full }),
    ]
}

/// The size of a node's payload, and the numbers of the nodes that it leads to.
type Expected = std::collections::HashMap<usize, (usize, Vec<usize>)>;

fn payload(number: usize, size: usize) -> Str {
    Str::binary(&vec![number as u8; size])
}

fn new_node(expected: &mut Expected, size: usize) -> Gc<Node> {
    let number = IS_DROPPED.lock().map(|mut all| (all.len(), all.push(false))).unwrap().0;
    expected.insert(number, (size, Vec::new()));
    Gc::internal(Node { number, payload: payload(number, size), edges: Array::new() })
}

fn compare(roots: Array, expected: &Expected) {
    let nodes = |list: Array| list.iter().map(|node| node.cast::<Gc<Node>>().unwrap());
    let (mut pending, mut seen): (Vec<_>, _) = (nodes(roots).collect(), HashSet::new());
    while let Some(node) = pending.pop() {
        if seen.insert(node.number) {
            let (size, edges) = &expected[&node.number];
            assert!(!IS_DROPPED.lock().unwrap()[node.number], "a reachable node was dropped");
            assert!(node.payload.len() == *size && node.payload.bytes().iter().all(|&byte| byte == node.number as u8));
            assert_eq!(&nodes(node.edges).map(|next| next.number).collect::<Vec<_>>(), edges);
            pending.extend(nodes(node.edges));
        }
    }
}

pub fn model(operations: &[Operation]) {
    let mut expected = Expected::new();
    let roots: Array = (0..ROOTS).map(|_| new_node(&mut expected, 1)).collect();
    let node = |root: usize| roots.get(root).unwrap().cast::<Gc<Node>>().unwrap();
    for operation in operations {
        match *operation {
            Operation::Allocate(root, size) => roots.set(root, new_node(&mut expected, size)),
            Operation::Link(from, to) => {
                node(from).edges.push(node(to));
                expected.get_mut(&node(from).number).unwrap().1.push(node(to).number);
            }
            Operation::Unlink(root) => {
                node(root).edges.pop();
                expected.get_mut(&node(root).number).unwrap().1.pop();
            }
            Operation::Follow(root) => {
                node(root).edges.as_slice().last().into_iter().for_each(|&next| roots.set(root, next))
            }
            Operation::Repaint(root, size) => {
                let fresh = payload(node(root).number, size);
                node(root).edit().payload = fresh;
                expected.get_mut(&node(root).number).unwrap().0 = size;
            }
            Operation::Collect { full } => {
                heap::collect(full);
                compare(roots, &expected);
            }
        }
    }
    compare(roots, &expected);
}

/// A stale word on the stack may keep a few nodes.
pub fn check_that_garbage_was_dropped() -> Result<(), String> {
    heap::collect(true);
    let all = IS_DROPPED.lock().unwrap();
    let kept = all.iter().filter(|&&is_dropped| !is_dropped).count();
    if kept < all.len() / 20 { Ok(()) } else { Err(format!("{kept} of {} nodes are still alive", all.len())) }
}
