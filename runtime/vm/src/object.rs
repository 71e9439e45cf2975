//! Instance variables: inline and found by shape in plain objects. Any other object keeps them in a plain one.
//!
//! An object that outgrows its cell turns its last slot into a pointer to a buffer.

use crate::heap::{self, Header, Kind};
use crate::{ClassId, Id, IdKind, Marker, R, Value, vm};
use foldhash::HashMap;
use std::mem::MaybeUninit;

/// An object with more variables than this, or of a more varied kind, keeps the rest in the side table.
const MOST_SHAPED_IVARS: usize = 512;
const MOST_TRANSITIONS: usize = 512;
const MOST_SHAPES: usize = 1 << 18;
pub const MOST_INLINE_SLOTS: usize = 255;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Shape(u32);

/// Where a variable is, in words: from the header, or in the buffer that the word at `link` points to.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Slot {
    Inline(u16),
    Spilled { link: u16, index: u16 },
}

struct ShapeData {
    parent: Shape,
    name: Option<Id>,
    count: u16,
    capacity: u16,
    transitions: u16,
}

const RECENT_WAYS: usize = 4096;
/// A shape with a name, or zero; and what that gives.
type Recent<T> = (u64, MaybeUninit<T>);

/// Its pages are not touched until they are needed.
fn no_recent<T>() -> Box<[Recent<T>; RECENT_WAYS]> {
    // SAFETY: all zeros is an empty entry.
    unsafe { Box::new_zeroed().assume_init() }
}

#[inline(always)]
fn recall<T: Copy>(recent: &mut [Recent<T>; RECENT_WAYS], shape: Shape, name: Id, find: impl FnOnce() -> T) -> T {
    let key = u64::from(shape.0) << u32::BITS | u64::from(name.bits());
    let way = (shape.0 as usize * 37 + name.index()) % RECENT_WAYS;
    if recent[way].0 != key {
        recent[way] = (key, MaybeUninit::new(find()));
    }
    // SAFETY: an entry with a key has been written.
    unsafe { recent[way].1.assume_init() }
}

pub(crate) struct Shapes {
    all: Vec<ShapeData>,
    transitions: HashMap<(Shape, Id), Shape>,
    /// Shapes never change, so nothing here goes stale.
    recent: Box<[Recent<Option<Slot>>; RECENT_WAYS]>,
    recent_transitions: Box<[Recent<Option<Shape>>; RECENT_WAYS]>,
}

impl Shapes {
    /// Shape `n` is the empty one with `n` slots.
    pub fn new() -> Shapes {
        let root = |capacity| ShapeData { parent: Shape(0), name: None, count: 0, capacity, transitions: 0 };
        Shapes {
            all: (0..=MOST_INLINE_SLOTS as u16).map(root).collect(),
            transitions: HashMap::default(),
            recent: no_recent(),
            recent_transitions: no_recent(),
        }
    }
}

impl Shape {
    /// The empty shape with room for at least `ivars`.
    pub fn root(ivars: usize) -> Shape {
        let size = heap::SIZES[heap::size_class((ivars.clamp(1, MOST_INLINE_SLOTS) + 1) * size_of::<Value>())];
        Shape((size / size_of::<Value>() - 1) as u32)
    }

    /// The shape in a `Header::layout`, if that is a plain object's.
    #[inline(always)]
    pub fn of_layout(layout: u32) -> Option<Shape> {
        (layout & Header::KIND_MASK == (Kind::Object as u32) << Header::KIND_SHIFT)
            .then_some(Shape(layout >> Header::SHAPE_SHIFT))
    }

    /// The `Header::layout` of an object of this shape that is not frozen.
    #[inline(always)]
    pub fn layout(self) -> u32 {
        self.0 << Header::SHAPE_SHIFT | (Kind::Object as u32) << Header::KIND_SHIFT
    }

