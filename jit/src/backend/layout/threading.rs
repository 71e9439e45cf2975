//! Jump threading. Where paths join only to branch on a condition that each of them passes, as after an inlined
//! predicate, each takes the branch itself.

use cranelift_codegen::ir::{Block, BlockArg, Function, Inst, InstBuilder, InstructionData, Value};
use smallvec::SmallVec;

/// The condition of a block's only instruction, a branch, and where that goes.
struct Fork {
    condition: usize,
    targets: [(Block, SmallVec<[BlockArg; 4]>); 2],
}

/// `None` unless `block` is just a branch on a parameter, and no other block uses its parameters.
fn fork_at(function: &Function, uses: &[u32], block: Block) -> Option<Fork> {
    let (dfg, branch) = (&function.dfg, function.layout.first_inst(block)?);
    let InstructionData::Brif { arg, blocks, .. } = dfg.insts[branch] else { return None };
    let params = dfg.block_params(block);
    let condition = params.iter().position(|&param| param == arg)?;
    let own_uses = |param: Value| dfg.inst_values(branch).filter(|&used| used == param).count() as u32;
    params.iter().all(|&param| uses[param.as_u32() as usize] == own_uses(param)).then(|| Fork {
        condition,
        targets: blocks.map(|call| (call.block(&dfg.value_lists), call.args(&dfg.value_lists).collect())),
    })
}

fn count_uses(function: &Function, uses: &mut [u32], user: Inst, change: i32) {
    for value in function.dfg.inst_values(user) {
        uses[value.as_u32() as usize] = uses[value.as_u32() as usize].wrapping_add_signed(change);
    }
}

fn thread(function: &mut Function, uses: &mut [u32], jump: Inst) -> Option<()> {
    let InstructionData::Jump { destination, .. } = function.dfg.insts[jump] else { return None };
    let (dfg, block) = (&function.dfg, destination.block(&function.dfg.value_lists));
    let Fork { condition, mut targets } = fork_at(function, uses, block)?;
    let passed: SmallVec<[BlockArg; 4]> = destination.args(&dfg.value_lists).collect();
    for arg in targets.iter_mut().flat_map(|target| &mut target.1) {
        if let Some(at) = dfg.block_params(block).iter().position(|&param| Some(param) == arg.as_value()) {
            *arg = passed[at];
        }
    }
    let (condition, [yes, no]) = (passed[condition].as_value()?, &targets);
    let maker = dfg.value_def(condition).inst().map(|maker| dfg.insts[maker]);
    count_uses(function, uses, jump, -1);
    if let Some(InstructionData::UnaryImm { imm, .. }) = maker {
        let (target, args) = if imm.bits() != 0 { yes } else { no };
        function.replace(jump).jump(*target, args);
    } else {
        function.replace(jump).brif(condition, yes.0, &yes.1, no.0, &no.1);
    }
    count_uses(function, uses, jump, 1);
    Some(())
}

pub fn thread_jumps(function: &mut Function) {
    function.dfg.resolve_all_aliases();
    let mut uses = vec![0; function.dfg.num_values()];
    let layout = &function.layout;
    layout
        .blocks()
        .flat_map(|block| layout.block_insts(block))
        .for_each(|user| count_uses(function, &mut uses, user, 1));
    let ends: Vec<Inst> = layout.blocks().filter_map(|block| layout.last_inst(block)).collect();
    // From the last, so that a chain of joins is threaded all the way.
    ends.into_iter().rev().for_each(|end| _ = thread(function, &mut uses, end));
}
