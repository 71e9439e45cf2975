//! Entering and leaving frames, and handing hot code to the tier above.

use crate::dispatch::{self, At, Step};
use crate::{threading, unwinding};
use std::cell::Cell;
use std::sync::atomic::Ordering::Relaxed;
use tancho_frontend::{Pc, Reg};
use tancho_vm::frame::{Frame, Link};
use tancho_vm::{Code, Env, Gc, R, Value, call, events, heap, interrupt, vm};

pub enum LoopOutcome {
    /// The interpreter goes on where the innermost frame says, which may be one that compiled code rebuilt.
    Resume,
    /// The frame's result.
    Returned(Value),
    /// The innermost frame must unwind.
    Thrown,
}

/// The JIT, as the interpreter sees it.
#[derive(Clone, Copy)]
pub struct Tier {
    /// `Code::calls_left` has run out.
    pub hot_call: fn(Gc<Code>),
    /// `Code::turns_left` has run out, and the frame is at the head of a loop.
    pub hot_loop: fn(&mut Frame) -> LoopOutcome,
    pub changed: fn(tancho_vm::class::Change),
}

tancho_vm::shared! {
    pub(crate) static TIER: Cell<Option<Tier>> = const { Cell::new(None) };
}

pub fn install_tier(tier: Tier) {
    TIER.set(Some(tier));
}

/// Counts a call. True if the code is compiled.
#[inline(always)]
fn count_call(code: Gc<Code>) -> bool {
    let left = code.calls_left.get();
    if left > 0 {
        code.calls_left.set(left - 1);
        return false;
    }
    code.is_compiled.get() || offer(code)
}

#[cold]
fn offer(code: Gc<Code>) -> bool {
    if events::needs_interpreter(code) {
        code.calls_left.set(vm().hot_threshold);
        return false;
    }
    code.calls_left.set(i32::MAX);
    TIER.get().into_iter().for_each(|tier| (tier.hot_call)(code));
    code.is_compiled.get()
}

#[inline(always)]
fn end_of_frame(code: Gc<Code>) -> *mut Value {
    vm().stack_top.cast::<Frame>().wrapping_add(1).cast::<Value>().wrapping_add(code.register_count as usize)
}

/// Where a frame for `code` would end, if there is room for it and no interrupt is waiting.
#[inline(always)]
pub(crate) fn room_for(code: Gc<Code>) -> Option<*mut Value> {
    Some(end_of_frame(code)).filter(|&top| top as usize <= vm().stack_limit.load(Relaxed))
}

#[cold]
fn make_room(code: Gc<Code>) -> R<*mut Value> {
    if !(code.is_prelude() && interrupt::is_put_off()) {
        interrupt::serve()?;
    }
    let top = end_of_frame(code);
    if top as usize <= interrupt::real_stack_limit() { Ok(top) } else { Err(interrupt::stack_overflow()) }
}

/// Pushes a frame that ends at `top`, without initialising its registers.
#[inline(always)]
pub(crate) fn link_frame(code: Gc<Code>, caller: *mut Link, env: Option<Env>, top: *mut Value, flags: usize) -> At {
    let (frame, op) = (vm().stack_top.cast::<Frame>(), code.ops.get());
    let registers = env.map_or(frame.wrapping_add(1).cast(), Env::registers);
    let flags = flags | if env.is_some() { Frame::HAS_ENV } else { 0 };
    // SAFETY: `top` is within the stack.
    unsafe {
        let link = Link { caller, place: op as usize };
        frame.write(Frame { link, code, registers, flags, variables: std::mem::MaybeUninit::uninit() });
    }
    (vm().frame, vm().stack_top) = (frame.cast(), top);
    At { op, registers, frame }
}

#[inline(always)]
pub(crate) fn clear_locals(at: At, from: u16, code: Gc<Code>) {
    // An iterator that is not inlined would turn the handler's closing jump into a call.
    let (mut index, end) = (from as usize, code.fixed_registers as usize);
    while index < end {
        // SAFETY: the frame has these registers. Volatile keeps so short a loop from being vectorised.
        unsafe { at.registers.add(index).write_volatile(Value::NIL) };
        index += 1;
    }
}

#[inline(always)]
fn push(code: Gc<Code>, this: Value, context: Value, params: impl Iterator<Item = Value>, flags: usize) -> R<Step> {
    if code.ops.get().is_null() {
        threading::thread(code);
    }
    let top = room_for(code).map_or_else(|| make_room(code), Ok)?;
    let env = code.needs_env.then(|| Env::new(code, this, context));
    let at = link_frame(code, vm().frame, env, top, flags);
    if env.is_none() {
        at.set(Reg::SELF.0, this);
        at.set(Reg::CONTEXT.0, context);
        clear_locals(at, Reg::FIRST_LOCAL.0 + code.param_slots, code);
    }
    // SAFETY: there is one value for each parameter slot.
    params
        .enumerate()
        .for_each(|(index, value)| unsafe { at.registers.add(Reg::FIRST_LOCAL.index() + index).write_volatile(value) });
    Ok(at.op)
}

