//! Tancho's SSA IR. A graph is plain data, with addresses in place of objects, so another thread can compile it.

mod dominators;
mod print;
mod types;
mod verify;

pub use dominators::Dominators;
pub use types::{Kinds, Type};
pub use verify::verify;

use smallvec::{SmallVec, smallvec};

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug)]
        pub struct $name(pub u32);

        impl $name {
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

ids! {
    /// A node, and the value that it makes.
    Val,
    BlockId,
    ExitId,
    SnapshotId,
    CallId,
    /// The Ruby instruction that a node came from.
    OriginId,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Repr {
    /// A Ruby value.
    Tagged,
    /// A machine integer or address.
    Word,
    /// A Float, unboxed.
    Float,
    /// `true` or `false`, as a condition.
    Bool,
    Nothing,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum IntOp {
    Add,
    Sub,
    Mul,
    And,
    Or,
    Xor,
    Shl,
    Sar,
    /// Fills with zeros.
    Shr,
    /// The upper word of the product.
    UnsignedMulHigh,
    UnsignedDiv,
    UnsignedRem,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum FloatOp {
    Add,
    Sub,
    Mul,
    Div,
    Neg,
    Abs,
    Sqrt,
    Floor,
    Ceil,
    Truncate,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Cond {
    Eq,
    Lt,
    Le,
    /// Unsigned `<`.
    Below,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Test {
    Fixnum,
    Float,
    Symbol,
    Heap,
    Truthy,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Width {
    Byte,
    Half,
    Word,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Op {
    /// In no block: it is made afresh at each use. A float is given by its bits.
    Const(u64),
    /// A word of the entry convention.
    Param(u8),
    /// A parameter of a block.
    Phi,
    /// An object that is never allocated. Only side exits know of it.
    Virtual,
    /// The address of this activation's `CompiledFrame`.
    FrameAddress,

    Int(IntOp),
    /// Whether the operation would overflow.
    Overflows(IntOp),
    /// The operation, leaving compiled code if it overflows.
    Checked(IntOp, ExitId),
    Tag,
    Untag,
    Float(FloatOp),
    IntToFloat,
    /// Saturating.
    FloatToInt,
    /// Leaves compiled code if the value is no Float; without an exit it is known to be one.
    Unbox(Option<ExitId>),
    Box,
    Compare(Cond),
    Test(Test),
    Not,
    Select,

    Load(Width, i32),
    Store(Width, i32),
    /// An uninitialised cell of a size class.
    Allocate(u8),
    /// The write barrier for an object. With a second operand, only if that is a heap object.
    Barrier,
    /// Copies its operands to the stack, for the next call, and gives their address.
    Pack,
    Call(CallId),
    /// Leaves compiled code unless the condition holds.
    Guard(ExitId),
}

impl Op {
    pub fn exit(self) -> Option<ExitId> {
        match self {
            Op::Checked(_, exit) | Op::Guard(exit) | Op::Unbox(Some(exit)) => Some(exit),
            _ => None,
        }
    }
}

pub struct Node {
    pub op: Op,
    pub args: SmallVec<[Val; 4]>,
    pub repr: Repr,
    pub ty: Type,
    pub block: BlockId,
    pub origin: OriginId,
}

#[derive(Default)]
pub enum End {
    #[default]
    Open,
    Jump(BlockId, Vec<Val>),
    Branch(Val, BlockId, BlockId),
    Switch(Val, Vec<(u64, BlockId)>, BlockId),
    Return(Val),
    Exit(ExitId),
}

#[derive(Default)]
pub struct Block {
    pub params: SmallVec<[Val; 4]>,
    pub nodes: SmallVec<[Val; 8]>,
    pub end: End,
    pub is_cold: bool,
}

/// Why compiled code hands over to the interpreter.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug)]
pub enum Reason {
    NeverRan,
    NotFixnum,
    NotFloat,
    Overflow,
    OtherClass,
    OtherShape,
    OtherValue,
    OutOfBounds,
    NotWritable,
    /// The call reads its caller's frame.
    Reflection,
    /// A jump through `ensure`, or the like.
    Unwinding,
    Raised,
    Invalidated,
    Interrupt,
    StackCheck,
    /// Quickly compiled code has run often enough to be worth more effort.
    Hot,
    Stress,
}

#[derive(Clone, Copy)]
pub struct Exit {
    pub snapshot: SnapshotId,
    pub reason: Reason,
    pub origin: OriginId,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Callee {
    /// A function of its operands alone.
    Pure(u64),
    /// A runtime function that may allocate, but runs no Ruby code and raises nothing.
    Leaf(u64),
    /// A leaf that only makes an Integer, which a side exit can do too.
    Deferred(u64),
    /// A runtime function or builtin that may do anything.
    Runtime(u64),
    /// Like `Runtime`, but it keeps no register. Only x86-64 has such functions.
    Clobbering(u64),
    /// The operands are a `Code`, then the rest of the entry convention.
    Code,
    /// This unit, with operands as for `Code`.
    Itself,
}

pub struct Call {
    pub callee: Callee,
    pub name: String,
    /// The tagged address of the `CompiledSite`, unless the callee is pure or a leaf.
    pub site: u64,
}

/// How much is spent on a unit.
#[derive(Clone, Copy, PartialEq, Eq, Default, Debug)]
pub enum Effort {
    /// Little is inlined, and what side exits need is kept in `Homes`. The unit counts how often it runs.
    Quick,
    #[default]
    Full,
}

/// Words of the frame for values that side exits need. Such a value is stored once, so that no exit has to, and the
/// register allocator does not have to keep it. An exit puts its other values after these words.
#[derive(Default)]
pub struct Homes {
    /// By value.
    pub slots: Vec<Option<u32>>,
    pub count: u32,
    /// Results of calls that are soon used up. Their one exit stores them, so that no garbage stays in the frame.
    pub passing: foldhash::HashSet<Val>,
    /// Every such value has one, and is loaded from there after a call or a join.
    pub is_complete: bool,
}

impl Homes {
    pub fn of(&self, value: Val) -> Option<u32> {
        *self.slots.get(value.index())?
    }

    /// The home that the value is stored in as soon as it is made.
    pub fn filled(&self, value: Val) -> Option<u32> {
        self.of(value).filter(|_| !self.passing.contains(&value))
    }

    /// The word in which an exit leaves its value number `index`.
    pub fn word_for(&self, values: &[Val], index: u32) -> u32 {
        self.of(values[index as usize]).unwrap_or(self.count + index)
    }
}

#[derive(Default)]
pub struct Graph {
    pub effort: Effort,
    pub homes: Homes,
    pub nodes: Vec<Node>,
    pub blocks: Vec<Block>,
    /// The blocks in an order that has each definition before its uses.
    pub order: Vec<BlockId>,
    pub exits: Vec<Exit>,
    /// The values that each side exit hands over.
    pub snapshots: Vec<Vec<Val>>,
    pub calls: Vec<Call>,
    /// The addresses of the `Unit` and of the `Vm`.
    pub unit: u64,
    pub vm: u64,
    /// Where its code will lie, so that functions within reach can be called directly.
    pub code_space: std::ops::Range<u64>,
    /// It will be dumped, so its code needs notes.
    pub is_shown: bool,
    /// It runs under the profiler, which has to be told of calls to helpers.
    pub is_sampled: bool,
    /// How dumps show constants that are addresses.
    pub labels: foldhash::HashMap<Val, String>,
}

impl std::ops::Index<Val> for Graph {
    type Output = Node;

    fn index(&self, value: Val) -> &Node {
        &self.nodes[value.index()]
    }
}

impl Graph {
    pub fn constant(&self, value: Val) -> Option<u64> {
        if let Op::Const(bits) = self[value].op { Some(bits) } else { None }
    }

    pub fn is_deferred(&self, value: Val) -> bool {
        matches!(self[value].op, Op::Call(call) if matches!(self.calls[call.index()].callee, Callee::Deferred(_)))
    }

    pub fn exit_values(&self, exit: ExitId) -> &[Val] {
        &self.snapshots[self.exits[exit.index()].snapshot.index()]
    }

    /// Every value that a node reads, those of its side exit included.
    pub fn inputs(&self, value: Val) -> impl Iterator<Item = Val> {
        let handed_over = self[value].op.exit().map_or(&[][..], |exit| self.exit_values(exit));
        self[value].args.iter().chain(handed_over).copied()
    }

    /// The exits that some node or block takes.
    pub fn exits_taken(&self) -> impl Iterator<Item = ExitId> {
        self.blocks.iter().flat_map(|block| {
            let last = if let End::Exit(exit) = block.end { Some(exit) } else { None };
            block.nodes.iter().filter_map(|&value| self[value].op.exit()).chain(last)
        })
    }

    pub fn end_inputs<'a>(&'a self, end: &'a End) -> &'a [Val] {
        match end {
            End::Open => &[],
            End::Jump(_, args) => args,
            End::Branch(value, ..) | End::Switch(value, ..) | End::Return(value) => std::slice::from_ref(value),
            End::Exit(exit) => self.exit_values(*exit),
        }
    }
}

impl End {
    pub fn successors(&self) -> SmallVec<[BlockId; 4]> {
        match self {
            End::Jump(target, _) => smallvec![*target],
            End::Branch(_, taken, other) => smallvec![*taken, *other],
            End::Switch(_, cases, other) => cases.iter().map(|case| case.1).chain([*other]).collect(),
            End::Open | End::Return(_) | End::Exit(_) => SmallVec::new(),
        }
    }
}
