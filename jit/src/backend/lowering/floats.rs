//! Boxing and unboxing Floats.

use super::{FLAGS, Lowering};
use crate::runtime::{self, helper};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{F64, I8, I32, I64};
use cranelift_codegen::ir::{Block, InstBuilder, MemFlagsData, Value as Clif};
use tancho_vm::heap::Header;
use tancho_vm::number::FloatCell;
use tancho_vm::{Value, class};

/// The one double in the Flonum range whose encoding stands for zero instead.
const DISPLACED: i64 = 0x3000_0000_0000_0000;

impl Lowering<'_> {
    fn is_flonum(&mut self, value: Clif) -> Clif {
        let untagged = self.out.ins().iadd_imm_s(value, -2);
        let tag = self.out.ins().band_imm_s(untagged, 3);
        self.out.ins().icmp_imm_s(IntCC::Equal, tag, 0)
    }

    /// Goes on if `value`, which is no Flonum, is a Float on the heap, and otherwise to `other`.
    fn check_heap_float(&mut self, value: Clif, other: Block) {
        let is_heap = self.is_heap(value);
        self.continue_if(is_heap, other);
        let class = self.out.ins().load(I32, FLAGS, value, Header::CLASS_OFFSET);
        let is_float = self.out.ins().icmp_imm_s(IntCC::Equal, class, class::FLOAT.index() as i64);
        self.continue_if(is_float, other);
    }

    pub fn is_float(&mut self, value: Clif) -> Clif {
        let ([yes, no], (done, answer)) = ([(); 2].map(|()| self.out.create_block()), self.join_block(I8));
        let (is_flonum, not_flonum) = (self.is_flonum(value), self.out.create_block());
        self.out.ins().brif(is_flonum, yes, &[], not_flonum, &[]);
        self.out.switch_to_block(not_flonum);
        self.check_heap_float(value, no);
        self.out.ins().jump(yes, &[]);
        for (block, truth) in [(yes, 1), (no, 0)] {
            self.out.switch_to_block(block);
            let truth = self.out.ins().iconst(I8, truth);
            self.out.ins().jump(done, &[truth.into()]);
        }
        self.out.switch_to_block(done);
        answer
    }

    /// Without `not_float`, the value is known to be a Float.
    pub fn unbox_float(&mut self, value: Clif, not_float: Option<Block>) -> Clif {
        let ([on_heap, zero], (done, float)) = ([(); 2].map(|()| self.cold_block()), self.join_block(F64));
        let is_flonum = self.is_flonum(value);
        self.continue_if(is_flonum, on_heap);
        let encoded_zero = self.out.ins().iconst(I64, Value::FLONUM_ZERO as i64);
        let is_nonzero = self.out.ins().icmp(IntCC::NotEqual, value, encoded_zero);
        self.continue_if(is_nonzero, zero);
        let sign = self.out.ins().ushr_imm_s(value, 63);
        let adjusted = self.out.ins().isub(value, sign);
        let bits = self.out.ins().rotr_imm_s(adjusted, 3);
        let decoded = self.out.ins().bitcast(F64, MemFlagsData::new(), bits);
        self.out.ins().jump(done, &[decoded.into()]);

        self.out.switch_to_block(zero);
        let zero = self.out.ins().f64const(0.0);
        self.out.ins().jump(done, &[zero.into()]);

        self.out.switch_to_block(on_heap);
        not_float.into_iter().for_each(|exit| self.check_heap_float(value, exit));
        let loaded = self.out.ins().load(F64, FLAGS, value, std::mem::offset_of!(FloatCell, value) as i32);
        self.out.ins().jump(done, &[loaded.into()]);
        self.out.switch_to_block(done);
        float
    }

    pub fn box_float(&mut self, float: Clif) -> Clif {
        let ([unusual, allocate], (done, boxed)) = ([(); 2].map(|()| self.cold_block()), self.join_block(I64));
        let bits = self.out.ins().bitcast(I64, MemFlagsData::new(), float);
        // Without its sign, a Flonum lies strictly between the displaced double and the one 2^61 above it.
        let size = self.out.ins().ishl_imm_s(bits, 1);
        let offset = self.out.ins().iadd_imm_s(size, -(DISPLACED << 1) - 1);
        let fits = self.out.ins().icmp_imm_s(IntCC::UnsignedLessThan, offset, (1 << 62) - 1);
        self.continue_if(fits, unusual);
        let rotated = self.out.ins().rotl_imm_s(bits, 3);
        let cleared = self.out.ins().band_imm_s(rotated, !3);
        let flonum = self.out.ins().bor_imm_s(cleared, 2);
        self.out.ins().jump(done, &[flonum.into()]);

        self.out.switch_to_block(unusual);
        let zero = self.out.ins().iconst(I64, Value::FLONUM_ZERO as i64);
        self.out.ins().brif(bits, allocate, &[], done, &[zero.into()]);
        self.out.switch_to_block(allocate);
        let cell = self.slow_path(helper!(runtime::box_float), bits);
        self.out.ins().jump(done, &[cell.into()]);
        self.out.switch_to_block(done);
        boxed
    }
}
