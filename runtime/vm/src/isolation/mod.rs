//! What a Ractor other than the main one may not touch.
//!
//! Until there is a second Ractor, the tiers cache and inline as if there were no rules. `begin` takes all of that
//! back. From then on only what any Ractor may use is cached, and the rest goes through the checks here.

mod procs;
mod sharing;

pub use procs::{OuterUse, is_callable_anywhere, note_method};
pub use sharing::{each_part, is_always_shareable, is_shareable};

use crate::frame::{self, Location};
use crate::{Id, IdKind, Module, R, Value, class, globals, id, primitive, reflection, send, vm};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use tancho_frontend::IseqKind;

/// The stored global variables that every Ractor may use. The computed ones belong to a thread or a frame.
const COMMON_GLOBALS: [&str; 10] =
    ["$stdin", "$stdout", "$stderr", "$VERBOSE", "$DEBUG", "$/", "$-0", "$,", "$;", "$\\"];

static IS_ON: AtomicBool = AtomicBool::new(false);
static IS_CONFINED: AtomicBool = AtomicBool::new(false);

/// Whether there has ever been a second Ractor.
#[inline(always)]
pub fn is_on() -> bool {
    IS_ON.load(Relaxed)
}

pub fn begin() {
    if !IS_ON.swap(true, Relaxed) {
        globals::stop_direct_access();
        class::expire_all_caches();
        class::name_changed(reflection::trigger());
    }
}

/// Says whether the running thread belongs to a Ractor other than the main one.
pub fn set_confined(is_confined: bool) {
    IS_CONFINED.store(is_confined, Relaxed);
}

#[inline(always)]
fn is_confined() -> bool {
    IS_CONFINED.load(Relaxed)
}

/// Built-in Ruby is exempt, as C is. So is `require`, which works on the main Ractor's behalf.
fn is_exempt() -> bool {
    let in_ruby = |location| if let Location::Ruby(code, _) = location { Some(code) } else { None };
    let codes = || frame::locations(vm().frame).filter_map(in_ruby);
    codes().next().is_none_or(|code| code.is_prelude())
        || codes().any(|code| code.iseq.kind == IseqKind::Top || code.iseq.name == Some(id!("require")))
}

#[cold]
fn refuse(message: std::fmt::Arguments) -> R<()> {
    if is_exempt() { Ok(()) } else { send(primitive!(Ractors), id!("refuse"), &[message.to_string().into()]).map(drop) }
}

/// For a constant whose value is not shareable.
pub(crate) fn check_constant_read(module: Module, name: Id) -> R<()> {
    if !is_confined() {
        return Ok(());
    }
    refuse(format_args!("can not access non-shareable objects in constant {module}::{name} by non-main Ractor."))
}

#[inline]
pub(crate) fn check_constant_write(value: Value) -> R<()> {
    if !is_confined() || is_shareable(value) {
        return Ok(());
    }
    refuse(format_args!("can not set constants with non-shareable objects by non-main Ractors"))
}

#[inline]
pub(crate) fn check_global(name: Id) -> R<()> {
    if !is_confined() || COMMON_GLOBALS.iter().any(|common| common.as_bytes() == &*name.bytes()) {
        return Ok(());
    }
    refuse(format_args!("can not access global variable {name} from non-main Ractor"))
}

#[inline]
pub(crate) fn check_class_variable(module: Module, name: Id) -> R<()> {
    if !is_confined() {
        return Ok(());
    }
    refuse(format_args!("can not access class variables from non-main Ractors ({name} from {module})"))
}

#[inline]
pub(crate) fn check_ivar_write(object: Value, name: Id) -> R<()> {
    if !is_confined() || !object.is::<Module>() || name.kind() != IdKind::InstanceVariable {
        return Ok(());
    }
    refuse(format_args!("can not set instance variables of classes/modules by non-main Ractors"))
}

#[inline]
pub(crate) fn check_method(body: crate::Proc) -> R<()> {
    if is_confined() && !is_callable_anywhere(body) && !is_exempt() {
        crate::bail!(RUNTIME_ERROR, "defined with an un-shareable Proc in a different Ractor");
    }
    Ok(())
}

impl Value {
    /// `ivar`, as a program reads it.
    #[inline]
    pub fn read_ivar(self, name: Id) -> R {
        let value = self.ivar(name);
        if is_confined()
            && let Some(module) = self.cast::<Module>().filter(|_| name.kind() == IdKind::InstanceVariable)
            && !is_shareable(value)
        {
            let subject = "can not get unshareable values from instance variables of classes/modules";
            refuse(format_args!("{subject} from non-main Ractors ({name} from {module})"))?;
        }
        Ok(value)
    }
}
