//! Blocks. Every block is a Proc from the start; compiled code drops those that it inlines.

use crate::call::{self, Args};
use crate::heap::{self, Header, Kind};
use crate::unwind::Unwind;
use crate::value::handle;
use crate::{Code, Cref, Env, Gc, Id, Marker, Module, R, Trace, Value, bail, class, error, id, trace_fields};
use std::cell::Cell;

#[repr(C)]
pub struct ProcCell {
    header: Header,
    /// Absent if the Proc is a Symbol's, or native.
    pub code: Option<Gc<Code>>,
    pub env: Option<Env>,
    /// `self`; or the Symbol, or the `NativeBody`.
    pub self_value: Value,
    /// Where `def` defines, if `class_eval` or `instance_eval` runs the block.
    pub definee: Option<Gc<Cref>>,
}

handle!(Proc, Proc, ProcCell);

pub type NativeFunction = fn(data: Value, args: Args) -> R;
type Closure<'a> = dyn FnMut(Args) -> R + 'a;

enum NativeBody {
    Function(NativeFunction, Value),
    /// Emptied when the call that lent it returns.
    Borrowed(Cell<Option<*mut Closure<'static>>>),
}

impl Trace for NativeBody {
    fn trace(&self, marker: &mut Marker) {
        if let NativeBody::Function(_, data) = self {
            marker.mark(*data);
        }
    }
}

trace_fields!(ProcCell { code, env, self_value, definee });

impl Proc {
    pub const LAMBDA: u32 = 1 << 9;

    #[inline(always)]
    pub const fn header_for(lambda: bool) -> Header {
        Header::new(Kind::Proc, if lambda { Proc::LAMBDA } else { 0 }, class::PROC)
    }

    #[inline(always)]
    pub fn new(code: Gc<Code>, env: Option<Env>, self_value: Value, lambda: bool) -> Proc {
        Proc(heap::allocate_cell(ProcCell {
            header: Proc::header_for(lambda),
            code: Some(code),
            env,
            self_value,
            definee: None,
        }))
    }

    /// Like `new`, if the cell can be had without a call.
    #[inline(always)]
    pub fn try_new(code: Gc<Code>, env: Option<Env>, self_value: Value, lambda: bool) -> Option<Proc> {
        let (cell, header) = (heap::try_allocate(size_of::<ProcCell>())?.cast(), Proc::header_for(lambda));
        // SAFETY: the cell is fresh and large enough.
        unsafe { cell.write(ProcCell { header, code: Some(code), env, self_value, definee: None }) };
        Some(Proc(cell))
    }

    fn without_code(self_value: Value, lambda: bool) -> Proc {
        Proc(heap::allocate_cell(ProcCell {
            header: Proc::header_for(lambda),
            code: None,
            env: None,
            self_value,
            definee: None,
        }))
    }

    /// `&:name`.
    pub fn of_symbol(name: Id) -> Proc {
        Proc::without_code(name.into(), true)
    }

    /// A Proc that calls `function` with `data`.
    pub fn native(function: NativeFunction, data: Value, lambda: bool) -> Proc {
        Proc::without_code(Gc::internal(NativeBody::Function(function, data)).value(), lambda)
    }

