//! The event whose handlers are running in this fiber, and what `TracePoint` tells of it.

use tancho_frontend::{Insn, IseqKind, Pc};
use tancho_objects::{Binding, Signature};
use tancho_vm::backtrace::{self, path_string};
use tancho_vm::events::{self, Events, Occurrence};
use tancho_vm::frame::{self, Activation, Frame, Link, Location};
use tancho_vm::{Array, Block, Code, Gc, Id, Module, R, Str, Value, bail, context, error, id, ruby, trace_fields, vm};

const OF_THREADS: Events = events::THREAD_BEGIN | events::THREAD_END | events::FIBER_SWITCH;

pub struct Current {
    pub occurrence: Occurrence,
    pub place: Option<(Gc<Code>, Pc)>,
    /// The frame at `place`, unless that is compiled. It lasts while the handlers run.
    frame: Option<*mut Frame>,
    top: *mut Link,
}

// The frame keeps its code.
trace_fields!(Current { occurrence });

fn replace(current: Option<Gc<Current>>) {
    context::current().value().init_ivar(id!("%event"), current.into());
}

impl Current {
    pub fn get() -> Option<Gc<Current>> {
        context::current().value().ivar(id!("%event")).cast()
    }

    pub fn during(occurrence: Occurrence, action: impl FnOnce(Gc<Current>) -> R<()>) -> R<()> {
        let (place, frame) = (frame::caller_location(), events::program_frame().map(std::ptr::from_mut));
        let current = Gc::internal(Current { occurrence, place, frame, top: vm().frame });
        replace(Some(current));
        let result = action(current);
        replace(None);
        result
    }

    fn expect() -> R<Gc<Current>> {
        Current::get().ok_or_else(|| error!(RUNTIME_ERROR, "access from outside"))
    }

    fn expect_among(events: Events) -> R<Gc<Current>> {
        let current = Some(Current::expect()?).filter(|current| current.occurrence.event & events != 0);
        current.ok_or_else(|| error!(RUNTIME_ERROR, "not supported by this event"))
    }

    fn frame(&self) -> Option<&'static mut Frame> {
        // SAFETY: only the fiber's own handlers reach a `Current`, and they run above the frame.
        self.frame.map(|frame| unsafe { &mut *frame })
    }

    pub fn line(&self) -> i32 {
        self.occurrence.line.or(self.place.map(|(code, pc)| backtrace::line_of(code, pc))).unwrap_or(0)
    }

    pub fn path(&self) -> Option<Str> {
        self.place.map(|(code, _)| path_string(&code.iseq.source.path))
    }

    /// The name that the method was defined under, and where.
    pub fn method(&self) -> Option<(Id, Module)> {
        match self.occurrence.native {
            Some((method, _)) => Some((method.original_name, method.owner)),
            None => self.place?.0.method_identity().map(|identity| (identity.name, identity.owner)),
        }
    }

    /// A frame does not record the name that it was called by, but its caller's instruction may tell.
    fn alias(&self) -> Option<Id> {
        let body = self.place?.0.lexical_chain().find(|code| code.method.is_some())?;
        let frame = frame::activations(self.top).find_map(|activation| match activation {
            Activation::Interpreted(frame) if frame.code == body => Some(frame),
            _ => None,
        })?;
        let Location::Ruby(caller, pc) = frame::locations(frame.link.caller).next()? else { return None };
        let Insn::Call { call, .. } = caller.iseq.insns.get(pc as usize)? else { return None };
        let called = frame.scope().self_value.class_id().find_method(call.name)?;
        (called.code() == Some(body)).then_some(call.name)
    }

    pub fn binding(&self) -> Option<Gc<Binding>> {
        let frame = self.frame().filter(|_| self.occurrence.event & events::NATIVE_CALLS == 0)?;
        let env = frame.ensure_env();
        Some(Binding::at(env, frame.scope().self_value, Some((frame.code, self.line()))))
    }
}

#[ruby("Primitive::Tracing.in_event?", library = "trace_point")]
fn is_in_event(_: Value) -> bool {
    Current::get().is_some()
}

