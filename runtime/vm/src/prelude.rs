//! The part of the core library that is written in Ruby.
//!
//! Start-up runs none of it. `core/` is indexed by a line scanner, and each method is compiled at its first lookup.
//! A file in `autoload/` runs when a constant that its first line names is first used, and one in `lib/` when it
//! is required.

use crate::class::{self, constants};
use crate::{Body, Code, Cref, Gc, Id, MethodIdentity, Module, R, Str, Value, Visibility, builtin, call, error, vm};
use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;
use tancho_frontend::{Iseq, Options, SyntaxError};

/// A path such as `core/array.rb`, and the text.
pub type File = (&'static str, &'static str);

/// One `class ... end` of a core file.
struct Section {
    path: &'static str,
    module: Module,
    /// The modules that the class's path passes through, outermost first.
    outer: Vec<Module>,
}

/// Where a method's text is.
pub struct Definition {
    section: &'static Section,
    text: &'static str,
    line: i32,
    /// Aliases share it.
    iseq: OnceCell<Rc<Iseq>>,
}

struct Alias {
    section: &'static Section,
    line: i32,
    new: Id,
    old: Id,
}

crate::shared! {
    static FILES: Cell<&'static [File]> = const { Cell::new(&[]) };
    /// The constants whose file has not started to run.
    static AUTOLOADS: RefCell<Vec<(Module, Id, File)>> = const { RefCell::new(Vec::new()) };
}

thread_local! {
    static RUNNING_AUTOLOADS: Cell<usize> = const { Cell::new(0) };
}

/// Defines the core library: the classes and methods of `files`, which are sorted by path, and the builtins.
pub fn install(files: &'static [File]) {
    FILES.set(files);
    let within = |folder| files.iter().copied().filter(move |(path, _)| path.starts_with(folder));
    let mut aliases = Vec::new();
    // A file may name a class that a later one makes.
    let postponed: Vec<File> = within("core/").filter(|&file| index(file, &mut aliases).is_err()).collect();
    for file in postponed {
        index(file, &mut aliases).unwrap_or_else(|(line, problem)| report(file.0, line, problem));
    }
    builtin::define_all("");
    aliases.iter().for_each(define_alias);
    within("autoload/").for_each(register_autoload);
}

#[cold]
fn report(path: &str, line: i32, problem: &str) {
    eprintln!("tancho: fault in the prelude at {path}:{line}: {problem}");
}

struct Lines {
    text: &'static str,
    offset: usize,
    number: i32,
}

