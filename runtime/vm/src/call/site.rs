//! A call site: its inline cache, which is also its profile, and the general way to make its call.
//!
//! A cache entry keeps nothing alive. While the name's version stands and the class lives, so does the method.

use super::{Args, KeywordArgs, Refusal, method_missing, unused_block};
use crate::builtin::Effects;
use crate::{
    Array, Body, ClassId, Code, Gc, Hash, Id, Method, Proc, R, Value, Values, Visibility, bail, class, error,
    reflection,
};
use tancho_frontend::{Call, CallKind};

#[derive(Clone, Copy)]
pub struct CacheEntry {
    pub class: ClassId,
    pub method: Gc<Method>,
}

#[derive(Clone, Copy)]
pub enum Target {
    Method(Gc<Method>),
    Missing(Refusal),
}

/// Which receivers a call takes to the built-in method, whatever a program has defined.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Binding {
    Open,
    Closed,
    /// Numbers, Symbols, nil and the booleans only, as when built-in Ruby interpolates a value.
    ClosedForImmediates,
}

pub struct CallSite {
    pub call: Call,
    /// For `super`, the method's own name.
    pub name: Id,
    pub code: Gc<Code>,
    version: u32,
    /// The first class seen, and its method.
    class: ClassId,
    method: Option<Gc<Method>>,
    /// Most sites never see a second class.
    others: Option<Box<Others>>,
    /// It has seen more classes than it can hold, or one that it cannot cache.
    pub is_megamorphic: bool,
    /// How often a change to the name has come with another class, as when each receiver gets methods of its own.
    restarts: u8,
    pub binding: Binding,
}

#[derive(Default)]
struct Others {
    overflow: Option<Overflow>,
    entries: [Option<CacheEntry>; CallSite::WAYS - 1],
}

/// The entries are full, so the site uses the global cache.
#[derive(Clone, Copy)]
struct Overflow {
    /// Absent if the lookup is an ordinary one, by name.
    selector: Option<class::Selector>,
    /// The one method that all classes so far have led to.
    only_method: Option<Gc<Method>>,
    /// A bit for each class seen, by its hash code.
    classes: u64,
}

impl CallSite {
    pub const WAYS: usize = 4;

    pub fn new(code: Gc<Code>, call: Call) -> CallSite {
        let is_super = matches!(call.kind, CallKind::Super | CallKind::ImplicitSuper);
        let name = code.method_identity().filter(|_| is_super).map_or(call.name, |method| method.name);
        let is_closed = code.iseq.source.is_closed && !is_super && call.kind != CallKind::Dispatch;
        CallSite {
            binding: if is_closed { Binding::Closed } else { Binding::Open },
            call,
            name,
            code,
            version: 0,
            class: ClassId::INTERNAL,
            method: None,
            others: None,
            is_megamorphic: false,
            restarts: 0,
        }
    }

    fn entries(&self) -> impl Iterator<Item = CacheEntry> {
        let first = self.method.map(|method| CacheEntry { class: self.class, method });
        first.into_iter().chain(self.others.iter().flat_map(|others| others.entries).flatten())
    }

    fn overflow(&self) -> Option<Overflow> {
        self.others.as_ref()?.overflow
    }

    /// The receiver classes seen that are still alive.
    pub fn classes(&self) -> impl Iterator<Item = ClassId> {
        self.entries().map(|entry| entry.class).filter(|class| class.is_alive())
    }

    /// Whether the arguments are just what the registers hold.
    pub fn is_plain(&self) -> bool {
        !self.call.splat && !self.call.keyword_splat && self.call.keywords.is_empty()
    }

    /// The method that this site calls for instances of `class`, if that does not depend on the caller's `self`.
    pub fn find(&self, class: ClassId) -> Option<Gc<Method>> {
        let is_open =
            |method: &Gc<Method>| self.call.kind != CallKind::Public || method.visibility == Visibility::Public;
        self.find_any(class).filter(is_open)
    }

    /// The method of this name, before visibility is checked.
    pub fn find_any(&self, class: ClassId) -> Option<Gc<Method>> {
        match self.call.kind {
            CallKind::Super | CallKind::ImplicitSuper => {
                let method = self.code.lexical_chain().find(|code| code.method.is_some())?;
                let is_allowed = self.call.kind == CallKind::Super || !method.iseq.is_nested();
                class::find_super(self.code, class).filter(|_| is_allowed)
            }
            _ => class::find_lexically(self.code.cref, class, self.lookup_name(class)),
        }
    }

    /// The name by which the method is looked up for instances of `class`.
    pub fn lookup_name(&self, class: ClassId) -> Id {
        let closed = self.name.closed();
        let is_closed = match self.binding {
            Binding::Open => false,
            // `output.print` never means the private `Kernel#print`.
            Binding::Closed => {
                self.call.kind != CallKind::Public
                    || class.find_method(closed).is_some_and(|method| method.visibility == Visibility::Public)
            }
            Binding::ClosedForImmediates => {
                use class::{FALSE_CLASS, FLOAT, INTEGER, NIL_CLASS, SYMBOL, TRUE_CLASS};
                matches!(class, INTEGER | FLOAT | SYMBOL | NIL_CLASS | TRUE_CLASS | FALSE_CLASS)
            }
        };
        if is_closed { closed } else { self.name }
    }

