//! Adding nodes: constants, value numbering, types, and changes of representation.

use super::Builder;
use crate::ir::{Block, BlockId, Call, CallId, Callee, End, IntOp, Kinds, Node, Op, Repr, Type, Val};
use std::fmt::Display;
use tancho_vm::{Gc, Value};

impl Builder<'_> {
    pub fn node(&self, value: Val) -> &Node {
        &self.built.graph[value]
    }

    pub fn new_block(&mut self, dominator: BlockId) -> BlockId {
        let graph = &mut self.built.graph;
        let id = BlockId(graph.blocks.len() as u32);
        let is_cold = graph.blocks.get(dominator.index()).is_some_and(|block| block.is_cold);
        graph.blocks.push(Block { is_cold, ..Block::default() });
        graph.order.push(id);
        self.dominators.push(dominator);
        id
    }

    pub fn end(&mut self, end: End) {
        self.built.graph.blocks[self.block.index()].end = end;
    }

    /// A node that is not placed in its block.
    pub fn add_node(&mut self, op: Op, args: &[Val], repr: Repr, ty: Type) -> Val {
        let nodes = &mut self.built.graph.nodes;
        nodes.push(Node { op, args: args.into(), repr, ty, block: self.block, origin: self.origin });
        Val(nodes.len() as u32 - 1)
    }

    pub fn emit(&mut self, op: Op, args: &[Val], repr: Repr, ty: Type) -> Val {
        let value = self.add_node(op, args, repr, ty);
        self.built.graph.blocks[self.block.index()].nodes.push(value);
        value
    }

    /// The node with this key, if one dominates the current block.
    pub fn find_numbered(&self, op: Op, args: &[Val], repr: Repr) -> Option<Val> {
        self.numbers.find((op, repr, args), self.block, &self.dominators)
    }

    pub fn number(&mut self, op: Op, args: &[Val], value: Val) -> Val {
        let &Node { repr, block, .. } = self.node(value);
        self.numbers.insert((op, repr, args), value, block);
        value
    }

    /// A node whose value depends on its operands alone.
    pub fn pure(&mut self, op: Op, args: &[Val], repr: Repr, ty: Type) -> Val {
        self.find_numbered(op, args, repr).unwrap_or_else(|| {
            let value = self.emit(op, args, repr, ty);
            self.number(op, args, value)
        })
    }

    fn any_constant(&mut self, bits: u64, repr: Repr, ty: Type) -> Val {
        self.find_numbered(Op::Const(bits), &[], repr).unwrap_or_else(|| {
            let value = self.add_constant(bits, repr, ty);
            self.number(Op::Const(bits), &[], value)
        })
    }

    fn add_constant(&mut self, bits: u64, repr: Repr, ty: Type) -> Val {
        let value = self.add_node(Op::Const(bits), &[], repr, ty);
        self.built.graph.nodes[value.index()].block = BlockId(0);
        value
    }

    pub fn constant(&mut self, value: impl Into<Value>) -> Val {
        let value = value.into();
        if (value.is_heap() || value.is_symbol())
            && self.find_numbered(Op::Const(value.bits()), &[], Repr::Tagged).is_none()
        {
            self.built.roots.push(value);
        }
        self.any_constant(value.bits(), Repr::Tagged, Type::of_value(value))
    }

    pub fn word(&mut self, int: i64) -> Val {
        self.any_constant(int as u64, Repr::Word, Type::range(int, int))
    }

    pub fn float(&mut self, float: f64) -> Val {
        self.any_constant(float.to_bits(), Repr::Float, Type::FLOAT)
    }

    pub fn truth(&mut self, truth: bool) -> Val {
        self.any_constant(truth as u64, Repr::Bool, Type::of_value(truth.into()))
    }

    /// A word that dumps show as `label`, as it differs between runs.
    pub fn labelled(&mut self, bits: u64, label: impl Display) -> Val {
        // Numbered apart from a plain word of the same bits, which has no label.
        let key = [Val(u32::MAX)];
        self.find_numbered(Op::Const(bits), &key, Repr::Word).unwrap_or_else(|| {
            let value = self.add_constant(bits, Repr::Word, Type::range(bits as i64, bits as i64));
            if self.request.is_shown {
                self.built.graph.labels.insert(value, label.to_string());
            }
            self.number(Op::Const(bits), &key, value)
        })
    }

    pub fn address_of<T>(&mut self, place: *const T, label: impl Display) -> Val {
        self.labelled(place as u64, label)
    }

    /// The address of a part of the VM, which the unit then keeps alive.
    pub fn internal<T>(&mut self, object: Gc<T>, label: impl Display) -> Val {
        self.built.roots.push(object.value());
        self.labelled(object.value().bits(), label)
    }

    /// The Ruby value that `value` is known to be.
    pub fn known_value(&self, value: Val) -> Option<Value> {
        let node = self.node(value);
        match (node.op, node.repr) {
            // SAFETY: the unit's roots hold every constant.
            (Op::Const(bits), Repr::Tagged) => Some(unsafe { Value::from_bits(bits) }),
            (_, Repr::Tagged | Repr::Bool) => match self.type_of(value) {
                Type { kinds: Kinds::NIL, .. } => Some(Value::NIL),
                Type { kinds: Kinds::TRUE, .. } => Some(Value::TRUE),
                Type { kinds: Kinds::FALSE, .. } => Some(Value::FALSE),
                Type { kinds: Kinds::FIXNUM, min, max, .. } if min == max => Some(Value::fixnum(min)),
                _ => None,
            },
            _ => None,
        }
    }

    /// The integer that a word or Fixnum is known to be.
    pub fn known_int(&self, value: Val) -> Option<i64> {
        Some(self.type_of(value)).filter(|ty| ty.is(Kinds::FIXNUM) && ty.min == ty.max).map(|ty| ty.min)
    }

    pub fn type_of(&self, value: Val) -> Type {
        let node = self.node(value);
        let ty = self.ranges.find(value, self.block, &self.dominators).unwrap_or(node.ty);
        if node.op == Op::Untag { ty.intersect(self.type_of(node.args[0])) } else { ty }
    }

    /// Records what is true of `value` from here on.
    pub fn refine(&mut self, value: Val, ty: Type) {
        let before = self.type_of(value);
        if self.built.graph.constant(value).is_none()
            && let Some(after) = self.ranges.narrow(value, self.block, before, ty)
            && self.node(value).op == Op::Untag
        {
            self.refine(self.node(value).args[0], after);
        }
    }

    /// Machine arithmetic, on words or on the bits of values.
    pub fn int(&mut self, op: IntOp, left: Val, right: Val, repr: Repr, ty: Type) -> Val {
        if ty.is(Kinds::FIXNUM) && ty.min == ty.max {
            return if repr == Repr::Tagged { self.constant(ty.min) } else { self.word(ty.min) };
        }
        let value = self.pure(Op::Int(op), &[left, right], repr, ty);
        self.refine(value, ty);
        value
    }

    /// Arithmetic with a constant, whose result has no known range.
    pub fn bits(&mut self, op: IntOp, left: Val, right: i64) -> Val {
        let right = self.word(right);
        self.int(op, left, right, Repr::Word, Type::WORD)
    }

    /// A Fixnum as a word.
    pub fn untag(&mut self, value: Val) -> Val {
        match (self.known_int(value), self.node(value).op) {
            (Some(int), _) => self.word(int),
            (_, Op::Tag) => self.node(value).args[0],
            _ => self.pure(Op::Untag, &[value], Repr::Word, Type::FIXNUM),
        }
    }

    /// A word that is known to fit, as a Fixnum.
    pub fn tag(&mut self, word: Val) -> Val {
        let ty = self.type_of(word).intersect(Type::FIXNUM);
        match (self.known_int(word), self.node(word).op) {
            (Some(int), _) => self.constant(int),
            (_, Op::Untag) => self.node(word).args[0],
            _ => self.pure(Op::Tag, &[word], Repr::Tagged, ty),
        }
    }

    /// `value` as the rest of the VM takes it. A virtual object escapes here.
    pub fn tagged(&mut self, value: Val) -> Val {
        let node = self.node(value);
        match (node.op, node.repr) {
            (Op::Virtual, _) => self.escape(value),
            (Op::Const(bits), Repr::Float) => self.constant(f64::from_bits(bits)),
            (Op::Unbox(_), _) => node.args[0],
            (_, Repr::Float) => {
                self.state.newest = None;
                self.pure(Op::Box, &[value], Repr::Tagged, Type::FLOAT)
            }
            (_, Repr::Bool) => {
                let [yes, no] = [true, false].map(|truth| self.constant(truth));
                self.select(value, yes, no)
            }
            _ => value,
        }
    }

    pub fn all_tagged(&mut self, values: &[Val]) -> Vec<Val> {
        values.iter().map(|&value| self.tagged(value)).collect()
    }

    /// `value`, whose type allows it, in another representation.
    pub fn convert(&mut self, value: Val, repr: Repr) -> Val {
        match repr {
            Repr::Float => self.unbox(value),
            Repr::Bool => self.truthy(value),
            _ => self.tagged(value),
        }
    }

    /// The address of `values`, laid out for the next call.
    pub fn pack(&mut self, values: &[Val]) -> Val {
        let values = self.all_tagged(values);
        self.emit(Op::Pack, &values, Repr::Word, Type::WORD)
    }

    pub fn add_call(&mut self, callee: Callee, name: impl Display, site: u64) -> Op {
        let name = if self.request.is_shown { name.to_string() } else { String::new() };
        let calls = &mut self.built.graph.calls;
        calls.push(Call { callee, name, site });
        Op::Call(CallId(calls.len() as u32 - 1))
    }

    /// Calls a function that runs no Ruby code, raises nothing and changes nothing that the graph reads.
    pub fn call_leaf(&mut self, (name, address): (&str, u64), args: &[Val], ty: Type) -> Val {
        let args = self.all_tagged(args);
        let op = self.add_call(Callee::Leaf(address), name, 0);
        self.state.newest = None;
        self.emit(op, &args, Repr::Tagged, ty)
    }
}