impl Lines {
    #[inline]
    fn next(&mut self) -> Option<&'static str> {
        let rest = self.text.get(self.offset..).filter(|rest| !rest.is_empty())?;
        let len = memchr::memchr(b'\n', rest.as_bytes()).unwrap_or(rest.len());
        self.offset = self.text.len().min(self.offset + len + 1);
        self.number += 1;
        Some(&rest[..len])
    }

    /// Passes the rest of the method whose first line was just read.
    fn skip_body(&mut self) {
        loop {
            match self.text.as_bytes()[self.offset..] {
                [b' ', b' ', b'e', b'n', b'd', ..] => {
                    self.next();
                    return;
                }
                [b'\n', ..] | [b' ', b' ', b' ' | b')' | b']' | b'}' | b'e' | b'r', ..] => _ = self.next(),
                _ => return,
            }
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Public,
    Internal,
    Protected,
    Private,
    ModuleFunction,
}

fn index((path, text): File, aliases: &mut Vec<Alias>) -> Result<(), (i32, &'static str)> {
    let mut lines = Lines { text, offset: 0, number: 0 };
    let (mut open, mut mode): (Option<&'static Section>, _) = (None, Mode::Public);
    loop {
        let start = lines.offset;
        let Some(text_of_line) = lines.next() else { return Ok(()) };
        let line = lines.number;
        let statement = text_of_line.trim_ascii();
        let (word, rest) = statement.split_once(' ').unwrap_or((statement, ""));
        match (word, open) {
            _ if word.is_empty() || word.starts_with('#') => {}
            ("class" | "module", None) => {
                let section = open_section(path, word == "class", rest).ok_or((line, "an unknown class"))?;
                (open, mode) = (Some(&*Box::leak(Box::new(section))), Mode::Public);
            }
            ("end", Some(_)) => open = None,
            ("def", Some(section)) => {
                lines.skip_body();
                let text = &text[start..lines.offset];
                let name = rest.bytes().position(|byte| matches!(byte, b'(' | b' ' | b';')).unwrap_or(rest.len());
                let definition = Definition { section, text, line, iseq: OnceCell::new() };
                define_method(Box::leak(Box::new(definition)), &rest[..name], mode);
            }
            ("alias", Some(section)) => {
                let mut names = rest.split(' ').map(|name| Id::new(name.trim_start_matches(':')));
                let (new, old) = names.next().zip(names.next()).ok_or((line, "alias needs two names"))?;
                aliases.push(Alias { section, line, new, old });
            }
            ("include", Some(section)) => {
                let module = class::find(rest).ok_or((line, "an unknown module"))?;
                section.module.include(module).map_err(|_| (line, "a cyclic include"))?;
            }
            ("public", Some(_)) if rest.is_empty() => mode = Mode::Public,
            ("internal", Some(_)) if rest.is_empty() => mode = Mode::Internal,
            ("protected", Some(_)) if rest.is_empty() => mode = Mode::Protected,
            ("private", Some(_)) if rest.is_empty() => mode = Mode::Private,
            ("module_function", Some(_)) if rest.is_empty() => mode = Mode::ModuleFunction,
            _ => report(path, line, "this line is not allowed outside a method"),
        }
    }
}

fn open_section(path: &'static str, is_class: bool, header: &str) -> Option<Section> {
    let (name, superclass) = header.split_once(" < ").unwrap_or((header, "Object"));
    let outer = memchr::memchr_iter(b':', name.as_bytes())
        .step_by(2)
        .map(|end| class::find(&name[..end]))
        .collect::<Option<_>>()?;
    let module = if is_class { class::define(name, class::find(superclass)?) } else { class::define_module(name) };
    Some(Section { path, module, outer })
}

fn define_method(definition: &'static Definition, name: &str, mode: Mode) {
    let (module, body) = (definition.section.module, Body::Lazy(definition));
    let id = |name| if mode == Mode::Internal { Id::new(name).closed() } else { Id::new(name) };
    if let Some(name) = name.strip_prefix("self.") {
        module.metaclass().define(id(name), body, Visibility::Public);
        return;
    }
    let name = id(name);
    let visibility = match mode {
        Mode::Public if !class::is_always_private(name) => Visibility::Public,
        Mode::Internal => Visibility::Public,
        Mode::Protected => Visibility::Protected,
        _ => Visibility::Private,
    };
    module.define(name, body, visibility);
    if mode == Mode::ModuleFunction {
        module.metaclass().define(name, body, Visibility::Public);
    }
}

/// The new name is a core method in its own right, as it is in CRuby.
fn define_alias(&Alias { section, line, new, old }: &Alias) {
    let module = section.module;
    let entry = module.ancestors().find_map(|ancestor| ancestor.methods().get(&old).copied());
    let singleton = module.own_singleton().and_then(|singleton| singleton.methods().get(&old).copied());
    let singleton = singleton.filter(|_| entry.is_none() || !module.is_class());
    // As in a program, a method that is aliased to itself may be redefined without a warning.
    if new == old {
        let methods = entry.into_iter().chain(singleton);
        return methods.for_each(|method| method.value().init_ivar(crate::id!("%aliased"), Value::TRUE));
    }
    if let Some(method) = entry {
        let visibility = if class::is_always_private(new) { Visibility::Private } else { method.visibility };
        let visibility = if class::is_always_private(old) && !class::is_always_private(new) {
            Visibility::Public
        } else {
            visibility
        };
        module.define(new, method.body, visibility);
    }
    match singleton {
        Some(method) => _ = method.owner.define(new, method.body, method.visibility),
        None if entry.is_none() => report(section.path, line, &format!("no method {old} to alias")),
        None => {}
    }
}

/// Whether a file stands for one that is Ruby in CRuby too, and so makes ordinary calls.
fn dispatches_always(text: &str) -> bool {
    text.lines().take(3).any(|line| line == "# dispatch: always")
}

fn compile_text(path: &str, text: &str, line: i32, is_closed: bool) -> Result<Rc<Iseq>, SyntaxError> {
    let path = format!("<internal:{path}>");
    let options = Options {
        path: path.as_bytes(),
        line: Some(line),
        frozen_string_literal: Some(true),
        prelude: true,
        is_closed,
        may_be_cached: true,
        ..Options::default()
    };
    Ok(tancho_frontend::compile(text.as_bytes(), &options)?.iseq)
}

impl Definition {
    /// A method that does not compile becomes one that raises.
    fn compile(&self) -> Rc<Iseq> {
        let path = self.section.path;
        let file = compile_text(path, self.text, self.line, true).or_else(|fault| {
            report(path, self.line, &String::from_utf8_lossy(&fault.message));
            let text = format!("def broken(*) = raise(::SyntaxError, 'fault in the prelude at {path}:{}')", self.line);
            compile_text(path, &text, self.line, true)
        });
        file.ok().and_then(|file| file.children.first().cloned()).expect("a method definition")
    }
}

/// Compiles a method at its first lookup. It runs no Ruby code.
pub fn compile(definition: &'static Definition, owner: Module, name: Id) -> Gc<Code> {
    let iseq = definition.iseq.get_or_init(|| definition.compile()).clone();
    let nesting = definition.section.outer.iter().chain([&definition.section.module]);
    let cref = nesting.fold(Cref::top(), |outer, &module| Cref::nested(outer, module));
    let code = Code::new(iseq, cref, None, Some(MethodIdentity { name, owner }));
    code.edit().intrinsic = crate::intrinsic::Intrinsic::declared_by(definition.text);
    code
}

fn register_autoload(file @ (path, text): File) {
    let Some(names) = text.lines().take(2).find_map(|line| line.strip_prefix("# defines: ")) else {
        return report(path, 1, "the first or second line must be `# defines: Name, ...`");
    };
    for name in names.split(',').map(str::trim) {
        let (outer, name) = name.rsplit_once("::").unwrap_or(("Object", name));
        // A constant inside one that is itself autoloaded arrives with it.
        if let Some(outer) = class::find(outer) {
            AUTOLOADS.with_borrow_mut(|all| all.push((outer, Id::new(name), file)));
            constants::define_lazy(outer, Id::new(name), autoload);
        }
    }
}

fn autoload(module: Module, name: Id) -> R<()> {
    let file = AUTOLOADS.with_borrow_mut(|all| {
        let &(.., file) = all.iter().find(|entry| (entry.0, entry.1) == (module, name))?;
        all.retain(|(.., (path, _))| *path != file.0);
        Some(file)
    });
    RUNNING_AUTOLOADS.with(|count| count.update(|count| count + 1));
    // The first line is dropped, since `Encoding::Name` there would read as a magic comment.
    let result = file.map_or(Ok(()), |(path, text)| run((path, text.trim_start_matches(|it| it != '\n'))));
    RUNNING_AUTOLOADS.with(|count| count.update(|count| count - 1));
    result
}

/// Whether a core class is half defined, in which case no other thread may run.
pub fn is_autoloading() -> bool {
    RUNNING_AUTOLOADS.get() > 0
}

/// The built-in library that `require` knows by `feature`, which has no extension.
pub fn find_library(feature: &str) -> Option<File> {
    let (files, wanted) = (FILES.get(), format!("lib/{feature}.rb"));
    files.binary_search_by_key(&&*wanted, |(path, _)| path).ok().map(|found| files[found])
}

/// Runs a whole file.
pub fn run((path, text): File) -> R<()> {
    let iseq = compile_text(path, text, 1, !dispatches_always(text)).map_err(|fault| {
        error::raise(error::new(class::SYNTAX_ERROR, Str::new(&fault.message, crate::Encoding::UTF_8)))
    })?;
    call::enter(Code::new(iseq, Cref::top(), None, None), vm().main, Value::NIL, &[]).map(drop)
}
