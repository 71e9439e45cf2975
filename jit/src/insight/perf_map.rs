//! The file in which Linux's `perf` looks for the names of generated code.

use crate::backend::MachineCode;
use crate::dump::name_of;
use crate::unit::Unit;
use std::fs::{self, File};
use std::io::{self, Write};
use tancho_vm::Gc;

pub struct PerfMap {
    file: File,
    process: u32,
    /// What a forked child has to repeat in its own file.
    entries: String,
}

impl PerfMap {
    pub fn create() -> io::Result<PerfMap> {
        // `perf` looks nowhere else. Anybody may write in that folder, so an existing name is never followed.
        let (process, entries) = (std::process::id(), String::new());
        let path = format!("/tmp/perf-{process}.map");
        _ = fs::remove_file(&path);
        Ok(PerfMap { file: File::create_new(path)?, process, entries })
    }

    /// A map that cannot be written is no reason to stop the program.
    pub fn add(&mut self, unit: Gc<Unit>, machine_code: &MachineCode) {
        let (bytes, iseq) = (machine_code.bytes(), &unit.code.iseq);
        let line = unit.loop_head.map_or(iseq.first_line, |head| iseq.lines[head as usize]);
        let name = format!("{} {}:{line}", name_of(unit.code), String::from_utf8_lossy(&iseq.source.path));
        let entry = format!("{:x} {:x} {}\n", bytes.as_ptr() as usize, bytes.len(), name.replace('\n', " "));
        if self.process != std::process::id() {
            let Ok(own) = PerfMap::create() else { return };
            (self.file, self.process) = (own.file, own.process);
            _ = self.file.write_all(self.entries.as_bytes());
        }
        _ = self.file.write_all(entry.as_bytes());
        self.entries += &entry;
    }
}