    #[inline(always)]
    fn data(self) -> &'static ShapeData {
        &vm().shapes.all[self.0 as usize]
    }

    #[inline]
    pub fn count(self) -> usize {
        self.data().count as usize
    }

    #[inline]
    pub fn capacity(self) -> usize {
        self.data().capacity as usize
    }

    fn lineage(self) -> impl Iterator<Item = (usize, Id)> {
        let shapes = std::iter::successors(Some(self), |shape| Some(shape.data().parent));
        shapes.map_while(|shape| shape.data().name.map(|name| (shape.count() - 1, name)))
    }

    pub fn slot_at(self, index: usize) -> Slot {
        let capacity = self.capacity();
        if self.count() <= capacity || index + 1 < capacity {
            Slot::Inline(index as u16 + 1)
        } else {
            Slot::Spilled { link: capacity as u16, index: (index + 1 - capacity) as u16 }
        }
    }

    #[inline]
    pub fn slot_of(self, name: Id) -> Option<Slot> {
        recall(&mut vm().shapes.recent, self, name, || self.search(name))
    }

    #[inline(never)]
    fn search(self, name: Id) -> Option<Slot> {
        self.lineage().find(|&(_, candidate)| candidate == name).map(|(index, _)| self.slot_at(index))
    }

    /// Whether objects of this shape may keep further variables in the side table.
    pub fn is_overflowing(self) -> bool {
        self.data().name.is_some_and(|name| name == crate::id!("%overflow"))
    }

    /// The shape after adding `name`, unless there would be too many.
    #[inline]
    pub fn with(self, name: Id) -> Option<Shape> {
        recall(&mut vm().shapes.recent_transitions, self, name, || self.transition(name))
    }

    #[inline(never)]
    fn transition(self, name: Id) -> Option<Shape> {
        let shapes = &mut vm().shapes;
        if let Some(&next) = shapes.transitions.get(&(self, name)) {
            return Some(next);
        }
        let varied = self.count() > 0 && self.data().transitions as usize >= MOST_TRANSITIONS;
        let is_full = varied || self.count() >= MOST_SHAPED_IVARS || shapes.all.len() >= MOST_SHAPES;
        if self.is_overflowing() || (is_full && name != crate::id!("%overflow")) {
            return None;
        }
        let next = Shape(shapes.all.len() as u32);
        let data = &mut shapes.all[self.0 as usize];
        data.transitions = data.transitions.saturating_add(1);
        let data = ShapeData {
            parent: self,
            name: Some(name.pin()),
            count: data.count + 1,
            capacity: data.capacity,
            transitions: 0,
        };
        shapes.all.push(data);
        shapes.transitions.insert((self, name), next);
        Some(next)
    }
}

impl Slot {
    /// # Safety
    /// `object` must have the shape that this slot came from.
    #[inline(always)]
    pub unsafe fn address(self, object: Value) -> *mut Value {
        let words = object.bits() as *mut Value;
        // SAFETY: the caller's promise.
        unsafe {
            match self {
                Slot::Inline(word) => words.add(word as usize),
                Slot::Spilled { link, index } => (*words.add(link as usize).cast::<*mut Value>()).add(index as usize),
            }
        }
    }
}

/// A plain object of an empty shape.
#[inline(always)]
pub fn allocate(class: ClassId, shape: Shape) -> Value {
    let cell = heap::allocate((shape.0 as usize + 1) * size_of::<Value>()).0;
    // SAFETY: the cell is fresh, and slots beyond the shape's count are never read.
    unsafe {
        cell.cast().write(Header::new(Kind::Object, shape.0 << Header::SHAPE_SHIFT, class));
        Value::from_bits(cell.as_ptr() as u64)
    }
}

/// Gives `object` a new `Header::layout`.
///
/// # Safety
/// Every slot of the new shape must be initialised.
#[inline(always)]
pub unsafe fn set_layout(object: Value, layout: u32) {
    // SAFETY: the caller passes a heap object.
    unsafe { object.header().unwrap_unchecked() }.replace(!Header::BOOKKEEPING, layout);
}