/// Calls code from the instruction at `at`, with bound parameters.
#[inline(always)]
pub(crate) fn call_code(at: At, code: Gc<Code>, this: Value, context: Value, params: &[Value], flags: usize) -> Step {
    // Compiled code may hand back frames, so it too needs room.
    if count_call(code) && room_for(code).is_some() {
        let result = call::enter(code, this, context, params);
        return at.complete(result.map(|value| if flags & Frame::CONSTRUCTOR != 0 { this } else { value }));
    }
    push(code, this, context, params.iter().copied(), flags).unwrap_or_else(|_| unwinding::unwind())
}

/// `Hooks::interpret`.
pub fn interpret(code: Gc<Code>, this: Value, context: Value, params: &[Value]) -> Value {
    if count_call(code) {
        return Value::from_result(call::enter(code, this, context, params));
    }
    let entered =
        interrupt::check_stack().and_then(|()| push(code, this, context, params.iter().copied(), Frame::ENTRY));
    entered.map_or(Value::THROWN, dispatch::take)
}

/// Pushes a frame at `pc` for compiled code that is handing over. The caller fills the registers.
/// The frame may pass the stack's limit, into the margin that is kept for this.
pub fn push_frame(code: Gc<Code>, env: Option<Env>, pc: Pc, flags: usize) -> &'static mut Frame {
    if code.ops.get().is_null() {
        threading::thread(code);
    }
    let at = link_frame(code, vm().frame, env, end_of_frame(code), flags);
    if env.is_none() {
        clear_locals(at, 0, code);
    }
    At { op: at.op.wrapping_add(pc as usize), ..at }.save();
    at.frame()
}

/// Interprets the frames that `push_frame` made, until the one with `Frame::ENTRY` returns.
pub fn resume(thrown: bool) -> Value {
    dispatch::take(if thrown { unwinding::unwind() } else { innermost().link.place as Step })
}

#[inline(always)]
pub(crate) fn innermost() -> &'static mut Frame {
    // SAFETY: while the interpreter runs, the innermost activation is its frame.
    unsafe { &mut *vm().frame.cast::<Frame>() }
}

/// Pops the innermost frame, and returns its caller unless that is Rust code.
#[inline(always)]
pub(crate) fn pop(frame: &mut Frame) -> Option<At> {
    frame.env().into_iter().for_each(Env::finish);
    (vm().frame, vm().stack_top) = (frame.link.caller, (frame as *mut Frame).cast());
    (frame.flags & Frame::ENTRY == 0).then(|| {
        let caller = innermost();
        At { op: caller.link.place as Step, registers: caller.registers, frame: caller }
    })
}

/// Ends the run of the interpreter with `value`, once the entry frame is popped.
#[inline(always)]
pub(crate) fn exit_with(value: Value) -> Step {
    // SAFETY: the popped frame was here.
    unsafe { *vm().stack_top = value };
    std::ptr::null_mut()
}

/// Returns from the innermost frame.
#[inline(always)]
pub(crate) fn leave(value: Value) -> Step {
    let frame = innermost();
    // SAFETY: every frame has this register. `Frame::scope` would take a local's address, and spoil the sibling call.
    let value =
        if frame.flags & Frame::CONSTRUCTOR != 0 { unsafe { *frame.registers.add(Reg::SELF.index()) } } else { value };
    pop(frame).map_or_else(|| exit_with(value), |caller| caller.complete(Ok(value)))
}

/// A back edge whose counter has run out, or that found an interrupt.
pub(crate) fn turn_slowly(at: At) -> Step {
    if vm().stack_limit.load(Relaxed) == 0 && !interrupt::is_put_off() && interrupt::serve().is_err() {
        return unwinding::unwind();
    }
    let (head, code) = (at.op().data as Step, at.code());
    if code.turns_left.get() > 0 {
        return head;
    } else if code.turns_left.get() == Code::CLEAR_STACKS {
        heap::clear_unused_stacks();
    }
    if events::needs_interpreter(code) {
        code.turns_left.set(vm().hot_threshold);
        return head;
    }
    code.turns_left.set(i32::MAX);
    At { op: head, ..at }.save();
    match TIER.get().map_or(LoopOutcome::Resume, |tier| (tier.hot_loop)(at.frame())) {
        LoopOutcome::Resume => innermost().link.place as Step,
        LoopOutcome::Returned(value) => leave(value),
        LoopOutcome::Thrown => unwinding::unwind(),
    }
}
