//! The text form of an iseq, for `--dump=insns` and tests.

use crate::{CallKind, HandlerKind, Insn, Iseq, Literal, Reg, Role};
use std::fmt::{self, Write};

pub fn disassemble(iseq: &Iseq) -> String {
    let mut out = String::new();
    write_iseq(&mut out, iseq, "0").expect("a String accepts any write");
    out
}

fn write_iseq(out: &mut String, iseq: &Iseq, path: &str) -> fmt::Result {
    write!(out, "== {path} {:?}", iseq.kind)?;
    if let Some(name) = iseq.name {
        write!(out, " {name}")?;
    }
    write!(out, " (line {}, {} registers", iseq.first_line, iseq.register_count)?;
    out.push_str(if iseq.needs_env { ", env)\n" } else { ")\n" });
    let mut line = None;
    for (pc, insn) in iseq.insns.iter().enumerate() {
        let text = format!("{pc:4}  {}", describe(iseq, insn));
        if line.replace(iseq.lines[pc]) == Some(iseq.lines[pc]) {
            writeln!(out, "{text}")?;
        } else {
            writeln!(out, "{text:<50} # {}", iseq.lines[pc])?;
        }
    }
    for handler in &iseq.handlers {
        write!(out, "      {:?} {}..{} {}", handler.kind, handler.start, handler.end, register(iseq, handler.reg))?;
        if handler.kind != HandlerKind::RestoreError {
            write!(out, " @{}", handler.target)?;
        }
        out.push('\n');
    }
    iseq.children.iter().enumerate().try_for_each(|(index, child)| write_iseq(out, child, &format!("{path}.{index}")))
}

fn register(iseq: &Iseq, reg: Reg) -> String {
    match reg {
        Reg::SELF => "self".into(),
        Reg::CONTEXT => "context".into(),
        _ => match iseq.locals.get(reg.index() - Reg::FIRST_LOCAL.index()) {
            Some(Some(name)) => format!("r{}:{name}", reg.0),
            _ => format!("r{}", reg.0),
        },
    }
}

fn literal(literal: &Literal) -> String {
    match literal {
        Literal::String { bytes, .. } => format!("\"{}\"", bytes.escape_ascii()),
        Literal::Regexp { source, flags, .. } => format!("/{}/{flags}", source.escape_ascii()),
        other => format!("{other:?}"),
    }
}

fn describe(iseq: &Iseq, insn: &Insn) -> String {
    let mut output = String::new();
    let mut operands = Vec::new();
    insn.each_operand(&mut |role| match role {
        Role::Def(reg) => output = format!("{} = ", register(iseq, reg)),
        Role::Use(reg) => operands.push(register(iseq, reg)),
        Role::Target(pc) => operands.push(format!("@{pc}")),
        Role::Data(data) => operands.push(format!("{data:?}")),
    });
    match insn {
        Insn::LoadLiteral { literal: index, .. } | Insn::NewString { literal: index, .. } => {
            operands[0] = literal(&iseq.literals[*index as usize]);
        }
        Insn::Call { call, .. } => {
            // The receiver comes first, so argument `n` is operand `n + 1`.
            let positional = call.args.len() - call.keywords.len() - call.keyword_splat as usize;
            for (operand, name) in operands[positional + 1..].iter_mut().zip(&call.keywords) {
                operand.insert_str(0, &format!("{name}: "));
            }
            let marks = [
                (call.splat, positional, "*"),
                (call.keyword_splat, positional + 1, "**"),
                (call.block.is_some(), call.args.len() + 1, "&"),
            ];
            for (_, index, mark) in marks.into_iter().filter(|(present, ..)| *present) {
                operands[index].insert_str(0, mark);
            }
            let named =
                matches!(call.kind, CallKind::Public | CallKind::Function | CallKind::Dispatch | CallKind::Variable);
            operands
                .insert(0, if named { format!("{:?} {:?}", call.kind, call.name) } else { format!("{:?}", call.kind) });
        }
        _ => {}
    }
    format!("{output}{} {}", insn.mnemonic(), operands.join(", ")).trim_end().into()
}
