//! Branches, returns and rare operations.

use super::objects::gather;
use crate::dispatch::{At, handlers, steps, take};
use crate::profile::{SwitchTable, Threaded, seen};
use crate::{frames, redefinition, unwinding};
use std::cell::Cell;
use std::sync::atomic::Ordering::Relaxed;
use tancho_frontend::{Insn, Pc};
use tancho_vm::frame::Frame;
use tancho_vm::{Value, class, coverage, id, runtime_op, vm};

handlers! {
    fn jump(at) {
        at.jump()
    }

    fn jump_if[const TRUTHY: bool](at) {
        at.branch(at.b().is_truthy() == TRUTHY)
    }

    fn jump_if_nil(at) {
        at.branch(at.b().is_nil())
    }

    fn jump_if_given(at) {
        if at.b() != Value::UNDEF {
            return at.jump();
        }
        at.set(at.op().b, Value::NIL);
        at.next()
    }

    fn loop_back(at) {
        let left = at.code().turns_left.get();
        if left <= 0 || vm().stack_limit.load(Relaxed) == 0 {
            return at.pass_to(slow_loop_back);
        }
        at.code().turns_left.set(left - 1);
        at.jump()
    }

    /// `data` is the counter.
    fn count(at) {
        let counter = at.data::<Cell<u64>>();
        counter.set(counter.get() + coverage::is_counting() as u64);
        at.next()
    }

    fn return_value(at) {
        let (value, frame) = (at.b(), at.frame());
        if frame.flags != 0 {
            return at.pass_to(return_specially);
        }
        let caller = frame.link.caller.cast::<Frame>();
        (vm().frame, vm().stack_top) = (caller.cast(), at.frame.cast());
        // SAFETY: without the entry flag, the caller is an interpreted frame at a call.
        unsafe { At { op: (*caller).link.place as _, registers: (*caller).registers, frame: caller } }.give(value)
    }

    #[inline(never)]
    fn return_specially(at) {
        take(frames::leave(at.b()))
    }
}

steps! {
    fn slow_loop_back(at) {
        frames::turn_slowly(at)
    }

    fn throw(at) {
        at.op().profile = seen::REACHED;
        let throw = match at.insn() {
            Insn::BlockReturn { .. } => unwinding::start_return(at.frame().scope(), at.b()),
            Insn::Break { .. } => unwinding::start_break(at.frame().scope(), at.b()),
            _ => unwinding::rethrow(at.code(), at.b()),
        };
        at.proceed(Err(throw))
    }

    fn first_switch(at) {
        let methods = [class::INTEGER, class::SYMBOL, class::STRING].map(|class| (class, id!("===")));
        if !redefinition::may_bypass(at, &methods) {
            return at.following().op;
        }
        at.op().data = Threaded::of(at.code()).switch_table(at.pc() as Pc) as *const SwitchTable as u64;
        at.install(switch);
        at.again()
    }

    fn switch(at) {
        let target = at.data::<SwitchTable>().target(at.b());
        at.op().profile |= if at.b().is_fixnum() { seen::INT_INT } else if at.b().is_heap() { seen::UNUSUAL } else { seen::OTHER };
        target.map_or(at.following().op, |target| at.code().ops.get().wrapping_add(target as usize))
    }

    fn runtime(at) {
        let Insn::Runtime { op, args, .. } = at.insn() else { unreachable!("a runtime instruction") };
        at.op().profile = seen::REACHED;
        at.complete(gather(at, args, |args| runtime_op::run(*op, at.frame().scope(), args)))
    }
}
