//! Compiled files and methods, kept on disk for later runs.
//!
//! An entry's key is a hash of everything that its code depends on: the text, the options and the compiler itself.
//! So an entry cannot go stale. It is only no longer asked for.

pub(crate) mod encoding;
mod log;

use crate::{Options, Program, Source, SyntaxError, parser};
use log::{Key, Log};
use std::path::Path;
use std::rc::Rc;
use std::sync::{Mutex, PoisonError};
use twox_hash::XxHash3_128;

/// The name has the version of the log's layout.
const FILE_NAME: &str = "code-1";

static LOG: Mutex<Option<Log>> = Mutex::new(None);

/// What the cache is to a source, and to its deferred methods.
#[derive(Clone, Copy, PartialEq, Eq, Default, Debug)]
pub(crate) enum Standing {
    #[default]
    KeptOut,
    /// The file was not there, so its methods are not looked for.
    New,
    Known,
}

fn with_log<T>(action: impl FnOnce(&mut Log) -> T) -> Option<T> {
    LOG.lock().unwrap_or_else(PoisonError::into_inner).as_mut().map(action)
}

/// Starts to use the cache in `folder`, which is made when there is enough to store.
pub fn open(folder: &Path) {
    *LOG.lock().unwrap_or_else(PoisonError::into_inner) = Some(Log::new(folder.join(FILE_NAME)));
}

/// Stores what is still waiting to be. A process that ends without this loses nothing but time.
pub fn flush() {
    with_log(|log| log.flush(false));
}

fn key(text: &[u8], options: &Options) -> Option<Key> {
    let settings = (options.line, options.encoding, options.frozen_string_literal, options.defers_methods);
    let privileges = (options.prelude, options.is_closed);
    let compiler = (env!("FRONTEND_FINGERPRINT"), parser::version());
    let inputs = (compiler, serde_bytes::Bytes::new(options.path), settings, privileges, XxHash3_128::oneshot(text));
    Some(XxHash3_128::oneshot(&postcard::to_allocvec(&inputs).ok()?))
}

fn is_plain(options: &Options) -> bool {
    let is_special = options.main_script || options.offsets_for_lines;
    !(is_special || options.traces_string_literals)
        && options.scopes.is_empty()
        && options.switches.is_empty()
        && options.coverage == Default::default()
}

/// Finds the code for `text`, or has `compile` make it. A deferred method comes with the `source` of its file.
pub(crate) fn fetch(
    text: &[u8],
    options: &Options,
    source: Option<&Rc<Source>>,
    compile: impl FnOnce() -> Result<Program, SyntaxError>,
) -> Result<Program, SyntaxError> {
    let standing = source.map(|source| source.cache.get());
    let is_wanted = standing.map_or(options.may_be_cached && is_plain(options), |it| it != Standing::KeptOut);
    let Some(key) = with_log(|log| (is_wanted && log.is_of_use()).then(|| key(text, options))?).flatten() else {
        return compile();
    };
    let source_in = |encoding| source.cloned().unwrap_or_else(|| Rc::new(Source::new(options, encoding)));
    if standing != Some(Standing::New)
        && let Some(program) = with_log(|log| encoding::decode(log.find(key)?, source_in)).flatten()
    {
        program.iseq.source.cache.set(Standing::Known);
        return Ok(program);
    }
    let program = compile()?;
    // The indexes of other encodings depend on what a run has defined.
    if crate::deferred::encoding_name(program.iseq.source.encoding).is_some() {
        program.iseq.source.cache.set(standing.unwrap_or(Standing::New));
        with_log(|log| log.add(key, || encoding::encode(&program)));
    }
    Ok(program)
}
