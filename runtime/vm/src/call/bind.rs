//! Binding arguments to parameters, for both tiers.

use super::{Args, KeywordArgs};
use crate::frame::{COMPILED_TAG, CompiledSite, Link, Location};
use crate::{Array, Code, Gc, Hash, Id, R, Throw, Value, Values, error, vm};
use tancho_frontend::{Keyword, Params};

/// Where a parameter's value comes from.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Source {
    Arg(usize),
    /// An optional or keyword parameter that was not passed.
    Missing,
    /// A block's parameter with no argument.
    Nil,
    /// An Array of these arguments.
    Rest {
        start: usize,
        len: usize,
    },
    /// A Hash for `**`, which gets none of the keywords.
    KeywordRest,
    Block,
}

/// Calls `fill` for each positional parameter, given `count` arguments. Blocks drop and pad.
#[inline(always)]
fn distribute(params: &Params, count: usize, mut fill: impl FnMut(Source)) {
    let (required, optional, post) = (params.required as usize, params.optional as usize, params.post as usize);
    let given = |index| if index < count { Source::Arg(index) } else { Source::Nil };
    let spare = count.saturating_sub(required + post);
    for index in 0..required {
        fill(given(index));
    }
    for index in 0..optional {
        fill(if index < spare { Source::Arg(required + index) } else { Source::Missing });
    }
    let mut next = required + optional.min(spare);
    if params.rest {
        fill(Source::Rest { start: next.min(count), len: spare.saturating_sub(optional) });
        next += spare.saturating_sub(optional);
    }
    for index in next..next + post {
        fill(given(index));
    }
}

fn arity_range(params: &Params) -> (usize, Option<usize>) {
    let min = (params.required + params.post) as usize;
    (min, (!params.rest).then_some(min + params.optional as usize))
}

fn accepts(params: &Params, count: usize) -> bool {
    let (min, max) = arity_range(params);
    count >= min && max.is_none_or(|max| count <= max)
}

/// A binding that is settled by the call site alone: it raises nothing, runs nothing and fills no Hash.
pub struct Plan(pub Box<[Source]>);

impl Plan {
    pub fn new(code: &Code, positional: usize, keywords: &[Id], strict: bool) -> Option<Plan> {
        let params = &code.iseq.params;
        let is_declared = |name: &Id| params.keywords.iter().any(|keyword| keyword.name == *name);
        let spreads = !strict && ((code.spreads && positional == 1) || (code.packs && positional > 1));
        if (strict && !accepts(params, positional)) || spreads || !keywords.iter().all(is_declared) {
            return None;
        }
        let mut sources = Vec::with_capacity(params.slots());
        distribute(params, positional, |source| sources.push(source));
        for keyword in &params.keywords {
            let passed =
                keywords.iter().position(|&name| name == keyword.name).map(|index| Source::Arg(positional + index));
            sources.push(passed.or((!keyword.required).then_some(Source::Missing))?);
        }
        sources.extend(params.keyword_rest.then_some(Source::KeywordRest));
        sources.extend(params.block.then_some(Source::Block));
        Some(Plan(sources.into()))
    }
}

impl Source {
    #[inline(always)]
    pub fn value(self, args: &[Value], block: Value) -> Value {
        match self {
            Source::Arg(index) => args[index],
            Source::Missing => Value::UNDEF,
            Source::Nil => Value::NIL,
            Source::Rest { start, len } => Array::from_slice(&args[start..start + len]).value(),
            Source::KeywordRest => Hash::new().value(),
            Source::Block => block,
        }
    }
}

/// Raises with the callee on top of the backtrace.
#[cold]
fn raise_in(code: Gc<Code>, raise: impl FnOnce() -> Throw) -> Throw {
    let site = Gc::internal(CompiledSite {
        locations: [Location::Ruby(code, tancho_frontend::Pc::MAX)].into(),
        unit: Value::NIL,
        reach: crate::frame::Reach::NoProgram,
    });
    let link = Link { caller: vm().frame, place: site.value().bits() as usize | COMPILED_TAG };
    let mut frame = crate::frame::CompiledFrame { link, callee: None, scope: 0 };
    vm().frame = &raw mut frame.link;
    let throw = raise();
    vm().frame = frame.link.caller;
    throw
}

