//! From Tancho's IR to Cranelift's.

mod calls;
mod cells;
mod floats;
mod operations;
mod side_exits;

use super::linking::Target;
use super::{Note, words};
use crate::ir::{BlockId, End, ExitId, Graph, Op, Repr, Val, Width};
use crate::runtime::NativeFrame;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{F64, I8, I64};
use cranelift_codegen::ir::{
    AbiParam, Block, BlockArg, FuncRef, InstBuilder, MemFlagsData, SigRef, Signature, SourceLoc, StackSlot,
    StackSlotData, StackSlotKind, Type, Value as Clif,
};
use cranelift_codegen::isa::{CallConv, TargetIsa};
use cranelift_frontend::{FunctionBuilder, Switch};
use std::mem::offset_of;
use tancho_vm::Value;

pub const FLAGS: MemFlagsData = MemFlagsData::trusted();
const ENTRY_WORDS: usize = 6;
const WORD: usize = size_of::<Value>();

pub fn entry_signature(convention: CallConv) -> Signature {
    Signature { returns: vec![AbiParam::new(I64)], ..words(ENTRY_WORDS, convention) }
}

fn type_of(repr: Repr) -> Type {
    match repr {
        Repr::Float => F64,
        Repr::Bool => I8,
        _ => I64,
    }
}

struct Lowering<'a> {
    graph: &'a Graph,
    out: FunctionBuilder<'a>,
    isa: &'a dyn TargetIsa,
    convention: CallConv,
    /// Each with the stretch that defines it. A call or a join starts a new one, where values come from their homes.
    values: Vec<Option<(Clif, u32)>>,
    stretch: u32,
    stretches: u32,
    /// By block: the stretch that its one predecessor ends in.
    inherited: Vec<Option<u32>>,
    blocks: Vec<Block>,
    params: Vec<Clif>,
    frame: StackSlot,
    /// The homes, and after them the arguments of a call or the other values of a side exit.
    words: StackSlot,
    /// The exits that are jumped to, each with its block.
    exits: Vec<(ExitId, Block)>,
    signatures: Vec<(Signature, SigRef)>,
    functions: Vec<(Target, SigRef, FuncRef)>,
    is_cold: bool,
    notes: Vec<Note>,
}

/// Returns the notes that the source locations index.
pub fn lower<'a>(graph: &'a Graph, mut out: FunctionBuilder<'a>, isa: &'a dyn TargetIsa) -> Vec<Note> {
    let packs = graph.nodes.iter().filter(|node| node.op == Op::Pack).map(|node| node.args.len());
    let handed_over = graph.snapshots.iter().map(Vec::len).filter(|_| !graph.homes.is_complete);
    let most_outgoing = packs.chain(handed_over).max().unwrap_or(0);
    let mut slot =
        |bytes: usize| out.create_sized_stack_slot(StackSlotData::new(StackSlotKind::ExplicitSlot, bytes as u32, 3));
    let frame = slot(size_of::<NativeFrame>());
    let words = slot((graph.homes.count as usize + most_outgoing.max(1)) * WORD);
    let blocks: Vec<Block> = graph.blocks.iter().map(|_| out.create_block()).collect();
    out.append_block_params_for_function_params(blocks[0]);
    let (params, values, convention) =
        (out.block_params(blocks[0]).to_vec(), vec![None; graph.nodes.len()], isa.default_call_conv());
    let (exits, signatures, functions, notes) = Default::default();
    let mut lowering = Lowering {
        graph,
        out,
        isa,
        convention,
        values,
        stretch: 0,
        stretches: 0,
        inherited: vec![None; graph.blocks.len()],
        words,
        blocks,
        params,
        frame,
        exits,
        signatures,
        functions,
        is_cold: false,
        notes,
    };
    for (block, &lowered) in graph.blocks.iter().zip(&lowering.blocks) {
        for &param in &block.params {
            lowering.out.append_block_param(lowered, type_of(graph[param].repr));
        }
    }
    graph.order.iter().for_each(|&block| lowering.block(block));
    lowering.side_exits();
    lowering.out.seal_all_blocks();
    lowering.out.finalize(isa.frontend_config());
    lowering.notes
}

