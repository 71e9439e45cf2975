//! Backtraces. Raising only copies the locations; they are filtered and worded when a program asks.

use crate::builtin::Effects;
use crate::frame::{self, Link, Location};
use crate::{Code, Encoding, Gc, MethodIdentity, Module, Str, Value, id, trace_fields, vm};
use std::cell::OnceCell;
use std::rc::Rc;
use tancho_frontend::{CallKind, Insn, IseqKind, Pc, Source};

/// Every location of a stack, innermost first. An exception keeps one in `%frames`.
pub struct Backtrace {
    locations: Vec<Location>,
}

trace_fields!(Backtrace { locations }, outside_bytes = |all| all.locations.capacity() * size_of::<Location>());

impl Backtrace {
    pub fn capture(top: *mut Link) -> Gc<Backtrace> {
        const USUAL_DEPTH: usize = 16;
        let mut locations = Vec::with_capacity(USUAL_DEPTH);
        frame::locations(top).for_each(|location| locations.push(location));
        Gc::internal(Backtrace { locations })
    }

    /// The innermost code of the program.
    pub fn origin(&self) -> Option<Gc<Code>> {
        self.locations.iter().find_map(|location| location.in_program()).map(|(code, _)| code)
    }

    pub fn lines(&self) -> impl Iterator<Item = Line> {
        lines(self.locations.iter().copied())
    }
}

/// Records where the program is on an exception that has no backtrace yet. It runs no Ruby code.
/// In a `Location::Ruby`, a pc past the end stands for the code's first line.
pub fn attach(exception: Value) {
    if !has_backtrace(exception) && !exception.is_frozen() {
        exception.init_ivar(id!("%frames"), Backtrace::capture(vm().frame).value());
    }
}

/// `%backtrace` holds the lines once they are worded, or what `set_backtrace` was given.
pub fn has_backtrace(exception: Value) -> bool {
    match exception.find_ivar(id!("%backtrace")) {
        Some(lines) if lines.is_nil() => {
            exception.remove_ivar(id!("%backtrace"));
            exception.remove_ivar(id!("%frames"));
            false
        }
        Some(_) => true,
        None => exception.find_ivar(id!("%frames")).is_some(),
    }
}

crate::shared! {
    static MAIN_SCRIPT: OnceCell<Rc<Source>> = const { OnceCell::new() };
}

/// Tells `<main>` from `<top (required)>`.
pub fn set_main_script(source: Rc<Source>) {
    MAIN_SCRIPT.with(|main| _ = main.set(source));
}

static HIDDEN_SOURCE: std::sync::OnceLock<Box<[u8]>> = std::sync::OnceLock::new();

/// Makes the methods of one file look native.
pub fn hide_source(path: &[u8]) {
    _ = HIDDEN_SOURCE.set(path.into());
}

fn visible_place(location: Location) -> Option<(Gc<Code>, Pc)> {
    location.in_program().filter(|(code, _)| HIDDEN_SOURCE.get().is_none_or(|path| *path != code.iseq.source.path))
}

/// The source line of an instruction.
pub fn line_of(code: Gc<Code>, pc: Pc) -> i32 {
    code.iseq.lines.get(pc as usize).copied().unwrap_or(code.iseq.first_line)
}

/// A frame that programs see. A native one is placed where the program called it.
#[derive(Clone, Copy)]
pub struct Line {
    frame: Location,
    place: Option<(Gc<Code>, Pc)>,
}

impl crate::Trace for Line {
    fn trace(&self, marker: &mut crate::Marker) {
        self.frame.trace(marker);
        self.place.map(|(code, _)| code).trace(marker);
    }
}

/// The method that a native frame runs. A block, or the top of a file, of the prelude has none.
fn native_method(location: Location) -> Option<MethodIdentity> {
    let method = match location {
        Location::Builtin(method) => MethodIdentity { name: method.original_name, owner: method.owner },
        Location::Ruby(code, _) => code.method?,
    };
    (!method.owner.is_primitive()).then_some(method)
}

/// Whether CRuby would have a frame for this native one, given what called it.
fn is_shown(location: Location, caller: Option<Location>) -> bool {
    let Some(MethodIdentity { name, .. }) = native_method(location) else { return false };
    let is_frameless = matches!(location, Location::Builtin(method) if method.has_effects(Effects::FRAMELESS));
    let is_detail = caller.is_some_and(|caller| match caller {
        Location::Ruby(code, pc) => visible_place(caller).is_none() && !dispatches(code, pc),
        Location::Builtin(_) => native_method(caller).is_none(),
    });
    // Enumerable may reach `each` by a shortcut, where CRuby dispatches.
    !is_frameless && (!is_detail || name == id!("each"))
}

