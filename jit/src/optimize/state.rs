//! The abstract machine state at one point of the walk.

use super::tables::{Address, KnownMemory, VirtualObject, VirtualObjects};
use crate::ir::{BlockId, SnapshotId, Val};
use std::ops::{Deref, DerefMut};
use std::rc::Rc;
use tancho_frontend::{Pc, Reg};
use tancho_vm::{Code, Gc};

/// Every branch copies the state, so a frame's registers are shared until one changes.
#[derive(Clone)]
pub struct Registers(Rc<[Option<Val>]>);

impl Registers {
    pub fn dead(count: u16) -> Registers {
        Registers(std::iter::repeat_n(None, count.into()).collect())
    }

    pub fn is_shared_with(&self, other: &Registers) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }

    /// Forgets the values of the registers that are not wanted.
    pub fn keep(&mut self, is_wanted: impl Fn(Reg) -> bool) {
        for index in 0..self.len() {
            if self[index].is_some() && !is_wanted(Reg(index as u16)) {
                self[index] = None;
            }
        }
    }
}

impl Deref for Registers {
    type Target = [Option<Val>];

    fn deref(&self) -> &[Option<Val>] {
        &self.0
    }
}

impl DerefMut for Registers {
    fn deref_mut(&mut self) -> &mut [Option<Val>] {
        Rc::make_mut(&mut self.0)
    }
}

#[derive(Clone)]
pub struct FrameState {
    pub code: Gc<Code>,
    pub pc: Pc,
    /// `None` where dead. With an environment, the locals are in that instead.
    pub registers: Registers,
    pub env: Option<Val>,
    /// The table of `$~`, for a frame without an environment.
    pub variables: Option<Val>,
    /// It runs `initialize` for `new`.
    pub is_constructor: bool,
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
    pub objects: VirtualObjects,
    pub memory: KnownMemory,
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
        self.objects.get(id)
    }

    pub fn object_mut(&mut self, id: Val) -> Option<&mut VirtualObject> {
        self.objects.get_mut(id)
    }

    pub fn variables(&self) -> Vec<(Variable, Val)> {
        self.variables_but(|_| false)
    }

    /// The variables, less the registers of the frames at the indexes that `is_skipped` picks.
    pub fn variables_but(&self, is_skipped: impl Fn(usize) -> bool) -> Vec<(Variable, Val)> {
        let mut all = Vec::with_capacity(32);
        for (frame, state) in self.frames.iter().enumerate().filter(|&(index, _)| !is_skipped(index)) {
            let live = state.registers.iter().enumerate().filter_map(|(index, value)| Some((index, (*value)?)));
            all.extend(live.map(|(index, value)| (Variable::Register { frame, index }, value)));
        }
        for object in self.objects.iter() {
            all.extend(
                object
                    .fields
                    .iter()
                    .enumerate()
                    .map(|(index, &value)| (Variable::Field { object: object.id, index }, value)),
            );
        }
        all.extend(self.memory.iter().map(|(address, value)| (Variable::Memory(address), value)));
        all
    }

    pub fn read(&self, variable: Variable) -> Option<Val> {
        match variable {
            Variable::Register { frame, index } => self.frames[frame].registers[index],
            Variable::Field { object, index } => self.object(object)?.fields.get(index).copied(),
            Variable::Memory(address) => self.memory.recall(address),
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
            (Variable::Memory(address), Some(value)) => self.memory.remember(address, value),
            (Variable::Memory(address), None) => self.memory.forget_if(|known, _| known == address),
        }
    }

    /// Drops the virtual objects that neither a frame nor `extra` leads to.
    pub fn forget_unreachable(&mut self, extra: Option<Val>) {
        if self.objects.iter().next().is_none() {
            return;
        }
        let roots = self.frames.iter().flat_map(|frame| frame.registers.iter().chain([&frame.env])).flatten();
        self.objects.retain_reachable(roots.copied().chain(extra));
    }
}
