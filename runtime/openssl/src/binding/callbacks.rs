//! Calls from C back into Ruby. Each goes to the block of the call in progress, with a Symbol that names the event.
//!
//! No exception crosses C. The callback reports a failure instead, and unwinding goes on when the C function returns.

use super::kinds::{ASN1_STRING, DH, EVP_PKEY, SSL_SESSION, X509, X509_STORE_CTX};
use super::object::{Duplicable, Object};
use super::results::Dup;
use super::{Argument, Call, Outcome, Pointer, Received};
use openssl_sys as ffi;
use std::cell::Cell;
use std::ffi::{CStr, c_char, c_int, c_long, c_uint};
use std::ptr::null_mut;
use tancho_vm::unwind::Unwind;
use tancho_vm::{Array, Block, Id, R, Str, Value, Values, id};

pub struct Listener {
    block: Block,
    interruption: Option<Unwind>,
}

thread_local! {
    /// Null except while C code runs, so a callback from a destructor in the collector finds nobody.
    static LISTENER: Cell<*mut Listener> = const { Cell::new(null_mut()) };
}

impl Listener {
    pub fn new(block: Block) -> Listener {
        Listener { block, interruption: None }
    }

    /// One call into C must follow, and then `stop_listening`.
    pub fn listen(&mut self) {
        LISTENER.set(self);
    }

    pub fn resume_unwinding(&mut self) -> R<()> {
        self.interruption.take().map_or(Ok(()), |reason| Err(reason.throw()))
    }
}

pub fn stop_listening<T>(result: T) -> T {
    LISTENER.set(null_mut());
    result
}

/// Yields the event and its `details`, and converts the answer. `None` if there is no block or something raised.
fn ask<T, const N: usize>(
    event: Id,
    details: impl FnOnce() -> [Value; N],
    convert: impl FnOnce(Value) -> R<T>,
) -> Option<T> {
    // SAFETY: the listener is on the stack of the call in progress, which does not touch it meanwhile.
    let listener = unsafe { LISTENER.replace(null_mut()).as_mut() }?;
    let answer = listener.block.filter(|_| listener.interruption.is_none()).and_then(|block| {
        let mut arguments = Values::new();
        arguments.push(event.into());
        arguments.extend(&details());
        block.call(&arguments).and_then(convert).map_err(|throw| listener.interruption = Some(throw.take())).ok()
    });
    listener.listen();
    answer
}

fn tell<const N: usize>(event: Id, details: impl FnOnce() -> [Value; N]) -> bool {
    ask(event, details, |_| Ok(())).is_some()
}

fn int(number: c_int) -> Value {
    Value::fixnum(number.into())
}

unsafe fn text(text: *const c_char) -> Value {
    // SAFETY: C passes a C string.
    Str::binary(unsafe { CStr::from_ptr(text) }.to_bytes()).value()
}

unsafe fn bytes(start: *const u8, length: usize) -> Value {
    // SAFETY: C passes that many bytes.
    Str::binary(if length == 0 { &[] } else { unsafe { std::slice::from_raw_parts(start, length) } }).value()
}

unsafe fn session(pointer: Pointer) -> Value {
    // SAFETY: C passes a live session.
    if let Received::Value(session) = unsafe { Dup::<SSL_SESSION>::receive(pointer) } { session } else { Value::NIL }
}

fn gift<K: Duplicable>(value: Value) -> R<Pointer> {
    // SAFETY: the object is live.
    Ok(unsafe { K::duplicate(Object::of::<K>(value)?.pointer) })
}

/// The prelude keeps the object alive.
fn loan<K: Duplicable>(value: Value) -> R<Pointer> {
    value.non_nil().map_or(Ok(null_mut()), |value| Ok(Object::of::<K>(value)?.pointer))
}

