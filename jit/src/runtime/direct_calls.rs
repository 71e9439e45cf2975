//! A table from class and name to the code of a method that takes its arguments as they are. Compiled code searches it
//! inline, at calls that have seen many classes or names.
//!
//! An entry keeps nothing alive. While the name's version stands and the class lives, so does the code.

use super::{Packed, send, send_by_name};
use std::cell::Cell;
use tancho_frontend::CallKind;
use tancho_vm::call::CallSite;
use tancho_vm::{Body, ClassId, Gc, Id, Method, Value, Visibility, class};

#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
pub struct DirectCall {
    /// The class's id above the name's bits.
    pub key: u64,
    /// The name's version above `terms`.
    pub stamp: u64,
    pub code: u64,
}

impl DirectCall {
    pub const COUNT: usize = 1 << 12;
    /// Neighbouring classes get neighbouring entries, and neighbouring names lie this far apart.
    pub const NAME_STRIDE: usize = 37;

    pub fn table() -> *const Cell<DirectCall> {
        TABLE.with(|table| table.as_ptr())
    }

    /// What a call asks of its method.
    pub fn terms(arguments: usize, must_be_public: bool) -> u64 {
        (arguments as u64) << 1 | u64::from(must_be_public)
    }
}

tancho_vm::shared! {
    static TABLE: Box<[Cell<DirectCall>]> = vec![Cell::default(); DirectCall::COUNT].into();
}

#[inline]
fn list(class: ClassId, name: Id, arguments: usize, must_be_public: bool) {
    if let Some(method) = class.find_method(name).filter(|it| !must_be_public || it.visibility == Visibility::Public)
        && let Body::Code(code) = method.body
        && code.simple_arity == arguments
    {
        let terms = DirectCall::terms(arguments, must_be_public);
        let place = class.index() as usize + name.index() * DirectCall::NAME_STRIDE + terms as usize;
        let entry = DirectCall {
            key: u64::from(class.index()) << u32::BITS | u64::from(name.bits()),
            stamp: u64::from(class::name_version(name).get()) << u32::BITS | terms,
            code: code.value().bits(),
        };
        TABLE.with(|table| table[place % DirectCall::COUNT].set(entry));
    }
}

/// `send`, after a miss in the table.
pub extern "C" fn send_and_list(
    site: &mut CallSite,
    receiver: Value,
    block: Value,
    this: Value,
    args: Packed,
) -> Value {
    list(receiver.class_id(), site.name, site.call.args.len(), site.call.kind == CallKind::Public);
    send(site, receiver, block, this, args)
}

/// `send_by_name`, after a miss in the table.
pub extern "C" fn send_by_name_and_list(
    site: &mut CallSite,
    receiver: Value,
    block: Value,
    method: Gc<Method>,
    args: Packed,
) -> Value {
    if let [name, others @ ..] = args.take(site.call.args.len())
        && let Some(name) = name.as_symbol()
    {
        list(receiver.class_id(), name, others.len(), false);
    }
    send_by_name(site, receiver, block, method, args)
}
