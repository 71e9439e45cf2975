//! Fiber: a context, and the rules for switching between those of one thread.

use super::scheduler::scheduler;
use super::thread::{self, Thread};
use tancho_vm::context::{self, Context};
use tancho_vm::unwind::Unwind;
use tancho_vm::{
    Args, Array, Block, Gc, Hash, Keywords, Marker, Module, Proc, R, Throw, Trace, Value, bail, error, events, id,
    interrupt, primitive, ruby, send, send_with, trace_fields,
};

/// Address space: only the pages that are touched cost memory.
const STACK_BYTES: usize = 2 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Created,
    /// Running, or suspended by `resume` or `transfer`.
    Started,
    Yielding,
    Finished,
}

/// What a fiber is given when it next runs.
#[derive(Clone, Copy)]
enum Message {
    Value(Value),
    /// Raised with the receiving fiber's backtrace.
    Raise(Value),
    Unwind(Unwind),
}

impl Trace for Message {
    fn trace(&self, marker: &mut Marker) {
        match self {
            Message::Value(value) | Message::Raise(value) => marker.mark(*value),
            Message::Unwind(unwind) => unwind.trace(marker),
        }
    }
}

pub struct Fiber {
    state: State,
    pub context: Option<Gc<Context>>,
    /// Absent until the fiber is initialised.
    pub thread: Option<Gc<Thread>>,
    pub body: Option<Proc>,
    /// The fiber that resumed this one, and the one that this one has resumed.
    resumer: Option<Gc<Fiber>>,
    resumed: Option<Gc<Fiber>>,
    inbox: Message,
    /// The last of the first arguments is a Hash of keywords.
    has_keywords: bool,
    pub is_blocking: bool,
    /// `Thread#[]`.
    pub locals: Option<Hash>,
    /// `Fiber.[]`.
    pub storage: Option<Hash>,
}

trace_fields!(Fiber { context, thread, body, resumer, resumed, inbox, locals, storage });

impl Fiber {
    pub fn blank(class: Module) -> Gc<Fiber> {
        let fiber = Fiber {
            state: State::Created,
            context: None,
            thread: None,
            body: None,
            resumer: None,
            resumed: None,
            inbox: Message::Value(Value::NIL),
            has_keywords: false,
            is_blocking: true,
            locals: None,
            storage: None,
        };
        Gc::new(class, fiber)
    }
}

/// Makes `context` the fiber's stacks.
pub fn adopt(fiber: Gc<Fiber>, context: Gc<Context>) {
    context.edit().owner = fiber.value();
    context.edit().origin = fiber.body.and_then(|body| body.env());
    (fiber.edit().context, fiber.edit().state) = (Some(context), State::Started);
}

pub fn inherit_storage(fiber: Gc<Fiber>) {
    fiber.edit().storage = current().storage.map(Hash::copy);
}

/// Keeps the arguments for `call_body`.
pub fn store_arguments(fiber: Gc<Fiber>, args: Args) {
    fiber.edit().inbox = Message::Value(Array::from_slice(args.values).value());
    fiber.edit().has_keywords = args.has_keywords();
}

pub fn call_body(fiber: Gc<Fiber>) -> R {
    let values = receive(fiber)?.to_ary()?;
    let args = Args::new(values.as_slice());
    let args = if fiber.has_keywords { args.with_keyword_hash() } else { args };
    fiber.body.map_or(Ok(Value::NIL), |body| body.call_with(args))
}

/// The fiber that forks is the child's first, and the child ends with it.
pub fn make_root() {
    let this = current();
    (this.edit().resumer, this.edit().is_blocking, thread::current().edit().root) = (None, true, this);
}

pub fn finish(fiber: Gc<Fiber>) {
    (fiber.edit().state, fiber.edit().context) = (State::Finished, None);
}

#[inline]
pub fn current() -> Gc<Fiber> {
    scheduler().fiber
}

#[inline(always)]
fn receive(fiber: Gc<Fiber>) -> R {
    match std::mem::replace(&mut fiber.edit().inbox, Message::Value(Value::NIL)) {
        Message::Value(value) => Ok(value),
        Message::Raise(exception) => Err(error::raise(exception)),
        Message::Unwind(unwind) => Err(unwind.throw()),
    }
}

