//! The counters of `Coverage`. Each is a word at a known address.

use super::Builder;
use super::memory::{Alias, Field};
use crate::ir::{IntOp, Type, Width};
use crate::unit::Assumption;
use tancho_frontend::RuntimeOp;
use tancho_vm::coverage;

const COUNTER: Field = Field::raw(Alias::Other, 0, Width::Word, Type::WORD);

impl Builder<'_> {
    /// False if `op` counts nothing, or must note the first run of its line.
    pub fn count(&mut self, op: RuntimeOp) -> bool {
        let code = self.frame().code;
        let Some(counter) = coverage::counter(code, op) else { return false };
        self.assume(Assumption::Unchanged(coverage::trigger()));
        match op {
            _ if !coverage::is_counting() => {}
            RuntimeOp::CountOnce(_) => return counter.get() != 0,
            RuntimeOp::CountCall(_) if code.method.is_none() => {}
            _ => {
                let address = self.address_of(counter.as_ptr(), "counter");
                let count = self.load_afresh(address, COUNTER);
                let count = self.bits(IntOp::Add, count, 1);
                self.store(address, COUNTER, count);
            }
        }
        true
    }
}
