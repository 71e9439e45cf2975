//! Strings. One that C code has the address of is "exposed": unshared, and terminated. The functions here keep it so,
//! and keep whatever C has written between its length and its capacity.

use crate::boundary::{Bytes, Cursor, Out, Text};
use tancho_system::concurrency::{holds_lock, is_ruby_thread, with_lock};
use tancho_vm::{Encoding, R, Str, Value, bail};

pub fn copy_of(bytes: &[u8], encoding: Encoding) -> R<Str> {
    let text = with_room(bytes.len(), encoding)?;
    text.push_bytes(bytes);
    Ok(text)
}

/// There is room for the terminator too, so exposing the string does not move it.
#[inline]
fn with_room(len: usize, encoding: Encoding) -> R<Str> {
    Str::check_len(len + encoding.min_len())?;
    Ok(Str::with_capacity(len + encoding.min_len(), encoding))
}

pub fn rb_enc_str_new(bytes: Bytes, encoding: Encoding) -> R<Str> {
    match bytes.get() {
        Some(bytes) => copy_of(bytes, encoding),
        None => with_room(bytes.len, encoding).inspect(|text| text.resize(bytes.len)),
    }
}

pub fn rb_str_new(bytes: Bytes) -> R<Str> {
    rb_enc_str_new(bytes, Encoding::BINARY)
}

pub fn rb_usascii_str_new(bytes: Bytes) -> R<Str> {
    rb_enc_str_new(bytes, Encoding::US_ASCII)
}

pub fn rb_utf8_str_new(bytes: Bytes) -> R<Str> {
    rb_enc_str_new(bytes, Encoding::UTF_8)
}

pub fn rb_enc_str_new_cstr(text: Text, encoding: Encoding) -> R<Str> {
    if encoding.min_len() != 1 {
        bail!(ARGUMENT_ERROR, "wchar encoding given");
    }
    copy_of(text.bytes()?, encoding)
}

pub fn rb_str_new_cstr(text: Text) -> R<Str> {
    copy_of(text.bytes()?, Encoding::BINARY)
}

pub fn rb_usascii_str_new_cstr(text: Text) -> R<Str> {
    copy_of(text.bytes()?, Encoding::US_ASCII)
}

pub fn rb_utf8_str_new_cstr(text: Text) -> R<Str> {
    copy_of(text.bytes()?, Encoding::UTF_8)
}

pub fn rb_str_buf_new(capacity: i64) -> R<Str> {
    with_room(capacity.max(0) as usize, Encoding::BINARY).inspect(|text| _ = text.expose())
}

pub fn rb_str_resurrect(text: Str) -> Str {
    text.copy()
}

pub fn rb_str_dup(text: Str) -> Str {
    if text.class_id() == tancho_vm::class::STRING { text.copy() } else { Str::with_class(text.class()).assign(text) }
}

pub fn rb_str_new_frozen(value: Value) -> R {
    Ok(if value.is_frozen() { value } else { rb_str_dup(value.to_str()?).freeze() })
}

pub fn rb_enc_interned_str(bytes: Bytes, encoding: Encoding) -> R<Str> {
    Ok(rb_enc_str_new(bytes, encoding)?.deduplicate())
}

pub fn rb_str_to_interned_str(text: Str) -> Str {
    if text.is_frozen() && text.class_id() == tancho_vm::class::STRING { text } else { text.copy() }.deduplicate()
}

/// The slow path of `RSTRING_PTR`, which extensions also use while they have let go of the lock.
pub fn rb_tancho_expose_string(value: Value) -> R<()> {
    let text = value.cast::<Str>().ok_or_else(|| value.wrong_type("String"))?;
    let expose = || {
        if !text.is_exposed() {
            text.expose();
        }
        if !text.is_frozen() {
            text.set_code_range(None);
        }
    };
    if holds_lock() {
        expose();
    } else if !text.is_exposed() && is_ruby_thread() {
        with_lock(expose);
    } else if !text.is_exposed() {
        tancho_vm::fatal("a C extension used a String on a thread that Ruby did not start");
    }
    Ok(())
}

