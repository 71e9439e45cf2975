//! Arguments and results as they cross from and to C: each is one word, or two.
//!
//! The types that hold a pointer trust the extension as C would: it is null, or good for the length of the call.

use std::cell::RefCell;
use std::collections::HashSet;
use std::ffi::{CStr, CString, c_char};
use tancho_vm::builtin::FromValue;
use tancho_vm::{Array, Encoding, Hash, Id, IdKind, Module, R, Str, Throw, Value, bail, class, error, shared};

/// A VALUE that may really be a pointer or a number, and is only passed on.
pub type Word = usize;
/// `void *`.
pub type Address = usize;
/// `char *`.
pub type Cursor = *const u8;
/// `const VALUE *`, where the count is a `long`.
pub type Items = *const Value;
/// The result of a function that only raises.
pub enum Never {}

/// `struct outcome`.
#[repr(C)]
pub struct Outcome {
    word: Word,
    failed: Word,
}

impl Outcome {
    #[inline(always)]
    pub fn of<T: IntoC>(body: impl FnOnce() -> R<T>) -> Outcome {
        body().map_or(Outcome { word: 0, failed: 1 }, |result| Outcome { word: result.into_c(), failed: 0 })
    }

    #[inline(always)]
    pub fn into_result(self) -> R<Word> {
        if self.failed == 0 { Ok(self.word) } else { Err(Throw::pending()) }
    }
}

#[inline(always)]
pub fn value_of(word: Word) -> Value {
    // SAFETY: an extension that says that a word is a VALUE is trusted.
    unsafe { Value::from_bits(word as u64) }
}

#[inline(always)]
pub fn items<'a>(start: Items, count: i64) -> &'a [Value] {
    // SAFETY: see the module's comment.
    if start.is_null() || count <= 0 { &[] } else { unsafe { std::slice::from_raw_parts(start, count as usize) } }
}

/// A C string, or null.
#[derive(Clone, Copy)]
pub struct Text(*const c_char);

impl Text {
    pub const NULL: Text = Text(std::ptr::null());

    /// A copy that is never freed, for names.
    pub fn lasting(bytes: &[u8]) -> Text {
        shared! { static KEPT: RefCell<HashSet<CString>> = RefCell::default(); }
        let text = CString::new(bytes.split(|&byte| byte == 0).next().unwrap_or_default()).unwrap_or_default();
        KEPT.with_borrow_mut(|kept| {
            Text(kept.get(&text).map(|known| known.as_ptr()).unwrap_or_else(|| {
                let start = text.as_ptr();
                kept.insert(text);
                start
            }))
        })
    }

    #[inline]
    pub fn bytes<'a>(self) -> R<&'a [u8]> {
        if self.0.is_null() {
            bail!(ARGUMENT_ERROR, "NULL pointer given");
        }
        // SAFETY: see the module's comment.
        Ok(unsafe { CStr::from_ptr(self.0) }.to_bytes())
    }

    pub fn id(self) -> R<Id> {
        Ok(Id::intern(self.bytes()?, Encoding::UTF_8.0))
    }
}

/// A pointer and a length. With a null pointer it is only a length.
#[derive(Clone, Copy)]
pub struct Bytes {
    start: *const u8,
    pub len: usize,
}

impl Bytes {
    #[inline(always)]
    pub fn get<'a>(self) -> Option<&'a [u8]> {
        // SAFETY: see the module's comment.
        (!self.start.is_null()).then(|| unsafe { std::slice::from_raw_parts(self.start, self.len) })
    }
}

