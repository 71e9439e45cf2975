//! `refine` and `using`. A module keeps its refinements in `%refinements`; each knows its `%target` and `%refiner`.

use super::ancestry::plain_module;
use crate::model::warn;
use std::cell::Cell;
use tancho_frontend::IseqKind;
use tancho_vm::class::{self, Refinements};
use tancho_vm::{Array, Block, Body, Code, Cref, Gc, Module, R, Value, bail, frame, id, ruby};

tancho_vm::shared! {
    static IS_ANY_USED: Cell<bool> = const { Cell::new(false) };
}

/// While this is false, reflection need not ask where it was called from.
pub fn any_refinement_is_used() -> bool {
    IS_ANY_USED.get()
}

fn with_list(cref: Gc<Cref>, list: Array) -> Gc<Cref> {
    IS_ANY_USED.set(true);
    cref.with_refinements(Some(Gc::internal(Refinements { list, earlier: cref.refinements })))
}

fn own_list(module: Module) -> Option<Array> {
    module.ivar(id!("%refinements")).cast()
}

#[ruby("Module#refinements")]
fn refinements(this: Module) -> Array {
    own_list(this).map(Array::copy).unwrap_or_default()
}

#[ruby("Module#refine", private)]
fn refine(this: Module, target: Value, block: Block) -> R<Module> {
    let Some(block) = block else { bail!(ARGUMENT_ERROR, "no block given") };
    let Some(code) = block.code().filter(|_| crate::model::callable::is_literal(block)) else {
        bail!(ARGUMENT_ERROR, "can't pass a Proc as a block to Module#refine");
    };
    let target: Module = target.cast().ok_or_else(|| target.wrong_type("Class or Module"))?;
    let list = own_list(this).unwrap_or_default();
    this.init_ivar(id!("%refinements"), list.value());
    let known = list.iter().filter_map(Value::cast::<Module>).find(|known| known.refined() == Some(target));
    let refinement = known.unwrap_or_else(|| {
        let refinement = Module::new_module(*class::REFINEMENT);
        refinement.init_ivar(id!("%target"), target.value());
        refinement.init_ivar(id!("%refiner"), this.value());
        list.push(refinement);
        refinement
    });
    let cref = Gc::internal(Cref { is_for_block: true, ..Cref::inside(Some(with_list(code.cref, list)), refinement) });
    let body = block.with_code(Code::new(code.iseq.clone(), cref, code.parent, None));
    body.rebind(refinement.value(), Some(cref)).call(&[]).map(|_| refinement)
}

/// Activates the refinements of `refiner` and its ancestors for the rest of `code`.
pub fn activate(code: Gc<Code>, refiner: Value) -> R<()> {
    let refiner = plain_module(refiner)?;
    if refiner.refined().is_some() {
        bail!(ARGUMENT_ERROR, "refinement module is not allowed");
    }
    let ancestors: Vec<Module> = refiner.ancestors().collect();
    let is_new = |refinement: &Value| code.cref.active_refinements().all(|active| active.value() != *refinement);
    let list: Array = ancestors.into_iter().rev().filter_map(own_list).flat_map(Array::iter).filter(is_new).collect();
    let cref = with_list(code.cref, list);
    code.edit().cref = cref;
    for refinement in list.iter().filter_map(Value::cast::<Module>) {
        refinement.methods().keys().copied().for_each(class::name_changed);
    }
    Ok(())
}

#[ruby("Module#using", private, frame)]
fn using(this: Module, refiner: Value) -> R<Module> {
    let scope = frame::caller()?;
    if scope.code.iseq.kind == IseqKind::Method {
        bail!(RUNTIME_ERROR, "Module#using is not permitted in methods");
    } else if scope.self_value != this.value() {
        bail!(RUNTIME_ERROR, "Module#using is not called on self");
    } else if scope.code.iseq.kind == IseqKind::Block
        && scope.running_block().is_none_or(|block| block.definee().is_none())
    {
        bail!(RUNTIME_ERROR, "Module#using is not permitted in blocks");
    }
    activate(scope.code, refiner).map(|()| this)
}

#[ruby("Module.used_refinements")]
fn used_refinements(_: Value) -> Array {
    frame::caller_location().into_iter().flat_map(|(code, _)| code.cref.get().active_refinements()).collect()
}

#[ruby("Module.used_modules")]
fn used_modules(this: Value) -> Array {
    let modules = Array::new();
    for refiner in used_refinements(this).iter().map(|refinement| refinement.ivar(id!("%refiner"))) {
        if !modules.as_slice().contains(&refiner) {
            modules.push(refiner);
        }
    }
    modules
}

#[ruby("Refinement#target")]
fn target(this: Module) -> Option<Module> {
    this.refined()
}

#[ruby("Refinement#import_methods", private)]
fn import_methods(this: Module, modules: &[Value]) -> R<Module> {
    for &module in modules {
        let module = plain_module(module)?;
        if module.own_ancestors().nth(1).is_some() {
            warn(format!("{module} has ancestors, but Refinement#import_methods doesn't import their methods"))?;
        }
    }
    let siblings = this.ivar(id!("%refiner")).cast().and_then(own_list).unwrap_or_default();
    for module in modules.iter().filter_map(|module| module.cast::<Module>()) {
        for method in module.methods().values().map(|method| method.value()).collect::<Array>().iter() {
            let Some(method) = method.cast::<Gc<class::Method>>().map(Gc::resolved) else { continue };
            if !matches!(method.body, Body::Code(code) if !code.is_prelude()) {
                bail!(
                    ARGUMENT_ERROR,
                    "Can't import method which is not defined with Ruby code: {module}#{}",
                    method.name
                );
            }
            this.add_entry(method.moved_to(this, |cref| with_list(cref, siblings)))?;
        }
    }
    Ok(this)
}
