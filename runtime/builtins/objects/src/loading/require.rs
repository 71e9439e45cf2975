//! `require`, `require_relative` and `load`.

use super::installation::installation;
use super::paths::{self, as_path, bytes_of, is_explicit, real_path, segments, to_path};
use super::rubygems::{self, Stage};
use super::search::{self, Feature, Kind, Request};
use super::{built_in, extension, loaded};
use crate::kernel::source::{file_options, load_error, run_file, run_text};
use tancho_vm::backtrace::path_string;
use tancho_vm::context::{self, Context};
use tancho_vm::{
    Array, Gc, Module, R, Str, Throw, Value, bail, class, frame, heap, id, prelude, primitive, ruby, send,
};

/// The libraries whose Ruby files are the standard library's.
const STANDARD_NAMES: &str = "English abbrev base64 benchmark bundler cgi coverage csv delegate did_you_mean drb erb \
    fileutils find forwardable getoptlong ipaddr irb json logger matrix minitest mkmf mutex_m net objspace observer \
    open-uri open3 openssl optionparser optparse ostruct prime prism pstore psych racc rake random rdoc reline resolv \
    rexml rinda ripper rss rubygems securerandom shellwords singleton socket tempfile timeout tmpdir tsort un \
    unicode_normalize uri weakref yaml";

tancho_vm::shared! {
    /// The name of each feature being required, with the context that runs it.
    static IN_PROGRESS: Gc<Vec<(Str, Gc<Context>)>> = heap::keep_forever(Gc::internal(Vec::new()));
}

fn in_progress() -> Gc<Vec<(Str, Gc<Context>)>> {
    IN_PROGRESS.with(|all| *all)
}

/// Why the standard library, which has a library of this name, is not there.
fn absence_of(library: &[u8]) -> Option<&'static str> {
    let is_standard = STANDARD_NAMES.split_whitespace().any(|name| name.as_bytes() == library);
    is_standard.then(|| installation().problem.as_deref()).flatten()
}

fn not_found(name: Str) -> Throw {
    let library = segments(name.bytes()).next().unwrap_or_default();
    let reason = absence_of(library.strip_suffix(b".rb").unwrap_or(library)).map(|problem| {
        let source = if installation().is_own { "the standard library" } else { "an installed Ruby" };
        format!(" (it comes from {source}, but {problem})")
    });
    load_error(name.value(), &format!("cannot load such file -- {name}{}", reason.unwrap_or_default()))
}

#[ruby("Kernel#require", module_function)]
fn require(this: Value, name: Value) -> R {
    let name = to_path(name)?;
    rubygems::prepare_for(name.bytes())?;
    let is_part_of_tancho = || name.bytes().starts_with(b"tancho/") && built_in::library(name.bytes()).is_some();
    if rubygems::stage() == Stage::Running && (this == class::KERNEL.value() || is_part_of_tancho()) {
        // RubyGems leaves `Kernel.require` alone.
        return require_plainly(this, name.value()).map(Value::from);
    } else if rubygems::stage() != Stage::Running {
        let Some(found) = locate(name)? else { return Ok(Value::FALSE) };
        // Consulting the gems may have taken RubyGems itself.
        if rubygems::stage() != Stage::Running {
            return load_found(name, found).map(Value::from);
        }
    }
    send(primitive!(Gems), id!("require_through_rubygems"), &[name.value()])
}

/// What RubyGems' `require` calls in the end.
#[ruby("Kernel#gem_original_require", private, library = "rubygems")]
fn require_plainly(_: Value, name: Value) -> R<bool> {
    let name = to_path(name)?;
    locate(name)?.map_or(Ok(false), |found| load_found(name, found))
}

/// None if the feature is loaded already.
fn locate(name: Str) -> R<Option<Option<Feature>>> {
    let search = || -> R<Option<Option<Feature>>> {
        let request = Request::new(name.bytes())?;
        if request.is_provided() {
            return Ok(None);
        }
        let found = request.find()?;
        let is_ruby = found.as_ref().is_some_and(|feature| feature.name.ends_with(b".rb"));
        Ok((is_ruby || !request.is_provided_otherwise()).then_some(found))
    };
    match search()? {
        Some(found) if !is_explicit(name.bytes()) && rubygems::consult(name, found.as_ref())? => search(),
        outcome => Ok(outcome),
    }
}

fn load_found(name: Str, found: Option<Feature>) -> R<bool> {
    // A native half is of no use alone.
    let lacks_ruby_half = |feature: &Feature| feature.name.ends_with(b".so") && absence_of(name.bytes()).is_some();
    found.filter(|feature| !lacks_ruby_half(feature)).map_or_else(|| Err(not_found(name)), |it| require_feature(&it))
}

