//! Charges each sample to a method, and to a part of Tancho.

use super::sampler::Sample;
use crate::dump::{method_name, name_of};
use crate::ir::OriginId;
use crate::unit::Unit;
use foldhash::HashMap;
use std::collections::BTreeMap;
use tancho_vm::frame::{BUILTIN_TAG, COMPILED_TAG, CompiledSite, Location, TAG_MASK};
use tancho_vm::{Code, Gc, Marker, Method, Trace, Value};

#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Compiled,
    Interpreter,
    Runtime,
    Collector,
    Compiler,
}

impl Part {
    pub const ALL: [Part; 5] = [Part::Compiled, Part::Interpreter, Part::Runtime, Part::Collector, Part::Compiler];

    pub fn name(self) -> &'static str {
        ["compiled code", "interpreter", "runtime", "collector", "compiler"][self as usize]
    }
}

/// Numbers of samples.
#[derive(Clone, Copy, Default)]
pub struct Split([u64; Part::ALL.len()]);

impl Split {
    pub fn total(self) -> u64 {
        self.0.iter().sum()
    }

    pub fn percent_of(self, whole: Split) -> f64 {
        self.total() as f64 * 100.0 / whole.total().max(1) as f64
    }

    /// The parts that have samples, each with its percentage.
    pub fn shares(self) -> impl Iterator<Item = (Part, f64)> {
        let parts = Part::ALL.into_iter().zip(self.0).filter(|&(_, samples)| samples > 0);
        parts.map(move |(part, samples)| (part, samples as f64 * 100.0 / self.total() as f64))
    }
}

#[derive(Clone, Copy)]
pub enum Subject {
    Ruby(Gc<Code>),
    Builtin(Gc<Method>),
}

impl Subject {
    fn value(self) -> Value {
        match self {
            Subject::Ruby(code) => code.value(),
            Subject::Builtin(method) => method.value(),
        }
    }

    pub fn code(self) -> Option<Gc<Code>> {
        if let Subject::Ruby(code) = self { Some(code) } else { None }
    }

    pub fn name(self) -> String {
        match self {
            Subject::Ruby(code) => name_of(code),
            Subject::Builtin(method) => method_name(method.owner, method.name),
        }
    }

    /// Its file and line.
    pub fn place(self) -> String {
        match self.code().filter(|code| !code.is_prelude()) {
            Some(code) => format!("{}:{}", String::from_utf8_lossy(&code.iseq.source.path), code.iseq.first_line),
            None => "built in".into(),
        }
    }
}

/// A method's own time. That of its callees, inlined or not, is theirs.
pub struct MethodTime {
    pub subject: Subject,
    pub split: Split,
    /// The samples in each unit that holds its code, by the address of the unit.
    pub by_unit: HashMap<u64, u64>,
}

#[derive(Default)]
pub struct Timings {
    pub whole: Split,
    /// By the address of the subject.
    methods: HashMap<u64, MethodTime>,
}

/// The unit, and the place in it, that was running or had called a helper.
fn compiled_place(
    sample: Sample,
    placed: &BTreeMap<usize, Gc<Unit>>,
    marker: &Marker,
) -> Option<(Part, Gc<Unit>, Option<OriginId>)> {
    let running = placed.range(..=sample.program_counter).next_back().and_then(|(start, &unit)| {
        let offset = sample.program_counter - start;
        let machine_code = unit.machine_code.as_ref().filter(|code| offset < code.bytes().len())?;
        Some((Part::Compiled, unit, machine_code.line_table.origin_at(offset)))
    });
    let helper = sample.helper_call;
    running.or_else(|| Some((Part::Runtime, marker.object_at(helper.unit())?.cast()?, Some(helper.origin()))))
}

fn innermost_activation(sample: Sample, marker: &Marker) -> Option<(Part, Subject)> {
    let tagged = || marker.object_at(sample.place & !TAG_MASK);
    Some(match sample.place & TAG_MASK {
        BUILTIN_TAG => (Part::Runtime, Subject::Builtin(tagged()?.cast()?)),
        COMPILED_TAG => match *tagged()?.cast::<Gc<CompiledSite>>()?.locations.first()? {
            Location::Ruby(code, _) => (Part::Runtime, Subject::Ruby(code)),
            Location::Builtin(method) => (Part::Runtime, Subject::Builtin(method)),
        },
        _ => (Part::Interpreter, Subject::Ruby(marker.object_at(sample.code)?.cast()?)),
    })
}

impl Timings {
    pub fn add(&mut self, sample: Sample, placed: &BTreeMap<usize, Gc<Unit>>, marker: &Marker) {
        let compiled = compiled_place(sample, placed, marker);
        let found = compiled.map(|(part, unit, origin)| {
            let place = origin.and_then(|origin| unit.origins.get(origin.index()));
            (part, Subject::Ruby(place.map_or(unit.code, |place| place.0)))
        });
        let found = found.or_else(|| innermost_activation(sample, marker));
        let part = match found {
            _ if sample.is_collecting => Part::Collector,
            _ if sample.is_compiling => Part::Compiler,
            Some((part, _)) => part,
            None => Part::Runtime,
        };
        self.whole.0[part as usize] += 1;
        let Some((_, subject)) = found else { return };
        let fresh = || MethodTime { subject, split: Split::default(), by_unit: HashMap::default() };
        let method = self.methods.entry(subject.value().bits()).or_insert_with(fresh);
        method.split.0[part as usize] += 1;
        compiled.into_iter().for_each(|(_, unit, _)| *method.by_unit.entry(unit.value().bits()).or_default() += 1);
    }

    pub fn of(&self, code: Gc<Code>) -> Option<&MethodTime> {
        self.methods.get(&code.value().bits())
    }

    /// The costliest first.
    pub fn ranking(&self) -> Vec<&MethodTime> {
        let mut methods: Vec<_> = self.methods.values().collect();
        methods.sort_by_cached_key(|method| (std::cmp::Reverse(method.split.total()), method.subject.name()));
        methods
    }
}

impl Trace for Timings {
    fn trace(&self, marker: &mut Marker) {
        self.methods.values().for_each(|method| marker.mark(method.subject.value()));
    }
}
