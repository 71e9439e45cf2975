//! Instructions that make or take apart objects.

use crate::dispatch::{At, handlers, steps};
use crate::profile::{Threaded, seen};
use tancho_frontend::{Insn, Pc, Reg};
use tancho_vm::call::{CallSite, Target};
use tancho_vm::intrinsic::NumberOp;
use tancho_vm::{Array, Encoding, Hash, Proc, R, Range, Str, Value, Values};

/// Runs `body` with the values of `registers`.
#[inline(always)]
pub(crate) fn gather<T>(at: At, registers: &[Reg], body: impl FnOnce(&[Value]) -> T) -> T {
    let mut values = Values::new();
    registers.iter().for_each(|register| values.push(at.get(register.0)));
    body(&values)
}

/// `Insn::Stringify`.
pub fn stringify(site: &mut CallSite, value: Value) -> R {
    if value.is::<Str>() {
        return Ok(value);
    }
    let target = site.resolve(value, value)?;
    if value.is_fixnum() && matches!(target, Target::Method(method) if method.performs(NumberOp::ToString)) {
        return Ok(value);
    }
    Ok(value.string_or_description(site.call_target(target, value, &[], Value::NIL)?).value())
}

/// `Insn::Concat`.
pub fn concat(encoding: Encoding, parts: &[Value]) -> R {
    Str::concat(encoding, parts).map(Str::value)
}

#[inline(never)]
fn pair(first: Value, second: Value) -> Value {
    Array::pair(first, second).value()
}

handlers! {
    fn copy(at) {
        at.give(at.b())
    }

    fn load(at) {
        at.give(at.constant())
    }

    fn new_pair(at) {
        at.give(pair(at.b(), at.c()))
    }

    /// `data` is the block's code, which this code keeps alive.
    fn new_known_block(at) {
        // SAFETY: `new_block` has stored it.
        let code = unsafe { tancho_vm::Gc::from_address(at.op().data as usize) };
        match Proc::try_new(code, at.frame().env(), at.this(), at.op().c != 0) {
            Some(block) => at.give(block.value()),
            None => at.pass_to(new_block),
        }
    }

    fn to_array(at) {
        if at.b().is::<Array>() { at.give(at.b()) } else { at.pass_to(convert_to_array) }
    }

    fn to_proc(at) {
        if !(at.b().is_nil() || at.b().is::<Proc>()) {
            return at.pass_to(convert_to_proc);
        }
        at.op().profile |= seen::REACHED;
        at.give(at.b())
    }

    fn array_size(at) {
        at.give(Value::fixnum(at.b().cast().map_or(0, Array::len) as i64))
    }

    fn array_at[const CONSTANT: bool](at) {
        let index = if CONSTANT { at.constant() } else { at.c() };
        at.give(at.b().cast::<Array>().and_then(|array| array.get(index.as_fixnum()? as usize)).into())
    }
}

steps! {
    fn load_literal(at) {
        let literal = at.code().literal(at.op().data as u32);
        if let Ok(value) = literal {
            at.op().data = value.bits();
            at.install(load);
        }
        at.complete(literal)
    }

    fn new_string(at) {
        let template = at.code().literal(at.op().data as u32);
        at.complete(template.map(|template| template.cast::<Str>().map(|text| text.copy().set_chilled(at.op().c != 0)).into()))
    }

    fn to_string(at) {
        at.op().profile |= if at.b().is::<Str>() { seen::REACHED } else { seen::OTHER };
        if at.b().is::<Str>() {
            return at.complete(Ok(at.b()));
        }
        at.complete(stringify(&mut Threaded::of(at.code()).site(at.pc() as Pc).general, at.b()))
    }

    fn new_concatenation(at) {
        let Insn::Concat { parts, .. } = at.insn() else { unreachable!("a concat instruction") };
        at.complete(gather(at, parts, |parts| concat(Encoding(at.code().iseq.source.encoding), parts)))
    }

    fn new_array(at) {
        let Insn::NewArray { items, .. } = at.insn() else { unreachable!("an array instruction") };
        let array = if items.is_empty() { Array::new() } else { gather(at, items, Array::from_slice) };
        at.complete(Ok(array.value()))
    }

    fn new_hash(at) {
        let Insn::NewHash { pairs, .. } = at.insn() else { unreachable!("a hash instruction") };
        at.complete(gather(at, pairs, Hash::from_pairs).map(Hash::value))
    }

    fn new_range(at) {
        at.op().profile |= if at.b().is_fixnum() && at.c().is_fixnum() { seen::INT_INT } else { seen::OTHER };
        at.complete(Range { first: at.b(), last: at.c(), exclusive: at.op().data != 0 }.build())
    }

    fn new_block(at) {
        let Insn::NewBlock { child, .. } = *at.insn() else { unreachable!("a block instruction") };
        let code = at.code().child(child);
        at.op().data = code.value().bits();
        at.install(new_known_block);
        at.complete(Ok(Proc::new(code, at.frame().env(), at.this(), at.op().c != 0).value()))
    }

    fn convert_to_proc(at) {
        let value = at.b();
        at.op().profile |= seen::OTHER;
        if let Some(block) = tancho_vm::class::refined_symbol_proc(at.code().cref, value) {
            return at.complete(Ok(block.value()));
        }
        let site = &mut Threaded::of(at.code()).site(at.pc() as Pc).general;
        let refined = site.resolve(value, value).ok().filter(|target| matches!(target, Target::Method(_)) && (at.code().cref.has_refinements() || (value.is_symbol() && at.code().is_prelude())));
        at.complete(match refined {
            Some(target) => site.call_target(target, value, &[], Value::NIL).and_then(Value::to_block).map(Value::from),
            None => value.to_block().map(Value::from),
        })
    }

    fn convert_to_array(at) {
        at.op().profile = seen::OTHER;
        let value = at.b();
        at.complete(match at.insn() {
            Insn::Splat { .. } => value.splat().map(Array::value),
            _ => value.try_to_ary().map(|array| array.unwrap_or_else(|| Array::from_slice(&[value])).value()),
        })
    }
}
