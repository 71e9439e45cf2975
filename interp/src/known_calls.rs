//! Calls whose site expects one method, or a block that takes its values as they are.
//! `b` is the receiver and `data` the `Site`.

use crate::calls::{block_of, call_generally, yield_generally};
use crate::dispatch::{At, Handler, handlers, steps};
use crate::frames::{self, call_code};
use crate::handlers::{gather, has_layout};
use crate::operators;
use crate::profile::{Callee, Site, seen};
use tancho_frontend::{Insn, Reg};
use tancho_vm::builtin::KeywordUse;
use tancho_vm::call::{self, Plan, Source};
use tancho_vm::object::Slot;
use tancho_vm::{Args, Body, Code, Env, Gc, Method, Proc, Value, Values, class};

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
        callee.set(Reg::FIRST_LOCAL.0 + index as u16, at.get(site.sources[index]));
        index += 1;
    }
    frames::clear_locals(callee, Reg::FIRST_LOCAL.0 + COUNT as u16, code);
    callee.run()
}

#[inline(always)]
fn value_from(at: At, source: u16) -> Value {
    match source {
        Site::MISSING => Value::UNDEF,
        Site::NO_BLOCK => Value::NIL,
        register => at.get(register),
    }
}

/// Pushes a frame for any code whose parameters are the site's `sources`, if nothing else is due.
#[inline(always)]
fn enter_arranged(at: At, code: Gc<Code>, this: Value, context: Value, otherwise: Handler) -> Value {
    let (site, left) = (at.data::<Site>(), code.calls_left.get());
    let Some(top) = frames::room_for(code).filter(|_| left > 0) else { return at.pass_to(otherwise) };
    let mut env = None;
    if code.needs_env {
        // SAFETY: its registers are written below.
        env = unsafe { Env::try_uninitialised(code) };
        if env.is_none() {
            return at.pass_to(otherwise);
        }
    }
    code.calls_left.set(left - 1);
    at.save();
    let callee = frames::link_frame(code, at.frame.cast(), env, top, 0);
    callee.set(Reg::SELF.0, this);
    callee.set(Reg::CONTEXT.0, context);
    let mut index = 0;
    while index < code.param_slots {
        callee.set(Reg::FIRST_LOCAL.0 + index, value_from(at, site.sources[index as usize % Site::MOST_SOURCES]));
        index += 1;
    }
    frames::clear_locals(callee, Reg::FIRST_LOCAL.0 + index, code);
    callee.run()
}

handlers! {
    fn call_simple[const COUNT: usize](at) {
        match at.data::<Site>().callee {
            Callee::Arranged(code) if at.data::<Site>().expects(at.b()) => enter_simple::<COUNT>(at, code, at.b(), Value::NIL, call_slowly),
            _ => at.pass_to(missed),
        }
    }

    fn call_arranged(at) {
        let site = at.data::<Site>();
        match site.callee {
            Callee::Arranged(code) if site.expects(at.b()) => enter_arranged(at, code, at.b(), block_of(at, site), call_slowly),
            _ => at.pass_to(missed),
        }
    }

    fn yield_simple[const COUNT: usize](at) {
        if let Some(block) = at.b().cast::<Proc>()
            && let Some(code) = block.direct_code(COUNT)
            && !code.ops.get().is_null()
        {
            if code.simple_arity == COUNT && !code.needs_env {
                return enter_simple::<COUNT>(at, code, block.self_value(), block.value(), yield_generally);
            }
            return enter_arranged(at, code, block.self_value(), block.value(), yield_generally);
        }
        at.pass_to(yield_generally)
    }

    fn call_reader(at) {
        let (site, object) = (at.data::<Site>(), at.b());
        match site.callee {
            Callee::Reader { layout, word } if has_layout(object, layout) && site.expects(object) => {
                // SAFETY: the slot is for this layout.
                at.give(unsafe { *Slot::Inline(word).address(object) })
            }
            _ => at.pass_to(missed),
        }
    }

    /// The receiver is not the expected one. The handler stays, as the next one well may be.
    #[inline(never)]
    fn missed(at) {
        at.pass_to(if at.op().profile == seen::REACHED { call_generally } else { operate_generally })
    }

    #[inline(never)]
    fn operate_generally(at) {
        at.pass_to(general_operator(at.op, at.frame))
    }
}

#[inline(never)]
fn general_operator(op: *mut tancho_vm::Op, frame: *mut tancho_vm::frame::Frame) -> Handler {
    match (At { op, registers: std::ptr::null_mut(), frame }).insn() {
        Insn::Binary { .. } => operators::binary,
        Insn::Unary { .. } => operators::unary,
        _ => call_generally,
    }
}

