//! Binding: a scope that later code can run in, and add variables to.

use super::callable::{MethodObject, finish_copy};
use super::{eval, name_of_kind, source_location};
use std::rc::Rc;
use tancho_frontend::{Iseq, Options, Reg};
use tancho_vm::class::constants;
use tancho_vm::{
    Array, Code, Cref, Env, Gc, Id, IdKind, IdMap, Module, Proc, R, Scope, Throw, Value, backtrace, bail, class, error,
    frame, id, ruby, trace_fields, vm,
};

#[derive(Clone, Copy)]
pub struct Binding {
    env: Env,
    pub self_value: Value,
    /// The code that was started last through this binding. Once it runs, `%activation` here is its environment.
    successor: Option<Value>,
    place: Option<(Gc<Code>, Value)>,
}

trace_fields!(Binding { env, self_value, successor, place });

impl Binding {
    pub fn at(env: Env, self_value: Value, place: Option<(Gc<Code>, i32)>) -> Gc<Binding> {
        let place = place.map(|(code, line)| (code, Value::fixnum(line.into())));
        Gc::new(class::BINDING, Binding { env, self_value, successor: None, place })
    }

    pub fn of_caller() -> R<Gc<Binding>> {
        let env = frame::caller_env()?;
        let place = frame::caller_location().map(|(code, pc)| (code, backtrace::line_of(code, pc)));
        Ok(Binding::at(env, env.get(Reg::SELF), place))
    }

    pub fn env(&self) -> Env {
        self.successor.and_then(|successor| successor.ivar(id!("%activation")).cast()).unwrap_or(self.env)
    }

    /// The variables that `context` declares when it runs will be this binding's too.
    pub fn follow(&mut self, context: Proc) {
        (self.env, self.successor) = (self.env(), Some(context.value()));
    }
}

/// Code that is never run, and only describes an environment.
fn empty_iseq(scopes: &[Rc<Iseq>], local: Option<Id>) -> Rc<Iseq> {
    let options = Options { path: b"main", scopes, ..Options::default() };
    let mut shared = tancho_frontend::compile(b"", &options).expect("an empty program is valid").iseq;
    let iseq = Rc::get_mut(&mut shared).expect("a fresh iseq");
    iseq.locals.push(local);
    iseq.register_count += 1;
    shared
}

fn empty_top(self_value: Value, cref: Gc<Cref>) -> Env {
    Env::new(Code::new(empty_iseq(&[], None), cref, None, None), self_value, Value::NIL)
}

pub(super) fn define_top_level(module: Module, name: Id) -> R<()> {
    let env = empty_top(vm().main, Cref::top());
    let binding = Binding::at(env, vm().main, Some((env.code(), 0)));
    binding.edit().successor = Some(vm().main);
    constants::define(module, name, binding.value());
    Ok(())
}

#[ruby("Kernel#binding", module_function, locals)]
fn binding(_: Value) -> R<Gc<Binding>> {
    Binding::of_caller()
}

#[ruby("Proc#binding")]
fn of_proc(this: Proc) -> R<Gc<Binding>> {
    let place = |code: Gc<Code>| Some((code, code.iseq.first_line));
    if let Some((code, env)) = this.code().zip(this.env()).filter(|(code, _)| !code.is_prelude()) {
        return Ok(Binding::at(env, this.self_value(), place(code)));
    }
    let Some((method, receiver)) = MethodObject::behind(this).and_then(|it| Some((it.method, it.receiver?))) else {
        bail!(ARGUMENT_ERROR, "Can't create Binding from C level Proc");
    };
    let code = method.code().filter(|code| !code.is_prelude());
    Ok(Binding::at(empty_top(receiver, code.map_or_else(Cref::top, |code| code.cref)), receiver, code.and_then(place)))
}

#[ruby("Binding#receiver")]
fn receiver(this: Gc<Binding>) -> Value {
    this.self_value
}

#[ruby("Binding#source_location")]
fn location(this: Gc<Binding>) -> Option<Array> {
    let (code, line) = this.place?;
    Some(source_location(&code.iseq.source, line.as_fixnum()? as i32))
}

#[ruby("Binding#dup")]
fn dup(this: Gc<Binding>) -> R {
    finish_copy(Gc::new(class::BINDING, *this).value(), this.value(), false)
}

#[ruby("Binding#clone")]
fn clone(this: Gc<Binding>) -> R {
    finish_copy(Gc::new(class::BINDING, *this).value(), this.value(), true)
}

fn is_numbered(name: Id) -> bool {
    matches!(*name.bytes(), [b'_', b'1'..=b'9'])
}

fn variable_names(codes: impl Iterator<Item = Gc<Code>>) -> Array {
    let names = codes.flat_map(|code| code.get().iseq.locals.iter().flatten().copied());
    let names: IdMap<()> =
        names.filter(|&name| name.kind() == IdKind::Local && !is_numbered(name)).map(|name| (name, ())).collect();
    names.into_keys().collect()
}

#[ruby("Binding#local_variables")]
fn local_variables(this: Gc<Binding>) -> Array {
    variable_names(this.env().chain().map(Env::code))
}

