//! The objects that have been made, but not allocated.

use crate::ir::Val;
use tancho_vm::{ClassId, Code, Gc, Str, class};

const MOST_FIELDS: usize = 64;

#[derive(Clone, Copy, PartialEq)]
pub enum ObjectKind {
    /// The fields are the registers that are no temporaries, and then the table of `$~` if there is one.
    Env {
        code: Gc<Code>,
        finished: bool,
    },
    /// The fields are the environment and `self`.
    Proc {
        code: Gc<Code>,
        lambda: bool,
    },
    Array,
    /// The fields alternate constant keys and their values.
    Hash,
    /// A copy of a literal.
    String {
        template: Str,
        chilled: bool,
    },
    /// Why an `ensure` body is running. The fields are the block or environment that names the target, and the value.
    Unwind {
        is_break: bool,
    },
    /// The fields are the inline slots.
    Plain {
        class: ClassId,
        layout: u32,
    },
}

impl ObjectKind {
    pub fn class(self) -> Option<ClassId> {
        match self {
            ObjectKind::Proc { .. } => Some(class::PROC),
            ObjectKind::Array => Some(class::ARRAY),
            ObjectKind::Hash => Some(class::HASH),
            ObjectKind::String { .. } => Some(class::STRING),
            ObjectKind::Plain { class, .. } => Some(class),
            ObjectKind::Env { .. } | ObjectKind::Unwind { .. } => None,
        }
    }
}

/// An object that has not been allocated.
#[derive(Clone)]
pub struct VirtualObject {
    pub id: Val,
    /// Where it is made, as a key of the plan.
    pub site: u64,
    pub kind: ObjectKind,
    pub fields: Vec<Val>,
}

#[derive(Clone, Default)]
pub struct VirtualObjects {
    is_on: bool,
    objects: Vec<VirtualObject>,
}

impl VirtualObjects {
    /// If it is off, it admits no object.
    pub fn new(is_on: bool) -> VirtualObjects {
        VirtualObjects { is_on, objects: Vec::new() }
    }

    /// Whether an object with this many fields may start out virtual.
    pub fn admits(&self, fields: usize) -> bool {
        self.is_on && fields <= MOST_FIELDS
    }

    pub fn insert(&mut self, object: VirtualObject) {
        self.objects.push(object);
    }

    pub fn iter(&self) -> impl Iterator<Item = &VirtualObject> {
        self.objects.iter()
    }

    pub fn get(&self, id: Val) -> Option<&VirtualObject> {
        self.iter().find(|object| object.id == id)
    }

    pub fn get_mut(&mut self, id: Val) -> Option<&mut VirtualObject> {
        self.objects.iter_mut().find(|object| object.id == id)
    }

    pub fn retain(&mut self, is_kept: impl Fn(Val) -> bool) {
        self.objects.retain(|object| is_kept(object.id));
    }

    /// Drops the objects that `roots` do not lead to.
    pub fn retain_reachable(&mut self, roots: impl Iterator<Item = Val>) {
        if self.objects.is_empty() {
            return;
        }
        let (mut pending, mut reached): (Vec<Val>, Vec<Val>) = (roots.collect(), Vec::new());
        while let Some(value) = pending.pop() {
            if let Some(object) = self.get(value).filter(|_| !reached.contains(&value)) {
                reached.push(value);
                pending.extend(&object.fields);
            }
        }
        self.retain(|id| reached.contains(&id));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn objects_are_kept_through_fields_and_cycles() {
        let mut objects = VirtualObjects::new(true);
        for (id, field) in [(1, 2), (2, 1), (3, 1), (4, 4)] {
            objects.insert(VirtualObject { id: Val(id), site: 0, kind: ObjectKind::Array, fields: vec![Val(field)] });
        }
        objects.retain_reachable([Val(1), Val(9)].into_iter());
        assert_eq!(objects.iter().map(|object| object.id).collect::<Vec<_>>(), [Val(1), Val(2)]);
    }

    #[test]
    fn it_admits_small_objects_unless_switched_off() {
        let (on, off) = (VirtualObjects::new(true), VirtualObjects::new(false));
        assert_eq!([on.admits(MOST_FIELDS), on.admits(MOST_FIELDS + 1), off.admits(0)], [true, false, false]);
    }
}
