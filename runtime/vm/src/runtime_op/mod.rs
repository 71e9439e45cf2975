//! The operations behind `Insn::Runtime`, for both tiers.

mod collection;
mod definition;
mod matching;
mod once;

use crate::class::constants::{self, Search};
use crate::{Array, R, Scope, Str, Value, Values, call, class, frame, globals, id, primitive, send, vm};
use definition::Written;
use tancho_frontend::RuntimeOp;

/// Whether `op` reads `Scope::context` or `Scope::env`. Compiled code passes nil and `None` to the others.
pub fn needs_whole_scope(op: RuntimeOp) -> bool {
    use RuntimeOp::*;
    matches!(
        op,
        Once { .. }
            | ExposeScope
            | DefineMethod { .. }
            | DefineSingletonMethod { .. }
            | DefineDeferred { .. }
            | AliasMethod
            | UndefMethod
    )
}

fn operand<T: crate::Handle>(value: Value) -> T {
    value.cast().expect("an operand of the kind that the compiler promises")
}

pub fn run(op: RuntimeOp, scope: Scope, args: &[Value]) -> R {
    use RuntimeOp::*;
    let (first, rest) = args.split_first().map_or((Value::NIL, args), |(first, rest)| (*first, rest));
    let cref = scope.code.cref;
    Ok(match op {
        ArrayPush => collection::append(operand(first), rest)?,
        ArrayConcat => collection::append(operand(first), operand::<Array>(rest[0]).as_slice())?,
        ArrayCopy => operand::<Array>(first).copy().value(),
        ArrayMiddle { before, after } => collection::middle(operand(first), before.into(), after.into()).value(),
        ArrayPost { before, after, index } => {
            collection::post(operand(first), before.into(), after.into(), index.into())
        }
        HashInsert => collection::insert(operand(first), rest)?,
        HashMerge => collection::merge(operand(first), rest[0])?,
        ToHash => first.non_nil().map(Value::to_hash).transpose()?.into(),
        Intern => operand::<Str>(first).to_symbol()?,
        NoteOrigin { line, frozen } => {
            let place = [&scope.code.iseq.source.path, format!(":{line}").as_bytes()].concat();
            first.init_ivar(id!("%origin"), crate::backtrace::path_string(&place).value());
            if frozen { operand::<Str>(first).freeze() } else { first }
        }
        NewRegexp { flags } => new_regexp(flags, args)?,

        SetConst(name) => {
            definition::warn_in_refinement(scope)?;
            definition::set_constant(scope, cref.constant_base(), name, first)?
        }
        SetScopedConst(name) => definition::set_constant(scope, constants::require_module(first)?, name, rest[0])?,
        GetClassVariable(name) => cref.class_variable_base()?.class_variable(name)?,
        SetClassVariable(name) => {
            definition::warn_in_refinement(scope)?;
            cref.class_variable_base()?.set_class_variable(name, first).map(|()| first)?
        }
        NthRef(number) => match_group(Value::fixnum(number.into()))?,
        NamedRef(name) => match_group(name.into())?,
        GetFrameState(key) => frame::frame_state(key),
        SetFrameState(key) => frame::set_frame_state(key, first).map(|()| first)?,
        ExposeScope => {
            scope.context.non_nil().unwrap_or(vm().main).init_ivar(id!("%activation"), scope.env.into());
            Value::NIL
        }
        Once { child } => once::value(scope, child)?,
        AtExit => call::send_with(
            class::KERNEL.value(),
            id!("at_exit").closed(),
            call::Args::new(&[]).with_block(first.cast()),
        )?,

        DefineMethod { name, child } => definition::method(scope, name, Written::Child(child))?,
        DefineSingletonMethod { name, child } => {
            definition::singleton_method(scope, first, name, Written::Child(child))?
        }
        DefineDeferred { name, index } if args.is_empty() => definition::method(scope, name, Written::Deferred(index))?,
        DefineDeferred { name, index } => definition::singleton_method(scope, first, name, Written::Deferred(index))?,
        DefineClass { name, child, scoped, inherits } => {
            let superclass = args.last().copied().filter(|_| inherits);
            let class = definition::open_class(scope, scoped.then_some(first), name, superclass)?;
            definition::run_body(scope, class, child)?
        }
        DefineModule { name, child, scoped } => {
            definition::run_body(scope, definition::open_module(scope, scoped.then_some(first), name)?, child)?
        }
        OpenSingletonClass { child } => definition::run_body(scope, definition::open_singleton_class(first)?, child)?,
        BeginInternal => definition::begin_internal(scope),
        AliasMethod => scope.definee().method_base()?.alias_method(first.to_id()?, rest[0].to_id()?)?.into(),
        UndefMethod => scope.definee().method_base()?.undef_method(first.to_id()?)?.into(),
        AliasGlobal { new, old } => {
            globals::alias(new, old);
            Value::NIL
        }

        DefinedIvar(name) => scope.self_value.find_ivar(name).is_some().into(),
        DefinedGlobal(name) => globals::is_defined(name).into(),
        DefinedClassVariable(name) => {
            cref.find_class_variable_base().unwrap_or(*class::OBJECT).has_class_variable(name).into()
        }
        DefinedConst(name) => constants::is_defined_lexically(cref, name)?.into(),
        DefinedScopedConst(name) => {
            first.cast().map_or(Ok(false), |module| constants::is_defined(module, name, Search::Scoped, true))?.into()
        }
        DefinedMethod { name, explicit } => matching::is_method_defined(scope, first, name, explicit)?.into(),
        DefinedSuper => matching::is_super_defined(scope)?.into(),

        RescueMatches if rest.is_empty() => first.is_a(class::STANDARD_ERROR).into(),
        RescueMatches => matching::rescues(first, rest.iter().copied())?.into(),
        RescueMatchesAny => matching::rescues(first, operand::<Array>(rest[0]).iter())?.into(),
        WhenMatchesAny => match rest {
            [] => operand::<Array>(first).iter().any(Value::is_truthy).into(),
            [patterns, ..] => matching::any_matches(scope, first, operand(*patterns))?.into(),
        },
        RestoreError => {
            vm().current_error = first;
            Value::NIL
        }

        Count(_) | CountOnce(_) | CountCall(_) => {
            crate::coverage::count(scope.code, op);
            Value::NIL
        }
    })
}

fn new_regexp(flags: u32, parts: &[Value]) -> R {
    let mut args = Values::new();
    args.push(Value::fixnum(flags.into()));
    parts.iter().for_each(|&part| args.push(Str::of_part(part).value()));
    send(primitive!(Regexps), id!("interpolated"), &args)
}

fn match_group(group: Value) -> R {
    frame::last_match().non_nil().map_or(Ok(Value::NIL), |data| send(data, id!("[]").closed(), &[group]))
}
