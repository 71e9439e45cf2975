//! The chain of activations. Interpreted frames live on the value stack; the others on the native stack.

mod variables;

pub use variables::{
    ABANDON_UNIT, adopted_variables, frame_state, install_variables, last_line, last_match, set_frame_state,
    set_last_line, set_last_match, set_last_match_for,
};

use crate::heap::Marker;
use crate::{Array, Code, Cref, Env, Gc, Method, Op, Proc, R, Trace, Value, vm};
use std::mem::MaybeUninit;
use tancho_frontend::{IseqKind, Pc, Reg};

/// How every activation starts. The low bits of `place` tell its kind.
#[repr(C)]
pub struct Link {
    pub caller: *mut Link,
    /// The address of the running `Op`, of a builtin's `Method`, or of a `CompiledSite`.
    pub place: usize,
}

pub const BUILTIN_TAG: usize = 1;
pub const COMPILED_TAG: usize = 2;
pub const TAG_MASK: usize = 3;

/// An interpreted frame. Unless it has an `Env`, its registers follow it.
#[repr(C)]
pub struct Frame {
    pub link: Link,
    pub code: Gc<Code>,
    pub registers: *mut Value,
    pub flags: usize,
    /// The table of `$~` and `$_`, once `HAS_VARIABLES` is set. A frame with an `Env` keeps it there.
    pub variables: MaybeUninit<Array>,
}

/// What compiled code keeps on its native stack. It sets the fields only before a call that may read them.
#[repr(C)]
pub struct CompiledFrame {
    pub link: Link,
    /// The code being called, for `enter_interpreter`.
    pub callee: Option<Gc<Code>>,
    /// What `CompiledSite::reach` says.
    pub scope: usize,
}

/// A call in compiled code.
pub struct CompiledSite {
    /// The frames that the call stands for, innermost first.
    pub locations: Box<[Location]>,
    /// Keeps the machine code alive while a frame is at this site.
    pub unit: Value,
    pub reach: Reach,
}

/// How much a callee can find of the innermost frame of the program that a `CompiledSite` stands for.
/// `CompiledFrame::scope` leads there.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// All of the site's frames are the prelude's.
    NoProgram,
    /// Nothing has been allocated for it, and its method has never set `$~` or `$_`.
    Nothing,
    /// Its own `Env`.
    Scope,
    /// An `Env` or a Proc on the way to its method's `Env`.
    Outer,
    /// Its method's table of `$~` and `$_`.
    Variables,
    /// Such a table, which the callee made on finding `Nothing`.
    Adopted,
    /// The interpreter's `Frame`, which the unit was entered from.
    Frame,
}

impl CompiledFrame {
    /// The object that a site with a `Reach` to one has stored.
    fn published(&self) -> Value {
        // SAFETY: compiled code stores it before the call, and the native stack keeps it alive.
        unsafe { Value::from_bits(self.scope as u64) }
    }
}

/// Code is entered with its caller, `self`, its context and its bound parameters. Of more than
/// `PARAMS_IN_REGISTERS`, the last word is the address of the remaining ones.
pub type Entry = unsafe extern "C" fn(*mut Link, Value, Value, Value, Value, Value) -> Value;
pub const PARAMS_IN_REGISTERS: usize = 3;

/// The entry of code that is not compiled.
///
/// # Safety
/// `caller` must be a `CompiledFrame` whose `callee` takes these parameters.
pub unsafe extern "C" fn enter_interpreter(
    caller: *mut Link,
    this: Value,
    context: Value,
    a: Value,
    b: Value,
    c: Value,
) -> Value {
    // SAFETY: the caller's promise.
    let code = unsafe { (*caller.cast::<CompiledFrame>()).callee.unwrap_unchecked() };
    let count = code.param_slots as usize;
    vm().frame = caller;
    if count <= PARAMS_IN_REGISTERS {
        return (vm().hooks.interpret)(code, this, context, &[a, b, c][..count]);
    }
    let mut params = crate::Values::new();
    params.extend(&[a, b]);
    // SAFETY: the convention of `Entry`.
    params.extend(unsafe { std::slice::from_raw_parts(c.bits() as *const Value, count - params.len()) });
    (vm().hooks.interpret)(code, this, context, &params)
}

