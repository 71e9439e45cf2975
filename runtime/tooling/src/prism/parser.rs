//! Runs Prism's C parser for a program, and copies out all that it finds.

use ruby_prism_sys::*;
use std::ffi::{CStr, CString, c_char, c_int, c_void};

#[repr(C)]
struct RawToken {
    kind: c_int,
    start: *const u8,
    end: *const u8,
}

type LexCallback = unsafe extern "C" fn(*mut pm_parser_t, *const RawToken, *mut c_void);

unsafe extern "C" {
    fn pm_parser_lex_callback_set(parser: *mut pm_parser_t, callback: LexCallback, data: *mut c_void);
    fn pm_parser_lex_state(parser: *const pm_parser_t) -> c_int;
    fn pm_serialize(parser: *mut pm_parser_t, node: *mut pm_node_t, buffer: *mut c_void);
    fn pm_token_type(kind: c_int) -> *const c_char;
    #[link_name = "pm_node_type"]
    fn pm_node_type_name(kind: u16) -> *const c_char;
    fn pm_buffer_new() -> *mut c_void;
    fn pm_buffer_free(buffer: *mut c_void);
    fn pm_buffer_value(buffer: *const c_void) -> *const u8;
    fn pm_buffer_length(buffer: *const c_void) -> usize;
}

#[derive(Default)]
pub struct Scope {
    pub locals: Vec<Vec<u8>>,
    pub forwarding: u8,
}

#[derive(Default)]
pub struct Settings {
    pub path: CString,
    pub line: i32,
    pub encoding: Option<CString>,
    pub encoding_locked: bool,
    pub frozen_string_literal: Option<bool>,
    pub switches: u8,
    pub version: CString,
    pub main_script: bool,
    pub partial_script: bool,
    pub scopes: Vec<Scope>,
    pub wants_tokens: bool,
}

pub struct Token {
    pub kind: c_int,
    pub start: usize,
    pub len: usize,
    pub state: c_int,
}

pub struct Parsed {
    /// In Prism's own format.
    pub serialized: Vec<u8>,
    pub tokens: Vec<Token>,
    /// The names of the errors and then of the warnings, which that format only numbers.
    pub diagnostics: Vec<String>,
}

fn static_text(text: *const c_char) -> &'static str {
    // SAFETY: Prism's names are static, and end in a zero.
    unsafe { CStr::from_ptr(text) }.to_str().unwrap_or_default()
}

pub fn token_name(kind: c_int) -> &'static str {
    // SAFETY: the kind came from the lexer.
    static_text(unsafe { pm_token_type(kind) })
}

/// Such as `PM_CALL_NODE`, and empty for a number that is no kind of node.
pub fn node_name(kind: u8) -> &'static str {
    // SAFETY: it takes any number.
    static_text(unsafe { pm_node_type_name(kind.into()) })
}

unsafe extern "C" fn collect(parser: *mut pm_parser_t, token: *const RawToken, tokens: *mut c_void) {
    // SAFETY: the parser and its token are live, and `tokens` is the list that `parse` gave.
    unsafe {
        let RawToken { kind, start, end } = token.read();
        let (start, len) = (start.addr() - pm_parser_start(parser).addr(), end.addr().saturating_sub(start.addr()));
        (*tokens.cast::<Vec<Token>>()).push(Token { kind, start, len, state: pm_parser_lex_state(parser) });
    }
}

/// # Safety
/// `options` must be live, and `settings` must outlive the parser that is made from it.
unsafe fn configure(options: *mut pm_options_t, settings: &Settings) {
    // SAFETY: the caller's promise, and each index is below the count that its list was made with.
    unsafe {
        pm_options_filepath_set(options, settings.path.as_ptr());
        pm_options_line_set(options, settings.line);
        settings.encoding.iter().for_each(|name| pm_options_encoding_set(options, name.as_ptr()));
        pm_options_encoding_locked_set(options, settings.encoding_locked);
        settings.frozen_string_literal.into_iter().for_each(|is| pm_options_frozen_string_literal_set(options, is));
        pm_options_command_line_set(options, settings.switches);
        pm_options_version_set(options, settings.version.as_ptr(), settings.version.count_bytes());
        pm_options_main_script_set(options, settings.main_script);
        pm_options_partial_script_set(options, settings.partial_script);
        if !settings.scopes.is_empty() && pm_options_scopes_init(options, settings.scopes.len()) {
            for (index, Scope { locals, forwarding }) in settings.scopes.iter().enumerate() {
                let scope = pm_options_scope_mut(options, index);
                pm_options_scope_init(scope, locals.len());
                for (slot, name) in locals.iter().enumerate() {
                    pm_string_init(pm_options_scope_local_mut(scope, slot), name.as_ptr(), name.len());
                }
                pm_options_scope_forwarding_set(scope, *forwarding);
            }
        }
    }
}

pub fn parse(source: &[u8], settings: &Settings) -> Parsed {
    let (mut tokens, mut diagnostics) = (Vec::new(), Vec::new());
    // SAFETY: the source, the settings and the list outlive the parser, and what it owns is copied before it is freed.
    let serialized = tancho_frontend::with_large_stack(|_| unsafe {
        let (options, arena, buffer) = (pm_options_new(), pm_arena_new(), pm_buffer_new());
        configure(options, settings);
        let parser = pm_parser_new(arena, source.as_ptr(), source.len(), options);
        if settings.wants_tokens {
            pm_parser_lex_callback_set(parser, collect, (&raw mut tokens).cast());
        }
        pm_serialize(parser, pm_parse(parser), buffer);
        for mut next in [pm_parser_errors_first(parser), pm_parser_warnings_first(parser)] {
            while !next.is_null() {
                diagnostics.push(static_text(pm_diagnostic_type(next)).to_owned());
                next = pm_diagnostic_next(next);
            }
        }
        let serialized = std::slice::from_raw_parts(pm_buffer_value(buffer), pm_buffer_length(buffer)).to_vec();
        pm_buffer_free(buffer);
        pm_parser_free(parser);
        pm_arena_free(arena);
        pm_options_free(options);
        serialized
    });
    Parsed { serialized, tokens, diagnostics }
}

/// Whether `text` would do as a local variable, a constant or a method's name. `None` for an unfit encoding.
pub fn is_name(kind: &str, text: &[u8], encoding: &CStr) -> Option<bool> {
    let query = match kind {
        "local" => pm_string_query_local,
        "constant" => pm_string_query_constant,
        _ => pm_string_query_method_name,
    };
    // Prism looks for a `?`, `!` or `=` in the byte after a name, even where that is past the end.
    let terminated = [text, b"\0"].concat();
    // SAFETY: both pointers are live for the call.
    let answer = unsafe { query(terminated.as_ptr(), text.len(), encoding.as_ptr()) };
    (answer != PM_STRING_QUERY_ERROR).then_some(answer == PM_STRING_QUERY_TRUE)
}
