//! Struct.

use super::{Record, add_class_method, finish_class, install_members, layout_of};
use tancho_vm::{
    Args, Array, Block, Body, Hash, Id, IdKind, Keywords, Method, Module, R, Range, Str, Value, Visibility, bail,
    class, error, id, ruby, send,
};

/// Makes way for a class that `Struct.new` is asked to name.
fn vacate_constant(outer: Module, name: Value) -> R<Id> {
    let constant = name.to_str()?.to_id()?;
    if constant.kind() != IdKind::Constant {
        return Err(error::name_error(outer.value(), constant, format!("identifier {constant} needs to be constant")));
    }
    if class::constants::own_value(outer, constant).is_some() {
        crate::warn(format!("redefining constant {outer}::{constant}"))?;
        send(outer, id!("remove_const").closed(), &[constant.into()])?;
    }
    Ok(constant)
}

fn is_writer(name: Id) -> bool {
    let kind = |stem| Id::intern(stem, name.encoding_index()).kind();
    matches!(name.bytes().strip_suffix(b"=").map(kind), Some(IdKind::Local | IdKind::Constant))
}

#[ruby("Struct.new")]
fn define(superclass: Module, args: &[Value], keywords: Keywords, block: Block) -> R<Module> {
    let [keyword_init] = keywords.only([id!("keyword_init")])?;
    let (name, members) = match args {
        [name, members @ ..] if !name.is_symbol() => (name.non_nil(), members),
        members => (None, members),
    };
    let names: Vec<Id> = members.iter().map(|member| member.to_id()).collect::<R<_>>()?;
    if let Some(writer) = names.iter().find(|&&name| is_writer(name)) {
        bail!(ARGUMENT_ERROR, "invalid struct member: {writer}");
    }
    let class = Module::new_class(superclass);
    let layout = install_members(class, names, keyword_init.and_then(Value::non_nil).map(Value::is_truthy))?;
    for (name, &variable) in layout.names.iter().zip(&layout.variables) {
        let writer = Id::intern(&[&name.bytes()[..], b"="].concat(), name.encoding_index());
        class.define_entry(class.new_entry(writer, Body::Writer(variable), Visibility::Public));
    }
    let constructor = class::CLASS.find_method(id!("new").closed()).map(|method| *method);
    for name in [id!("new"), id!("[]")] {
        constructor.map(|method| class.metaclass().define_entry(Method { name, ..method }));
    }
    add_class_method(class, id!("keyword_init?"), id!("struct_keyword_init?"));
    if let Some(name) = name {
        send(superclass, id!("const_set").closed(), &[vacate_constant(superclass, name)?.into(), class.value()])?;
    }
    finish_class(class, superclass, block)
}

#[ruby("Primitive#struct_keyword_init?")]
fn keyword_init(class: Module) -> R<Option<bool>> {
    Ok(layout_of(class)?.keyword_init)
}

#[ruby("Struct#initialize")]
fn initialize(this: Record, args: Args) -> R<()> {
    this.object.check_frozen()?;
    let values = args.values;
    let takes_keywords = this.layout.keyword_init.unwrap_or(args.has_keywords() && values.len() == 1);
    if !takes_keywords || values.is_empty() {
        if values.len() > this.len() {
            bail!(ARGUMENT_ERROR, "struct size differs");
        }
        this.fill(values);
        return Ok(());
    }
    let Some(pairs) = values[0].cast::<Hash>().filter(|_| values.len() == 1) else {
        return Err(error::arity_error(values.len(), 0, Some(0)));
    };
    this.fill(&[]);
    let unknown = this.assign(pairs)?;
    if !unknown.is_empty() {
        bail!(ARGUMENT_ERROR, "unknown keywords: {}", crate::array::join(unknown, Some(", ".into()))?);
    }
    Ok(())
}

fn member_index(this: Record, key: Value) -> R<usize> {
    let is_name = key.is_symbol() || key.is::<Str>();
    let key = if is_name { key } else { key.to_i64()?.into() };
    match this.index_of(key)? {
        Some(index) => Ok(index),
        None if is_name => {
            let name = key.to_id()?;
            Err(error::name_error(this.object, name, format!("no member '{name}' in struct")))
        }
        None => {
            let offset = key.to_i64()?;
            let fault = if offset < 0 { "small" } else { "large" };
            bail!(INDEX_ERROR, "offset {offset} too {fault} for struct(size:{})", this.len())
        }
    }
}

#[ruby("Struct#[]")]
fn index(this: Record, key: Value) -> R<Option<Value>> {
    Ok(this.get(member_index(this, key)?))
}

#[ruby("Struct#[]=")]
fn set_index(this: Record, key: Value, value: Value) -> R {
    let index = member_index(this, key)?;
    this.object.check_frozen()?;
    this.set(index, value);
    Ok(value)
}

#[ruby("Struct#size", "Struct#length")]
fn size(this: Record) -> usize {
    this.len()
}

#[ruby("Struct#dig")]
fn dig(this: Record, key: Value, rest: &[Value]) -> R {
    crate::dig(this.index_of(key)?.and_then(|index| this.get(index)).into(), rest)
}

#[ruby("Struct#values_at")]
fn values_at(this: Record, selectors: &[Value]) -> R<Array> {
    let checked = |&selector: &Value| match Range::of(selector) {
        Some(_) => Ok(selector),
        None => member_index(this, selector.to_i64()?.into()).map(Value::from),
    };
    crate::array::values_at(this.values().collect(), selectors.iter().map(checked).collect::<R<Array>>()?.as_slice())
}

#[ruby("Struct#each")]
fn each(this: Record, block: Block) -> R {
    let Some(block) = block else { return crate::enumerator::sized(this.object, id!("each"), &[]) };
    this.values().try_for_each(|value| block.call(&[value]).map(drop))?;
    Ok(this.object)
}

#[ruby("Struct#each_pair")]
fn each_pair(this: Record, block: Block) -> R {
    let Some(block) = block else { return crate::enumerator::sized(this.object, id!("each_pair"), &[]) };
    let mut pairs = this.layout.names.iter().zip(this.values());
    pairs.try_for_each(|(&name, value)| block.call(&[Array::pair(name, value).value()]).map(drop))?;
    Ok(this.object)
}

#[ruby("Struct#select", "Struct#filter", arity = -1)]
fn select(this: Record, block: Block) -> R {
    if block.is_none() {
        return crate::enumerator::sized(this.object, id!("select"), &[]);
    }
    tancho_vm::send_with(
        this.values().collect::<Array>().value(),
        id!("select").closed(),
        Args::new(&[]).with_block(block),
    )
}