impl Frame {
    /// Returning from it leaves the interpreter.
    pub const ENTRY: usize = 1;
    /// The registers are those of an `Env`.
    pub const HAS_ENV: usize = 2;
    /// It runs `initialize` for `new`, so its result is `self`.
    pub const CONSTRUCTOR: usize = 4;
    const HAS_VARIABLES: usize = 8;

    #[inline(always)]
    pub fn env(&self) -> Option<Env> {
        // SAFETY: the flag says so.
        (self.flags & Frame::HAS_ENV != 0).then(|| unsafe { Env::of_registers(self.registers) })
    }

    #[inline]
    pub fn pc(&self) -> Pc {
        ((self.link.place - self.code.ops.get() as usize) / size_of::<Op>()) as Pc
    }

    pub fn scope(&self) -> Scope {
        // SAFETY: every frame has these two registers.
        let [self_value, context] = unsafe { self.registers.cast::<[Value; 2]>().read() };
        Scope { code: self.code, self_value, context, env: self.env() }
    }

    /// Moves the registers to the heap, for reflection that the frontend could not foresee.
    pub fn ensure_env(&mut self) -> Env {
        self.env().unwrap_or_else(|| {
            let env = Env::new(self.code, Value::NIL, Value::NIL);
            // SAFETY: both have `register_count` registers, and the interpreter reloads its pointer after a call.
            unsafe { env.registers().copy_from(self.registers, self.code.register_count as usize) };
            self.own_variables().into_iter().for_each(|table| env.set_variables(table));
            self.registers = env.registers();
            self.flags |= Frame::HAS_ENV;
            env
        })
    }
}

/// One line of a backtrace.
#[derive(Clone, Copy)]
pub enum Location {
    Ruby(Gc<Code>, Pc),
    Builtin(Gc<Method>),
}

impl Location {
    /// The code or the method, by which a profiler knows the frame.
    pub fn subject(self) -> Value {
        match self {
            Location::Ruby(code, _) => code.value(),
            Location::Builtin(method) => method.value(),
        }
    }

    /// The code and pc, if this is part of the program and not of the core library.
    pub fn in_program(self) -> Option<(Gc<Code>, Pc)> {
        match self {
            Location::Ruby(code, pc) if !code.is_prelude() => Some((code, pc)),
            _ => None,
        }
    }
}

impl Trace for Location {
    fn trace(&self, marker: &mut Marker) {
        match self {
            Location::Ruby(code, _) => code.trace(marker),
            Location::Builtin(method) => method.trace(marker),
        }
    }
}

crate::trace_fields!(CompiledSite { locations, unit });

