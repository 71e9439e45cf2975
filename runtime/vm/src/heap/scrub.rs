//! Wiping stale words, which the conservative scan would take for references.
//!
//! One such word in a frame that lives long can keep a growing chain of dead objects alive.

use crate::frame::{self, Activation};
use crate::{Code, Value, vm};
use foldhash::HashMap;
use std::rc::Rc;
use tancho_frontend::{Liveness, Reg};

/// Longer code runs once, and is not worth analysing at every major collection.
const LONGEST_ANALYSED: usize = 4000;
const SCRUBBED_WORDS: usize = 512;

/// Clears the temporaries that waiting frames will not read again. The innermost may not have saved its position.
pub(super) fn clear_dead_temporaries() {
    let mut analysed = HashMap::default();
    for activation in frame::activations(vm().frame).skip(1) {
        let Activation::Interpreted(frame) = activation else { continue };
        frame.clear_unset_variables();
        if frame.code.needs_env && frame.env().is_some() {
            let unused = (&raw mut *frame).wrapping_add(1).cast::<Value>();
            // SAFETY: every frame is followed by room for its registers, which this one keeps elsewhere.
            unsafe { unused.write_bytes(0, frame.code.register_count as usize) };
        }
        let (iseq, pc) = (&frame.code.iseq, frame.pc());
        if iseq.insns.len() > LONGEST_ANALYSED {
            continue;
        }
        let liveness = analysed.entry(Rc::as_ptr(iseq)).or_insert_with(|| Liveness::new(iseq));
        for reg in (frame.code.fixed_registers..frame.code.register_count).map(Reg) {
            if !liveness.is_live_in(pc, reg) && iseq.handlers_at(pc).all(|handler| handler.reg != reg) {
                // SAFETY: the register is the frame's own.
                unsafe { *frame.registers.add(reg.index()) = Value::NIL };
            }
        }
    }
}

/// Has each waiting loop clear the stacks below it at its next turn.
///
/// A frame may have slots that it never writes. If a loop makes the same calls at every turn, whatever was once left
/// in such a slot is there at every collection, and can be wiped only between the calls.
pub(crate) fn ask_loops_to_clear_stacks() {
    for activation in frame::activations(vm().frame) {
        match activation {
            Activation::Interpreted(frame) => frame.code.turns_left.set(Code::CLEAR_STACKS),
            Activation::Compiled(_, site) => (vm().heap.leave_compiled_loop)(site.unit),
            Activation::Builtin(_) => {}
        }
    }
}

/// Clears both stacks just beyond the innermost frame, which is an interpreted one.
pub fn clear_unused_stacks() {
    // SAFETY: nothing lies beyond the top, and the stack's margin is larger than this.
    unsafe { vm().stack_top.write_bytes(0, SCRUBBED_WORDS) };
    clear_stack_below();
}

/// Clears the native stack just below the caller, before a frame that may live long is put there.
#[inline(never)]
pub fn clear_stack_below() {
    std::hint::black_box(&mut [0usize; SCRUBBED_WORDS]);
}
