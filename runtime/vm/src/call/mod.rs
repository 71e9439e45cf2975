//! Calling methods and blocks from Rust.

mod bind;
mod site;
mod unused_block;

pub use bind::{Plan, Source, bind};
pub use site::{Binding, CacheEntry, CallSite, Target};

use crate::builtin::{Builtin, BuiltinEntry, KeywordUse};
use crate::events;
use crate::frame::{BUILTIN_TAG, Link, PARAMS_IN_REGISTERS};
use crate::{Body, Code, Gc, Hash, Id, Method, Proc, R, Value, Values, Visibility, class, error, id, interrupt, vm};
use std::cell::Cell;

/// Which of the last arguments are keywords.
#[derive(Clone, Copy)]
pub enum KeywordArgs<'a> {
    None,
    /// One value for each name.
    Named(&'a [Id]),
    /// One Hash, which is not empty and which the callee may keep.
    Hash,
}

#[derive(Clone, Copy)]
pub struct Args<'a> {
    pub values: &'a [Value],
    pub keywords: KeywordArgs<'a>,
    pub block: Option<Proc>,
}

impl<'a> Args<'a> {
    #[inline(always)]
    pub fn new(values: &'a [Value]) -> Args<'a> {
        Args { values, keywords: KeywordArgs::None, block: None }
    }

    #[inline(always)]
    pub fn with_block(self, block: Option<Proc>) -> Args<'a> {
        Args { block, ..self }
    }

    /// Makes the last value, a fresh Hash, the keywords. An empty one is dropped.
    pub fn with_keyword_hash(self) -> Args<'a> {
        match self.values.split_last().and_then(|(last, values)| Some((last.cast::<Hash>()?, values))) {
            Some((hash, values)) if hash.is_empty() => Args { values, ..self },
            Some(_) => Args { keywords: KeywordArgs::Hash, ..self },
            None => self,
        }
    }

    #[doc(hidden)]
    #[inline(always)]
    pub fn forwarded(values: &'a [Value], keywords: Value, block: Value) -> Args<'a> {
        let keywords = if keywords.is_nil() || values.is_empty() { KeywordArgs::None } else { KeywordArgs::Hash };
        Args { values, keywords, block: block.cast() }
    }

    #[inline(always)]
    pub fn has_keywords(self) -> bool {
        !matches!(self.keywords, KeywordArgs::None)
    }

    #[inline]
    pub fn positional(self) -> &'a [Value] {
        let keywords = match self.keywords {
            KeywordArgs::None => 0,
            KeywordArgs::Named(names) => names.len(),
            KeywordArgs::Hash => 1,
        };
        &self.values[..self.values.len() - keywords]
    }

    pub fn keyword_hash(self) -> R<Option<Hash>> {
        match self.keywords {
            KeywordArgs::None => Ok(None),
            KeywordArgs::Hash => Ok(self.values.last().and_then(|last| last.cast())),
            KeywordArgs::Named(names) => {
                let hash = Hash::with_capacity(names.len());
                let values = &self.values[self.values.len() - names.len()..];
                names.iter().zip(values).try_for_each(|(&name, &value)| hash.insert(name, value))?;
                Ok(Some(hash))
            }
        }
    }

    /// Runs `body` with named keywords gathered into a last Hash.
    #[inline]
    pub fn gathered<T>(self, body: impl FnOnce(Args) -> R<T>) -> R<T> {
        let KeywordArgs::Named(_) = self.keywords else { return body(self) };
        let mut values = Values::new();
        values.extend(self.positional());
        values.push(self.keyword_hash()?.into());
        body(Args { values: &values, keywords: KeywordArgs::Hash, block: self.block })
    }

    /// The first argument and the others. Keywords alone count as one Hash.
    pub fn split_first(self) -> Option<(Value, Args<'a>)> {
        match self.positional().first() {
            Some(&first) => Some((first, Args { values: &self.values[1..], ..self })),
            None => Some((self.keyword_hash().ok()??.value(), Args::new(&[]).with_block(self.block))),
        }
    }

    /// Runs `body` with one more argument in front.
    pub fn prepending<T>(self, first: Value, body: impl FnOnce(Args) -> R<T>) -> R<T> {
        let mut values = Values::new();
        values.push(first);
        values.extend(self.values);
        body(Args { values: &values, keywords: self.keywords, block: self.block })
    }

    /// What a block with one parameter would make of several yielded values: nil, the value, or an Array.
    pub fn packed(self) -> R {
        self.gathered(|args| match args.values {
            [] => Ok(Value::NIL),
            [only] => Ok(*only),
            several => Ok(crate::Array::from_slice(several).value()),
        })
    }
}

