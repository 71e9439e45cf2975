//! Method entries and their lookup.

use super::Module;
use crate::builtin::Builtin;
use crate::{Array, Code, Gc, Id, IdMap, Marker, MethodIdentity, Proc, Trace, Value, id, prelude};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Visibility {
    Public,
    Protected,
    Private,
}

#[derive(Clone, Copy)]
pub enum Body {
    Code(Gc<Code>),
    Builtin(&'static Builtin),
    /// A method of a C extension.
    Foreign(&'static crate::foreign::Foreign),
    /// A prelude method that is not compiled yet. Lookup never returns one.
    Lazy(&'static prelude::Definition),
    /// A program's method that is not compiled yet. Nor does lookup return one of these.
    Deferred(Gc<Deferred>),
    /// `attr_reader`, with the variable's name.
    Reader(Id),
    Writer(Id),
    /// `define_method`: a lambda, run with the receiver as `self`.
    Proc(Proc),
    /// Only changes the visibility of an ancestor's method.
    Inherited,
    /// `undef`: ends the lookup.
    Undefined,
}

pub struct Deferred {
    pub definition: std::rc::Rc<tancho_frontend::DeferredMethod>,
    pub cref: Gc<crate::Cref>,
}

crate::trace_fields!(Deferred { cref });

/// An entry of a method table. It never changes, but for being compiled: a change makes a new entry.
#[derive(Clone, Copy)]
pub struct Method {
    pub name: Id,
    /// Differs from `name` in an alias.
    pub original_name: Id,
    pub owner: Module,
    pub visibility: Visibility,
    pub body: Body,
}

impl Trace for Method {
    fn trace(&self, marker: &mut Marker) {
        self.owner.trace(marker);
        match self.body {
            Body::Code(code) => code.trace(marker),
            Body::Proc(block) => block.trace(marker),
            Body::Deferred(deferred) => deferred.trace(marker),
            _ => {}
        }
    }
}

impl Method {
    /// Whether it is part of the core library, under its own name.
    pub fn is_core(&self) -> bool {
        let is_ours = match self.body {
            Body::Builtin(_) | Body::Lazy(_) => true,
            Body::Code(code) => code.is_prelude(),
            _ => false,
        };
        is_ours && self.name == self.original_name
    }

    /// Whether it has the name that its `def` gave it, which lives as long as that source does.
    fn holds_its_name(&self) -> bool {
        match self.body {
            Body::Code(code) => code.iseq.name == Some(self.name),
            Body::Deferred(deferred) => deferred.definition.name == self.name,
            _ => false,
        }
    }

    /// Whether it is an `each` that is known to yield one value at a time.
    pub fn yields_singly(&self) -> bool {
        self.is_core()
            && matches!(self.owner.id(), super::ARRAY | super::RANGE | super::HASH | super::SET | super::STRUCT)
    }

    /// The first declared name of a builtin, such as `Integer#+`.
    pub fn builtin_name(&self) -> Option<&'static str> {
        if let Body::Builtin(builtin) = self.body { Some(builtin.names[0]) } else { None }
    }
}

impl Gc<Method> {
    fn for_occurrence(self, occurrence: usize) -> Gc<Method> {
        if occurrence == 0 || self.code().is_none() {
            return self;
        }
        let copies: Array = self.value().ivar(id!("%occurrences")).cast().unwrap_or_default();
        self.value().init_ivar(id!("%occurrences"), copies.value());
        copies.get(occurrence).and_then(Value::cast).unwrap_or_else(|| {
            let copy = Gc::internal(self.moved_to(self.owner, |cref| cref));
            Value::from(copy.code()).init_ivar(id!("%occurrence"), occurrence.into());
            copies.resize(copies.len().max(occurrence + 1), Value::NIL);
            copies.set(occurrence, copy);
            copy
        })
    }

    /// This entry, compiled if it was lazy or deferred.
    #[inline]
    pub fn resolved(self) -> Gc<Method> {
        if let Body::Lazy(_) | Body::Deferred(_) = self.body {
            self.compile();
        }
        self
    }

    #[cold]
    fn compile(self) {
        let (name, owner) = (self.original_name, self.owner);
        let code = match self.body {
            Body::Lazy(definition) => prelude::compile(definition, owner, name),
            Body::Deferred(it) => Code::new(it.definition.iseq(), it.cref, None, Some(MethodIdentity { name, owner })),
            _ => return,
        };
        self.edit().body = Body::Code(code);
    }
}

/// Whether an instance method of this name is private wherever it is defined.
pub fn is_always_private(name: Id) -> bool {
    [
        id!("initialize"),
        id!("initialize_copy"),
        id!("initialize_dup"),
        id!("initialize_clone"),
        id!("respond_to_missing?"),
    ]
    .contains(&name)
}

impl Module {
    /// This module's own entries, some of them lazy, inherited or undefined.
    pub fn methods<'a>(self) -> &'a IdMap<Gc<Method>> {
        &self.data().methods
    }

    /// Adds or replaces an entry for a program. No hook runs, and frozenness is not checked.
    pub fn define_entry(self, method: Method) -> Gc<Method> {
        if let Body::Builtin(builtin) = method.body {
            crate::reflection::note_definition(builtin, method.name);
        }
        let entry = Gc::internal(method);
        self.keep_built_in(method.name);
        if !method.holds_its_name() {
            method.name.pin();
        } else if method.name.is_collectable() {
            crate::heap::account_symbol(method.name.bytes().len());
        }
        self.edit().methods.insert(method.name, entry);
        self.entry_changed(method.name);
        entry
    }

    pub fn remove_entry(self, name: Id) -> Option<Gc<Method>> {
        self.keep_built_in(name);
        let removed = self.edit().methods.swap_remove(&name)?;
        self.entry_changed(name);
        Some(removed)
    }

    /// The method that instances would run.
    #[inline]
    pub fn find_method(self, name: Id) -> Option<Gc<Method>> {
        self.id().find_method(name)
    }

    #[inline(never)]
    pub(super) fn search_method(self, name: Id) -> Option<Gc<Method>> {
        self.note_search();
        if name.is_closed() { self.search_built_in(name.open()) } else { first_method(self.ancestors(), name) }
    }

    pub(super) fn note_search(self) {
        self.lineage().for_each(|class| class.bookkeeping().was_searched = true);
    }

    /// The method that `super` finds from the method whose body is `body`.
    ///
    /// A module can be an ancestor several times. Its methods then run as copies that know which `%occurrence`
    /// they stand for, all but the first.
    pub fn find_method_above(self, body: Gc<Code>) -> Option<Gc<Method>> {
        let MethodIdentity { name, owner } = body.method?;
        let places = |wanted: Module| self.ancestors().enumerate().filter(move |&(_, module)| module == wanted);
        let occurrence = body.value().ivar(id!("%occurrence")).as_fixnum().unwrap_or(0);
        let Some((place, _)) = places(owner).nth(occurrence as usize) else {
            return self.find_method_after(owner, name);
        };
        self.note_search();
        let found = first_method(self.ancestors().skip(place + 1), name)?;
        Some(found.for_occurrence(places(found.owner).take_while(|&(earlier, _)| earlier <= place).count()))
    }

    /// The method that follows `owner`. If that is an ancestor twice, the last counts, so a walk ends.
    pub fn find_method_after(self, owner: Module, name: Id) -> Option<Gc<Method>> {
        self.note_search();
        let passed = self.ancestors().enumerate().filter(|&(_, module)| module == owner).last();
        match passed {
            Some((index, _)) => first_method(self.ancestors().skip(index + 1), name),
            // A module's method can be bound to any object.
            None if !owner.is_class() => self.find_method(name),
            None => None,
        }
    }
}

pub(super) fn first_method(mut modules: impl Iterator<Item = Module>, name: Id) -> Option<Gc<Method>> {
    let mut entries = modules.by_ref().filter_map(|module| module.data().methods.get(&name).copied());
    let first = entries.next()?;
    let mut target = first;
    while let Body::Inherited = target.body {
        target = entries.next()?;
    }
    match target.body {
        Body::Undefined => None,
        // An entry that changes the visibility stays in front, and passes calls on.
        _ if target.visibility != first.visibility => Some(first),
        _ => Some(target.resolved()),
    }
}
