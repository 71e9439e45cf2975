//! Builds an optimised graph by interpreting iseqs abstractly.
//!
//! One walk inlines, specialises on the profile, folds constants, numbers values, tracks types and ranges,
//! forwards loads and keeps objects virtual. It is optimistic: it supposes that no object escapes and that a loop
//! changes nothing. What turns out false goes into the `Plan`, and the walk starts again.

mod analysis;
mod arrays;
mod calls;
mod conditions;
mod control;
mod counters;
mod direct_calls;
mod dispatch;
mod emit;
mod exits;
mod floats;
mod hash_entries;
mod hashes;
mod inherited;
mod inlining;
mod instructions;
mod integers;
mod intrinsics;
mod jumps;
mod loops;
mod memory;
mod merging;
mod module_variables;
mod objects;
mod rescue;
mod scopes;
mod state;
mod strings;
mod tables;
mod unwinding;
mod variables;
mod wide;

pub use inlining::LARGEST_BLOCK_GRAPH;
pub use tables::ObjectKind;

use crate::deopt::Recipe;
use crate::history::History;
use crate::ir::{BlockId, Dominators, Graph, Kinds, Op, OriginId, Repr, Type, Val};
use crate::switches::{Optimization, Switches};
use crate::unit::{Assumption, Unit};
use analysis::Analysis;
use foldhash::{HashMap, HashSet};
use state::{Edge, State};
use std::rc::Rc;
use tables::{KnownMemory, Ranges, ValueNumbers, VirtualObjects};
use tancho_frontend::{Pc, Reg};
use tancho_vm::call::CallSite;
use tancho_vm::frame::{Frame, PARAMS_IN_REGISTERS};
use tancho_vm::{Code, EnvCell, Gc, Value, class};

const MOST_WALKS: usize = 24;
const MOST_NODES: usize = 60_000;

/// The path being built has left the graph: it returned, jumped or took a side exit.
#[derive(Debug)]
pub struct Ended;

type Flow<T = Val> = Result<T, Ended>;

pub struct Request<'a> {
    pub code: Gc<Code>,
    pub unit: Gc<Unit>,
    /// The frame that is at the head of a hot loop, if the unit is entered there.
    pub running: Option<&'a Frame>,
    pub history: &'a History,
    pub stress: Option<u32>,
    /// The graph will be dumped, so it needs names.
    pub is_shown: bool,
    pub switches: Switches,
}

/// A graph, and what the runtime needs to know of it.
#[derive(Default)]
pub struct Built {
    pub graph: Graph,
    /// By snapshot.
    pub recipes: Vec<Recipe>,
    pub origins: Vec<(Gc<Code>, Pc)>,
    pub assumptions: Vec<Assumption>,
    /// The objects whose addresses the code holds.
    pub roots: Vec<Value>,
    /// Call sites that exist only in compiled code, which holds their addresses.
    #[allow(clippy::vec_box, reason = "the addresses must not move")]
    pub sites: Vec<Box<[CallSite; 1]>>,
    /// Memory that only the machine code uses.
    pub tables: Vec<Box<dyn std::any::Any>>,
    pub inlined: Vec<Gc<Code>>,
}

/// What earlier walks have learnt. Keys are hashes of a place and the inlined calls that lead to it.
#[derive(Default)]
struct Plan {
    escaping: HashSet<u64>,
    /// For an object that stands for several after a join, their sites.
    joined: HashMap<u64, Vec<u64>>,
    loops: HashMap<u64, loops::LoopPlan>,
    has_changed: bool,
    /// By the address of the code.
    analyses: HashMap<u64, Rc<Analysis>>,
}

