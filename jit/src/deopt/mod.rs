//! Leaving compiled code: rebuilding the interpreter's frames, and the objects that were never allocated.

mod encoding;
mod recipe;

pub use encoding::Exits;
pub use recipe::*;

use crate::ir::Reason;
use crate::optimize::ObjectKind;
use crate::runtime::{self, NativeFrame};
use crate::unit::Unit;
use crate::{driver, wide};
use tancho_frontend::{HandlerKind, Reg};
use tancho_vm::frame::{self, Frame};
use tancho_vm::heap::Header;
use tancho_vm::object::{self, Shape, Slot};
use tancho_vm::unwind::Unwind;
use tancho_vm::{Array, Env, Gc, Hash, Proc, Value, events, interrupt, vm};

struct Rebuilder {
    words: *const u64,
    objects: Vec<Value>,
    integers: Vec<Value>,
}

impl Rebuilder {
    fn word(&self, index: u32) -> u64 {
        // SAFETY: the exit has stored every value that its recipe names.
        unsafe { *self.words.add(index as usize) }
    }

    fn value(&self, operand: Operand) -> Value {
        match operand {
            Operand::Constant(value) => value,
            // SAFETY: the word is a value that compiled code held.
            Operand::Tagged(index) => unsafe { Value::from_bits(self.word(index)) },
            Operand::Integer(index) => Value::fixnum(self.word(index) as i64),
            Operand::Float(index) => f64::from_bits(self.word(index)).into(),
            Operand::Bool(index) => (self.word(index) as u8 != 0).into(),
            Operand::Object(index) => self.objects[index as usize],
            Operand::Deferred(index) => self.integers[index as usize],
        }
    }

    fn make_integers(&mut self, recipe: &Recipe) {
        for integer in &recipe.integers {
            self.integers.push(match (self.value(Operand::Tagged(integer.made)), integer.operation) {
                (Value::UNDEF, Some((index, [left, right]))) => wide::exact(index, self.value(left), self.value(right)),
                (Value::UNDEF, None) => self.word(integer.low_word).into(),
                (made, _) => made,
            });
        }
    }

    /// Objects may refer to each other, so all are made before any is filled. A Proc needs only its parts' identity.
    fn make_objects(&mut self, recipe: &Recipe) {
        let empty = |(kind, fields): &(ObjectKind, Box<[Operand]>)| match *kind {
            ObjectKind::Env { code, .. } => Env::new(code, Value::NIL, Value::NIL).value(),
            ObjectKind::Proc { code, lambda } => Proc::new(code, None, Value::NIL, lambda).value(),
            ObjectKind::Array => Array::new().value(),
            ObjectKind::Hash => Hash::with_capacity(fields.len() / 2).value(),
            ObjectKind::String { template, chilled } => template.copy().set_chilled(chilled).value(),
            ObjectKind::Unwind { .. } => Gc::internal(Unwind::Raise(Value::NIL)).value(),
            ObjectKind::Plain { class, layout } => object::allocate(
                class,
                Shape::root(Shape::of_layout(layout & !Header::FROZEN).map_or(0, Shape::capacity)),
            ),
        };
        self.objects = recipe.objects.iter().map(empty).collect();
        for ((kind, fields), &object) in recipe.objects.iter().zip(&self.objects) {
            let values = fields.iter().map(|&field| self.value(field));
            // SAFETY: each object was just made to have these fields.
            unsafe {
                match *kind {
                    ObjectKind::Env { code, finished } => object.cast().into_iter().for_each(|env: Env| {
                        let mut values = values.clone();
                        (0..code.fixed_registers)
                            .map(Reg)
                            .zip(&mut values)
                            .for_each(|(slot, value)| env.set(slot, value));
                        values.filter_map(Value::cast).for_each(|table| env.set_variables(table));
                        finished.then(|| env.finish());
                    }),
                    ObjectKind::String { .. } => {}
                    ObjectKind::Unwind { is_break } => {
                        let (tag, value) = (self.value(fields[0]), self.value(fields[1]));
                        let breaking = tag.cast().filter(|_| is_break).map(|block| Unwind::Break { block, value });
                        *Gc::<Unwind>::from_address(object.bits() as usize).edit() =
                            breaking.unwrap_or(Unwind::Return { env: tag.cast(), value });
                    }
                    ObjectKind::Proc { .. } => {
                        let cell = &mut *(object.bits() as *mut tancho_vm::proc::ProcCell);
                        (cell.env, cell.self_value) = (self.value(fields[0]).cast(), self.value(fields[1]));
                    }
                    ObjectKind::Array => object
                        .cast()
                        .into_iter()
                        .for_each(|array: Array| values.clone().for_each(|value| array.push(value))),
                    ObjectKind::Hash => {
                        let hash: Hash = object.cast().expect("a Hash");
                        for &[key, value] in fields.as_chunks().0 {
                            // An immediate key runs no Ruby code, so this cannot raise.
                            _ = hash.insert(self.value(key), self.value(value));
                        }
                    }
                    ObjectKind::Plain { layout, .. } => {
                        (1..).zip(values).for_each(|(word, value)| *Slot::Inline(word).address(object) = value);
                        object::set_layout(object, layout);
                    }
                }
            }
        }
    }

