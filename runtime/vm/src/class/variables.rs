//! Class variables.

use super::{Change, Module};
use crate::{Id, IdKind, R, Value, bail, error, isolation};

impl Module {
    /// The modules whose class variables this one sees, nearest first.
    pub fn class_variable_scopes(self) -> impl Iterator<Item = Module> {
        let inherited = self.attached().and_then(Value::cast::<Module>).unwrap_or(self);
        std::iter::once(self).chain(inherited.ancestors().filter(move |&module| module != self))
    }

    fn class_variable_holder(self, name: Id) -> R<Option<Module>> {
        isolation::check_class_variable(self, name)?;
        let mut holders =
            self.class_variable_scopes().filter(|module| module.data().class_variables.contains_key(&name));
        let Some(nearest) = holders.next() else { return Ok(None) };
        if let Some(farthest) = holders.last().filter(|&farthest| farthest != nearest) {
            bail!(RUNTIME_ERROR, "class variable {name} of {nearest} is overtaken by {farthest}");
        }
        Ok(Some(nearest))
    }

    /// Where the class variable, or this module's own instance variable, is stored, and the object that holds it.
    /// The address is good until `Change::Structure`.
    pub fn variable_cell(self, name: Id) -> Option<(Value, *const Value)> {
        if isolation::is_on() {
            return None;
        } else if name.kind() != IdKind::ClassVariable {
            let holder = self.ivar_holder()?;
            // SAFETY: the slot is from the holder's shape.
            return Some((holder, unsafe { holder.shape()?.slot_of(name)?.address(holder) }));
        }
        let mut cells = self
            .class_variable_scopes()
            .filter_map(|module| Some((module.value(), module.data().class_variables.get(&name)? as *const Value)));
        cells.next().filter(|_| cells.next().is_none())
    }

    pub fn has_class_variable(self, name: Id) -> bool {
        self.class_variable_scopes().any(|module| module.data().class_variables.contains_key(&name))
    }

    pub fn class_variable(self, name: Id) -> R {
        let value = self.class_variable_holder(name)?.map(|holder| holder.data().class_variables[&name]);
        value.ok_or_else(|| {
            error::name_error(self.value(), name, format!("uninitialized class variable {name} in {self}"))
        })
    }

    pub fn set_class_variable(self, name: Id, value: Value) -> R<()> {
        let holder = self.class_variable_holder(name)?.unwrap_or(self);
        holder.check_frozen()?;
        if holder.edit().class_variables.insert(name.pin(), value).is_none() {
            holder.report(Change::Structure);
        }
        Ok(())
    }
}
