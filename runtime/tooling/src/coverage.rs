//! `Coverage`: which sources and methods have counters, and their results in CRuby's form.

use indexmap::IndexMap;
use std::cell::RefCell;
use std::rc::Rc;
use tancho_frontend::{Coverage, CoverageMode, Extent, Insn, Options, RuntimeOp, Source};
use tancho_vm::backtrace::path_string;
use tancho_vm::coverage::{self, Recorder};
use tancho_vm::{Array, Code, Gc, Hash, Id, Keywords, R, Str, Trace, Value, class, error, id, ruby, shared, vm};

/// In a one-shot counter: the line has run, and that has been cleared.
const CLEARED: u64 = u64::MAX;

#[derive(Default)]
struct Measurement {
    mode: CoverageMode,
    covers_eval: bool,
    /// By path: the file as it was last loaded, and the strings that have been evaluated under its name.
    files: IndexMap<Box<[u8]>, Vec<Rc<Source>>>,
    methods: Vec<Gc<Code>>,
}

shared! {
    static MEASUREMENT: RefCell<Measurement> = RefCell::default();
}

fn mode(is_eval: bool) -> CoverageMode {
    MEASUREMENT.with_borrow(|all| if all.covers_eval || !is_eval { all.mode } else { CoverageMode::default() })
}

fn compiled(source: &Rc<Source>, is_eval: bool) {
    if source.coverage.get().is_some() {
        MEASUREMENT.with_borrow_mut(|all| {
            let sources = all.files.entry(source.path.clone()).or_default();
            sources.truncate(if is_eval { sources.len() } else { 0 });
            sources.push(source.clone());
        });
    }
}

fn defined(code: Gc<Code>) {
    MEASUREMENT.with_borrow_mut(|all| all.methods.extend(all.mode.methods.then_some(code)));
}

/// Starts afresh. With no keywords, nothing more is compiled with counters.
#[ruby("Primitive::Counters.reset", library = "coverage")]
fn reset(_: Value, wanted: Keywords) {
    if coverage::recorder().is_none() {
        vm().heap.root_hooks.push(|marker| MEASUREMENT.with_borrow(|all| all.methods.trace(marker)));
        coverage::set_recorder(Recorder { mode, compiled, defined });
    }
    let [lines, oneshot, branches, methods, covers_eval] = ["lines", "oneshot_lines", "branches", "methods", "eval"]
        .map(|name| wanted.get(Id::new(name)).is_some_and(Value::is_truthy));
    let mode = CoverageMode { lines: lines || oneshot, oneshot, branches, methods };
    MEASUREMENT.set(Measurement { mode, covers_eval, ..Measurement::default() });
}

#[ruby("Primitive::Counters.count", library = "coverage")]
fn set_counting(_: Value, is_counting: bool) {
    coverage::set_counting(is_counting);
}

#[ruby("Primitive::Counters.clear", library = "coverage")]
fn clear(_: Value) {
    MEASUREMENT.with_borrow(|all| {
        all.methods.iter().for_each(|code| code.counted_calls.set(0));
        for table in all.files.values().flat_map(|sources| tables(sources)) {
            let once: Vec<u32> =
                lines_of(table).filter(|&(_, _, count)| all.mode.oneshot && count > 0).map(|line| line.1).collect();
            table.counters.iter().for_each(|counter| counter.set(0));
            once.into_iter().for_each(|counter| table.counters[counter as usize].set(CLEARED));
        }
    });
}

fn tables(sources: &[Rc<Source>]) -> impl Iterator<Item = &Coverage> {
    sources.iter().filter_map(|source| source.coverage.get().map(Box::as_ref))
}

/// Each line with its counter and its count.
fn lines_of(table: &Coverage) -> impl Iterator<Item = (i32, u32, u64)> {
    table.lines.iter().map(|(&line, &counter)| (line, counter, table.counters[counter as usize].get()))
}

fn line_counts(sources: &[Rc<Source>]) -> R<Array> {
    let len = tables(sources).map(|table| table.last_line.max(0) as usize).max().unwrap_or(0);
    Array::check_len(len)?;
    let counts = Array::new();
    counts.resize(len, Value::NIL);
    for (line, _, count) in tables(sources).flat_map(lines_of) {
        if let Some(earlier) = counts.get(line as usize - 1) {
            counts.set(line as usize - 1, earlier.as_fixnum().unwrap_or(0) as u64 + count);
        }
    }
    Ok(counts)
}

