//! What the interpreter learns about each instruction. Its caches are its profile.

use crate::{redefinition, tracing};
use std::cell::Cell;
use tancho_frontend::{Pc, Reg};
use tancho_vm::builtin::BuiltinEntry;
use tancho_vm::call::{CallSite, Plan};
use tancho_vm::object::{Shape, Slot};
use tancho_vm::{Attachment, ClassId, Code, Gc, Id, Marker, Method, Op, Trace, Value, class, short_bytes};

/// The bits of `Op::profile`.
pub mod seen {
    pub const INT_INT: u16 = 1;
    pub const FLOAT_FLOAT: u16 = 1 << 1;
    pub const FLOAT_INT: u16 = 1 << 2;
    pub const INT_FLOAT: u16 = 1 << 3;
    pub const NUMBERS: u16 = INT_INT | FLOAT_FLOAT | FLOAT_INT | INT_FLOAT;
    /// Operands of any other kind. The call site has the receivers' classes.
    pub const OTHER: u16 = 1 << 4;
    /// Two Fixnums gave something else, an array index was no Fixnum, or a hash lookup may run Ruby code.
    pub const UNUSUAL: u16 = 1 << 5;
    /// An array was indexed past its end.
    pub const PAST_END: u16 = 1 << 6;
    pub const NEGATIVE_INDEX: u16 = 1 << 7;
    /// Set by the instructions that have nothing else to tell.
    pub const REACHED: u16 = 1 << 8;
    /// Two Integers that are narrow, with a Bignum among them or as the result.
    pub const WIDE: u16 = 1 << 9;
    /// Any other case of `OTHER`.
    pub const BEYOND_WIDE: u16 = 1 << 10;
}

/// A call site, with the one target that its specialised handler expects. That reads only the first fields.
#[repr(C)]
pub struct Site {
    pub(crate) class: ClassId,
    pub(crate) version: u32,
    pub(crate) current_version: &'static Cell<u32>,
    pub(crate) callee: Callee,
    /// The register that each argument, or each parameter of arranged code, is taken from.
    pub(crate) sources: [u16; Site::MOST_SOURCES],
    pub(crate) method: Option<Gc<Method>>,
    pub general: CallSite,
    extras: Option<Box<Extras>>,
}

/// What only a few sites learn.
#[derive(Default)]
struct Extras {
    attributes: Vec<(Id, IvarSite)>,
    /// The first names that `send` was given. They are not kept alive.
    sent_names: Vec<Id>,
}

/// What the handler needs of the expected method.
pub(crate) enum Callee {
    None,
    /// Its parameters are `Site::sources`.
    Arranged(Gc<Code>),
    /// The binding makes an Array or a Hash, or is too long for that.
    Planned(Box<(Gc<Code>, Plan)>),
    Builtin(BuiltinEntry),
    /// Where an attribute is in objects of one layout.
    Reader {
        layout: u32,
        word: u16,
    },
}

impl Site {
    pub(crate) const MOST_SOURCES: usize = 8;
    const MOST_SENT_NAMES: usize = 4;
    /// In `sources`: a parameter that was not passed, and a block that was not. Neither is a register.
    pub(crate) const MISSING: u16 = Reg::LIMIT;
    pub(crate) const NO_BLOCK: u16 = Reg::LIMIT + 1;

    pub(crate) fn new(general: CallSite) -> Box<Site> {
        Box::new(Site {
            class: ClassId::INTERNAL,
            version: 0,
            current_version: class::name_version(general.name),
            callee: Callee::None,
            sources: Site::arguments_of(&general),
            method: None,
            general,
            extras: None,
        })
    }

    pub(crate) fn arguments_of(general: &CallSite) -> [u16; Site::MOST_SOURCES] {
        std::array::from_fn(|index| general.call.args.get(index).map_or(0, |register| register.0))
    }

    /// The layouts seen when the site reached an attribute for the variable `name`.
    #[inline]
    pub fn attribute(&mut self, name: Id) -> &mut IvarSite {
        let attributes = &mut self.extras.get_or_insert_default().attributes;
        let index = attributes.iter().position(|attribute| attribute.0 == name).unwrap_or_else(|| {
            attributes.reserve_exact(1);
            attributes.push((name, IvarSite::default()));
            attributes.len() - 1
        });
        &mut attributes[index].1
    }

    pub(crate) fn note_sent_name(&mut self, name: Id) {
        let names = &mut self.extras.get_or_insert_default().sent_names;
        if names.len() <= Site::MOST_SENT_NAMES && !names.contains(&name) {
            names.push(name);
        }
    }

    /// The names that `send` has been given here, if they are few. Any of them may have been freed.
    pub fn sent_names(&self) -> &[Id] {
        let names = self.extras.as_ref().map(|extras| &extras.sent_names[..]);
        names.filter(|names| names.len() <= Site::MOST_SENT_NAMES).unwrap_or_default()
    }

    /// Whether it has no expected method, or one that may have changed.
    #[inline(always)]
    pub(crate) fn is_stale(&self) -> bool {
        self.method.is_none() || self.version != self.current_version.get()
    }

    #[inline(always)]
    pub(crate) fn expects(&self, receiver: Value) -> bool {
        receiver.class_id() == self.class && self.version == self.current_version.get()
    }
}

/// How objects of one layout are read or written.
#[derive(Clone, Copy)]
pub struct IvarAccess {
    pub layout: u32,
    /// Absent when a read finds no such variable.
    pub slot: Option<Slot>,
    /// The layout after a write.
    pub next_layout: u32,
}