/// Runs code whose parameters are bound, in whichever tier has it.
#[inline(always)]
pub fn enter(code: Gc<Code>, this: Value, context: Value, params: &[Value]) -> R {
    debug_assert_eq!(params.len(), code.param_slots as usize);
    if !code.is_compiled.get() {
        return (vm().hooks.interpret)(code, this, context, params).into_result();
    }
    let at = |index: usize| params.get(index).copied().unwrap_or(Value::NIL);
    let caller = vm().frame;
    // SAFETY: the convention of `Entry`.
    let result = unsafe {
        let last = PARAMS_IN_REGISTERS - 1;
        let third = if params.len() > PARAMS_IN_REGISTERS {
            Value::from_bits(params[last..].as_ptr() as u64)
        } else {
            at(last)
        };
        code.entry.get()(caller, this, context, at(0), at(1), third)
    };
    vm().frame = caller;
    result.into_result()
}

/// Binds `args` and runs the code. `strict` is for methods and lambdas.
#[inline]
pub fn run(code: Gc<Code>, this: Value, context: Value, args: Args, strict: bool) -> R {
    if code.simple_arity == args.values.len()
        && !args.has_keywords()
        && (strict || !code.spreads || args.values.len() != 1)
    {
        return enter(code, this, context, args.values);
    }
    let mut params = Values::new();
    bind(code, args, strict, &mut params)?;
    enter(code, this, context, &params)
}

/// Runs `body` inside a frame that backtraces show as `method`.
#[inline(always)]
pub fn in_builtin_frame<T>(method: Gc<Method>, body: impl FnOnce() -> T) -> T {
    let mut link = Link { caller: vm().frame, place: method.value().bits() as usize | BUILTIN_TAG };
    vm().frame = &raw mut link;
    let result = body();
    vm().frame = link.caller;
    result
}

#[inline(always)]
fn call_builtin(builtin: &Builtin, this: Value, values: &[Value], block: Option<Proc>, keywords: Value) -> R {
    interrupt::check_stack()?;
    if !(builtin.min_args..=builtin.max_args).contains(&values.len()) {
        let max = Some(builtin.max_args).filter(|&max| max != usize::MAX);
        return Err(error::arity_error(values.len(), builtin.min_args, max));
    }
    // SAFETY: the arity is checked.
    unsafe { (builtin.entry)(this, values.as_ptr(), values.len(), block.into(), keywords) }.into_result()
}

/// Calls the builtin of `method` without looking at either.
///
/// # Safety
/// `entry` must be that builtin's, and it must take this many arguments.
#[inline(always)]
pub unsafe fn enter_builtin(method: Gc<Method>, entry: BuiltinEntry, this: Value, values: &[Value], block: Value) -> R {
    in_builtin_frame(method, || {
        interrupt::check_stack()?;
        // SAFETY: the caller's promise.
        unsafe { entry(this, values.as_ptr(), values.len(), block, Value::NIL) }.into_result()
    })
}

#[inline(never)]
fn call_builtin_with_keywords(builtin: &Builtin, this: Value, args: Args) -> R {
    args.gathered(|args| {
        let values = if builtin.keywords == KeywordUse::Separate { args.positional() } else { args.values };
        call_builtin(builtin, this, values, args.block, args.keyword_hash()?.into())
    })
}

