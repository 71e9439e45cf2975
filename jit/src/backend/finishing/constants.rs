//! Makes constants and frame addresses afresh in each block, and after each call.
//!
//! Cranelift's optimiser shares them across the function, and they would then be saved around calls and spilled like
//! any other value. The originals stay, without uses, and so get no machine code.

use cranelift_codegen::cursor::{Cursor, FuncCursor};
use cranelift_codegen::ir::{Function, Opcode, Value};
use smallvec::SmallVec;

/// How many of the latest copies may be used again. Each takes a register.
const SHARED_COPIES: usize = 2;

pub fn rematerialize(function: &mut Function) {
    let mut cursor = FuncCursor::new(function);
    let mut copies: Vec<(Value, Value)> = Vec::new();
    while cursor.next_block().is_some() {
        while let Some(user) = cursor.next_inst() {
            let mut operands: SmallVec<[Value; 8]> = cursor.func.dfg.inst_values(user).collect();
            for operand in &mut operands {
                let (original, dfg) = (*operand, &mut cursor.func.dfg);
                let Some(maker) = dfg.value_def(original).inst() else { continue };
                if !matches!(dfg.insts[maker].opcode(), Opcode::Iconst | Opcode::StackAddr) {
                    continue;
                } else if let Some(known) = copies.iter().rev().take(SHARED_COPIES).find(|known| known.0 == original) {
                    *operand = known.1;
                } else {
                    let copy = dfg.clone_inst(maker);
                    *operand = dfg.first_result(copy);
                    cursor.func.layout.insert_inst(copy, user);
                    copies.push((original, *operand));
                }
            }
            cursor.func.dfg.overwrite_inst_values(user, operands.into_iter());
            let opcode = cursor.func.dfg.insts[user].opcode();
            if opcode.is_call() || opcode.is_terminator() {
                copies.clear();
            }
        }
    }
}
