//! The native half of Zlib. Statuses are zlib's own, and the Ruby half turns them into exceptions.

mod stream;

use stream::{CHUNK_SIZE, Progress, Status, Stream};
use tancho_vm::{Array, Gc, R, Str, Value, class, ruby, trace_fields};

/// About what zlib allocates for a stream.
const STREAM_COST: usize = 128 << 10;

trace_fields!(Stream {}, outside_bytes = |_| STREAM_COST);

fn wrap(stream: Stream) -> Gc<Stream> {
    Gc::new(class::OBJECT, stream)
}

fn small(number: i64) -> i32 {
    number.clamp(i32::MIN.into(), i32::MAX.into()) as i32
}

#[ruby("Primitive::Compression.version", library = "zlib")]
fn version(_: Value) -> String {
    stream::version()
}

#[ruby("Primitive::Compression.stream", library = "zlib")]
fn new(_: Value, deflates: bool) -> Gc<Stream> {
    wrap(Stream::closed(deflates))
}

#[ruby("Primitive::Compression.open", library = "zlib")]
fn open(_: Value, stream: Gc<Stream>, window_bits: i64, level: i64, memory_level: i64, strategy: i64) -> Status {
    stream.edit().open(small(window_bits), small(level), small(memory_level), small(strategy))
}

#[ruby("Primitive::Compression.close", library = "zlib")]
fn close(_: Value, stream: Gc<Stream>) {
    stream.edit().close();
}

#[ruby("Primitive::Compression.reset", library = "zlib")]
fn reset(_: Value, stream: Gc<Stream>) -> Status {
    stream.edit().reset()
}

#[ruby("Primitive::Compression.copy", library = "zlib")]
fn copy(_: Value, stream: Gc<Stream>) -> Gc<Stream> {
    wrap(stream.edit().copy())
}

#[ruby("Primitive::Compression.set_dictionary", library = "zlib")]
fn set_dictionary(_: Value, stream: Gc<Stream>, dictionary: Str) -> Status {
    stream.edit().set_dictionary(dictionary.bytes())
}

/// Appends what `work` has written to `output`. Gives its status, how much it read, and whether it filled the room.
fn append(
    stream: Gc<Stream>,
    output: Str,
    room: usize,
    work: impl FnOnce(&mut Stream) -> Progress,
) -> R<(Status, usize, bool)> {
    Str::check_len(output.len() + room)?;
    let (status, read, written) = work(stream.edit());
    if written > 0 {
        output.push_bytes(stream.output(written));
    }
    Ok((status, read, written == room))
}

fn listed((status, read, is_full): (Status, usize, bool)) -> Array {
    Array::from_slice(&[status.into(), read.into(), is_full.into()])
}

/// Works on `input` from `offset` until `output` reaches a whole number of chunks.
#[ruby("Primitive::Compression.run", library = "zlib")]
fn run(_: Value, stream: Gc<Stream>, input: Str, offset: i64, output: Str, flush: i64) -> R<Array> {
    let (input, room) =
        (input.bytes().get(offset as usize..).unwrap_or_default(), CHUNK_SIZE - output.len() % CHUNK_SIZE);
    append(stream, output, room, |stream| stream.run(input, room, small(flush))).map(listed)
}

/// Gives a deflater all of `input`, without flushing. This is the short way, for many small writes.
#[ruby("Primitive::Compression.feed", library = "zlib")]
fn feed(_: Value, stream: Gc<Stream>, input: Str, output: Str) -> R<Status> {
    let mut rest = input.bytes();
    while !rest.is_empty() {
        match append(stream, output, CHUNK_SIZE, |stream| stream.run(rest, CHUNK_SIZE, libz_sys::Z_NO_FLUSH))? {
            (libz_sys::Z_OK, read, _) => rest = &rest[read..],
            (status, ..) => return Ok(status),
        }
    }
    Ok(libz_sys::Z_OK)
}

#[ruby("Primitive::Compression.tune", library = "zlib")]
fn tune(_: Value, stream: Gc<Stream>, output: Str, level: i64, strategy: i64) -> R<Array> {
    append(stream, output, CHUNK_SIZE, |stream| stream.tune(small(level), small(strategy))).map(listed)
}

#[ruby("Primitive::Compression.synchronize", library = "zlib")]
fn synchronize(_: Value, stream: Gc<Stream>, input: Str) -> Array {
    let (status, read, _) = stream.edit().synchronize(input.bytes());
    Array::pair(status, read)
}

#[ruby("Primitive::Compression.sync_point?", library = "zlib")]
fn is_at_sync_point(_: Value, stream: Gc<Stream>) -> bool {
    stream.edit().is_at_sync_point()
}

#[ruby("Primitive::Compression.counters", library = "zlib")]
fn counters(_: Value, stream: Gc<Stream>) -> Array {
    stream.counters().into_iter().collect()
}

#[ruby("Primitive::Compression.message", library = "zlib")]
fn message(_: Value, stream: Gc<Stream>) -> Option<String> {
    stream.message()
}

#[ruby("Primitive::Compression.checksum", library = "zlib")]
fn checksum(_: Value, is_crc: bool, start: i64, text: Str) -> u32 {
    stream::checksum(is_crc, start as u32, text.bytes())
}

#[ruby("Primitive::Compression.combine", library = "zlib")]
fn combine(_: Value, is_crc: bool, first: i64, second: i64, second_len: i64) -> u32 {
    stream::combine_checksums(is_crc, first as u32, second as u32, second_len)
}
