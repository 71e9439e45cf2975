//! The object behind a class, module or singleton class.

use super::constants::Constant;
use super::{Body, CLASS, Change, ClassId, Method, OBJECT};
use crate::heap::{self, Header, Kind, NativeCell};
use crate::object::{self, Shape};
use crate::value::handle;
use crate::{Gc, Id, IdMap, Marker, R, Str, Trace, Value, bail};
use tancho_frontend::{Insn, Iseq};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ModuleKind {
    Module,
    Class,
    /// The singleton class of this object.
    Singleton(Value),
}

#[derive(Clone, Copy)]
pub enum Allocator {
    Inherited,
    /// An object with nothing but instance variables.
    Plain,
    Custom(fn(Module) -> R),
    Foreign(&'static crate::foreign::Foreign),
    Undefined,
}

pub struct ModuleData {
    id: ClassId,
    pub kind: ModuleKind,
    /// The full path, frozen.
    pub name: Option<Str>,
    /// The name is not a path from Object, so assignment to a constant may replace it.
    pub has_temporary_name: bool,
    pub superclass: Option<Module>,
    /// The prepended modules, this one, and the included modules, in lookup order.
    pub(super) chain: Vec<ClassId>,
    /// The classes and modules whose chains hold this one. Weak.
    pub(super) includers: Vec<ClassId>,
    /// Weak, and without singleton classes.
    subclasses: Vec<ClassId>,
    pub(super) methods: IdMap<Gc<Method>>,
    pub constants: IdMap<Constant>,
    pub(super) kept: Option<Box<super::built_in::Kept>>,
    pub class_variables: IdMap<Value>,
    /// The plain object that has its own instance variables.
    pub(crate) ivar_holder: Option<Value>,
    pub own_allocator: Allocator,
    /// Its own allocator, or else that of the nearest superclass with one.
    allocator: Allocator,
    /// The shape of a new instance, settled at the first allocation.
    root_shape: Option<Shape>,
    /// Some cache may hold the result of a method lookup that passed through this class.
    pub(super) was_searched: bool,
    /// Some code depends on this module, and checks nothing.
    pub(super) is_relied_on: bool,
    /// Some instance has a singleton class.
    pub has_singleton_instances: bool,
    pub(super) is_inside_primitive: bool,
}

handle!(Module, Module, NativeCell<ModuleData>);

impl Trace for ModuleData {
    fn trace(&self, marker: &mut Marker) {
        if let ModuleKind::Singleton(attached) = self.kind {
            marker.mark(attached);
        }
        self.name.trace(marker);
        self.superclass.trace(marker);
        self.chain.iter().filter(|&&member| member != self.id).for_each(|member| marker.mark(member.value()));
        self.methods.trace(marker);
        self.constants.trace(marker);
        self.kept.iter().for_each(|kept| kept.trace(marker));
        self.class_variables.trace(marker);
        self.ivar_holder.trace(marker);
    }

    fn outside_bytes(&self) -> usize {
        self.methods.capacity() * size_of::<(usize, Id, Gc<Method>)>()
            + self.constants.capacity() * size_of::<(usize, Id, Constant)>()
    }
}

impl Drop for ModuleData {
    fn drop(&mut self) {
        *self.id.slot() = None;
        crate::vm().classes.dead.push(self.id);
    }
}

/// Appends to a weak list, dropping the dead whenever it would have to grow.
pub(super) fn push_weak(list: &mut Vec<ClassId>, id: ClassId) {
    if list.len() == list.capacity() {
        list.retain(|member| member.is_alive());
        list.reserve(list.len());
    }
    list.push(id);
}

impl Module {
    /// An instance of `class`, without a metaclass.
    pub(super) fn bare(class: ClassId, kind: ModuleKind, superclass: Option<Module>) -> Module {
        let id = ClassId::next();
        let flags = if matches!(kind, ModuleKind::Singleton(_)) { Header::SINGLETON } else { 0 };
        let data = ModuleData {
            id,
            kind,
            name: None,
            has_temporary_name: false,
            superclass: None,
            chain: vec![id],
            includers: Vec::new(),
            subclasses: Vec::new(),
            methods: IdMap::default(),
            constants: IdMap::default(),
            kept: None,
            class_variables: IdMap::default(),
            ivar_holder: None,
            own_allocator: Allocator::Inherited,
            allocator: Allocator::Undefined,
            root_shape: None,
            was_searched: false,
            is_relied_on: false,
            has_singleton_instances: false,
            is_inside_primitive: false,
        };
        let module = Module(heap::allocate_native(Header::new(Kind::Module, flags, class), data));
        *id.slot() = Some(module);
        superclass.into_iter().for_each(|superclass| module.set_superclass(superclass));
        module
    }

    /// An anonymous class. No hook runs.
    pub fn new_class(superclass: Module) -> Module {
        let class = Module::bare(CLASS, ModuleKind::Class, Some(superclass));
        class.metaclass();
        class
    }

