//! Calls that have seen many classes, all of which inherit one method.
//!
//! The unit has a small table for each, of the classes that are known to lead to that method. An entry also holds the
//! version of the method's name, so a change empties the table, and no assumption is needed.

use super::calls::Invocation;
use super::memory::{Alias, Field};
use super::{Builder, Flow};
use crate::ir::{Cond, IntOp, Reason, Repr, Type, Val, Width};
use crate::runtime::{self, helper};
use tancho_vm::call::CallSite;
use tancho_vm::{Gc, Id, Method, class, id};

/// Classes that are made together have nearby ids, with those of their singleton classes and mixins in between.
fn table_size(classes: u32) -> usize {
    match classes {
        ..=8 => 32,
        9..=24 => 64,
        25..=48 => 256,
        _ => 1024,
    }
}

impl Builder<'_> {
    /// Calls `method`, requiring that it is what `site` finds for the receiver.
    pub fn call_inherited(&mut self, site: &CallSite, method: Gc<Method>, call: &Invocation) -> Flow {
        let (table, mask) = self.new_class_table(site);
        let (is_listed, mut misses) = (self.is_listed(call.receiver, site, table, mask), Vec::new());
        let is_listed = self.split(is_listed, |_, edge| misses.push(edge));
        let mut known: Vec<super::state::Edge> = is_listed.map(|()| self.edge(None)).into_iter().collect();
        if self.merge(misses).is_ok() {
            self.built.graph.blocks[self.block.index()].is_cold |= !known.is_empty();
            let operands =
                [self.site_address(), call.receiver, self.internal(method, "method"), table, self.word(mask)];
            let answer = self.call_leaf(helper!(runtime::list_class), &operands, Type::BOOL);
            let is_inherited = self.truthy(answer);
            known.extend(self.require(is_inherited, Reason::OtherClass).map(|()| self.edge(None)));
        }
        self.merge(known)?;
        self.method_of_any_object(method, call).unwrap_or_else(|| self.call_body(method, call))
    }

    /// Whether the table has the class of `object`, as `runtime::list_class` enters it.
    fn is_listed(&mut self, object: Val, site: &CallSite, table: Val, mask: i64) -> Val {
        let version = self.version_of(site.name);
        let (entry, wanted) = self.entry_for(object, version, table, mask);
        self.compare(Cond::Eq, entry, wanted)
    }

    fn version_of(&mut self, name: Id) -> Val {
        let version = self.address_of(class::name_version(name).as_ptr(), format_args!("version of {name}"));
        self.load_afresh(version, Field::raw(Alias::Other, 0, Width::Half, Type::WORD))
    }

    /// The entry where the class of `object` belongs, and what that is if it holds the class at this version.
    fn entry_for(&mut self, object: Val, version: Val, table: Val, mask: i64) -> (Val, Val) {
        let id = self.class_id_of(object);
        let (version, index) = (self.bits(IntOp::Shl, version, u32::BITS.into()), self.bits(IntOp::And, id, mask));
        let wanted = self.int(IntOp::Or, version, id, Repr::Word, Type::WORD);
        let offset = self.bits(IntOp::Shl, index, size_of::<u64>().ilog2().into());
        let address = self.int(IntOp::Add, table, offset, Repr::Word, Type::WORD);
        (self.load_afresh(address, Field::raw(Alias::Other, 0, Width::Word, Type::WORD)), wanted)
    }

    /// The address and mask of a table for as many classes as `site` has seen.
    fn new_class_table(&mut self, site: &CallSite) -> (Val, i64) {
        let entries: Box<[u64]> = vec![0; table_size(site.overflowing_classes())].into();
        let (table, mask) = (self.address_of(entries.as_ptr(), "known classes"), entries.len() as i64 - 1);
        self.built.tables.push(Box::new(entries));
        (table, mask)
    }

    /// `object.respond_to?(name)`, which is required to run no Ruby code. Such a table has the answers.
    pub fn listed_response(&mut self, object: Val, name: Id) -> Flow {
        let (table, mask) = self.new_class_table(&self.site().general);
        let versions = [name, id!("respond_to_missing?")].map(|name| self.version_of(name));
        let version = self.int(IntOp::Add, versions[0], versions[1], Repr::Word, Type::WORD);
        let (entry, wanted) = self.entry_for(object, version, table, mask);
        let difference = self.int(IntOp::Xor, entry, wanted, Repr::Word, Type::WORD);
        let besides_answer = self.bits(IntOp::And, difference, !runtime::RESPONDS as i64);
        let is_listed = self.compare_with(Cond::Eq, besides_answer, 0);
        let ask = |builder: &mut Self| {
            builder.built.graph.blocks[builder.block.index()].is_cold = true;
            let operands = [object, builder.constant(name), table, builder.word(mask)];
            let answer = builder.try_leaf(helper!(runtime::list_response), &operands, Type::BOOL)?;
            Ok(builder.truthy(answer))
        };
        self.fork(is_listed, |builder| Ok(builder.compare_with(Cond::Eq, difference, runtime::RESPONDS as i64)), ask)
    }
}
