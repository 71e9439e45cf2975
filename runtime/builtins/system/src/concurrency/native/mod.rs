//! Native threads and the lock that they share. Nothing here touches a Ruby value.

mod bell;
pub mod lock;
mod seat;
pub mod timer;

pub use seat::{Seat, UNBLOCKING_SIGNAL, Unblock, alert_main};

/// Ruby code runs on the stacks of its contexts, so a native thread's own stack holds little.
const STACK_BYTES: usize = 256 << 10;

type Body = Box<dyn FnOnce()>;

/// Starts a detached thread, or gives the errno. `std::thread` would also map a signal stack for each.
///
/// # Safety
/// `body` must be safe to run on another thread.
pub unsafe fn spawn(body: Body) -> Result<libc::pthread_t, i32> {
    extern "C" fn run(body: *mut libc::c_void) -> *mut libc::c_void {
        // SAFETY: `spawn` hands the box over.
        let body = unsafe { Box::from_raw(body.cast::<Body>()) };
        body();
        std::ptr::null_mut()
    }
    share_malloc_arenas();
    let body = Box::into_raw(Box::new(body));
    // SAFETY: the attributes are initialised before use, and the box comes back only if no thread has it.
    unsafe {
        let (mut attributes, mut handle) = std::mem::zeroed();
        libc::pthread_attr_init(&mut attributes);
        libc::pthread_attr_setstacksize(&mut attributes, STACK_BYTES);
        libc::pthread_attr_setdetachstate(&mut attributes, libc::PTHREAD_CREATE_DETACHED);
        let failure = libc::pthread_create(&mut handle, &attributes, run, body.cast());
        libc::pthread_attr_destroy(&mut attributes);
        if failure == 0 {
            return Ok(handle);
        }
        drop(Box::from_raw(body));
        Err(failure)
    }
}

/// Threads that take turns gain nothing from an arena each, and would each hold on to what they had freed.
fn share_malloc_arenas() {
    #[cfg(target_env = "gnu")]
    {
        static ONCE: std::sync::Once = std::sync::Once::new();
        ONCE.call_once(|| {
            if std::env::var_os("MALLOC_ARENA_MAX").is_none() {
                // SAFETY: the call takes only integers.
                unsafe { libc::mallopt(libc::M_ARENA_MAX, 2) };
            }
        });
    }
}

/// Gives a thread the name that `ps` and debuggers show.
///
/// # Safety
/// The thread must not have ended.
pub unsafe fn set_name(handle: libc::pthread_t, name: &[u8]) {
    let mut text = [0u8; 16];
    let length = name.len().min(text.len() - 1);
    text[..length].copy_from_slice(&name[..length]);
    // SAFETY: the caller's promise, and the text ends in a zero.
    unsafe { libc::pthread_setname_np(handle, text.as_ptr().cast()) };
}
