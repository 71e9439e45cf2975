//! The abstract machine state at one point of the walk.

use super::memory::Alias;
use crate::ir::{BlockId, SnapshotId, Val};
use tancho_frontend::Pc;
use tancho_vm::{ClassId, Code, Gc, Str, class};

#[derive(Clone)]
pub struct FrameState {
    pub code: Gc<Code>,
    pub pc: Pc,
    /// `None` where dead. With an environment, the locals are in that instead.
    pub registers: Vec<Option<Val>>,
    pub env: Option<Val>,
    /// The table of `$~`, for a frame without an environment.
    pub variables: Option<Val>,
    /// It runs `initialize` for `new`.
    pub is_constructor: bool,
}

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

/// A place in memory.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Address {
    pub base: Val,
    pub alias: Alias,
}

/// Anything in a state that holds a value.
#[derive(Clone, Copy)]
pub enum Variable {
    Register { frame: usize, index: usize },
    Field { object: Val, index: usize },
    Memory(Address),
}

#[derive(Clone, Default)]
pub struct State {
    /// Outermost first.
    pub frames: Vec<FrameState>,
    pub objects: Vec<VirtualObject>,
    /// What memory is known to hold.
    pub known: Vec<(Address, Val)>,
    /// A snapshot that guards may share, as nothing has had an effect since it was taken.
    pub checkpoint: Option<SnapshotId>,
    /// The latest allocation, while it is stored nowhere and no collection can have happened since.
    /// It has no alias, and needs no write barrier.
    pub newest: Option<Val>,
}

/// A path that waits to be joined with others. Its block is still open.
pub struct Edge {
    pub block: BlockId,
    pub state: State,
    pub value: Option<Val>,
}

impl State {
    pub fn object(&self, id: Val) -> Option<&VirtualObject> {
        self.objects.iter().find(|object| object.id == id)
    }

    pub fn object_mut(&mut self, id: Val) -> Option<&mut VirtualObject> {
        self.objects.iter_mut().find(|object| object.id == id)
    }

    pub fn variables(&self) -> Vec<(Variable, Val)> {
        let mut all = Vec::new();
        for (frame, state) in self.frames.iter().enumerate() {
            let live = state.registers.iter().enumerate().filter_map(|(index, value)| Some((index, (*value)?)));
            all.extend(live.map(|(index, value)| (Variable::Register { frame, index }, value)));
        }
        for object in &self.objects {
            all.extend(
                object
                    .fields
                    .iter()
                    .enumerate()
                    .map(|(index, &value)| (Variable::Field { object: object.id, index }, value)),
            );
        }
        all.extend(self.known.iter().map(|&(address, value)| (Variable::Memory(address), value)));
        all
    }

    pub fn read(&self, variable: Variable) -> Option<Val> {
        match variable {
            Variable::Register { frame, index } => self.frames[frame].registers[index],
            Variable::Field { object, index } => self.object(object)?.fields.get(index).copied(),
            Variable::Memory(address) => self.known.iter().find(|entry| entry.0 == address).map(|entry| entry.1),
        }
    }

    /// Changes or forgets a variable that exists. A field cannot be forgotten.
    pub fn write(&mut self, variable: Variable, value: Option<Val>) {
        match (variable, value) {
            (Variable::Register { frame, index }, _) => self.frames[frame].registers[index] = value,
            (Variable::Field { object, index }, Some(value)) => {
                self.object_mut(object).into_iter().for_each(|object| object.fields[index] = value)
            }
            (Variable::Field { .. }, None) => {}
            (Variable::Memory(address), _) => {
                self.known.retain(|entry| entry.0 != address);
                self.known.extend(value.map(|value| (address, value)));
            }
        }
    }

    /// Drops the virtual objects that neither a frame nor `extra` leads to.
    pub fn forget_unreachable(&mut self, extra: Option<Val>) {
        if self.objects.is_empty() {
            return;
        }
        let roots = self.frames.iter().flat_map(|frame| frame.registers.iter().chain([&frame.env])).flatten();
        let (mut pending, mut reached): (Vec<Val>, Vec<Val>) = (roots.copied().chain(extra).collect(), Vec::new());
        while let Some(value) = pending.pop() {
            if let Some(object) = self.object(value).filter(|_| !reached.contains(&value)) {
                reached.push(value);
                pending.extend(&object.fields);
            }
        }
        self.objects.retain(|object| reached.contains(&object.id));
    }
}