#[ruby("Kernel#local_variables", module_function)]
fn callers_variables(_: Value) -> Array {
    variable_names(frame::caller_location().into_iter().flat_map(|(code, _)| code.lexical_chain()))
}

/// The names of the locals where an exception was raised.
#[ruby("Primitive::Exceptions.local_variables")]
fn variables_at_raise(_: Value, exception: Value) -> Array {
    let frames = exception.ivar(id!("%frames")).cast::<Gc<backtrace::Backtrace>>();
    variable_names(frames.and_then(|frames| frames.origin()).into_iter().flat_map(|code| code.lexical_chain()))
}

fn slot_in(env: Env, name: Id) -> Option<(Env, Reg)> {
    let index = env.code().iseq.locals.iter().position(|&local| local == Some(name))?;
    Some((env, Reg(Reg::FIRST_LOCAL.0 + index as u16)))
}

fn name_error(binding: Gc<Binding>, name: Id, complaint: &str) -> Throw {
    match binding.value().inspect() {
        Ok(shown) => error::name_error(binding.value(), name, format!("{complaint} for {shown}")),
        Err(throw) => throw,
    }
}

fn local_name(binding: Gc<Binding>, name: Value) -> R<Id> {
    name_of_kind(binding.value(), name, IdKind::Local, |name| {
        format!("wrong local variable name '{name}' for {}", binding.value().default_description())
    })
}

fn find_variable(binding: Gc<Binding>, name: Value) -> R<(Id, Option<(Env, Reg)>)> {
    let name = local_name(binding, name)?;
    if is_numbered(name) {
        return Err(error::name_error(
            binding.value(),
            name,
            format!("numbered parameter '{name}' is not a local variable"),
        ));
    }
    Ok((name, binding.env().chain().find_map(|env| slot_in(env, name))))
}

#[ruby("Binding#local_variable_defined?")]
fn is_variable_defined(this: Gc<Binding>, name: Value) -> R<bool> {
    Ok(find_variable(this, name)?.1.is_some())
}

#[ruby("Binding#local_variable_get")]
fn variable(this: Gc<Binding>, name: Value) -> R {
    let (name, slot) = find_variable(this, name)?;
    slot.map(|(env, slot)| env.get(slot))
        .ok_or_else(|| name_error(this, name, &format!("local variable '{name}' is not defined")))
}

#[ruby("Binding#local_variable_set")]
fn set_variable(this: Gc<Binding>, name: Value, value: Value) -> R {
    let (name, slot) = find_variable(this, name)?;
    this.value().check_frozen()?;
    let (env, slot) = slot.unwrap_or_else(|| {
        let outer = this.env();
        let iseq = empty_iseq(&eval::scopes_of(outer), Some(name.pin()));
        let code = Code::new(iseq, Scope::of_env(outer).code.cref, Some(outer.code()), None);
        let env = Env::new(code, this.self_value, Proc::new(code, Some(outer), this.self_value, false).value());
        (this.edit().env, this.edit().successor) = (env, None);
        (env, Reg::FIRST_LOCAL)
    });
    env.set(slot, value);
    Ok(value)
}

/// `it`, or `_1`, `_2`, ..., of the block that the binding was made in, with their values.
fn implicit_parameters_of(binding: Gc<Binding>) -> impl Iterator<Item = (Id, Value)> {
    let block = binding.env().chain().find(|env| env.code().iseq.kind != tancho_frontend::IseqKind::Eval);
    block.into_iter().flat_map(|env| {
        let iseq = &env.code().get().iseq;
        let it = iseq.params.implicit_it.then_some(id!("it"));
        let names = it.into_iter().chain(iseq.locals.iter().flatten().copied().take_while(|&name| is_numbered(name)));
        names.zip(Reg::FIRST_LOCAL.0..).map(move |(name, slot)| (name, env.get(Reg(slot))))
    })
}

fn find_implicit(binding: Gc<Binding>, name: Id) -> R<Option<Value>> {
    if name != id!("it") && !is_numbered(name) {
        return Err(error::name_error(binding.value(), name, format!("'{name}' is not an implicit parameter")));
    }
    Ok(implicit_parameters_of(binding).find(|&(known, _)| known == name).map(|(_, value)| value))
}

#[ruby("Binding#implicit_parameters")]
fn implicit_parameters(this: Gc<Binding>) -> Array {
    implicit_parameters_of(this).map(|(name, _)| name).collect()
}

#[ruby("Binding#implicit_parameter_defined?")]
fn is_implicit_parameter_defined(this: Gc<Binding>, name: Value) -> R<bool> {
    Ok(find_implicit(this, local_name(this, name)?)?.is_some())
}

#[ruby("Binding#implicit_parameter_get")]
fn implicit_parameter(this: Gc<Binding>, name: Value) -> R {
    let name = local_name(this, name)?;
    find_implicit(this, name)?
        .ok_or_else(|| name_error(this, name, &format!("implicit parameter '{name}' is not defined")))
}