/// Makes `target`, which has started, the running fiber. The caller switches to the context.
#[inline(always)]
fn enter(target: Gc<Fiber>, message: Message) -> Gc<Context> {
    let data = target.edit();
    (data.inbox, data.state) = (message, State::Started);
    thread::current().edit().fiber = target;
    scheduler().edit().fiber = target;
    data.context.expect("a fiber that has started")
}

#[inline(always)]
fn switch(target: Gc<Fiber>, message: Message) -> R {
    let this = current();
    context::switch_to(enter(target, message));
    events::announce(events::FIBER_SWITCH, Value::NIL)?;
    receive(this)
}

/// Where `fiber` goes when it yields or ends.
#[inline(always)]
fn take_successor(fiber: Gc<Fiber>) -> Gc<Fiber> {
    match fiber.edit().resumer.take() {
        Some(resumer) => {
            resumer.edit().resumed = None;
            resumer
        }
        None => innermost(thread::current().root),
    }
}

fn innermost(fiber: Gc<Fiber>) -> Gc<Fiber> {
    std::iter::successors(Some(fiber), |fiber| fiber.resumed).last().unwrap_or(fiber)
}

fn run(_: Value) -> Option<Gc<Context>> {
    let this = current();
    let result = events::announce(events::FIBER_SWITCH, Value::NIL).and_then(|()| call_body(this));
    let message = match result.map_err(Throw::take_at_stack_base) {
        Ok(value) => Message::Value(value),
        Err(Unwind::Tagged { tag, .. }) if tag == this.value() => Message::Value(Value::NIL),
        Err(unwind) => Message::Unwind(unwind),
    };
    if this == thread::current().root {
        let failure = if let Message::Unwind(Unwind::Raise(exception)) = message { exception } else { Value::NIL };
        _ = send(primitive!(Processes), id!("finish"), &[failure]);
    }
    finish(this);
    Some(enter(take_successor(this), message))
}

fn check_thread(fiber: Gc<Fiber>) -> R<()> {
    match fiber.thread {
        None => bail!(FIBER_ERROR, "uninitialized fiber"),
        Some(thread) if thread != thread::current() => bail!(FIBER_ERROR, "fiber called across threads"),
        Some(_) => Ok(()),
    }
}

/// The message that passes `args`, giving the fiber its stacks if this is its start.
#[inline]
fn message_for(target: Gc<Fiber>, args: Args) -> R<Message> {
    if target.state != State::Created {
        return args.packed().map(Message::Value);
    }
    let context = Context::new(STACK_BYTES, target.value(), run)?;
    store_arguments(target, args);
    adopt(target, context);
    Ok(target.inbox)
}

#[inline]
fn check_resumable(fiber: Gc<Fiber>) -> R<()> {
    let problem = match fiber.state {
        State::Yielding | State::Created => return check_thread(fiber),
        State::Finished => "a terminated fiber",
        State::Started if fiber == current() => "the current fiber",
        State::Started if fiber.resumer.is_some() => "a resumed fiber (double resume)",
        State::Started if fiber.resumed.is_some() => "a resuming fiber",
        State::Started => "a transferring fiber",
    };
    bail!(FIBER_ERROR, "attempt to resume {problem}")
}

#[inline(always)]
fn resume_with(target: Gc<Fiber>, message: Message) -> R {
    let this = current();
    (target.edit().resumer, this.edit().resumed) = (Some(this), Some(target));
    switch(target, message)
}

#[ruby("Fiber#resume")]
fn resume(this: Gc<Fiber>, args: Args) -> R {
    interrupt::poll()?;
    check_resumable(this)?;
    resume_with(this, message_for(this, args)?)
}

#[ruby("Fiber.yield")]
fn yield_to_resumer(_: Value, values: &[Value]) -> R {
    let (this, value) = (current(), Args::new(values).packed()?);
    if this.resumer.is_none() {
        bail!(FIBER_ERROR, "attempt to yield on a not resumed fiber");
    }
    this.edit().state = State::Yielding;
    switch(take_successor(this), Message::Value(value))
}