struct Builder<'a> {
    request: &'a Request<'a>,
    plan: &'a mut Plan,
    built: Built,
    dominators: Dominators,
    block: BlockId,
    state: State,
    /// One for each frame of `state`.
    scopes: Vec<control::Scope>,
    origin: OriginId,
    numbers: ValueNumbers,
    ranges: Ranges,
    /// The parts of Procs that this unit allocates.
    made_procs: HashMap<Val, objects::KnownProc>,
    deferred: HashMap<Val, wide::Deferred>,
    /// The exceptions that compiled code catches.
    exceptions: Vec<Val>,
    /// A jump out of a callee leads to some `ensure` body.
    has_jumps_in_ensure: bool,
    /// While set, a failed requirement goes to a slow path instead of leaving compiled code.
    slow_edges: Option<Vec<Edge>>,
    /// The address of the interpreter's frame, if the unit is entered in a loop.
    running_frame: Option<Val>,
    inlined_size: usize,
    /// The product of the numbers of classes that the calls being built are split by.
    fan_out: usize,
    loop_counts: HashMap<u64, u64>,
    loops_built: usize,
    calls_made: usize,
}

/// `None` if the code is too large, or the plan does not settle.
pub fn build(request: &Request) -> Option<Built> {
    let mut plan = Plan::default();
    for _ in 0..MOST_WALKS {
        let mut builder = Builder::new(request, &mut plan);
        let _ = match request.running {
            Some(frame) => builder.enter_at_loop(frame),
            None => builder.enter_at_start(),
        };
        let built = builder.built;
        if built.graph.nodes.len() > MOST_NODES {
            return None;
        } else if !std::mem::take(&mut plan.has_changed) {
            return Some(built);
        }
    }
    None
}

