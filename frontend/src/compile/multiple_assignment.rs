//! Assigning to a list of targets.

use super::collection::is_single;
use super::expression::{effects, effects_of_all, join};
use super::place::Place;
use super::*;
use ruby_prism::MultiWriteNode;

/// The left side of a multiple assignment.
pub struct Targets<'pr> {
    before: Vec<Place<'pr>>,
    rest: Option<Place<'pr>>,
    after: Vec<Place<'pr>>,
}

impl<'pr> Compiler<'pr> {
    pub(super) fn targets(
        &mut self,
        before: NodeList<'pr>,
        rest: Option<Node<'pr>>,
        after: NodeList<'pr>,
        later: Option<Span>,
    ) -> Targets<'pr> {
        Targets {
            before: before.iter().map(|node| self.place(&node, later)).collect(),
            rest: rest.and_then(|rest| rest.as_splat_node()?.expression()).map(|node| self.place(&node, later)),
            after: after.iter().map(|node| self.place(&node, later)).collect(),
        }
    }

    pub(super) fn multiple_assignment(&mut self, node: &MultiWriteNode<'pr>, dst: Dst) {
        let whole = effects(&node.as_node());
        let targets = self.targets(node.lefts(), node.rest(), node.rights(), whole);
        let value = node.value();
        let items = value.as_array_node().filter(|_| dst.is_none()).map(|array| nodes(array.elements()));
        match items {
            Some(items) if items.len() <= u8::MAX as usize && items.iter().all(is_single) => {
                self.assign_items(&targets, &items, whole);
            }
            _ => {
                let value = if dst.is_some() { self.fresh_value(&value) } else { self.value(&value) };
                self.destructure(&targets, value);
                self.copy(dst, value);
            }
        }
    }

    /// Assigns a literal list without making an Array of it.
    fn assign_items(&mut self, targets: &Targets<'pr>, items: &[Node<'pr>], whole: Option<Span>) {
        let mut values = Vec::new();
        for (index, item) in items.iter().enumerate() {
            let value = self.value(item);
            // The first value is used before any target is written.
            let first = index == 0 && !targets.before.is_empty();
            values.push(self.preserve(value, join(effects_of_all(&items[index + 1..]), whole.filter(|_| !first))));
        }
        let (before, others) = values.split_at(targets.before.len().min(values.len()));
        let (rest, after) = others.split_at(others.len().saturating_sub(targets.after.len()));
        self.write_each(&targets.before, before);
        if let Some(place) = &targets.rest {
            self.write_with(place, |this, dst| this.emit(Insn::NewArray { dst, items: rest.into() }));
        }
        self.write_each(&targets.after, after);
    }

    fn write_each(&mut self, places: &[Place<'pr>], values: &[Reg]) {
        for (index, place) in places.iter().enumerate() {
            match values.get(index) {
                Some(&value) => self.write(place, value),
                None => self.write_with(place, |this, dst| this.load(Some(dst), Immediate::Nil)),
            }
        }
    }

    pub(super) fn destructure(&mut self, targets: &Targets<'pr>, src: Reg) {
        let array = self.emit_value(|dst| Insn::ToArray { dst, src });
        let (before, after) = (targets.before.len() as u16, targets.after.len() as u16);
        let places = || targets.before.iter().chain(&targets.rest).chain(&targets.after);
        // A setter could change the array, so everything is read before any is called.
        let direct = places().all(|place| place.register().is_some());
        let values: Vec<_> = places().map(|place| self.target(place.register().filter(|_| direct))).collect();
        let mut outputs = values.iter().copied();
        for (index, dst) in (0..before).zip(outputs.by_ref()) {
            self.emit(Insn::ArrayAt { dst, array, index: Operand::Int(index as i32) });
        }
        if targets.rest.is_some() {
            self.runtime(outputs.next(), RuntimeOp::ArrayMiddle { before, after }, &[array]);
        }
        for (index, dst) in (0..after).zip(outputs) {
            self.runtime(Some(dst), RuntimeOp::ArrayPost { before, after, index }, &[array]);
        }
        places().zip(values).for_each(|(place, value)| self.write(place, value));
    }
}
