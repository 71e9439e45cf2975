//! A safe handle to one of zlib's streams.

use libz_sys as z;
use std::ffi::{CStr, c_int, c_uint, c_void};

pub type Status = c_int;
/// A status, and how many bytes were read and written.
pub type Progress = (Status, usize, usize);

/// The most that one step writes.
pub const CHUNK_SIZE: usize = 16 << 10;

/// zlib keeps the address of the `z_stream`, so that is boxed. It refuses a stream that is not open.
pub struct Stream {
    raw: Box<z::z_stream>,
    deflates: bool,
    output: Box<[u8]>,
}

unsafe extern "C" fn allocate(_: *mut c_void, count: c_uint, size: c_uint) -> *mut c_void {
    // SAFETY: any size may be asked for.
    unsafe { libc::malloc(count as usize * size as usize) }
}

unsafe extern "C" fn release(_: *mut c_void, block: *mut c_void) {
    // SAFETY: zlib frees only what `allocate` gave it.
    unsafe { libc::free(block) }
}

const STREAM_SIZE: c_int = size_of::<z::z_stream>() as c_int;

/// The version of zlib that is linked in.
pub fn version() -> String {
    // SAFETY: the result is a static C string.
    unsafe { CStr::from_ptr(z::zlibVersion()) }.to_string_lossy().into_owned()
}

impl Stream {
    pub fn closed(deflates: bool) -> Stream {
        let null = std::ptr::null_mut::<u8>();
        let raw = z::z_stream {
            next_in: null,
            avail_in: 0,
            total_in: 0,
            next_out: null,
            avail_out: 0,
            total_out: 0,
            msg: null.cast(),
            state: null.cast(),
            zalloc: allocate,
            zfree: release,
            opaque: null.cast(),
            data_type: 0,
            adler: 0,
            reserved: 0,
        };
        Stream { raw: Box::new(raw), deflates, output: vec![0; CHUNK_SIZE].into() }
    }

    /// Inflating needs only `window_bits`.
    pub fn open(&mut self, window_bits: c_int, level: c_int, memory_level: c_int, strategy: c_int) -> Status {
        self.close();
        let raw = &raw mut *self.raw;
        // SAFETY: the stream is closed, and zlib checks the numbers.
        unsafe {
            if self.deflates {
                let version = z::zlibVersion();
                z::deflateInit2_(raw, level, z::Z_DEFLATED, window_bits, memory_level, strategy, version, STREAM_SIZE)
            } else {
                z::inflateInit2_(raw, window_bits, z::zlibVersion(), STREAM_SIZE)
            }
        }
    }

    pub fn close(&mut self) {
        // SAFETY: the function is for this kind of stream.
        unsafe { (if self.deflates { z::deflateEnd } else { z::inflateEnd })(&mut *self.raw) };
    }

    pub fn reset(&mut self) -> Status {
        // SAFETY: as in `close`.
        unsafe { (if self.deflates { z::deflateReset } else { z::inflateReset })(&mut *self.raw) }
    }

    /// Closed if memory ran out.
    pub fn copy(&mut self) -> Stream {
        let mut copy = Stream::closed(self.deflates);
        // SAFETY: as in `close`.
        let status =
            unsafe { (if self.deflates { z::deflateCopy } else { z::inflateCopy })(&mut *copy.raw, &mut *self.raw) };
        if status != z::Z_OK {
            copy.raw.state = std::ptr::null_mut();
        }
        copy
    }

    pub fn set_dictionary(&mut self, dictionary: &[u8]) -> Status {
        let set = if self.deflates { z::deflateSetDictionary } else { z::inflateSetDictionary };
        // SAFETY: as in `close`, and no more is read than the slice holds.
        unsafe { set(&mut *self.raw, dictionary.as_ptr(), dictionary.len() as c_uint) }
    }

    /// What the last step wrote.
    pub fn output(&self, written: usize) -> &[u8] {
        &self.output[..written]
    }

    /// Lends `work` the input, and `room` bytes for output.
    fn lend(&mut self, input: &[u8], room: usize, work: impl FnOnce(z::z_streamp) -> Status) -> Progress {
        let (raw, output) = (&mut *self.raw, &mut self.output[..room]);
        let offered = (input.len() as c_uint, output.len() as c_uint);
        (raw.next_in, raw.next_out) = (input.as_ptr().cast_mut(), output.as_mut_ptr());
        (raw.avail_in, raw.avail_out) = offered;
        let status = work(raw);
        let (unread, unwritten) = (std::mem::take(&mut raw.avail_in), std::mem::take(&mut raw.avail_out));
        (status, (offered.0 - unread) as usize, (offered.1 - unwritten) as usize)
    }

    pub fn run(&mut self, input: &[u8], room: usize, flush: c_int) -> Progress {
        let run = if self.deflates { z::deflate } else { z::inflate };
        // SAFETY: as in `close`, with buffers that outlive the call.
        self.lend(input, room, |raw| unsafe { run(raw, flush) })
    }

    /// Changes how a deflater compresses, which may first write what it holds.
    pub fn tune(&mut self, level: c_int, strategy: c_int) -> Progress {
        let deflates = self.deflates;
        // SAFETY: as in `run`.
        self.lend(&[], CHUNK_SIZE, |raw| {
            if deflates { unsafe { z::deflateParams(raw, level, strategy) } } else { z::Z_STREAM_ERROR }
        })
    }

    /// Makes an inflater skip to a full flush point.
    pub fn synchronize(&mut self, input: &[u8]) -> Progress {
        let deflates = self.deflates;
        // SAFETY: as in `run`.
        self.lend(input, 0, |raw| if deflates { z::Z_STREAM_ERROR } else { unsafe { z::inflateSync(raw) } })
    }

    pub fn is_at_sync_point(&mut self) -> bool {
        unsafe extern "C" {
            fn inflateSyncPoint(stream: z::z_streamp) -> c_int;
        }
        // SAFETY: the stream is an inflater.
        !self.deflates && unsafe { inflateSyncPoint(&mut *self.raw) } == 1
    }

    /// The bytes read, the bytes written, the checksum and the guessed type of the data.
    pub fn counters(&self) -> [i64; 4] {
        [self.raw.total_in as i64, self.raw.total_out as i64, self.raw.adler as i64, self.raw.data_type.into()]
    }

    pub fn message(&self) -> Option<String> {
        // SAFETY: a message is a static C string.
        (!self.raw.msg.is_null()).then(|| unsafe { CStr::from_ptr(self.raw.msg) }.to_string_lossy().into_owned())
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        self.close();
    }
}

pub fn checksum(is_crc: bool, start: u32, bytes: &[u8]) -> u32 {
    // SAFETY: no more is read than the slice holds.
    unsafe { (if is_crc { z::crc32 } else { z::adler32 })(start.into(), bytes.as_ptr(), bytes.len() as c_uint) as u32 }
}

/// The checksum of two texts joined, from each one's and the length of the second.
pub fn combine_checksums(is_crc: bool, first: u32, second: u32, second_len: i64) -> u32 {
    let combine = if is_crc { z::crc32_combine } else { z::adler32_combine };
    // SAFETY: these only compute, given a length that is not negative.
    unsafe { combine(first.into(), second.into(), second_len.max(0) as _) as u32 }
}
