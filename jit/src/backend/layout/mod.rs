//! The shape of the control flow, which Cranelift takes as it is given.

mod orientation;
mod threading;

use cranelift_codegen::Context;

pub fn arrange(context: &mut Context) {
    threading::thread_jumps(&mut context.func);
    context.flowgraph();
    context.compute_loop_analysis();
    orientation::orient_branches(&mut context.func, &context.loop_analysis);
    // The order of blocks in it is out of date, which Cranelift's verifier would object to.
    context.domtree.clear();
}
