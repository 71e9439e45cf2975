//! Changes to Cranelift's IR that its optimiser does not make, or would undo, and so are made after it.

mod constants;
mod orientation;
mod threading;

use cranelift_codegen::Context;

pub fn finish(context: &mut Context, is_optimized: bool) {
    threading::thread_jumps(&mut context.func);
    context.flowgraph();
    context.compute_loop_analysis();
    orientation::orient_branches(&mut context.func, &context.loop_analysis);
    if is_optimized {
        constants::rematerialize(&mut context.func);
    }
}