pub enum Activation {
    Interpreted(&'static mut Frame),
    Builtin(Gc<Method>),
    Compiled(&'static mut CompiledFrame, Gc<CompiledSite>),
}

/// The activations from `top` outwards. `top` is `vm().frame`, or the saved frame of a context.
#[inline]
pub fn activations(top: *mut Link) -> impl Iterator<Item = Activation> {
    // SAFETY: the chain holds live activations, each of the kind that its tag names.
    let links = std::iter::successors(std::ptr::NonNull::new(top), |link| {
        std::ptr::NonNull::new(unsafe { link.as_ref() }.caller)
    });
    links.map(|link| unsafe {
        let place = link.as_ref().place;
        match place & TAG_MASK {
            BUILTIN_TAG => Activation::Builtin(Gc::from_address(place & !TAG_MASK)),
            COMPILED_TAG => Activation::Compiled(link.cast().as_mut(), Gc::from_address(place & !TAG_MASK)),
            _ => Activation::Interpreted(link.cast().as_mut()),
        }
    })
}

/// The lines of a backtrace from `top` outwards, whichever tier runs them.
pub fn locations(top: *mut Link) -> impl Iterator<Item = Location> {
    activations(top).flat_map(|activation| {
        let (own, inlined) = match activation {
            Activation::Interpreted(frame) => (Some(Location::Ruby(frame.code, frame.pc())), &[][..]),
            Activation::Builtin(method) => (Some(Location::Builtin(method)), &[][..]),
            Activation::Compiled(_, site) => (None, &site.get().locations[..]),
        };
        own.into_iter().chain(inlined.iter().copied())
    })
}

/// Where the program is. Any builtin may ask.
pub fn caller_location() -> Option<(Gc<Code>, Pc)> {
    locations(vm().frame).find_map(Location::in_program)
}

/// The code that called the running builtin, be it the program's or the prelude's.
pub fn direct_caller() -> Option<Gc<Code>> {
    locations(vm().frame).find_map(|location| if let Location::Ruby(code, _) = location { Some(code) } else { None })
}

/// What a frame offers to reflection and to `def`.
#[derive(Clone, Copy)]
pub struct Scope {
    pub code: Gc<Code>,
    pub self_value: Value,
    /// `Reg::CONTEXT`.
    pub context: Value,
    pub env: Option<Env>,
}

impl Scope {
    pub fn of_env(env: Env) -> Scope {
        Scope { code: env.code(), self_value: env.get(Reg::SELF), context: env.get(Reg::CONTEXT), env: Some(env) }
    }

    /// The Proc that this scope is an activation of.
    pub fn running_block(self) -> Option<Proc> {
        self.context.cast().filter(|_| self.code.iseq.is_nested())
    }

    /// This scope and those that enclose it, innermost first.
    pub fn chain(self) -> impl Iterator<Item = Scope> {
        std::iter::successors(Some(self), |scope| scope.running_block()?.env().map(Scope::of_env))
    }

    /// The scope of the enclosing method, class body or file.
    pub fn home(self) -> Scope {
        self.chain().last().unwrap_or(self)
    }

    /// The block that `yield` would call.
    pub fn method_block(self) -> Option<Proc> {
        Some(self.home()).filter(|home| !home.code.iseq.is_nested())?.context.cast()
    }

    /// Where `def` defines, and with what visibility.
    pub fn definee(self) -> Gc<Cref> {
        let rebound = |scope: Scope| scope.running_block()?.definee();
        self.chain().find_map(rebound).unwrap_or(self.code.cref)
    }
}

/// The interpreter's frame of the innermost code of the program, or the environment that compiled code gave it.
fn caller_frame() -> R<Result<&'static mut Frame, Env>> {
    // The prelude's methods look native, but its class bodies have their own `private`.
    let is_body = |kind| matches!(kind, IseqKind::Class | IseqKind::Module | IseqKind::SingletonClass);
    for (depth, activation) in activations(vm().frame).enumerate() {
        match activation {
            Activation::Interpreted(frame) if !frame.code.is_prelude() || is_body(frame.code.iseq.kind) => {
                // Compiled code hands over only for a call that it makes itself.
                frame.code.needs_interpreter.update(|needed| needed || depth > 1);
                return Ok(Ok(frame));
            }
            Activation::Compiled(frame, site) if site.reach == Reach::Scope => {
                return Ok(Err(frame.published().cast().expect("an environment")));
            }
            Activation::Compiled(_, site) if site.reach != Reach::NoProgram => {
                crate::bail!(
                    NOT_IMPLEMENTED_ERROR,
                    "the caller's frame cannot be read through an indirect call from compiled code"
                );
            }
            _ => {}
        }
    }
    crate::bail!(RUNTIME_ERROR, "no Ruby frame to work on")
}

/// The innermost scope of the program. Only a builtin declared with `frame` may ask.
pub fn caller() -> R<Scope> {
    Ok(caller_frame()?.map_or_else(Scope::of_env, |frame| frame.scope()))
}

/// The environment of `caller()`, which gets one if it has none. Only a builtin declared with `locals` may ask.
pub fn caller_env() -> R<Env> {
    Ok(caller_frame()?.map_or_else(
        |env| env,
        |frame| {
            frame.code.needs_interpreter.update(|needed| needed || frame.env().is_none());
            frame.ensure_env()
        },
    ))
}

/// Marks the registers of running frames that are on the heap. They hold temporaries, and have no barrier.
///
/// # Safety
/// `top` must be a live chain.
pub(crate) unsafe fn trace_environments(top: *mut Link, marker: &mut Marker) {
    for activation in activations(top) {
        if let Activation::Interpreted(frame) = activation
            && let Some(env) = frame.env()
        {
            marker.running_environments.push(env.value());
            // SAFETY: the environment has that many registers.
            unsafe {
                marker.mark_conservatively(
                    frame.registers as usize,
                    frame.registers.add(frame.code.register_count as usize) as usize,
                )
            };
        }
    }
}
