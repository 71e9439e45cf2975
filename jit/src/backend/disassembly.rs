//! Annotated disassembly.

use super::{Backend, MachineCode};
use crate::ir::{Graph, OriginId};
use capstone::Capstone;
use capstone::arch::{self, BuildsCapstone};
use std::fmt::Write;
use std::sync::Arc;
use target_lexicon::Architecture;

/// What some machine instructions are for. Cranelift carries its index as their source location.
#[derive(Clone)]
pub enum Note {
    Origin(OriginId),
    Text(String),
}

impl Note {
    pub fn origin(&self) -> Option<OriginId> {
        if let Note::Origin(origin) = *self { Some(origin) } else { None }
    }
}

/// Lists the bytes that run or, for another architecture, those that would.
pub fn disassemble(
    backend: &mut Backend,
    graph: &Graph,
    target: Option<&str>,
    running: &MachineCode,
    describe: impl Fn(Note) -> String,
) -> Result<String, String> {
    let isa = backend.isa_for(target)?;
    let is_host = Arc::ptr_eq(&isa, &backend.isa);
    let decoder = match isa.triple().architecture {
        Architecture::X86_64 => Capstone::new().x86().mode(arch::x86::ArchMode::Mode64).build(),
        Architecture::Aarch64(_) => Capstone::new().arm64().mode(arch::arm64::ArchMode::Arm).build(),
        other => return Err(format!("no disassembler for {other}")),
    };
    let mut decoder = decoder.map_err(|fault| fault.to_string())?;
    // Jump tables and constants lie among the instructions.
    decoder.set_skipdata(true).map_err(|fault| fault.to_string())?;
    // Compilation is deterministic, so a second one gives the positions of the notes.
    let (compiled, notes) = backend.compile_for(graph, &isa)?;
    let bytes = if is_host { running.bytes() } else { compiled.code_buffer() };
    let spans = compiled.buffer.get_srclocs_sorted();
    let (mut text, mut shown) = (format!("; {}, {} bytes\n", isa.triple().architecture, bytes.len()), String::new());
    for instruction in decoder.disasm_all(bytes, 0).map_err(|fault| fault.to_string())?.iter() {
        let offset = instruction.address() as u32;
        let span = spans.get(spans.partition_point(|span| span.end <= offset)).filter(|span| span.start <= offset);
        let (mut remark, note) = (String::new(), span.and_then(|span| notes.get(span.loc.bits() as usize)).cloned());
        match note.map(|note| (matches!(note, Note::Origin(_)), describe(note))) {
            Some((true, place)) if place != shown => {
                let _ = writeln!(text, "; {place}");
                shown = place;
            }
            Some((false, purpose)) => remark = format!("; {purpose}"),
            _ => {}
        }
        let line =
            format!("{} {}", instruction.mnemonic().unwrap_or_default(), instruction.op_str().unwrap_or_default());
        let _ = writeln!(text, "{}", format!("  {offset:04x}  {line:44}{remark}").trim_end());
    }
    Ok(text)
}
