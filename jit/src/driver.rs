//! When code is compiled, installed, compiled again and thrown away.

use crate::backend::{self, Backend, Job, MachineCode};
use crate::deopt::Exits;
use crate::history::History;
use crate::ir::{Effort, OriginId, Reason};
use crate::optimize::{self, Request};
use crate::payback::{self, Budget};
use crate::stats::Stats;
use crate::unit::{self, Unit};
use crate::worker::Worker;
use crate::{Dump, Options, dump, insight, passes};
use foldhash::HashMap;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};
use tancho_frontend::Pc;
use tancho_interp::{LoopOutcome, Tier};
use tancho_vm::class::Change;
use tancho_vm::frame::{self, Frame};
use tancho_vm::{Code, Gc, Trace, Value, coverage, events, vm};

/// Calls or turns between two looks at whether a compilation has finished.
const POLL_INTERVAL: i32 = 64;
/// Calls between two requests to be compiled, until the compiler has started.
const LONG_WAIT: u32 = 950;
/// Code that has been compiled this often stays in the interpreter.
pub const MOST_COMPILATIONS: u32 = 24;
/// A loop is cheaper than a call, so it has to turn this many times more.
const TURNS_PER_CALL: u32 = 4;
/// A side exit takes as long as this many calls in the interpreter.
const CALLS_PER_EXIT: u32 = 8;
/// While the worker has this many nodes to compile, hot code has to ask again. The hottest asks most often.
const MOST_NODES_IN_FLIGHT: usize = 20_000;
/// What a unit keeps outside the heap: its machine code, exits, assumptions and history.
const UNIT_BYTES: usize = 1024;
const BYTES_PER_NODE: usize = 16;
const WORKER_POLL: Duration = Duration::from_micros(100);

pub struct Jit {
    pub options: Options,
    pub stats: Stats,
    /// For compiling on this thread.
    backend: Option<Backend>,
    worker: Option<Worker>,
    /// The units that the worker has, by address.
    in_flight: HashMap<u64, Gc<Unit>>,
    nodes_in_flight: usize,
    budget: Budget,
}

static mut JIT: Option<Jit> = None;

pub fn current() -> Option<&'static mut Jit> {
    let state = &raw mut JIT;
    // SAFETY: only the thread that runs Ruby code comes here.
    unsafe { (*state).as_mut() }
}

fn jit() -> &'static mut Jit {
    current().expect("the JIT is enabled")
}

pub fn start(options: Options) {
    vm().hot_threshold = options.threshold.min(i32::MAX as u32) as i32;
    vm().heap.root_hooks.push(|marker| jit().in_flight.values().for_each(|unit| unit.trace(marker)));
    vm().heap.late_hooks.push(crate::dead_classes::mark_postponed);
    vm().heap.after_hooks.push(|| crate::dead_classes::take_holders().into_iter().for_each(invalidate));
    vm().heap.after_hooks.push(|| {
        if vm().heap.is_requested {
            await_worker();
        }
    });
    vm().heap.leave_compiled_loop = leave_loop;
    frame::ABANDON_UNIT.get_or_init(|| |unit| unit.cast().into_iter().for_each(invalidate));
    tancho_interp::install_tier(Tier { hot_call, hot_loop, changed });
    // SAFETY: as in `current`.
    unsafe {
        JIT = Some(Jit {
            options,
            stats: Stats::default(),
            backend: None,
            worker: None,
            in_flight: HashMap::default(),
            nodes_in_flight: 0,
            budget: Budget::new(),
        })
    };
}

/// Whether to compile code now that has cost the interpreter as much as this many calls, `fresh` of them lately.
fn pays_back(code: Gc<Code>, calls: u32, fresh: u32) -> bool {
    let Jit { options, budget, stats, nodes_in_flight, .. } = jit();
    !options.economises || budget.allows(code, (calls, fresh), stats, *nodes_in_flight)
}

/// Has `code` compiled at its next call but one, however seldom it is called.
fn urge(code: Gc<Code>) {
    (History::of(code).calls, History::of(code).is_hot) = (u32::MAX, true);
    code.calls_left.set(code.calls_left.get().min(1));
}

