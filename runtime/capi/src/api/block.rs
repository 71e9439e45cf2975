//! Yielding from C, and C functions as blocks.

use super::call::with_args;
use crate::boundary::{Argv, IntoC, Never, Word, value_of};
use crate::callback::{Call, Callback};
use crate::wrapped::mark_word;
use std::cell::Cell;
use tancho_vm::unwind::Unwind;
use tancho_vm::{Args, Gc, Id, Marker, Proc, R, Trace, Value, bail, error, id, interrupt, send_with};

#[inline]
fn block() -> R<Proc> {
    Call::current().block().ok_or_else(error::no_block)
}

pub fn rb_block_given_p() -> bool {
    !Call::current().block.is_nil()
}

pub fn rb_need_block() -> R<()> {
    block().map(drop)
}

pub fn rb_block_proc() -> R {
    let missing = || error!(ARGUMENT_ERROR, "tried to create Proc object without a block");
    Call::current().block.non_nil().ok_or_else(missing)
}

pub fn rb_yield(value: Value) -> R {
    if value == Value::UNDEF { block()?.call(&[]) } else { block()?.call(&[value]) }
}

pub fn rb_yield_values2(Argv(values): Argv) -> R {
    block()?.call(values)
}

pub fn rb_yield_values_kw(argv: Argv, keywords: bool) -> R {
    let block = block()?;
    with_args(argv, keywords, None, |args| block.call_with(args))
}

pub fn rb_yield_splat_kw(values: Value, keywords: bool) -> R {
    let block = block()?;
    let Some(values) = values.try_to_ary()? else { bail!(ARGUMENT_ERROR, "not an array") };
    with_args(Argv(values.copy().as_slice()), keywords, None, |args| block.call_with(args))
}

pub fn rb_yield_splat(values: Value) -> R {
    rb_yield_splat_kw(values, false)
}

struct CBlock {
    function: Callback,
    data: Word,
    /// The method that made it, whose block it can yield to.
    outer: Call,
    /// The call that it was given to is still running, so it can be broken out of.
    is_lent: Cell<bool>,
}

impl Trace for CBlock {
    fn trace(&self, marker: &mut Marker) {
        mark_word(marker, self.data);
        self.outer.trace(marker);
    }
}

fn run_block(iteration: Value, args: Args) -> R {
    let block = iteration.cast::<Gc<CBlock>>().expect("a C block");
    args.gathered(|args| {
        let call = Call { iteration, keywords: args.has_keywords().into(), ..block.outer };
        let [first, given] = [args.values.first().copied(), args.block.map(Proc::value)].map(IntoC::into_c);
        let words = [first, block.data, args.values.len(), args.values.as_ptr() as Word, given];
        block.function.call_for(&call, words).map(value_of)
    })
}

fn new_block(function: Callback, data: Word) -> (Gc<CBlock>, Proc) {
    let block = Gc::internal(CBlock { function, data, outer: Call::current(), is_lent: Cell::new(false) });
    (block, Proc::native(run_block, block.value(), false))
}

pub fn rb_proc_new(function: Callback, data: Word) -> Value {
    new_block(function, data).1.value()
}

/// Without a function, the running method's block is passed on.
pub fn rb_block_call_kw(receiver: Value, name: Id, argv: Argv, function: Callback, data: Word, keywords: bool) -> R {
    let call = |block| with_args(argv, keywords, block, |args| send_with(receiver, name, args));
    if function.present().is_none() {
        return call(Call::current().block());
    }
    let (iteration, block) = new_block(function, data);
    iteration.is_lent.set(true);
    let result = call(Some(block));
    iteration.is_lent.set(false);
    result.or_else(|throw| throw.catch(iteration.value()))
}

pub fn rb_block_call(receiver: Value, name: Id, argv: Argv, function: Callback, data: Word) -> R {
    rb_block_call_kw(receiver, name, argv, function, data, false)
}

pub fn rb_each(receiver: Value) -> R {
    rb_block_call(receiver, id!("each"), Argv(&[]), Callback(0), 0)
}

/// `iterate` sees the C block as its own.
pub fn rb_iterate(iterate: Callback, argument: Word, function: Callback, data: Word) -> R {
    let (iteration, block) = new_block(function, data);
    iteration.is_lent.set(true);
    let result = iterate.call_for(&Call { block: block.value(), ..iteration.outer }, [argument]);
    iteration.is_lent.set(false);
    result.map(value_of).or_else(|throw| throw.catch(iteration.value()))
}

pub fn rb_iter_break_value(value: Value) -> R<Never> {
    let tag = Call::current().iteration;
    if !tag.cast::<Gc<CBlock>>().is_some_and(|block| block.is_lent.get()) {
        return Err(error::local_jump_error("break from proc-closure", id!("break"), value));
    }
    Err(Unwind::Tagged { tag, value }.throw())
}

pub fn rb_iter_break() -> R<Never> {
    rb_iter_break_value(Value::NIL)
}

pub fn ruby_stack_check() -> bool {
    interrupt::check_stack().map_err(tancho_vm::Throw::take).is_err()
}
