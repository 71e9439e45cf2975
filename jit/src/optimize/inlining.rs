//! Which calls are inlined, and how. Sizes are in instructions.

use super::calls::{Activation, Invocation};
use super::{Builder, Flow};
use crate::history::History;
use crate::ir::Val;
use crate::switches::Optimization;
use tancho_frontend::Insn;
use tancho_vm::call::CallSite;
use tancho_vm::{Code, Gc, vm};

/// Code this small costs less than the call to it.
const TINY: usize = 12;
const LARGEST_METHOD: usize = 90;
/// Inlining an iterator with its block, or a method given a fresh object, saves allocations too.
const LARGEST_WITH_VIRTUALS: usize = 220;
const LARGEST_BLOCK: usize = 700;
const LARGEST_RECURSIVE: usize = 30;
/// A method this small is mostly its calls, so it is inlined into its own inlined copies too.
const LARGEST_TWICE_RECURSIVE: usize = 20;
const TWICE_RECURSIVE_BUDGET: usize = 120;
/// Beyond this much inlined code, only blocks and tiny methods are added.
const BUDGET: usize = 600;
/// The same for the nodes of the graph. Cranelift works with about 2 KiB of memory for each.
const NODE_BUDGET: usize = 900;
const HARD_BUDGET: usize = 1500;
/// Code whose own graph has more nodes than this does enough work to be worth a call.
const LARGEST_GRAPH: usize = 400;
pub const LARGEST_BLOCK_GRAPH: usize = 900;
const DEEPEST: usize = 12;
/// Each class of a call runs a fraction as often as the call, and in a tree of nodes the copies multiply.
const WIDEST: usize = CallSite::WAYS;
const WIDEST_FOR_TINY: usize = 2 * CallSite::WAYS;
/// The limits of a quickly compiled unit.
const QUICK_METHOD: usize = 16;
const QUICK_WITH_VIRTUALS: usize = 40;
const QUICK_BLOCK: usize = 120;
const QUICK_BUDGET: usize = 300;
const RARE_FRACTION: i32 = 20;

/// Whether `code` has run so much less often than any warm caller that it lies on a rare path.
fn is_seldom_called(code: Gc<Code>) -> bool {
    let threshold = vm().hot_threshold;
    History::existing(code).is_none() && threshold.saturating_sub(code.calls_left.get()) < threshold / RARE_FRACTION
}

impl Builder<'_> {
    pub fn should_inline(&self, callee: Activation, call: &Invocation) -> bool {
        let (code, frames) = (callee.code, &self.state.frames);
        let size = code.iseq.insns.len();
        let is_cold = self.built.graph.blocks[self.block.index()].is_cold;
        let history = History::existing(code);
        let graph_size = history.map_or(0, |history| history.graph_size);
        if code.threaded.is_none()
            || !self.request.switches.is_on(Optimization::Inlining)
            || code.needs_interpreter.get()
            || tancho_vm::events::needs_interpreter(code)
            || history.is_some_and(|history| history.resists_inlining)
            || frames.len() > DEEPEST
            || self.inlined_size + size > HARD_BUDGET
        {
            return false;
        } else if code.iseq.is_nested() && self.state.object(callee.context).is_some() {
            return size <= (if self.is_quick() { QUICK_BLOCK } else { LARGEST_BLOCK })
                && graph_size <= LARGEST_BLOCK_GRAPH
                && frames.iter().all(|frame| frame.code != code);
        }
        let takes_block =
            self.known_proc(call.block).is_some() || self.known_value(call.block).is_some_and(|block| !block.is_nil());
        // An iterator may be nested in itself without being recursive.
        let recursions =
            frames.iter().filter(|frame| frame.code == code && !(takes_block && code.is_prelude())).count();
        let has_virtuals = call.args.iter().chain([&callee.this]).any(|&value| self.state.object(value).is_some());
        let largest = match () {
            () if recursions > 2 || (graph_size > LARGEST_GRAPH && !takes_block) => 0,
            () if self.fan_out > WIDEST_FOR_TINY && !takes_block => 0,
            () if self.fan_out > WIDEST && !takes_block => TINY,
            () if recursions == 2 && self.inlined_size < TWICE_RECURSIVE_BUDGET => LARGEST_TWICE_RECURSIVE,
            () if recursions == 2 => 0,
            () if recursions == 1 => LARGEST_RECURSIVE,
            () if self.inlined_size > BUDGET || self.built.graph.nodes.len() > NODE_BUDGET || is_cold => TINY,
            () if takes_block || callee.is_constructor || code.iseq.is_nested() => LARGEST_WITH_VIRTUALS,
            () if code.iseq.insns.iter().any(|insn| matches!(insn, Insn::LoopBack { .. })) => LARGEST_RECURSIVE,
            () if has_virtuals => LARGEST_WITH_VIRTUALS,
            () if is_seldom_called(code) => TINY,
            () => LARGEST_METHOD,
        };
        let quick = match () {
            () if !self.is_quick() => usize::MAX,
            () if self.inlined_size > QUICK_BUDGET => TINY / 2,
            () if takes_block && code.is_prelude() => QUICK_BLOCK,
            () if takes_block || callee.is_constructor => QUICK_WITH_VIRTUALS,
            () => QUICK_METHOD,
        };
        size <= largest.min(quick)
    }

    pub fn inline(&mut self, callee: Activation, params: &[Val]) -> Flow {
        self.inlined_size += callee.code.iseq.insns.len();
        if !self.built.inlined.contains(&callee.code) {
            self.built.inlined.push(callee.code);
        }
        let (origin, slow_edges) = (self.origin, self.slow_edges.take());
        let analysis = self.analysis(self.frame().code);
        let frame = self.frame_mut();
        let pc = frame.pc;
        frame.registers.keep(|reg| analysis.is_live_across(pc, reg));
        self.push_scope(callee.code, callee.this, callee.context, params, callee.is_constructor);
        let returns = self.walk_from(0);
        (self.origin, self.slow_edges) = (origin, slow_edges);
        self.merge_values(returns)
    }
}