fn hot_call(code: Gc<Code>) {
    collect_finished();
    let history = History::of(code);
    if history.entry.is_none() && history.pending.is_none() && code.threaded.is_some() {
        let fresh = history.long_wait.take().unwrap_or(jit().options.threshold);
        history.calls = history.calls.saturating_add(fresh);
        let warm_since = *history.warm_since.get_or_insert_with(Instant::now);
        if jit().nodes_in_flight >= MOST_NODES_IN_FLIGHT || !pays_back(code, history.calls, fresh) {
            // Asking takes time, which a program that never starts the compiler does not get back.
            let waits_long = jit().options.economises && jit().budget.is_waiting();
            history.long_wait = waits_long.then_some(LONG_WAIT);
            return code.calls_left.set(history.long_wait.map_or(vm().hot_threshold, |calls| calls as i32));
        }
        history.is_hot |= payback::is_hot_at_once(history.calls - jit().options.threshold, warm_since.elapsed());
        (history.calls, history.warm_since) = (0, None);
        compile(code, None);
    }
    if let Some(pending) = history.pending {
        pending.heat.fetch_add(1, Relaxed);
        code.calls_left.set(POLL_INTERVAL);
    }
    if code.is_compiled.get() {
        code.calls_left.set(0);
    }
}

fn hot_loop(frame: &mut Frame) -> LoopOutcome {
    collect_finished();
    let (code, head) = (frame.code, frame.pc());
    // An open frame has its locals in an environment, and this one has not.
    let is_closed = !code.needs_env && !code.is_prelude() && tancho_vm::reflection::opens_frames();
    if frame.env().is_some() != code.needs_env || is_closed {
        return LoopOutcome::Resume;
    }
    let history = History::of(code);
    let has_other_units = history.loops.iter().any(|entry| entry.head != head && entry.unit.is_some());
    // While another loop is compiled, every turn comes here, so that loop is entered at once.
    let interval = if has_other_units { 0 } else { POLL_INTERVAL.min(vm().hot_threshold) };
    let entry = history.loop_at(head);
    entry.turns = entry.turns.saturating_add(interval.max(1) as u32);
    let calls = entry.turns / TURNS_PER_CALL;
    let is_weighed = !jit().options.economises || entry.turns % POLL_INTERVAL as u32 <= interval as u32;
    let is_due = match entry.unit {
        Some(unit) => needs_recompiling(unit),
        None => {
            calls >= jit().options.threshold.saturating_sub(1)
                && is_weighed
                && pays_back(code, calls, POLL_INTERVAL as u32)
        }
    };
    if is_due && history.pending.is_none() {
        compile(code, Some(frame));
        urge(code);
    }
    history.pending.into_iter().for_each(|pending| _ = pending.heat.fetch_add(1, Relaxed));
    let Some(unit) = history.loop_at(head).unit else {
        code.turns_left.set(if history.compilations > MOST_COMPILATIONS { i32::MAX } else { interval });
        return LoopOutcome::Resume;
    };
    code.turns_left.set(0);
    enter_loop(unit, frame)
}

/// Only a unit that was entered in a loop is cheap to leave, as the next turn enters it again.
fn leave_loop(unit: Value) {
    if let Some(unit) = unit.cast::<Gc<Unit>>().filter(|unit| unit.loop_head.is_some()) {
        unit.ask_to_leave();
        unit.code.turns_left.set(Code::CLEAR_STACKS);
    }
}

fn enter_loop(unit: Gc<Unit>, frame: &mut Frame) -> LoopOutcome {
    let (scope, Some(machine_code)) = (frame.scope(), &unit.machine_code) else { return LoopOutcome::Resume };
    // The interpreter wrote the locals without a barrier, and the frame is about to leave the chain.
    scope.env.into_iter().for_each(|env| env.write_barrier());
    tancho_vm::heap::clear_stack_below();
    // SAFETY: the convention of a unit that is entered in a loop, whose parameters are not values.
    let result = unsafe {
        let [address, registers] =
            [frame as *mut Frame as u64, frame.registers as u64].map(|word| Value::from_bits(word));
        machine_code.entry()(frame.link.caller, scope.self_value, scope.context, address, registers, Value::NIL)
    };
    tancho_vm::heap::keep_alive(unit);
    match result {
        Value::UNDEF => LoopOutcome::Resume,
        Value::THROWN => LoopOutcome::Thrown,
        value => {
            vm().frame = &raw mut frame.link;
            LoopOutcome::Returned(value)
        }
    }
}

