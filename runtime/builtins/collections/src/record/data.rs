//! Data.

use super::{Record, add_class_method, finish_class, install_members, layout_of};
use tancho_vm::{Args, Array, Block, Body, Hash, Id, Module, R, Value, Visibility, bail, error, id, ruby, send_with};

#[ruby("Data.define")]
fn define(superclass: Module, members: &[Value], block: Block) -> R<Module> {
    let names: Vec<Id> = members.iter().map(|member| member.to_id()).collect::<R<_>>()?;
    if let Some(writer) = names.iter().find(|name| name.bytes().ends_with(b"=")) {
        bail!(ARGUMENT_ERROR, "invalid data member: {writer}");
    }
    let class = Module::new_class(superclass);
    install_members(class, names, None)?;
    add_class_method(class, id!("new"), id!("data_new"));
    add_class_method(class, id!("[]"), id!("data_new"));
    class.metaclass().define(id!("define"), Body::Undefined, Visibility::Public);
    finish_class(class, superclass, block)
}

/// Names the positional arguments, as `initialize` takes only keywords.
#[ruby("Primitive#data_new", intrinsic = CallOp::NewData)]
fn new(class: Module, args: Args) -> R {
    let (layout, values) = (layout_of(class)?, args.values);
    let (object, len) = (class.new_object(), layout.names.len());
    if args.has_keywords() {
        if values.len() > 1 {
            return Err(error::arity_error(values.len(), 0, Some(0)));
        }
        send_with(object, id!("initialize"), args)?;
    } else if values.len() > len {
        return Err(error::arity_error(values.len(), 0, Some(len)));
    } else if values.len() == len && class.id().runs_built_in(id!("initialize")) {
        Record { object, layout }.fill(values);
        object.freeze();
    } else {
        let keywords =
            Args { keywords: tancho_vm::call::KeywordArgs::Named(&layout.get().names[..values.len()]), ..args };
        send_with(object, id!("initialize"), if values.is_empty() { args } else { keywords })?;
    }
    Ok(object)
}

#[ruby("Data#initialize")]
fn initialize(this: Record, args: &[Value]) -> R<()> {
    this.object.check_frozen()?;
    let pairs = Hash::new();
    match args {
        [] => {}
        [given] if given.is::<Hash>() => {
            given.to_hash()?.iter().try_for_each(|(key, value)| pairs.insert(this.normalize_key(key)?, value))?
        }
        _ => return Err(error::arity_error(args.len(), this.len(), Some(this.len()))),
    }
    let given = pairs.iter().filter_map(|(key, _)| this.index_of(key).transpose()).collect::<R<Vec<_>>>()?;
    let missing = (0..this.len()).filter(|index| !given.contains(index));
    let missing: Vec<Value> = missing.map(|index| this.layout.names[index].into()).collect();
    if !missing.is_empty() {
        return Err(error::keyword_error("missing", &missing));
    }
    this.fill(&[]);
    let unknown: Array = this.assign(pairs)?;
    this.object.freeze();
    if unknown.is_empty() { Ok(()) } else { Err(error::keyword_error("unknown", unknown.as_slice())) }
}

#[ruby("Data#with")]
fn with(this: Record, args: Args) -> R {
    if !args.positional().is_empty() {
        return Err(error::arity_error(args.positional().len(), 0, Some(0)));
    }
    let Some(changes) = args.keyword_hash()? else { return Ok(this.object) };
    let is_member = |(key, _): (Value, _)| key.as_symbol().is_some_and(|name| this.layout.names.contains(&name));
    if changes.iter().all(is_member) && this.object.class().id().runs_built_in(id!("initialize")) {
        let changed = this.layout.names.iter().zip(this.values());
        let values: Array = changed.map(|(&name, value)| changes.get_immediate(name).unwrap_or(value)).collect();
        return new(this.object.class(), Args::new(values.as_slice()));
    }
    let pairs = super::to_h(this, None)?;
    changes.iter().try_for_each(|(key, value)| pairs.insert(key, value))?;
    new(this.object.class(), Args::new(&[pairs.value()]).with_keyword_hash())
}