#[inline(always)]
pub(crate) fn trace(object: Value, marker: &mut Marker) {
    let Some(shape) = object.shape() else { return };
    let (count, capacity) = (shape.count(), shape.capacity());
    // SAFETY: the shape says which slots are initialised.
    unsafe {
        let slots = (object.bits() as *const Value).add(1);
        if count <= capacity {
            return marker.mark_all(std::slice::from_raw_parts(slots, count));
        }
        let spilled = *slots.add(capacity - 1).cast::<*const Value>();
        marker.mark_all(std::slice::from_raw_parts(slots, capacity - 1));
        marker.mark_buffer(spilled);
        marker.mark_all(std::slice::from_raw_parts(spilled, count + 1 - capacity));
    }
}

#[inline]
fn add_slot(object: Value, shape: Shape, next: Shape, value: Value) {
    let (count, capacity) = (shape.count(), shape.capacity());
    let frozen = if object.is_frozen() { Header::FROZEN } else { 0 };
    // SAFETY: a buffer has room for the next power of two of its items, and the new slot is written first.
    unsafe {
        if let Some(spilled) = (count + 1).checked_sub(capacity).filter(|spilled| spilled.is_power_of_two()) {
            let buffer = heap::allocate_buffer::<Value>(Kind::Values, spilled * 2).0;
            buffer.copy_from_nonoverlapping(shape.slot_at(capacity - 1).address(object), spilled);
            *Slot::Inline(capacity as u16).address(object).cast() = buffer;
            if object.class_id() != ClassId::INTERNAL {
                object.class().expect_ivars(count + 1);
            }
        }
        *next.slot_at(count).address(object) = value;
        set_layout(object, next.layout() | frozen);
    }
}

impl Value {
    #[inline(always)]
    pub fn shape(self) -> Option<Shape> {
        Shape::of_layout(self.header()?.layout())
    }

    #[inline]
    pub fn find_ivar(self, name: Id) -> Option<Value> {
        let object = if self.shape().is_some() { self } else { self.ivar_holder()? };
        match object.shape()?.slot_of(name) {
            // SAFETY: the slot is from this object's shape.
            Some(slot) => Some(unsafe { *slot.address(object) }),
            None => object.overflow()?.get(&name).copied(),
        }
    }

    /// The variable at `index` of `shape`, if that is this object's shape.
    #[inline]
    pub fn ivar_at(self, shape: Shape, index: usize) -> Option<Value> {
        // SAFETY: the slot is from this object's shape.
        (self.shape() == Some(shape) && index < shape.count()).then(|| unsafe { *shape.slot_at(index).address(self) })
    }

    /// Gives an object without variables all those of `shape`, nil past the end of `values`, if they fit inline.
    #[inline]
    pub fn init_all_ivars(self, shape: Shape, values: &[Value]) -> bool {
        let is_blank = self.shape() == Some(Shape(shape.capacity() as u32)) && !self.is_frozen();
        let fits = is_blank && shape.count() <= shape.capacity();
        if fits {
            // SAFETY: the cell has room for the slots of `shape`, which are all written first.
            unsafe {
                for index in 0..shape.count() {
                    *Slot::Inline(index as u16 + 1).address(self) = values.get(index).copied().unwrap_or_default();
                }
                set_layout(self, shape.layout());
            }
            self.write_barrier();
        }
        fits
    }

    /// Nil if it is not set.
    pub fn ivar(self, name: Id) -> Value {
        self.find_ivar(name).unwrap_or(Value::NIL)
    }

    pub fn set_ivar(self, name: Id, value: impl Into<Value>) -> R<()> {
        self.check_frozen()?;
        crate::isolation::check_ivar_write(self, name)?;
        self.init_ivar(name, value.into());
        Ok(())
    }

    /// `set_ivar` without the frozen check. It does nothing to an immediate.
    pub fn init_ivar(self, name: Id, value: Value) {
        let Some(shape) = self.shape() else { return self.init_held_ivar(name, value) };
        if let Some(slot) = shape.slot_of(name) {
            // SAFETY: the slot is from this object's shape.
            unsafe { *slot.address(self) = value };
        } else if let Some(next) = shape.with(name) {
            add_slot(self, shape, next, value);
        } else {
            shape.with(crate::id!("%overflow")).into_iter().for_each(|next| add_slot(self, shape, next, Value::NIL));
            self.make_overflow().insert(name.pin(), value);
        }
        self.write_barrier();
    }

