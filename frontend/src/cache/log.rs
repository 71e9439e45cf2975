//! The cache's file: a hash table of positions, and after it the records, in the order in which they were added.
//!
//! Nothing is locked. Each record has its key and a checksum, so a race between processes, a crash or a full disk can
//! only cause a miss. The file is opened for each use, since a program may close any descriptor, or change its user.

use rustix::fs::OFlags;
use rustix::process::{Resource, geteuid, getrlimit};
use std::collections::VecDeque;
use std::fs::{DirBuilder, File, OpenOptions};
use std::io::{self, ErrorKind};
use std::ops::Range;
use std::os::unix::fs::{DirBuilderExt, FileExt, MetadataExt, OpenOptionsExt};
use std::path::PathBuf;
use twox_hash::XxHash3_64;

pub type Key = u128;

/// A slot is 32 bits of the key, and the position of the record, or zero.
type Bucket = [[u8; 8]; 8];
const BUCKETS: u64 = 1 << 16;
const TABLE_SIZE: u64 = BUCKETS * size_of::<Bucket>() as u64;
/// A file that would grow beyond this starts afresh.
const LARGEST_FILE: u64 = 256 << 20;
const LARGEST_RECORD: usize = 16 << 20;
/// The key, the checksum and the length.
const HEADER: usize = 28;
const BATCH: usize = 64 << 10;
/// Runs tend to ask for records in the order of the run that added them, so most are found in what was last read.
const WINDOW: usize = 16 << 10;
const WINDOWS: usize = 4;

struct Record {
    key: Key,
    checksum: u64,
    payload: Range<usize>,
}

fn record_at(bytes: &[u8], start: usize) -> Option<Record> {
    let (key, rest) = bytes.get(start..)?.split_first_chunk()?;
    let (checksum, rest) = rest.split_first_chunk()?;
    let length = u32::from_le_bytes(*rest.first_chunk()?) as usize;
    let payload = start + HEADER..start + HEADER + length;
    Some(Record { key: Key::from_le_bytes(*key), checksum: u64::from_le_bytes(*checksum), payload })
}

fn records(bytes: &[u8]) -> impl Iterator<Item = Record> {
    std::iter::successors(record_at(bytes, 0), |earlier| record_at(bytes, earlier.payload.end))
}

fn checksum(key: Key, payload: &[u8]) -> u64 {
    XxHash3_64::oneshot(payload) ^ key as u64
}

fn payload_in(bytes: &[u8], key: Key) -> Option<Range<usize>> {
    let record = records(bytes).find(|record| record.key == key)?;
    (checksum(key, bytes.get(record.payload.clone())?) == record.checksum).then_some(record.payload)
}

fn tag_of(key: Key) -> [u8; 4] {
    ((key >> 64) as u32).to_le_bytes()
}

/// The key's bucket, and where that is.
fn read_bucket(file: &File, key: Key) -> io::Result<(Bucket, u64)> {
    let (mut bucket, position) = (Bucket::default(), key as u64 % BUCKETS * size_of::<Bucket>() as u64);
    file.read_exact_at(bucket.as_flattened_mut(), position)?;
    Ok((bucket, position))
}

fn enter(file: &File, key: Key, record: u32) -> io::Result<()> {
    let (bucket, position) = read_bucket(file, key)?;
    let vacant = bucket.iter().position(|slot| slot.starts_with(&tag_of(key)) || *slot == [0; 8]);
    let slot = vacant.unwrap_or(record as usize % bucket.len());
    file.write_all_at([tag_of(key), record.to_le_bytes()].as_flattened(), position + 8 * slot as u64)
}

pub struct Log {
    path: PathBuf,
    /// Stretches of the file that start with a record, the latest first.
    windows: VecDeque<Vec<u8>>,
    /// Records that wait to be written, by the process that made them and not by its children.
    batch: Vec<u8>,
    batch_owner: u32,
    is_readable: bool,
    is_writable: bool,
}

impl Log {
    pub fn new(path: PathBuf) -> Log {
        let (windows, batch, batch_owner) = Default::default();
        Log { path, windows, batch, batch_owner, is_readable: true, is_writable: true }
    }

    pub fn is_of_use(&self) -> bool {
        self.is_readable || self.is_writable
    }

    /// The file and its length. Whoever can write to it can run code, so it has to be this user's alone.
    fn open(&self, options: &mut OpenOptions) -> io::Result<(File, u64)> {
        let flags = OFlags::NOFOLLOW | OFlags::NONBLOCK;
        let file = options.read(true).mode(0o600).custom_flags(flags.bits() as i32).open(&self.path)?;
        let status = file.metadata()?;
        let is_private = status.is_file() && status.uid() == geteuid().as_raw() && status.mode() & 0o077 == 0;
        if is_private { Ok((file, status.len())) } else { Err(ErrorKind::PermissionDenied.into()) }
    }

