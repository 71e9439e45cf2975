//! The types of parameters. Unless it says otherwise, each takes the next of the prelude's arguments.
//! A `Kind` is a pointer to an object that the function only uses.

use super::kinds::{BIO, STACK};
use super::object::{Duplicable, Kind, Object, Temporary};
use super::{Argument, Call, Outcome, Pointer, Received};
use openssl_sys as ffi;
use std::cell::Cell;
use std::ffi::{c_int, c_long};
use std::marker::PhantomData;
use std::ptr::null_mut;
use tancho_system::syscall;
use tancho_vm::builtin::FromValue;
use tancho_vm::{Array, Gc, R, Str, Value, bail, error};

macro_rules! argument {
    ([$($generics:tt)*] $type:ty => $c:ty, |$call:ident| $body:expr) => {
        impl<$($generics)*> Argument for $type {
            type C = $c;

            fn pass($call: &mut Call) -> R<$c> {
                Ok($body)
            }
        }
    };
}

impl Call<'_> {
    fn object(&mut self, object: Gc<Object>) -> Pointer {
        self.pin(object.value().bits() as usize);
        self.first_object.get_or_insert(object);
        object.pointer
    }

    fn bytes(&mut self) -> R<Pointer> {
        let bytes = self.next()?.to_str()?.bytes();
        self.pin(bytes.as_ptr() as usize);
        self.length = bytes.len();
        Ok(bytes.as_ptr().cast_mut().cast())
    }

    /// A place for C to write to, and what to make of that afterwards.
    fn cell<T: Copy + 'static>(&mut self, initial: T, step: impl FnOnce(T) -> Option<Value> + 'static) -> Pointer {
        let cell = std::rc::Rc::new(Cell::new(initial));
        let address = cell.as_ptr().cast();
        self.afterwards.push(Box::new(move || step(cell.get())));
        address
    }

    fn hold(&mut self, temporary: impl Sized + 'static) {
        self.afterwards.push(Box::new(move || {
            drop(temporary);
            None
        }));
    }

    fn length_as<T: TryFrom<usize>>(&self) -> R<T> {
        T::try_from(self.length).map_err(|_| error!(RANGE_ERROR, "integer {} too big to convert to 'int'", self.length))
    }
}

argument!([K: Kind] K => Pointer, |call| {
    let object = Object::of::<K>(call.next()?)?;
    call.object(object)
});

/// Nil is a null pointer.
pub struct Opt<T>(PhantomData<T>);
argument!([T: Argument<C = Pointer>] Opt<T> => Pointer, |call| if call.skip_nil() {
    call.length = 0;
    null_mut()
} else {
    T::pass(call)?
});

/// An object that the first argument goes on pointing to, without counting a reference.
pub struct Kept<T>(PhantomData<T>);
argument!([T: Argument<C = Pointer>] Kept<T> => Pointer, |call| {
    let pointer = T::pass(call)?;
    // SAFETY: an object argument has just pinned its `Object`.
    let kept = unsafe { Gc::<Object>::from_address(call.pins[call.pinned - 1]) };
    call.first_object.inspect(|keeper| keeper.edit().kept.push(kept.value()));
    pointer
});

/// A duplicate, which the function takes over.
pub struct Gift<K>(PhantomData<K>);
// SAFETY: the object is live.
argument!([K: Duplicable] Gift<K> => Pointer, |call| match unsafe { K::duplicate(K::pass(call)?) } {
    duplicate if duplicate.is_null() => bail!(ARGUMENT_ERROR, "incomplete {}", K::NAME),
    duplicate => duplicate,
});

/// A stack of the objects in an Array.
pub struct List<K>(PhantomData<K>);
argument!([K: Kind] List<K> => Pointer, |call| {
    let list = call.next()?;
    let items = list.cast::<Array>().ok_or_else(|| list.wrong_type("Array"))?;
    // SAFETY: the stack is new, and keeps the objects that it points to.
    unsafe {
        let stack = Object::owning::<STACK>(ffi::OPENSSL_sk_new_null().cast());
        for item in items.iter() {
            let item = Object::of::<K>(item)?;
            stack.edit().kept.push(item.value());
            if ffi::OPENSSL_sk_push(stack.pointer.cast(), item.pointer) <= 0 {
                return Err(error::no_memory());
            }
        }
        call.object(stack)
    }
});

pub struct Int;
argument!([] Int => c_int, |call| syscall::Int::from_value(call.next()?)?.0);

/// Any integer of 64 bits, signed or not.
pub struct Long;
argument!([] Long => c_long, |call| call.next()?.to_i64()?);

/// Takes no argument.
pub struct Fixed<const N: c_int>;
argument!([const N: c_int] Fixed<N> => c_int, |_call| N);

/// Takes no argument.
pub struct FixedLong<const N: c_long>;
argument!([const N: c_long] FixedLong<N> => c_long, |_call| N);

