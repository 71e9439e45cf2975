//! StringIO: its state and position. What yields or dispatches is in the library's Ruby file.

mod lines;
mod read;
mod write;

use tancho_vm::builtin::FromValue;
use tancho_vm::class::Allocator;
use tancho_vm::{Encoding, Gc, Keywords, Module, R, Str, Throw, Value};
use tancho_vm::{bail, error, id, primitive, ruby, send, trace_fields};

#[derive(Clone, Copy, Default)]
struct Access {
    reads: bool,
    writes: bool,
}

/// What a StringIO shares with its copies.
#[derive(Default)]
struct Stream {
    string: Option<Str>,
    /// Without one, it follows the string's.
    encoding: Option<Encoding>,
    /// It may be beyond the end.
    position: usize,
    line_number: i64,
    access: Access,
    appends: bool,
}

#[derive(Default)]
struct StringIO {
    stream: Option<Gc<Stream>>,
    /// The halves that this copy has not closed.
    open: Access,
}

trace_fields!(Stream { string });
trace_fields!(StringIO { stream });

/// An instance that is initialised and not frozen.
#[derive(Clone, Copy)]
struct Io {
    handle: Gc<StringIO>,
    stream: Gc<Stream>,
}

impl FromValue for Io {
    #[inline]
    fn from_value(value: Value) -> R<Io> {
        value.check_frozen()?;
        let handle = Gc::<StringIO>::from_value(value)?;
        Ok(Io { handle, stream: handle.stream.ok_or_else(|| error!(IO_ERROR, "uninitialized stream"))? })
    }
}

impl From<Io> for Value {
    fn from(io: Io) -> Value {
        io.handle.value()
    }
}

impl Io {
    #[inline]
    fn reads(self) -> bool {
        self.handle.open.reads && self.stream.access.reads
    }

    #[inline]
    fn writes(self) -> bool {
        self.handle.open.writes && self.stream.access.writes
    }

    #[inline]
    fn readable(self) -> R<Gc<Stream>> {
        if self.reads() { Ok(self.stream) } else { bail!(IO_ERROR, "not opened for reading") }
    }

    #[inline]
    fn writable(self) -> R<Gc<Stream>> {
        if self.writes() { Ok(self.stream) } else { bail!(IO_ERROR, "not opened for writing") }
    }
}

impl Stream {
    #[inline]
    fn bytes<'a>(&self) -> &'a [u8] {
        self.string.map_or(&[], Str::bytes)
    }

    #[inline]
    fn rest<'a>(&self) -> &'a [u8] {
        self.bytes().get(self.position..).unwrap_or_default()
    }

    #[inline]
    fn encoding(&self) -> Encoding {
        self.encoding.or(self.string.map(Str::encoding)).unwrap_or(Encoding::BINARY)
    }

    fn skip_byte_order_mark(&mut self) -> Option<Encoding> {
        let encodings =
            [Encoding::UTF_32LE, Encoding::UTF_32BE, Encoding::UTF_16LE, Encoding::UTF_16BE, Encoding::UTF_8];
        let marked =
            |encoding: Encoding| Some((encoding, encoding.decode(self.bytes()).filter(|it| it.0 == 0xfeff)?.1));
        let found = encodings.into_iter().find_map(marked);
        self.encoding = found.map(|(encoding, _)| encoding);
        let (encoding, len) = found?;
        self.position = len;
        self.string
            .filter(|string| self.access.writes && !string.value().is_frozen())
            .map(|it| it.set_encoding(encoding));
        self.encoding
    }
}

#[cold]
fn system_error(number: i32, detail: Option<&str>) -> Throw {
    match send(primitive!(Errnos), id!("exception"), &[number.into(), detail.into()]) {
        Ok(exception) => error::raise(exception),
        Err(throw) => throw,
    }
}

#[ruby("Primitive::StringStreams.install", library = "stringio")]
fn install(_: Value, class: Module) {
    class.set_allocator(Allocator::Custom(|class| Ok(Gc::new(class, StringIO::default()).value())));
}

#[ruby("StringIO#initialize", library = "stringio")]
fn initialize(this: Gc<StringIO>, string: Option<Value>, mode: Option<Value>, keywords: Keywords) -> R {
    let (mut flags, mut encoding, mut has_mark) = (None, None, false);
    if mode.is_some() || keywords.0.is_some() {
        let arguments = [mode.into(), keywords.0.unwrap_or_default().value()];
        let parsed = send(primitive!(StringStreams), id!("parse_mode"), &arguments)?.to_ary()?;
        let part = |index| parsed.get(index).unwrap_or_default();
        (flags, encoding, has_mark) =
            (part(0).as_fixnum().map(|it| it as i32), Encoding::of(part(1)), part(2).is_truthy());
    }
    let given = string.and_then(Value::non_nil).map(Value::to_str).transpose()?;
    let is_frozen = given.is_some_and(|string| string.value().is_frozen());
    let flags = flags.unwrap_or(if is_frozen { libc::O_RDONLY } else { libc::O_RDWR });
    let access =
        Access { reads: flags & libc::O_ACCMODE != libc::O_WRONLY, writes: flags & libc::O_ACCMODE != libc::O_RDONLY };
    if is_frozen && access.writes {
        return Err(system_error(libc::EACCES, None));
    } else if let Some(string) = given.filter(|_| flags & libc::O_TRUNC != 0) {
        string.check_mutable()?;
        string.resize(0);
    }
    let stream = this.stream.unwrap_or_else(|| Gc::internal(Stream::default()));
    *stream.edit() = Stream {
        string: if string.is_some() { given } else { Some(Str::new(b"", Encoding::default_external())) },
        encoding: encoding.or(given.filter(|_| mode.is_none()).map(Str::encoding)),
        access,
        appends: flags & libc::O_APPEND != 0,
        ..Stream::default()
    };
    if has_mark {
        stream.edit().skip_byte_order_mark();
    }
    *this.edit() = StringIO { stream: Some(stream), open: access };
    Ok(this.value())
}

