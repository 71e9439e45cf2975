//! The title that `ps` shows, which it reads from where the process's arguments were.

use crate::syscall::Text;
use std::ops::Range;
use std::sync::OnceLock;
use tancho_vm::{Value, ruby};

/// The memory of the original arguments and environment, once the environment has moved out of it.
fn claim_area() -> Option<Range<usize>> {
    const FIRST_ADDRESS_FIELD: usize = 45;
    let status = std::fs::read_to_string("/proc/self/stat").ok()?;
    let fields = status.rsplit_once(") ")?.1.split(' ').skip(FIRST_ADDRESS_FIELD);
    let [start, end, environment_start, environment_end] =
        fields.take(4).map(|field| field.parse().ok()).collect::<Option<Vec<usize>>>()?.try_into().ok()?;
    crate::environment::list::lock().copy_entries();
    Some(start..if end == environment_start { environment_end } else { end }).filter(|area| !area.is_empty())
}

#[ruby("Primitive::Processes.set_title")]
fn set(_: Value, title: Text) {
    static AREA: OnceLock<Option<Range<usize>>> = OnceLock::new();
    let Some(area) = AREA.get_or_init(claim_area) else { return };
    // SAFETY: the kernel gave this memory to the process, and nothing in it is used any more.
    let area = unsafe { std::slice::from_raw_parts_mut(area.start as *mut u8, area.len()) };
    let length = title.0.count_bytes().min(area.len() - 1);
    area.fill(0);
    area[..length].copy_from_slice(&title.0.as_bytes()[..length]);
}