#[cold]
fn arity_error(code: Gc<Code>, given: usize, keywords_given: bool) -> Throw {
    let params = &code.iseq.params;
    let (min, max) = arity_range(params);
    let required: Vec<_> =
        params.keywords.iter().filter(|keyword| keyword.required).map(|keyword| keyword.name.to_string()).collect();
    let keywords = match required.len() {
        count if count == 0 || keywords_given => String::new(),
        count => format!("; required keyword{}: {}", if count > 1 { "s" } else { "" }, required.join(", ")),
    };
    let expected = error::describe_arity(min, max);
    raise_in(code, || {
        error!(ARGUMENT_ERROR, "wrong number of arguments (given {given}, expected {expected}{keywords})")
    })
}

/// Appends one value for each parameter to `out`. `strict` is for methods and lambdas.
pub fn bind(code: Gc<Code>, args: Args, strict: bool, out: &mut Values) -> R<()> {
    let params = &code.iseq.params;
    if code.packs && !strict {
        out.push(args.packed()?);
        return Ok(());
    } else if args.has_keywords() {
        if params.refuses_keywords {
            return Err(raise_in(code, || error!(ARGUMENT_ERROR, "no keywords accepted")));
        } else if !params.takes_keywords() {
            return args.gathered(|args| {
                if code.ruby2_keywords.get() {
                    args.keyword_hash()?.into_iter().for_each(Hash::set_ruby2_keywords);
                }
                bind_parts(code, args.values, Args { keywords: KeywordArgs::None, ..args }, strict, out)
            });
        }
    }
    let mut positional = args.positional();
    if !strict
        && code.spreads
        && !args.has_keywords()
        && let [only] = positional
        && let Some(array) = only.try_to_ary()?
    {
        positional = array.as_slice();
    }
    bind_parts(code, positional, args, strict, out)
}

#[inline]
fn bind_parts(code: Gc<Code>, positional: &[Value], args: Args, strict: bool, out: &mut Values) -> R<()> {
    let params = &code.iseq.params;
    if strict && !accepts(params, positional.len()) {
        return Err(arity_error(code, positional.len(), args.has_keywords()));
    }
    match positional.split_at_checked(params.required as usize).filter(|_| params.optional + params.post == 0) {
        Some((required, others)) => {
            out.extend(required);
            params.rest.then(|| out.push(Array::from_slice(others).value()));
        }
        None => distribute(
            params,
            positional.len(),
            #[inline(always)]
            |source| out.push(source.value(positional, Value::NIL)),
        ),
    }
    if params.takes_keywords() {
        bind_keywords(code, args, out)?;
    }
    if params.block {
        out.push(args.block.into());
    }
    Ok(())
}

fn bind_keywords(code: Gc<Code>, args: Args, out: &mut Values) -> R<()> {
    let params = &code.iseq.params;
    if let KeywordArgs::Named(names) = args.keywords
        && !params.keyword_rest
    {
        let position = |keyword: &Keyword| names.iter().position(|&name| name == keyword.name);
        let used = params.keywords.iter().try_fold(0, |used, keyword| match position(keyword) {
            Some(_) => Some(used + 1),
            None => (!keyword.required).then_some(used),
        });
        if used == Some(names.len()) {
            let values = &args.values[args.values.len() - names.len()..];
            params
                .keywords
                .iter()
                .for_each(|keyword| out.push(position(keyword).map_or(Value::UNDEF, |at| values[at])));
            return Ok(());
        }
    }
    let given = args.keyword_hash()?;
    let mut missing = Vec::new();
    for keyword in &params.keywords {
        let value = given.map_or(Ok(None), |hash| hash.remove(keyword.name))?;
        missing.extend((value.is_none() && keyword.required).then_some(Value::from(keyword.name)));
        out.push(value.unwrap_or(Value::UNDEF));
    }
    if !missing.is_empty() {
        return Err(raise_in(code, || error::keyword_error("missing", &missing)));
    }
    if params.keyword_rest {
        out.push(given.unwrap_or_default().value());
    } else if let Some(unknown) = given.filter(|hash| !hash.is_empty()) {
        let keys: Array = unknown.iter().map(|(key, _)| key).collect();
        return Err(raise_in(code, || error::keyword_error("unknown", keys.as_slice())));
    }
    Ok(())
}