fn compile(code: Gc<Code>, running: Option<&Frame>) {
    let history = History::of(code);
    history.compilations += 1;
    if history.compilations == 1 {
        jit().budget.count_copy(code);
    }
    if code.needs_interpreter.get()
        || history.compilations > MOST_COMPILATIONS
        || backend::code_bytes() >= jit().options.memory_limit
    {
        return give_up(code);
    }
    if payback::is_too_large(code, running.map_or(0, Frame::pc)) {
        jit().stats.refused += 1;
        return give_up(code);
    }
    let (started, _compiling) = (Instant::now(), insight::Compiling::start());
    let Options { effort, economises, .. } = jit().options;
    let earned = if history.is_hot || !economises { Effort::Full } else { Effort::Quick };
    let effort = if running.is_some() { Effort::Full } else { effort.unwrap_or(earned) };
    let unit = Unit::new(code, running.map(Frame::pc), history.compilations, effort);
    // The builder keeps objects in memory that the collector does not scan.
    let was_disabled = std::mem::replace(&mut vm().heap.disabled, true);
    let job = prepare(&Request {
        code,
        unit,
        running,
        history,
        stress: jit().options.stress_deopt,
        is_shown: jit().options.dump.is_some() || insight::is_profiling(),
        switches: jit().options.switches,
    });
    vm().heap.disabled = was_disabled;
    jit().stats.build_time += started.elapsed();
    let Some(job) = job else {
        jit().stats.refused += 1;
        return give_up(code);
    };
    History::of(code).pending = Some(unit);
    History::of(code).graph_size = job.graph.blocks.iter().map(|block| block.nodes.len()).sum();
    let jit = jit();
    // On one core a thread would gain nothing, and make every lock and `malloc` dearer.
    if jit.worker.is_none() && !jit.options.sync && jit.options.dump.is_none() && jit.budget.has_spare_core() {
        jit.worker = Worker::spawn();
    }
    match &jit.worker {
        Some(worker) => {
            jit.in_flight.insert(unit.value().bits(), unit);
            jit.nodes_in_flight += History::of(code).graph_size;
            worker.submit(job);
        }
        None => {
            if jit.backend.is_none() {
                jit.backend = Backend::for_host();
            }
            let machine_code =
                jit.backend.as_mut().and_then(|backend| MachineCode::place(backend.compile(&job.graph)?));
            dump::show(&jit.options, unit, &job.graph, jit.backend.as_mut(), machine_code.as_ref());
            install(unit, machine_code);
        }
    }
}

/// Builds and optimises the graph, and tells the unit what it needs to know of it.
fn prepare(request: &Request) -> Option<Job> {
    let mut built = optimize::build(request)?;
    if let Err(fault) = passes::run(&mut built.graph, cfg!(debug_assertions) || jit().options.verify) {
        tancho_vm::fatal(&format!("the IR of {} is malformed {fault}", dump::name_of(request.code)));
    }
    let unit = request.unit.edit();
    (built.graph.is_sampled, built.graph.is_shown) = (insight::is_profiling(), request.is_shown);
    built.graph.code_space = backend::code_space(jit().options.memory_limit);
    let mut kept = if request.is_shown { built.origins.clone() } else { Vec::new() };
    unit.exits = Exits::new(&built.graph, &built.recipes, |origin| {
        if request.is_shown {
            return origin;
        } else if kept.last() != Some(&built.origins[origin.index()]) {
            kept.push(built.origins[origin.index()]);
        }
        OriginId(kept.len() as u32 - 1)
    });
    (unit.origins, unit.roots, unit.sites) = (kept, built.roots, built.sites);
    built.assumptions.extend(built.inlined.iter().chain([&request.code]).map(|&code| unit::Assumption::Untraced(code)));
    unit.tables = built.tables;
    unit.watch(built.assumptions);
    unit.roots.sort_unstable_by_key(|value| value.bits());
    unit.roots.dedup();
    unit.roots.shrink_to_fit();
    unit.origins.shrink_to_fit();
    unit.assumptions.shrink_to_fit();
    // What is inlined may never be called again once this unit runs, so it has to prove hot afresh.
    for code in built.inlined.iter().filter(|code| !code.is_compiled.get() && !jit().options.sync) {
        code.calls_left.update(|left| left.max(vm().hot_threshold));
        // Having a history tells it from code that has hardly run.
        History::of(*code);
    }
    jit().stats.inlined += built.inlined.len();
    tancho_vm::heap::account(UNIT_BYTES + built.graph.nodes.len() * BYTES_PER_NODE);
    let graph = std::sync::Arc::new(built.graph);
    insight::note_graph(request.unit, &graph, built.inlined);
    Some(Job { graph, heat: unit.heat.clone() })
}

