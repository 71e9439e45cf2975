//! What kept code from being fast, in a Rubyist's words.

use super::{Recording, count_of, operands};
use crate::driver::{self, MOST_COMPILATIONS};
use crate::dump::name_of;
use crate::ir::Reason;
use foldhash::{HashMap, HashSet};
use tancho_frontend::{BinaryOp, Insn, Pc, Reg};
use tancho_interp::profile::{Threaded, seen};
use tancho_vm::call::CallSite;
use tancho_vm::frame::{self, Activation, Frame};
use tancho_vm::{Code, Gc, Marker, Trace, Value, vm};

/// Every unit leaves a few times for code that it has not seen run. That is news only beyond this many.
const ROUTINE_EXITS: u64 = 10_000;
/// The profile of a method is searched if it took this much of the run.
const HOT_PERCENT: f64 = 1.0;

#[derive(Clone)]
pub struct Finding {
    pub code: Gc<Code>,
    pub line: i32,
    cause: String,
    exits: u64,
    /// It is part of any warm-up.
    pub is_routine: bool,
}

impl Finding {
    fn new(code: Gc<Code>, line: i32, cause: String) -> Finding {
        Finding { code, line, cause, exits: 0, is_routine: false }
    }

    pub fn text(&self) -> String {
        match self.exits {
            0 => format!("line {}: {}", self.line, self.cause),
            exits => format!("line {}: {}; left compiled code {}", self.line, self.cause, count_of(exits, "time")),
        }
    }
}

/// The side exits and refusals so far.
#[derive(Default)]
pub struct Setbacks {
    /// By the place in the program that left compiled code.
    exits: HashMap<(u64, Pc, Reason), Finding>,
    refusals: HashMap<u64, Finding>,
}

impl Setbacks {
    pub fn add_exit(&mut self, frame: &Frame, reason: Reason) {
        if matches!(reason, Reason::Raised | Reason::Interrupt | Reason::StackCheck | Reason::Hot | Reason::Stress) {
            return;
        }
        // An exit in the core library is charged to the line that called it.
        let (code, pc) = frame::caller_location().unwrap_or((frame.code, frame.pc()));
        let first = || {
            let cause = explain_type_change(frame, reason).map(|cause| (code, pc, cause));
            let (code, pc, cause) = cause.or_else(|| find_changed_variable(reason)).unwrap_or_else(|| {
                let within = if frame.code == code { String::new() } else { format!("in {}, ", name_of(frame.code)) };
                (code, pc, within + &explain_exit(frame, reason))
            });
            Finding::new(code, code.iseq.lines[pc as usize], cause)
        };
        let finding = self.exits.entry((code.value().bits(), pc, reason)).or_insert_with(first);
        finding.exits += 1;
        finding.is_routine = reason == Reason::NeverRan && finding.exits <= ROUTINE_EXITS;
    }

    pub fn add_refusal(&mut self, code: Gc<Code>, compilations: u32) {
        let is_full = driver::current().is_some_and(|jit| crate::backend::code_bytes() >= jit.options.memory_limit);
        let cause = if is_full {
            "the memory for compiled code was full (see --jit-mem-size)".into()
        } else if compilations > MOST_COMPILATIONS {
            format!("it was compiled {MOST_COMPILATIONS} times, and its types or definitions kept changing")
        } else {
            "it is too large or intricate to compile".into()
        };
        let finding = Finding::new(code, code.iseq.first_line, format!("left to the interpreter, as {cause}"));
        self.refusals.entry(code.value().bits()).or_insert(finding);
    }
}

impl Trace for Setbacks {
    fn trace(&self, marker: &mut Marker) {
        self.exits.values().chain(self.refusals.values()).for_each(|finding| finding.code.trace(marker));
    }
}

/// The instruction has not run, so the profile still tells what came before the value that is in the frame now.
fn explain_type_change(frame: &Frame, reason: Reason) -> Option<String> {
    let (code, pc) = (frame.code, frame.pc());
    if code.is_prelude() || !matches!(reason, Reason::NotFixnum | Reason::NotFloat | Reason::OtherClass) {
        return None;
    }
    // SAFETY: an instruction's inputs are registers of its frame, and the exit has restored them.
    let now = |reg: Reg| operands::type_of(unsafe { *frame.registers.add(reg.index()) });
    let seen = operands::seen_types(code, pc);
    // The profile may have learnt the new class while the unit waited for the compiler.
    let surprising = seen.iter().find(|(reg, types)| !types.contains(&now(*reg)));
    let (reg, types) = surprising.or_else(|| seen.iter().find(|(_, types)| types.len() > 1))?;
    let before: Vec<_> = types.iter().filter(|&name| *name != now(*reg)).map(String::as_str).collect();
    Some(format!("{} was {}, then {}", operands::name(code, pc, *reg), before.join(" or "), now(*reg)))
}

/// Compiled code checks a variable where it loads it, or before the loop, so the use that it bet on comes later.
fn find_changed_variable(reason: Reason) -> Option<(Gc<Code>, Pc, String)> {
    let expected = match reason {
        Reason::NotFixnum => "Integer",
        Reason::NotFloat => "Float",
        _ => return None,
    };
    let frame = frame::activations(vm().frame).find_map(|activation| match activation {
        Activation::Interpreted(frame) if !frame.code.is_prelude() => Some(&*frame),
        _ => None,
    })?;
    let mut codes = vec![frame.code];
    while let Some(code) = codes.pop() {
        let (start, end) = (if code == frame.code { frame.pc() } else { 0 }, code.iseq.insns.len() as Pc);
        for pc in (start..end).chain(0..start) {
            for (reg, _) in operands::seen_types(code, pc)
                .into_iter()
                .filter(|(_, types)| types.iter().any(|name| name == expected))
            {
                // A local that is not in use at the exit reads as nil.
                let value = operands::variable(frame, code, pc, reg)
                    .filter(|&value| ![Value::NIL, Value::UNDEF].contains(&value));
                if let Some(now) = value.map(operands::type_of).filter(|now| now != expected) {
                    return Some((code, pc, format!("{} was {expected}, then {now}", operands::name(code, pc, reg))));
                }
            }
        }
        let blocks = (0..).zip(&code.iseq.children).filter(|(_, child)| child.is_nested());
        codes.extend(blocks.map(|(index, _)| code.child(index)));
    }
    None
}

