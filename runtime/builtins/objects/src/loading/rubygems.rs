//! How far RubyGems has been loaded, and so who activates gems for `require`.

use super::search::{Feature, Kind};
use std::cell::Cell;
use tancho_vm::{Id, R, Str, Value, bail, class, id, primitive, ruby, send};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    /// The prelude's short cut stands in for it.
    Deferred,
    /// It is disabled, or in the middle of loading.
    Absent,
    Running,
}

tancho_vm::shared! {
    static STAGE: Cell<Stage> = const { Cell::new(Stage::Deferred) };
}

pub fn stage() -> Stage {
    STAGE.get()
}

#[ruby("Primitive::Gems.enter_stage")]
fn enter_stage(_: Value, name: Id) -> R<()> {
    STAGE.set(match name {
        _ if name == id!("absent") => Stage::Absent,
        _ if name == id!("running") => Stage::Running,
        _ => bail!(ARGUMENT_ERROR, "unknown stage: {name}"),
    });
    Ok(())
}

#[ruby("Primitive::Gems.deferred?")]
fn is_deferred(_: Value) -> bool {
    stage() == Stage::Deferred
}

/// `--disable-gems`.
pub fn disable_gems() {
    STAGE.set(Stage::Absent);
    class::constants::remove(*class::OBJECT, id!("Gem"));
    class::KERNEL.remove_entry(id!("gem"));
}

/// Keeps the file that defines RubyGems' `require` out of backtraces, as CRuby does.
#[ruby("Primitive::Gems.hide_frames_of")]
fn hide_frames_of(_: Value, path: Str) {
    tancho_vm::backtrace::hide_source(path.bytes());
}

/// RubyGems' own parts expect to find it loaded, as it always is in CRuby.
pub fn prepare_for(name: &[u8]) -> R<()> {
    let is_part = matches!(name.strip_prefix(b"rubygems"), Some([] | b".rb" | [b'/', ..]));
    if is_part && stage() == Stage::Deferred { send(primitive!(Gems), id!("start"), &[]).map(drop) } else { Ok(()) }
}

/// Lets a gem provide the feature in place of what was found. True means that the search is worth repeating.
pub fn consult(name: Str, found: Option<&Feature>) -> R<bool> {
    let question = match (stage(), found) {
        (Stage::Deferred, None | Some(Feature { kind: Kind::Fallback(_), .. })) => id!("activate_holder"),
        (Stage::Deferred, Some(feature)) if feature.is_standard => id!("activate_upgrade"),
        // RubyGems looks for a gem only after a `LoadError`, which a fallback would forestall.
        (Stage::Running, Some(Feature { kind: Kind::Fallback(_), .. })) => id!("ask_rubygems"),
        _ => return Ok(false),
    };
    Ok(send(primitive!(Gems), question, &[name.value()])?.is_truthy())
}
