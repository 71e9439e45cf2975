//! Methods that pass their arguments on: constructors, `Proc#call` and `send`.

use crate::ir::Val;
use crate::optimize::calls::{Activation, Invocation};
use crate::optimize::tables::ObjectKind;
use crate::optimize::{Builder, Flow};
use crate::stability::{self, Subject};
use crate::unit::Assumption;
use tancho_vm::builtin::Effects;
use tancho_vm::heap::Header;
use tancho_vm::intrinsic::{CallOp, ObjectOp};
use tancho_vm::record::Layout;
use tancho_vm::{Body, ClassId, Gc, Id, Method, Value, class, enumerator, id};

impl Builder<'_> {
    /// `None` if the method has to be called after all.
    pub fn forwarding_method(
        &mut self,
        op: CallOp,
        (method, class): (Gc<Method>, ClassId),
        call: &Invocation,
    ) -> Option<Flow> {
        match (op, &call.args[..]) {
            (CallOp::New, _) if class.attached() == Some(class::ARRAY.value()) => self.construct_array(call),
            (CallOp::New | CallOp::NewData, _) => {
                self.construct_record(method, class, call).or_else(|| self.instantiate(method, call))
            }
            (CallOp::Proc, _) => Some(self.call_block(call.receiver, call)),
            (CallOp::Send, _) => self.send(method, class, call),
            (CallOp::PublicSend, _) => self.call_by_name(method, class, call),
            (CallOp::ToEnum, args) => self.construct_enumerator(call.receiver, args, call.block, call),
            (CallOp::Enumerator, [receiver, args @ ..]) => self.construct_enumerator(*receiver, args, call.block, call),
            (CallOp::SizedEnumerator, [receiver, args @ ..]) => {
                let size = self.constant(id!("size"));
                self.construct_enumerator(*receiver, args, size, call)
            }
            _ => None,
        }
    }

    fn instantiate(&mut self, method: Gc<Method>, call: &Invocation) -> Option<Flow> {
        // The receiver's class is its metaclass, so that identifies it.
        let class = tancho_interp::is_plain_new(method, self.known_class(call.receiver)?.attached()?)?;
        let initialize = self.assume_method(class.id(), id!("initialize"))?;
        let kind = ObjectKind::Plain { class: class.id(), layout: class.root_shape().layout() };
        self.assume(Assumption::RootShape(class, class.root_shape()));
        match initialize.body {
            Body::Code(code) => {
                let this = self.new_object(kind, &[]);
                let callee = Activation { code, this, context: call.block, strict: true, is_constructor: true };
                Some(self.call_code(callee, call))
            }
            _ if initialize.performs(ObjectOp::Initialize) && call.args.is_empty() => {
                Some(Ok(self.new_object(kind, &[])))
            }
            _ => None,
        }
    }

    fn send(&mut self, method: Gc<Method>, class: ClassId, call: &Invocation) -> Option<Flow> {
        if call.args.len() <= call.keywords.len() + call.splat as usize {
            return self.call_by_name(method, class, call);
        } else if let Some(name) = self.known_value(call.args[0]) {
            let forwarded = name.as_symbol().and_then(|name| self.forward(name, class, call));
            return forwarded.or_else(|| self.call_by_name(method, class, call));
        }
        let is_worth_a_path = |&name: &Id| {
            !self.is_quick()
                && class.find_method(name).is_some_and(|target| !target.has_effects(Effects::FORWARDS))
                && !stability::keeps_changing(Subject::Method(class, name))
        };
        let names: Vec<Id> = self.site().sent_names().iter().copied().filter(is_worth_a_path).collect();
        let fan_out = self.fan_out;
        self.fan_out *= names.len().max(1);
        let result = self.send_one_of(&names, (method, class), call);
        self.fan_out = fan_out;
        Some(result)
    }

    /// Gives each of `names` a call of its own.
    fn send_one_of(&mut self, names: &[Id], (method, class): (Gc<Method>, ClassId), call: &Invocation) -> Flow {
        let Some((&name, others)) = names.split_first() else {
            return self.call_by_name(method, class, call).unwrap_or_else(|| self.call_body(method, call));
        };
        let matches = self.is_value(call.args[0], name.into());
        self.fork(
            matches,
            |builder| builder.forward(name, class, call).expect("the method that was just found"),
            |builder| builder.send_one_of(others, (method, class), call),
        )
    }

    /// `send`, whose first argument is known to be `name`.
    fn forward(&mut self, name: Id, class: ClassId, call: &Invocation) -> Option<Flow> {
        let method = self.assume_method(class, name)?;
        Some(self.call_method(method, class, &Invocation { args: call.args[1..].to_vec(), ..call.clone() }))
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
