//! A safe face on Prism's C parser. The `ruby-prism` crate's own hides the encoding and the error formatter.

use crate::{Id, Iseq, Options, SyntaxError, Warning};
use ruby_prism::{Node, ProgramNode, StatementsNode};
use ruby_prism_sys::*;
use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::marker::PhantomData;
use std::rc::Rc;

unsafe extern "C" {
    fn pm_parser_encoding_name(parser: *const pm_parser_t) -> *const c_char;
    fn pm_parser_continuable(parser: *const pm_parser_t) -> bool;
    fn pm_errors_format(parser: *const pm_parser_t, buffer: *mut c_void, format: c_int) -> c_int;
    fn pm_buffer_new() -> *mut c_void;
    fn pm_buffer_free(buffer: *mut c_void);
    fn pm_buffer_value(buffer: *const c_void) -> *const u8;
    fn pm_buffer_length(buffer: *const c_void) -> usize;
}

const NEWLINE_FLAG: u16 = 1;
const STATIC_LITERAL_FLAG: u16 = 2;
const PLAIN_FORMAT: c_int = 1;
const ARGUMENT_ERROR_LEVEL: c_int = 1;
/// With more errors than this, only the first is reported.
const MAX_FORMATTED_ERRORS: usize = 200;

const SWITCHES: [(char, u8); 6] = [
    ('a', PM_OPTIONS_COMMAND_LINE_A),
    ('e', PM_OPTIONS_COMMAND_LINE_E),
    ('l', PM_OPTIONS_COMMAND_LINE_L),
    ('n', PM_OPTIONS_COMMAND_LINE_N),
    ('p', PM_OPTIONS_COMMAND_LINE_P),
    ('x', PM_OPTIONS_COMMAND_LINE_X),
];

/// A parsed source. The pointers are valid until it is dropped.
pub struct Parser<'src> {
    source: &'src [u8],
    arena: *mut pm_arena_t,
    raw: *mut pm_parser_t,
    options: *mut pm_options_t,
    root: *mut pm_node_t,
    /// Text that `options` points into.
    _strings: [CString; 2],
    _names: Vec<Rc<[u8]>>,
}

struct Diagnostic<'a> {
    kind: &'a CStr,
    message: &'a CStr,
    offset: u32,
    verbose: bool,
}

pub fn version() -> &'static [u8] {
    // SAFETY: the string is static.
    unsafe { CStr::from_ptr(pm_version()) }.to_bytes()
}

/// Another handle on the same node.
pub fn share<'pr>(node: &Node<'pr>) -> Node<'pr> {
    // SAFETY: a node is two pointers into the parser's arena, and has no destructor.
    unsafe { std::ptr::read(node) }
}

/// Whether an item of a list is a statement in its own right. The body of `def f = x`, or of `"#{x}"`, is not.
pub fn is_statement(list: &StatementsNode, index: usize) -> bool {
    let Node::StatementsNode { pointer, .. } = list.as_node() else { return false };
    // SAFETY: the list is live, and the index is checked.
    unsafe { index < (*pointer).body.size && (**(*pointer).body.nodes.add(index)).flags & NEWLINE_FLAG != 0 }
}

/// Whether a node with these flags is made of literals alone.
pub fn is_static(flags: u16) -> bool {
    flags & STATIC_LITERAL_FLAG != 0
}

fn c_string(bytes: &[u8]) -> CString {
    CString::new(bytes.split(|&byte| byte == 0).next().unwrap_or_default()).unwrap_or_default()
}

fn forwarding_flags(names: &[Rc<[u8]>]) -> u8 {
    let flag = |name: &[u8], flag: u8| if names.iter().any(|other| **other == *name) { flag } else { 0 };
    let flags = flag(b"*", PM_OPTIONS_SCOPE_FORWARDING_POSITIONALS)
        | flag(b"**", PM_OPTIONS_SCOPE_FORWARDING_KEYWORDS)
        | flag(b"&", PM_OPTIONS_SCOPE_FORWARDING_BLOCK);
    if flags.count_ones() == 3 { flags | PM_OPTIONS_SCOPE_FORWARDING_ALL } else { flags }
}