fn explain_exit(frame: &Frame, reason: Reason) -> String {
    let (code, pc) = (frame.code, frame.pc());
    let insn = &code.iseq.insns[pc as usize];
    let callee = operands::callee(insn);
    let operation = callee.map_or("this line".into(), |(name, _)| format!("`{name}`"));
    let receiver = operands::name(code, pc, callee.map_or(Reg::SELF, |(_, receiver)| receiver));
    let is_load = callee.is_none() || matches!(insn, Insn::Binary { op: BinaryOp::Index, .. });
    let checked = match insn.dst().filter(|_| is_load) {
        Some(loaded) => operands::name(code, pc + 1, loaded),
        None => format!("a value for {operation}"),
    };
    match reason {
        Reason::NotFixnum => format!("{checked} was Integer, then something else"),
        Reason::NotFloat => format!("{checked} was Float, then something else"),
        Reason::OtherClass => format!("{operation} met a class that it had not seen"),
        Reason::Overflow => format!("the result of {operation} outgrew 63 bits"),
        Reason::OtherShape => {
            format!("{receiver} had other instance variables than before, or set them in another order")
        }
        Reason::OutOfBounds => format!("{receiver} was indexed outside its bounds"),
        Reason::NotWritable => format!("{receiver} was frozen, or shared its contents with a copy"),
        Reason::OtherValue => format!("{operation} met a value that its fast path does not cover"),
        Reason::Reflection => format!("{operation} needs the caller's frame, which only the interpreter keeps"),
        Reason::Unwinding => "a `break`, `return` or exception passed through `ensure` or out of a block".into(),
        Reason::Invalidated => format!("{operation} changed a method or constant that the running code relied on"),
        Reason::NeverRan => "this code had not run when its method was compiled".into(),
        Reason::Raised | Reason::Interrupt | Reason::StackCheck | Reason::Hot | Reason::Stress => reason.to_string(),
    }
}

/// What the interpreter's profile shows to be slow at `pc`, although compiled code copes with it.
fn explain_profile(code: Gc<Code>, pc: Pc) -> Option<String> {
    let insn = &code.iseq.insns[pc as usize];
    let (name, receiver) = operands::callee(insn).filter(|_| code.threaded.is_some())?;
    if Threaded::of(code).site(pc).general.is_megamorphic {
        let (receiver, ways) = (operands::name(code, pc, receiver), CallSite::WAYS);
        return Some(format!("{receiver} has had more than {ways} classes, so `{name}` is looked up at each call"));
    }
    let Insn::Binary { op: BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul | BinaryOp::Div, .. } = insn else {
        return None;
    };
    if let Some((reg, types)) = operands::seen_types(code, pc).into_iter().find(|(_, types)| types.len() > 1) {
        let operand = operands::name(code, pc, reg);
        return Some(format!("{operand} has been both {}, so each `{name}` checks which", types.join(" and ")));
    }
    (Threaded::of(code).seen(pc) & seen::UNUSUAL != 0).then(|| format!("the result of `{name}` outgrew 63 bits"))
}

/// Those about the costliest methods first.
pub fn gather(recording: &Recording) -> Vec<Finding> {
    let (setbacks, timings) = (&recording.setbacks, &recording.timings);
    let mut findings: Vec<_> = setbacks.exits.values().chain(setbacks.refusals.values()).cloned().collect();

    let explained = findings.iter().filter(|finding| !finding.is_routine);
    let explained: HashSet<_> = explained.map(|finding| (finding.code.value().bits(), finding.line)).collect();
    let hot = timings.ranking().into_iter().filter(|method| method.split.percent_of(timings.whole) >= HOT_PERCENT);
    for code in hot.filter_map(|method| method.subject.code()).filter(|code| !code.is_prelude()) {
        let unexplained =
            (0..).zip(&code.iseq.lines).filter(|&(_, &line)| !explained.contains(&(code.value().bits(), line)));
        findings
            .extend(unexplained.filter_map(|(pc, &line)| Some(Finding::new(code, line, explain_profile(code, pc)?))));
    }

    let mut discards = HashMap::<u64, (Gc<Code>, u64)>::default();
    for unit in recording.units.iter().filter(|unit| unit.is_invalid()) {
        discards.entry(unit.code.value().bits()).or_insert((unit.code, 0)).1 += 1;
    }
    findings.extend(discards.into_values().map(|(code, count)| {
        let cause = format!("compiled code was discarded {}, as a method or constant changed", count_of(count, "time"));
        Finding { is_routine: count == 1, ..Finding::new(code, code.iseq.first_line, cause) }
    }));

    findings.sort_by_cached_key(|finding| {
        let samples = timings.of(finding.code).map_or(0, |method| method.split.total());
        (std::cmp::Reverse(samples), finding.code.value().bits(), finding.line, finding.cause.clone())
    });
    findings.dedup_by(|later, earlier| {
        let is_same = (later.code, later.line, &later.cause) == (earlier.code, earlier.line, &earlier.cause);
        earlier.exits += if is_same { later.exits } else { 0 };
        is_same
    });
    findings
}