impl Lowering<'_> {
    fn note(&mut self, note: Note) {
        self.out.set_srcloc(SourceLoc::new(self.notes.len() as u32));
        self.notes.push(note);
    }

    fn remark(&mut self, text: std::fmt::Arguments) {
        if self.graph.is_shown {
            self.note(Note::Text(text.to_string()));
        }
    }

    fn value(&mut self, value: Val) -> Clif {
        match (self.graph.constant(value), self.graph[value].repr) {
            (Some(bits), Repr::Float) => self.out.ins().f64const(f64::from_bits(bits)),
            (Some(bits), repr) => self.out.ins().iconst(type_of(repr), bits as i64),
            _ if self.graph[value].op == Op::FrameAddress => self.out.ins().stack_addr(I64, self.frame, 0),
            (None, repr) => {
                let (defined, stretch) = self.values[value.index()].expect("a value that is defined before its use");
                match self.home_of(value).filter(|_| stretch != self.stretch && self.graph.homes.is_complete) {
                    Some(offset) => self.out.ins().stack_load(I64, type_of(repr), self.words, offset),
                    None => defined,
                }
            }
        }
    }

    fn home_of(&self, value: Val) -> Option<i32> {
        self.graph.homes.filled(value).map(|slot| (slot as usize * WORD) as i32)
    }

    fn define(&mut self, value: Val, defined: Clif) {
        self.values[value.index()] = Some((defined, self.stretch));
        if let Some(offset) = self.home_of(value) {
            self.out.ins().stack_store(I64, defined, self.words, offset);
        }
    }

    fn start_stretch(&mut self) {
        self.stretches += 1;
        self.stretch = self.stretches;
    }

    fn prologue(&mut self) {
        let caller = offset_of!(NativeFrame, frame.link.caller) as i32;
        self.out.ins().stack_store(I64, self.params[0], self.frame, caller);
        for value in (0..self.graph.homes.slots.len() as u32).map(Val) {
            if self.home_of(value).is_some() && self.graph.constant(value).is_some() {
                let constant = self.value(value);
                self.define(value, constant);
            }
        }
    }

    fn all(&mut self, values: &[Val]) -> Vec<Clif> {
        values.iter().map(|&value| self.value(value)).collect()
    }

    fn address(&mut self, address: u64) -> Clif {
        self.out.ins().iconst(I64, address as i64)
    }

    fn cold_block(&mut self) -> Block {
        let block = self.out.create_block();
        self.out.set_cold_block(block);
        block
    }

    /// A block that is as cold as the current one.
    fn next_block(&mut self) -> Block {
        let is_cold = self.out.current_block().is_some_and(|block| self.out.func.layout.is_cold(block));
        if is_cold || self.is_cold { self.cold_block() } else { self.out.create_block() }
    }

    fn join_block(&mut self, ty: Type) -> (Block, Clif) {
        let block = self.next_block();
        (block, self.out.append_block_param(block, ty))
    }

    fn continue_if(&mut self, condition: Clif, otherwise: Block) {
        let next = self.next_block();
        self.out.ins().brif(condition, next, &[], otherwise, &[]);
        self.out.switch_to_block(next);
    }

    fn continue_unless(&mut self, condition: Clif, otherwise: Block) {
        let next = self.next_block();
        self.out.ins().brif(condition, otherwise, &[], next, &[]);
        self.out.switch_to_block(next);
    }

    /// The condition without its negations, and whether that reverses it.
    fn polarity(&mut self, mut condition: Val) -> (Clif, bool) {
        let mut is_reversed = false;
        while self.graph[condition].op == Op::Not {
            (condition, is_reversed) = (self.graph[condition].args[0], !is_reversed);
        }
        (self.value(condition), is_reversed)
    }

    fn block(&mut self, id: BlockId) {
        let (block, lowered) = (&self.graph.blocks[id.index()], self.blocks[id.index()]);
        self.is_cold = block.is_cold;
        if block.is_cold {
            self.out.set_cold_block(lowered);
        }
        self.out.switch_to_block(lowered);
        match self.inherited[id.index()] {
            Some(stretch) => self.stretch = stretch,
            None => self.start_stretch(),
        }
        if id.index() == 0 {
            self.prologue();
        }
        for (index, &param) in block.params.iter().enumerate() {
            self.define(param, self.out.block_params(lowered)[index]);
        }
        for &value in &block.nodes {
            if self.graph.is_shown {
                self.note(Note::Origin(self.graph[value].origin));
            }
            if let Some(defined) = self.node(value) {
                self.define(value, defined);
            }
        }
        if !matches!(block.end, End::Jump(..)) {
            block.end.successors().iter().for_each(|next| self.inherited[next.index()] = Some(self.stretch));
        }
        // The last guard's remark does not apply to what follows.
        self.out.set_srcloc(SourceLoc::default());
        match &block.end {
            End::Jump(target, args) => {
                let args: Vec<BlockArg> = self.all(args).into_iter().map(Into::into).collect();
                self.out.ins().jump(self.blocks[target.index()], &args);
            }
            End::Branch(condition, yes, no) => {
                let (condition, is_reversed) = self.polarity(*condition);
                let (yes, no) = if is_reversed { (no, yes) } else { (yes, no) };
                self.out.ins().brif(condition, self.blocks[yes.index()], &[], self.blocks[no.index()], &[]);
            }
            End::Switch(key, cases, otherwise) => {
                let (key, mut switch) = (self.value(*key), Switch::new());
                cases.iter().for_each(|&(case, target)| switch.set_entry(case as u128, self.blocks[target.index()]));
                switch.emit(&mut self.out, key, self.blocks[otherwise.index()]);
            }
            End::Return(value) => {
                let value = self.value(*value);
                self.out.ins().return_(&[value]);
            }
            End::Exit(exit) => {
                let exit = self.exit_block(*exit);
                self.out.ins().jump(exit, &[]);
            }
            End::Open => unreachable!("every block has an end"),
        }
    }

    fn node(&mut self, value: Val) -> Option<Clif> {
        let node = &self.graph[value];
        if let Op::Guard(exit) = node.op {
            let ((condition, is_reversed), exit) = (self.polarity(node.args[0]), self.exit_block(exit));
            if is_reversed {
                self.continue_unless(condition, exit)
            } else {
                self.continue_if(condition, exit)
            }
            return None;
        } else if node.op == Op::FrameAddress {
            return None;
        }
        let args = self.all(&node.args);
        Some(match node.op {
            Op::Param(index) => self.params[index as usize],
            Op::Int(op) => self.int(op, args[0], args[1]),
            Op::Overflows(op) => self.with_overflow(op, args[0], args[1], self.graph.constant(node.args[1])).1,
            Op::Checked(op, exit) => {
                let (result, overflows) = self.with_overflow(op, args[0], args[1], self.graph.constant(node.args[1]));
                let exit = self.exit_block(exit);
                self.continue_unless(overflows, exit);
                result
            }
            Op::Tag => {
                let doubled = self.out.ins().iadd(args[0], args[0]);
                self.out.ins().iadd_imm_s(doubled, 1)
            }
            Op::Untag => self.out.ins().sshr_imm_s(args[0], 1),
            Op::Float(op) => self.float(op, &args),
            Op::IntToFloat => self.out.ins().fcvt_from_sint(F64, args[0]),
            Op::FloatToInt => self.out.ins().fcvt_to_sint_sat(I64, args[0]),
            Op::Unbox(exit) => {
                let exit = exit.map(|exit| self.exit_block(exit));
                self.unbox_float(args[0], exit)
            }
            Op::Box => self.box_float(args[0]),
            Op::Compare(cond) => self.compare(cond, self.graph[node.args[0]].repr, args[0], args[1]),
            Op::Test(test) => self.test(test, args[0]),
            Op::Not => self.out.ins().icmp_imm_s(IntCC::Equal, args[0], 0),
            Op::Select => self.out.ins().select(args[0], args[1], args[2]),
            Op::Load(Width::Byte, offset) => self.out.ins().uload8(I64, FLAGS, args[0], offset),
            Op::Load(Width::Half, offset) => self.out.ins().uload32(FLAGS, args[0], offset),
            Op::Load(Width::Word, offset) => self.out.ins().load(I64, FLAGS, args[0], offset),
            Op::Store(width, offset) => {
                match width {
                    Width::Byte => self.out.ins().istore8(FLAGS, args[1], args[0], offset),
                    Width::Half => self.out.ins().istore32(FLAGS, args[1], args[0], offset),
                    Width::Word => self.out.ins().store(FLAGS, args[1], args[0], offset),
                };
                return None;
            }
            Op::Allocate(class) => self.allocate(class as usize),
            Op::Barrier => {
                self.write_barrier(args[0], args.get(1).copied());
                return None;
            }
            Op::Pack => self.pack(&args),
            Op::Call(call) => self.call(&self.graph.calls[call.index()], args, node.repr),
            Op::Const(_) | Op::Phi | Op::Virtual | Op::Guard(_) | Op::FrameAddress => {
                unreachable!("a node that stands in a block")
            }
        })
    }
}