#[ruby("Fiber#transfer")]
fn transfer(this: Gc<Fiber>, args: Args) -> R {
    if this.resumed.is_some() {
        bail!(FIBER_ERROR, "attempt to transfer to a resuming fiber");
    } else if this.state == State::Yielding {
        bail!(FIBER_ERROR, "attempt to transfer to a yielding fiber");
    }
    check_thread(this)?;
    if this.state == State::Finished {
        bail!(FIBER_ERROR, "dead fiber called");
    }
    if this == current() { args.packed() } else { switch(this, message_for(this, args)?) }
}

/// Makes a suspended fiber unwind.
fn disturb(fiber: Gc<Fiber>, message: Message) -> R {
    let target = innermost(fiber);
    if target == current() {
        target.edit().inbox = message;
        return receive(target);
    }
    check_thread(target)?;
    match target.state {
        State::Created => bail!(FIBER_ERROR, "cannot raise exception on unborn fiber"),
        State::Started => switch(target, message),
        State::Yielding | State::Finished => check_resumable(target).and_then(|()| resume_with(target, message)),
    }
}

#[ruby("Fiber#raise")]
fn raise(this: Gc<Fiber>, args: Args) -> R {
    disturb(this, Message::Raise(send_with(primitive!(Exceptions), id!("prepare"), args)?))
}

#[ruby("Fiber#kill")]
fn kill(this: Gc<Fiber>) -> R<Gc<Fiber>> {
    if this.thread.is_some_and(|thread| thread != thread::current()) {
        bail!(FIBER_ERROR, "Attempt to kill a fiber belonging to another thread");
    }
    let is_root = this.thread.is_some_and(|thread| thread.root == this);
    let tag = if is_root { thread::current().value() } else { this.value() };
    match this.state {
        State::Created | State::Finished => finish(this),
        _ => _ = disturb(this, Message::Unwind(Unwind::Tagged { tag, value: Value::NIL }))?,
    }
    Ok(this)
}

#[ruby("Fiber#initialize")]
fn initialize(this: Gc<Fiber>, keywords: Keywords, block: Block) -> R<()> {
    let Some(body) = block else { bail!(ARGUMENT_ERROR, "tried to create Proc object without a block") };
    let [blocking, storage, _] = keywords.only([id!("blocking"), id!("storage"), id!("pool")])?;
    if this.thread.is_some() {
        bail!(RUNTIME_ERROR, "cannot initialize twice");
    }
    match storage {
        None | Some(Value::TRUE) => inherit_storage(this),
        Some(given) => this.edit().storage = send(primitive!(Fibers), id!("checked_storage"), &[given])?.cast(),
    }
    this.edit().body = Some(body);
    (this.edit().thread, this.edit().is_blocking) = (Some(thread::current()), blocking.is_some_and(Value::is_truthy));
    Ok(())
}

#[ruby("Fiber.current")]
fn current_fiber(_: Value) -> Gc<Fiber> {
    current()
}

#[ruby("Fiber#alive?")]
fn is_alive(this: Gc<Fiber>) -> R<bool> {
    if this.thread.is_none() {
        bail!(FIBER_ERROR, "uninitialized fiber");
    }
    Ok(this.state != State::Finished)
}

#[ruby("Fiber#blocking?")]
fn is_blocking(this: Gc<Fiber>) -> bool {
    this.is_blocking
}

#[ruby("Fiber.blocking")]
fn blocking(_: Value, block: Block) -> R {
    let (this, block) = (current(), error::expect_block(block)?);
    let was_blocking = std::mem::replace(&mut this.edit().is_blocking, true);
    let result = block.call(&[this.value()]);
    this.edit().is_blocking = was_blocking;
    result
}

#[ruby("Primitive::Fibers.status")]
fn status(_: Value, fiber: Gc<Fiber>) -> &'static str {
    match fiber.state {
        State::Created => "created",
        State::Finished => "terminated",
        _ if fiber.thread.is_some_and(|thread| thread.fiber == fiber) => "resumed",
        _ => "suspended",
    }
}

#[ruby("Primitive::Fibers.body")]
fn body(_: Value, fiber: Gc<Fiber>) -> Option<Proc> {
    fiber.body
}

#[ruby("Primitive::Fibers.locations")]
fn locations(_: Value, fiber: Gc<Fiber>, start: Value, count: Value) -> R {
    match fiber.context {
        Some(context) => send(primitive!(Exceptions), id!("context_locations"), &[context.value(), start, count]),
        None => Ok((fiber.state == State::Created).then(Array::new).into()),
    }
}
