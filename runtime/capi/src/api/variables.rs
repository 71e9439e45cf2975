//! Instance, class and global variables, and constants.

use crate::boundary::{IntoC, Out, Text, Word, value_of};
use crate::callback::{Call, Callback};
use crate::wrapped;
use tancho_vm::class::constants::{self, Search};
use tancho_vm::{Args, Encoding, Gc, Id, IdKind, Module, Proc, R, Value, backtrace, class, error, frame, globals};
use tancho_vm::{heap, id, trace_fields, vm};

/// An exception's message is the one internal variable that extensions reach for.
fn stored_name(object: Value, name: Id) -> Id {
    if name == id!("mesg") && object.is_a(class::EXCEPTION) { id!("%message") } else { name }
}

/// An ID that was never set, and so is 0, has no variable.
pub fn rb_ivar_get(object: Value, name: Option<Id>) -> Value {
    name.map_or(Value::NIL, |name| object.ivar(stored_name(object, name)))
}

pub fn rb_ivar_set(object: Value, name: Id, value: Value) -> R {
    object.set_ivar(stored_name(object, name), value).map(|()| value)
}

pub fn rb_ivar_defined(object: Value, name: Id) -> Value {
    object.find_ivar(stored_name(object, name)).is_some().into()
}

pub fn rb_iv_get(object: Value, name: Text) -> R {
    Ok(rb_ivar_get(object, Some(name.id()?)))
}

pub fn rb_iv_set(object: Value, name: Text, value: Value) -> R {
    rb_ivar_set(object, name.id()?, value)
}

fn names(object: Value) -> impl Iterator<Item = Id> {
    object.all_ivar_names().into_iter().filter(|name| name.kind() != IdKind::Hidden)
}

pub fn rb_ivar_count(object: Value) -> usize {
    names(object).count()
}

pub fn rb_ivar_foreach(object: Value, visit: Callback, data: Word) -> R<()> {
    const STOP: i32 = 1;
    let call = Call::current();
    let class_variables = object.cast::<Module>().map(|module| module.data().class_variables.clone());
    let all = class_variables.into_iter().flatten().chain(names(object).map(|name| (name, object.ivar(name))));
    for (name, value) in all {
        if visit.call_for(&call, [name.into_c(), value.into_c(), data])? as i32 == STOP {
            break;
        }
    }
    Ok(())
}

pub fn rb_copy_generic_ivar(copy: Value, source: Value) -> R<()> {
    names(source).try_for_each(|name| copy.set_ivar(name, source.ivar(name)))
}

pub fn rb_free_generic_ivar(object: Value) {
    names(object).for_each(|name| _ = object.remove_ivar(name));
}

/// As in CRuby, these also reach the module's own instance variables.
pub fn rb_cvar_get(module: Module, name: Id) -> R {
    module.find_ivar(name).map_or_else(|| module.class_variable(name), Ok)
}

pub fn rb_cvar_defined(module: Module, name: Id) -> Value {
    (module.has_class_variable(name) || module.find_ivar(name).is_some()).into()
}

pub fn rb_cvar_set(module: Module, name: Id, value: Value) -> R<()> {
    module.set_class_variable(name, value)
}

fn find_constant(module: Module, name: Id, search: Search) -> R {
    constants::find(module, name, search, false)?.map_or_else(|| constants::missing(module, name), Ok)
}

pub fn rb_const_get(module: Module, name: Id) -> R {
    find_constant(module, name, Search::Everywhere)
}

pub fn rb_const_get_from(module: Module, name: Id) -> R {
    find_constant(module, name, Search::Scoped)
}

pub fn rb_const_get_at(module: Module, name: Id) -> R {
    find_constant(module, name, Search::Own)
}

pub fn rb_const_defined(module: Module, name: Id) -> R<bool> {
    constants::is_defined(module, name, Search::Everywhere, false)
}

