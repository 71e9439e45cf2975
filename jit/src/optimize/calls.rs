//! Calls: from the instruction to the method, block or runtime function that runs.

use super::exits::Outcome;
use super::memory::{Alias, Field};
use super::objects::{PROC_CODE, PROC_SELF};
use super::tables::ObjectKind;
use super::{Builder, Flow};
use crate::history::History;
use crate::ir::{Callee, Cond, Kinds, Reason, Repr, Type, Val, Width};
use crate::runtime::{self, helper};
use std::fmt::Display;
use std::mem::offset_of;
use tancho_frontend::{CallKind, Insn, Reg};
use tancho_interp::profile::{IvarAccess, IvarSite};
use tancho_vm::builtin::{Builtin, Effects, KeywordUse};
use tancho_vm::call::{Binding, CallSite, Plan, Source};
use tancho_vm::foreign::Foreign;
use tancho_vm::frame::{COMPILED_TAG, CompiledSite, Location, PARAMS_IN_REGISTERS, Reach};
use tancho_vm::heap::Kind;
use tancho_vm::intrinsic::CallOp;
use tancho_vm::{Body, ClassId, Code, Gc, Id, Method, Proc, Value, Visibility, reflection};

/// The operands of a call, as in `tancho_frontend::Call`.
#[derive(Clone)]
pub struct Invocation {
    pub receiver: Val,
    pub args: Vec<Val>,
    pub splat: bool,
    pub keywords: Vec<Id>,
    pub block: Val,
}

impl Invocation {
    pub fn is_plain(&self) -> bool {
        !self.splat && self.keywords.is_empty()
    }

    /// Removes the keywords that `is_taken` picks, and gives their names and values.
    fn take_keywords(&mut self, is_taken: impl Fn(Id) -> bool) -> (Vec<Id>, Vec<Val>) {
        let values = self.args.split_off(self.args.len() - self.keywords.len());
        let (taken, kept): (Vec<_>, Vec<_>) = self.keywords.drain(..).zip(values).partition(|pair| is_taken(pair.0));
        self.keywords.extend(kept.iter().map(|pair| pair.0));
        self.args.extend(kept.iter().map(|pair| pair.1));
        taken.into_iter().unzip()
    }
}

/// Ruby code that is about to run.
#[derive(Clone, Copy)]
pub struct Activation {
    pub code: Gc<Code>,
    pub this: Val,
    pub context: Val,
    /// It binds its arguments as a method or lambda does.
    pub strict: bool,
    pub is_constructor: bool,
}

