//! A unit of compiled code, and the assumptions on which it stands.

use crate::backend::MachineCode;
use crate::deopt::Exits;
use crate::ir::Effort;
use crate::stability::{self, Subject};
use foldhash::{HashMap, HashSet};
use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use std::sync::Arc;
use std::sync::atomic::AtomicU32;
use tancho_frontend::Pc;
use tancho_vm::call::CallSite;
use tancho_vm::class::{Change, constants};
use tancho_vm::object::Shape;
use tancho_vm::{ClassId, Code, Cref, Gc, Id, Marker, Method, Module, Trace, Value, events};

#[derive(Clone, Copy, PartialEq)]
pub enum Assumption {
    Method {
        class: ClassId,
        name: Id,
        method: Option<Gc<Method>>,
    },
    /// What a `super`, or a call among refinements, finds. The unit keeps the site's code alive.
    Target {
        site: *const CallSite,
        name: Id,
        class: ClassId,
        method: Option<Gc<Method>>,
    },
    LexicalConstant {
        cref: Gc<Cref>,
        name: Id,
        value: Value,
    },
    ScopedConstant {
        module: Module,
        name: Id,
        value: Value,
    },
    /// The name does not change at all.
    Unchanged(Id),
    /// No class has its own `!`, or `nil?`.
    BuiltInEverywhere(Id),
    /// Nor has any class of immediates.
    BuiltInForImmediates(tancho_vm::class::Universal),
    /// No instance of the class gets a singleton class.
    NoSingletons(ClassId),
    /// The class or instance variable stays at this address.
    VariableCell {
        module: Module,
        name: Id,
        cell: *const Value,
    },
    /// The class gets no subclass.
    NoSubclasses(ClassId),
    /// The class does not come to include the module.
    Excludes(ClassId, Module),
    /// New instances start with this shape.
    RootShape(Module, Shape),
    /// No event of this code is wanted.
    Untraced(Gc<Code>),
}

impl Assumption {
    fn trigger(self) -> Change {
        use Assumption::*;
        match self {
            Method { name, .. }
            | Target { name, .. }
            | LexicalConstant { name, .. }
            | ScopedConstant { name, .. }
            | Unchanged(name)
            | BuiltInEverywhere(name) => Change::Name(name.open()),
            BuiltInForImmediates(method) => Change::Name(method.name()),
            NoSingletons(class) => Change::FirstSingleton(class),
            Excludes(..) | NoSubclasses(_) | VariableCell { .. } => Change::Structure,
            RootShape(..) => Change::RootShape,
            Untraced(_) => Change::Name(events::trigger()),
        }
    }

    /// Asks to be told when its trigger fires.
    fn subscribe(self) {
        use Assumption::*;
        match self {
            Method { class, .. }
            | Target { class, .. }
            | NoSingletons(class)
            | NoSubclasses(class)
            | Excludes(class, _) => class.rely_on(),
            ScopedConstant { module, .. } | RootShape(module, _) => module.rely_on(),
            LexicalConstant { cref, name, .. } => constants::lexical_modules(cref, name).for_each(Module::rely_on),
            VariableCell { module, .. } => module.class_variable_scopes().for_each(Module::rely_on),
            Unchanged(_) | BuiltInEverywhere(_) | BuiltInForImmediates(_) | Untraced(_) => {}
        }
    }

    /// Whether it still holds, once its trigger has fired.
    pub fn holds(self) -> bool {
        match self {
            Assumption::Method { class, name, method } => class.find_method(name) == method,
            // SAFETY: the site lives as long as its code.
            Assumption::Target { site, class, method, .. } => unsafe { &*site }.find_any(class) == method,
            Assumption::LexicalConstant { cref, name, value } => constants::peek_lexical(cref, name) == Some(value),
            Assumption::ScopedConstant { module, name, value } => constants::peek_scoped(module, name) == Some(value),
            Assumption::BuiltInEverywhere(name) => tancho_vm::class::is_built_in_everywhere(name),
            Assumption::BuiltInForImmediates(method) => method.holds_for_immediates(),
            Assumption::VariableCell { module, name, cell } => {
                module.variable_cell(name).is_some_and(|now| now.1 == cell)
            }
            Assumption::Untraced(code) => !events::needs_interpreter(code),
            Assumption::NoSubclasses(class) => class.subclasses().next().is_none(),
            Assumption::Excludes(class, module) => !class.inherits(module),
            Assumption::RootShape(class, shape) => class.root_shape() == shape,
            Assumption::Unchanged(_) | Assumption::NoSingletons(_) => false,
        }
    }

    fn subject(self) -> Option<Subject> {
        use Assumption::*;
        match self {
            Method { class, name, .. } | Target { class, name, .. } => Some(Subject::Method(class, name)),
            LexicalConstant { name, .. } | ScopedConstant { name, .. } => Some(Subject::Constant(name)),
            _ => None,
        }
    }

    fn objects(self) -> [Value; 2] {
        match self {
            Assumption::Method { class, method, .. } | Assumption::Target { class, method, .. } => {
                [class.into(), method.into()]
            }
            Assumption::LexicalConstant { cref, value, .. } => [cref.into(), value],
            Assumption::ScopedConstant { module, value, .. } => [module.into(), value],
            Assumption::Untraced(code) => [code.into(), Value::NIL],
            Assumption::Excludes(class, module) => [class.into(), module.into()],
            Assumption::RootShape(class, _) | Assumption::VariableCell { module: class, .. } => {
                [class.into(), Value::NIL]
            }
            Assumption::NoSingletons(class) | Assumption::NoSubclasses(class) => [class.into(), Value::NIL],
            Assumption::Unchanged(_) | Assumption::BuiltInEverywhere(_) | Assumption::BuiltInForImmediates(_) => {
                [Value::NIL; 2]
            }
        }
    }
}