    /// An anonymous module that is an instance of `class`.
    pub fn new_module(class: Module) -> Module {
        Module::bare(class.id(), ModuleKind::Module, None)
    }

    /// A class that `adopt_superclass` has yet to complete.
    pub fn uninitialized_class() -> Module {
        Module::bare(CLASS, ModuleKind::Class, None)
    }

    /// Completes an `uninitialized_class`.
    pub fn adopt_superclass(self, superclass: Module) {
        if let Some(former) = self.superclass() {
            former.edit().subclasses.retain(|&subclass| subclass != self.id());
        }
        self.set_superclass(superclass);
        self.metaclass().edit().superclass = Some(superclass.metaclass());
        super::kinship::note_change();
    }

    pub(super) fn forget_dead_relatives(self) {
        let data = self.bookkeeping();
        [&mut data.includers, &mut data.subclasses].into_iter().for_each(|list| list.retain(|id| id.is_alive()));
    }

    /// Whether any class or module has included or prepended this one.
    pub fn is_mixed_in(self) -> bool {
        !self.data().includers.is_empty()
    }

    /// Takes the included and prepended modules of `source`, for `dup` and `clone`.
    pub fn copy_mixins_from(self, source: Module) {
        let own = |&member: &ClassId| if member == source.id() { self.id() } else { member };
        self.edit().chain = source.data().chain.iter().map(own).collect();
        super::kinship::note_change();
        for member in self.own_ancestors().filter(|&member| member != self) {
            push_weak(&mut member.bookkeeping().includers, self.id());
            self.gained_ancestor(member);
        }
    }

    fn set_superclass(self, superclass: Module) {
        self.edit().superclass = Some(superclass);
        self.find_allocators();
        if !self.is_singleton() {
            let is_first = superclass.data().subclasses.iter().all(|subclass| !subclass.is_alive());
            push_weak(&mut superclass.edit().subclasses, self.id());
            if is_first {
                superclass.report(Change::Structure);
            }
        }
    }

    #[inline(always)]
    pub fn data<'a>(self) -> &'a ModuleData {
        &self.cell().data
    }

    /// The data, after the write barrier.
    #[inline]
    pub fn edit<'a>(self) -> &'a mut ModuleData {
        self.write_barrier();
        &mut self.cell().data
    }

    /// For the fields that hold no references.
    pub(super) fn bookkeeping<'a>(self) -> &'a mut ModuleData {
        &mut self.cell().data
    }

    #[inline(always)]
    pub fn id(self) -> ClassId {
        self.data().id
    }

    /// True of singleton classes too.
    #[inline]
    pub fn is_class(self) -> bool {
        self.data().kind != ModuleKind::Module
    }

    #[inline]
    pub fn is_singleton(self) -> bool {
        self.attached().is_some()
    }

    #[inline]
    pub fn attached(self) -> Option<Value> {
        if let ModuleKind::Singleton(object) = self.data().kind { Some(object) } else { None }
    }

    #[inline]
    pub fn superclass(self) -> Option<Module> {
        self.data().superclass
    }

    /// This class and its superclasses.
    #[inline]
    pub fn lineage(self) -> impl Iterator<Item = Module> {
        std::iter::successors(Some(self), |class| class.superclass())
    }

    /// The nearest class that is no singleton.
    #[inline]
    pub fn real_class(self) -> Module {
        self.lineage().find(|class| !class.is_singleton()).unwrap_or(self)
    }

    pub fn subclasses(self) -> impl DoubleEndedIterator<Item = Module> {
        self.data().subclasses.clone().into_iter().filter(|class| class.is_alive()).map(|class| *class)
    }

    /// The singleton class, made on demand.
    pub fn metaclass(self) -> Module {
        self.value().own_singleton().unwrap_or_else(|| {
            let superclass = match self.superclass() {
                Some(superclass) => superclass.metaclass(),
                None if self.is_class() => *CLASS,
                None => *self.class_id(),
            };
            self.value().attach_singleton(superclass)
        })
    }

    pub fn set_allocator(self, allocator: Allocator) {
        self.edit().own_allocator = allocator;
        self.find_allocators();
    }

    /// Settles `allocator` here and in the subclasses.
    fn find_allocators(self) {
        let (mut next, mut pending) = (Some(self), Vec::new());
        while let Some(class) = next {
            class.bookkeeping().allocator = match class.data().own_allocator {
                Allocator::Inherited => class.superclass().map_or(Allocator::Undefined, Module::allocator),
                own => own,
            };
            pending.extend(class.subclasses());
            next = pending.pop();
        }
    }

    #[inline]
    pub fn allocator(self) -> Allocator {
        self.data().allocator
    }

