//! Which way round each branch is.
//!
//! Cranelift lays out a branch's second target first, and its register allocator takes all that lies between a loop's
//! head and end to be in the loop. So the second target has to be the one that stays in the loop, or is the likelier.
//! Cold blocks are moved to the end later, and until then are best kept near the values that they use.

use cranelift_codegen::cursor::{Cursor, FuncCursor};
use cranelift_codegen::ir::condcodes::{CondCode, IntCC};
use cranelift_codegen::ir::{Block, Function, InstBuilder, InstructionData, Value};
use cranelift_codegen::loop_analysis::LoopAnalysis;
use std::cmp::Reverse;

pub fn orient_branches(function: &mut Function, loops: &LoopAnalysis) {
    let mut ranks = vec![Default::default(); function.dfg.num_blocks()];
    for (position, block) in function.layout.blocks().enumerate() {
        let (is_cold, depth) = (function.layout.is_cold(block), loops.loop_level(block).level());
        ranks[block.as_u32() as usize] = (is_cold, depth, Reverse(position));
    }
    let rank = |block: Block| ranks[block.as_u32() as usize];
    let mut cursor = FuncCursor::new(function);
    while let Some(block) = cursor.next_block() {
        let Some(branch) = cursor.func.layout.last_inst(block) else { continue };
        let InstructionData::Brif { opcode, arg, blocks: [first, second] } = cursor.func.dfg.insts[branch] else {
            continue;
        };
        let pool = &cursor.func.dfg.value_lists;
        let is_swapped = rank(first.block(pool)) > rank(second.block(pool));
        cursor.goto_inst(branch);
        cursor.set_srcloc(cursor.func.srcloc(branch));
        let (arg, blocks) =
            if is_swapped { (negate(&mut cursor, arg), [second, first]) } else { (arg, [first, second]) };
        let arg = compared_with_zero(cursor.func, arg).unwrap_or(arg);
        cursor.func.dfg.insts[branch] = InstructionData::Brif { opcode, arg, blocks };
    }
}

/// The `x` of `x != 0`. Given that, aarch64 can test a bit and branch in one instruction.
fn compared_with_zero(function: &Function, condition: Value) -> Option<Value> {
    let maker = |value| Some(function.dfg.insts[function.dfg.value_def(value).inst()?]);
    let InstructionData::IntCompare { cond: IntCC::NotEqual, args: [left, right], .. } = maker(condition)? else {
        return None;
    };
    matches!(maker(right)?, InstructionData::UnaryImm { imm, .. } if imm.bits() == 0).then_some(left)
}

fn negate(cursor: &mut FuncCursor, condition: Value) -> Value {
    let dfg = &cursor.func.dfg;
    match dfg.value_def(condition).inst().map(|maker| dfg.insts[maker]) {
        Some(InstructionData::IntCompare { cond, args: [left, right], .. }) => {
            cursor.ins().icmp(cond.complement(), left, right)
        }
        Some(InstructionData::FloatCompare { cond, args: [left, right], .. }) => {
            cursor.ins().fcmp(cond.complement(), left, right)
        }
        _ => cursor.ins().icmp_imm_s(IntCC::Equal, condition, 0),
    }
}
