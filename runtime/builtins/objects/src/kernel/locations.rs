//! `caller`, and Thread::Backtrace::Location.

use std::cell::OnceCell;
use tancho_vm::backtrace::{self, Line, path_string};
use tancho_vm::class::Allocator;
use tancho_vm::context::Context;
use tancho_vm::{
    Array, Block, Body, Gc, Keywords, Module, R, Range, Str, Value, Visibility, bail, class, frame, id, ruby, vm,
};

tancho_vm::shared! {
    static LOCATION: OnceCell<Module> = const { OnceCell::new() };
}

pub fn init() {
    class::define("Thread::Backtrace", class::OBJECT).set_allocator(Allocator::Undefined);
    let location = class::define("Thread::Backtrace::Location", class::OBJECT);
    location.set_allocator(Allocator::Undefined);
    location.metaclass().define(id!("new"), Body::Undefined, Visibility::Public);
    LOCATION.with(|class| _ = class.set(location));
}

fn as_location(line: Line) -> Value {
    Gc::new(LOCATION.with(|class| *class.get().expect("set at start-up")), line).value()
}

fn as_string(line: Line) -> Value {
    line.to_s().value()
}

#[ruby("Thread::Backtrace::Location#path")]
fn path(this: Gc<Line>) -> Option<Str> {
    this.source().map(|source| path_string(&source.path))
}

#[ruby("Thread::Backtrace::Location#absolute_path")]
fn absolute_path(this: Gc<Line>) -> Option<Str> {
    this.source()?.real_path.as_deref().map(path_string)
}

#[ruby("Thread::Backtrace::Location#lineno")]
fn lineno(this: Gc<Line>) -> i64 {
    this.lineno().into()
}

#[ruby("Thread::Backtrace::Location#label")]
fn label(this: Gc<Line>) -> String {
    this.label()
}

#[ruby("Thread::Backtrace::Location#base_label")]
fn base_label(this: Gc<Line>) -> String {
    this.base_label()
}

#[ruby("Thread::Backtrace::Location#to_s")]
fn to_s(this: Gc<Line>) -> Str {
    this.to_s()
}

#[ruby("Thread::Backtrace::Location#inspect")]
fn inspect(this: Gc<Line>) -> R<Str> {
    this.to_s().inspect()
}

#[ruby("Exception#backtrace_locations")]
fn backtrace_locations(this: Value) -> Value {
    this.find_ivar(id!("%locations")).unwrap_or_else(|| {
        let lines = super::exception::frames(this).map(|frames| frames.lines().map(as_location).collect::<Array>());
        lines.inspect(|lines| this.init_ivar(id!("%locations"), lines.value())).into()
    })
}

/// The part of `lines` that a start and a count, or a Range, select.
fn select(lines: impl Iterator<Item = Line>, start: Value, count: Option<Value>) -> R<Option<Vec<Line>>> {
    let count = count.and_then(Value::non_nil);
    if let (Some(range), None) = (Range::of(start), count) {
        let lines: Vec<Line> = lines.collect();
        return Ok(range.within(lines.len())?.map(|(from, len)| lines[from..from + len].to_vec()));
    }
    let (start, count) = (start.to_i64()?, count.map_or(Ok(i64::MAX), Value::to_i64)?);
    if start < 0 {
        bail!(ARGUMENT_ERROR, "negative level ({start})");
    } else if count < 0 {
        bail!(ARGUMENT_ERROR, "negative size ({count})");
    } else if count == 0 {
        return Ok(Some(Vec::new()));
    }
    let mut lines = lines;
    let is_deep_enough = start == 0 || lines.nth(start as usize - 1).is_some();
    Ok(is_deep_enough.then(|| lines.take(count as usize).collect()))
}

/// The lines outside the running builtin.
fn callers(start: Option<Value>, count: Option<Value>) -> R<Option<Vec<Line>>> {
    let lines = backtrace::lines(frame::locations(vm().frame).skip(1));
    select(lines, start.and_then(Value::non_nil).unwrap_or(Value::fixnum(1)), count)
}

#[ruby("Kernel#caller", module_function)]
fn caller(_: Value, start: Option<Value>, count: Option<Value>) -> R<Option<Array>> {
    Ok(callers(start, count)?.map(|lines| lines.into_iter().map(as_string).collect()))
}

#[ruby("Kernel#caller_locations", module_function)]
fn caller_locations(_: Value, start: Option<Value>, count: Option<Value>) -> R<Option<Array>> {
    Ok(callers(start, count)?.map(|lines| lines.into_iter().map(as_location).collect()))
}

#[ruby("Thread.each_caller_location")]
fn each_caller_location(
    _: Value,
    start: Option<Value>,
    count: Option<Value>,
    keywords: Keywords,
    block: Block,
) -> R<()> {
    keywords.only([])?;
    let block = tancho_vm::error::expect_block(block)?;
    callers(start, count)?.into_iter().flatten().try_for_each(|line| block.call(&[as_location(line)]).map(drop))
}

/// The Locations of a stack, which need not be the running one.
#[ruby("Primitive::Exceptions.context_locations")]
fn context_locations(_: Value, context: Gc<Context>, start: Value, count: Value) -> R<Option<Array>> {
    let top = if context == tancho_vm::context::current() { vm().frame } else { context.saved_frame() };
    let frames = backtrace::Backtrace::capture(top);
    let lines = select(frames.lines(), start, Some(count))?;
    let locations = lines.map(|lines| lines.into_iter().map(as_location).collect());
    tancho_vm::heap::keep_alive(frames);
    Ok(locations)
}

/// "file:line" of the program's frame `level` steps out, for `warn`.
#[ruby("Primitive::Exceptions.caller_place")]
fn caller_place(_: Value, level: i64) -> Option<Str> {
    let line = backtrace::lines(frame::locations(vm().frame)).nth(level.saturating_add(1) as usize)?;
    Some(path_string(&[&line.source()?.path, format!(":{}", line.lineno()).as_bytes()].concat()))
}
