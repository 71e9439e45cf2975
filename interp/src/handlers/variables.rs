//! Captured, instance and global variables, and constants.

use crate::dispatch::{At, handlers, steps};
use crate::profile::{Cache, ConstantSite, IvarSite, Threaded, seen};
use tancho_frontend::{Insn, Pc, Reg};
use tancho_vm::class::{self, constants};
use tancho_vm::globals::Global;
use tancho_vm::object::{self, Slot};
use tancho_vm::{ClassId, Env, Id, Module, Proc, R, Value};

#[inline(always)]
fn outer_env(at: At, depth: u64) -> Env {
    // SAFETY: the frontend emits a depth only where that many nested scopes enclose the instruction,
    // and the context of each is a Proc with an environment.
    unsafe {
        let env_of = |context: Value| std::mem::transmute::<Value, Proc>(context).env().unwrap_unchecked();
        (1..depth).fold(env_of(at.get(Reg::CONTEXT.0)), |env, _| env_of(*env.registers().add(Reg::CONTEXT.index())))
    }
}

#[inline(always)]
pub(crate) fn has_layout(object: Value, layout: u32) -> bool {
    matches!(object.header(), Some(header) if header.layout() == layout)
}

#[inline]
pub(crate) fn read_ivar(site: &mut IvarSite, object: Value, name: Id) -> R {
    match site.access(object, name, false) {
        // SAFETY: the access is for this object's layout.
        Some(access) => Ok(access.slot.map(|slot| unsafe { *slot.address(object) }).into()),
        None => object.read_ivar(name),
    }
}

#[inline]
pub(crate) fn write_ivar(site: &mut IvarSite, object: Value, name: Id, value: Value) -> R<()> {
    let Some((slot, layout)) =
        site.access(object, name, true).and_then(|access| Some((access.slot?, access.next_layout)))
    else {
        return object.set_ivar(name, value);
    };
    // SAFETY: the access is for this object's layout, and the new layout has only this slot more.
    unsafe {
        *slot.address(object) = value;
        object::set_layout(object, layout);
    }
    object.write_barrier();
    Ok(())
}

handlers! {
    fn get_outer[const NEAREST: bool](at) {
        let env = outer_env(at, if NEAREST { 1 } else { at.op().data });
        at.give(At { registers: env.registers(), ..at }.c())
    }

    fn set_outer(at) {
        let env = outer_env(at, at.op().data);
        At { registers: env.registers(), ..at }.set(at.op().c, at.b());
        if at.b().is_heap() {
            env.write_barrier();
        }
        at.next()
    }

    /// `data` is the layout, and `c` the word.
    fn get_inline_ivar(at) {
        if !has_layout(at.this(), at.op().data as u32) {
            return at.pass_to(get_ivar);
        }
        // SAFETY: the slot is for this layout.
        at.give(unsafe { *Slot::Inline(at.op().c).address(at.this()) })
    }

    /// `data` is the layout, with the one after the write above it.
    fn set_inline_ivar[const ADDS: bool](at) {
        let (object, value) = (at.this(), at.b());
        if !has_layout(object, at.op().data as u32) {
            return at.pass_to(set_ivar);
        }
        // SAFETY: as in `write_ivar`.
        unsafe {
            *Slot::Inline(at.op().c).address(object) = value;
            if ADDS {
                object::set_layout(object, (at.op().data >> 32) as u32);
            }
        }
        if value.is_heap() { at.pass_to(remember_self) } else { at.next() }
    }

    #[inline(never)]
    fn remember_self(at) {
        at.this().write_barrier();
        at.next()
    }

    fn get_cached_constant[const SCOPED: bool](at) {
        let site = at.data::<ConstantSite>();
        let is_same_scope = !SCOPED || at.b().cast().map(Module::id) == Some(site.scope);
        if is_same_scope && site.version == site.current_version.get() { at.give(site.value) } else { at.pass_to(get_constant) }
    }

    fn get_global(at) {
        let global = at.data::<Global>();
        if global.is_plain.get() { at.give(global.value.get()) } else { at.pass_to(get_special_global) }
    }
}

steps! {
    fn get_ivar(at) {
        let Insn::GetIvar { name, .. } = *at.insn() else { unreachable!("an ivar instruction") };
        let site = Threaded::of(at.code()).ivar_site(at.pc() as Pc);
        let value = read_ivar(site, at.this(), name);
        if let Some(access) = site.accesses.last()
            && let Some(Slot::Inline(word)) = access.slot
        {
            (at.op().data, at.op().c) = (access.layout as u64, word);
            at.install(get_inline_ivar);
        }
        at.complete(value)
    }

    fn set_ivar(at) {
        let Insn::SetIvar { name, .. } = *at.insn() else { unreachable!("an ivar instruction") };
        let site = Threaded::of(at.code()).ivar_site(at.pc() as Pc);
        let result = write_ivar(site, at.this(), name, at.b());
        if let Some(access) = site.accesses.last()
            && let Some(Slot::Inline(word)) = access.slot
        {
            (at.op().data, at.op().c) = ((access.next_layout as u64) << 32 | access.layout as u64, word);
            at.install(if access.layout == access.next_layout { set_inline_ivar::<false> } else { set_inline_ivar::<true> });
        }
        at.proceed(result)
    }

    fn get_constant(at) {
        let (name, scope) = match *at.insn() {
            Insn::GetConst { name, .. } => (name, None),
            Insn::GetScopedConst { name, .. } => (name, Some(at.b())),
            _ => unreachable!("a constant instruction"),
        };
        at.op().profile = seen::REACHED;
        let name = at.code().bound_name(name);
        let found = scope.map_or_else(|| constants::lookup_lexical(at.code().cref, name), |scope| constants::lookup_scoped(scope, name));
        if let Ok(constants::Found { value, is_cacheable: true }) = found {
            let (current_version, module) = (class::name_version(name), scope.and_then(Value::cast).map_or(ClassId::INTERNAL, Module::id));
            let site = Box::new(ConstantSite { value, scope: module, version: current_version.get(), current_version });
            at.op().data = &raw const *site as u64;
            Threaded::of(at.code()).caches[at.pc()] = Cache::Constant(site);
            at.install(if scope.is_some() { get_cached_constant::<true> } else { get_cached_constant::<false> });
        }
        at.complete(found.map(|found| found.value))
    }

    fn get_special_global(at) {
        at.complete(at.data::<Global>().get())
    }

    fn set_global(at) {
        at.proceed(at.data::<Global>().set(at.b()))
    }
}
