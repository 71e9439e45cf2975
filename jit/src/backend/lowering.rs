//! From Tancho's IR to Cranelift's.
//!
//! Guards that share a snapshot share the cold block that stores its values, and all of those share one call
//! of `deopt::leave`. A quickly compiled unit has stored them already, in their homes.

use super::linking::{self, Target};
use super::{Note, words};
use crate::deopt;
use crate::insight::HelperCall;
use crate::ir::{BlockId, Call, Callee, Cond, Effort, End, ExitId, FloatOp, Graph, IntOp, Op, Repr, Test, Val, Width};
use crate::runtime::{self, NativeFrame, helper};
use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{F64, I8, I64};
use cranelift_codegen::ir::{
    AbiParam, Block, BlockArg, ExtFuncData, ExternalName, FuncRef, Inst, InstBuilder, MemFlagsData, SigRef, Signature,
    SourceLoc, StackSlot, StackSlotData, StackSlotKind, Type, Value as Clif,
};
use cranelift_codegen::isa::{CallConv, TargetIsa};
use cranelift_frontend::{FunctionBuilder, Switch};
use std::mem::offset_of;
use tancho_vm::heap::{self, Bump, Header};
use tancho_vm::{Code, Gc, Value, Vm};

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

pub struct Lowering<'a> {
    graph: &'a Graph,
    pub out: FunctionBuilder<'a>,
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
    /// For the arguments of a call, or the values of a side exit.
    outgoing: StackSlot,
    homes: StackSlot,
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
    let handed_over = graph.snapshots.iter().map(Vec::len).filter(|_| graph.effort == Effort::Full);
    let most_outgoing = packs.chain(handed_over).max().unwrap_or(0);
    let mut slot =
        |bytes: usize| out.create_sized_stack_slot(StackSlotData::new(StackSlotKind::ExplicitSlot, bytes as u32, 3));
    let (frame, outgoing) = (slot(size_of::<NativeFrame>()), slot(most_outgoing.max(1) * WORD));
    let homes = slot(graph.homes.count as usize * WORD);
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
        homes,
        blocks,
        params,
        frame,
        outgoing,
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

    /// Tells the profiler that a helper, which has no activation, is entered or has returned.
    fn mark_helper(&mut self, is_entered: bool) {
        if self.graph.is_sampled {
            let origin = self.notes.iter().rev().find_map(Note::origin).filter(|_| is_entered);
            let mark = origin.map_or(HelperCall::NONE, |origin| HelperCall::new(self.graph.unit, origin));
            let (mark, slot) = (self.address(mark.0), self.address(HelperCall::slot_address()));
            self.out.ins().store(FLAGS, mark, slot, 0);
        }
    }

    fn value(&mut self, value: Val) -> Clif {
        match (self.graph.constant(value), self.graph[value].repr) {
            (Some(bits), Repr::Float) => self.out.ins().f64const(f64::from_bits(bits)),
            (Some(bits), repr) => self.out.ins().iconst(type_of(repr), bits as i64),
            _ if self.graph[value].op == Op::FrameAddress => self.out.ins().stack_addr(I64, self.frame, 0),
            (None, repr) => {
                let (defined, stretch) = self.values[value.index()].expect("a value that is defined before its use");
                match self.home_of(value).filter(|_| stretch != self.stretch) {
                    Some(offset) => self.out.ins().stack_load(I64, type_of(repr), self.homes, offset),
                    None => defined,
                }
            }
        }
    }

    fn home_of(&self, value: Val) -> Option<i32> {
        self.graph.homes.slots.get(value.index())?.map(|slot| (slot as usize * WORD) as i32)
    }

    fn define(&mut self, value: Val, defined: Clif) {
        self.values[value.index()] = Some((defined, self.stretch));
        if let Some(offset) = self.home_of(value) {
            self.out.ins().stack_store(I64, defined, self.homes, offset);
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

    pub fn cold_block(&mut self) -> Block {
        let block = self.out.create_block();
        self.out.set_cold_block(block);
        block
    }

    /// A block that is as cold as the current one.
    fn next_block(&mut self) -> Block {
        let is_cold = self.out.current_block().is_some_and(|block| self.out.func.layout.is_cold(block));
        if is_cold || self.is_cold { self.cold_block() } else { self.out.create_block() }
    }

    pub fn join_block(&mut self, ty: Type) -> (Block, Clif) {
        let block = self.next_block();
        (block, self.out.append_block_param(block, ty))
    }

    pub fn continue_if(&mut self, condition: Clif, otherwise: Block) {
        let next = self.next_block();
        self.out.ins().brif(condition, next, &[], otherwise, &[]);
        self.out.switch_to_block(next);
    }

    fn continue_unless(&mut self, condition: Clif, otherwise: Block) {
        let next = self.next_block();
        self.out.ins().brif(condition, otherwise, &[], next, &[]);
        self.out.switch_to_block(next);
    }

    fn exit_block(&mut self, exit: ExitId) -> Block {
        let reason = self.graph.exits[exit.index()].reason;
        let block = self.exits.last().filter(|last| last.0 == exit).map(|last| last.1).unwrap_or_else(|| {
            let block = self.cold_block();
            self.exits.push((exit, block));
            block
        });
        self.remark(format_args!("exit if: {reason}"));
        block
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
            Op::Overflows(op) => self.with_overflow(op, args[0], args[1]).1,
            Op::Checked(op, exit) => {
                let ((result, overflows), exit) = (self.with_overflow(op, args[0], args[1]), self.exit_block(exit));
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
            Op::Load(Width::Shared, _) => self.out.ins().atomic_load(I64, FLAGS, args[0]),
            Op::Store(width, offset) => {
                match width {
                    Width::Byte => self.out.ins().istore8(FLAGS, args[1], args[0], offset),
                    Width::Half => self.out.ins().istore32(FLAGS, args[1], args[0], offset),
                    Width::Word | Width::Shared => self.out.ins().store(FLAGS, args[1], args[0], offset),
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

    fn int(&mut self, op: IntOp, left: Clif, right: Clif) -> Clif {
        let out = self.out.ins();
        match op {
            IntOp::Add => out.iadd(left, right),
            IntOp::Sub => out.isub(left, right),
            IntOp::Mul => out.imul(left, right),
            IntOp::And => out.band(left, right),
            IntOp::Or => out.bor(left, right),
            IntOp::Xor => out.bxor(left, right),
            IntOp::Shl => out.ishl(left, right),
            IntOp::Sar => out.sshr(left, right),
            IntOp::Shr => out.ushr(left, right),
            IntOp::UnsignedDiv => out.udiv(left, right),
            IntOp::UnsignedRem => out.urem(left, right),
        }
    }

    fn with_overflow(&mut self, op: IntOp, left: Clif, right: Clif) -> (Clif, Clif) {
        match op {
            IntOp::Add => self.out.ins().sadd_overflow(left, right),
            IntOp::Sub => self.out.ins().ssub_overflow(left, right),
            _ => self.out.ins().smul_overflow(left, right),
        }
    }

    fn float(&mut self, op: FloatOp, args: &[Clif]) -> Clif {
        let out = self.out.ins();
        match op {
            FloatOp::Add => out.fadd(args[0], args[1]),
            FloatOp::Sub => out.fsub(args[0], args[1]),
            FloatOp::Mul => out.fmul(args[0], args[1]),
            FloatOp::Div => out.fdiv(args[0], args[1]),
            FloatOp::Neg => out.fneg(args[0]),
            FloatOp::Abs => out.fabs(args[0]),
            FloatOp::Sqrt => out.sqrt(args[0]),
            FloatOp::Floor => out.floor(args[0]),
            FloatOp::Ceil => out.ceil(args[0]),
            FloatOp::Truncate => out.trunc(args[0]),
        }
    }

    fn compare(&mut self, cond: Cond, repr: Repr, left: Clif, right: Clif) -> Clif {
        let (for_ints, for_floats) = match cond {
            Cond::Eq => (IntCC::Equal, FloatCC::Equal),
            Cond::Lt => (IntCC::SignedLessThan, FloatCC::LessThan),
            Cond::Le => (IntCC::SignedLessThanOrEqual, FloatCC::LessThanOrEqual),
            Cond::Below => (IntCC::UnsignedLessThan, FloatCC::LessThan),
        };
        if repr == Repr::Float {
            self.out.ins().fcmp(for_floats, left, right)
        } else {
            self.out.ins().icmp(for_ints, left, right)
        }
    }

    fn masked(&mut self, value: Clif, mask: i64, cond: IntCC, wanted: i64) -> Clif {
        let bits = self.out.ins().band_imm_s(value, mask);
        self.out.ins().icmp_imm_s(cond, bits, wanted)
    }

    /// One test for both: rotated, an aligned address has clear high bits, and subtracting one makes `false` huge.
    pub fn is_heap(&mut self, value: Clif) -> Clif {
        let rotated = self.out.ins().rotr_imm_s(value, 3);
        let lowered = self.out.ins().iadd_imm_s(rotated, -1);
        let high = self.out.ins().ushr_imm_s(lowered, 60);
        self.out.ins().icmp_imm_s(IntCC::Equal, high, 0)
    }

    fn test(&mut self, test: Test, value: Clif) -> Clif {
        match test {
            Test::Fixnum => self.masked(value, 1, IntCC::NotEqual, 0),
            Test::Symbol => self.masked(value, 0xff, IntCC::Equal, Value::SYMBOL_TAG as i64),
            Test::Truthy => self.masked(value, !Value::NIL.bits() as i64, IntCC::NotEqual, 0),
            Test::Heap => self.is_heap(value),
            Test::Float => self.is_float(value),
        }
    }

    fn signature(&mut self, signature: Signature) -> SigRef {
        self.signatures.iter().find(|known| known.0 == signature).map(|known| known.1).unwrap_or_else(|| {
            let imported = self.out.import_signature(signature.clone());
            self.signatures.push((signature, imported));
            imported
        })
    }

    /// Calls one of the runtime's slow paths, keeping every register, and gives its result.
    pub fn slow_path(&mut self, (name, address): (&str, u64), argument: Clif) -> Clif {
        self.remark(format_args!("{name}"));
        let args = [self.out.ins().stack_addr(I64, self.frame, 0), argument, self.address(address)];
        self.mark_helper(true);
        self.call_target(Target::Address(self.graph.code_space.start), words(args.len(), CallConv::PreserveAll), &args);
        self.mark_helper(false);
        self.out.ins().stack_load(I64, I64, self.frame, offset_of!(NativeFrame, result) as i32)
    }

    fn allocate(&mut self, class: usize) -> Clif {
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

    fn write_barrier(&mut self, object: Clif, value: Option<Clif>) {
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

    fn pack(&mut self, values: &[Clif]) -> Clif {
        for (index, &value) in values.iter().enumerate() {
            self.out.ins().stack_store(I64, value, self.outgoing, (index * WORD) as i32);
        }
        self.out.ins().stack_addr(I64, self.outgoing, 0)
    }

    fn signature_of(&self, args: &[Clif], result: Type) -> Signature {
        let params = args.iter().map(|&arg| AbiParam::new(self.out.func.dfg.value_type(arg))).collect();
        Signature { params, returns: vec![AbiParam::new(result)], call_conv: self.convention }
    }

    fn call_target(&mut self, target: Target, signature: Signature, args: &[Clif]) -> Inst {
        let signature = self.signature(signature);
        if let Target::Address(address) = target
            && !linking::is_within_reach(self.isa, &self.graph.code_space, address)
        {
            let address = self.address(address);
            return self.out.ins().call_indirect(signature, address, args);
        }
        let known = self.functions.iter().find(|known| (known.0, known.1) == (target, signature)).map(|known| known.2);
        let function = known.unwrap_or_else(|| {
            let name = ExternalName::user(self.out.func.declare_imported_user_function(target.name()));
            let function = self.out.import_function(ExtFuncData { name, signature, colocated: true, patchable: false });
            self.functions.push((target, signature, function));
            function
        });
        self.out.ins().call(function, args)
    }

    fn call(&mut self, call: &Call, mut args: Vec<Clif>, result: Repr) -> Clif {
        let frame = self.out.ins().stack_addr(I64, self.frame, 0);
        if call.site != 0 {
            let site = self.address(call.site);
            self.out.ins().stack_store(I64, site, self.frame, offset_of!(NativeFrame, frame.link.place) as i32);
        }
        let mut signature = self.signature_of(&args, type_of(result));
        let target = match call.callee {
            Callee::Pure(address) => Ok(Target::Address(address)),
            Callee::Leaf(address)
            | Callee::Deferred(address)
            | Callee::Runtime(address)
            | Callee::Clobbering(address) => {
                // The collector walks the chain, so even a leaf must not see a frame that has returned.
                let caller = offset_of!(NativeFrame, frame.link.caller) as i32;
                let innermost =
                    if call.site == 0 { self.out.ins().stack_load(I64, I64, self.frame, caller) } else { frame };
                let vm = self.address(self.graph.vm);
                self.out.ins().store(FLAGS, innermost, vm, offset_of!(Vm, frame) as i32);
                Ok(Target::Address(address))
            }
            Callee::Code => {
                let code = std::mem::replace(&mut args[0], frame);
                self.out.ins().stack_store(I64, code, self.frame, offset_of!(NativeFrame, frame.callee) as i32);
                Err(self.out.ins().load(I64, FLAGS, code, (Gc::<Code>::DATA_OFFSET + offset_of!(Code, entry)) as i32))
            }
            // Parameters that the code does not have are left as they are, which the C convention allows.
            Callee::Itself => {
                args[0] = frame;
                Ok(Target::Itself)
            }
        };
        if matches!(call.callee, Callee::Clobbering(_)) && self.isa.name() == "x64" {
            // It passes words as C does, and keeps no register.
            signature.call_conv = CallConv::Winch;
        }
        let is_helper = matches!(call.callee, Callee::Pure(_) | Callee::Leaf(_) | Callee::Deferred(_));
        is_helper.then(|| self.mark_helper(true));
        self.remark(format_args!("{}", if call.callee == Callee::Itself { "this unit" } else { &call.name }));
        let instruction = match target {
            Ok(target) => self.call_target(target, signature, &args),
            Err(entry) => {
                let signature = self.signature(signature);
                self.out.ins().call_indirect(signature, entry, &args)
            }
        };
        let returned = self.out.inst_results(instruction)[0];
        is_helper.then(|| self.mark_helper(false));
        self.start_stretch();
        returned
    }

    fn side_exits(&mut self) {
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
            let next = if self.graph.effort == Effort::Quick {
                leave
            } else if sharers[snapshot.index()] > 1 {
                by_snapshot[snapshot.index()].get_or_insert_with(|| self.join_block(I64)).0
            } else {
                let values = self.all(&self.graph.snapshots[snapshot.index()]);
                self.pack(&values);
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
            let values = self.all(values);
            self.pack(&values);
            self.out.ins().jump(leave, &[number.into()]);
        }
        if !exits.is_empty() {
            self.out.switch_to_block(leave);
            self.remark(format_args!("leave"));
            let values = if self.graph.effort == Effort::Quick { self.homes } else { self.outgoing };
            let args = [
                self.out.ins().stack_addr(I64, self.frame, 0),
                self.address(self.graph.unit),
                exit_number,
                self.out.ins().stack_addr(I64, values, 0),
            ];
            let target = Target::Address(deopt::leave as *const () as u64);
            let call = self.call_target(target, self.signature_of(&args, I64), &args);
            let result = self.out.inst_results(call)[0];
            self.out.ins().return_(&[result]);
        }
    }
}
