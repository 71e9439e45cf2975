//! The layout of Struct and Data instances, which lets the tiers construct them without calling `initialize`.

use crate::call::KeywordArgs;
use crate::intrinsic::CallOp;
use crate::object::{Shape, Slot};
use crate::{Args, Gc, Id, Method, Module, Value, Values, class, id, trace_fields};
use std::cell::Cell;

/// The members of a class that `Struct.new` or `Data.define` made.
pub struct Layout {
    pub names: Vec<Id>,
    /// The hidden variable of each member.
    pub variables: Vec<Id>,
    /// The shape of an instance that has just its members, if they all fit inline.
    pub shape: Option<Shape>,
    /// Struct's `keyword_init`.
    pub keyword_init: Option<bool>,
    /// A Data is frozen, and needs every member.
    pub is_data: bool,
}

trace_fields!(Layout {});

/// The values of a Struct or Data that has just its members, all inline.
#[inline]
pub(crate) fn members<'a>(object: Value) -> Option<&'a [Value]> {
    let shape = Layout::of(object.class())?.shape.filter(|&shape| object.shape() == Some(shape))?;
    // SAFETY: the object has that shape.
    Some(unsafe { std::slice::from_raw_parts(Slot::Inline(1).address(object), shape.count()) })
}

impl Layout {
    pub fn attach(class: Module, names: Vec<Id>, keyword_init: Option<bool>) -> Gc<Layout> {
        let variables: Vec<Id> = (0..names.len()).map(|index| Id::new(&format!("%member{index}"))).collect();
        class.expect_ivars(names.len());
        let shape = variables.iter().copied().try_fold(class.root_shape(), Shape::with);
        let shape = shape.filter(|shape| shape.count() <= shape.capacity());
        let layout =
            Gc::internal(Layout { names, variables, shape, keyword_init, is_data: class.inherits(*class::DATA) });
        class.init_ivar(id!("%layout"), layout.value());
        layout
    }

    #[inline]
    pub fn of(class: Module) -> Option<Gc<Layout>> {
        const WAYS: usize = 16;
        type Way = Cell<Option<(u64, Gc<Layout>)>>;
        crate::shared!(static KNOWN: [Way; WAYS] = const { [const { Cell::new(None) }; WAYS] });
        KNOWN.with(|known| {
            let way = &known[class.id().index() as usize / 2 % WAYS];
            // The layout lives as long as the class.
            way.get().filter(|&(stamp, _)| stamp == class.id().stamp()).map(|(_, layout)| layout).or_else(|| {
                let layout = class.lineage().find_map(|class| class.find_ivar(id!("%layout"))?.cast())?;
                way.set(Some((class.id().stamp(), layout)));
                Some(layout)
            })
        })
    }

    /// The class and its layout, if `method` is a record's own `new` and `initialize` is the core library's.
    /// The answer holds until a method named `initialize` changes.
    #[inline]
    pub fn constructed_by(method: Gc<Method>, receiver: Value) -> Option<(Module, Gc<Layout>)> {
        let is_new = method.performs(CallOp::New) || method.performs(CallOp::NewData);
        let class = receiver.cast::<Module>().filter(|class| is_new && !class.is_singleton())?;
        let owner = class.find_method(id!("initialize")).filter(|initialize| initialize.is_core())?.owner.id();
        matches!(owner, class::STRUCT | class::DATA).then(|| Some((class, Layout::of(class)?)))?
    }

    /// For each member, which argument gives its value, or `None` for nil. `None` in all if such a call would raise.
    #[inline]
    pub fn sources(&self, positional: usize, keywords: &[Id]) -> Option<impl Iterator<Item = Option<usize>>> {
        let given = positional + keywords.len();
        let fits = if self.is_data { given == self.names.len() } else { given <= self.names.len() };
        let is_understood = match (positional, keywords) {
            (_, []) => self.keyword_init != Some(true),
            (0, _) => {
                self.keyword_init != Some(false)
                    && self.names.iter().filter(|name| keywords.contains(name)).count() == given
            }
            _ => false,
        };
        let source = move |(index, name)| {
            if index < positional { Some(index) } else { keywords.iter().position(|keyword| keyword == name) }
        };
        (fits && is_understood).then(|| self.names.iter().enumerate().map(source))
    }
}

/// Makes the record that this call would make, if that runs no Ruby code and cannot fail.
#[inline]
pub fn construct(method: Gc<Method>, receiver: Value, args: Args) -> Option<Value> {
    let (class, layout) = Layout::constructed_by(method, receiver)?;
    let keywords = match args.keywords {
        KeywordArgs::None => &[],
        KeywordArgs::Named(names) => names,
        KeywordArgs::Hash => return None,
    };
    let (shape, mut values) = (layout.shape?, Values::new());
    let sources = layout.sources(args.positional().len(), keywords)?;
    sources.for_each(|source| values.push(source.map(|index| args.values[index]).into()));
    let object = crate::object::allocate(class.id(), Shape::root(shape.capacity()));
    object.init_all_ivars(shape, &values).then(|| if layout.is_data { object.freeze() } else { object })
}
