//! Allocation and the write barrier.

use super::{FLAGS, Lowering};
use crate::runtime::{self, helper};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{InstBuilder, Value as Clif};
use std::mem::offset_of;
use tancho_vm::Vm;
use tancho_vm::heap::{self, Bump, Header};

impl Lowering<'_> {
    pub fn allocate(&mut self, class: usize) -> Clif {
        let (refill, (done, cell)) = (self.cold_block(), self.join_block(I64));
        let (vm, bump) = (self.address(self.graph.vm), offset_of!(Vm, bumps) + class * size_of::<Bump>());
        let [cursor, limit] = [offset_of!(Bump, cursor), offset_of!(Bump, limit)]
            .map(|field| self.out.ins().load(I64, FLAGS, vm, (bump + field) as i32));
        let has_room = self.out.ins().icmp(IntCC::NotEqual, cursor, limit);
        self.continue_if(has_room, refill);
        let next = self.out.ins().iadd_imm_s(cursor, heap::SIZES[class] as i64);
        self.out.ins().store(FLAGS, next, vm, (bump + offset_of!(Bump, cursor)) as i32);
        self.out.ins().jump(done, &[cursor.into()]);
        self.out.switch_to_block(refill);
        let class = self.address(class as u64);
        let fresh = self.slow_path(helper!(runtime::refill), class);
        self.out.ins().jump(done, &[fresh.into()]);
        self.out.switch_to_block(done);
        cell
    }

    pub fn write_barrier(&mut self, object: Clif, value: Option<Clif>) {
        let (remember, done) = (self.cold_block(), self.next_block());
        if let Some(value) = value {
            let tag = self.out.ins().band_imm_s(value, 7);
            self.continue_unless(tag, done);
        }
        let flags = self.out.ins().uload8(I64, FLAGS, object, 0);
        let is_old = self.out.ins().band_imm_s(flags, Header::OLD as i64);
        self.out.ins().brif(is_old, remember, &[], done, &[]);
        self.out.switch_to_block(remember);
        self.slow_path(helper!(runtime::remember), object);
        self.out.ins().jump(done, &[]);
        self.out.switch_to_block(done);
    }
}
