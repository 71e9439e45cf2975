//! `Tancho::JIT`.

use tancho_objects::MethodObject;
use tancho_vm::{Gc, Hash, Id, Proc, R, Str, Value, bail, ruby};

/// False if it was on already.
#[ruby("Tancho::JIT.enable", library = "tancho")]
fn enable(_: Value) -> bool {
    let was_off = tancho_jit::stats().is_none();
    was_off.then(super::session::enable_late);
    was_off
}

#[ruby("Tancho::JIT.enabled?", library = "tancho")]
fn is_enabled(_: Value) -> bool {
    tancho_jit::stats().is_some()
}

#[ruby("Tancho::JIT.stats", library = "tancho")]
fn stats(_: Value) -> R<Option<Hash>> {
    let Some(stats) = tancho_jit::stats() else { return Ok(None) };
    let counts = [
        ("compiled_calls", stats.compiled_calls),
        ("compiled_loops", stats.compiled_loops),
        ("inlined", stats.inlined),
        ("refused", stats.refused),
        ("code_bytes", stats.code_bytes),
        ("invalidations", stats.invalidations),
        ("side_exits", stats.side_exits() as usize),
    ];
    let table = Hash::new();
    counts.into_iter().try_for_each(|(name, count)| table.insert(Id::new(name), Value::fixnum(count as i64)))?;
    table.insert(Id::new("compile_time"), (stats.build_time + stats.cranelift_time).as_secs_f64())?;
    Ok(Some(table))
}

#[ruby("Tancho::JIT.disasm", library = "tancho")]
fn disassemble(_: Value, callable: Value) -> R<Option<Str>> {
    let code = match (callable.cast::<Gc<MethodObject>>(), callable.cast::<Proc>()) {
        (Some(object), _) => object.method.code(),
        (_, Some(block)) => block.code().or_else(|| MethodObject::behind(block)?.method.code()),
        _ => bail!(TYPE_ERROR, "disasm needs a Method, an UnboundMethod or a Proc"),
    };
    Ok(code.and_then(tancho_jit::disassemble).map(|text| Str::utf8(&text)))
}