impl Gc<Method> {
    /// Calls the method, whatever its visibility.
    #[inline]
    pub fn call(self, this: Value, args: Args) -> R {
        match self.body {
            Body::Code(code) => run(code, this, args.block.into(), args, true),
            Body::Builtin(builtin) if !args.has_keywords() => {
                in_builtin_frame(self, || call_builtin(builtin, this, args.values, args.block, Value::NIL))
            }
            Body::Foreign(foreign) if !args.has_keywords() => in_builtin_frame(self, || foreign.call(this, args)),
            Body::Reader(name) if args.values.is_empty() => this.read_ivar(name),
            _ => self.call_rare_kind(this, args),
        }
    }

    #[inline(never)]
    fn call_rare_kind(self, this: Value, args: Args) -> R {
        let with_arity = |count, body: &dyn Fn(&[Value]) -> R| {
            args.gathered(|args| match args.values.len() {
                given if given == count => body(args.values),
                given => Err(error::arity_error(given, count, Some(count))),
            })
        };
        match self.body {
            Body::Builtin(builtin) => in_builtin_frame(self, || call_builtin_with_keywords(builtin, this, args)),
            Body::Foreign(foreign) => in_builtin_frame(self, || args.gathered(|args| foreign.call(this, args))),
            Body::Reader(name) => with_arity(0, &|_| this.read_ivar(name)),
            Body::Writer(name) => with_arity(1, &|values| this.set_ivar(name, values[0]).map(|()| values[0])),
            Body::Proc(block) => match block.code() {
                Some(code) => {
                    crate::isolation::check_method(block).and_then(|()| run(code, this, block.value(), args, true))
                }
                None => block.call_with(args),
            },
            Body::Code(_) | Body::Lazy(_) | Body::Deferred(_) => self.resolved().call(this, args),
            Body::Inherited | Body::Undefined => match this.class_id().find_method_after(self.owner, self.name) {
                Some(method) => method.call(this, args),
                None => method_missing(this, self.name, args, Refusal::Undefined),
            },
        }
    }
}

/// Why a call goes to `method_missing`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Refusal {
    Undefined,
    /// Undefined, in a call that could have reached a private method.
    UndefinedOnSelf,
    Private,
    Protected,
    Variable,
    Super,
}

thread_local! {
    static LAST_REFUSAL: Cell<Refusal> = const { Cell::new(Refusal::Undefined) };
}

/// Why the latest `method_missing` was called, for `BasicObject#method_missing` to report.
pub fn last_refusal() -> Refusal {
    LAST_REFUSAL.replace(Refusal::Undefined)
}

/// The class's method of this name, unless it is the core library's.
fn find_override(receiver: Value, name: Id) -> Option<Gc<Method>> {
    receiver
        .class_id()
        .find_method(name)
        .filter(|method| !method.is_core() || ![*class::KERNEL, *class::BASIC_OBJECT].contains(&method.owner))
}

#[inline(never)]
pub fn method_missing(receiver: Value, name: Id, args: Args, refusal: Refusal) -> R {
    let name = name.open();
    let watched =
        || receiver.class_id().find_method(id!("method_missing")).filter(|_| events::is_wanted(events::NATIVE_CALLS));
    let Some(handler) = find_override(receiver, id!("method_missing")).or_else(watched) else {
        return args.gathered(|args| Err(error::no_method_error(receiver, name, args.values, refusal)));
    };
    LAST_REFUSAL.set(refusal);
    args.prepending(name.into(), |args| events::call(handler, receiver, args))
}

/// Calls a method, whatever its visibility.
#[inline]
pub fn send(receiver: impl Into<Value>, name: Id, args: &[Value]) -> R {
    send_with(receiver.into(), name, Args::new(args))
}

#[inline(never)]
pub fn send_with(receiver: Value, name: Id, args: Args) -> R {
    match receiver.class_id().find_method(name) {
        Some(method) => events::call(method, receiver, args),
        None => method_missing(receiver, name, args, Refusal::Undefined),
    }
}

pub fn send_public(receiver: Value, name: Id, args: Args) -> R {
    call_if_public(receiver.class_id().find_method(name), receiver, name, args)
}

