//! `$~`, `$_` and the state of flip-flops. Each activation of a method shares them with its blocks, in a table that is
//! made at the first write.
//!
//! Compiled code makes the table on entry, for the methods that have had one. If another turns out to need it, the
//! callee leaves the table in the compiled frame, and the unit hands over to the interpreter as the call returns.

use super::{Activation, COMPILED_TAG, CompiledFrame, CompiledSite, Frame, Reach, activations};
use crate::{Array, Code, Env, Gc, Hash, Proc, Value, vm};
use std::sync::OnceLock;

/// Makes a unit hand over after the call that it is in, and never run again.
pub static ABANDON_UNIT: OnceLock<fn(Value)> = OnceLock::new();

const LAST_MATCH: usize = 0;
const LAST_LINE: usize = 1;
const STATE: usize = 2;

/// Where an activation's table is, or would be.
enum Home {
    Env(Env),
    Frame(&'static mut Frame),
    Table(Array),
    Missing(&'static mut CompiledFrame, Gc<CompiledSite>),
}

impl Frame {
    pub(super) fn own_variables(&self) -> Option<Array> {
        // SAFETY: the flag says so.
        (self.flags & Frame::HAS_VARIABLES != 0).then(|| unsafe { self.variables.assume_init() })
    }

    pub(crate) fn clear_unset_variables(&mut self) {
        if self.own_variables().is_none() {
            self.variables = std::mem::MaybeUninit::zeroed();
        }
    }

    /// For a frame without an `Env`.
    pub fn set_variables(&mut self, table: Array) {
        self.variables.write(table);
        self.flags |= Frame::HAS_VARIABLES;
    }
}

/// The code of the method, class body or file that `code` is written in.
fn home_code(code: Gc<Code>) -> Gc<Code> {
    code.lexical_chain().find(|code| !code.iseq.is_nested()).unwrap_or(code)
}

impl Home {
    /// The block of a Thread or Fiber does not share its table with the method that it was written in.
    #[inline]
    fn around(env: Env) -> Home {
        let (home, context) = (env.home(), crate::context::current());
        if context.origin.is_none_or(|origin| origin.home() != home) {
            return Home::Env(home);
        }
        let own = context.origin_variables.unwrap_or_else(|| Env::new(home.code(), Value::NIL, Value::NIL));
        context.edit().origin_variables = Some(own);
        Home::Env(own)
    }

    #[inline]
    fn of_frame(frame: &'static mut Frame) -> Home {
        let outer = || frame.scope().running_block()?.env();
        match frame.env().or_else(outer) {
            Some(env) => Home::around(env),
            None => Home::Frame(frame),
        }
    }

    /// That of the innermost code of the program. Every match asks, and `find_map` would pass the answer through memory.
    #[inline(always)]
    fn current() -> Option<Home> {
        for activation in activations(vm().frame) {
            if let found @ Some(_) = Home::of_activation(activation) {
                return found;
            }
        }
        None
    }

    #[inline(always)]
    fn of_activation(activation: Activation) -> Option<Home> {
        match activation {
            Activation::Interpreted(frame) => (!frame.code.is_prelude()).then(|| Home::of_frame(frame)),
            Activation::Builtin(_) => None,
            Activation::Compiled(frame, site) => match site.reach {
                Reach::NoProgram => None,
                Reach::Nothing => Some(Home::Missing(frame, site)),
                Reach::Scope | Reach::Outer => {
                    let link = frame.published();
                    link.cast().or_else(|| link.cast::<Proc>()?.env()).map(Home::around)
                }
                Reach::Variables | Reach::Adopted => frame.published().cast().map(Home::Table),
                // SAFETY: the interpreter's frame stays where it is while the unit runs.
                Reach::Frame => Some(Home::of_frame(unsafe { &mut *(frame.scope as *mut Frame) })),
            },
        }
    }

    #[inline]
    fn table(&self) -> Option<Array> {
        match self {
            Home::Env(env) => env.variables(),
            Home::Frame(frame) => frame.own_variables(),
            Home::Table(table) => Some(*table),
            Home::Missing(..) => None,
        }
    }

    fn install(self, table: Array) {
        let code = match self {
            Home::Env(env) => {
                env.set_variables(table);
                env.code()
            }
            Home::Frame(frame) => {
                frame.set_variables(table);
                frame.code
            }
            Home::Table(_) => return,
            Home::Missing(frame, site) => {
                let adopted =
                    Gc::internal(CompiledSite { locations: site.locations.clone(), reach: Reach::Adopted, ..*site });
                frame.link.place = adopted.value().bits() as usize | COMPILED_TAG;
                frame.scope = table.value().bits() as usize;
                ABANDON_UNIT.get().into_iter().for_each(|abandon| abandon(site.unit));
                let Some((code, _)) = site.locations.iter().find_map(|location| location.in_program()) else { return };
                home_code(code)
            }
        };
        code.has_variables.set(true);
    }

    #[inline]
    fn write(self, index: usize, value: Value) {
        match self.table() {
            Some(table) => table.set(index, value),
            None if value.is_nil() => {}
            None => {
                let mut slots = [Value::NIL; 3];
                slots[index] = value;
                self.install(Array::from_slice(&slots));
            }
        }
    }
}

#[inline]
fn read(index: usize) -> Value {
    Home::current().and_then(|home| home.table()?.get(index)).into()
}

#[inline]
fn write(index: usize, value: Value) {
    Home::current().into_iter().for_each(|home| home.write(index, value));
}

/// `$~`. Any builtin may read and set it, and `$_`.
pub fn last_match() -> Value {
    read(LAST_MATCH)
}

pub fn set_last_match(value: Value) {
    write(LAST_MATCH, value);
}

/// Sets the `$~` that `block` sees, which need not be the caller's.
pub fn set_last_match_for(block: Proc, value: Value) {
    let env = block.env().filter(|env| !env.code().is_prelude());
    env.into_iter().for_each(|env| Home::around(env).write(LAST_MATCH, value));
}

/// `$_`.
pub fn last_line() -> Value {
    read(LAST_LINE)
}

pub fn set_last_line(value: Value) {
    write(LAST_LINE, value);
}

/// `RuntimeOp::GetFrameState`.
pub fn frame_state(key: u32) -> Value {
    read(STATE).cast::<Hash>().and_then(|state| state.get_immediate(Value::fixnum(key.into()))).into()
}

pub fn set_frame_state(key: u32, value: Value) -> crate::R<()> {
    let state: Hash = read(STATE).cast().unwrap_or_default();
    write(STATE, state.value());
    state.insert(Value::fixnum(key.into()), value)
}

/// The table that a callee left in `frame`, whose call has just returned.
pub fn adopted_variables(frame: &CompiledFrame) -> Option<Array> {
    // SAFETY: compiled code stores its site before each call.
    let site = unsafe { Gc::<CompiledSite>::from_address(frame.link.place & !super::TAG_MASK) };
    (site.reach == Reach::Adopted).then(|| frame.published().cast())?
}

/// Gives such a table to the innermost code of the program, once the interpreter has its frames.
pub fn install_variables(table: Array) {
    Home::current().filter(|home| home.table().is_none()).into_iter().for_each(|home| home.install(table));
}
