//! The registers of a frame that blocks or bindings can reach. They are born on the heap, and never move.

use crate::heap::{self, Header, Kind};
use crate::value::handle;
use crate::{Array, ClassId, Code, Gc, Marker, Proc, Trace, Value};
use tancho_frontend::Reg;

/// The registers follow.
#[repr(C)]
pub struct EnvCell {
    header: Header,
    pub code: Gc<Code>,
    /// `$~`, `$_` and frame state, made at the first write.
    pub variables: Option<Array>,
}

handle!(Env, Env, EnvCell);

impl Env {
    /// The frame has returned.
    pub const FINISHED: u32 = 1 << 16;

    /// An environment whose locals are nil.
    #[inline]
    pub fn new(code: Gc<Code>, self_value: Value, context: Value) -> Env {
        let bytes = size_of::<EnvCell>() + code.register_count as usize * size_of::<Value>();
        let env = Env(heap::allocate(bytes).0.cast());
        // SAFETY: the cell is fresh, with room for the registers.
        unsafe {
            env.0.write(EnvCell { header: Header::new(Kind::Env, 0, ClassId::INTERNAL), code, variables: None });
            env.registers().cast::<[Value; 2]>().write([self_value, context]);
            (Reg::FIRST_LOCAL.index()..code.fixed_registers as usize)
                .for_each(|index| env.registers().add(index).write_volatile(Value::NIL));
        }
        env
    }

    /// An environment, if one can be had without a call.
    ///
    /// # Safety
    /// Every register before the temporaries must be written before the next allocation.
    #[inline(always)]
    pub unsafe fn try_uninitialised(code: Gc<Code>) -> Option<Env> {
        let bytes = size_of::<EnvCell>() + code.register_count as usize * size_of::<Value>();
        let env = Env(heap::try_allocate(bytes)?.cast());
        // SAFETY: the cell is fresh.
        unsafe { env.0.write(EnvCell { header: Header::new(Kind::Env, 0, ClassId::INTERNAL), code, variables: None }) };
        Some(env)
    }

    #[inline(always)]
    pub fn registers(self) -> *mut Value {
        self.0.as_ptr().wrapping_add(1).cast()
    }

    /// # Safety
    /// `registers` must be those of a live environment.
    #[inline(always)]
    pub unsafe fn of_registers(registers: *mut Value) -> Env {
        // SAFETY: the caller's promise.
        Env(unsafe { std::ptr::NonNull::new_unchecked(registers.cast::<EnvCell>().sub(1)) })
    }

    #[inline(always)]
    pub fn code(self) -> Gc<Code> {
        self.cell().code
    }

    #[inline(always)]
    fn fixed<'a>(self) -> &'a mut [Value] {
        // SAFETY: the registers before the temporaries are always initialised.
        unsafe { std::slice::from_raw_parts_mut(self.registers(), self.code().fixed_registers as usize) }
    }

    /// A local, `self` or the context. A parameter whose default is not yet computed is nil.
    pub fn get(self, slot: Reg) -> Value {
        Some(self.fixed()[slot.index()]).filter(|&value| value != Value::UNDEF).into()
    }

    pub fn set(self, slot: Reg, value: Value) {
        self.fixed()[slot.index()] = value;
        self.write_barrier();
    }

    /// The Proc that this environment is an activation of.
    #[inline]
    pub fn running_block(self) -> Option<Proc> {
        self.fixed()[Reg::CONTEXT.index()].cast().filter(|_| self.code().iseq.is_nested())
    }

    /// This environment and those that enclose it, innermost first.
    pub fn chain(self) -> impl Iterator<Item = Env> {
        std::iter::successors(Some(self), |env| env.running_block()?.env())
    }

    /// The environment of the enclosing method, class body or file.
    pub fn home(self) -> Env {
        self.chain().last().unwrap_or(self)
    }

    pub fn is_finished(self) -> bool {
        self.cell().header.has(Env::FINISHED)
    }

    /// The interpreter writes registers without a barrier, so one runs here, as the frame ends.
    #[inline(always)]
    pub fn finish(self) {
        self.cell().header.set(Env::FINISHED, true);
        self.write_barrier();
    }

    #[inline]
    pub(crate) fn variables(self) -> Option<Array> {
        self.cell().variables
    }

    pub fn set_variables(self, table: Array) {
        self.cell().variables = Some(table);
        self.write_barrier();
    }

    pub(crate) fn trace_contents(self, marker: &mut Marker) {
        self.code().trace(marker);
        self.cell().variables.trace(marker);
        marker.mark_all(self.fixed());
    }
}
