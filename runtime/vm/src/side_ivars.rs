//! The instance variables that are not in their object's own cell.

use crate::heap::Header;
use crate::object::{self, Shape};
use crate::{ClassId, IdMap, Marker, Module, Trace, Value, vm};
use foldhash::HashMap;

#[derive(Default)]
pub(crate) struct SideIvars {
    /// For a String, Array and the like: the plain object that holds its variables. A module knows its own.
    holders: HashMap<Value, Value>,
    /// For a plain object that has outgrown its shape.
    overflows: HashMap<Value, IdMap<Value>>,
    young: Vec<Value>,
    /// The entry of `holders` that was last used. A method uses the same one over and over.
    recent: Option<(Value, Value)>,
}

impl SideIvars {
    pub fn retain_live(&mut self, marker: &Marker, major: bool) {
        self.recent = None;
        if major {
            self.holders.retain(|&object, _| marker.is_live(object));
            self.overflows.retain(|&object, _| marker.is_live(object));
        }
        for object in self.young.drain(..).filter(|&object| !marker.is_live(object)) {
            self.holders.remove(&object).is_none().then(|| self.overflows.remove(&object));
        }
    }

    #[inline]
    fn holder_of(&mut self, object: Value) -> Option<Value> {
        if self.recent.is_none_or(|recent| recent.0 != object) {
            self.recent = Some((object, *self.holders.get(&object)?));
        }
        self.recent.map(|recent| recent.1)
    }

    /// `object` must have `Header::SIDE_TABLE`.
    pub fn trace_entry(&self, object: Value, marker: &mut Marker) {
        match self.holders.get(&object) {
            Some(&holder) => marker.mark(holder),
            None => self.overflows[&object].trace(marker),
        }
    }
}

impl Value {
    fn has_side_entry(self) -> bool {
        self.header().is_some_and(|header| header.has(Header::SIDE_TABLE))
    }

    fn note_side_entry(self) {
        self.header().into_iter().for_each(|header| header.set(Header::SIDE_TABLE, true));
        vm().side_ivars.young.push(self);
    }

    /// The plain object that holds the variables of this one, which has no shape.
    #[inline]
    pub(crate) fn ivar_holder(self) -> Option<Value> {
        match self.cast::<Module>() {
            Some(module) => module.data().ivar_holder,
            None if self.has_side_entry() => vm().side_ivars.holder_of(self),
            None => None,
        }
    }

    pub(crate) fn make_ivar_holder(self) -> Value {
        const USUAL_COUNT: usize = 3;
        let holder = object::allocate(ClassId::INTERNAL, Shape::root(USUAL_COUNT));
        if let Some(module) = self.cast::<Module>() {
            module.edit().ivar_holder = Some(holder);
        } else {
            self.note_side_entry();
            vm().side_ivars.holders.insert(self, holder);
            self.write_barrier();
        }
        holder
    }

    /// The variables of a plain object that its shape has no room for.
    #[inline]
    pub(crate) fn overflow(self) -> Option<&'static mut IdMap<Value>> {
        self.has_side_entry().then(|| vm().side_ivars.overflows.get_mut(&self))?
    }

    pub(crate) fn make_overflow(self) -> &'static mut IdMap<Value> {
        self.overflow().unwrap_or_else(|| {
            self.note_side_entry();
            vm().side_ivars.overflows.entry(self).or_default()
        })
    }
}