#[repr(C)]
pub struct Unit {
    /// All ones, or zero when running code must leave. It masks the result of each call with this.
    validity: Cell<u64>,
    /// Calls and loop turns left before quickly compiled code asks whether it is hot, and when that count began.
    pub countdown: Cell<i64>,
    pub counted_since: Cell<std::time::Instant>,
    pub effort: Effort,
    /// An assumption has broken.
    is_invalid: Cell<bool>,
    pub code: Gc<Code>,
    /// The head of the loop where it is entered, unless it is called.
    pub loop_head: Option<Pc>,
    /// Which compilation of its code it is.
    pub generation: u32,
    pub machine_code: Option<MachineCode>,
    /// How often its code was offered while it waited for the compiler.
    pub heat: Arc<AtomicU32>,
    /// Failed guards so far.
    pub failures: Cell<u32>,
    pub exits: Exits,
    /// All of the graph's if it is shown or sampled, and otherwise those of its exits.
    pub origins: Vec<(Gc<Code>, Pc)>,
    pub assumptions: Vec<Assumption>,
    pub roots: Vec<Value>,
    #[allow(clippy::vec_box, reason = "the addresses must not move")]
    pub sites: Vec<Box<[CallSite; 1]>>,
    /// Memory that only the machine code uses.
    pub tables: Vec<Box<dyn std::any::Any>>,
    /// The unit's own address, for the watchers to hold weakly.
    token: Rc<Cell<Option<Gc<Unit>>>>,
}

type Watcher = Weak<Cell<Option<Gc<Unit>>>>;

tancho_vm::shared! {
    static WATCHERS: &'static RefCell<HashMap<Change, Vec<Watcher>>> = Box::leak(Box::default());
}

fn watched_unit(watcher: &Watcher) -> Option<Gc<Unit>> {
    watcher.upgrade()?.get().filter(|unit| !unit.is_invalid())
}

impl Unit {
    pub fn new(code: Gc<Code>, loop_head: Option<Pc>, generation: u32, effort: Effort) -> Gc<Unit> {
        let (exits, origins, assumptions, roots, sites, token, heat, failures) = Default::default();
        let unit = Gc::internal(Unit {
            validity: Cell::new(u64::MAX),
            countdown: Cell::new(crate::payback::HOT_COUNT),
            counted_since: Cell::new(std::time::Instant::now()),
            effort,
            is_invalid: Cell::new(false),
            code,
            loop_head,
            generation,
            machine_code: None,
            heat,
            failures,
            exits,
            origins,
            assumptions,
            roots,
            sites,
            tables: Vec::new(),
            token,
        });
        unit.token.set(Some(unit));
        unit
    }

    pub fn is_invalid(&self) -> bool {
        self.is_invalid.get()
    }

    pub fn mark_invalid(&self) {
        self.is_invalid.set(true);
        self.ask_to_leave();
    }

    /// Makes running code take a side exit after its next call.
    pub fn ask_to_leave(&self) {
        self.validity.set(0);
    }

    /// Lets code run on after `ask_to_leave`, unless it is invalid.
    pub fn note_leaving(&self) {
        if !self.is_invalid() {
            self.validity.set(u64::MAX);
        }
    }

    pub fn validity_address(&self) -> *const u64 {
        self.validity.as_ptr()
    }

    /// Relies on `assumptions` from now on.
    pub fn watch(&mut self, assumptions: Vec<Assumption>) {
        self.roots.extend(assumptions.iter().flat_map(|assumption| assumption.objects()));
        WATCHERS.with(|watchers| {
            for assumption in &assumptions {
                assumption.subscribe();
                let mut watchers = watchers.borrow_mut();
                let list = watchers.entry(assumption.trigger()).or_default();
                if list.len() == list.capacity() {
                    list.retain(|watcher| watched_unit(watcher).is_some());
                    list.reserve(list.len());
                }
                if list.last().is_none_or(|last| last.as_ptr() != Rc::as_ptr(&self.token)) {
                    list.push(Rc::downgrade(&self.token));
                }
            }
        });
        self.assumptions = assumptions;
    }
}

/// Calls `invalidate` for each unit that `change` has made wrong.
pub fn find_broken(change: Change, invalidate: impl Fn(Gc<Unit>)) {
    let watchers = WATCHERS.with(|watchers| watchers.borrow().get(&change).cloned());
    let mut subjects = HashSet::default();
    for unit in watchers.iter().flatten().filter_map(watched_unit) {
        if let Some(broken) = unit.assumptions.iter().find(|it| it.trigger() == change && !it.holds()) {
            subjects.extend(broken.subject());
            invalidate(unit);
        }
    }
    subjects.into_iter().for_each(stability::note_change);
}

impl Trace for Unit {
    fn trace(&self, marker: &mut Marker) {
        self.code.trace(marker);
        if !self.token.get().is_some_and(|unit| crate::dead_classes::postpone(unit, marker)) {
            self.roots.trace(marker);
        }
    }
}