pub fn rb_const_defined_from(module: Module, name: Id) -> R<bool> {
    constants::is_defined(module, name, Search::Scoped, false)
}

pub fn rb_const_defined_at(module: Module, name: Id) -> R<bool> {
    constants::is_defined(module, name, Search::Own, false)
}

pub fn rb_const_set(module: Module, name: Id, value: Value) -> R<()> {
    constants::set(module, name, value)
}

/// Extensions keep such values in variables that they do not register.
pub fn rb_define_const(module: Module, name: Text, value: Value) -> R<()> {
    let name = name.id()?;
    if name.kind() != IdKind::Constant {
        tancho_vm::warning::warn(format!("rb_define_const: invalid name '{name}' for constant"))?;
    }
    constants::set(module, name, if value.is_heap() { heap::keep_forever(value) } else { value })
}

pub fn rb_define_global_const(name: Text, value: Value) -> R<()> {
    rb_define_const(*class::OBJECT, name, value)
}

/// The `$` may be left out.
fn global_name(name: Text) -> R<Id> {
    let name = name.bytes()?;
    Ok(Id::intern(&[b"$", name.strip_prefix(b"$").unwrap_or(name)].concat(), Encoding::UTF_8.0))
}

pub fn rb_gv_get(name: Text) -> R {
    match global_name(name)? {
        name if name == id!("$!") => Ok(super::exception::rb_errinfo().non_nil().unwrap_or(vm().current_error)),
        name => globals::existing(name).map_or(Ok(Value::NIL), |global| global.get()),
    }
}

pub fn rb_gv_set(name: Text, value: Value) -> R {
    globals::find(global_name(name)?).set(value).map(|()| value)
}

struct Hook {
    name: Id,
    variable: Out<Value>,
    get: Callback,
    set: Callback,
}

trace_fields!(Hook {});

fn read_hook(hook: Value, _: Args) -> R {
    let hook = hook.cast::<Gc<Hook>>().expect("a hook");
    match hook.get.present() {
        Some(get) => get.call_for(&Call::NONE, [hook.name.into_c(), hook.variable.into_c()]).map(value_of),
        None => Ok(hook.variable.get().into()),
    }
}

fn write_hook(hook: Value, args: Args) -> R {
    let (hook, value) = (hook.cast::<Gc<Hook>>().expect("a hook"), args.values[0]);
    match hook.set.present() {
        Some(set) => _ = set.call_for(&Call::NONE, [value.into_c(), hook.name.into_c(), hook.variable.into_c()])?,
        None => hook.variable.set(value),
    }
    Ok(value)
}

pub fn rb_define_hooked_variable(name: Text, variable: Out<Value>, get: Callback, set: Callback) -> R<()> {
    let name = global_name(name)?;
    wrapped::register_variable(variable.0);
    let hook = Gc::internal(Hook { name, variable, get, set }).value();
    globals::define_hooked(name, Proc::native(read_hook, hook, false), Proc::native(write_hook, hook, false));
    Ok(())
}

pub fn rb_gvar_readonly_setter(_: Value, name: Id, _: Out<Value>) -> R<()> {
    Err(error::name_error(Value::NIL, name, format!("{name} is a read-only variable")))
}

pub fn rb_ruby_verbose_ptr() -> Out<Value> {
    Out(&raw mut vm().verbose)
}

pub fn rb_backref_get() -> Value {
    frame::last_match()
}

pub fn rb_backref_set(found: Value) {
    frame::set_last_match(found);
}

pub fn rb_lastline_get() -> Value {
    frame::last_line()
}

pub fn rb_lastline_set(line: Value) {
    frame::set_last_line(line);
}

pub fn rb_sourcefile() -> Text {
    frame::caller_location().map_or(Text::NULL, |(code, _)| Text::lasting(&code.iseq.source.path))
}

pub fn rb_sourceline() -> i32 {
    frame::caller_location().map_or(0, |(code, pc)| backtrace::line_of(code, pc))
}