/// Takes no argument.
pub struct Null;
argument!([] Null => Pointer, |_call| null_mut());

/// A C string.
pub struct Text;
argument!([] Text => Pointer, |call| {
    let text = syscall::Text::from_value(call.next()?)?.0.into_bytes_with_nul();
    let pointer = text.as_ptr().cast_mut().cast();
    call.hold(text);
    pointer
});

/// The bytes of a String, which the function reads.
pub struct Bytes;
argument!([] Bytes => Pointer, |call| call.bytes()?);

/// The cursor over a String that a `d2i` function takes.
pub struct Der;
argument!([] Der => Pointer, |call| {
    let bytes = call.bytes()?;
    call.cell(bytes, |_| None)
});

/// The length of the last `Bytes`, `Der` or `Room`. Takes no argument.
pub struct Len<T = c_int>(PhantomData<T>);
argument!([T: TryFrom<usize>] Len<T> => T, |call| call.length_as()?);

/// A `Len` of 64 bits.
pub type Size = Len<c_long>;

/// A new String of the given size for the function to fill, which is an output. The function must be told the size,
/// or else the prelude must know how much it writes.
pub struct Room;
argument!([] Room => Pointer, |call| {
    let room = room(call.next()?.to_i64()?)?;
    call.pin(room.value().bits() as usize);
    (call.room, call.length) = (Some(room), room.len());
    call.afterwards.push(Box::new(move || Some(room.value())));
    room.bytes_mut().as_mut_ptr().cast()
});

pub fn room(size: i64) -> R<Str> {
    let Ok(size) = usize::try_from(size) else { bail!(ARGUMENT_ERROR, "negative string size (or size too big)") };
    Str::check_len(size)?;
    let room = Str::with_capacity(size, tancho_vm::Encoding::BINARY);
    room.resize(size);
    Ok(room)
}

/// Where the function reads the size of the `Room`, and says how much it filled. Without a `Room`, that count is an
/// output. Takes no argument.
pub struct Written<T>(PhantomData<T>);
argument!([T: TryFrom<usize> + Into<i64> + Copy + 'static] Written<T> => Pointer, |call| {
    let (room, length) = (call.room, call.length_as::<T>()?);
    call.cell(length, move |count| {
        room.inspect(|room| room.resize(room.len().min(count.into() as usize)));
        room.is_none().then(|| Value::fixnum(count.into()))
    })
});

/// Where the function leaves an output, which is nil if it leaves none. Takes no argument.
pub struct Out<T>(PhantomData<T>);
argument!([T: Outcome<C: Copy + Default> + 'static] Out<T> => Pointer, |call| {
    // SAFETY: the row says what the function leaves there.
    call.cell(T::C::default(), |output| match unsafe { T::receive(output) } {
        Received::Value(value) => Some(value),
        _ => Some(Value::NIL),
    })
});

/// Where an `i2d` function leaves its encoding, whose length is its result. Takes no argument.
pub struct Encoded;
argument!([] Encoded => Pointer, |call| call.cell(null_mut::<u8>(), |encoding| {
    let length = super::results::ENCODED_LENGTH.get();
    // SAFETY: the function allocated that many bytes, if it succeeded.
    (!encoding.is_null()).then(|| unsafe {
        let copy = Str::binary(std::slice::from_raw_parts(encoding, length));
        ffi::OPENSSL_free(encoding.cast());
        copy.value()
    })
}));

/// A BIO that reads a String.
pub struct Input;
argument!([] Input => Pointer, |call| {
    // SAFETY: the bytes are pinned, and the BIO is new.
    let source = unsafe { Temporary::<BIO>::new(ffi::BIO_new_mem_buf(call.bytes()?, call.length_as()?).cast()) }?;
    let pointer = source.0;
    call.hold(source);
    pointer
});

/// A BIO whose contents are an output. Takes no argument.
pub struct Output;
argument!([] Output => Pointer, |call| {
    // SAFETY: the BIO is new, and is one in memory.
    let sink = unsafe { Temporary::<BIO>::new(ffi::BIO_new(ffi::BIO_s_mem()).cast()) }?;
    let pointer = sink.0;
    call.afterwards.push(Box::new(move || {
        let sink = sink;
        Some(unsafe { contents(sink.0) }.value())
    }));
    pointer
});

/// # Safety
/// `sink` must be a BIO in memory.
pub unsafe fn contents(sink: Pointer) -> Str {
    let mut start = null_mut();
    // SAFETY: the caller's promise. The BIO holds that many bytes.
    unsafe {
        let length = ffi::BIO_get_mem_data(sink.cast(), &mut start);
        Str::binary(if length > 0 { std::slice::from_raw_parts(start.cast(), length as usize) } else { &[] })
    }
}
