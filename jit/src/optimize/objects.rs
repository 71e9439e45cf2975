//! Making objects. Each starts out virtual, and is allocated only if an earlier walk saw it escape.

use super::Builder;
use super::memory::{Alias, Field};
use super::tables::{ObjectKind, VirtualObject};
use crate::ir::{IntOp, Op, Repr, Type, Val, Width};
use crate::runtime::{self, helper};
use crate::unit::Assumption;
use std::mem::offset_of;
use tancho_frontend::Reg;
use tancho_vm::heap::{self, Header, Kind};
use tancho_vm::object::Shape;
use tancho_vm::proc::ProcCell;
use tancho_vm::sequence::Sequence;
use tancho_vm::{Array, ClassId, Code, Env, EnvCell, Gc, Proc, Str, Value, class};

const WORD: usize = size_of::<Value>();

pub const PROC_CODE: Field = Field::raw(Alias::Other, offset_of!(ProcCell, code), Width::Word, Type::WORD);
pub const PROC_ENV: Field = Field::value(Alias::Other, offset_of!(ProcCell, env), Type::OBJECT);
pub const PROC_SELF: Field = Field::value(Alias::Other, offset_of!(ProcCell, self_value), Type::VALUE);

/// A Proc whose code the graph knows.
#[derive(Clone, Copy)]
pub struct KnownProc {
    pub code: Gc<Code>,
    pub env: Val,
    pub this: Val,
    pub lambda: bool,
}

pub fn local_field(code: Gc<Code>, slot: Reg) -> Field {
    Field::value(
        Alias::Local(code.value().bits(), slot.0),
        size_of::<EnvCell>() + slot.index() * WORD,
        Type::VALUE_OR_SENTINEL,
    )
}

pub fn ivar_field(word: u16) -> Field {
    Field::value(Alias::Ivar(word), word as usize * WORD, Type::VALUE)
}