    pub fn find(&mut self, key: Key) -> Option<&[u8]> {
        let in_window = |(index, window): (usize, &Vec<u8>)| Some((index, payload_in(window, key)?));
        if let Some((index, payload)) = self.windows.iter().enumerate().find_map(in_window) {
            self.windows.swap(0, index);
            return Some(&self.windows[0][payload]);
        }
        if let Some(payload) = payload_in(&self.batch, key) {
            return Some(&self.batch[payload]);
        }
        let window = self.read_window(key)?;
        let payload = payload_in(&window, key)?;
        self.windows.retain(|earlier| earlier.len() <= WINDOW);
        self.windows.truncate(WINDOWS - 1);
        self.windows.push_front(window);
        Some(&self.windows[0][payload])
    }

    fn read_window(&mut self, key: Key) -> Option<Vec<u8>> {
        let opened = self.is_readable.then(|| self.open(&mut OpenOptions::new()).ok()).flatten();
        self.is_readable = opened.is_some();
        let (file, length) = opened?;
        let slot = read_bucket(&file, key).ok()?.0.into_iter().find(|slot| slot.starts_with(&tag_of(key)))?;
        let position = u64::from(u32::from_le_bytes(*slot.last_chunk()?));
        let mut window = vec![0; WINDOW.min(length.checked_sub(position)? as usize)];
        file.read_exact_at(&mut window, position).ok()?;
        let first = record_at(&window, 0).filter(|first| first.key == key && first.payload.len() <= LARGEST_RECORD)?;
        if let read = window.len()
            && read < first.payload.end
        {
            window.resize(first.payload.end, 0);
            file.read_exact_at(&mut window[read..], position + read as u64).ok()?;
        }
        Some(window)
    }

    pub fn add(&mut self, key: Key, payload: impl FnOnce() -> Option<Vec<u8>>) {
        let Some(payload) = self.is_writable.then(payload).flatten().filter(|it| it.len() <= LARGEST_RECORD) else {
            return;
        };
        self.drop_inherited_batch();
        self.batch.extend(key.to_le_bytes());
        self.batch.extend(checksum(key, &payload).to_le_bytes());
        self.batch.extend((payload.len() as u32).to_le_bytes());
        self.batch.extend(payload);
        if self.batch.len() >= BATCH {
            self.flush(true);
        }
    }

    fn drop_inherited_batch(&mut self) {
        if std::mem::replace(&mut self.batch_owner, std::process::id()) != self.batch_owner {
            self.batch.clear();
        }
    }

    /// Only a whole batch `may_create` the file, so that small programs leave no trace.
    pub fn flush(&mut self, may_create: bool) {
        if !self.batch.is_empty() {
            self.drop_inherited_batch();
        }
        let batch = std::mem::take(&mut self.batch);
        if !batch.is_empty() {
            self.is_writable = self.append(&batch, may_create).is_ok();
            self.is_readable |= self.is_writable;
        }
    }

    /// Root may be running with another user's `HOME`, and must not leave files there.
    fn create(&self) -> io::Result<(File, u64)> {
        const STICKY: u32 = 0o1000;
        let nearest = self.path.ancestors().skip(1).find_map(|folder| folder.metadata().ok());
        if !nearest.is_some_and(|folder| folder.uid() == geteuid().as_raw() || folder.mode() & STICKY != 0) {
            return Err(ErrorKind::PermissionDenied.into());
        }
        self.path.parent().map(|folder| DirBuilder::new().recursive(true).mode(0o700).create(folder)).transpose()?;
        self.open(OpenOptions::new().write(true).create(true))
    }

    fn append(&self, batch: &[u8], may_create: bool) -> io::Result<()> {
        // A write beyond `ulimit -f` would bring a signal.
        if getrlimit(Resource::Fsize).current.is_some_and(|limit| limit < LARGEST_FILE) {
            return Err(ErrorKind::FileTooLarge.into());
        }
        let (file, mut end) = match self.open(OpenOptions::new().write(true)) {
            Err(fault) if fault.kind() == ErrorKind::NotFound && may_create => self.create()?,
            opened => opened?,
        };
        if end + batch.len() as u64 > LARGEST_FILE {
            file.set_len(0)?;
            end = 0;
        }
        let start = end.max(TABLE_SIZE);
        file.write_all_at(batch, start)?;
        let position = |record: &Record| (start as usize + record.payload.start - HEADER) as u32;
        records(batch).try_for_each(|record| enter(&file, record.key, position(&record)))
    }
}