steps! {
    /// The expected code is compiled, or something is due before it starts.
    fn call_slowly(at) {
        let site = at.data::<Site>();
        let Callee::Arranged(code) = site.callee else { unreachable!("arranged code") };
        let mut params = Values::new();
        site.sources[..code.param_slots as usize].iter().for_each(|&source| params.push(value_from(at, source)));
        call_code(at, code, at.b(), block_of(at, site), &params, 0)
    }

    fn run_planned(at) {
        let site = at.data::<Site>();
        let Callee::Planned(planned) = &site.callee else { unreachable!("planned code") };
        let (code, block, mut params) = (planned.0, block_of(at, site), Values::new());
        gather(at, &site.general.call.args, |args| planned.1.0.iter().for_each(|source| params.push(source.value(args, block))));
        call_code(at, code, at.b(), block, &params, 0)
    }

    fn run_builtin(at) {
        let site = at.data::<Site>();
        let Some(method) = site.method else { unreachable!("an expected method") };
        let all: [Value; MOST_BUILTIN_ARGS] = std::array::from_fn(|index| at.get(site.sources[index]));
        let (args, block) = (&all[..site.general.call.args.len()], block_of(at, site));
        if site.class == class::INTEGER && (at.b().is_heap() || args.first().is_some_and(|arg| arg.as_bignum().is_some())) {
            at.op().profile |= seen::OTHER;
        }
        at.complete(match site.callee {
            // SAFETY: `specialise` has checked the count.
            Callee::Builtin(entry) => unsafe { call::enter_builtin(method, entry, at.b(), args, block) },
            _ => method.call(at.b(), Args::new(args).with_block(block.cast())),
        })
    }
}

handlers! {
    fn call_planned(at) {
        at.pass_to(if at.data::<Site>().expects(at.b()) { run_planned } else { missed })
    }

    fn call_builtin(at) {
        if at.data::<Site>().expects(at.b()) { at.pass_to(run_builtin) } else { at.pass_to(missed) }
    }
}

const MOST_BUILTIN_ARGS: usize = 4;

pub fn yield_handler(site: &Site) -> Handler {
    let simple: [Handler; 4] = [yield_simple::<0>, yield_simple::<1>, yield_simple::<2>, yield_simple::<3>];
    simple.get(site.general.call.args.len()).copied().filter(|_| site.general.is_plain()).unwrap_or(yield_generally)
}

/// The registers that give the parameters, if nothing has to be made for them.
fn arrange(site: &Site, plan: &Plan) -> Option<[u16; Site::MOST_SOURCES]> {
    let (call, mut sources) = (&site.general.call, [0; Site::MOST_SOURCES]);
    for (index, source) in plan.0.iter().enumerate() {
        *sources.get_mut(index)? = match *source {
            Source::Arg(index) => call.args[index].0,
            Source::Missing => Site::MISSING,
            Source::Block => call.block.map_or(Site::NO_BLOCK, |block| block.0),
            Source::Nil | Source::Rest { .. } | Source::KeywordRest => return None,
        };
    }
    Some(sources)
}

fn expect_code(site: &mut Site, code: Gc<Code>) -> Option<Handler> {
    let call = &site.general.call;
    let (count, has_block) = (call.args.len(), call.block.is_some());
    let simple: [Handler; 5] =
        [call_simple::<0>, call_simple::<1>, call_simple::<2>, call_simple::<3>, call_simple::<4>];
    crate::profile::Threaded::of(code);
    if site.general.is_plain() && code.simple_arity == count && count < simple.len() {
        site.callee = Callee::Arranged(code);
        return Some(if has_block || code.needs_env { call_arranged } else { simple[count] });
    }
    let plan = Plan::new(&code, count - call.keywords.len(), &call.keywords, true)?;
    if let Some(sources) = arrange(site, &plan) {
        (site.callee, site.sources) = (Callee::Arranged(code), sources);
        return Some(call_arranged);
    }
    site.callee = Callee::Planned(Box::new((code, plan)));
    Some(call_planned)
}

/// Makes the site expect `method` for the receiver's class, and gives the handler for that if there is one.
#[cold]
pub fn specialise(at: At, site: &mut Site, method: Gc<Method>) -> Option<Handler> {
    (site.class, site.version, site.method) = (at.b().class_id(), site.current_version.get(), Some(method));
    (site.callee, site.sources) = (Callee::None, Site::arguments_of(&site.general));
    let is_cached = site.general.cached(site.class) == Some(method);
    let call = &site.general.call;
    let (count, is_plain) = (call.args.len(), site.general.is_plain());
    if call.splat || call.keyword_splat || !is_cached {
        return None;
    }
    let is_short = is_plain && count <= MOST_BUILTIN_ARGS;
    match method.body {
        Body::Code(code) => expect_code(site, code),
        Body::Builtin(builtin) if is_short && builtin.keywords != KeywordUse::Forwarded => {
            if (builtin.min_args..=builtin.max_args).contains(&count) {
                site.callee = Callee::Builtin(builtin.entry);
            }
            Some(call_builtin)
        }
        Body::Foreign(_) if is_short => Some(call_builtin),
        Body::Reader(name) if count == 0 => {
            let access = site.attribute(name).access(at.b(), name, false)?;
            let Slot::Inline(word) = access.slot? else { return None };
            site.callee = Callee::Reader { layout: access.layout, word };
            Some(call_reader)
        }
        _ => None,
    }
}