impl Builder<'_> {
    pub fn site(&self) -> &'static mut tancho_interp::profile::Site {
        self.profile().site(self.frame().pc)
    }

    pub fn site_address(&mut self) -> Val {
        let site = &self.site().general;
        self.address_of(site, format_args!("site of {}", site.name))
    }

    /// The operands of the current instruction.
    fn invocation(&mut self) -> Flow<Invocation> {
        let call = &self.site().general.call;
        let args = match self.frame().code.iseq.insns[self.frame().pc as usize] {
            Insn::Binary { rhs, .. } => vec![self.operand(rhs)?],
            _ => self.get_all(&call.args)?,
        };
        let block = call
            .block
            .map_or(Ok(None), |block| self.get(block).map(Some))?
            .unwrap_or_else(|| self.constant(Value::NIL));
        Ok(Invocation {
            receiver: self.get(call.receiver)?,
            args,
            splat: call.splat,
            keywords: call.keywords.to_vec(),
            block,
        })
    }

    pub fn call_instruction(&mut self, insn: &Insn) -> Flow {
        self.skip_if_never_ran(self.seen() != 0)?;
        let (site, mut call) = (&self.site().general, self.invocation()?);
        self.require_plain_block(call.block)?;
        if let Some(result) = self.universal_operator(insn, &call) {
            return result;
        } else if let Insn::Binary { op, .. } = *insn
            && let Some(result) = self.wide_operator(op, call.receiver, call.args[0])
        {
            return result;
        }
        let has_unknown_keywords = site.call.keyword_splat && self.name_keywords(&mut call).is_none();
        let fast = |builder: &mut Self| {
            if has_unknown_keywords {
                builder.drop_empty_keywords(&mut call)?;
            }
            if let Some(at) = call.splat.then(|| call.args.len() - call.keywords.len() - 1)
                && let Some(items) = builder.virtual_items(call.args[at])
            {
                builder.replace_splat(&mut call, at, items)?;
            }
            if site.call.kind == CallKind::Yield {
                builder.call_block(call.receiver, &call)
            } else {
                builder.dispatch(site, &call)
            }
        };
        self.attempt(has_unknown_keywords || self.is_cautious(), fast, Self::call_generally)
    }

    /// The callee of a block that reads frames would find this one, so that has to be the interpreter's.
    fn require_plain_block(&mut self, block: Val) -> Flow<()> {
        if !reflection::has_objects() || self.known_proc(block).is_some() || self.type_of(block).is(Kinds::NIL) {
            return Ok(());
        }
        let is_reader = self.call_leaf(helper!(runtime::is_frame_reader), &[block], Type::BOOL);
        let is_plain = self.is_value(is_reader, Value::FALSE);
        self.guard(is_plain, Reason::Reflection)
    }

    fn replace_splat(&mut self, call: &mut Invocation, at: usize, items: Vec<Val>) -> Flow<()> {
        // A last Hash may be keywords that `ruby2_keywords` collected.
        if let Some(&last) = items.last() {
            let is_hash = self.is_kind(last, Kind::Hash)?;
            let is_other = self.not(is_hash);
            self.require(is_other, Reason::OtherValue)?;
        }
        call.args.splice(at..=at, items);
        call.splat = false;
        Ok(())
    }

    /// Makes the current instruction's call through its cache. Nothing of it may have had an effect yet.
    pub fn call_generally(&mut self) -> Flow {
        let is_yield = self.site().general.call.kind == CallKind::Yield;
        self.call_generally_through(if is_yield { helper!(runtime::yield_to) } else { helper!(runtime::send) })
    }

    pub fn call_generally_through(&mut self, helper: (&str, u64)) -> Flow {
        // Only a protected method asks who is calling.
        let is_public = self.site().general.call.kind == CallKind::Public;
        let this = if is_public { self.get(Reg::SELF)? } else { self.constant(Value::NIL) };
        self.call_through(helper, this)
    }

    /// `send` or `public_send` with a name that varies, if that `method` is what the current instruction calls.
    pub fn call_by_name(&mut self, method: Gc<Method>, class: ClassId, call: &Invocation) -> Option<Flow> {
        let site = &self.site().general;
        let is_direct = site.call.kind != CallKind::Yield && site.find(class) == Some(method);
        (is_direct && self.get(site.call.receiver).ok() == Some(call.receiver)).then(|| {
            let listed = method.performs(CallOp::Send).then(|| self.call_any_name(site, method, class, call));
            listed.flatten().unwrap_or_else(|| {
                let method = self.internal(method, "method");
                self.call_through(helper!(runtime::send_by_name), method)
            })
        })
    }

    /// Hands the current instruction's site and operands, and `detail`, to a helper that may decline.
    pub fn call_through(&mut self, (name, address): (&str, u64), detail: Val) -> Flow {
        let call = self.invocation()?;
        let leading = [self.site_address(), call.receiver, call.block, detail];
        let mut operands = self.all_tagged(&leading);
        operands.push(self.pack(&call.args));
        let returned = self.emit_call(Callee::Runtime(address), name, None, &operands, Type::VALUE);
        self.check_call(Outcome { returned, result: returned, may_decline: true });
        Ok(returned)
    }

    /// Has the interpreter run the instruction. Code that needs this is not inlined, so that its callers stay compiled.
    pub fn leave_for_reflection(&mut self) -> Flow {
        let was_known = std::mem::replace(&mut History::of(self.frame().code).resists_inlining, true);
        self.plan.has_changed |= !was_known && self.state.frames.len() > 1;
        self.leave(Reason::Reflection)
    }

    fn is_program_code(&self, code: Val) -> bool {
        // SAFETY: a constant that is called as code is the address of some, which the unit keeps alive.
        let code = self.built.graph.constant(code).map(|address| unsafe { Gc::<Code>::from_address(address as usize) });
        code.is_some_and(|code| !code.is_prelude())
    }

    /// A call that may do anything. `check_call` must follow.
    fn emit_call(
        &mut self,
        callee: Callee,
        name: impl Display,
        builtin: Option<Gc<Method>>,
        operands: &[Val],
        ty: Type,
    ) -> Val {
        let frames = self.state.frames.iter().rev().map(|frame| Location::Ruby(frame.code, frame.pc));
        let locations = builtin.map(Location::Builtin).into_iter().chain(frames).collect();
        // The program's own code has a frame of its own, and never looks at its caller's.
        let is_program = matches!(callee, Callee::Code | Callee::Itself) && self.is_program_code(operands[0]);
        let reach = if is_program { Reach::Nothing } else { self.publish_scope() };
        let site = Gc::internal(CompiledSite { locations, unit: self.request.unit.value(), reach });
        self.built.roots.push(site.value());
        let op = self.add_call(callee, name, site.value().bits() | COMPILED_TAG as u64);
        self.calls_made += !self.built.graph.blocks[self.block.index()].is_cold as usize;
        (self.state.checkpoint, self.state.newest) = (None, None);
        self.state.memory.clear();
        self.emit(op, operands, Repr::Tagged, ty)
    }

    pub fn call_runtime(&mut self, (name, address): (&str, u64), args: &[Val], ty: Type) -> Flow {
        let args = self.all_tagged(args);
        let returned = self.emit_call(Callee::Runtime(address), name, None, &args, ty);
        self.check_call(Outcome { returned, result: returned, may_decline: false });
        Ok(returned)
    }

    /// Calls `method`, for a receiver that is known to be an instance of `class`.
    pub fn call_method(&mut self, method: Gc<Method>, class: ClassId, call: &Invocation) -> Flow {
        let spread = self.spread_for_fixed_arity(method, call)?;
        let call = spread.as_ref().unwrap_or(call);
        let plain = |builder: &mut Self| builder.call_body(method, call);
        let is_refined = method.has_effects(Effects::REFINEMENTS) && self.frame().code.cref.has_refinements();
        if is_refined { plain(self) } else { self.intrinsic(method, class, call, &plain) }
    }

    /// The call without its splat, if `method` is not Ruby code and takes just one number of arguments.
    fn spread_for_fixed_arity(&mut self, method: Gc<Method>, call: &Invocation) -> Flow<Option<Invocation>> {
        let arity = match method.body {
            _ if !call.splat || !call.keywords.is_empty() => return Ok(None),
            Body::Reader(_) => 0,
            Body::Writer(_) => 1,
            Body::Builtin(builtin) if builtin.min_args == builtin.max_args => builtin.min_args,
            _ => return Ok(None),
        };
        self.spread(call, arity)
    }

    /// The call with the items of its splat in place of that, which are required to make up `arity` arguments.
    fn spread(&mut self, call: &Invocation, arity: usize) -> Flow<Option<Invocation>> {
        let (mut call, at) = (call.clone(), call.args.len() - 1);
        let Some(count) = arity.checked_sub(at) else { return Ok(None) };
        let items = self.require_items(call.args[at], count)?;
        self.replace_splat(&mut call, at, items)?;
        Ok(Some(call))
    }

    pub fn call_body(&mut self, method: Gc<Method>, call: &Invocation) -> Flow {
        let activation =
            |code, context| Activation { code, this: call.receiver, context, strict: true, is_constructor: false };
        match (method.body, &call.args[..]) {
            (Body::Code(code), _) => self.call_code(activation(code, call.block), call),
            (Body::Proc(block), _)
                if let Some(code) = block.code()
                    && tancho_vm::isolation::is_callable_anywhere(block) =>
            {
                let block = self.constant(block);
                self.inspect_constant_proc(block);
                self.call_code(activation(code, block), call)
            }
            (Body::Builtin(builtin), _) => self.call_builtin(method, builtin, call),
            (Body::Foreign(foreign), args) if call.is_plain() && foreign.accepts(args.len()) => {
                self.call_foreign(method, foreign, call)
            }
            (Body::Reader(name), []) if call.is_plain() => {
                self.get_ivar(call.receiver, name, self.attribute_site(name))
            }
            (Body::Writer(name), &[value]) if call.is_plain() => {
                self.set_ivar(call.receiver, name, value, self.attribute_site(name))
            }
            _ => self.call_generally(),
        }
    }

    /// The layouts that the site has seen for an attribute.
    fn attribute_site(&self, name: Id) -> &'static IvarSite {
        let site = self.site().attribute(name);
        // Through `send`, the interpreter reaches attributes without recording anything.
        site.is_general |= site.accesses.is_empty();
        site
    }

    fn call_builtin(&mut self, method: Gc<Method>, builtin: &Builtin, call: &Invocation) -> Flow {
        if builtin.reads_frame_given(call.args.len()) {
            return self.leave_for_reflection();
        }
        let may_reach_frame = builtin.effects.has(Effects::FORWARDS)
            || (builtin.keywords == KeywordUse::Forwarded && reflection::has_objects());
        if !call.is_plain() || !(builtin.min_args..=builtin.max_args).contains(&call.args.len()) || may_reach_frame {
            return self.call_generally();
        }
        let (receiver, block) = (self.tagged(call.receiver), self.tagged(call.block));
        let operands =
            [receiver, self.pack(&call.args), self.word(call.args.len() as i64), block, self.constant(Value::NIL)];
        let returned = self.emit_call(
            Callee::Runtime(builtin.entry as usize as u64),
            builtin.names[0],
            Some(method),
            &operands,
            Type::VALUE,
        );
        self.check_call(Outcome { returned, result: returned, may_decline: false });
        Ok(returned)
    }

    fn call_foreign(&mut self, method: Gc<Method>, foreign: &'static Foreign, call: &Invocation) -> Flow {
        let (address, receiver, block) =
            (self.address_of(foreign, method.name), self.tagged(call.receiver), self.tagged(call.block));
        let (args, count) = (self.pack(&call.args), self.word(call.args.len() as i64));
        let (entry, operands) = match foreign.clobbering_entry {
            Some(entry) => (Callee::Clobbering(entry as usize as u64), vec![address, receiver, args, block]),
            None => {
                let operands = vec![address, receiver, args, count, block, self.constant(Value::FALSE)];
                (Callee::Runtime(foreign.entry as usize as u64), operands)
            }
        };
        let returned = self.emit_call(entry, method.name, Some(method), &operands, Type::VALUE);
        self.check_call(Outcome { returned, result: returned, may_decline: false });
        Ok(returned)
    }

    /// Yields to `block`, which may be nil, or calls it.
    pub fn call_block(&mut self, block: Val, call: &Invocation) -> Flow {
        self.inspect_constant_proc(block);
        if let Some(known) = self.known_proc(block) {
            return self.call_code(
                Activation {
                    code: known.code,
                    this: known.this,
                    context: block,
                    strict: known.lambda,
                    is_constructor: false,
                },
                call,
            );
        } else if !call.is_plain() || call.args.len() > PARAMS_IN_REGISTERS {
            return self.call_generally();
        } else if let Some(name) = self.known_value(block).and_then(Value::cast).and_then(Proc::symbol) {
            return self.call_symbol(name, call);
        }
        let direct = |builder: &mut Self| {
            let is_given = builder.truthy(block);
            builder.require(is_given, Reason::OtherValue)?;
            let code = builder.load_once(block, PROC_CODE);
            let is_native = builder.compare_with(Cond::Eq, code, 0);
            let has_code = builder.not(is_native);
            builder.require(has_code, Reason::OtherValue)?;
            let offset = Gc::<Code>::DATA_OFFSET + offset_of!(Code, direct_yields);
            let [as_block, as_lambda] = [0, 1]
                .map(|byte| builder.load_once(code, Field::raw(Alias::Other, offset + byte, Width::Byte, Type::WORD)));
            let is_lambda = builder.is_lambda(block);
            let counts = builder.select(is_lambda, as_lambda, as_block);
            let bit = builder.bits(crate::ir::IntOp::And, counts, 1 << call.args.len());
            let needs_binding = builder.compare_with(Cond::Eq, bit, 0);
            let is_direct = builder.not(needs_binding);
            builder.require(is_direct, Reason::OtherValue)?;
            let this = builder.load_once(block, PROC_SELF);
            Ok(builder.call_entry((Callee::Code, "block"), [code, this, block], &call.args, None))
        };
        self.attempt(true, direct, Self::call_generally)
    }

    /// `&:name`.
    fn call_symbol(&mut self, name: Id, call: &Invocation) -> Flow {
        let Some((&receiver, args)) = call.args.split_first() else { return self.call_generally() };
        let forwarded = Invocation { receiver, args: args.to_vec(), ..call.clone() };
        let receivers = tancho_interp::symbol_blocks::receivers(name);
        let general = |builder: &mut Self| builder.call_symbol_generally(name, &forwarded);
        let case = |builder: &mut Self, class: ClassId| {
            let method = builder.assume_method(class, name).filter(|method| method.visibility == Visibility::Public);
            let Some(method) = method else { return general(builder) };
            let Body::Reader(variable) = method.body else { return builder.call_method(method, class, &forwarded) };
            let layouts = receivers.seen.iter().filter(|seen| seen.0 == class && args.is_empty());
            let accesses = layouts.filter_map(|seen| IvarAccess::new(seen.1, variable, false)).collect();
            let site = IvarSite { accesses, is_general: true };
            if args.is_empty() { builder.get_ivar(receiver, variable, &site) } else { general(builder) }
        };
        if let Some(class) = self.known_class(receiver) {
            return case(self, class);
        }
        let mut classes: Vec<ClassId> = receivers.seen.iter().map(|seen| seen.0).collect();
        classes.sort_by_key(|&class| Type::of_immediate_class(class).is_none());
        let has_slow_path = receivers.is_megamorphic || classes.is_empty() || self.is_cautious();
        self.attempt(has_slow_path, |builder| builder.by_class(receiver, &classes, &case), general)
    }

    /// The call is the program's, so it owes nothing to the site that yields: not its refinements, nor its being closed.
    fn call_symbol_generally(&mut self, name: Id, call: &Invocation) -> Flow {
        if self.frame().code.cref.has_refinements() {
            return self.call_generally();
        }
        let operands = tancho_frontend::Call {
            kind: CallKind::Public,
            name,
            receiver: Reg::SELF,
            args: smallvec::smallvec![Reg::SELF; call.args.len()],
            splat: false,
            keywords: Box::default(),
            keyword_splat: false,
            block: None,
        };
        let mut site = Box::new([CallSite::new(self.frame().code, operands)]);
        site[0].binding = Binding::Open;
        let address = self.address_of(site.as_ptr(), format_args!("site of {name}"));
        self.built.sites.push(site);
        let nil = self.constant(Value::NIL);
        let operands = [address, self.tagged(call.receiver), self.tagged(call.block), nil, self.pack(&call.args)];
        let (name, address) = helper!(runtime::send);
        let returned = self.emit_call(Callee::Runtime(address), name, None, &operands, Type::VALUE);
        self.check_call(Outcome { returned, result: returned, may_decline: true });
        Ok(returned)
    }

    /// Binds the arguments, then inlines the code or calls it.
    pub fn call_code(&mut self, callee: Activation, call: &Invocation) -> Flow {
        let Some(params) = self.bind(callee, call)? else { return self.call_generally() };
        if self.should_inline(callee, call) {
            return self.inline(callee, &params);
        }
        let is_itself = callee.code == self.request.code && self.running_frame.is_none();
        let code = self.internal(callee.code, "code");
        let name = if self.request.is_shown { crate::dump::name_of(callee.code) } else { String::new() };
        let target = (if is_itself { Callee::Itself } else { Callee::Code }, name.as_str());
        Ok(self.call_entry(
            target,
            [code, callee.this, callee.context],
            &params,
            callee.is_constructor.then_some(callee.this),
        ))
    }

    pub fn call_entry(
        &mut self,
        (callee, name): (Callee, &str),
        leading: [Val; 3],
        params: &[Val],
        result: Option<Val>,
    ) -> Val {
        let (mut operands, params) = (self.all_tagged(&leading), self.all_tagged(params));
        if params.len() > PARAMS_IN_REGISTERS {
            let (first, others) = params.split_at(PARAMS_IN_REGISTERS - 1);
            operands.extend(first);
            operands.push(self.pack(others));
        } else {
            operands.extend(params);
        }
        let returned = self.emit_call(callee, name, None, &operands, Type::VALUE);
        let result = result.unwrap_or(returned);
        self.check_call(Outcome { returned, result, may_decline: false });
        result
    }

    /// The values of the parameters, if the graph can work them out.
    fn bind(&mut self, callee: Activation, call: &Invocation) -> Flow<Option<Vec<Val>>> {
        let code = callee.code;
        let is_simple = code.simple_arity != usize::MAX && call.keywords.is_empty();
        let spread = match call.splat {
            true if is_simple && callee.strict => self.spread(call, code.simple_arity)?,
            true => None,
            false => Some(call.clone()),
        };
        let Some(mut call) = spread else { return Ok(None) };
        if !callee.strict && is_simple {
            match call.args[..] {
                [array] if code.spreads => {
                    self.require_kind(array, Kind::Array)?;
                    return self.require_items(array, code.simple_arity).map(Some);
                }
                [_, _, ..] if code.packs => return Ok(Some(vec![self.new_object(ObjectKind::Array, &call.args)])),
                _ => {}
            }
        }
        let params = &code.iseq.params;
        let (names, values) = call.take_keywords(|name| params.keywords.iter().all(|keyword| keyword.name != name));
        // With a rest parameter, `ruby2_keywords` may yet change what becomes of them.
        let are_positional = callee.strict && !params.takes_keywords() && !params.refuses_keywords && !params.rest;
        let wants_hash = params.keyword_rest || (are_positional && !names.is_empty());
        let others = if wants_hash { self.keyword_hash(&names, &values) } else { None };
        if others.is_none() && !names.is_empty() {
            return Ok(None);
        }
        call.args.extend(others.filter(|_| are_positional));
        let positional = call.args.len() - call.keywords.len();
        let Some(plan) = Plan::new(&code, positional, &call.keywords, callee.strict) else { return Ok(None) };
        let value = |source: &Source| match *source {
            Source::Arg(index) => call.args[index],
            Source::Missing => self.constant(Value::UNDEF),
            Source::Nil => self.constant(Value::NIL),
            Source::Rest { start, len } => self.new_object(ObjectKind::Array, &call.args[start..start + len]),
            Source::KeywordRest => others.expect("a Hash for `**`"),
            Source::Block => call.block,
        };
        Ok(Some(plan.0.iter().map(value).collect()))
    }
}
