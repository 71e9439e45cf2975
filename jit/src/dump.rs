//! `--jit-dump`: a unit as IR, as Cranelift's IR, or as machine code.

use crate::backend::{self, Backend, MachineCode, Note};
use crate::ir::{Graph, OriginId};
use crate::unit::Unit;
use crate::{Dump, Options};
use std::cell::RefCell;
use std::collections::HashMap;
use std::io::Write;
use std::os::unix::ffi::OsStrExt;
use tancho_frontend::IseqKind;
use tancho_vm::{Code, Gc, Id, Module};

pub fn method_name(owner: Module, name: Id) -> String {
    match owner.attached().and_then(|object| object.cast::<Module>()) {
        Some(module) => format!("{module}.{name}"),
        None => format!("{}#{name}", owner.real_class()),
    }
}

/// Such as `Integer#times` or `block in Point.parse`.
pub fn name_of(code: Gc<Code>) -> String {
    match (code.method, code.parent, code.iseq.name) {
        (Some(method), ..) => method_name(method.owner, method.name),
        (_, Some(parent), _) if parent.iseq.kind == IseqKind::Block && parent.method.is_none() => name_of(parent),
        (_, Some(parent), _) => format!("block in {}", name_of(parent)),
        (.., Some(name)) => format!("<class:{name}>"),
        _ => "<main>".into(),
    }
}

/// Describes the places of a unit, with the text of the lines that are in files.
struct Places {
    unit: Gc<Unit>,
    files: RefCell<HashMap<Box<[u8]>, String>>,
}

impl Places {
    fn describe(&self, origin: OriginId) -> String {
        let (code, pc) = self.unit.origins[origin.index()];
        let (source, line) = (&code.iseq.source, code.iseq.lines[pc as usize]);
        if source.prelude {
            return name_of(code);
        }
        let read = |path: &[u8]| {
            String::from_utf8_lossy(&std::fs::read(std::ffi::OsStr::from_bytes(path)).unwrap_or_default()).into_owned()
        };
        let mut files = self.files.borrow_mut();
        let text = source.real_path.as_ref().map(|path| files.entry(path.clone()).or_insert_with(|| read(path)));
        let text = text.and_then(|text| text.lines().nth(usize::try_from(line - 1).ok()?)).unwrap_or_default();
        format!("{}:{line}  {}", String::from_utf8_lossy(&source.path), text.trim()).trim_end().into()
    }
}

pub fn render(
    format: Dump,
    target: Option<&str>,
    unit: Gc<Unit>,
    graph: &Graph,
    host: &mut Backend,
    machine_code: &MachineCode,
) -> String {
    let places = Places { unit, files: RefCell::default() };
    let annotate = |note: Note| match note {
        Note::Origin(origin) => places.describe(origin),
        Note::Text(text) => text,
    };
    let body = match format {
        Dump::Ir => Ok(graph.to_text(|origin| places.describe(origin))),
        Dump::Clif => host.clif_text(graph, target),
        Dump::Asm => backend::disassemble(host, graph, target, machine_code, annotate),
    };
    let entry =
        unit.loop_head.map(|head| format!(", entered in the loop at line {}", unit.code.iseq.lines[head as usize]));
    format!("== {}{} ==\n{}\n", name_of(unit.code), entry.unwrap_or_default(), body.unwrap_or_else(|fault| fault))
}

pub fn show(
    options: &Options,
    unit: Gc<Unit>,
    graph: &Graph,
    host: Option<&mut Backend>,
    machine_code: Option<&MachineCode>,
) {
    if let Some(format) = options.dump
        && options.dump_only.as_ref().is_none_or(|part| name_of(unit.code).contains(part))
        && let Some((host, machine_code)) = host.zip(machine_code)
    {
        // A closed standard error is no reason to stop the program.
        let _ = std::io::stderr()
            .write_all(render(format, options.dump_target.as_deref(), unit, graph, host, machine_code).as_bytes());
    }
}