fn require_feature(feature: &Feature) -> R<bool> {
    let path = path_string(&feature.name);
    let loader = || in_progress().iter().find(|(other, _)| other.bytes() == feature.name).map(|&(_, loader)| loader);
    while let Some(loader) = loader() {
        let waited = send(primitive!(Threads), id!("wait_unless_running"), &[loader.owner])?;
        if waited.is_nil() {
            // Its thread was left behind by a fork.
            in_progress().edit().retain(|&(_, other)| other != loader);
        } else if !waited.is_truthy() {
            if let Kind::Source = feature.kind {
                warn_of_cycle(&path.to_string())?;
            }
            return Ok(false);
        }
    }
    let real = matches!(feature.kind, Kind::Source | Kind::Extension).then(|| real_path(&feature.name)).flatten();
    if loaded::is_loaded(&feature.name, real.as_deref()) {
        return Ok(false);
    }
    let entry = (path, context::current());
    in_progress().edit().push(entry);
    let result = match feature.kind {
        Kind::Source => built_in::adapting(&feature.name, || run_file(&feature.name, real.as_deref(), None)),
        Kind::Extension => extension::load(&feature.name),
        Kind::BuiltIn(file) => prelude::run(file),
        Kind::Fallback((_, text)) => run_text(text.into(), file_options(&feature.name, None), None),
        Kind::Encoding => Ok(()),
    };
    in_progress().edit().retain(|&other| other != entry);
    let provided = result.and_then(|()| loaded::provide(&feature.name, real)).map(|()| true);
    tancho_vm::unwind::ensure(provided, || send(primitive!(Threads), id!("load_ended"), &[]).map(drop))
}

/// The folder of the program's innermost file. Evaluated code has one only if it was given a file name.
fn caller_folder() -> Option<Vec<u8>> {
    let source = frame::caller_location()?.0.iseq.source.clone();
    let has_name = !source.path.starts_with(b"(eval") && &*source.path != b"-e";
    let file = source.real_path.as_deref().or(has_name.then_some(&*source.path))?;
    let folder = as_path(file).parent().map_or(file, bytes_of);
    Some(if folder.is_empty() { b"." } else { folder }.to_vec())
}

#[ruby("Kernel#__dir__", module_function)]
fn dir(_: Value) -> Option<Str> {
    let is_inline = || frame::caller_location().is_some_and(|(code, _)| &*code.iseq.source.path == b"-e");
    caller_folder().or_else(|| is_inline().then(|| b".".to_vec())).map(|folder| path_string(&folder))
}

#[ruby("Kernel#require_relative", module_function)]
fn require_relative(this: Value, name: Value) -> R<bool> {
    let Some(folder) = caller_folder() else { bail!(LOAD_ERROR, "cannot infer basepath") };
    let name = to_path(name)?.bytes();
    let path = if name.starts_with(b"/") { name.to_vec() } else { paths::join(&folder, name) };
    require_plainly(this, path_string(&paths::expand(&path)).value())
}

#[ruby("Kernel#load", module_function)]
fn load(_: Value, name: Value, wrap: Option<Value>) -> R<bool> {
    let name = to_path(name)?;
    let keeps_name = name.bytes().starts_with(b".") || name.bytes().starts_with(b"/");
    let path = match search::find_exactly(name.bytes())? {
        Some(path) if !keeps_name || !paths::is_file(name.bytes()) => path,
        _ if paths::is_file(name.bytes()) => name.bytes().to_vec(),
        _ => return Err(not_found(name)),
    };
    let wrapper = wrap.filter(|wrap| wrap.is_truthy()).map(|wrap| {
        wrap.cast().filter(|module: &Module| !module.is_class()).unwrap_or_else(|| Module::new_module(*class::MODULE))
    });
    run_file(&path, real_path(&path).as_deref(), wrapper).map(|()| true)
}

#[ruby("Primitive::Loading.feature_provided?")]
fn is_provided(_: Value, name: Value) -> R<bool> {
    let request = Request::new(to_path(name)?.bytes())?;
    Ok(request.is_provided() || request.is_provided_otherwise())
}

/// Whether this fiber is in the middle of requiring the feature.
#[ruby("Primitive::Loading.feature_loading?")]
fn is_loading(_: Value, name: Value) -> R<bool> {
    if in_progress().is_empty() {
        return Ok(false);
    }
    let request = Request::new(to_path(name)?.bytes())?;
    Ok(in_progress().iter().any(|&(path, loader)| loader == context::current() && request.may_mean(path.bytes())))
}

#[ruby("Primitive::Loading.resolve_feature_path")]
fn resolve_feature_path(_: Value, name: Value) -> R<Option<Array>> {
    Ok(Request::new(to_path(name)?.bytes())?.find()?.map(|feature| {
        let kind = if feature.name.ends_with(b".so") { id!("so") } else { id!("rb") };
        Array::pair(kind, path_string(&feature.name))
    }))
}

fn warn_of_cycle(path: &str) -> R<()> {
    if !tancho_vm::vm().verbose.is_truthy() {
        return Ok(());
    }
    let lines = tancho_vm::backtrace::lines(tancho_vm::frame::locations(tancho_vm::vm().frame));
    let trail = lines.fold(String::new(), |later, line| format!("\n\tfrom {}{later}", line.to_s()));
    tancho_vm::warning::warn(format!("loading in progress, circular require considered harmful - {path}{trail}"))
}
