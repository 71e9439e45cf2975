//! `=`, `&&=`, `||=` and `+=`. Each evaluates its left side to a `Place`, and then reads and writes that.

use super::call::binary_op;
use super::expression::effects;
use super::place::Place;
use super::*;

enum Update<'pr> {
    Set,
    And,
    Or,
    Operator(ConstantId<'pr>),
}

/// Compiles the four assignments to one kind of variable, and returns from the caller if `$node` is one of them.
macro_rules! assignments {
    ($this:ident, $node:ident, $dst:ident, [$($set:ident)?, $and:ident, $or:ident, $operator:ident], |$write:ident| $place:expr) => {
        $(assignments!(@one $this, $node.$set(), $dst, $write, $place, Update::Set);)?
        assignments!(@one $this, $node.$and(), $dst, $write, $place, Update::And);
        assignments!(@one $this, $node.$or(), $dst, $write, $place, Update::Or);
        assignments!(@one $this, $node.$operator(), $dst, $write, $place, Update::Operator($write.binary_operator()));
    };
    (@one $this:ident, $cast:expr, $dst:ident, $write:ident, $place:expr, $update:expr) => {
        if let Some($write) = $cast {
            let place = $place;
            $this.update(place, $update, &$write.value(), $dst);
            return true;
        }
    };
}

impl<'pr> Compiler<'pr> {
    /// Compiles `node` if it is an assignment.
    pub(super) fn assignment(&mut self, node: &Node<'pr>, dst: Dst) -> bool {
        assignments! { self, node, dst,
            [as_local_variable_write_node, as_local_variable_and_write_node,
             as_local_variable_or_write_node, as_local_variable_operator_write_node],
            |write| self.local_place(write.name(), write.depth())
        }
        assignments! { self, node, dst,
            [as_instance_variable_write_node, as_instance_variable_and_write_node,
             as_instance_variable_or_write_node, as_instance_variable_operator_write_node],
            |write| self.ivar_place(write.name())
        }
        assignments! { self, node, dst,
            [as_class_variable_write_node, as_class_variable_and_write_node,
             as_class_variable_or_write_node, as_class_variable_operator_write_node],
            |write| Place::ClassVariable(self.id(write.name()))
        }
        assignments! { self, node, dst,
            [as_global_variable_write_node, as_global_variable_and_write_node,
             as_global_variable_or_write_node, as_global_variable_operator_write_node],
            |write| Place::Global(self.id(write.name()))
        }
        assignments! { self, node, dst,
            [as_constant_write_node, as_constant_and_write_node,
             as_constant_or_write_node, as_constant_operator_write_node],
            |write| Place::Constant(self.id(write.name()))
        }
        assignments! { self, node, dst,
            [as_constant_path_write_node, as_constant_path_and_write_node,
             as_constant_path_or_write_node, as_constant_path_operator_write_node],
            |write| self.scoped_constant_place(write.target().parent(), write.target().name(), None, effects(node))
        }
        assignments! { self, node, dst,
            [, as_call_and_write_node, as_call_or_write_node, as_call_operator_write_node],
            |write| {
                let (setter, safe) = (write.write_name().as_slice(), write.is_safe_navigation());
                self.accessor_place(write.receiver(), setter, None, safe, effects(node))
            }
        }
        assignments! { self, node, dst,
            [, as_index_and_write_node, as_index_or_write_node, as_index_operator_write_node],
            |write| self.accessor_place(write.receiver(), b"[]=", write.arguments(), false, effects(node))
        }
        node.as_multi_write_node().map(|write| self.multiple_assignment(&write, dst)).is_some()
    }

    fn set(&mut self, place: &Place<'pr>, value: &Node<'pr>, dst: Dst) {
        let src = match place.register() {
            Some(slot) => {
                self.expression(value, Some(slot));
                slot
            }
            None => self.value_near(value, dst),
        };
        self.write(place, src);
        self.copy(dst, src);
    }

    fn update(&mut self, mut place: Place<'pr>, update: Update<'pr>, value: &Node<'pr>, dst: Dst) {
        let (safe, receiver) = match &mut place {
            Place::Accessor { safe, receiver, .. } => (std::mem::take(safe), *receiver),
            _ => (false, Reg::SELF),
        };
        self.unless_nil(safe, receiver, dst, |this| match update {
            Update::Set => this.set(&place, value, dst),
            Update::And => this.set_unless(&place, false, value, dst),
            Update::Or => this.set_unless(&place, true, value, dst),
            Update::Operator(name) => this.operate(&place, name.as_slice(), value, dst),
        });
    }

    /// Assigns unless the truthiness of the current value is `sense`.
    fn set_unless(&mut self, place: &Place<'pr>, sense: bool, value: &Node<'pr>, dst: Dst) {
        let (assign, done) = (self.label(), self.label());
        let current = place.register().unwrap_or_else(|| self.scratch(dst));
        if sense {
            self.jump_unless_defined(place, assign);
        }
        self.read(place, Some(current));
        self.jump_when(current, sense, done);
        self.bind(assign);
        self.set(place, value, dst.and(Some(current)));
        self.bind(done);
        self.copy(dst, current);
    }

    fn operate(&mut self, place: &Place<'pr>, operator: &[u8], value: &Node<'pr>, dst: Dst) {
        let result = place.register().unwrap_or_else(|| self.scratch(dst));
        self.read(place, Some(result));
        let lhs = self.preserve(result, effects(value));
        if let Some(op) = binary_op(operator) {
            let rhs = self.right_operand(value);
            self.emit(Insn::Binary { dst: result, op, lhs, rhs });
        } else {
            let rhs = self.value(value);
            self.emit_call(Some(result), CallKind::Public, lhs, self.intern(operator), Arguments::of(&[rhs]));
        }
        self.write(place, result);
        self.copy(dst, result);
    }
}
