//! Calls. `b` is the receiver and `data` the `Site`.

use crate::dispatch::{At, Handler, Step, handlers, steps};
use crate::frames::{self, call_code};
use crate::handlers::{gather, has_layout, read_ivar, write_ivar};
use crate::profile::{Site, Threaded, seen};
use crate::unwinding::unwind;
use tancho_frontend::{CallKind, Pc, Reg};
use tancho_vm::builtin::KeywordUse;
use tancho_vm::call::{self, Plan, Target};
use tancho_vm::class::Allocator;
use tancho_vm::frame::Frame;
use tancho_vm::intrinsic::CallOp;
use tancho_vm::object::Slot;
use tancho_vm::{Args, Body, Code, Gc, Method, Module, Proc, Value, Values, class, error, id};

/// Pushes a frame for code with `COUNT` required parameters and no environment, if nothing else is due.
#[inline(always)]
fn enter_simple<const COUNT: usize>(at: At, code: Gc<Code>, this: Value, context: Value, otherwise: Handler) -> Value {
    let (site, left) = (at.data::<Site>(), code.calls_left.get());
    let Some(top) = frames::room_for(code).filter(|_| left > 0) else { return at.pass_to(otherwise) };
    code.calls_left.set(left - 1);
    at.save();
    let callee = frames::link_frame(code, at.frame.cast(), None, top, 0);
    callee.set(Reg::SELF.0, this);
    callee.set(Reg::CONTEXT.0, context);
    let mut index = 0;
    while index < COUNT {
        callee.set(Reg::FIRST_LOCAL.0 + index as u16, at.get(site.args[index]));
        index += 1;
    }
    frames::clear_locals(callee, Reg::FIRST_LOCAL.0 + COUNT as u16, code);
    callee.run()
}

handlers! {
    fn call_simple[const COUNT: usize](at) {
        match at.data::<Site>().code {
            Some(code) if at.data::<Site>().expects(at.b()) => enter_simple::<COUNT>(at, code, at.b(), Value::NIL, call_planned),
            _ => at.pass_to(call_generally),
        }
    }

    fn yield_simple[const COUNT: usize](at) {
        if let Some(block) = at.b().cast::<Proc>()
            && let Some(code) = block.direct_code(COUNT)
            && !(code.needs_env || code.ops.get().is_null())
        {
            if code.simple_arity == COUNT {
                return enter_simple::<COUNT>(at, code, block.self_value(), block.value(), yield_generally);
            } else if code.simple_arity == 0 {
                return enter_simple::<0>(at, code, block.self_value(), block.value(), yield_generally);
            }
        }
        at.pass_to(yield_generally)
    }

    fn call_reader(at) {
        let (site, object) = (at.data::<Site>(), at.b());
        if !has_layout(object, site.layout) || !site.expects(object) {
            return at.pass_to(call_generally);
        }
        // SAFETY: the slot is for this layout.
        at.give(unsafe { *Slot::Inline(site.word).address(object) })
    }
}

fn block_of(at: At, site: &Site) -> Value {
    site.general.call.block.map_or(Value::NIL, |block| at.get(block.0))
}

