//! The debug inspector: the receivers and bindings of the running frames.

use crate::boundary::{Address, Word};
use crate::callback::{Call, Callback};
use tancho_objects::Binding;
use tancho_vm::backtrace::{self, Line};
use tancho_vm::frame::{self, Activation, Frame, Location};
use tancho_vm::{Array, Gc, R, Value, class, error, vm};

#[derive(Clone, Copy)]
enum Holder {
    Interpreted(*mut Frame),
    Compiled,
    /// With its receiver if it is the caller, and otherwise nil.
    Native(Value),
}

/// One entry for each line of the backtrace. The frames keep its values alive.
pub struct Frames(Vec<(Line, Holder)>);

/// `const rb_debug_inspector_t *`, which is good while `rb_debug_inspector_open` runs.
type Inspector = &'static Frames;

impl crate::boundary::FromC for Inspector {
    fn from_c(word: Word) -> R<Inspector> {
        // SAFETY: the extension is trusted to pass what it was given.
        unsafe { (word as *const Frames).as_ref() }.ok_or_else(|| error!(ARGUMENT_ERROR, "NULL pointer given"))
    }
}

fn holders() -> impl Iterator<Item = Holder> {
    frame::activations(vm().frame).flat_map(|activation| match activation {
        Activation::Interpreted(frame) => std::iter::repeat_n(Holder::Interpreted(frame), 1),
        Activation::Builtin(_) => std::iter::repeat_n(Holder::Native(Value::NIL), 1),
        Activation::Compiled(_, site) => std::iter::repeat_n(Holder::Compiled, site.locations.len()),
    })
}

pub fn rb_debug_inspector_open(inspect: Callback, data: Address) -> R<Word> {
    let (call, mut frames) = (Call::current(), Vec::new());
    let all: Vec<(Location, Holder)> = frame::locations(vm().frame).zip(holders()).collect();
    // A backtrace leaves some native frames out, but each frame of the program ends a run of lines.
    for run in all.split_inclusive(|(location, _)| location.in_program().is_some()) {
        frames.extend(backtrace::lines(run.iter().map(|entry| entry.0)).map(|line| (line, Holder::Native(Value::NIL))));
        if let (Some(last), Some(&(location, holder))) = (frames.last_mut(), run.last())
            && location.in_program().is_some_and(|place| last.0.place() == Some(place))
        {
            last.1 = holder;
        }
    }
    if let Some((_, Holder::Native(receiver))) = frames.first_mut() {
        *receiver = call.this;
    }
    inspect.call_for(&call, [std::ptr::from_ref(&Frames(frames)) as Word, data])
}

fn entry(inspector: Inspector, index: i64) -> R<(Line, Holder)> {
    inspector.0.get(index as usize).copied().ok_or_else(|| error!(ARGUMENT_ERROR, "no such frame"))
}

/// Only code that was already running when the extension loaded can be compiled. It has no binding, like C code.
fn interpreted(holder: Holder) -> Option<&'static mut Frame> {
    match holder {
        // SAFETY: the frame is below the inspector's call.
        Holder::Interpreted(frame) => Some(unsafe { &mut *frame }),
        Holder::Native(_) | Holder::Compiled => None,
    }
}

pub fn rb_debug_inspector_backtrace_locations(inspector: Inspector) -> Array {
    let class = class::expect("Thread::Backtrace::Location");
    inspector.0.iter().map(|&(line, _)| Gc::new(class, line)).collect()
}

pub fn rb_debug_inspector_frame_self_get(inspector: Inspector, index: i64) -> R {
    match entry(inspector, index)?.1 {
        Holder::Native(receiver) => Ok(receiver),
        holder => Ok(interpreted(holder).map(|frame| frame.scope().self_value).into()),
    }
}

pub fn rb_debug_inspector_frame_class_get(inspector: Inspector, index: i64) -> R {
    Ok(entry(inspector, index)?.0.method().map(|method| method.owner).into())
}

pub fn rb_debug_inspector_frame_binding_get(inspector: Inspector, index: i64) -> R {
    let (line, holder) = entry(inspector, index)?;
    let binding = |frame: &mut Frame| {
        Binding::at(frame.ensure_env(), frame.scope().self_value, Some((frame.code, line.lineno())))
    };
    Ok(interpreted(holder).map(binding).into())
}

/// Tancho has no InstructionSequence objects.
pub fn rb_debug_inspector_frame_iseq_get(inspector: Inspector, index: i64) -> R {
    entry(inspector, index).map(|_| Value::NIL)
}