/// Calls what was `found` for `name`, or else `method_missing`.
#[inline(always)]
pub fn call_if_public(found: Option<Gc<Method>>, receiver: Value, name: Id, args: Args) -> R {
    match found.map(|method| (method, method.visibility)) {
        Some((method, Visibility::Public)) => method.call(receiver, args),
        Some((_, Visibility::Private)) => method_missing(receiver, name, args, Refusal::Private),
        Some((_, Visibility::Protected)) => method_missing(receiver, name, args, Refusal::Protected),
        None => method_missing(receiver, name, args, Refusal::Undefined),
    }
}

/// `respond_to?`, which a program may have overridden.
pub fn responds_to(receiver: Value, name: Id, include_private: bool) -> R<bool> {
    if let Some(custom) = find_override(receiver, id!("respond_to?")) {
        let takes_one = include_private && takes_only_the_name(custom, receiver, name)?;
        let args = [name.into(), Value::TRUE];
        return Ok(custom
            .call(receiver, Args::new(&args[..if include_private && !takes_one { 2 } else { 1 }]))?
            .is_truthy());
    }
    responds_by_default(receiver, name, include_private)
}

/// Whether a program's `respond_to?` has the old signature, with no way to ask about private methods.
fn takes_only_the_name(custom: Gc<Method>, receiver: Value, name: Id) -> R<bool> {
    match custom.code().map(|code| (code, code.simple_arity)) {
        Some((code, 1)) if vm().warn_deprecated && !vm().verbose.is_nil() => {
            let (path, line) = (crate::backtrace::path_string(&code.iseq.source.path), code.iseq.first_line);
            let details = [receiver, custom.owner.value(), name.into(), path.value(), line.into()];
            send(crate::primitive!(Warnings), id!("short_respond_to"), &details).map(|_| true)
        }
        Some((_, count @ 3..usize::MAX)) => {
            crate::bail!(ARGUMENT_ERROR, "respond_to? must accept 1 or 2 arguments (requires {count})")
        }
        found => Ok(matches!(found, Some((_, 1)))),
    }
}

/// What `Kernel#respond_to?` answers for a public method, unless it has to ask `respond_to_missing?`.
#[inline]
pub fn settled_response(receiver: Value, name: Id) -> Option<bool> {
    let is_public = receiver.class_id().find_method(name).is_some_and(|it| it.visibility == Visibility::Public);
    (is_public || find_override(receiver, id!("respond_to_missing?")).is_none()).then_some(is_public)
}

/// `Kernel#respond_to?`.
pub fn responds_by_default(receiver: Value, name: Id, include_private: bool) -> R<bool> {
    if receiver
        .class_id()
        .find_method(name)
        .is_some_and(|method| include_private || method.visibility == Visibility::Public)
    {
        return Ok(true);
    }
    let Some(custom) = find_override(receiver, id!("respond_to_missing?")) else { return Ok(false) };
    Ok(custom.call(receiver, Args::new(&[name.into(), include_private.into()]))?.is_truthy())
}

/// Calls a method if the receiver has it, or gets it through `method_missing`: how conversions are tried.
#[inline(never)]
pub fn try_send(receiver: Value, name: Id, args: &[Value]) -> R<Option<Value>> {
    if find_override(receiver, id!("respond_to?")).is_some() && !responds_to(receiver, name, true)? {
        return Ok(None);
    }
    if let Some(method) = receiver.class_id().find_method(name) {
        return method.call(receiver, Args::new(args)).map(Some);
    }
    let is_asked = find_override(receiver, id!("respond_to_missing?")).is_some();
    if (is_asked && !responds_by_default(receiver, name, true)?)
        || find_override(receiver, id!("method_missing")).is_none()
    {
        return Ok(None);
    }
    method_missing(receiver, name, Args::new(args), Refusal::Undefined).map(Some).or_else(|throw| {
        let exception = throw.rescue(class::NO_METHOD_ERROR)?;
        if is_asked { Err(crate::unwind::Unwind::Raise(exception).throw()) } else { Ok(None) }
    })
}
