//! Class variables, and the instance variables of classes and modules. Each is a cell at a known address.

use super::memory::{Alias, Field};
use super::{Builder, Flow};
use crate::ir::{Reason, Type, Val};
use crate::unit::Assumption;
use tancho_frontend::Reg;
use tancho_vm::heap::Header;
use tancho_vm::{Id, Module};

impl Builder<'_> {
    /// Reads the variable that `module` sees by this name, or with `value` writes it. `None` if there is none yet.
    pub fn access_module_variable(&mut self, module: Module, name: Id, value: Option<Val>) -> Option<Flow> {
        let (holder, cell) = module.variable_cell(name)?;
        self.assume(Assumption::VariableCell { module, name, cell });
        let (address, field) = (self.address_of(cell, name), Field::value(Alias::Global(cell as u64), 0, Type::VALUE));
        let Some(value) = value else { return Some(Ok(self.load(address, field))) };
        let owner = self.constant(holder.cast::<Module>().unwrap_or(module));
        self.built.roots.push(holder);
        let (holder, is_thawed) = (self.labelled(holder.bits(), "variables"), self.lacks_flags(owner, Header::FROZEN));
        Some(self.require(is_thawed, Reason::NotWritable).map(|()| {
            self.store(address, field, value);
            self.write_barrier(holder, value);
            value
        }))
    }

    /// The module that `object` is, or probably is: the one whose singleton method, or module function, is running.
    fn likely_module(&self, object: Val) -> Option<Module> {
        if let Some(constant) = self.known_value(object) {
            return constant.cast();
        }
        let frame = self.frame();
        let owner = frame.code.method_identity().filter(|_| frame.registers[Reg::SELF.index()] == Some(object))?.owner;
        owner.attached().map_or((!owner.is_class()).then_some(owner), |attached| attached.cast())
    }

    /// An instance variable of an object without a shape. `general` handles any but the module that it is likely to be.
    pub fn access_unshaped(
        &mut self,
        (object, name, value): (Val, Id, Option<Val>),
        general: &dyn Fn(&mut Self) -> Flow,
    ) -> Flow {
        let Some(module) = self.likely_module(object).filter(|module| module.variable_cell(name).is_some()) else {
            return general(self);
        };
        let direct = |builder: &mut Self| {
            let is_module = builder.is_value(object, module.value());
            builder.require(is_module, Reason::OtherValue)?;
            builder.access_module_variable(module, name, value).unwrap_or_else(|| general(builder))
        };
        self.attempt(self.is_cautious(), direct, general)
    }
}
