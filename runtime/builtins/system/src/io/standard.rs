//! The standard streams, and the global variables of IO.

use super::{Descriptor, Io, READABLE, STANDARD, SYNC, TERMINAL, WRITABLE};
use crate::syscall::is_terminal;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};
use tancho_vm::class::{self, constants};
use tancho_vm::globals::{self, Global};
use tancho_vm::{Id, Module, R, Str, Value, bail, call, id, primitive, ruby, send};

/// `$.`.
pub static LAST_LINE_NUMBER: AtomicI64 = AtomicI64::new(0);

tancho_vm::shared! {
    static STDOUT: &'static Global = globals::find(id!("$stdout"));
    static INPUT_SEPARATOR: &'static Global = globals::find(id!("$/"));
}

/// `$stdout`.
pub fn output() -> Value {
    STDOUT.with(|global| global.value.get())
}

/// `$/`.
pub fn input_separator() -> R {
    INPUT_SEPARATOR.with(|global| global.get())
}

/// Rust's runtime would put `/dev/null` in the place of a closed stream, and what is written would vanish unnoticed.
#[used]
#[unsafe(link_section = ".init_array")]
static BEFORE_MAIN: extern "C" fn() = fill_closed_streams;

/// Gives each closed standard stream a pipe that has no other end.
extern "C" fn fill_closed_streams() {
    for fd in 0..3 {
        let mut ends = [0; 2];
        // SAFETY: `pipe` fills the array, and the other calls take only descriptors that nothing owns yet.
        unsafe {
            if libc::fcntl(fd, libc::F_GETFD) < 0 && libc::pipe(ends.as_mut_ptr()) == 0 {
                libc::dup2(ends[usize::from(fd > 0)], fd);
                ends.into_iter().filter(|&end| end != fd).for_each(|end| _ = libc::close(end));
            }
        }
    }
}

fn define_stream(name: &str, fd: i32, flags: u32) -> Value {
    let io = Io::allocate(*class::IO);
    io.0.edit().descriptor = Some(Descriptor::new(fd));
    let path = Value::from(format!("<{name}>"));
    io.0.edit().path = path;
    io.set(flags | STANDARD, true);
    io.set(TERMINAL, fd < 2 && is_terminal(fd));
    constants::define(*class::OBJECT, Id::new(name), io.into());
    io.into()
}

fn check_writer(name: Id, value: Value) -> R {
    if !call::responds_to(value, id!("write"), false)? {
        bail!(TYPE_ERROR, "{name} must have write method, {} given", value.class());
    }
    Ok(value)
}

fn argf() -> R {
    send(primitive!(Argf), id!("instance"), &[])
}

pub fn init() {
    globals::define_checked("$stdin", define_stream("STDIN", 0, READABLE), |_, value| Ok(value));
    globals::define_checked("$stdout", define_stream("STDOUT", 1, WRITABLE), check_writer);
    globals::define_checked("$stderr", define_stream("STDERR", 2, WRITABLE | SYNC), check_writer);
    globals::define_virtual("$>", || Ok(output()), Some(|value| STDOUT.with(|global| global.set(value))));
    globals::define_virtual(
        "$-i",
        || send(argf()?, id!("inplace_mode"), &[]),
        Some(|extension| send(argf()?, id!("inplace_mode="), &[extension]).map(drop)),
    );
    globals::define_virtual("$<", argf, None);
    globals::define_virtual("$FILENAME", || send(argf()?, id!("filename"), &[]), None);
    globals::define_virtual(
        "$.",
        || Ok(LAST_LINE_NUMBER.load(Relaxed).into()),
        Some(|number| send(argf()?, id!("lineno="), &[number]).map(drop)),
    );
}

#[ruby("Primitive::Streams.set_last_line_number")]
fn set_last_line_number(_: Value, number: i64) {
    LAST_LINE_NUMBER.store(number, Relaxed);
}

/// ARGF's class has a name that no constant could give it.
#[ruby("Primitive::Argf.new_class")]
fn new_argf_class(_: Value) -> Module {
    let class = Module::new_class(*class::OBJECT);
    let name = Str::ascii("ARGF.class").frozen_copy();
    class.edit().name = Some(name);
    class
}