/// Each type is a parameter that takes no argument, and passes its function.
macro_rules! callbacks {
    ($($(#[$note:meta])* $name:ident($($parameter:ident: $type:ty),*) $(-> $result:ty)? $body:block)*) => {$(
        $(#[$note])*
        pub struct $name;

        impl Argument for $name {
            type C = Pointer;

            fn pass(_: &mut Call) -> R<Pointer> {
                #[allow(unused_unsafe)]
                unsafe extern "C" fn callback($($parameter: $type),*) $(-> $result)? {
                    // SAFETY: OpenSSL passes live objects, and places that it can be answered in.
                    unsafe { $body }
                }
                Ok(callback as Pointer)
            }
        }
    )*};
}

unsafe extern "C" {
    fn PEM_def_callback(room: *mut u8, size: c_int, is_writing: c_int, data: Pointer) -> c_int;
    fn EVP_PKEY_CTX_get_keygen_info(context: Pointer, index: c_int) -> c_int;
    fn OSSL_PROVIDER_get0_name(provider: Pointer) -> *const c_char;
}

#[repr(C)]
struct NamedObject {
    kind: c_int,
    is_alias: c_int,
    name: *const c_char,
}

callbacks! {
    /// The answer is a String, nil to give up, or true to ask at the terminal.
    OnPassword(room: *mut u8, size: c_int, is_writing: c_int, _data: Pointer) -> c_int {
        let answer = ask(id!("password"), || [(is_writing != 0).into()], Ok);
        match answer.and_then(Value::cast::<Str>).filter(|password| password.len() <= size as usize) {
            Some(password) => {
                room.copy_from(password.bytes().as_ptr(), password.len());
                password.len() as c_int
            }
            None if answer == Some(Value::TRUE) => PEM_def_callback(room, size, is_writing, null_mut()),
            None => -1,
        }
    }

    OnProgress(context: Pointer) -> c_int {
        tell(id!("progress"), || [0, 1].map(|index| int(EVP_PKEY_CTX_get_keygen_info(context, index)))).into()
    }

    OnName(object: *const NamedObject, _data: Pointer) {
        tell(id!("name"), || [text((*object).name)]);
    }

    OnProvider(provider: Pointer, _data: Pointer) -> c_int {
        tell(id!("name"), || [text(OSSL_PROVIDER_get0_name(provider))]).into()
    }

    /// Without a block, OpenSSL's own verdict stands.
    OnVerify(is_good: c_int, context: Pointer) -> c_int {
        if LISTENER.get().as_ref().is_none_or(|listener| listener.block.is_none()) {
            return is_good;
        }
        let lent = Cell::new(None);
        let details = || {
            lent.set(Some(Object::borrowing::<X509_STORE_CTX>(context)));
            [(is_good != 0).into(), lent.get().into()]
        };
        let verdict = ask(id!("verify"), details, |answer| Ok(answer == Value::TRUE));
        lent.get().inspect(|object| object.edit().pointer = null_mut());
        verdict.unwrap_or(false).into()
    }

    OnClientCertificate(_ssl: Pointer, certificate: *mut Pointer, key: *mut Pointer) -> c_int {
        let answered = ask(id!("client_certificate"), || [], |answer| {
            let Some(pair) = answer.cast::<Array>() else { return Ok(false) };
            loan::<EVP_PKEY>(pair.at(1))?;
            (*certificate, *key) = (gift::<X509>(pair.at(0))?, gift::<EVP_PKEY>(pair.at(1))?);
            Ok(true)
        });
        answered.unwrap_or(false).into()
    }

    OnDhParameters(_ssl: Pointer, is_export: c_int, bits: c_int) -> Pointer {
        ask(id!("dh_parameters"), || [int(is_export), int(bits)], loan::<DH>).unwrap_or_default()
    }

    OnFindSession(_ssl: Pointer, name: *const u8, length: c_int, is_lent: *mut c_int) -> Pointer {
        *is_lent = 1;
        ask(id!("find_session"), || [bytes(name, length as usize)], loan::<SSL_SESSION>).unwrap_or_default()
    }

    OnNewSession(_ssl: Pointer, new: Pointer) -> c_int {
        tell(id!("new_session"), || [session(new)]);
        0
    }

    OnRemoveSession(_context: Pointer, removed: Pointer) {
        tell(id!("remove_session"), || [session(removed)]);
    }

    OnKeyLog(_ssl: Pointer, line: *const c_char) {
        tell(id!("key_log"), || [text(line)]);
    }

    OnServerName(_ssl: Pointer, _alert: *mut c_int, _data: Pointer) -> c_int {
        if tell(id!("server_name"), || []) { ffi::SSL_TLSEXT_ERR_OK } else { ffi::SSL_TLSEXT_ERR_ALERT_FATAL }
    }

    OnState(ssl: Pointer, state: c_int, _value: c_int) {
        const HANDSHAKE_START: c_int = 0x10;
        if state & HANDSHAKE_START != 0 && ffi::SSL_is_server(ssl.cast()) != 0 {
            tell(id!("handshake"), || []);
        }
    }

    OnAlpn(_ssl: Pointer, choice: *mut *const u8, size: *mut u8, list: *const u8, length: c_uint, _data: Pointer) -> c_int {
        choose(id!("alpn"), || [bytes(list, length as usize)], choice, size)
    }

    OnNpn(_ssl: Pointer, choice: *mut *const u8, size: *mut u8, list: *const u8, length: c_uint, _data: Pointer) -> c_int {
        choose(id!("npn"), || [bytes(list, length as usize)], choice, size)
    }

    OnNpnOffer(_ssl: Pointer, offer: *mut *const u8, size: *mut c_uint, _data: Pointer) -> c_int {
        choose(id!("npn_offer"), || [], offer, size)
    }

    OnSerial(_context: Pointer, _data: Pointer) -> Pointer {
        ask(id!("serial"), || [], gift::<ASN1_STRING>).unwrap_or_default()
    }

    OnTime(_context: Pointer, _data: Pointer, seconds: *mut c_long, microseconds: *mut c_long) -> c_int {
        ask(id!("time"), || [], Value::to_i64).map(|time| (*seconds, *microseconds) = (time, 0)).is_some().into()
    }
}

/// Points C at the String that is answered, which it copies before Ruby runs again.
///
/// # Safety
/// `start` and `size` must be writable.
unsafe fn choose<T: TryFrom<usize>, const N: usize>(
    event: Id,
    details: impl FnOnce() -> [Value; N],
    start: *mut *const u8,
    size: *mut T,
) -> c_int {
    let answer =
        ask(event, details, Value::to_str).and_then(|text| Some((text.bytes(), T::try_from(text.len()).ok()?)));
    let Some((bytes, length)) = answer else { return ffi::SSL_TLSEXT_ERR_ALERT_FATAL };
    // SAFETY: the caller's promise.
    unsafe { (*start, *size) = (bytes.as_ptr(), length) };
    ffi::SSL_TLSEXT_ERR_OK
}