impl Builder<'_> {
    pub fn mark_escaping(&mut self, site: u64) {
        self.plan.has_changed |= self.plan.escaping.insert(site);
        self.plan.joined.remove(&site).into_iter().flatten().for_each(|site| self.mark_escaping(site));
    }

    /// Notes that a virtual object must be allocated, and gives a stand-in for the rest of this walk.
    pub fn escape(&mut self, value: Val) -> Val {
        let mut pending = vec![value];
        while let Some(next) = pending.pop() {
            if let Some(object) = self.state.object(next).filter(|object| !self.plan.escaping.contains(&object.site)) {
                pending.extend(&object.fields);
                self.mark_escaping(object.site);
            }
        }
        self.plan.has_changed = true;
        self.add_node(Op::Phi, &[], Repr::Tagged, self.node(value).ty)
    }

    /// The type of an instance of exactly `class`, which includes the class if no instance has changed its own.
    pub fn instance_type(&mut self, class: ClassId) -> Type {
        if class.data().has_singleton_instances && !class.is_singleton() {
            return Type::OBJECT;
        }
        self.assume(Assumption::NoSingletons(class));
        Type::instance(class)
    }

    /// A virtual object, unless the one made here is known to escape.
    pub fn new_virtual(&mut self, kind: ObjectKind, fields: &[Val], ty: Type) -> Option<Val> {
        let salt = match kind {
            ObjectKind::Env { code, .. } => code.value().bits(),
            ObjectKind::Plain { class, .. } => class.value().bits(),
            ObjectKind::Proc { .. } => 1,
            ObjectKind::Array => 2,
            ObjectKind::String { .. } => 3,
            ObjectKind::Unwind { .. } => 4,
            ObjectKind::Hash => 5,
        };
        let site = self.place_key().wrapping_add(salt);
        let is_watched = matches!(kind, ObjectKind::Env { code, .. } if super::scopes::is_open(code));
        (!is_watched && self.state.objects.admits(fields.len()) && !self.plan.escaping.contains(&site)).then(|| {
            let id = self.add_node(Op::Virtual, &[], Repr::Tagged, ty);
            self.state.objects.insert(VirtualObject { id, site, kind, fields: fields.to_vec() });
            id
        })
    }

    pub fn new_object(&mut self, kind: ObjectKind, fields: &[Val]) -> Val {
        let ty = kind.class().map_or(Type::OBJECT, |class| self.instance_type(class));
        if let Some(object) = self.new_virtual(kind, fields, ty) {
            return object;
        }
        // Boxing may collect, so it is done before there is a cell to fill.
        let tagged = self.all_tagged(fields);
        match kind {
            ObjectKind::Env { code, .. } => self.allocate_env(code, fields, &tagged),
            ObjectKind::Proc { code, lambda } => {
                self.allocate_proc(KnownProc { code, env: tagged[0], this: tagged[1], lambda }, ty)
            }
            ObjectKind::Array => self.allocate_array(&tagged, ty),
            ObjectKind::Hash => self.allocate_hash(&tagged, ty),
            ObjectKind::String { template, chilled } => self.allocate_string(template, chilled, ty),
            ObjectKind::Unwind { .. } => unreachable!("a reason for unwinding is only ever virtual"),
            ObjectKind::Plain { class, layout } => self.allocate_plain(class, layout, &tagged, ty),
        }
    }

    /// A cell, and its real size.
    pub fn allocate(&mut self, bytes: usize, header: Header, ty: Type) -> (Val, usize) {
        let class = heap::size_class(bytes);
        let cell = self.emit(Op::Allocate(class as u8), &[], Repr::Tagged, ty);
        let word = self.labelled(header.word(), "header");
        self.initialise(cell, Field::HEADER, word);
        self.state.newest = Some(cell);
        let (layout, class_id) = (self.layout_word(header.layout()), self.class_word(header.class_id()));
        self.remember(cell, Alias::Layout, layout);
        if ty.class.is_none() {
            self.remember(cell, Alias::Class, class_id);
        }
        (cell, heap::SIZES[class])
    }

    fn allocate_env(&mut self, code: Gc<Code>, fields: &[Val], tagged: &[Val]) -> Val {
        let bytes = size_of::<EnvCell>() + code.register_count as usize * WORD;
        let code_address = self.internal(code, "code");
        if bytes > heap::SIZES[heap::SIZES.len() - 1] {
            let values = self.pack(tagged);
            return self.call_leaf(helper!(runtime::new_env), &[code_address, values], Type::OBJECT);
        }
        let (env, _) = self.allocate(bytes, Header::new(Kind::Env, 0, ClassId::INTERNAL), Type::OBJECT);
        let none = self.word(0);
        self.initialise(env, Field::word(offset_of!(EnvCell, code) / WORD, Type::WORD), code_address);
        self.initialise(env, Field::word(offset_of!(EnvCell, variables) / WORD, Type::WORD), none);
        for (slot, (&value, &tagged)) in (0..).map(Reg).zip(fields.iter().zip(tagged)) {
            let field = local_field(code, slot);
            self.initialise(env, field, tagged);
            if slot >= Reg::FIRST_LOCAL {
                self.remember(env, field.alias, if self.node(value).op == Op::Virtual { tagged } else { value });
            } else {
                self.number(Op::Load(field.width, field.offset), &[env], tagged);
            }
        }
        env
    }

    fn allocate_proc(&mut self, parts: KnownProc, ty: Type) -> Val {
        let (block, _) = self.allocate(size_of::<ProcCell>(), Proc::header_for(parts.lambda), ty);
        let (code, none) = (self.internal(parts.code, "code"), self.word(0));
        let definee = Field::word(offset_of!(ProcCell, definee) / WORD, Type::WORD);
        for (field, value) in [(PROC_CODE, code), (PROC_ENV, parts.env), (PROC_SELF, parts.this), (definee, none)] {
            self.initialise(block, field, value);
        }
        self.made_procs.insert(block, parts);
        block
    }

    pub fn allocate_array(&mut self, items: &[Val], ty: Type) -> Val {
        type Cell = Sequence<Value>;
        let len = self.word(items.len() as i64);
        if items.len() > Cell::MOST_EMBEDDED {
            let items = self.pack(items);
            return self.call_leaf(helper!(runtime::new_array), &[items, len], ty);
        }
        let wanted = if items.is_empty() { Array::EMPTY_CAPACITY } else { items.len() };
        let (array, size) = self.allocate(size_of::<Cell>() + wanted * WORD, Array::header_for(class::ARRAY), ty);
        self.initialise_sequence(array, items.len(), (size - size_of::<Cell>()) / WORD);
        for (index, &item) in items.iter().enumerate() {
            self.initialise(array, Field::word(size_of::<Cell>() / WORD + index, Type::VALUE), item);
        }
        array
    }

    fn allocate_string(&mut self, template: Str, chilled: bool, ty: Type) -> Val {
        const LONGEST_INLINE: usize = 6 * WORD;
        if template.len() > LONGEST_INLINE {
            let operands = [self.constant(template), self.constant(chilled)];
            return self.call_leaf(helper!(runtime::new_string), &operands, ty);
        }
        let (fields, kept) = (size_of::<Sequence<u8>>(), Str::ENCODING_MASK | Str::CODE_RANGE_MASK);
        let flags = template.header().map_or(0, Header::flags) & kept | if chilled { Str::CHILLED } else { 0 };
        let (string, size) =
            self.allocate(fields + template.len().max(WORD), Header::new(Kind::String, flags, class::STRING), ty);
        self.initialise_sequence(string, template.len(), size - fields);
        for (index, bytes) in template.bytes().chunks(WORD).enumerate() {
            let word = self.word(i64::from_ne_bytes(std::array::from_fn(|at| bytes.get(at).copied().unwrap_or(0))));
            self.initialise(string, Field::word(fields / WORD + index, Type::WORD), word);
        }
        // Appending changes the code range, and nothing here would notice.
        self.state.memory.forget_if(|address, _| address.base == string && address.alias == Alias::Layout);
        string
    }

    /// Fills the fields of an array or string whose items are embedded.
    pub fn initialise_sequence(&mut self, sequence: Val, len: usize, capacity: usize) {
        let start = self.bits(IntOp::Add, sequence, size_of::<Sequence<Value>>() as i64);
        const _: () = assert!(Field::CAPACITY.offset == Field::LENGTH.offset + 4 && cfg!(target_endian = "little"));
        let (len, both) = (self.word(len as i64), self.word((capacity << u32::BITS | len) as i64));
        self.initialise(sequence, Field::START, start);
        self.initialise(sequence, Field { width: Width::Word, ..Field::LENGTH }, both);
        self.remember(sequence, Alias::Length, len);
    }

    /// What a method that only reads a String, and does not keep it, may be given in place of `string`.
    pub fn fixed_text(&self, string: Val) -> Option<Str> {
        match self.state.object(string).map(|object| object.kind) {
            Some(ObjectKind::String { template, .. }) => Some(template),
            _ => {
                self.known_value(string).filter(|value| value.is_frozen() && value.class_id() == class::STRING)?.cast()
            }
        }
    }

    pub fn for_reading(&mut self, value: Val) -> Val {
        self.fixed_text(value).map_or(value, |text| self.constant(text))
    }

    fn allocate_plain(&mut self, class: ClassId, layout: u32, slots: &[Val], ty: Type) -> Val {
        let capacity = Shape::of_layout(layout).map_or(0, Shape::capacity);
        let (object, _) = self.allocate((1 + capacity) * WORD, Header::new(Kind::Object, layout, class), ty);
        for (word, &value) in (1..).zip(slots) {
            self.initialise(object, ivar_field(word), value);
            self.remember(object, Alias::Ivar(word), value);
        }
        object
    }

    pub fn finish_env(&mut self, env: Val) {
        match self.state.object_mut(env) {
            Some(VirtualObject { kind: ObjectKind::Env { finished, .. }, .. }) => *finished = true,
            _ => {
                let flag = self.word((Env::FINISHED >> 16) as i64);
                self.initialise(env, Field::raw(Alias::Other, 2, Width::Byte, Type::WORD), flag);
                self.state.checkpoint = None;
            }
        }
    }

    pub fn known_proc(&self, block: Val) -> Option<KnownProc> {
        match self.state.object(block) {
            Some(VirtualObject { kind: ObjectKind::Proc { code, lambda }, fields, .. }) => {
                Some(KnownProc { code: *code, env: fields[0], this: fields[1], lambda: *lambda })
            }
            _ => self.made_procs.get(&block).copied(),
        }
    }

    /// Lets `known_proc` see into a constant.
    pub fn inspect_constant_proc(&mut self, block: Val) {
        if let Some(constant) = self.known_value(block).and_then(Value::cast::<Proc>)
            && let Some((code, env)) = constant.code().zip(constant.env())
        {
            let parts = KnownProc {
                code,
                env: self.constant(env),
                this: self.constant(constant.self_value()),
                lambda: constant.is_lambda(),
            };
            self.built.graph.labels.insert(parts.env, "environment".into());
            self.made_procs.insert(block, parts);
        }
    }

    pub fn is_lambda(&mut self, block: Val) -> Val {
        match self.known_proc(block) {
            Some(block) => self.truth(block.lambda),
            None => {
                let is_plain = self.lacks_flags(block, Proc::LAMBDA);
                self.not(is_plain)
            }
        }
    }

    /// The items of a virtual array.
    pub fn virtual_items(&self, array: Val) -> Option<Vec<Val>> {
        self.state.object(array).filter(|object| object.kind == ObjectKind::Array).map(|object| object.fields.clone())
    }
}
