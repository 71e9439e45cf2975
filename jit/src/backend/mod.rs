//! From the IR to executable memory, through Cranelift.
//!
//! `cranelift-jit` writes a module's pages, and only then makes them executable. It frees only whole modules, so each
//! batch is one module, which lives as long as any of its units.

mod disassembly;
mod floats;
mod lowering;

pub use disassembly::{Note, disassemble};

use crate::insight::LineTable;
use crate::ir::Graph;
use cranelift_codegen::ir::{AbiParam, Function, InstBuilder, Signature, UserFuncName, types::I64};
use cranelift_codegen::isa::{self, CallConv, OwnedTargetIsa};
use cranelift_codegen::settings::{self, Configurable};
use cranelift_codegen::{CompiledCode, Context};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, default_libcall_names};
use std::cell::Cell;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};
use tancho_vm::frame::Entry;
use target_lexicon::Triple;

static CODE_BYTES: AtomicUsize = AtomicUsize::new(0);

/// The memory that live code takes.
pub fn code_bytes() -> usize {
    CODE_BYTES.load(Relaxed)
}

thread_local! {
    static IS_CATCHING_PANICS: Cell<bool> = const { Cell::new(false) };
}

/// Whether a panic on this thread only means that some code stays in the interpreter.
pub fn is_catching_panics() -> bool {
    IS_CATCHING_PANICS.get()
}

/// Cranelift reports some faults, and some refusals by the system, as panics.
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

struct Pages {
    module: Option<JITModule>,
    bytes: usize,
}

// SAFETY: a finalised module is only freed, by its last owner.
unsafe impl Send for Pages {}
unsafe impl Sync for Pages {}

impl Drop for Pages {
    fn drop(&mut self) {
        CODE_BYTES.fetch_sub(self.bytes, Relaxed);
        // SAFETY: every unit in the module is dead, and running code keeps its unit alive.
        self.module.take().into_iter().for_each(|module| unsafe { module.free_memory() });
    }
}

pub struct MachineCode {
    address: usize,
    len: usize,
    pub compile_time: Duration,
    pub line_table: LineTable,
    _pages: Arc<Pages>,
}

impl MachineCode {
    pub fn entry(&self) -> Entry {
        // SAFETY: the function was compiled with that signature.
        unsafe { std::mem::transmute::<usize, Entry>(self.address) }
    }

    pub fn bytes(&self) -> &[u8] {
        // SAFETY: the pages are readable, and `self` keeps them.
        unsafe { std::slice::from_raw_parts(self.address as *const u8, self.len) }
    }
}

pub struct Backend {
    isa: OwnedTargetIsa,
    context: Context,
    builder: FunctionBuilderContext,
    /// The address of the stub that calls a slow path and keeps every register.
    preserving_stub: u64,
}