    /// Lends `closure` to `body` as a block. The closure may end the iteration with `Err(block.stop(value))`,
    /// which makes `value` the result.
    pub fn lend(mut closure: impl FnMut(Proc, Args) -> R, body: impl FnOnce(Proc) -> R) -> R {
        let native = Gc::internal(NativeBody::Borrowed(Cell::new(None)));
        let block = Proc::without_code(native.value(), false);
        let NativeBody::Borrowed(slot) = native.get() else { unreachable!("made just above") };
        let borrowed: &mut Closure = &mut |args| closure(block, args);
        // SAFETY: the slot is emptied before the borrow ends.
        slot.set(Some(unsafe { std::mem::transmute::<*mut Closure, *mut Closure<'static>>(borrowed) }));
        let result = body(block);
        slot.set(None);
        result.or_else(|throw| throw.catch(block.value()))
    }

    /// Leaves the `lend` that made this block.
    pub fn stop(self, value: Value) -> crate::Throw {
        Unwind::Tagged { tag: self.value(), value }.throw()
    }

    /// A copy that is an instance of `class`, without instance variables.
    pub fn copy(self, class: Module) -> Proc {
        let header = Header::new(Kind::Proc, self.cell().header.flags() & Proc::LAMBDA, class.id());
        Proc(heap::allocate_cell(ProcCell { header, ..*self.cell() }))
    }

    /// A copy that runs `code` instead, which must be of the same iseq.
    pub fn with_code(self, code: Gc<Code>) -> Proc {
        assert!(self.code().is_some_and(|ours| std::rc::Rc::ptr_eq(&ours.iseq, &code.iseq)));
        let copy = self.copy(*class::PROC);
        copy.cell().code = Some(code);
        copy
    }

    /// A copy for `instance_exec` and `class_exec`. A Proc without code stays as it is.
    pub fn rebind(self, self_value: Value, definee: Option<Gc<Cref>>) -> Proc {
        if self.code().is_none() {
            return self;
        }
        let copy = self.copy(*class::PROC);
        (copy.cell().self_value, copy.cell().definee) = (self_value, definee);
        copy
    }

    #[inline(always)]
    pub fn code(self) -> Option<Gc<Code>> {
        self.cell().code
    }

    #[inline(always)]
    pub fn env(self) -> Option<Env> {
        self.cell().env
    }

    /// The new environment must be of the same code, as must those around it.
    pub(crate) fn set_env(self, env: Option<Env>) {
        self.cell().env = env;
        self.write_barrier();
    }

    /// Whether both were made by one block literal, in one activation of the code around it.
    pub fn is_same_block(self, other: Proc) -> bool {
        let is_same_literal = |(ours, theirs): (Gc<Code>, Gc<Code>)| std::rc::Rc::ptr_eq(&ours.iseq, &theirs.iseq);
        self.env() == other.env() && self.code().zip(other.code()).is_some_and(is_same_literal)
    }

    /// Meaningful if there is `code`.
    #[inline(always)]
    pub fn self_value(self) -> Value {
        self.cell().self_value
    }

    pub fn definee(self) -> Option<Gc<Cref>> {
        self.cell().definee
    }

    #[inline]
    pub fn symbol(self) -> Option<Id> {
        self.cell().self_value.as_symbol().filter(|_| self.code().is_none())
    }

    /// The data given to `Proc::native`.
    pub fn native_data(self) -> Option<Value> {
        match self.self_value().cast::<Gc<NativeBody>>()?.get() {
            NativeBody::Function(_, data) => Some(*data),
            NativeBody::Borrowed(_) => None,
        }
    }

    #[inline(always)]
    pub fn is_lambda(self) -> bool {
        self.cell().header.has(Proc::LAMBDA)
    }

    pub fn make_lambda(self) -> Proc {
        self.cell().header.set(Proc::LAMBDA, true);
        self
    }

    /// `yield *args`.
    #[inline]
    pub fn call(self, args: &[Value]) -> R {
        match self.direct_code(args.len()) {
            Some(code) => call::enter(code, self.self_value(), self.value(), &args[..code.simple_arity]),
            None => self.call_indirectly(args),
        }
    }

    /// The code, if its parameters are just the first of `count` yielded values.
    #[inline(always)]
    pub fn direct_code(self, count: usize) -> Option<Gc<Code>> {
        let code = self.code()?;
        (count < 8 && code.direct_yields >> (count + 8 * self.is_lambda() as usize) & 1 != 0).then_some(code)
    }

    #[inline(never)]
    fn call_indirectly(self, args: &[Value]) -> R {
        match (self.code(), args) {
            (Some(code), [only])
                if code.spreads
                    && !self.is_lambda()
                    && let Some(array) = only.cast::<crate::Array>()
                    && array.len() == code.simple_arity =>
            {
                call::enter(code, self.self_value(), self.value(), array.as_slice())
            }
            (None, [receiver, others @ ..]) if let Some(name) = self.symbol() => {
                call::send_public(*receiver, name, Args::new(others))
            }
            _ => self.call_with(Args::new(args)),
        }
    }

    #[inline(never)]
    pub fn call_with(self, args: Args) -> R {
        if let Some(code) = self.code() {
            return call::run(code, self.self_value(), self.value(), args, self.is_lambda());
        }
        crate::interrupt::poll_in_built_in()?;
        if let Some(name) = self.symbol() {
            let Some((receiver, args)) = args.split_first() else { bail!(ARGUMENT_ERROR, "no receiver given") };
            return call::send_public(receiver, name, args);
        }
        match self.self_value().cast::<Gc<NativeBody>>().expect("a native body").get() {
            NativeBody::Function(function, data) => function(*data, args),
            NativeBody::Borrowed(slot) => match slot.get() {
                // SAFETY: the slot is full only while `lend` holds the closure.
                Some(closure) => unsafe { (*closure)(args) },
                None => Err(error::local_jump_error("break from proc-closure", id!("break"), Value::NIL)),
            },
        }
    }

    pub(crate) fn trace_contents(self, marker: &mut Marker) {
        self.cell().trace(marker);
    }
}
