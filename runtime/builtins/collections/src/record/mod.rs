//! What Struct and Data share. An instance is a plain object with one hidden variable for each member.

mod data;
mod structure;

use crate::recursion;
use tancho_vm::builtin::FromValue;
use tancho_vm::record::Layout;
use tancho_vm::{
    Array, Block, Body, Gc, Hash, Id, IdKind, Module, R, Str, Value, Visibility, bail, class, guard_recursion, id,
    primitive, ruby, send,
};

/// Gives `class` its members, their readers and the class methods that both kinds have.
fn install_members(class: Module, names: Vec<Id>, keyword_init: Option<bool>) -> R<Gc<Layout>> {
    if let Some(index) = (0..names.len()).find(|&index| names[..index].contains(&names[index])) {
        bail!(ARGUMENT_ERROR, "duplicate member: {}", names[index]);
    }
    let layout = Layout::attach(class, names, keyword_init);
    for (&name, &variable) in layout.names.iter().zip(&layout.variables) {
        class.define_entry(class.new_entry(name, Body::Reader(variable), Visibility::Public));
    }
    add_class_method(class, id!("members"), id!("record_members"));
    add_class_method(class, id!("inspect"), id!("record_inspect"));
    Ok(layout)
}

#[inline]
fn layout_of(class: Module) -> R<Gc<Layout>> {
    Layout::of(class).ok_or_else(|| tancho_vm::error!(TYPE_ERROR, "uninitialized struct"))
}

#[ruby("Primitive#record_inspect")]
fn inspect_class(class: Module) -> R<String> {
    Ok(format!("{class}{}", if layout_of(class)?.keyword_init == Some(true) { "(keyword_init: true)" } else { "" }))
}

/// Makes a builtin that is declared as an instance method of Primitive a singleton method of `class`.
fn add_class_method(class: Module, name: Id, declared: Id) {
    class.metaclass().define(name, class::PRIMITIVE.methods()[&declared].body, Visibility::Public);
}

/// Tells the superclass of the new class, and runs the block as its body.
fn finish_class(class: Module, superclass: Module, block: Block) -> R<Module> {
    send(superclass, id!("inherited"), &[class.value()])?;
    if block.is_some() {
        tancho_vm::send_with(class.value(), id!("module_eval").closed(), tancho_vm::Args::new(&[]).with_block(block))?;
    }
    Ok(class)
}

/// An instance of a Struct or Data class.
#[derive(Clone, Copy)]
struct Record {
    object: Value,
    layout: Gc<Layout>,
}

impl FromValue for Record {
    #[inline]
    fn from_value(object: Value) -> R<Record> {
        Ok(Record { object, layout: layout_of(object.class())? })
    }
}

impl Record {
    fn len(self) -> usize {
        self.layout.names.len()
    }

    #[inline]
    fn get(self, index: usize) -> Option<Value> {
        let variable = *self.layout.variables.get(index)?;
        Some(
            self.layout
                .shape
                .and_then(|shape| self.object.ivar_at(shape, index))
                .unwrap_or_else(|| self.object.ivar(variable)),
        )
    }

    /// A Data has only names for its members, which may be anything with `to_str`.
    fn normalize_key(self, key: Value) -> R {
        if key.is_symbol() || !self.layout.is_data {
            return Ok(key);
        }
        key.try_to_str()?.map_or_else(|| key.to_name().map(Value::from), |text| Ok(text.value()))
    }

    /// The member that a Symbol, a String or an index means.
    fn index_of(self, key: Value) -> R<Option<usize>> {
        if key.is_symbol() || key.is::<Str>() {
            let name = key.to_name()?;
            return Ok(self.layout.names.iter().position(|&member| member == name));
        }
        let (index, len) = (key.to_i64()?, self.len() as i64);
        Ok((-len..len).contains(&index).then(|| index.rem_euclid(len) as usize))
    }

    fn values(self) -> impl Iterator<Item = Value> {
        (0..).map_while(move |index| self.get(index))
    }

    fn set(self, index: usize, value: Value) {
        self.object.init_ivar(self.layout.variables[index], value);
    }

    /// Sets every member, to nil past the end of `values`.
    fn fill(self, values: &[Value]) {
        if !self.layout.shape.is_some_and(|shape| self.object.init_all_ivars(shape, values)) {
            (0..self.len()).for_each(|index| self.set(index, values.get(index).copied().unwrap_or_default()));
        }
    }

    /// Sets the members that `pairs` names, and gives the other keys.
    fn assign(self, pairs: Hash) -> R<Array> {
        let unknown = Array::new();
        for (key, value) in pairs.iter() {
            match self.index_of(key)? {
                Some(index) => self.set(index, value),
                None => unknown.push(key),
            }
        }
        Ok(unknown)
    }