/// Raises unless the string may change. Unlike `check_mutable`, it leaves an exposed one as it is.
#[inline]
pub fn check_writable(text: Str) -> R<()> {
    if text.is_exposed() && !(text.is_frozen() || text.is_chilled() || text.is_locked()) {
        return Ok(());
    }
    text.check_mutable()
}

/// Runs a change of length, after which a pointer that C holds must still lead to a terminated string.
#[inline]
fn changing(text: Str, change: impl FnOnce() -> R<()>) -> R<Str> {
    let was_exposed = text.is_exposed();
    check_writable(text)?;
    change()?;
    if was_exposed {
        text.reserve(text.encoding().min_len());
        text.expose();
    }
    Ok(text)
}

pub fn rb_str_modify(text: Str) -> R<()> {
    check_writable(text)?;
    if !text.set_code_range(None).is_exposed() {
        text.expose();
    }
    Ok(())
}

/// For bytes that C is about to write to, of a String that may be locked.
pub fn rb_tancho_forget_characters(text: Str) {
    text.set_code_range(None);
}

/// Makes room for `len` bytes and the terminator.
fn grow(text: Str, len: usize) -> R<()> {
    let (old_len, needed) = (text.len(), len + text.encoding().min_len());
    if needed > text.capacity() {
        Str::check_len(needed)?;
        text.set_len(old_len.max(text.capacity()));
        text.reserve(needed.saturating_sub(text.len()));
        text.set_len(old_len);
    }
    Ok(())
}

pub fn rb_str_modify_expand(text: Str, extra: i64) -> R<()> {
    if extra < 0 {
        bail!(ARGUMENT_ERROR, "negative expanding string size");
    }
    rb_str_modify(text)?;
    grow(text, text.len() + extra as usize)
}

pub fn rb_str_capacity(text: Str) -> usize {
    text.capacity().saturating_sub(text.encoding().min_len()).max(text.len())
}

pub fn rb_str_set_len(text: Str, len: i64) -> R<()> {
    check_writable(text)?;
    if len < 0 || len as usize > text.capacity().max(text.len()) {
        bail!(ARGUMENT_ERROR, "probable buffer overflow: {len} for {}", rb_str_capacity(text));
    }
    text.set_len(len as usize);
    text.expose();
    Ok(())
}

pub fn rb_str_resize(text: Str, len: i64) -> R<Str> {
    let Ok(len) = usize::try_from(len) else { bail!(ARGUMENT_ERROR, "negative string size (or size too big)") };
    // What C has not written is whatever the heap held before, which no program should see.
    let written = if text.is_exposed() { text.capacity() } else { text.len() };
    rb_str_modify(text)?;
    grow(text, len)?;
    text.set_len(len.min(written));
    text.resize(len);
    text.expose();
    Ok(text)
}

fn append_bytes(text: Str, bytes: &[u8]) -> R<Str> {
    Str::check_len(text.len() + bytes.len())?;
    changing(text, || {
        text.push_bytes(bytes);
        Ok(())
    })
}

pub fn rb_str_cat(text: Str, bytes: Bytes) -> R<Str> {
    match bytes.get() {
        _ if bytes.len == 0 => Ok(text),
        Some(bytes) => append_bytes(text, bytes),
        None => rb_str_resize(text, (text.len() + bytes.len) as i64),
    }
}

pub fn rb_str_cat_cstr(text: Str, more: Text) -> R<Str> {
    append_bytes(text, more.bytes()?)
}

pub fn rb_str_buf_cat_ascii(text: Str, more: Text) -> R<Str> {
    for &letter in more.bytes()? {
        append_bytes(text, &text.encoding().encode_checked(letter.into())?)?;
    }
    Ok(text)
}

pub fn rb_str_append(text: Str, other: Str) -> R<Str> {
    Str::check_len(text.len() + other.len())?;
    changing(text, || text.append(other))
}

