//! Calls of any kind. `b` is the receiver and `data` the `Site`.

use crate::dispatch::{At, Step, steps};
use crate::frames::call_code;
use crate::handlers::{gather, read_ivar, write_ivar};
use crate::known_calls::{self, specialise};
use crate::profile::{Site, Threaded, seen};
use crate::unwinding::unwind;
use tancho_frontend::{CallKind, Pc};
use tancho_vm::builtin::KeywordUse;
use tancho_vm::call::{self, Target};
use tancho_vm::class::Allocator;
use tancho_vm::frame::Frame;
use tancho_vm::intrinsic::CallOp;
use tancho_vm::{Args, Body, Code, Gc, Method, Module, Proc, Value, Values, error, id};

#[inline(always)]
pub(crate) fn block_of(at: At, site: &Site) -> Value {
    site.general.call.block.map_or(Value::NIL, |block| at.get(block.0))
}

steps! {
    fn first_call(at) {
        let site = Threaded::of(at.code()).site(at.pc() as Pc);
        (at.op().data, at.op().profile) = (site as *mut Site as u64, seen::REACHED);
        at.install(if site.general.call.kind == CallKind::Yield { known_calls::yield_handler(site) } else { call_generally });
        at.again()
    }

    fn call_generally(at) {
        let site = at.data::<Site>();
        let target = match site.general.resolve(at.b(), at.this()) {
            Ok(target) => target,
            Err(_) => return unwind(),
        };
        if let Target::Method(method) = target
            && site.is_stale()
        {
            at.install(specialise(at, site, method).unwrap_or(self::call_generally));
        }
        let block = block_of(at, site);
        gather(at, &at.data::<Site>().general.call.args, |values| invoke(at, site, target, at.b(), values, block))
    }

    fn yield_generally(at) {
        let site = &at.data::<Site>().general;
        let Some(block) = at.b().cast::<Proc>() else { return at.proceed(Err(error::no_block())) };
        gather(at, &site.call.args, |values| match block.direct_code(values.len()).filter(|_| site.is_plain()) {
            Some(code) => call_code(at, code, block.self_value(), block.value(), &values[..code.simple_arity], 0),
            None => site.with_args(values, Value::NIL, |args| Ok(call_block(at, block, args))).unwrap_or_else(|_| unwind()),
        })
    }
}

/// Makes the call of any site, with `values` as its operands.
#[inline(always)]
pub fn invoke(at: At, site: &mut Site, target: Target, receiver: Value, values: &[Value], block: Value) -> Step {
    let Target::Method(method) = target else {
        return at.complete(site.general.call_target(target, receiver, values, block));
    };
    if site.general.is_plain() {
        match (method.body, values) {
            (Body::Code(code), _) if code.simple_arity == values.len() => {
                return call_code(at, code, receiver, block, values, 0);
            }
            (Body::Reader(name), []) => return at.complete(read_ivar(site.attribute(name), receiver, name)),
            (Body::Writer(name), &[value]) => {
                return at.complete(write_ivar(site.attribute(name), receiver, name, value).map(|()| value));
            }
            _ => {}
        }
    }
    if let Some(name) = values.first().and_then(|name| name.as_symbol())
        && method.performs(CallOp::Send)
    {
        site.note_sent_name(name);
    }
    site.general
        .with_args(values, block, |args| Ok(call_method(at, method, receiver, args, 0)))
        .unwrap_or_else(|_| unwind())
}

/// The class, if this is `Class#new` on one whose instances are plain objects.
#[inline]
pub fn is_plain_new(method: Gc<Method>, receiver: Value) -> Option<Module> {
    let is_new = method.performs(CallOp::New);
    receiver
        .cast::<Module>()
        .filter(|class| is_new && !class.is_singleton() && matches!(class.allocator(), Allocator::Plain))
}

/// The method that `send` reaches, if `method` is `send` and `name` a Symbol.
#[inline]
pub fn find_forwarded(method: Gc<Method>, receiver: Value, name: Value) -> Option<Gc<Method>> {
    receiver.class_id().find_method(name.as_symbol().filter(|_| method.performs(CallOp::Send))?)
}

/// The receiver, if `method` is `Proc#call` or one of its twins.
#[inline]
pub fn called_proc(method: Gc<Method>, receiver: Value) -> Option<Proc> {
    receiver.cast().filter(|_| method.performs(CallOp::Proc))
}

fn call_method(at: At, method: Gc<Method>, receiver: Value, args: Args, flags: usize) -> Step {
    match method.body {
        Body::Code(code) => return bind_and_call(at, code, receiver, args.block.into(), args, true, flags),
        Body::Proc(block)
            if let Some(code) = block.code()
                && tancho_vm::isolation::is_callable_anywhere(block) =>
        {
            return bind_and_call(at, code, receiver, block.value(), args, true, flags);
        }
        Body::Builtin(builtin)
            if builtin.keywords == KeywordUse::Forwarded && flags == 0 && !at.code().cref.has_refinements() =>
        {
            if let Some(class) = is_plain_new(method, receiver)
                && let Some(initialize) = class.find_method(id!("initialize"))
                && let Body::Code(_) = initialize.body
            {
                return call_method(at, initialize, class.new_object(), args, Frame::CONSTRUCTOR);
            } else if let Some(record) = tancho_vm::record::construct(method, receiver, args) {
                return at.complete(Ok(record));
            } else if let Some(target) =
                args.positional().first().and_then(|&name| find_forwarded(method, receiver, name))
            {
                return call_method(at, target, receiver, Args { values: &args.values[1..], ..args }, 0);
            } else if let Some(block) = called_proc(method, receiver) {
                return call_block(at, block, args);
            }
        }
        _ => {}
    }
    at.complete(method.call(receiver, args))
}

#[inline(always)]
fn call_block(at: At, block: Proc, args: Args) -> Step {
    match block.code() {
        Some(code) => bind_and_call(at, code, block.self_value(), block.value(), args, block.is_lambda(), 0),
        None => {
            block
                .symbol()
                .zip(args.values.first())
                .into_iter()
                .for_each(|(name, &receiver)| crate::symbol_blocks::record(name, receiver));
            at.complete(block.call_with(args))
        }
    }
}

fn bind_and_call(at: At, code: Gc<Code>, this: Value, context: Value, args: Args, strict: bool, flags: usize) -> Step {
    let mut bound = Values::new();
    let mut params = args.values;
    if !strict
        && code.spreads
        && !args.has_keywords()
        && let [only] = params
        && let Some(array) = only.cast::<tancho_vm::Array>()
        && array.len() == code.simple_arity
    {
        params = array.as_slice();
    } else if code.simple_arity != params.len() || args.has_keywords() || (!strict && code.spreads && params.len() == 1)
    {
        if call::bind(code, args, strict, &mut bound).is_err() {
            return unwind();
        }
        params = &bound;
    }
    call_code(at, code, this, context, params, flags)
}
