//! Guards that share a snapshot share the cold block that stores its values, and all of those share one call
//! of `deopt::leave`. Values that have homes are stored already.

use super::{Lowering, WORD};
use crate::backend::linking::Target;
use crate::deopt;
use crate::ir::{ExitId, Val};
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, InstBuilder, Value as Clif};

impl Lowering<'_> {
    pub fn exit_block(&mut self, exit: ExitId) -> Block {
        let reason = self.graph.exits[exit.index()].reason;
        let block = self.exits.last().filter(|last| last.0 == exit).map(|last| last.1).unwrap_or_else(|| {
            let block = self.cold_block();
            self.exits.push((exit, block));
            block
        });
        self.remark(format_args!("exit if: {reason}"));
        block
    }

    fn hand_over(&mut self, values: &[Val]) {
        let homes = &self.graph.homes;
        for (index, &value) in (0..).zip(values).filter(|(_, value)| homes.filled(**value).is_none()) {
            let (value, word) = (self.value(value), homes.word_for(values, index));
            self.out.ins().stack_store(I64, value, self.words, (word as usize * WORD) as i32);
        }
    }

    pub fn side_exits(&mut self) {
        self.is_cold = true;
        let (leave, exit_number) = self.join_block(I64);
        let mut by_snapshot: Vec<Option<(Block, Clif)>> = vec![None; self.graph.snapshots.len()];
        let exits = std::mem::take(&mut self.exits);
        let mut sharers = vec![0; by_snapshot.len()];
        exits.iter().for_each(|(exit, _)| sharers[self.graph.exits[exit.index()].snapshot.index()] += 1);
        for &(exit, block) in &exits {
            let (snapshot, reason) = (self.graph.exits[exit.index()].snapshot, self.graph.exits[exit.index()].reason);
            self.out.switch_to_block(block);
            self.remark(format_args!("side exit: {reason}"));
            let values = &self.graph.snapshots[snapshot.index()];
            let next = if values.iter().all(|&value| self.graph.homes.filled(value).is_some()) {
                leave
            } else if sharers[snapshot.index()] > 1 {
                by_snapshot[snapshot.index()].get_or_insert_with(|| self.join_block(I64)).0
            } else {
                self.hand_over(values);
                leave
            };
            let number = self.address(exit.0 as u64);
            self.out.ins().jump(next, &[number.into()]);
        }
        self.remark(format_args!("save values for the interpreter"));
        for (values, (block, number)) in
            self.graph.snapshots.iter().zip(by_snapshot).filter_map(|(values, store)| Some((values, store?)))
        {
            self.out.switch_to_block(block);
            self.hand_over(values);
            self.out.ins().jump(leave, &[number.into()]);
        }
        if !exits.is_empty() {
            self.out.switch_to_block(leave);
            self.remark(format_args!("leave"));
            let args = [
                self.out.ins().stack_addr(I64, self.frame, 0),
                self.address(self.graph.unit),
                exit_number,
                self.out.ins().stack_addr(I64, self.words, 0),
            ];
            let target = Target::Address(deopt::leave as *const () as u64);
            let call = self.call_target(target, self.signature_of(&args, I64), &args);
            let result = self.out.inst_results(call)[0];
            self.out.ins().return_(&[result]);
        }
    }
}
