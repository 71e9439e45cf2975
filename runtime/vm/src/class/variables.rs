//! Class variables.

use super::Module;
use crate::{Id, R, Value, bail, error};

impl Module {
    /// The modules whose class variables this one sees, nearest first.
    pub fn class_variable_scopes(self) -> impl Iterator<Item = Module> {
        let inherited = self.attached().and_then(Value::cast::<Module>).unwrap_or(self);
        std::iter::once(self).chain(inherited.ancestors().filter(move |&module| module != self))
    }

    fn class_variable_holder(self, name: Id) -> R<Option<Module>> {
        let mut holders =
            self.class_variable_scopes().filter(|module| module.data().class_variables.contains_key(&name));
        let Some(nearest) = holders.next() else { return Ok(None) };
        if let Some(farthest) = holders.last().filter(|&farthest| farthest != nearest) {
            bail!(RUNTIME_ERROR, "class variable {name} of {nearest} is overtaken by {farthest}");
        }
        Ok(Some(nearest))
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
        holder.edit().class_variables.insert(name.pin(), value);
        Ok(())
    }
}