    /// Makes the frames. `running` is the interpreter's own outermost frame, if the unit was entered in a loop.
    fn make_frames(&self, recipe: &Recipe, mut running: Option<&'static mut Frame>) -> Option<&'static mut Frame> {
        let mut innermost = None;
        for state in &recipe.frames {
            let frame = if let Some(frame) = running.take() {
                frame.link.place = state.code.ops.get().wrapping_add(state.pc as usize) as usize;
                vm().frame = &raw mut frame.link;
                frame
            } else {
                let flags = if innermost.is_none() {
                    Frame::ENTRY
                } else if state.is_constructor {
                    Frame::CONSTRUCTOR
                } else {
                    0
                };
                tancho_interp::push_frame(state.code, state.env.and_then(|env| self.value(env).cast()), state.pc, flags)
            };
            // SAFETY: the registers are the code's own.
            state
                .registers
                .iter()
                .for_each(|&(reg, operand)| unsafe { *frame.registers.add(reg.index()) = self.value(operand) });
            if let Some(table) = state.variables.and_then(|table| self.value(table).cast()) {
                frame.set_variables(table);
            }
            innermost = Some(frame);
        }
        innermost
    }
}

impl Recipe {
    fn rescues(&self) -> bool {
        let mut handlers = self.frames.iter().flat_map(|frame| frame.code.iseq.handlers_at(frame.pc));
        handlers.any(|handler| handler.kind == HandlerKind::Rescue)
    }

    /// Whether unwinding has anything to do in these frames.
    fn is_seen_by_unwinding(&self) -> bool {
        let is_real = |env| !matches!(env, Operand::Object(_));
        // A virtual environment in a frame that is gone cannot be reached by anything.
        self.frames
            .iter()
            .any(|frame| frame.env.is_some_and(is_real) || frame.code.iseq.handlers_at(frame.pc).next().is_some())
    }
}

/// Takes side exit `exit` of `unit`. What it returns, the unit returns.
///
/// A unit that was entered in a loop returns `UNDEF` or `THROWN` to the interpreter that is already running.
/// For any other, an interpreter is started here, and finishes the call.
pub extern "C" fn leave(native: &mut NativeFrame, unit: Gc<Unit>, exit: usize, words: *const u64) -> Value {
    vm().frame = native.frame.link.caller;
    let (exit, recipe) = unit.get().exits.take(exit);
    let mut rebuilder = Rebuilder { words, objects: Vec::new(), integers: Vec::new() };
    // SAFETY: such a unit hands over the address of the frame first.
    let running = unit.loop_head.map(|_| unsafe { &mut *(rebuilder.word(unit.exits.first_word) as *mut Frame) });
    let is_running = running.is_some();
    let returned = match recipe.resumption {
        Resumption::AfterCall { returned, .. } => rebuilder.value(returned),
        Resumption::Repeat => Value::UNDEF,
    };
    let has_thrown = returned == Value::THROWN;
    let reason = match (exit.reason, returned) {
        (Reason::Raised, Value::UNDEF) => Reason::Reflection,
        (Reason::Raised, _) if !has_thrown && unit.is_invalid() => Reason::Invalidated,
        (Reason::Raised, _) if !has_thrown => Reason::Interrupt,
        (reason, _) => reason,
    };
    unit.note_leaving();
    driver::count_exit(unit, reason, exit.origin);
    let is_unwinding_unseen = has_thrown && !events::is_wanted(events::RAISE | events::EXITS);
    if is_unwinding_unseen && matches!(vm().unwind, Unwind::Raise(_)) && recipe.rescues() {
        driver::count_rescue(unit, exit.origin);
    } else if is_unwinding_unseen && runtime::is_jump(vm().unwind) {
        driver::count_jump(unit, exit.origin);
    }
    if !is_running && is_unwinding_unseen && !recipe.is_seen_by_unwinding() {
        driver::recompile_if_due(unit, false);
        return Value::THROWN;
    } else if !is_running && reason == Reason::StackCheck && interrupt::check_stack().is_err() {
        return Value::THROWN;
    }

    // The values are safe on the stack, but the new objects are in a `Vec`.
    let was_disabled = std::mem::replace(&mut vm().heap.disabled, true);
    rebuilder.make_integers(recipe);
    rebuilder.make_objects(recipe);
    let frame = rebuilder.make_frames(recipe, running).expect("a frame");
    if let Resumption::AfterCall { .. } = recipe.resumption {
        frame::adopted_variables(&native.frame).into_iter().for_each(frame::install_variables);
    }
    crate::insight::note_exit(frame, reason);
    if let Resumption::AfterCall { result, .. } = recipe.resumption
        && !has_thrown
        && returned != Value::UNDEF
    {
        if let Some(dst) = frame.code.iseq.insns[frame.pc() as usize].dst() {
            // SAFETY: the register is the code's own.
            unsafe { *frame.registers.add(dst.index()) = rebuilder.value(result) };
        }
        frame.link.place += size_of::<tancho_vm::Op>();
    }
    vm().heap.disabled = was_disabled;
    drop(rebuilder);
    if reason == Reason::Hot {
        driver::weigh_promotion(unit);
    }
    driver::recompile_if_due(unit, is_running);
    match (is_running, has_thrown) {
        (true, true) => Value::THROWN,
        (true, false) => Value::UNDEF,
        (false, _) => tancho_interp::resume(has_thrown),
    }
}
