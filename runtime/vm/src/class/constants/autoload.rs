//! Constants that a `require` defines at their first use.

use super::{Constant, Location, announce, program_location, qualified, remove, store};
use crate::class::{self, Module, name_changed};
use crate::context::{self, Context};
use crate::{Gc, Id, R, Str, Value, id, primitive, send, trace_fields, unwind, vm};

pub struct Autoload {
    pub path: Str,
    /// The fiber and the Thread that are loading the file.
    runner: Option<(Gc<Context>, Value)>,
    location: Option<Location>,
}

trace_fields!(Autoload { path, runner });

fn current_thread() -> R {
    Ok(crate::try_send(class::THREAD.value(), id!("current"), &[])?.into())
}

impl Autoload {
    pub fn new(path: Str) -> Gc<Autoload> {
        Gc::internal(Autoload { path, runner: None, location: program_location() })
    }

    pub(super) fn is_running(&self) -> bool {
        self.runner.is_some()
    }

    fn runs_in_this_thread(&self) -> R<bool> {
        let Some((fiber, thread)) = self.runner else { return Ok(false) };
        // Under a Fiber scheduler, each fiber is as good as a thread.
        let is_scheduled = || Ok(send(class::FIBER, id!("current_scheduler").closed(), &[])?.is_truthy());
        Ok(fiber == context::current() || (thread == current_thread()? && !is_scheduled()?))
    }

    /// Whether a use of the constant in this thread would load the file, or wait for it.
    pub(super) fn is_pending(&self) -> R<bool> {
        if self.is_running() {
            return Ok(!self.runs_in_this_thread()?);
        }
        let asks = |question| Ok(send(primitive!(Loading), question, &[self.path.value()])?.is_truthy());
        Ok(!asks(id!("feature_loading?"))? && !asks(id!("feature_provided?"))?)
    }
}

/// `Module#autoload`. It does nothing if the module has the constant already.
pub fn register_autoload(module: Module, name: Id, path: Str) -> R<()> {
    let is_replaceable = |constant: &Constant| constant.autoload.is_some_and(|autoload| !autoload.is_running());
    if !module.data().constants.get(&name).is_none_or(is_replaceable) {
        return Ok(());
    }
    module.check_frozen()?;
    let autoload = Some(Autoload::new(path.frozen_copy()));
    store(module, name, Constant { autoload, location: program_location(), ..Constant::EMPTY });
    announce(module, name)
}

impl Constant {
    /// Where it was defined. Other threads see only the `autoload` until its file has been loaded.
    pub fn visible_location(&self) -> R<Option<Location>> {
        match self.autoload {
            Some(autoload) if autoload.is_running() && !autoload.runs_in_this_thread()? => {
                Ok(autoload.location.clone())
            }
            _ => Ok(self.location.clone()),
        }
    }
}

fn autoload_of(module: Module, name: Id) -> Option<Gc<Autoload>> {
    module.data().constants.get(&name)?.autoload
}

/// The file that a use of the module's own constant would load.
pub fn autoload_path(module: Module, name: Id) -> R<Option<Str>> {
    let Some(autoload) = autoload_of(module, name) else { return Ok(None) };
    Ok(autoload.is_pending()?.then_some(autoload.path))
}

/// Gives the module's own constant its value, if it is waiting for one.
pub(super) fn load(module: Module, name: Id) -> R<()> {
    if let Some(loader) = module.data().constants.get(&name).and_then(|constant| constant.loader) {
        remove(module, name);
        return loader(module, name);
    }
    while let Some(autoload) = autoload_of(module, name) {
        if !autoload.is_pending()? {
            break;
        }
        let Some((loader, _)) = autoload.runner else { return require(module, name, autoload) };
        if send(primitive!(Threads), id!("wait_unless_running"), &[loader.owner])?.is_nil() {
            // Its thread was left behind by a fork.
            autoload.edit().runner = None;
        }
    }
    Ok(())
}

fn require(module: Module, name: Id, autoload: Gc<Autoload>) -> R<()> {
    let thread = current_thread()?;
    autoload.edit().runner = Some((context::current(), thread));
    let result = send(vm().main, id!("require"), &[autoload.path.value()]);
    let succeeded = result.is_ok();
    let settled = unwind::ensure(result.map(drop), || {
        autoload.edit().runner = None;
        let entry = module.edit().constants.get_mut(&name).filter(|constant| constant.autoload == Some(autoload));
        match entry {
            Some(constant) if !succeeded => constant.value = None,
            Some(constant) if constant.value.is_some() => constant.autoload = None,
            Some(_) => {
                remove(module, name);
                let message = format!("Expected {} to define {} but it didn't", autoload.path, qualified(module, name));
                crate::warning::verbose(message)?;
            }
            None => {}
        }
        name_changed(name);
        Ok(())
    });
    unwind::ensure(settled, || send(primitive!(Threads), id!("load_ended"), &[]).map(drop))
}
