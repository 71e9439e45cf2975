//! Gives every run the same standard input. It is read only as runs take it, so it need not ever end.

use std::io::{self, BufRead, Write};
use std::process::ChildStdin;
use std::sync::{Mutex, PoisonError};

/// The bytes read so far, and whether they are all.
static RECORDING: Mutex<(Vec<u8>, bool)> = Mutex::new((Vec::new(), false));

const CHUNK: usize = 1 << 16;

/// Empty at the end, and None if more has to be read.
fn recorded_from(offset: usize) -> Option<Vec<u8>> {
    let (bytes, is_complete) = &*RECORDING.lock().unwrap_or_else(PoisonError::into_inner);
    (offset < bytes.len() || *is_complete).then(|| bytes[offset..bytes.len().min(offset + CHUNK)].to_vec())
}

fn read_from(offset: usize) -> io::Result<Vec<u8>> {
    let mut input = io::stdin().lock();
    // An earlier run's thread may have been waiting for these very bytes.
    if let Some(chunk) = recorded_from(offset) {
        return Ok(chunk);
    }
    let chunk = input.fill_buf()?.to_vec();
    input.consume(chunk.len());
    let (bytes, is_complete) = &mut *RECORDING.lock().unwrap_or_else(PoisonError::into_inner);
    bytes.extend(&chunk);
    *is_complete = chunk.is_empty();
    Ok(chunk)
}

/// Feeds a run in the background, until the input ends or the run does.
pub fn feed(mut pipe: ChildStdin) {
    std::thread::spawn(move || -> io::Result<()> {
        let mut offset = 0;
        loop {
            let chunk = recorded_from(offset).map_or_else(|| read_from(offset), Ok)?;
            if chunk.is_empty() {
                return Ok(());
            }
            pipe.write_all(&chunk)?;
            offset += chunk.len();
        }
    });
}