    /// The method of a site that has seen many classes, if all of them have inherited the same.
    pub fn only_method(&self) -> Option<Gc<Method>> {
        // The method may be dead, but one that a live class still finds is not.
        self.find(self.classes().next()?)
            .filter(|&method| self.overflow().is_some_and(|it| it.only_method == Some(method)))
    }

    /// At least how many more classes it has seen than it holds.
    pub fn overflowing_classes(&self) -> u32 {
        self.overflow().map_or(0, |overflow| overflow.classes.count_ones())
    }

    /// The method for instances of `class`, if the caches settle it.
    #[inline(always)]
    pub fn cached(&mut self, class: ClassId) -> Option<Gc<Method>> {
        if self.version != class::name_version(self.name).get() {
            return None;
        } else if self.class == class {
            return self.method;
        }
        let others = self.others.as_deref()?;
        let Some(Overflow { selector, .. }) = others.overflow else {
            return others.entries.iter().flatten().find(|entry| entry.class == class).map(|entry| entry.method);
        };
        let found = match selector {
            Some(selector) => class::find_cached(class, selector, self.name, || self.find(class)),
            None => class
                .find_method(if self.binding == Binding::Closed { self.name.closed() } else { self.name })
                .filter(|method| self.call.kind != CallKind::Public || method.visibility == Visibility::Public),
        };
        let overflow = self.others.as_mut()?.overflow.as_mut()?;
        overflow.classes |= 1 << (class.index().wrapping_mul(0x9e37_79b9) >> (u32::BITS - u64::BITS.ilog2()));
        overflow.only_method.take_if(|only| Some(*only) != found);
        found
    }

    #[inline(always)]
    pub fn resolve(&mut self, receiver: Value, caller_self: Value) -> R<Target> {
        let class = receiver.class_id();
        match self.cached(class) {
            Some(method) => Ok(Target::Method(method)),
            None => self.resolve_afresh(class, caller_self),
        }
    }

    #[inline(never)]
    fn resolve_afresh(&mut self, class: ClassId, caller_self: Value) -> R<Target> {
        let is_ordinary = matches!(self.call.kind, CallKind::Public | CallKind::Function);
        if self.call.block.is_some() && unused_block::is_wanted() && is_ordinary && !self.code.is_prelude() {
            self.find(class).map_or(Ok(()), unused_block::check)?;
        }
        let version = class::name_version(self.name).get();
        if std::mem::replace(&mut self.version, version) != version {
            self.restarts = self.restarts.saturating_add(u8::from(self.method.is_some() && self.class != class));
            self.is_megamorphic |= self.restarts as usize > CallSite::WAYS;
            (self.class, self.method, self.others) = (ClassId::INTERNAL, None, None);
        }
        let Some(method) = self.find_any(class) else {
            self.is_megamorphic = true;
            return self.refusal(class).map(Target::Missing);
        };
        if self.call.kind == CallKind::Public && method.visibility != Visibility::Public {
            self.is_megamorphic = true;
            return Ok(match method.visibility {
                Visibility::Protected if caller_self.is_a(method.owner.refined().unwrap_or(method.owner)) => {
                    Target::Method(method)
                }
                Visibility::Protected => Target::Missing(Refusal::Protected),
                _ => Target::Missing(Refusal::Private),
            });
        }
        self.enter(CacheEntry { class, method });
        Ok(Target::Method(method))
    }

    fn enter(&mut self, entry: CacheEntry) {
        if self.method.is_none() {
            (self.class, self.method) = (entry.class, Some(entry.method));
            return;
        }
        let only_method = self.entries().all(|known| known.method == entry.method).then_some(entry.method);
        let others = self.others.get_or_insert_default();
        match others.entries.iter_mut().find(|entry| entry.is_none()) {
            Some(free) => *free = Some(entry),
            None if others.overflow.is_some() => {}
            None => {
                let is_super = matches!(self.call.kind, CallKind::Super | CallKind::ImplicitSuper);
                let is_special =
                    is_super || self.binding == Binding::ClosedForImmediates || self.code.cref.has_refinements();
                self.is_megamorphic = true;
                others.overflow =
                    Some(Overflow { selector: is_special.then(class::Selector::unique), only_method, classes: 0 });
            }
        }
    }

