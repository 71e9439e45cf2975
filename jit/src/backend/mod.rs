//! From the IR to machine code, through Cranelift. Any thread can compile; `memory` then places the result.

mod disassembly;
mod layout;
mod linking;
mod lowering;
mod memory;

pub use disassembly::{Note, disassemble};
pub use memory::{MachineCode, code_bytes, code_space};

use crate::insight::LineTable;
use crate::ir::Graph;
use cranelift_codegen::ir::{AbiParam, Function, InstBuilder, Signature, UserFuncName, types::I64};
use cranelift_codegen::isa::{self, CallConv, OwnedTargetIsa};
use cranelift_codegen::settings::{self, Configurable};
use cranelift_codegen::{CompiledCode, Context};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use linking::Link;
use std::cell::Cell;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::sync::atomic::AtomicU32;
use std::time::{Duration, Instant};
use target_lexicon::Triple;

/// The working memory for a graph with more nodes is too much to keep.
const LARGE_GRAPH: usize = 500;
/// The same for a thread that gives it back when it is idle. Each time it does, the program's thread is interrupted.
const LARGE_GRAPH_ASIDE: usize = 1500;

thread_local! {
    static IS_CATCHING_PANICS: Cell<bool> = const { Cell::new(false) };
}

/// Whether a panic on this thread only means that some code stays in the interpreter.
pub fn is_catching_panics() -> bool {
    IS_CATCHING_PANICS.get()
}

/// Cranelift reports some faults as panics.
fn catching_panics<T>(work: impl FnOnce() -> Option<T>) -> Option<T> {
    IS_CATCHING_PANICS.set(true);
    let result = std::panic::catch_unwind(AssertUnwindSafe(work));
    IS_CATCHING_PANICS.set(false);
    result.ok().flatten()
}

pub struct Job {
    pub graph: Arc<Graph>,
    pub heat: Arc<AtomicU32>,
}

/// Machine code that has no place yet.
pub struct Assembly {
    bytes: Vec<u8>,
    links: Vec<Link>,
    stub: Arc<[u8]>,
    compile_time: Duration,
    line_table: LineTable,
}

pub struct Backend {
    isa: OwnedTargetIsa,
    context: Context,
    builder: FunctionBuilderContext,
    /// The code that calls a slow path and keeps every register.
    preserving_stub: Arc<[u8]>,
}

fn finish_isa(builder: isa::Builder) -> Result<OwnedTargetIsa, String> {
    let mut flags = settings::builder();
    let verifies = if cfg!(debug_assertions) { "true" } else { "false" };
    for (name, value) in [
        // The graph is optimised already. Cranelift's optimiser would also keep constants in registers across calls.
        ("opt_level", "none"),
        ("enable_verifier", verifies),
        ("unwind_info", "false"),
        ("is_pic", "false"),
        ("use_colocated_libcalls", "false"),
    ] {
        flags.set(name, value).map_err(|fault| fault.to_string())?;
    }
    builder.finish(settings::Flags::new(flags)).map_err(|fault| fault.to_string())
}

fn words(count: usize, convention: CallConv) -> Signature {
    Signature { params: vec![AbiParam::new(I64); count], returns: Vec::new(), call_conv: convention }
}

impl Backend {
    /// `None` if Cranelift does not know this machine.
    pub fn for_host() -> Option<Backend> {
        let (isa, builder) = (finish_isa(cranelift_native::builder().ok()?).ok()?, FunctionBuilderContext::new());
        let mut backend = Backend { isa, context: Context::new(), builder, preserving_stub: Arc::default() };
        backend.preserving_stub = catching_panics(|| backend.make_preserving_stub())?;
        Some(backend)
    }

    /// Cranelift keeps its buffers at the size of the largest function so far, and `malloc` would keep them after that.
    pub fn release_scratch_memory(&mut self) {
        (self.context, self.builder) = (Context::new(), FunctionBuilderContext::new());
        #[cfg(target_env = "gnu")]
        // SAFETY: it takes the allocator's own locks, and touches only free memory.
        unsafe {
            libc::malloc_trim(0)
        };
    }

