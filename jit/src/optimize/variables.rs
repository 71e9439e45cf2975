//! Registers, captured locals, instance variables, globals and constants.

use super::memory::{Alias, Field};
use super::objects::{PROC_ENV, ivar_field, local_field};
use super::tables::{ObjectKind, VirtualObject};
use super::{Builder, Flow};
use crate::ir::{Cond, IntOp, Kinds, Reason, Repr, Test, Type, Val, Width};
use crate::runtime::{self, helper};
use crate::stability::{self, Subject};
use crate::unit::Assumption;
use std::mem::offset_of;
use tancho_frontend::{Insn, Reg};
use tancho_interp::profile::{IvarAccess, IvarSite};
use tancho_vm::class::constants;
use tancho_vm::globals::{self, Global};
use tancho_vm::heap::Header;
use tancho_vm::object::{Shape, Slot};
use tancho_vm::{Code, Gc, Id, Module, Value};

fn is_stable(constant: Id) -> bool {
    !stability::keeps_changing(Subject::Constant(constant))
}

impl Builder<'_> {
    /// The environment that holds `reg`, if it is a local of a frame that has one.
    fn env_holding(&self, reg: Reg) -> Option<Val> {
        self.frame().env.filter(|_| (Reg::FIRST_LOCAL.0..self.frame().code.fixed_registers).contains(&reg.0))
    }

    pub fn get(&mut self, reg: Reg) -> Flow {
        match (self.env_holding(reg), self.frame().registers[reg.index()]) {
            (Some(env), _) => Ok(self.read_local(env, self.frame().code, reg)),
            (None, Some(value)) => Ok(value),
            // Only a walk that will be repeated can find a live register empty.
            (None, None) => {
                self.plan.has_changed = true;
                Err(super::Ended)
            }
        }
    }

    pub fn get_all(&mut self, registers: &[Reg]) -> Flow<Vec<Val>> {
        registers.iter().map(|&reg| self.get(reg)).collect()
    }

    pub fn set(&mut self, reg: Reg, value: Val) {
        match self.env_holding(reg) {
            Some(env) => self.write_local(env, self.frame().code, reg, value),
            None => self.frame_mut().registers[reg.index()] = Some(value),
        }
    }

    pub fn read_local(&mut self, env: Val, code: Gc<Code>, slot: Reg) -> Val {
        match self.state.object(env) {
            Some(object) => object.fields[slot.index()],
            None if slot >= Reg::FIRST_LOCAL => self.load(env, local_field(code, slot)),
            None => {
                let kinds = if code.iseq.is_nested() { Kinds::OBJECT } else { Kinds::OBJECT.with(Kinds::NIL) };
                self.load_once(
                    env,
                    Field {
                        ty: if slot == Reg::SELF { Type::VALUE } else { Type::of(kinds) },
                        ..local_field(code, slot)
                    },
                )
            }
        }
    }

    pub fn write_local(&mut self, env: Val, code: Gc<Code>, slot: Reg, value: Val) {
        match self.state.object_mut(env) {
            Some(object) => object.fields[slot.index()] = value,
            None => {
                self.store(env, local_field(code, slot), value);
                self.write_barrier(env, value);
            }
        }
    }

    /// The environment `depth` scopes out from the frame at `index`, and its code.
    pub fn outer_env(&mut self, index: usize, depth: usize) -> Option<(Val, Gc<Code>)> {
        let frame = &self.state.frames[index];
        let (mut env, mut code, mut context) = (frame.env, frame.code, frame.registers[Reg::CONTEXT.index()]?);
        for level in 0..depth {
            if level > 0 {
                context = self.read_local(env?, code, Reg::CONTEXT);
            }
            env = Some(self.known_proc(context).map_or_else(|| self.load_once(context, PROC_ENV), |block| block.env));
            code = code.parent?;
        }
        Some((env?, code))
    }

    /// The layout of `object`, if the graph knows it.
    fn known_layout(&self, object: Val) -> Option<u32> {
        match self.state.object(object) {
            Some(VirtualObject { kind: ObjectKind::Plain { layout, .. }, .. }) => Some(*layout),
            _ if let Some(constant) = self.known_value(object).filter(|constant| constant.is_frozen()) => {
                constant.header().map(Header::layout)
            }
            _ => self.known_int(self.recall(object, Alias::Layout)?).map(|layout| layout as u32),
        }
    }

    /// Builds `access` for each layout that the site has seen, and `general` for the rest if there is need.
    fn by_layout(
        &mut self,
        (object, name, writes): (Val, Id, bool),
        site: &IvarSite,
        access: &dyn Fn(&mut Self, IvarAccess) -> Val,
        general: &dyn Fn(&mut Self) -> Flow,
    ) -> Flow {
        if let Some(layout) = self.known_layout(object) {
            return match IvarAccess::new(layout, name, writes) {
                Some(known) => Ok(access(self, known)),
                None => general(self),
            };
        }
        let now = self
            .known_value(object)
            .and_then(Value::header)
            .and_then(|header| IvarAccess::new(header.layout(), name, writes));
        let expected = if now.is_some() && !self.is_cautious() { now.as_slice() } else { &site.accesses };
        if expected.is_empty() {
            self.skip_if_never_ran(site.is_general)?;
            return general(self);
        }
        let has_slow_path = (site.is_general && now.is_none()) || self.is_cautious();
        let fast = |builder: &mut Self| {
            let is_heap = builder.test(Test::Heap, object);
            builder.require(is_heap, Reason::OtherShape)?;
            builder.try_layouts(object, expected, access)
        };
        self.attempt(has_slow_path, fast, general)
    }

    fn try_layouts(
        &mut self,
        object: Val,
        expected: &[IvarAccess],
        access: &dyn Fn(&mut Self, IvarAccess) -> Val,
    ) -> Flow {
        let Some((&first, others)) = expected.split_first() else { return self.give_up(Reason::OtherShape) };
        let (layout, wanted) = (self.layout(object), self.layout_word(first.layout));
        let matches = self.compare(Cond::Eq, layout, wanted);
        let on_match = |builder: &mut Self| {
            builder.refine(object, Type::OBJECT);
            builder.remember(object, Alias::Layout, wanted);
            Ok(access(builder, first))
        };
        if others.is_empty() {
            self.require(matches, Reason::OtherShape)?;
            return on_match(self);
        }
        self.fork(matches, on_match, |builder| builder.try_layouts(object, others, access))
    }

    /// The inline slots of a heap object that is required to have `layout`.
    pub fn require_slots(&mut self, object: Val, layout: u32) -> Flow<Vec<Val>> {
        match self.known_layout(object) {
            Some(known) if known == layout => {}
            Some(_) => return self.give_up(Reason::OtherShape),
            None => {
                let (actual, wanted) = (self.layout(object), self.layout_word(layout));
                let matches = self.compare(Cond::Eq, actual, wanted);
                self.require(matches, Reason::OtherShape)?;
                self.remember(object, Alias::Layout, wanted);
            }
        }
        let count = Shape::of_layout(layout).map_or(0, Shape::count) as u16;
        Ok((1..=count).map(|word| self.read_slot(object, Slot::Inline(word))).collect())
    }

    fn read_slot(&mut self, object: Val, slot: Slot) -> Val {
        match (slot, self.state.object(object), self.known_value(object)) {
            (Slot::Inline(word), Some(object), _) => object.fields[word as usize - 1],
            // SAFETY: the slot is for the layout that the object has, and will keep.
            (.., Some(constant)) if constant.is_frozen() => self.constant(unsafe { *slot.address(constant) }),
            _ => {
                let (base, field) = self.slot_place(object, slot);
                self.load(base, field)
            }
        }
    }

    /// The base and field of a slot of an allocated object.
    fn slot_place(&mut self, object: Val, slot: Slot) -> (Val, Field) {
        match slot {
            Slot::Inline(word) => (object, ivar_field(word)),
            Slot::Spilled { link, index } => {
                let buffer = self.load_afresh(object, Field { repr: Repr::Word, ty: Type::WORD, ..ivar_field(link) });
                (buffer, Field { alias: Alias::SpilledIvar(index), ..ivar_field(index) })
            }
        }
    }

    pub fn get_ivar(&mut self, object: Val, name: Id, site: &IvarSite) -> Flow {
        let read = |builder: &mut Self, access: IvarAccess| match access.slot {
            Some(slot) => builder.read_slot(object, slot),
            None => builder.constant(Value::NIL),
        };
        let general = |builder: &mut Self| {
            let name = builder.constant(name);
            // Only a Ractor can be refused a variable.
            if tancho_vm::isolation::is_on() {
                return builder.call_runtime(helper!(runtime::get_ivar), &[object, name], Type::VALUE);
            }
            Ok(builder.call_leaf(helper!(runtime::get_ivar), &[object, name], Type::VALUE))
        };
        self.by_layout((object, name, false), site, &read, &|builder| {
            builder.access_unshaped((object, name, None), &general)
        })
    }

    /// `defined?(@name)`, which has no profile. The read that it guards has seen the layouts that matter.
    pub fn has_ivar(&mut self, object: Val, name: Id) -> Flow {
        let is_read = |insn: &Insn| matches!(*insn, Insn::GetIvar { name: read, .. } if read == name);
        let read = self.frame().code.iseq.insns.iter().position(is_read);
        let accesses = read.map(|pc| self.profile().ivar_site(pc as _).accesses.clone()).unwrap_or_default();
        let answer = |builder: &mut Self, access: IvarAccess| builder.constant(Value::from(access.slot.is_some()));
        let general = |builder: &mut Self| {
            let name = builder.constant(name);
            Ok(builder.call_leaf(helper!(runtime::has_ivar), &[object, name], Type::BOOL))
        };
        self.by_layout((object, name, false), &IvarSite { accesses, is_general: true }, &answer, &general)
    }

    pub fn set_ivar(&mut self, object: Val, name: Id, value: Val, site: &IvarSite) -> Flow {
        let write = |builder: &mut Self, access: IvarAccess| {
            match (access.slot, builder.state.object_mut(object)) {
                (
                    Some(Slot::Inline(word)),
                    Some(VirtualObject { kind: ObjectKind::Plain { layout, .. }, fields, .. }),
                ) => {
                    *layout = access.next_layout;
                    fields.resize(fields.len().max(word as usize), value);
                    fields[word as usize - 1] = value;
                }
                (slot, _) => slot.into_iter().for_each(|slot| builder.store_ivar(object, slot, value, access)),
            }
            value
        };
        let general = |builder: &mut Self| {
            let name = builder.constant(name);
            builder.call_runtime(helper!(runtime::set_ivar), &[object, name, value], Type::VALUE)
        };
        self.by_layout((object, name, true), site, &write, &|builder| {
            builder.access_unshaped((object, name, Some(value)), &general)
        })
    }

    fn store_ivar(&mut self, object: Val, slot: Slot, value: Val, access: IvarAccess) {
        let (base, field) = self.slot_place(object, slot);
        self.store(base, field, value);
        if access.next_layout != access.layout {
            let next = self.layout_word(access.next_layout);
            let flags = if self.state.newest == Some(object) {
                next
            } else {
                let flags = self.load_afresh(object, Field::FLAGS);
                let bookkeeping = self.bits(IntOp::And, flags, Header::BOOKKEEPING as i64);
                self.int(IntOp::Or, bookkeeping, next, Repr::Word, Type::WORD)
            };
            self.initialise(object, Field::FLAGS, flags);
            // Any object that may have had the old layout may be this one.
            let may_be_stale = |builder: &Self, known: Val| {
                builder.known_int(known).is_none_or(|layout| layout == access.layout as i64)
            };
            let mut memory = std::mem::take(&mut self.state.memory);
            memory.forget_if(|address, known| address.alias == Alias::Layout && may_be_stale(self, known));
            self.state.memory = memory;
            self.remember(object, Alias::Layout, next);
        }
        self.write_barrier(object, value);
    }

    /// Reads a global, or with `value` writes it.
    pub fn access_global(&mut self, name: Id, value: Option<Val>) -> Flow {
        let global = globals::find(name);
        let address = self.address_of(global, name);
        let field = Field::value(Alias::Global(global as *const Global as u64), offset_of!(Global, value), Type::VALUE);
        let general = |builder: &mut Self| match value {
            Some(value) => builder.call_runtime(helper!(runtime::set_global), &[address, value], Type::VALUE),
            None => builder.call_runtime(helper!(runtime::get_global), &[address], Type::VALUE),
        };
        if !global.is_plain.get() {
            return general(self);
        }
        let plain = |builder: &mut Self| {
            let flag =
                builder.load(address, Field::raw(Alias::Layout, offset_of!(Global, is_plain), Width::Byte, Type::WORD));
            let is_plain = builder.compare_with(Cond::Eq, flag, 1);
            builder.require(is_plain, Reason::OtherValue)?;
            value.into_iter().for_each(|value| builder.store(address, field, value));
            Ok(builder.load(address, field))
        };
        self.attempt(self.is_cautious(), plain, general)
    }

    pub fn get_constant(&mut self, name: Id) -> Flow {
        let (cref, name) = (self.frame().code.cref, self.frame().code.bound_name(name));
        if let Some(value) = constants::peek_lexical(cref, name).filter(|_| is_stable(name)) {
            self.assume(Assumption::LexicalConstant { cref, name, value });
            return Ok(self.constant(value));
        }
        self.skip_if_never_ran(self.seen() != 0)?;
        let operands = [self.internal(cref, "lexical scope"), self.constant(name)];
        self.call_runtime(helper!(runtime::get_constant), &operands, Type::VALUE)
    }

    pub fn get_scoped_constant(&mut self, scope: Val, name: Id) -> Flow {
        let name = self.frame().code.bound_name(name);
        let cached = self
            .profile()
            .constant_site(self.frame().pc)
            .map(|site| site.scope)
            .filter(|scope| scope.is_alive() && !self.is_cautious());
        let module = self.known_value(scope).map_or(cached.map(Module::from), Value::cast).filter(|_| is_stable(name));
        if let Some((module, value)) = module.and_then(|module| Some((module, constants::peek_scoped(module, name)?))) {
            let is_same = self.is_value(scope, module.value());
            self.guard(is_same, Reason::OtherValue)?;
            self.assume(Assumption::ScopedConstant { module, name, value });
            return Ok(self.constant(value));
        }
        self.skip_if_never_ran(self.seen() != 0)?;
        let name = self.constant(name);
        self.call_runtime(helper!(runtime::get_scoped_constant), &[scope, name], Type::VALUE)
    }
}