impl IvarAccess {
    /// `None` if the access takes more than a load, or a store and a new layout.
    pub fn new(layout: u32, name: Id, writes: bool) -> Option<IvarAccess> {
        let shape = Shape::of_layout(layout).filter(|shape| !shape.is_overflowing())?;
        let slot = shape.slot_of(name);
        if writes && shape.layout() != layout {
            None
        } else if slot.is_some() || !writes {
            Some(IvarAccess { layout, slot, next_layout: layout })
        } else {
            let next = shape.with(name).filter(|next| next.count() <= next.capacity())?;
            Some(IvarAccess { layout, slot: next.slot_of(name), next_layout: next.layout() })
        }
    }
}

#[derive(Default)]
pub struct IvarSite {
    pub accesses: smallvec::SmallVec<[IvarAccess; 2]>,
    /// It has seen too many layouts, or an access that `IvarAccess` cannot describe.
    pub is_general: bool,
}

impl IvarSite {
    const WAYS: usize = 6;

    #[inline]
    pub(crate) fn access(&mut self, object: Value, name: Id, writes: bool) -> Option<IvarAccess> {
        let layout = object.header().map_or(u32::MAX, |header| header.layout());
        self.accesses.iter().find(|access| access.layout == layout).copied().or_else(|| {
            let access =
                (self.accesses.len() < IvarSite::WAYS).then(|| IvarAccess::new(layout, name, writes)).flatten();
            self.accesses.extend(access);
            self.is_general |= access.is_none();
            access
        })
    }
}

pub struct ConstantSite {
    pub(crate) value: Value,
    /// The module of `scope::Name`.
    pub scope: ClassId,
    pub(crate) version: u32,
    pub(crate) current_version: &'static Cell<u32>,
}

pub struct SwitchTable {
    /// Fixnum and Symbol keys, sorted by their bits.
    pub immediates: Box<[(u64, Pc)]>,
    pub strings: Box<[(Box<[u8]>, Pc)]>,
    pub otherwise: Pc,
}

pub(crate) enum Cache {
    None,
    Call(Box<Site>),
    Ivar(Box<IvarSite>),
    Constant(Box<ConstantSite>),
    Switch(Box<SwitchTable>),
}

/// The threaded form of one `Code`.
pub struct Threaded {
    pub(crate) code: Gc<Code>,
    pub(crate) ops: Box<[Op]>,
    pub(crate) caches: Box<[Cache]>,
    pub(crate) tracing: tracing::Tracing,
}

impl Threaded {
    /// Threads the code if it has not run yet.
    #[inline]
    pub fn of(code: Gc<Code>) -> &'static mut Threaded {
        if code.threaded.is_none() {
            crate::threading::thread(code);
        }
        // SAFETY: only `thread` fills the field, and caches hold nothing that needs a write barrier.
        unsafe { &mut *(&raw const **code.threaded.as_ref().unwrap_unchecked() as *mut Threaded) }
    }

    pub fn seen(&self, pc: Pc) -> u16 {
        self.ops[pc as usize].profile
    }

    /// The site of a call or operator, made on demand.
    #[inline]
    pub fn site(&mut self, pc: Pc) -> &mut Site {
        let cache = &mut self.caches[pc as usize];
        if let Cache::None = cache {
            *cache = Cache::Call(crate::threading::new_site(self.code, pc));
        }
        if let Cache::Call(site) = cache { site } else { unreachable!("a call instruction") }
    }

    #[inline]
    pub fn ivar_site(&mut self, pc: Pc) -> &mut IvarSite {
        let cache = &mut self.caches[pc as usize];
        if let Cache::None = cache {
            *cache = Cache::Ivar(Box::default());
        }
        if let Cache::Ivar(site) = cache { site } else { unreachable!("an instance variable instruction") }
    }

    pub fn constant_site(&self, pc: Pc) -> Option<&ConstantSite> {
        if let Cache::Constant(site) = &self.caches[pc as usize] { Some(site) } else { None }
    }

    pub fn switch_table(&mut self, pc: Pc) -> &SwitchTable {
        let cache = &mut self.caches[pc as usize];
        if let Cache::None = cache {
            *cache = Cache::Switch(crate::threading::new_switch_table(&self.code.iseq.insns[pc as usize]));
        }
        if let Cache::Switch(table) = cache { table } else { unreachable!("a switch instruction") }
    }
}

impl SwitchTable {
    /// Where `value` goes, if the table can tell. `===` of Integer, Symbol and String must be the core's.
    #[inline]
    pub fn target(&self, value: Value) -> Option<Pc> {
        let found = if let Some(text) = value.cast::<tancho_vm::Str>() {
            let comparable = value.class_id() == class::STRING && text.encoding().is_ascii_compatible();
            comparable.then(|| {
                self.strings.iter().find(|(key, _)| short_bytes::equal(key, text.bytes())).map(|&(_, target)| target)
            })?
        } else {
            let index = self.immediates.binary_search_by_key(&value.bits(), |&(key, _)| key);
            (!value.is_heap() && !value.is_flonum()).then(|| index.ok().map(|index| self.immediates[index].1))?
        };
        Some(found.unwrap_or(self.otherwise))
    }
}

impl Attachment for Threaded {}

impl Trace for Threaded {
    fn trace(&self, _: &mut Marker) {}
}

impl Drop for Threaded {
    fn drop(&mut self) {
        redefinition::forget(self);
        tracing::forget(self);
    }
}