/// Declares the scopes around an `eval`, and an empty one for its own locals.
///
/// # Safety
/// `options` must be live, and the result must outlive the parser that is made from it.
unsafe fn declare_scopes(options: *mut pm_options_t, scopes: &[Rc<Iseq>]) -> Vec<Rc<[u8]>> {
    let mut kept = Vec::new();
    // SAFETY: each index is below the count that the list was made with.
    unsafe {
        pm_options_scopes_init(options, scopes.len() + 1);
        for (index, iseq) in scopes.iter().rev().enumerate() {
            let names: Vec<_> = iseq.locals.iter().flatten().copied().map(Id::bytes).collect();
            let scope = pm_options_scope_mut(options, index);
            pm_options_scope_init(scope, names.len());
            for (slot, name) in names.iter().enumerate() {
                pm_string_init(pm_options_scope_local_mut(scope, slot), name.as_ptr(), name.len());
            }
            pm_options_scope_forwarding_set(scope, forwarding_flags(&names));
            kept.extend(names);
        }
        pm_options_scope_init(pm_options_scope_mut(options, scopes.len()), 0);
    }
    kept
}

impl<'src> Parser<'src> {
    pub fn parse(source: &'src [u8], settings: &Options) -> Result<Parser<'src>, SyntaxError> {
        let strings = [c_string(settings.path), c_string(settings.encoding.unwrap_or_default().as_bytes())];
        let switches = SWITCHES.iter().filter(|(letter, _)| settings.switches.contains(*letter));
        // Prism refuses a main script whose `#!` line lacks "ruby", but `tancho` is as good a name.
        let names_ruby = source
            .iter()
            .position(|&byte| byte == b'\n')
            .is_none_or(|end| !source.starts_with(b"#!") || source[..end].windows(4).any(|word| word == b"ruby"));
        // SAFETY: the source, the strings and the names all live as long as the parser.
        let parser = unsafe {
            let options = pm_options_new();
            pm_options_version_set(options, c"4.0".as_ptr(), 3);
            pm_options_filepath_set(options, strings[0].as_ptr());
            pm_options_line_set(options, settings.line.unwrap_or(1));
            if settings.encoding.is_some() {
                pm_options_encoding_set(options, strings[1].as_ptr());
            }
            if let Some(frozen) = settings.frozen_string_literal {
                pm_options_frozen_string_literal_set(options, frozen);
            }
            pm_options_command_line_set(options, switches.map(|(_, flag)| flag).sum());
            pm_options_main_script_set(options, settings.main_script && names_ruby);
            let names = if settings.scopes.is_empty() { Vec::new() } else { declare_scopes(options, settings.scopes) };
            let arena = pm_arena_new();
            let raw = pm_parser_new(arena, source.as_ptr(), source.len(), options);
            Parser { source, arena, raw, options, root: pm_parse(raw), _strings: strings, _names: names }
        };
        parser.error(settings.path).map_or(Ok(parser), Err)
    }

    pub fn program(&self) -> ProgramNode<'_> {
        let node = Node::ProgramNode { parser: self.raw, pointer: self.root.cast(), marker: PhantomData };
        node.as_program_node().expect("the root is a program")
    }

    pub fn text(&self) -> &[u8] {
        self.source
    }

    pub fn encoding_name(&self) -> &str {
        // SAFETY: the parser is live, and the name is static.
        unsafe { CStr::from_ptr(pm_parser_encoding_name(self.raw)) }.to_str().unwrap_or_default()
    }

    pub fn frozen_string_literal(&self) -> Option<bool> {
        // SAFETY: the parser is live.
        let setting = unsafe { pm_parser_frozen_string_literal(self.raw) };
        (setting != 0).then_some(setting > 0)
    }

