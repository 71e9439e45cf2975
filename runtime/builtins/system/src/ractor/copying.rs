//! Messages: what is not shareable is copied, or moved.

use super::fail;
use tancho_vm::heap::Kind;
use tancho_vm::{Array, Hash, IdKind, Module, Proc, R, Value, bail, class, id, interrupt, isolation, ruby, send};

struct Copier {
    /// By the identity of the original.
    copies: Hash,
    /// `Ractor::MovedObject`.
    husk_class: Module,
    is_move: bool,
}

impl Copier {
    fn copy(&self, original: Value) -> R {
        interrupt::check_stack()?;
        if original.class_id() == self.husk_class.id() {
            fail("MovedError", "can not send any methods to a moved object".into())?;
        } else if isolation::is_shareable(original) || (self.is_move && original.is_a(class::IO)) {
            // A copy of an IO would leave the descriptor open behind the receiver's back.
            return Ok(original);
        } else if let Some(copy) = self.copies.get(original)? {
            return Ok(copy);
        } else if original.is::<Proc>() {
            bail!(TYPE_ERROR, "allocator undefined for Proc");
        }
        let copy = send(original, id!("clone").closed(), &[])?;
        self.copies.insert(original, copy)?;
        self.copy_parts(copy).map(|()| copy)
    }

    fn copy_parts(&self, object: Value) -> R<()> {
        let is_plain = object.is_kind(Kind::Object);
        for name in
            object.all_ivar_names().into_iter().filter(|name| is_plain || name.kind() == IdKind::InstanceVariable)
        {
            object.init_ivar(name, self.copy(object.ivar(name))?);
        }
        if let Some(items) = object.cast::<Array>() {
            for index in 0..items.len() {
                items.set(index, self.copy(items.get(index).into())?);
            }
        } else if let Some(hash) = object.cast::<Hash>() {
            let entries = hash.copy();
            hash.clear();
            entries.iter().try_for_each(|(key, value)| hash.insert(self.copy(key)?, self.copy(value)?))?;
            if hash.default_proc().is_none() {
                hash.set_default_value(self.copy(hash.default_value())?);
            }
        }
        Ok(())
    }

    /// Makes every call on `original` fail.
    fn leave_husk(&self, original: Value) -> R<()> {
        // Compiled code takes an object's class for fixed, until one of that class gets a singleton class.
        if !original.class().data().has_singleton_instances {
            original.singleton_class()?;
        }
        original.header().into_iter().for_each(|header| header.set_class_id(self.husk_class.id()));
        original.write_barrier();
        Ok(())
    }
}

#[ruby("Primitive::Ractors.transfer")]
fn transfer(_: Value, message: Value, husk_class: Module, is_move: bool) -> R {
    if !message.is_heap() {
        return Ok(message);
    }
    let copier = Copier { copies: Hash::new(), husk_class, is_move };
    copier.copies.set_by_identity(true)?;
    let copy = copier.copy(message)?;
    if is_move {
        copier.copies.iter().try_for_each(|(original, _)| copier.leave_husk(original))?;
    }
    Ok(copy)
}
