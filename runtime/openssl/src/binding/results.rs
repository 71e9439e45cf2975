//! The types of results. A null pointer is a failure.

use super::arguments::{Int, Long, Text, contents};
use super::kinds::{ASN1_STRING, BIO, STACK};
use super::object::{Duplicable, Kind, Object, Temporary};
use super::{Outcome, Pointer, Received};
use openssl_sys as ffi;
use std::cell::Cell;
use std::ffi::{CStr, c_int, c_long};
use std::marker::PhantomData;
use tancho_vm::{Array, R, Str, Value, ruby};

macro_rules! outcome {
    ([$($generics:tt)*] $type:ty => |$result:ident: $c:ty| $body:expr) => {
        impl<$($generics)*> Outcome for $type {
            type C = $c;

            #[allow(unused_unsafe)]
            unsafe fn receive($result: $c) -> Received {
                // SAFETY: the caller's promise.
                unsafe { $body }
            }
        }
    };
}

fn unless_null<T: Into<Value>>(pointer: Pointer, convert: impl FnOnce() -> T) -> Received {
    if pointer.is_null() { Received::Failure } else { Received::Value(convert().into()) }
}

fn success_if(condition: bool) -> Received {
    if condition { Received::Nothing } else { Received::Failure }
}

outcome!([] () => |_result: ()| Received::Nothing);
outcome!([] Int => |result: c_int| Received::Value(Value::fixnum(result.into())));
outcome!([] Long => |result: c_long| Received::Value(result.into()));
outcome!([] bool => |result: c_int| Received::Value((result != 0).into()));
outcome!([] Text => |text: Pointer| unless_null(text, || Str::binary(CStr::from_ptr(text.cast()).to_bytes())));

/// Positive for success.
pub struct Status;
outcome!([] Status => |result: c_int| success_if(result > 0));

pub struct LongStatus;
outcome!([] LongStatus => |result: c_long| success_if(result > 0));

/// A pointer that only tells of success.
pub struct NonNull;
outcome!([] NonNull => |result: Pointer| success_if(!result.is_null()));

/// 1 or 0, or negative for a failure.
pub struct Verdict;
outcome!([] Verdict => |result: c_int| if result < 0 { Received::Failure } else { Received::Value((result > 0).into()) });

thread_local!(pub(super) static ENCODED_LENGTH: Cell<usize> = const { Cell::new(0) });

/// The result of a function with an `Encoded` parameter.
pub struct EncodedLength;
outcome!([] EncodedLength => |length: c_int| {
    ENCODED_LENGTH.set(length.max(0) as usize);
    success_if(length > 0)
});

/// A C string that the caller frees.
pub struct NewText;
outcome!([] NewText => |text: Pointer| {
    let copy = Text::receive(text);
    ffi::OPENSSL_free(text);
    copy
});

/// An object that the caller owns.
pub struct New<K>(PhantomData<K>);
outcome!([K: Kind] New<K> => |pointer: Pointer| unless_null(pointer, || Object::owning::<K>(pointer)));

/// Another's object, of which the prelude gets a duplicate.
pub struct Dup<K>(PhantomData<K>);
outcome!([K: Duplicable] Dup<K> => |pointer: Pointer| {
    New::<K>::receive(if pointer.is_null() { pointer } else { K::duplicate(pointer) })
});

/// A static object, or else another's, which the prelude uses at once and does not keep.
pub struct Lent<K>(PhantomData<K>);
outcome!([K: Kind] Lent<K> => |pointer: Pointer| unless_null(pointer, || Object::borrowing::<K>(pointer)));

/// Another's stack, as an Array.
pub struct Each<T>(PhantomData<T>);
outcome!([T: Outcome<C = Pointer>] Each<T> => |stack: Pointer| {
    if stack.is_null() {
        return Received::Failure;
    }
    let items = Array::new();
    for index in 0..ffi::OPENSSL_sk_num(stack.cast()) {
        let Received::Value(item) = T::receive(ffi::OPENSSL_sk_value(stack.cast(), index)) else { return Received::Failure };
        items.push(item);
    }
    Received::Value(items.value())
});

/// A stack that the caller frees, as an Array.
pub struct NewEach<T>(PhantomData<T>);
outcome!([T: Outcome<C = Pointer>] NewEach<T> => |stack: Pointer| {
    let items = Each::<T>::receive(stack);
    STACK::free(stack);
    items
});

/// The bytes of another's `ASN1_STRING`.
pub struct Octets;
outcome!([] Octets => |string: Pointer| unless_null(string, || match ffi::ASN1_STRING_length(string.cast()) {
    ..=0 => Str::binary(b""),
    length => Str::binary(std::slice::from_raw_parts(ffi::ASN1_STRING_get0_data(string.cast()), length as usize)),
}));

/// The contents of a BIO in memory, which the caller frees.
pub struct NewContents;
outcome!([] NewContents => |sink: Pointer| unless_null(sink, || {
    Temporary::<BIO>::new(sink).ok().map(|sink| contents(sink.0))
}));

#[ruby("Primitive::Crypto.octets", library = "openssl")]
fn octets(_: Value, string: Value) -> R {
    // SAFETY: the object is live, and of that kind.
    let received = unsafe { Octets::receive(Object::of::<ASN1_STRING>(string)?.pointer) };
    Ok(if let Received::Value(bytes) = received { bytes } else { Value::NIL })
}