fn finish_isa(builder: isa::Builder) -> Result<OwnedTargetIsa, String> {
    let mut flags = settings::builder();
    let verifies = if cfg!(debug_assertions) { "true" } else { "false" };
    for (name, value) in [
        ("opt_level", "speed"),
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
    /// `None` if Cranelift does not know this machine, or executable memory is denied.
    pub fn for_host() -> Option<Backend> {
        let isa = finish_isa(cranelift_native::builder().ok()?).ok()?;
        let mut backend =
            Backend { isa, context: Context::new(), builder: FunctionBuilderContext::new(), preserving_stub: 0 };
        backend.preserving_stub = catching_panics(|| backend.make_preserving_stub())?;
        Some(backend)
    }

    /// Cranelift keeps its buffers at the size of the largest function so far.
    pub fn release_scratch_memory(&mut self) {
        (self.context, self.builder) = (Context::new(), FunctionBuilderContext::new());
    }

    fn new_module(&self) -> JITModule {
        JITModule::new(JITBuilder::with_isa(self.isa.clone(), default_libcall_names()))
    }

    /// With this stub, a slow path in a cold block does not make the hot path spill.
    fn make_preserving_stub(&mut self) -> Option<u64> {
        let (mut module, signature) = (self.new_module(), words(3, CallConv::PreserveAll));
        let id = module.declare_anonymous_function(&signature).ok()?;
        self.context.func = Function::with_name_signature(UserFuncName::default(), signature);
        let mut builder = FunctionBuilder::new(&mut self.context.func, &mut self.builder);
        let block = builder.create_block();
        builder.append_block_params_for_function_params(block);
        builder.switch_to_block(block);
        let (params, slow_path) =
            (builder.block_params(block).to_vec(), builder.import_signature(words(2, self.isa.default_call_conv())));
        builder.ins().call_indirect(slow_path, params[2], &params[..2]);
        builder.ins().return_(&[]);
        builder.seal_all_blocks();
        builder.finalize(self.isa.frontend_config());
        module.define_function(id, &mut self.context).ok()?;
        module.finalize_definitions().ok()?;
        Some(module.get_finalized_function(id) as u64)
    }

    fn lower(&mut self, graph: &Graph, isa: &OwnedTargetIsa, own_index: u32) -> Vec<Note> {
        self.context.clear();
        self.context.func.signature = lowering::entry_signature(isa.default_call_conv());
        let builder = FunctionBuilder::new(&mut self.context.func, &mut self.builder);
        lowering::lower(graph, builder, &**isa, self.preserving_stub, own_index)
    }

    /// The code of each job, or `None` where Cranelift failed.
    pub fn compile(&mut self, jobs: &[Job]) -> Vec<Option<MachineCode>> {
        let (mut module, isa) = (self.new_module(), self.isa.clone());
        let mut define = |backend: &mut Backend, job: &Job| {
            let started = Instant::now();
            let id = module.declare_anonymous_function(&lowering::entry_signature(isa.default_call_conv())).ok()?;
            let notes = backend.lower(&job.graph, &isa, id.as_u32());
            module.define_function(id, &mut backend.context).ok()?;
            let code = backend.context.compiled_code()?;
            Some((id, code.code_buffer().len(), started.elapsed(), LineTable::new(&notes, code)))
        };
        let attempt = |job| {
            let defined = catching_panics(|| define(self, job));
            // A failure may leave half of a function in the buffers.
            defined.is_none().then(|| self.release_scratch_memory());
            defined
        };
        let defined: Vec<_> = jobs.iter().map(attempt).collect();
        let is_usable = catching_panics(|| module.finalize_definitions().ok()).is_some();
        let locate = |(id, len, time, lines)| (module.get_finalized_function(id) as usize, len, time, lines);
        let located: Vec<_> = defined.into_iter().map(|function| function.filter(|_| is_usable).map(locate)).collect();
        let bytes = located
            .iter()
            .flatten()
            .map(|function| function.1)
            .sum::<usize>()
            .next_multiple_of(tancho_vm::heap::page_size());
        CODE_BYTES.fetch_add(bytes, Relaxed);
        let pages = Arc::new(Pages { module: Some(module), bytes });
        let own = |(address, len, compile_time, line_table)| MachineCode {
            address,
            len,
            compile_time,
            line_table,
            _pages: pages.clone(),
        };
        located.into_iter().map(|function| function.map(own)).collect()
    }

    /// The ISA for an architecture's name; the host's for none, or for its own.
    fn isa_for(&self, target: Option<&str>) -> Result<OwnedTargetIsa, String> {
        let architecture =
            target.map(|name| name.parse().map_err(|()| format!("unknown architecture {name}"))).transpose()?;
        match architecture.filter(|&architecture| architecture != self.isa.triple().architecture) {
            Some(architecture) => {
                finish_isa(isa::lookup(Triple { architecture, ..Triple::host() }).map_err(|fault| fault.to_string())?)
            }
            None => Ok(self.isa.clone()),
        }
    }

    /// Compiles for show. The code is not placed in memory.
    fn compile_for(&mut self, graph: &Graph, isa: &OwnedTargetIsa) -> Result<(&CompiledCode, Vec<Note>), String> {
        let notes = self.lower(graph, isa, 0);
        let compiled =
            self.context.compile(&**isa, &mut Default::default()).map_err(|fault| fault.inner.to_string())?;
        Ok((compiled, notes))
    }

    /// Cranelift's IR, after its own optimisation.
    pub fn clif_text(&mut self, graph: &Graph, target: Option<&str>) -> Result<String, String> {
        self.compile_for(graph, &self.isa_for(target)?)?;
        Ok(self.context.func.display().to_string())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::{Block, BlockId, End, Node, Op, OriginId, Repr, Type, Val};

    fn job(end: End) -> Job {
        let (block, origin) = (BlockId(0), OriginId(0));
        let constant =
            Node { op: Op::Const(1), args: [].as_slice().into(), repr: Repr::Word, ty: Type::WORD, block, origin };
        let blocks = vec![Block { end, ..Block::default() }];
        let graph = Graph { nodes: vec![constant], blocks, order: vec![block], ..Graph::default() };
        Job { graph: Arc::new(graph), heat: Arc::default() }
    }

    #[test]
    fn a_fault_in_one_job_leaves_the_others_compiled() {
        let jobs = [job(End::Return(Val(0))), job(End::Open), job(End::Return(Val(0)))];
        let results = Backend::for_host().unwrap().compile(&jobs);
        assert_eq!(results.iter().map(Option::is_some).collect::<Vec<_>>(), [true, false, true]);
    }
}