    #[inline(always)]
    fn has_same_values(self, other: Value, operation: Id, matches: impl Fn(Value, Value) -> R<bool>) -> R<bool> {
        if self.object == other || self.object.class() != other.class() {
            return Ok(self.object == other);
        }
        recursion::compare(operation, self.object, other, true, || {
            for (ours, theirs) in self.values().zip(Record { object: other, ..self }.values()) {
                if !matches(ours, theirs)? {
                    return Ok(false);
                }
            }
            Ok(true)
        })
    }
}

#[ruby("Primitive#record_members")]
fn class_members(class: Module) -> R<Array> {
    Ok(layout_of(class)?.names.iter().copied().collect())
}

#[ruby("Struct#members", "Data#members")]
fn members(this: Record) -> Array {
    this.layout.names.iter().copied().collect()
}

#[ruby("Struct#to_a", "Struct#values", "Struct#deconstruct", "Data#deconstruct", intrinsic = ObjectOp::Members)]
fn to_a(this: Record) -> Array {
    this.values().collect()
}

#[ruby("Struct#initialize_copy", "Data#initialize_copy")]
fn initialize_copy(this: Record, other: Value) -> R {
    if this.object != other {
        this.object.check_frozen()?;
        if this.object.class() != other.class() {
            bail!(TYPE_ERROR, "initialize_copy should take same class object");
        }
        Record { object: other, ..this }.values().enumerate().for_each(|(index, value)| this.set(index, value));
    }
    Ok(if this.layout.is_data { this.object.freeze() } else { this.object })
}

#[ruby("Struct#==", "Data#==")]
fn equals(this: Record, other: Value) -> R<bool> {
    this.has_same_values(other, id!("=="), Value::equals)
}

#[ruby("Struct#eql?", "Data#eql?", intrinsic = ObjectOp::MembersEql)]
fn is_eql(this: Record, other: Value) -> R<bool> {
    this.has_same_values(other, id!("eql?"), Value::eql)
}

#[ruby("Struct#hash", "Data#hash", intrinsic = ObjectOp::MembersHash)]
fn hash(this: Record) -> R<i64> {
    recursion::hash_sequence(this.object, this.object.class().id().index() as i64, |index| this.get(index))
}

#[ruby("Struct#to_h", "Data#to_h")]
fn to_h(this: Record, block: Block) -> R<Hash> {
    let result = Hash::with_capacity(this.len());
    for (&name, value) in this.layout.names.iter().zip(this.values()) {
        match block {
            Some(block) => {
                let pair = block.call(&[name.into(), value])?;
                send(primitive!(Hashes), id!("add_pair"), &[result.value(), pair])?;
            }
            None => result.insert(name, value)?,
        }
    }
    Ok(result)
}

#[ruby("Struct#deconstruct_keys", "Data#deconstruct_keys")]
fn deconstruct_keys(this: Record, keys: Value) -> R<Hash> {
    if keys.is_nil() {
        return to_h(this, None);
    }
    let Some(keys) = keys.cast::<Array>() else {
        bail!(TYPE_ERROR, "wrong argument type {} (expected Array or nil)", keys.class())
    };
    let result = Hash::new();
    for key in keys.iter().take_while(|_| keys.len() <= this.len()) {
        let key = this.normalize_key(key)?;
        let Some(index) = this.index_of(key)? else { break };
        result.insert(key, this.get(index))?;
    }
    Ok(result)
}

#[ruby("Struct#inspect", "Struct#to_s", "Data#inspect", "Data#to_s")]
fn inspect(this: Record) -> R<Str> {
    let class = this.object.class().to_string();
    let text = Str::utf8(if this.layout.is_data { "#<data " } else { "#<struct " });
    guard_recursion(id!("inspect"), this.object, Value::NIL, |again| {
        if again {
            text.push_str(&format!("{class}:...>"));
            return Ok(text);
        }
        let is_named = !class.starts_with('#');
        text.push_str(if is_named { &class } else { "" });
        for (index, (&name, value)) in this.layout.names.iter().zip(this.values()).enumerate() {
            text.push_str(if index > 0 {
                ", "
            } else if is_named {
                " "
            } else {
                ""
            });
            let is_plain = matches!(name.kind(), IdKind::Local | IdKind::Constant);
            text.append(if is_plain { Str::from(name) } else { Value::from(name).inspect()? })?;
            text.push_str("=");
            text.append(crate::inspect::item(value)?)?;
        }
        text.push_str(">");
        Ok(text)
    })
}
