//! Wiping stale words, which the conservative scan would take for references.
//!
//! One such word in a frame that lives long can keep a growing chain of dead objects alive.

use crate::frame::{self, Activation};
use crate::{Value, vm};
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

/// Clears the native stack just below the caller, before a frame that may live long is put there.
#[inline(never)]
pub fn clear_stack_below() {
    std::hint::black_box(&mut [0usize; SCRUBBED_WORDS]);
}