/// A start and an end.
#[derive(Clone, Copy)]
pub struct Span(pub &'static [u8]);

/// A count and a pointer.
#[derive(Clone, Copy)]
pub struct Argv(pub &'static [Value]);

/// A variable of the caller's, or null.
#[derive(Clone, Copy)]
pub struct Out<T>(pub *mut T);

impl<T: Copy> Out<T> {
    /// An element, where the variable is an array.
    pub fn offset(self, index: usize) -> Out<T> {
        if self.0.is_null() { self } else { Out(self.0.wrapping_add(index)) }
    }

    pub fn get(self) -> Option<T> {
        // SAFETY: see the module's comment.
        unsafe { self.0.as_ref().copied() }
    }

    pub fn set(self, value: T) {
        if !self.0.is_null() {
            // SAFETY: see the module's comment.
            unsafe { self.0.write(value) };
        }
    }
}

/// `rb_encoding`.
#[repr(C)]
struct CEncoding {
    name: Text,
    index: i32,
    min_len: i32,
    max_len: i32,
    is_dummy: bool,
    is_unicode: bool,
}

fn c_encoding(encoding: Encoding) -> &'static CEncoding {
    use std::sync::atomic::{AtomicPtr, Ordering::Acquire, Ordering::Release};
    static ALL: [AtomicPtr<CEncoding>; 256] = [const { AtomicPtr::new(std::ptr::null_mut()) }; _];
    // SAFETY: an entry is null, or leaked.
    unsafe { ALL[encoding.0 as usize].load(Acquire).as_ref() }.unwrap_or_else(|| {
        let made = Box::leak(Box::new(CEncoding {
            name: Text(CString::new(encoding.name()).unwrap_or_default().into_raw()),
            index: encoding.0.into(),
            min_len: encoding.min_len() as i32,
            max_len: encoding.max_len() as i32,
            is_dummy: encoding.is_dummy(),
            is_unicode: encoding.is_unicode(),
        }));
        ALL[encoding.0 as usize].store(made, Release);
        made
    })
}

/// An operator of one character is its own ID, as in `rb_funcall(a, '+', 1, b)`.
const FIRST_LONG_NAME: Word = 128;

#[cold]
fn short_name(word: Word) -> R<Id> {
    if word == 0 {
        bail!(ARGUMENT_ERROR, "ID 0 names nothing");
    }
    Ok(Id::intern(&[word as u8], Encoding::US_ASCII.0))
}

fn name_to_c(name: Id) -> Word {
    match (name.pin().kind() == IdKind::Other).then(|| name.bytes()).as_deref() {
        Some(&[character]) if character.is_ascii_punctuation() => character.into(),
        _ => Value::from(name).into_c(),
    }
}

pub trait FromC: Sized {
    fn from_c(word: Word) -> R<Self>;
}

pub trait FromPair: Sized {
    fn from_pair(first: Word, second: Word) -> R<Self>;
}

pub trait IntoC {
    fn into_c(self) -> Word;
}

macro_rules! conversions {
    ($($type:ty: $(from |$word:ident| $from:expr,)? $(into |$this:pat_param| $into:expr,)?;)*) => {$(
        $(impl FromC for $type {
            #[inline(always)]
            fn from_c($word: Word) -> R<$type> {
                Ok($from)
            }
        })?
        $(impl IntoC for $type {
            #[inline(always)]
            fn into_c(self) -> Word {
                let $this = self;
                $into
            }
        })?
    )*};
}

conversions! {
    Value: from |word| value_of(word), into |value| value.bits() as Word,;
    Option<Value>: into |value| Value::from(value).into_c(),;
    Str: from |word| Str::from_value(value_of(word))?, into |text| text.value().into_c(),;
    Array: from |word| Array::from_value(value_of(word))?, into |array| array.value().into_c(),;
    Hash: from |word| Hash::from_value(value_of(word))?, into |hash| hash.value().into_c(),;
    Module: from |word| class::constants::require_module(value_of(word))?, into |module| module.value().into_c(),;
    Id: from |word| match value_of(word).as_symbol().filter(|_| word >= FIRST_LONG_NAME) {
        Some(name) => name,
        None => short_name(word)?,
    }, into |name| name_to_c(name),;
    Option<Id>: from |word| (word != 0).then(|| Id::from_c(word)).transpose()?, into |name| name.map_or(0, name_to_c),;
    bool: from |word| word as i32 != 0, into |truth| truth.into(),;
    i32: from |word| word as i32, into |int| int as Word,;
    u32: from |word| word as u32, into |int| int as Word,;
    i64: from |word| word as i64, into |int| int as Word,;
    u64: from |word| word as u64, into |int| int as Word,;
    usize: from |word| word, into |word| word,;
    f64: from |word| f64::from_bits(word as u64), into |float| float.to_bits() as Word,;
    Text: from |word| Text(word as _), into |text| text.0 as Word,;
    Cursor: from |word| word as Cursor, into |cursor| cursor as Word,;
    Items: from |word| word as Items,;
    Out<Value>: from |word| Out(word as _), into |variable| variable.0 as Word,;
    Out<i32>: from |word| Out(word as _),;
    Out<i64>: from |word| Out(word as _),;
    // SAFETY: an `rb_encoding *` is null, or comes from `c_encoding`.
    Option<Encoding>: from |word| unsafe { (word as *const CEncoding).as_ref() }.map(|known| Encoding(known.index as u8)),
        into |encoding| encoding.map_or(0, Encoding::into_c),;
    Encoding: from |word| Option::<Encoding>::from_c(word)?.unwrap_or(Encoding::BINARY),
        into |encoding| std::ptr::from_ref(c_encoding(encoding)) as Word,;
    (): into |()| 0,;
}

impl IntoC for Never {
    fn into_c(self) -> Word {
        match self {}
    }
}

impl FromPair for Bytes {
    #[inline(always)]
    fn from_pair(start: Word, len: Word) -> R<Bytes> {
        if (len as isize) < 0 {
            return Err(error!(ARGUMENT_ERROR, "negative string size (or size too big)"));
        }
        Ok(Bytes { start: start as _, len })
    }
}

impl FromPair for Span {
    fn from_pair(start: Word, end: Word) -> R<Span> {
        Ok(Span(Bytes { start: start as _, len: end.saturating_sub(start) }.get().unwrap_or_default()))
    }
}

impl FromPair for Argv {
    #[inline(always)]
    fn from_pair(count: Word, start: Word) -> R<Argv> {
        Ok(Argv(items(start as Items, (count as i32).into())))
    }
}
