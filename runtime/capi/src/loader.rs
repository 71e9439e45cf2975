//! Opening an extension, and running its `Init_` function.

use crate::boundary::{Text, Word};
use crate::callback::{Call, Callback};
use memchr::memmem;
use std::cell::Cell;
use std::ffi::{CStr, CString, c_void};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use tancho_vm::backtrace::path_string;
use tancho_vm::{R, Throw, builtin, error, events, prelude, shared};

/// The name and text of the ELF note that `ruby.h` puts in every extension.
const NOTE: &[u8] = b"Tancho\0\0C API 1\0";
const NOTE_OF_ANY_VERSION: &[u8] = b"Tancho\0\0C API ";
/// The imports with which an extension can look into frames that compiled code does not have.
const FRAME_READERS: [&[u8]; 2] = [b"\0rb_debug_inspector_open\0", b"\0rb_binding_new\0"];
const RUBY_FILES: &[&str] = include!(concat!(env!("OUT_DIR"), "/ruby_files.rs"));
const REBUILD: &str = "rebuild it with Tancho: `tancho -S gem pristine NAME` for a gem, \
                       or `tancho extconf.rb && make clean all`";

unsafe extern "C" {
    fn tancho_set_variables();
}

/// Whether the library was compiled with these headers. It is not opened.
pub fn is_ours(path: &Path) -> bool {
    std::fs::read(path).is_ok_and(|image| memmem::find(&image, NOTE).is_some())
}

fn refusal(path: &Path, reason: &str) -> Throw {
    let name = path_string(path.as_os_str().as_bytes());
    error!(LOAD_ERROR, "{reason} - {name}")
}

/// Opening a library for CRuby would load CRuby itself, so its bytes are asked first.
fn check_origin(path: &Path, image: &[u8]) -> R<()> {
    let has = |text: &[u8]| memmem::find(image, text).is_some();
    if has(NOTE) {
        Ok(())
    } else if has(NOTE_OF_ANY_VERSION) {
        Err(refusal(path, &format!("this C extension was built for another version of Tancho; {REBUILD}")))
    } else if has(b"\0rb_") || has(b"\0ruby_") || has(b"libruby") {
        Err(refusal(path, &format!("this C extension was built for CRuby; {REBUILD}")))
    } else {
        Ok(())
    }
}

fn start_once() -> R<()> {
    shared! { static HAS_STARTED: Cell<bool> = const { Cell::new(false) }; }
    if !HAS_STARTED.replace(true) {
        crate::wrapped::install();
        crate::names::install();
        tancho_system::concurrency::set_job_runner(crate::api::sampling::run_due_jobs);
        builtin::define_all("c_api");
        for file in RUBY_FILES {
            prelude::run(prelude::find_library(file.trim_end_matches(".rb")).expect("a file of the prelude"))?;
        }
        Callback(tancho_set_variables as *const () as Word).call_for(&Call::NONE, [])?;
    }
    Ok(())
}

fn open(path: &CStr, binding: i32) -> Result<*mut c_void, String> {
    // SAFETY: the path is a C string, and `dlerror` has a message after a failure.
    unsafe {
        let library = libc::dlopen(path.as_ptr(), binding | libc::RTLD_GLOBAL);
        if library.is_null() { Err(CStr::from_ptr(libc::dlerror()).to_string_lossy().into()) } else { Ok(library) }
    }
}

/// The address of a symbol in `library`, or in any library for null.
pub fn find_symbol(library: *mut c_void, name: &[u8]) -> Option<Word> {
    let name = CString::new(name).ok()?;
    // SAFETY: the handle is null or open, and the name is a C string.
    Some(unsafe { libc::dlsym(library, name.as_ptr()) } as Word).filter(|&address| address != 0)
}

static LOADED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// The extensions that have been opened. It never waits, so a signal handler may ask.
pub fn loaded() -> Vec<PathBuf> {
    LOADED.try_lock().map(|paths| paths.clone()).unwrap_or_default()
}

/// Loads the extension at `path`, which is absolute. It is never unloaded.
pub fn load(path: &Path) -> R<()> {
    let image = std::fs::read(path).map_err(|error| refusal(path, &error.to_string()))?;
    check_origin(path, &image)?;
    let reads_frames = FRAME_READERS.iter().any(|name| memmem::find(&image, name).is_some());
    drop(image);
    start_once()?;
    let name = CString::new(path.as_os_str().as_bytes()).map_err(|error| refusal(path, &error.to_string()))?;
    // Binding every symbol now turns a function that Tancho lacks into an exception, and not a crash at its first call.
    let library = open(&name, libc::RTLD_NOW).or_else(|reason| match reason.rsplit_once("undefined symbol: ") {
        Some((_, symbol)) if ["rb_", "ruby_", "st_", "onig"].iter().any(|prefix| symbol.starts_with(prefix)) => {
            Err(format!("this C extension needs {symbol}, which Tancho's C API lacks; if it can do without, {REBUILD}"))
        }
        // A library that is loaded later may supply it.
        Some(_) => open(&name, libc::RTLD_LAZY),
        None => Err(reason),
    });
    let library = library.map_err(|reason| refusal(path, &reason))?;
    if reads_frames {
        events::want_every_frame();
    }
    LOADED.lock().into_iter().for_each(|mut paths| paths.push(path.into()));
    let stem = path.file_name().unwrap_or_default().as_bytes().split(|&byte| byte == b'.').next().unwrap_or_default();
    let entry = [b"Init_", stem].concat();
    let missing = || refusal(path, &format!("undefined symbol: {}", path_string(&entry)));
    Callback(find_symbol(library, &entry).ok_or_else(missing)?).call_for(&Call::NONE, []).map(drop)
}

pub fn resolve(symbol: Text) -> R<Word> {
    Ok(find_symbol(libc::RTLD_DEFAULT, symbol.bytes()?).unwrap_or(0))
}