    pub fn lines(&self) -> Lines<'_> {
        // SAFETY: the parser is live, and owns a list that has at least one line.
        unsafe {
            let list = &*pm_parser_line_offsets(self.raw);
            let starts = std::slice::from_raw_parts(list.offsets, list.size);
            Lines { starts, first: pm_parser_start_line(self.raw), recent: 0 }
        }
    }

    pub fn last_line(&self) -> i32 {
        self.lines().line_at(self.source.len().saturating_sub(1) as u32) - i32::from(self.source.is_empty())
    }

    pub fn data_offset(&self) -> Option<usize> {
        // SAFETY: the parser is live.
        let location = unsafe { &*pm_parser_data_loc(self.raw) };
        let start = (location.length != 0).then_some(location.start as usize)?;
        let newline = self.source[start..].iter().position(|&byte| byte == b'\n');
        Some(newline.map_or(self.source.len(), |index| start + index + 1))
    }

    pub fn warnings(&self) -> Vec<Warning> {
        let mut lines = self.lines();
        let convert = |warning: Diagnostic| Warning {
            line: lines.line_at(warning.offset),
            message: warning.message.to_string_lossy().into_owned(),
            verbose: warning.verbose,
        };
        self.diagnostics(false).into_iter().map(convert).collect()
    }

    fn diagnostics(&self, errors: bool) -> Vec<Diagnostic<'_>> {
        let mut all = Vec::new();
        // SAFETY: the parser is live, and owns the list and its strings.
        unsafe {
            let mut next = if errors { pm_parser_errors_first(self.raw) } else { pm_parser_warnings_first(self.raw) };
            while !next.is_null() {
                all.push(Diagnostic {
                    kind: CStr::from_ptr(pm_diagnostic_type(next)),
                    message: CStr::from_ptr(pm_diagnostic_message(next)),
                    offset: pm_diagnostic_location(next).start,
                    verbose: !errors && pm_diagnostic_warning_level(next) as u32 != 0,
                });
                next = pm_diagnostic_next(next);
            }
        }
        all
    }

    fn error(&self, path: &[u8]) -> Option<SyntaxError> {
        let errors = self.diagnostics(true);
        let first = errors.first()?;
        let too_deep = errors.iter().find(|error| error.kind == c"nesting_too_deep");
        if let Some(error) = too_deep.or((errors.len() > MAX_FORMATTED_ERRORS).then_some(first)) {
            return Some(SyntaxError::at(path, self.lines().line_at(error.offset), &error.message.to_string_lossy()));
        }
        // SAFETY: the parser is live and has errors; the text is copied before the buffer is freed.
        unsafe {
            let buffer = pm_buffer_new();
            let level = pm_errors_format(self.raw, buffer, PLAIN_FORMAT);
            let message = std::slice::from_raw_parts(pm_buffer_value(buffer), pm_buffer_length(buffer)).to_vec();
            pm_buffer_free(buffer);
            let incomplete = pm_parser_continuable(self.raw);
            Some(SyntaxError { message, is_argument_error: level == ARGUMENT_ERROR_LEVEL, incomplete })
        }
    }
}

impl Drop for Parser<'_> {
    fn drop(&mut self) {
        // SAFETY: each is freed once, and no node outlives the borrow of `self`.
        unsafe {
            pm_parser_free(self.raw);
            pm_arena_free(self.arena);
            pm_options_free(self.options);
        }
    }
}

/// Turns byte offsets into line numbers.
pub struct Lines<'a> {
    starts: &'a [u32],
    first: i32,
    recent: usize,
}

impl Lines<'_> {
    pub fn line_at(&mut self, offset: u32) -> i32 {
        let end = self.starts.get(self.recent + 1).copied().unwrap_or(u32::MAX);
        if !(self.starts[self.recent]..end).contains(&offset) {
            self.recent = self.starts.partition_point(|&start| start <= offset).saturating_sub(1);
        }
        self.first.wrapping_add(self.recent as i32)
    }

    /// The line and the column.
    pub fn place_at(&mut self, offset: u32) -> [i32; 2] {
        [self.line_at(offset), (offset - self.starts[self.recent]) as i32]
    }
}