    /// An uninitialised instance.
    pub fn allocate(self) -> R {
        match self.allocator() {
            _ if self.is_singleton() => bail!(TYPE_ERROR, "can't create instance of singleton class"),
            Allocator::Plain => Ok(self.new_object()),
            Allocator::Custom(allocate) => allocate(self),
            Allocator::Foreign(foreign) => foreign.allocate(self),
            Allocator::Inherited | Allocator::Undefined => bail!(TYPE_ERROR, "allocator undefined for {self}"),
        }
    }

    /// A plain object of this class, whatever its allocator.
    #[inline]
    pub fn new_object(self) -> Value {
        let object = object::allocate(self.id(), self.root_shape());
        crate::heap::keep_alive(self);
        object
    }

    #[inline]
    pub fn root_shape(self) -> Shape {
        self.data().root_shape.unwrap_or_else(|| self.settle_root_shape())
    }

    /// Makes room for every variable that the methods of the class assign, so that its instances share one layout.
    #[cold]
    fn settle_root_shape(self) -> Shape {
        fn assigned(iseq: &Iseq, names: &mut foldhash::HashSet<crate::Id>) {
            names.extend(
                iseq.insns
                    .iter()
                    .filter_map(|insn| if let Insn::SetIvar { name, .. } = insn { Some(*name) } else { None }),
            );
            iseq.children.iter().filter(|child| child.is_nested()).for_each(|child| assigned(child, names));
        }
        // From now on there may be an object without `nil?`.
        if !self.inherits(*super::KERNEL) {
            super::name_changed(crate::id!("nil?"));
        }
        let mut names = foldhash::HashSet::default();
        for module in self.ancestors().take_while(|&module| module != *OBJECT) {
            for method in module.data().methods.values() {
                let is_wanted = matches!(method.body, Body::Lazy(_)) && method.name == crate::id!("initialize");
                match (if is_wanted { method.resolved() } else { *method }).body {
                    Body::Deferred(deferred) => names.extend(&deferred.definition.assigned),
                    Body::Code(code) => assigned(&code.iseq, &mut names),
                    Body::Reader(name) | Body::Writer(name) => _ = names.insert(name),
                    _ => {}
                }
            }
        }
        *self.bookkeeping().root_shape.insert(Shape::root(names.len()))
    }

    /// Gives later instances room for `count` variables.
    pub fn expect_ivars(self, count: usize) {
        const MOST_LEARNT: usize = 64;
        if count > self.root_shape().capacity() && count <= MOST_LEARNT && self != *OBJECT {
            self.bookkeeping().root_shape = Some(Shape::root(count));
            self.report(Change::RootShape);
        }
    }
}

impl Value {
    /// The singleton class, if there is one yet.
    pub fn own_singleton(self) -> Option<Module> {
        Some(*self.class_id()).filter(|class| class.attached() == Some(self))
    }

    fn attach_singleton(self, superclass: Module) -> Module {
        // Until it needs its own metaclass, a singleton class answers to that of the nearest class above.
        let metaclass = superclass.real_class().value().own_singleton().map_or(CLASS, Module::id);
        let singleton = Module::bare(metaclass, ModuleKind::Singleton(self), Some(superclass));
        let previous = self.class_id();
        self.header().expect("a heap object").set_class_id(singleton.id());
        self.write_barrier();
        if self.is_frozen() {
            singleton.freeze();
        }
        if !std::mem::replace(&mut previous.bookkeeping().has_singleton_instances, true) {
            previous.report(Change::FirstSingleton(previous));
        }
        singleton
    }

    /// The singleton class, made on demand.
    pub fn singleton_class(self) -> R<Module> {
        if let Some(module) = self.cast::<Module>() {
            Ok(module.metaclass())
        } else if matches!(self, Value::NIL | Value::TRUE | Value::FALSE) {
            Ok(self.class())
        } else if !self.is_heap() || self.is_integer() || self.is_float() || self.cast().is_some_and(Str::is_interned) {
            bail!(TYPE_ERROR, "can't define singleton")
        } else {
            // A literal that will one day be frozen could not have one.
            self.cast::<Str>().filter(|text| text.is_chilled()).map_or(Ok(()), Str::check_mutable)?;
            Ok(self.own_singleton().unwrap_or_else(|| self.attach_singleton(*self.class_id())))
        }
    }
}

/// What the core `Module#to_s` shows.
impl std::fmt::Display for Module {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        if let Some(target) = self.refined() {
            return write!(out, "#<refinement:{target}@{:?}>", self.ivar(crate::id!("%refiner")));
        }
        match (self.attached(), self.data().name) {
            (None, Some(name)) => name.fmt(out),
            (None, None) => out.write_str(&self.default_description()),
            (Some(object), _) => match object.cast::<Module>() {
                Some(module) => write!(out, "#<Class:{module}>"),
                None => write!(out, "#<Class:{}>", object.default_description()),
            },
        }
    }
}