impl<'a> Builder<'a> {
    fn new(request: &'a Request, plan: &'a mut Plan) -> Builder<'a> {
        let is_on = |optimization| request.switches.is_on(optimization);
        let mut builder = Builder {
            request,
            plan,
            built: Built { origins: vec![(request.code, request.running.map_or(0, Frame::pc))], ..Built::default() },
            dominators: Dominators::default(),
            block: BlockId(0),
            state: State {
                objects: VirtualObjects::new(is_on(Optimization::VirtualObjects)),
                memory: KnownMemory::new(is_on(Optimization::Memory)),
                ..State::default()
            },
            scopes: Vec::new(),
            origin: OriginId(0),
            numbers: ValueNumbers::new(is_on(Optimization::ValueNumbers)),
            ranges: Ranges::new(is_on(Optimization::Ranges)),
            made_procs: HashMap::default(),
            deferred: HashMap::default(),
            exceptions: Vec::new(),
            has_jumps_in_ensure: false,
            slow_edges: None,
            running_frame: None,
            inlined_size: 0,
            fan_out: 1,
            loop_counts: HashMap::default(),
            loops_built: 0,
            calls_made: 0,
        };
        builder.built.graph.effort = request.unit.effort;
        builder.built.graph.unit = request.unit.value().bits();
        builder.built.graph.vm = tancho_vm::vm() as *const tancho_vm::Vm as u64;
        builder.new_block(BlockId(0));
        builder.assume(Assumption::Unchanged(tancho_vm::reflection::trigger()));
        builder
    }

    /// Word `index` of the entry convention, after the caller.
    fn entry_word(&mut self, index: usize, repr: Repr, ty: Type) -> Val {
        self.pure(Op::Param(index as u8 + 1), &[], repr, ty)
    }

    /// A method of a class runs only on its instances.
    fn self_type(&self) -> Type {
        let has_immediates = |owner| {
            [class::INTEGER, class::FLOAT, class::SYMBOL, class::NIL_CLASS, class::TRUE_CLASS, class::FALSE_CLASS]
                .iter()
                .any(|class| class.inherits(owner))
        };
        let owner = self.request.code.method.filter(|_| !self.request.code.iseq.is_nested()).map(|method| method.owner);
        if owner.is_some_and(|owner| owner.is_class() && !has_immediates(owner)) { Type::OBJECT } else { Type::VALUE }
    }

    fn context_type(&self) -> Type {
        if self.request.code.iseq.is_nested() { Type::OBJECT } else { Type::of(Kinds::OBJECT.with(Kinds::NIL)) }
    }

    fn enter_at_start(&mut self) -> Flow<()> {
        let code = self.request.code;
        let this = self.entry_word(0, Repr::Tagged, self.self_type());
        let context = self.entry_word(1, Repr::Tagged, self.context_type());
        let (count, last) = (code.param_slots as usize, PARAMS_IN_REGISTERS - 1);
        let param = |index: usize| {
            let ty = if index < code.iseq.params.required as usize { Type::VALUE } else { Type::VALUE_OR_SENTINEL };
            if index < last || count <= PARAMS_IN_REGISTERS {
                return self.entry_word(2 + index, Repr::Tagged, ty);
            }
            let others = self.entry_word(2 + last, Repr::Word, Type::WORD);
            self.load_once(others, memory::Field::word(index - last, ty))
        };
        let params: Vec<Val> = (0..count).map(param).collect();
        self.push_scope(code, this, context, &params, false);
        self.check_stack()?;
        self.count_down()?;
        self.walk_from(0);
        Ok(())
    }

    /// The unit is given the interpreter's frame and its registers. Numbers are expected to stay numbers.
    fn enter_at_loop(&mut self, frame: &Frame) -> Flow<()> {
        let (code, pc) = (frame.code, frame.pc());
        self.running_frame = Some(self.entry_word(2, Repr::Word, Type::WORD));
        let registers = self.entry_word(3, Repr::Word, Type::WORD);
        let this = self.entry_word(0, Repr::Tagged, self.self_type());
        let context = self.entry_word(1, Repr::Tagged, self.context_type());
        let env = code.needs_env.then(|| {
            let header = self.word(size_of::<EnvCell>() as i64);
            self.pure(Op::Int(crate::ir::IntOp::Sub), &[registers, header], Repr::Tagged, Type::OBJECT)
        });
        self.push_empty_scope(code, this, context, env, false);
        self.frame_mut().pc = pc;
        let (analysis, first) =
            (self.analysis(code), if code.needs_env { code.fixed_registers } else { Reg::FIRST_LOCAL.0 });
        let live: Vec<Reg> =
            (first..code.register_count).map(Reg).filter(|&reg| analysis.is_live_in(pc, reg)).collect();
        for &reg in &live {
            let value = self.load_once(registers, memory::Field::word(reg.index(), Type::VALUE_OR_SENTINEL));
            self.frame_mut().registers[reg.index()] = Some(value);
        }
        // The frame stays on the stack, where its old values would keep garbage alive. A side exit refills it.
        let nil = self.constant(Value::NIL);
        for index in (first..code.register_count).filter(|_| !code.needs_env) {
            self.initialise(registers, memory::Field::word(index as usize, Type::VALUE), nil);
        }
        self.check_stack()?;
        for reg in
            live.into_iter().filter(|reg| reg.0 < code.fixed_registers && !self.request.history.has_failed(code, pc))
        {
            // SAFETY: locals are always initialised.
            let (now, value) = (unsafe { *frame.registers.add(reg.index()) }, self.get(reg)?);
            if now.is_fixnum() {
                self.require_fixnum(value)?;
            } else if now.is_float() {
                let float = self.require_float(value)?;
                self.set(reg, float);
            }
        }
        self.walk_from(pc);
        Ok(())
    }

    fn is_quick(&self) -> bool {
        self.request.unit.effort == crate::ir::Effort::Quick
    }

    fn analysis(&mut self, code: Gc<Code>) -> Rc<Analysis> {
        let new = || Rc::new(Analysis::new(code.iseq.clone()));
        self.plan.analyses.entry(code.value().bits()).or_insert_with(new).clone()
    }

    fn assume(&mut self, assumption: Assumption) {
        if !self.built.assumptions.contains(&assumption) {
            self.built.assumptions.push(assumption);
        }
    }
}