/// The annotated machine code that `code` compiles to with its profile so far. `None` unless it has run.
pub fn disassemble(code: Gc<Code>) -> Option<String> {
    let inlined = current().filter(|_| code.threaded.is_some())?.stats.inlined;
    // A unit that is invalid from the start is only for show.
    let unit = Unit::new(code, None, 0, jit().options.effort.unwrap_or_default());
    unit.mark_invalid();
    let was_disabled = std::mem::replace(&mut vm().heap.disabled, true);
    let job = prepare(&Request {
        code,
        unit,
        running: None,
        history: History::of(code),
        stress: None,
        is_shown: true,
        switches: jit().options.switches,
    });
    vm().heap.disabled = was_disabled;
    jit().stats.inlined = inlined;
    if jit().backend.is_none() {
        jit().backend = Backend::for_host();
    }
    let (job, backend) = job.zip(jit().backend.as_mut())?;
    let machine_code = MachineCode::place(backend.compile(&job.graph)?)?;
    Some(dump::render(Dump::Asm, None, unit, &job.graph, backend, &machine_code))
}

/// Leaves `code` to the interpreter for good.
fn give_up(code: Gc<Code>) {
    let history = History::of(code);
    insight::note_refusal(code, history.compilations);
    history.compilations = MOST_COMPILATIONS + 1;
    history.loops.clear();
    history.entry.into_iter().for_each(uninstall);
    code.calls_left.set(i32::MAX);
}

fn collect_finished() {
    let jit = jit();
    let Some(worker) = &jit.worker else { return };
    if worker.is_lost() {
        // Its thread is in the parent process, and may hold the lock for ever.
        std::mem::forget(jit.worker.take());
        jit.in_flight.drain().for_each(|(_, unit)| History::of(unit.code).pending = None);
        jit.nodes_in_flight = 0;
        return;
    }
    for (address, assembly) in worker.take_finished() {
        if let Some(unit) = jit.in_flight.remove(&address) {
            jit.nodes_in_flight -= History::of(unit.code).graph_size;
            install(unit, assembly.and_then(MachineCode::place));
        }
    }
}

/// A unit that the worker has is a root until it is installed, which code that is never called again would not do.
fn await_worker() {
    collect_finished();
    while !jit().in_flight.is_empty() {
        std::thread::sleep(WORKER_POLL);
        collect_finished();
    }
}

fn install(unit: Gc<Unit>, machine_code: Option<MachineCode>) {
    let (code, history, stats) = (unit.code, History::of(unit.code), &mut jit().stats);
    history.pending = None;
    let Some(machine_code) = machine_code else {
        stats.refused += 1;
        return give_up(code);
    };
    stats.record(unit.loop_head.is_some(), &machine_code);
    let entry = machine_code.entry();
    unit.edit().machine_code = Some(machine_code);
    insight::note_machine_code(unit);
    if unit.is_invalid() {
        return;
    } else if let Some(head) = unit.loop_head {
        history.loop_at(head).unit = Some(unit);
        return code.turns_left.set(0);
    }
    history.entry = Some(unit);
    code.entry.set(entry);
    code.is_compiled.set(true);
    code.calls_left.set(0);
    // A hot block is best compiled into the code around it, if that runs again.
    let is_inlinable = unit.effort == Effort::Full && history.graph_size <= optimize::LARGEST_BLOCK_GRAPH;
    if let Some(parent) = code.parent.filter(|parent| is_inlinable && parent.calls_left.get() <= vm().hot_threshold) {
        urge(parent);
    }
}