    /// With this stub, a slow path in a cold block does not make the hot path spill.
    fn make_preserving_stub(&mut self) -> Option<Arc<[u8]>> {
        let (isa, signature) = (&*self.isa, words(3, CallConv::PreserveAll));
        self.context.func = Function::with_name_signature(UserFuncName::default(), signature);
        let mut builder = FunctionBuilder::new(&mut self.context.func, &mut self.builder);
        let block = builder.create_block();
        builder.append_block_params_for_function_params(block);
        builder.switch_to_block(block);
        let (params, slow_path) =
            (builder.block_params(block).to_vec(), builder.import_signature(words(2, isa.default_call_conv())));
        builder.ins().call_indirect(slow_path, params[2], &params[..2]);
        builder.ins().return_(&[]);
        builder.seal_all_blocks();
        builder.finalize(isa.frontend_config());
        Some(self.context.compile(isa, &mut Default::default()).ok()?.code_buffer().into())
    }

    fn assemble(&mut self, graph: &Graph) -> Option<Assembly> {
        let (started, isa) = (Instant::now(), self.isa.clone());
        let notes = self.compile_for(graph, &isa).ok()?.1;
        let code = self.context.compiled_code()?;
        let links = code.buffer.relocs().iter().map(|relocation| Link::new(relocation, &self.context.func));
        Some(Assembly {
            bytes: code.code_buffer().into(),
            links: links.collect::<Option<_>>()?,
            stub: self.preserving_stub.clone(),
            compile_time: started.elapsed(),
            line_table: LineTable::new(&notes, code),
        })
    }

    /// `None` if Cranelift failed.
    pub fn compile(&mut self, graph: &Graph) -> Option<Assembly> {
        let largest = if tancho_vm::context::is_running_here() { LARGE_GRAPH } else { LARGE_GRAPH_ASIDE };
        let assembly = catching_panics(|| self.assemble(graph));
        // A failure may leave half of a function in the buffers.
        if assembly.is_none() || graph.nodes.len() > largest {
            self.release_scratch_memory();
        }
        assembly
    }

    /// The ISA for an architecture's name; the host's for none, or for its own.
    fn isa_for(&self, target: Option<&str>) -> Result<OwnedTargetIsa, String> {
        let host = &self.isa;
        let architecture =
            target.map(|name| name.parse().map_err(|()| format!("unknown architecture {name}"))).transpose()?;
        match architecture.filter(|&architecture| architecture != host.triple().architecture) {
            Some(architecture) => {
                let builder = isa::lookup(Triple { architecture, ..Triple::host() });
                finish_isa(builder.map_err(|fault| fault.to_string())?)
            }
            None => Ok(host.clone()),
        }
    }

    fn compile_for(&mut self, graph: &Graph, isa: &OwnedTargetIsa) -> Result<(&CompiledCode, Vec<Note>), String> {
        self.context.clear();
        self.context.func.signature = lowering::entry_signature(isa.default_call_conv());
        let notes = lowering::lower(graph, FunctionBuilder::new(&mut self.context.func, &mut self.builder), &**isa);
        layout::arrange(&mut self.context);
        let compiled =
            self.context.compile(&**isa, &mut Default::default()).map_err(|fault| fault.inner.to_string())?;
        Ok((compiled, notes))
    }

    /// Cranelift's IR, as its code generator gets it.
    pub fn clif_text(&mut self, graph: &Graph, target: Option<&str>) -> Result<String, String> {
        self.compile_for(graph, &self.isa_for(target)?)?;
        Ok(self.context.func.display().to_string())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::{Block, BlockId, End, Node, Op, OriginId, Repr, Type, Val};

    fn graph(end: End) -> Graph {
        let (block, origin) = (BlockId(0), OriginId(0));
        let constant =
            Node { op: Op::Const(1), args: [].as_slice().into(), repr: Repr::Word, ty: Type::WORD, block, origin };
        let blocks = vec![Block { end, ..Block::default() }];
        Graph { nodes: vec![constant], blocks, order: vec![block], ..Graph::default() }
    }

    #[test]
    fn a_fault_in_one_job_leaves_the_others_compiled() {
        let mut backend = Backend::for_host().unwrap();
        let ends = [End::Return(Val(0)), End::Open, End::Return(Val(0))];
        assert_eq!(ends.map(|end| backend.compile(&graph(end)).is_some()), [true, false, true]);
    }
}
