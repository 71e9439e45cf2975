//! Constructing arrays, records and enumerators, and the questions that the prelude's iterators ask before they loop.

use super::calls::{Activation, Invocation};
use super::state::ObjectKind;
use super::{Builder, Flow};
use crate::ir::Val;
use tancho_vm::heap::Header;
use tancho_vm::record::Layout;
use tancho_vm::{Body, ClassId, Gc, Method, Value, class, enumerator, id};

impl Builder<'_> {
    /// Performs the call of a core method on an instance of `class`, if it is one of these.
    pub fn collection_intrinsic(&mut self, method: Gc<Method>, class: ClassId, call: &Invocation) -> Option<Flow> {
        match (method.builtin_name()?, &call.args[..]) {
            ("Class#new", _) if class.attached() == Some(class::ARRAY.value()) => self.construct_array(call),
            ("Class#new" | "Primitive#data_new", _) => self.construct_record(method, class, call),
            ("Kernel#to_enum", args) => self.construct_enumerator(call.receiver, args, call.block, call),
            ("Primitive::Enumerators.over", [receiver, args @ ..]) => {
                self.construct_enumerator(*receiver, args, call.block, call)
            }
            ("Primitive::Enumerators.sized", [receiver, args @ ..]) => {
                let size = self.constant(id!("size"));
                self.construct_enumerator(*receiver, args, size, call)
            }
            ("Proc#lambda?", []) => self.known_proc(call.receiver).map(|block| Ok(self.truth(block.lambda))),
            ("Primitive::Enumerables.yields_singly?", &[value]) => {
                let class = self.known_class(value)?;
                let each = self.assume_method(class, id!("each"));
                Some(Ok(self.truth(each.is_some_and(|each| each.yields_singly()))))
            }
            _ => None,
        }
    }

    /// Lets `Array#initialize` be inlined with its block.
    fn construct_array(&mut self, call: &Invocation) -> Option<Flow> {
        let Body::Code(code) = self.assume_method(class::ARRAY, id!("initialize"))?.body else { return None };
        let this = self.new_object(ObjectKind::Array, &[]);
        Some(self.call_code(Activation { code, this, context: call.block, strict: true, is_constructor: true }, call))
    }

    /// While the enumerator stays virtual its method is a constant, so `each_with_index.map { }` becomes one loop.
    fn construct_enumerator(&mut self, receiver: Val, args: &[Val], size: Val, call: &Invocation) -> Option<Flow> {
        let (&method, args) = args.split_first().filter(|_| call.is_plain())?;
        self.known_value(method)?.as_symbol()?;
        let may_be_lazy = |class: ClassId| class != class::ENUMERATOR && class.inherits(*class::ENUMERATOR);
        if self.known_class(receiver).is_none_or(may_be_lazy) {
            return None;
        }
        let (args, keywords) = (self.new_object(ObjectKind::Array, args), self.constant(Value::FALSE));
        let fields: enumerator::Fields<Val> = [receiver, method, args, keywords, size];
        let kind = ObjectKind::Plain { class: class::ENUMERATOR, layout: enumerator::shape().layout() };
        Some(Ok(self.new_object(kind, &fields)))
    }

    fn construct_record(&mut self, method: Gc<Method>, metaclass: ClassId, call: &Invocation) -> Option<Flow> {
        let (class, layout) = Layout::constructed_by(method, metaclass.attached()?).filter(|_| !call.splat)?;
        let shape = layout.shape?;
        let sources = layout.sources(call.args.len() - call.keywords.len(), &call.keywords)?;
        self.assume_method(class.id(), id!("initialize"))?;
        let nil = self.constant(Value::NIL);
        let members: Vec<_> = sources.map(|source| source.map_or(nil, |index| call.args[index])).collect();
        let layout = shape.layout() | if layout.is_data { Header::FROZEN } else { 0 };
        Some(Ok(self.new_object(ObjectKind::Plain { class: class.id(), layout }, &members)))
    }
}