pub fn rb_enc_str_buf_cat(text: Str, bytes: Bytes, encoding: Encoding) -> R<Str> {
    rb_str_append(text, rb_enc_str_new(bytes, encoding)?)
}

pub fn rb_str_drop_bytes(text: Str, count: i64) -> R<Str> {
    text.check_mutable()?;
    text.splice(0, text.len().min(count.max(0) as usize), &[]);
    Ok(text)
}

pub fn rb_str_subseq(text: Str, start: i64, len: i64) -> Str {
    let start = text.len().min(start.max(0) as usize);
    text.part(start, (text.len() - start).min(len.max(0) as usize))
}

/// The offset and length in bytes of `count` characters from `start`.
fn character_span(text: Str, start: i64, count: i64) -> Option<(usize, usize)> {
    let start = usize::try_from(if start < 0 { start + text.char_count() as i64 } else { start }).ok()?;
    let from = text.skip_chars(0, start)?;
    Some((from, text.skip_chars(from, usize::try_from(count).ok()?).unwrap_or(text.len()) - from))
}

pub fn rb_str_substr(text: Str, start: i64, count: i64) -> Option<Value> {
    character_span(text, start, count).map(|(from, len)| text.part(from, len).value())
}

pub fn rb_str_subpos(text: Str, start: i64, count: Out<i64>) -> R<Cursor> {
    let Some((from, len)) = character_span(text, start, count.get().unwrap_or(0)) else { return Ok(std::ptr::null()) };
    count.set(len as i64);
    rb_tancho_expose_string(text.value()).map(|()| text.bytes()[from..].as_ptr())
}

pub fn rb_str_strlen(text: Str) -> i64 {
    text.char_count() as i64
}

pub fn rb_str_length(text: Str) -> Value {
    text.char_count().into()
}

pub fn rb_str_sublen(text: Str, offset: i64) -> i64 {
    if offset < 0 { offset } else { text.char_count_between(0, text.len().min(offset as usize)) as i64 }
}

pub fn rb_str_offset(text: Str, index: i64) -> i64 {
    text.skip_chars(0, index.max(0) as usize).unwrap_or(text.len()) as i64
}

pub fn rb_str_hash(text: Str) -> u64 {
    text.hash_code() as u64
}

pub fn rb_str_hash_cmp(text: Str, other: Str) -> bool {
    !text.equals(other)
}

pub fn rb_str_to_str(text: Str) -> Str {
    text
}

pub fn rb_check_string_type(value: Value) -> R {
    Ok(value.try_to_str()?.into())
}

pub fn rb_obj_as_string(value: Value) -> R<Str> {
    value.to_s()
}

/// Raises if the string cannot be a C string.
pub fn rb_tancho_check_no_null(text: Str) -> R<()> {
    match text.encoding().min_len() {
        1 if memchr::memchr(0, text.bytes()).is_some() => bail!(ARGUMENT_ERROR, "string contains null byte"),
        width @ 2.. if text.bytes().chunks_exact(width).any(|unit| unit.iter().all(|&byte| byte == 0)) => {
            bail!(ARGUMENT_ERROR, "string contains null char")
        }
        _ => Ok(()),
    }
}

fn set_locked(text: Str, locked: bool, problem: &str) -> R<Str> {
    text.check_frozen()?;
    if text.is_locked() == locked {
        bail!(RUNTIME_ERROR, "{problem}");
    }
    text.set_locked(locked);
    Ok(text)
}

pub fn rb_str_locktmp(text: Str) -> R<Str> {
    set_locked(text, true, "temporal locking already locked string")
}

pub fn rb_str_unlocktmp(text: Str) -> R<Str> {
    set_locked(text, false, "temporal unlocking already unlocked string")
}

/// A C string that is never freed, or null for nil.
pub fn rb_tancho_lasting_text(value: Value) -> R<Text> {
    value.non_nil().map_or(Ok(Text::NULL), |text| Ok(Text::lasting(text.to_str()?.bytes())))
}