steps! {
    fn first_call(at) {
        let site = Threaded::of(at.code()).site(at.pc() as Pc);
        let simple_yields: [Handler; 4] = [yield_simple::<0>, yield_simple::<1>, yield_simple::<2>, yield_simple::<3>];
        let simple_yield = simple_yields.get(site.general.call.args.len()).copied().filter(|_| site.general.is_plain());
        (at.op().data, at.op().profile) = (site as *mut Site as u64, seen::REACHED);
        at.install(if site.general.call.kind == CallKind::Yield { simple_yield.unwrap_or(yield_generally) } else { call_generally });
        at.again()
    }

    fn call_generally(at) {
        let site = at.data::<Site>();
        let target = match site.general.resolve(at.b(), at.this()) {
            Ok(target) => target,
            Err(_) => return unwind(),
        };
        if let Target::Method(method) = target
            && (site.method.is_none() || site.version != site.current_version.get())
        {
            specialise(at, method);
        }
        let block = block_of(at, site);
        gather(at, &at.data::<Site>().general.call.args, |values| invoke(at, site, target, at.b(), values, block))
    }

    /// The expected method is Ruby code, and the site knows how its parameters are bound.
    fn call_planned(at) {
        let site = at.data::<Site>();
        let (Some(code), Some(plan), true) = (site.code, &site.plan, site.expects(at.b())) else { return redo_generally(at) };
        let (block, registers) = (block_of(at, site), &site.general.call.args);
        let mut params = Values::new();
        for source in &plan.0 {
            params.push(match *source {
                call::Source::Arg(index) => at.get(registers[index].0),
                call::Source::Rest { .. } => gather(at, registers, |args| source.value(args, block)),
                _ => source.value(&[], block),
            });
        }
        call_code(at, code, at.b(), block, &params, 0)
    }

    /// The expected method is a builtin that takes these arguments.
    fn call_builtin(at) {
        let site = at.data::<Site>();
        let (Some(method), true) = (site.method, site.expects(at.b())) else { return redo_generally(at) };
        let (args, block) = (site.args.map(|register| at.get(register)), block_of(at, site));
        let args = Args::new(&args[..site.general.call.args.len()]).with_block(block.cast());
        if site.class == class::INTEGER && (at.b().is_heap() || args.values.first().is_some_and(|arg| arg.as_bignum().is_some())) {
            at.op().profile |= seen::OTHER;
        }
        at.complete(method.call(at.b(), args))
    }

    fn yield_generally(at) {
        let site = &at.data::<Site>().general;
        let Some(block) = at.b().cast::<Proc>() else { return at.proceed(Err(error::no_block())) };
        let count = site.call.args.len();
        if let Some(code) = block.direct_code(count).filter(|_| site.is_plain() && count <= Site::INLINE_ARGS) {
            let args = at.data::<Site>().args.map(|register| at.get(register));
            return call_code(at, code, block.self_value(), block.value(), &args[..code.simple_arity], 0);
        }
        let step = gather(at, &site.call.args, |values| site.with_args(values, Value::NIL, |args| Ok(call_block(at, block, args))));
        step.unwrap_or_else(|_| unwind())
    }
}

/// Leaves a site that has turned out to be polymorphic to the general handler.
fn redo_generally(at: At) -> Step {
    at.install(call_generally);
    at.again()
}

/// Installs the handler that suits `method`.
#[cold]
fn specialise(at: At, method: Gc<Method>) {
    let site = at.data::<Site>();
    (site.class, site.version, site.method) = (at.b().class_id(), site.current_version.get(), Some(method));
    (site.code, site.plan) = (None, None);
    at.install(call_generally);
    let call = &site.general.call;
    let (count, is_plain) = (call.args.len(), site.general.is_plain());
    if call.splat || call.keyword_splat || site.general.find(site.class) != Some(method) {
        return;
    }
    match method.body {
        Body::Code(code) => {
            let Some(plan) = Plan::new(&code, count - call.keywords.len(), &call.keywords, true) else { return };
            let simple: [Handler; 5] =
                [call_simple::<0>, call_simple::<1>, call_simple::<2>, call_simple::<3>, call_simple::<4>];
            let is_simple = is_plain && code.simple_arity == count && call.block.is_none() && !code.needs_env;
            Threaded::of(code);
            (site.code, site.plan) = (Some(code), Some(plan));
            at.install(simple.get(count).copied().filter(|_| is_simple).unwrap_or(call_planned));
        }
        Body::Builtin(builtin)
            if is_plain && count <= Site::INLINE_ARGS && builtin.keywords != KeywordUse::Forwarded =>
        {
            at.install(call_builtin);
        }
        Body::Foreign(_) if is_plain && count <= Site::INLINE_ARGS => at.install(call_builtin),
        Body::Reader(name) if count == 0 => {
            let access = site.attribute(name).access(at.b(), name, false);
            if let Some((layout, Some(Slot::Inline(word)))) = access.map(|access| (access.layout, access.slot)) {
                (site.layout, site.word) = (layout, word);
                at.install(call_reader);
            }
        }
        _ => {}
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
