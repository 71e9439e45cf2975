//! Calls from the prelude into C. A function's signature, written in this module's types, says how to convert each
//! argument, who owns each pointer and what counts as failure.

pub mod arguments;
pub mod callbacks;
pub mod kinds;
pub mod object;
pub mod results;

use callbacks::Listener;
use tancho_vm::{Block, R, Str, Value, Values, bail};

pub type Pointer = *mut std::ffi::c_void;

/// What a parameter of a C function is made from.
pub trait Argument {
    type C;
    fn pass(call: &mut Call) -> R<Self::C>;
}

/// What becomes of a C function's result, or of a value that it leaves in an `Out` parameter.
pub trait Outcome {
    type C;

    /// # Safety
    /// `result` must be as the implementing type describes it.
    unsafe fn receive(result: Self::C) -> Received;
}

pub enum Received {
    Value(Value),
    Nothing,
    Failure,
}

/// One call in progress. It must stay on the stack, where the collector sees what it holds.
pub struct Call<'a> {
    remaining: &'a [Value],
    /// Addresses of objects and bytes that C is using.
    pins: [usize; 16],
    pinned: usize,
    /// The length of the last `Bytes`, `Der` or `Room`.
    length: usize,
    /// The last `Room`.
    room: Option<Str>,
    first_object: Option<tancho_vm::Gc<object::Object>>,
    /// Each owns a temporary, and may give a further result.
    afterwards: Vec<Box<dyn FnOnce() -> Option<Value>>>,
    pub listener: Listener,
}

impl<'a> Call<'a> {
    pub fn new(arguments: &'a [Value], block: Block) -> Call<'a> {
        Call {
            remaining: arguments,
            pins: [0; _],
            pinned: 0,
            length: 0,
            room: None,
            first_object: None,
            afterwards: Vec::new(),
            listener: Listener::new(block),
        }
    }

    pub fn next(&mut self) -> R {
        let Some((&next, rest)) = self.remaining.split_first() else {
            bail!(ARGUMENT_ERROR, "too few arguments for C")
        };
        self.remaining = rest;
        Ok(next)
    }

    /// Takes the next argument if it is nil.
    fn skip_nil(&mut self) -> bool {
        self.remaining.first() == Some(&Value::NIL) && self.next().is_ok()
    }

    fn pin(&mut self, address: usize) {
        self.pins[self.pinned] = address;
        self.pinned += 1;
    }

    /// The function's result and its outputs: true if there are none, and an Array if there are several.
    /// `None` if it failed.
    pub fn finish(&mut self, received: Received) -> R<Option<Value>> {
        let mut results = Values::new();
        if let Received::Value(value) = received {
            results.push(value);
        }
        std::mem::take(&mut self.afterwards)
            .into_iter()
            .filter_map(|step| step())
            .for_each(|value| results.push(value));
        tancho_vm::heap::keep_alive(&self.pins);
        crate::errors::collect();
        self.listener.resume_unwinding()?;
        Ok((!matches!(received, Received::Failure)).then(|| match results[..] {
            [] => Value::TRUE,
            [only] => only,
            _ => tancho_vm::Array::from_slice(&results).value(),
        }))
    }
}

#[derive(Clone, Copy)]
pub struct Function {
    pub call: fn(&mut Call) -> R<Option<Value>>,
    /// The class of the exception for its failure.
    pub error: &'static str,
}

/// Makes `find`, which looks a function up by name. Rows are grouped under the class of their errors.
///
/// A row is `name(Arguments) -> Outcome;`. `= other` names the C function if that differs, as for a macro of the
/// headers, and `= self::other` is a function in Rust.
macro_rules! functions {
    ($($error:literal { $($name:ident($($argument:ty),*) -> $outcome:ty $(= $($target:ident)::+)?;)* })*) => {
        pub fn find(name: &str) -> Option<crate::binding::Function> {
            use crate::binding::{Argument, Call, Function, Outcome, functions};
            Some(match name {
                $($(stringify!($name) => Function { error: $error, call: |call: &mut Call| {
                    let function = functions!(
                        @target $name $($($target)::+)?;
                        ($(_: <$argument as Argument>::C),*) -> <$outcome as Outcome>::C
                    );
                    functions!(@call call function $outcome; []; $($argument,)*)
                }},)*)*
                _ => return None,
            })
        }
    };
    (@target $name:ident; $($signature:tt)*) => { functions!(@target $name $name; $($signature)*) };
    (@target $name:ident $target:ident; $($signature:tt)*) => {{
        #[allow(clippy::unused_unit)]
        unsafe extern "C" { fn $target $($signature)*; }
        $target
    }};
    (@target $name:ident $module:ident::$target:ident; $($signature:tt)*) => { $module::$target };
    (@call $call:ident $function:ident $outcome:ty; [$($passed:ident)*]; $next:ty, $($rest:ty,)*) => {{
        let argument = <$next as Argument>::pass($call)?;
        functions!(@call $call $function $outcome; [$($passed)* argument]; $($rest,)*)
    }};
    (@call $call:ident $function:ident $outcome:ty; [$($passed:ident)*];) => {{
        $call.listener.listen();
        // SAFETY: the row states the function's contract, and the arguments were made by it.
        let received = unsafe {
            <$outcome as Outcome>::receive(crate::binding::callbacks::stop_listening($function($($passed),*)))
        };
        $call.finish(received)
    }};
}
pub(crate) use functions;
