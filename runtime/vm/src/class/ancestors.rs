//! The order in which classes and modules are searched.

use super::module::push_weak;
use super::{ClassId, Module};
use crate::{R, bail};

impl Module {
    /// This module with those that it prepends and includes, in lookup order.
    #[inline]
    pub fn own_ancestors(self) -> impl Iterator<Item = Module> {
        (0..).map_while(move |index| self.data().chain.get(index).map(|member| **member))
    }

    #[inline]
    pub fn ancestors(self) -> impl Iterator<Item = Module> {
        self.lineage().flat_map(Module::own_ancestors)
    }

    /// Whether `other` is among the ancestors.
    #[inline]
    pub fn inherits(self, other: Module) -> bool {
        if other.is_class() {
            self.lineage().any(|class| class == other)
        } else {
            self.lineage().any(|class| class.data().chain.contains(&other.id()))
        }
    }

    /// No hook runs.
    pub fn include(self, module: Module) -> R<()> {
        self.mix_in(module, false)
    }

    /// No hook runs.
    pub fn prepend(self, module: Module) -> R<()> {
        self.prepare_for_double(None)?;
        self.mix_in(module, true)
    }

    fn mix_in(self, module: Module, in_front: bool) -> R<()> {
        if module.inherits(self) {
            bail!(ARGUMENT_ERROR, "cyclic {} detected", if in_front { "prepend" } else { "include" });
        }
        let members = module.data().chain.clone();
        let includers = self.data().includers.clone().into_iter().filter(|includer| includer.is_alive());
        let mut gains = Vec::new();
        for host in std::iter::once(self.id()).chain(includers) {
            for member in host.splice_chain(self.id(), &members, in_front) {
                push_weak(&mut member.bookkeeping().includers, host);
                gains.push((host, member));
            }
        }
        super::kinship::note_change();
        // Checking an assumption can set off a collection.
        gains.into_iter().filter(|(host, _)| host.is_alive()).for_each(|(host, member)| host.gained_ancestor(*member));
        Ok(())
    }

    /// Puts `members` before or after `anchor` in this module's chain, and returns those that were new.
    fn splice_chain(self, anchor: ClassId, members: &[ClassId], in_front: bool) -> Vec<ClassId> {
        let position = |wanted: ClassId| self.data().chain.iter().position(|&member| member == wanted);
        let prepended = anchor.data().chain.iter().take_while(|&&member| member != anchor);
        let front = if anchor == self.id() {
            Some(0)
        } else {
            prepended.filter_map(|&member| position(member)).min().or(position(anchor))
        };
        let Some(mut at) = (if in_front { front } else { position(anchor).map(|at| at + 1) }) else {
            return Vec::new();
        };
        let mut added = Vec::new();
        for &member in members {
            let inherited = !in_front && self.superclass().is_some_and(|superclass| superclass.inherits(*member));
            match position(member).filter(|&found| !in_front || Some(found) < position(anchor)) {
                Some(found) => at = at.max(found + 1),
                None if inherited => {}
                None => {
                    self.edit().chain.insert(at, member);
                    added.push(member);
                    at += 1;
                }
            }
        }
        added
    }
}
