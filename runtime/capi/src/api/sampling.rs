//! The frames that profilers ask for. Each is the code or the built-in method itself, which programs never see.

use crate::boundary::{Out, Word};
use crate::callback::{Call, Callback};
use tancho_vm::backtrace::{self, Line, path_string};
use tancho_vm::frame::{self, Location};
use tancho_vm::{R, Str, Value, interrupt, vm};

unsafe extern "C" {
    safe fn tancho_has_due_jobs() -> bool;
    fn tancho_run_due_jobs();
}

pub(crate) fn run_due_jobs() -> R<()> {
    if tancho_has_due_jobs() {
        Callback(tancho_run_due_jobs as *const () as Word).call_for(&Call::NONE, [])?;
    }
    Ok(())
}

pub fn rb_tancho_request_poll() {
    interrupt::request()
}

pub fn rb_tancho_read_frames(skipped: i32, most: i32, frames: Out<Value>, lines: Out<i32>) -> i32 {
    let wanted = backtrace::lines(frame::locations(vm().frame)).skip(skipped as usize).take(most.max(0) as usize);
    let store = |(at, line): (usize, Line)| {
        frames.offset(at).set(line.location().subject());
        lines.offset(at).set(line.location().in_program().map_or(0, |_| line.lineno()));
    };
    wanted.enumerate().map(store).count() as i32
}

/// It stands at the first line of its code.
fn line_of(frame: Value) -> Option<Line> {
    let location = frame.cast().map(|code| Location::Ruby(code, !0)).or_else(|| frame.cast().map(Location::Builtin))?;
    backtrace::lines(std::iter::once(location)).next()
}

fn text_of(frame: Value, describe: impl FnOnce(Line) -> Option<String>) -> Option<Value> {
    line_of(frame).and_then(describe).map(|text| Str::utf8(&text).value())
}

pub fn rb_profile_frame_path(frame: Value) -> Option<Value> {
    Some(path_string(&line_of(frame)?.source()?.path).value())
}

pub fn rb_profile_frame_absolute_path(frame: Value) -> Option<Value> {
    match line_of(frame)?.source() {
        Some(source) => Some(path_string(source.real_path.as_ref()?).value()),
        None => Some(Str::ascii("<cfunc>").value()),
    }
}

pub fn rb_profile_frame_first_lineno(frame: Value) -> Option<Value> {
    line_of(frame).filter(|line| line.place().is_some()).map(|line| line.lineno().into())
}

pub fn rb_profile_frame_full_label(frame: Value) -> Option<Value> {
    text_of(frame, |line| Some(line.label()))
}

pub fn rb_profile_frame_base_label(frame: Value) -> Option<Value> {
    text_of(frame, |line| line.place().map(|_| line.base_label()))
}

pub fn rb_profile_frame_label(frame: Value) -> Option<Value> {
    text_of(frame, |line| line.place().map(|_| line.blocks_label() + &line.base_label()))
}

pub fn rb_profile_frame_method_name(frame: Value) -> Option<Value> {
    text_of(frame, |line| line.method().map(|method| method.name.to_string()))
}

pub fn rb_profile_frame_qualified_method_name(frame: Value) -> Option<Value> {
    text_of(frame, |line| line.method().map(backtrace::method_label))
}

pub fn rb_profile_frame_classpath(frame: Value) -> Option<Value> {
    let owner = line_of(frame)?.method()?.owner;
    Some(super::class::rb_class_path(owner.attached().and_then(Value::cast).unwrap_or(owner)).value())
}

pub fn rb_profile_frame_singleton_method_p(frame: Value) -> Value {
    line_of(frame).and_then(Line::method).is_some_and(|method| method.owner.attached().is_some()).into()
}