fn uninstall(unit: Gc<Unit>) {
    let (code, history) = (unit.code, History::of(unit.code));
    history.loops.retain(|entry| entry.unit != Some(unit));
    if history.entry.take_if(|entry| *entry == unit).is_some() {
        code.entry.set(frame::enter_interpreter);
        code.is_compiled.set(false);
        code.calls_left.set(vm().hot_threshold.saturating_mul(history.compilations as i32));
    }
}

fn changed(change: Change) {
    // A tool may be switched on and off any number of times, which is not the code's fault.
    let is_for_tool = [events::trigger(), coverage::trigger()].map(Change::Name).contains(&change);
    unit::find_broken(change, |unit| {
        invalidate(unit);
        let history = History::of(unit.code);
        if is_for_tool && history.compilations <= MOST_COMPILATIONS {
            history.compilations = history.compilations.saturating_sub(1);
        }
    });
}

fn invalidate(unit: Gc<Unit>) {
    jit().stats.invalidations += 1;
    unit.mark_invalid();
    uninstall(unit);
}

pub fn count_exit(unit: Gc<Unit>, reason: Reason, origin: OriginId) {
    use Reason::*;
    let place: (Gc<Code>, Pc) = unit.origins[origin.index()];
    jit().stats.record_exit(reason, place);
    if !matches!(reason, Reflection | Unwinding | Raised | Invalidated | Interrupt | StackCheck | Hot | Stress) {
        let profile_learns = matches!(reason, NeverRan | OtherClass | OtherShape | NotFixnum | NotFloat | Overflow);
        History::of(unit.code).record_failure(place, unit.generation, profile_learns);
        unit.failures.set(unit.failures.get().saturating_add(1));
    }
}

/// An exception is about to be rescued in frames that were the unit's. Its successor will do that itself.
pub fn count_rescue(unit: Gc<Unit>, origin: OriginId) {
    History::of(unit.code).record_raise(unit.origins[origin.index()]);
    unit.failures.set(unit.failures.get().saturating_add(1));
}

/// A jump is passing through frames that were the unit's. Its successor will unwind them itself.
pub fn count_jump(unit: Gc<Unit>, origin: OriginId) {
    let (history, (code, pc)) = (History::of(unit.code), unit.origins[origin.index()]);
    if unit.loop_head.is_none() && !history.has_raised(code, pc) {
        history.record_jump((code, pc));
        unit.failures.set(unit.failures.get().saturating_add(1));
    }
}

/// Each compilation has to fail more often than the last before it is replaced.
fn needs_recompiling(unit: Gc<Unit>) -> bool {
    let (failures, enough) = (unit.failures.get(), jit().options.threshold.clamp(2, 8) << unit.generation.min(10));
    // Weighing it takes time too, so that is not done at every failure.
    let is_weighed = !jit().options.economises || failures.is_multiple_of(enough.min(64));
    failures >= enough && is_weighed && pays_back(unit.code, failures.saturating_mul(CALLS_PER_EXIT), 0)
}

/// A quickly compiled unit has counted down. It is replaced if that took little time.
pub fn weigh_promotion(unit: Gc<Unit>) {
    let taken = unit.counted_since.replace(Instant::now()).elapsed();
    unit.countdown.set(payback::HOT_COUNT);
    collect_finished();
    let history = History::of(unit.code);
    let may_change = jit().options.effort.is_none() && history.entry == Some(unit) && history.pending.is_none();
    if may_change && payback::is_hot(taken) {
        history.is_hot = true;
        compile(unit.code, None);
        unit.countdown.set(payback::HOT_COUNT / 16);
    }
}

/// Replaces a unit whose guards keep failing. It stays in use until its successor is ready.
pub fn recompile_if_due(unit: Gc<Unit>, is_in_loop: bool) {
    if !is_in_loop && needs_recompiling(unit) {
        collect_finished();
        let history = History::of(unit.code);
        if history.entry == Some(unit) && history.pending.is_none() {
            // The side exit may be unwinding, and making a literal can raise.
            let pending = vm().unwind;
            compile(unit.code, None);
            vm().unwind = pending;
        }
        history.pending.into_iter().for_each(|pending| _ = pending.heat.fetch_add(1, Relaxed));
    }
}