#[ruby("StringIO#initialize_copy", library = "stringio")]
fn initialize_copy(this: Gc<StringIO>, original: Value) -> R {
    let original = match original.cast::<Gc<StringIO>>() {
        Some(original) => original,
        None => original
            .try_convert("StringIO", id!("to_strio"))?
            .ok_or_else(|| error!(TYPE_ERROR, "can't convert {} into StringIO", original.type_name()))?,
    };
    let stream = original.stream.ok_or_else(|| error!(IO_ERROR, "uninitialized stream"))?;
    *this.edit() = StringIO { stream: Some(stream), open: original.open };
    Ok(this.value())
}

#[ruby("StringIO#reopen", library = "stringio")]
fn reopen(this: Io, string: Option<Value>, mode: Option<Value>, keywords: Keywords) -> R {
    match string {
        Some(other) if mode.is_none() && keywords.0.is_none() && !other.is::<Str>() => {
            initialize_copy(this.handle, other)
        }
        _ => initialize(this.handle, string, mode, keywords),
    }
}

/// Ends `StringIO.open`, for every copy.
#[ruby("Primitive::StringStreams.release", library = "stringio")]
fn release(_: Value, io: Io) {
    (io.stream.edit().string, io.stream.edit().access) = (None, Access::default());
}

#[ruby("StringIO#string", library = "stringio")]
fn string(this: Io) -> Option<Str> {
    this.stream.string
}

#[ruby("StringIO#string=", library = "stringio")]
fn set_string(this: Io, string: Str) -> Str {
    let access = Access { reads: true, writes: !string.value().is_frozen() };
    *this.stream.edit() = Stream { string: Some(string), encoding: this.stream.encoding, access, ..Stream::default() };
    string
}

#[ruby("StringIO#close", library = "stringio")]
fn close(this: Io) {
    this.handle.edit().open = Access::default();
}

#[ruby("StringIO#close_read", library = "stringio")]
fn close_read(this: Io) -> R<()> {
    if !this.stream.access.reads {
        bail!(IO_ERROR, "closing non-duplex IO for reading");
    }
    this.handle.edit().open.reads = false;
    Ok(())
}

#[ruby("StringIO#close_write", library = "stringio")]
fn close_write(this: Io) -> R<()> {
    if !this.stream.access.writes {
        bail!(IO_ERROR, "closing non-duplex IO for writing");
    }
    this.handle.edit().open.writes = false;
    Ok(())
}

#[ruby("StringIO#closed?", library = "stringio")]
fn is_closed(this: Io) -> bool {
    !this.reads() && !this.writes()
}

#[ruby("StringIO#closed_read?", library = "stringio")]
fn is_closed_for_reading(this: Io) -> bool {
    !this.reads()
}

#[ruby("StringIO#closed_write?", library = "stringio")]
fn is_closed_for_writing(this: Io) -> bool {
    !this.writes()
}

#[ruby("StringIO#size", "StringIO#length", library = "stringio")]
fn size(this: Io) -> usize {
    this.stream.bytes().len()
}

#[ruby("StringIO#pos", "StringIO#tell", library = "stringio")]
fn position(this: Io) -> usize {
    this.stream.position
}

#[ruby("StringIO#pos=", library = "stringio")]
fn set_position(this: Io, position: i64) -> R<i64> {
    this.stream.edit().position = position.try_into().map_err(|_| system_error(libc::EINVAL, None))?;
    Ok(position)
}

#[ruby("StringIO#seek", library = "stringio")]
fn seek(this: Io, offset: i64, whence: Option<Value>) -> R<i64> {
    if is_closed(this) {
        bail!(IO_ERROR, "closed stream");
    }
    let origin = match whence.and_then(Value::non_nil).map_or(Ok(0), Value::to_i64)? {
        0 => 0,
        1 => position(this),
        2 => size(this),
        _ => return Err(system_error(libc::EINVAL, Some("invalid whence"))),
    };
    set_position(this, offset.checked_add(origin as i64).unwrap_or(-1)).map(|_| 0)
}

#[ruby("StringIO#rewind", library = "stringio")]
fn rewind(this: Io) -> i64 {
    (this.stream.edit().position, this.stream.edit().line_number) = (0, 0);
    0
}

#[ruby("StringIO#lineno", library = "stringio")]
fn line_number(this: Io) -> i64 {
    this.stream.line_number
}

#[ruby("StringIO#lineno=", library = "stringio")]
fn set_line_number(this: Io, number: i64) -> i64 {
    this.stream.edit().line_number = number;
    number
}

#[ruby("StringIO#external_encoding", library = "stringio")]
fn external_encoding(this: Io) -> Option<Encoding> {
    this.stream.encoding.or(this.stream.string.map(Str::encoding))
}

/// The string takes the encoding too, if it is being written.
#[ruby("Primitive::StringStreams.set_encoding", library = "stringio")]
fn set_encoding(_: Value, io: Io, encoding: Encoding) -> Io {
    io.stream.edit().encoding = Some(encoding);
    let is_changeable = |string: &Str| io.writes() && !string.value().is_frozen() && !string.is_chilled();
    io.stream.string.filter(is_changeable).map(|string| string.set_encoding(encoding));
    io
}

#[ruby("StringIO#set_encoding_by_bom", library = "stringio")]
fn set_encoding_by_mark(this: Io) -> Option<Encoding> {
    this.stream.edit().skip_byte_order_mark()
}