    fn init_held_ivar(self, name: Id, value: Value) {
        if !self.is_heap() {
            return;
        }
        let holder = self.ivar_holder().unwrap_or_else(|| self.make_ivar_holder());
        let before = holder.shape();
        holder.init_ivar(name, value);
        if let Some(module) = self.cast::<crate::Module>().filter(|_| holder.shape() != before) {
            module.report(crate::class::Change::Structure);
        }
    }

    /// Every variable in the order of its first assignment, hidden ones included.
    pub fn all_ivar_names(self) -> Vec<Id> {
        if self.shape().is_none() {
            return self.ivar_holder().map(Value::all_ivar_names).unwrap_or_default();
        }
        let shaped = self.shape().into_iter().flat_map(Shape::lineage).map(|(_, name)| name);
        let mut names: Vec<Id> = shaped.filter(|&name| name != crate::id!("%overflow")).collect();
        names.reverse();
        names.extend(self.overflow().into_iter().flat_map(|table| table.keys().copied()));
        names
    }

    /// What `instance_variables` answers.
    pub fn ivar_names(self) -> Vec<Id> {
        let mut names = self.all_ivar_names();
        names.retain(|name| name.kind() == IdKind::InstanceVariable);
        names
    }

    /// Leaves the frozen check to the caller.
    pub fn remove_ivar(self, name: Id) -> Option<Value> {
        let Some(shape) = self.shape() else {
            let removed = self.ivar_holder()?.remove_ivar(name);
            self.cast::<crate::Module>().into_iter().for_each(|module| module.report(crate::class::Change::Structure));
            return removed;
        };
        if shape.slot_of(name).is_none() {
            return self.overflow()?.shift_remove(&name);
        } else if !shape.is_overflowing() {
            return self.remove_shaped_ivar(shape, name);
        }
        let names = self.all_ivar_names();
        let values: crate::Array = names.iter().map(|&name| self.ivar(name)).collect();
        let removed = self.ivar(name);
        self.overflow().into_iter().for_each(|table| table.clear());
        // SAFETY: an empty shape has no slots.
        unsafe {
            set_layout(self, Shape(shape.capacity() as u32).layout() | (self.header()?.layout() & Header::FROZEN))
        };
        names
            .iter()
            .zip(values.iter())
            .filter(|&(&kept, _)| kept != name)
            .for_each(|(&kept, value)| self.init_ivar(kept, value));
        Some(removed)
    }

    /// Goes back to the shape before `name`, and adds the later variables again.
    fn remove_shaped_ivar(self, shape: Shape, name: Id) -> Option<Value> {
        let (mut later, mut before) = (crate::Values::new(), shape);
        for (index, known) in shape.lineage() {
            later.extend(&[known.into(), self.ivar_at(shape, index)?]);
            before = before.data().parent;
            if known == name {
                break;
            }
        }
        // SAFETY: the earlier shape has the same slots, but that its last one may have been spilled.
        unsafe {
            if let Some(last) = before.count().checked_sub(1) {
                *before.slot_at(last).address(self) = *shape.slot_at(last).address(self);
            }
            set_layout(self, before.layout() | (self.header()?.layout() & Header::FROZEN));
        }
        let (&[_, removed], others) = later.as_chunks().0.split_last()?;
        for &[name, value] in others.iter().rev() {
            self.init_ivar(name.as_symbol()?, value);
        }
        Some(removed)
    }

    /// Copies every variable of `source`, hidden ones too, as `dup` does.
    pub fn copy_ivars_from(self, source: Value) {
        if let (Some(ours), Some(theirs)) = (self.shape(), source.shape())
            && ours.count() == 0
            && ours.capacity() == theirs.capacity()
            && theirs.count() <= theirs.capacity()
            && !theirs.is_overflowing()
        {
            // SAFETY: both cells have room for the inline slots of `theirs`.
            unsafe {
                Slot::Inline(1).address(self).copy_from(Slot::Inline(1).address(source), theirs.count());
                set_layout(self, theirs.layout());
            }
            return self.write_barrier();
        }
        source.all_ivar_names().into_iter().for_each(|name| self.init_ivar(name, source.ivar(name)));
    }
}