/// Whether built-in Ruby is making a call that Ruby promises, as opposed to using a helper of its own.
fn dispatches(code: Gc<Code>, pc: Pc) -> bool {
    matches!(code.iseq.insns.get(pc as usize), Some(Insn::Call { call, .. }) if call.kind == CallKind::Dispatch)
}

/// What programs see of `locations`, which run from the innermost outwards.
pub fn lines(locations: impl Iterator<Item = Location>) -> impl Iterator<Item = Line> {
    let (mut locations, mut ready) = (locations.peekable(), std::collections::VecDeque::new());
    std::iter::from_fn(move || {
        if ready.is_empty() {
            while let Some(frame) = locations.next() {
                if let place @ Some(_) = visible_place(frame) {
                    ready.iter_mut().for_each(|line: &mut Line| line.place = place);
                    ready.push_back(Line { frame, place });
                    break;
                } else if is_shown(frame, locations.peek().copied()) {
                    ready.push_back(Line { frame, place: None });
                }
            }
        }
        ready.pop_front()
    })
}

/// Text in UTF-8, or in binary if it is not that.
pub fn path_string(bytes: &[u8]) -> Str {
    Str::new(bytes, if str::from_utf8(bytes).is_ok() { Encoding::UTF_8 } else { Encoding::BINARY })
}

pub fn method_label(MethodIdentity { name, owner }: MethodIdentity) -> String {
    let permanent_name = |module: Module| module.data().name.filter(|name| !name.bytes().starts_with(b"#<"));
    let (holder, separator) = owner.attached().map_or((Some(owner), '#'), |object| (object.cast(), '.'));
    let is_constant = |path: &Str| path.to_text().starts_with(char::is_uppercase);
    match holder.and_then(permanent_name).filter(is_constant) {
        Some(path) => format!("{path}{separator}{name}"),
        None => name.to_string(),
    }
}

impl Line {
    pub fn location(self) -> Location {
        self.frame
    }

    /// The instruction of the program that it stands at.
    pub fn place(self) -> Option<(Gc<Code>, Pc)> {
        self.place
    }

    /// The method that runs, or that a block is written in.
    pub fn method(self) -> Option<MethodIdentity> {
        self.frame.in_program().map_or_else(|| native_method(self.frame), |(code, _)| code.method_identity())
    }

    pub fn source(self) -> Option<Rc<Source>> {
        self.place.map(|(code, _)| code.iseq.source.clone())
    }

    pub fn lineno(self) -> i32 {
        self.place.map_or(0, |(code, pc)| line_of(code, pc))
    }

    /// `block in Array#each`.
    pub fn label(self) -> String {
        self.blocks_label() + &self.home_label(method_label)
    }

    /// `block in `, or nothing.
    pub fn blocks_label(self) -> String {
        let levels = self
            .frame
            .in_program()
            .map_or(0, |(code, _)| code.lexical_chain().filter(|code| code.iseq.kind == IseqKind::Block).count());
        match levels {
            0 => String::new(),
            1 => "block in ".into(),
            _ => format!("block ({levels} levels) in "),
        }
    }

    /// The label without blocks and class.
    pub fn base_label(self) -> String {
        self.home_label(|method| method.name.to_string())
    }

    fn home_label(self, describe: fn(MethodIdentity) -> String) -> String {
        let Some((code, _)) = self.frame.in_program() else {
            return native_method(self.frame).map(describe).unwrap_or_default();
        };
        let home = code.lexical_chain().last().unwrap_or(code);
        let (source, name) = (&home.iseq.source, home.iseq.name.map(|name| name.to_string()).unwrap_or_default());
        let is_main = || MAIN_SCRIPT.with(|main| main.get().is_some_and(|main| Rc::ptr_eq(main, source)));
        match home.iseq.kind {
            IseqKind::Method => home.method.map_or(name, describe),
            IseqKind::Class => format!("<class:{name}>"),
            IseqKind::Module => format!("<module:{name}>"),
            IseqKind::SingletonClass => "singleton class".into(),
            IseqKind::Top if source.real_path.is_some() && !is_main() => "<top (required)>".into(),
            _ => "<main>".into(),
        }
    }

    /// `file:line:in 'label'`.
    pub fn to_s(self) -> Str {
        path_string(&self.to_bytes())
    }

    /// The same, without touching the heap.
    pub fn to_bytes(self) -> Vec<u8> {
        let source = self.source().or_else(|| MAIN_SCRIPT.with(|main| main.get().cloned()));
        let mut bytes = source.map_or_else(|| b"tancho".to_vec(), |source| source.path.to_vec());
        if self.lineno() != 0 {
            bytes.extend(format!(":{}", self.lineno()).bytes());
        }
        bytes.extend(format!(":in '{}'", self.label()).bytes());
        bytes
    }
}