#[ruby("TracePoint.allow_reentry", library = "trace_point")]
fn allow_reentry(_: Value, block: Block) -> R {
    let Some(block) = block else { bail!(ARGUMENT_ERROR, "no block given") };
    let Some(current) = Current::get() else { bail!(RUNTIME_ERROR, "Not in trace") };
    replace(None);
    let result = block.call(&[]);
    replace(Some(current));
    result
}

#[ruby("TracePoint#event", library = "trace_point")]
fn event(_: Value) -> R<Id> {
    Ok(Id::new(super::name_of(Current::expect()?.occurrence.event)))
}

#[ruby("TracePoint#lineno", library = "trace_point")]
fn lineno(_: Value) -> R<i64> {
    Ok(Current::expect()?.line().into())
}

#[ruby("TracePoint#path", library = "trace_point")]
fn path(_: Value) -> R<Option<Str>> {
    Ok(Current::expect()?.path())
}

#[ruby("TracePoint#method_id", library = "trace_point")]
fn method_id(_: Value) -> R<Option<Id>> {
    Ok(Current::expect()?.method().map(|(name, _)| name))
}

#[ruby("TracePoint#callee_id", library = "trace_point")]
fn callee_id(_: Value) -> R<Option<Id>> {
    let current = Current::expect()?;
    let native = current.occurrence.native.map(|(method, _)| method.name);
    Ok(native.or_else(|| current.alias()).or_else(|| Some(current.method()?.0)))
}

#[ruby("TracePoint#defined_class", library = "trace_point")]
fn defined_class(_: Value) -> R<Option<Module>> {
    Ok(Current::expect()?.method().map(|(_, owner)| owner))
}

#[ruby("TracePoint#binding", library = "trace_point")]
fn binding(_: Value) -> R<Option<Gc<Binding>>> {
    Ok(Current::expect()?.binding())
}

#[ruby("TracePoint#self", library = "trace_point")]
fn receiver(_: Value) -> R {
    let current = Current::expect()?;
    match (current.occurrence.native, current.frame()) {
        (Some((_, receiver)), _) => Ok(receiver),
        _ if current.occurrence.event & OF_THREADS != 0 => super::current_thread(),
        (None, Some(frame)) => Ok(frame.scope().self_value),
        (None, None) if current.place.is_none() => Ok(vm().main),
        (None, None) => bail!(NOT_IMPLEMENTED_ERROR, "compiled code caused this event, and its self is not known"),
    }
}

#[ruby("TracePoint#parameters", library = "trace_point")]
fn parameters(_: Value) -> R<Array> {
    let of_blocks = events::B_CALL | events::B_RETURN;
    let current = Current::expect_among(events::CALL | events::RETURN | events::NATIVE_CALLS | of_blocks)?;
    Ok(match (current.occurrence.native, current.frame().map(|frame| frame.scope())) {
        (Some((method, _)), _) => Signature::of_method(method).parameters(true),
        (None, Some(scope)) => {
            let is_lenient = scope.code.iseq.kind == IseqKind::Block
                && scope.code.method.is_none()
                && scope.running_block().is_some_and(|block| !block.is_lambda());
            Signature::Ruby(scope.code).parameters(!is_lenient)
        }
        (None, None) => Array::new(),
    })
}

#[ruby("TracePoint#return_value", library = "trace_point")]
fn return_value(_: Value) -> R {
    Ok(Current::expect_among(events::RETURN | events::B_RETURN | events::C_RETURN)?.occurrence.value)
}

#[ruby("TracePoint#raised_exception", library = "trace_point")]
fn raised_exception(_: Value) -> R {
    Ok(Current::expect_among(events::RAISE | events::RESCUE)?.occurrence.value)
}

#[ruby("TracePoint#eval_script", library = "trace_point")]
fn eval_script(_: Value) -> R {
    Ok(Current::expect_among(events::SCRIPT_COMPILED)?.occurrence.value)
}
