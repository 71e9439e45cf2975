//! Data.

use super::{Layout, Record, add_class_method, finish_class};
use tancho_vm::{Args, Array, Block, Body, Hash, Id, Module, R, Value, Visibility, bail, error, id, ruby, send_with};

#[ruby("Data.define")]
fn define(superclass: Module, members: &[Value], block: Block) -> R<Module> {
    let names: Vec<Id> = members.iter().map(|member| member.to_id()).collect::<R<_>>()?;
    if let Some(writer) = names.iter().find(|name| name.bytes().ends_with(b"=")) {
        bail!(ARGUMENT_ERROR, "invalid data member: {writer}");
    }
    let class = Module::new_class(superclass);
    Layout::install(class, names, None)?;
    add_class_method(class, id!("new"), id!("data_new"));
    add_class_method(class, id!("[]"), id!("data_new"));
    class.metaclass().define(id!("define"), Body::Undefined, Visibility::Public);
    finish_class(class, superclass, block)
}

/// Names the positional arguments, as `initialize` takes only keywords.
#[ruby("Primitive#data_new")]
fn new(class: Module, args: Args) -> R {
    let (layout, values) = (Layout::of(class)?, args.values);
    let (object, len) = (class.new_object(), layout.names.len());
    if args.has_keywords() {
        if values.len() > 1 {
            return Err(error::arity_error(values.len(), 0, Some(0)));
        }
        send_with(object, id!("initialize"), args)?;
    } else if values.len() > len {
        return Err(error::arity_error(values.len(), 0, Some(len)));
    } else if values.len() == len && crate::runs_core(class.id(), id!("initialize")) {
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
    let pairs = match args {
        [] => Hash::new(),
        [pairs] if pairs.is::<Hash>() => pairs.to_hash()?,
        _ => return Err(error::arity_error(args.len(), this.len(), Some(this.len()))),
    };
    if pairs.len() < this.len() {
        let given = pairs.iter().filter_map(|(key, _)| this.layout.index_of(key).transpose()).collect::<R<Vec<_>>>()?;
        let missing =
            (0..this.len()).filter(|index| !given.contains(index)).map(|index| this.layout.names[index].into());
        return Err(error::keyword_error("missing", &missing.collect::<Vec<Value>>()));
    }
    this.fill(&[]);
    let unknown: Array = this.assign(pairs)?;
    this.object.freeze();
    if unknown.is_empty() { Ok(()) } else { Err(error::keyword_error("unknown", unknown.as_slice())) }
}

#[ruby("Data#with")]
fn with(this: Record, args: Args) -> R {
    if !args.positional().is_empty() {
        return Err(error::arity_error(args.values.len(), 0, Some(0)));
    }
    let Some(changes) = args.keyword_hash()? else { return Ok(this.object) };
    let pairs = super::to_h(this, None)?;
    changes.iter().try_for_each(|(key, value)| pairs.insert(key, value))?;
    new(this.object.class(), Args::new(&[pairs.value()]).with_keyword_hash())
}
