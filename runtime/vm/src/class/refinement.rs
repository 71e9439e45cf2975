//! Method lookup where refinements are active.

use super::method::first_method;
use super::{ClassId, Cref, Method, Module};
use crate::{Args, Array, Code, Gc, Id, Proc, R, Value, bail, call, id, trace_fields};

/// The refinements that one `using` or `refine` activated, and those that were active before.
pub struct Refinements {
    /// Later ones win. For a `refine` block it is its module's own list, so it grows.
    pub list: Array,
    pub earlier: Option<Gc<Refinements>>,
}

trace_fields!(Refinements { list, earlier });

impl Cref {
    /// The active refinements, strongest first.
    pub fn active_refinements(&self) -> impl Iterator<Item = Module> {
        let groups = std::iter::successors(self.refinements, |group| group.earlier);
        groups.flat_map(|group| group.list.as_slice().iter().rev()).filter_map(|refinement| refinement.cast())
    }
}

impl Module {
    /// The class or module that this refinement refines.
    pub fn refined(self) -> Option<Module> {
        self.find_ivar(id!("%target")).and_then(Value::cast)
    }
}

/// The ancestors of `class`, each after its active refinements.
fn refined_ancestors(cref: Gc<Cref>, class: Module) -> Vec<Module> {
    class.note_search();
    let mut order = Vec::new();
    let add_refinements = |order: &mut Vec<Module>, target: Module| {
        for refinement in cref.active_refinements().filter(|refinement| refinement.refined() == Some(target)) {
            if !order.contains(&refinement) {
                order.push(refinement);
            }
        }
    };
    for level in class.lineage() {
        add_refinements(&mut order, level);
        for member in level.own_ancestors() {
            add_refinements(&mut order, member);
            order.push(member);
        }
    }
    order
}

/// Whether an active refinement has a method of this name, for any class.
pub fn is_refined(cref: Gc<Cref>, name: Id) -> bool {
    cref.has_refinements() && cref.active_refinements().any(|refinement| refinement.methods().contains_key(&name))
}

/// The method that a call written in `cref` finds for instances of `class`.
#[inline]
pub fn find_lexically(cref: Gc<Cref>, class: ClassId, name: Id) -> Option<Gc<Method>> {
    if is_refined(cref, name) {
        first_method(refined_ancestors(cref, *class).into_iter(), name)
    } else {
        class.find_method(name)
    }
}

/// The method that `super` in `code` finds for instances of `class`.
pub fn find_super(code: Gc<Code>, class: ClassId) -> Option<Gc<Method>> {
    let (body, method) = code.lexical_chain().find_map(|code| Some((code, code.method?)))?;
    if is_refined(code.cref, method.name) {
        let order = refined_ancestors(code.cref, *class);
        if let Some(position) = order.iter().rposition(|&module| module == method.owner) {
            return first_method(order.into_iter().skip(position + 1), method.name);
        }
    }
    class.find_method_above(body)
}

/// `&value` written in `cref`, if that is a Symbol whose method may be refined there.
pub fn refined_symbol_proc(cref: Gc<Cref>, value: Value) -> Option<Proc> {
    struct Site(Gc<Cref>, Value);
    trace_fields!(Site { 0, 1 });

    fn run(site: Value, args: Args) -> R {
        let &Site(cref, name) = site.cast::<Gc<Site>>().expect("the data given below").get();
        let Some((receiver, args)) = args.split_first() else { bail!(ARGUMENT_ERROR, "no receiver given") };
        let name = name.to_name()?;
        match find_lexically(cref, receiver.class_id(), name) {
            Some(method) if method.owner.refined().is_some() => method.call(receiver, args),
            found => call::call_if_public(found, receiver, name, args),
        }
    }
    is_refined(cref, value.as_symbol()?).then(|| Proc::native(run, Gc::internal(Site(cref, value)).value(), true))
}