    fn refusal(&self, class: ClassId) -> R<Refusal> {
        match self.call.kind {
            CallKind::Variable => Ok(Refusal::Variable),
            CallKind::Super | CallKind::ImplicitSuper => {
                let method = self.code.lexical_chain().find_map(|code| Some((code, code.method?)));
                let Some((code, method)) = method else { bail!(RUNTIME_ERROR, "super called outside of method") };
                if self.call.kind == CallKind::ImplicitSuper && code.iseq.is_nested() {
                    bail!(
                        RUNTIME_ERROR,
                        "implicit argument passing of super from method defined by define_method() is not supported. Specify all arguments explicitly."
                    );
                } else if method.owner.is_class() && !class.inherits(method.owner) {
                    bail!(
                        TYPE_ERROR,
                        "self has wrong type to call super in this context: {} (expected {})",
                        class.real_class().label(),
                        method.owner.label()
                    );
                }
                Ok(Refusal::Super)
            }
            CallKind::Function | CallKind::Dispatch => Ok(Refusal::UndefinedOnSelf),
            _ => Ok(Refusal::Undefined),
        }
    }

    /// Runs `body` with the arguments that the operands `values` stand for.
    #[inline(always)]
    pub fn with_args<T>(&self, values: &[Value], block: Value, body: impl FnOnce(Args) -> R<T>) -> R<T> {
        let keywords =
            if self.call.keywords.is_empty() { KeywordArgs::None } else { KeywordArgs::Named(&self.call.keywords) };
        let mut args = Args { values, keywords, block: block.cast() };
        let mut spread = Values::new();
        if self.call.splat || self.call.keyword_splat {
            args.keywords = self.spread(args, &mut spread);
            args.values = &spread;
        }
        body(args)
    }

    fn spread<'a>(&self, args: Args<'a>, out: &mut Values) -> KeywordArgs<'a> {
        let count = args.positional().len() - self.call.keyword_splat as usize;
        let (positional, keywords) = args.values.split_at(count);
        let mut keyword_hash = keywords.last().filter(|_| self.call.keyword_splat).and_then(|last| last.cast::<Hash>());
        match positional.split_last().filter(|_| self.call.splat) {
            Some((array, leading)) => {
                let mut items = array.cast::<Array>().map_or(&[][..], Array::as_slice);
                if let Some((last, others)) = items.split_last().filter(|_| keywords.is_empty())
                    && let Some(hash) = last.cast::<Hash>().filter(|hash| hash.is_ruby2_keywords())
                {
                    (items, keyword_hash) = (others, Some(hash));
                }
                out.extend(leading);
                out.extend(items);
            }
            None => out.extend(positional),
        }
        if let Some(hash) = keyword_hash.filter(|hash| !hash.is_empty()) {
            out.push(hash.copy().value());
            return KeywordArgs::Hash;
        } else if !self.call.keyword_splat {
            out.extend(keywords);
        }
        args.keywords
    }

    /// Makes the call, to a target from `resolve`.
    #[inline]
    pub fn call_target(&self, target: Target, receiver: Value, values: &[Value], block: Value) -> R {
        self.with_args(values, block, |args| match target {
            Target::Method(method) => method.call(receiver, args),
            Target::Missing(refusal) => method_missing(receiver, self.name, args, refusal),
        })
    }

    /// Makes the call of a `yield`.
    #[inline]
    pub fn call_block(&self, block: Value, values: &[Value]) -> R {
        let block = block.cast::<Proc>().ok_or_else(error::no_block)?;
        match self.positional(values).filter(|_| self.is_plain() || block.code().is_some()) {
            Some(args) => block.call(args),
            None => self.with_args(values, Value::NIL, |args| block.call_with(args)),
        }
    }

    /// The arguments, where they are all positional and lie in one place. A splat's are not copied.
    #[inline(always)]
    pub fn positional<'a>(&self, values: &'a [Value]) -> Option<&'a [Value]> {
        match values {
            _ if self.is_plain() => Some(values),
            [splat] if self.call.splat => {
                Some(splat.cast::<Array>()?.as_slice()).filter(|all| !all.last().is_some_and(|last| last.is::<Hash>()))
            }
            _ => None,
        }
    }
}

impl Target {
    /// Whether the call would reach a builtin that reads its caller's frame: directly, through `send`, or as an object.
    #[inline]
    pub fn reads_frame(self, receiver: Value, values: &[Value]) -> bool {
        let Target::Method(method) = self else { return false };
        let Body::Builtin(builtin) = method.body else {
            return matches!(method.body, Body::Proc(block) if reflection::is_reader(block.value()));
        };
        builtin.reads_frame_given(values.len())
            || reflection::is_reader(receiver)
            || (builtin.effects.has(Effects::FORWARDS) && Target::forwards_to_frame_reader(receiver, values))
    }

    fn forwards_to_frame_reader(receiver: Value, values: &[Value]) -> bool {
        let Some((first, rest)) = values.split_first() else { return false };
        // An Array here is a splat, which holds the name.
        let first = first.cast::<Array>().map_or(*first, |splat| splat.at(0));
        let name = first.cast::<crate::Str>().filter(|text| text.is_ascii()).map_or(Ok(first), crate::Str::to_symbol);
        let method = name.ok().and_then(Value::as_symbol).and_then(|name| receiver.class_id().find_method(name));
        method.is_some_and(|method| {
            method.has_effects(Effects::FRAME) || Target::Method(method).reads_frame(receiver, rest)
        })
    }
}