fn first_runs(sources: &[Rc<Source>]) -> Array {
    let mut lines: Vec<_> = tables(sources).flat_map(lines_of).filter(|line| !matches!(line.2, 0 | CLEARED)).collect();
    lines.sort_unstable_by_key(|&(_, _, order)| order);
    lines.into_iter().map(|(line, ..)| line).collect()
}

fn key(first: impl Into<Value>, second: impl Into<Value>, extent: Extent) -> Array {
    [first.into(), second.into()].into_iter().chain(extent.map(Value::from)).collect()
}

fn branch_counts(sources: &[Rc<Source>]) -> R<Hash> {
    // A string that is evaluated many times has the same branchings each time.
    let mut merged: IndexMap<_, IndexMap<_, u64>> = IndexMap::new();
    for table in tables(sources) {
        for branching in &table.branchings {
            let arms = merged.entry((branching.kind, branching.extent)).or_default();
            for (arm, counter) in branching.arms.iter().zip(&table.counters[branching.first_counter as usize..]) {
                *arms.entry(*arm).or_default() += counter.get();
            }
        }
    }
    let (all, mut numbers) = (Hash::new(), 0..);
    for ((kind, extent), arms) in merged {
        let counts = Hash::new();
        all.insert(key(Id::new(kind), numbers.next(), extent), counts)?;
        for ((label, extent), count) in arms {
            counts.insert(key(Id::new(label), numbers.next(), extent), count)?;
        }
    }
    Ok(all)
}

fn add_method_count(results: Hash, code: Gc<Code>) -> R<()> {
    let body = code.iseq.insns.iter().find_map(|insn| match insn {
        Insn::Runtime { op: RuntimeOp::CountCall(body), .. } => {
            code.iseq.source.coverage.get()?.bodies.get(*body as usize)
        }
        _ => None,
    });
    let file = results.get(path_string(&code.iseq.source.path))?.and_then(Value::cast::<Hash>);
    let counts = file.and_then(|file| file.get_immediate(id!("methods"))?.cast::<Hash>());
    let (Some(&extent), Some(counts), Some(method)) = (body, counts, code.method) else { return Ok(()) };
    let key = key(method.owner, method.name, extent);
    counts.insert(key, counts.get(key)?.and_then(Value::as_fixnum).unwrap_or(0) as u64 + code.counted_calls.get())
}

#[ruby("Primitive::Counters.results", library = "coverage")]
fn results(_: Value) -> R<Hash> {
    // Hashing a key may run the program's code, which may load more.
    let (mode, files) = MEASUREMENT.with_borrow(|all| (all.mode, all.files.clone()));
    let results = Hash::new();
    for (path, sources) in &files {
        let file = Hash::new();
        results.insert(path_string(path).freeze(), file)?;
        if mode.oneshot {
            file.insert(id!("oneshot_lines"), first_runs(sources))?;
        } else if mode.lines {
            file.insert(id!("lines"), line_counts(sources)?)?;
        }
        if mode.branches {
            file.insert(id!("branches"), branch_counts(sources)?)?;
        }
        if mode.methods {
            file.insert(id!("methods"), Hash::new())?;
        }
    }
    let mut methods = (0..).map_while(|index| MEASUREMENT.with_borrow(|all| all.methods.get(index).copied()));
    methods.try_for_each(|code| add_method_count(results, code)).map(|()| results)
}

/// Zero for each line of `text` that would be counted, and nil for the others.
#[ruby("Primitive::Counters.line_stub", library = "coverage")]
fn line_stub(_: Value, text: Str, path: Str) -> R<Array> {
    let coverage = CoverageMode { lines: true, ..CoverageMode::default() };
    let options = Options { path: path.bytes(), coverage, ..tancho_objects::program::default_options() };
    let program = tancho_frontend::compile(text.bytes(), &options)
        .map_err(|fault| error::raise(error::new(class::SYNTAX_ERROR, path_string(&fault.message))))?;
    line_counts(std::slice::from_ref(&program.iseq.source))
}
