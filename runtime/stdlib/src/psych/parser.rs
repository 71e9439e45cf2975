//! Reports the events of a YAML text to a handler.

use super::{c_bytes, encoding_numbered};
use libyaml_rs as yaml;
use std::ffi::c_void;
use std::marker::PhantomData;
use std::mem::MaybeUninit;
use tancho_vm::{Array, Encoding, Id, R, Str, Throw, Value, id, ruby, send};

/// The scanner takes time in the square of the depth, and no program can visit a deeper tree.
const MAX_DEPTH: usize = 5000;

struct Parser<'a> {
    state: Box<yaml::yaml_parser_t>,
    input: PhantomData<&'a mut Input>,
}

/// Where the text comes from. It stays on the stack, where the collector sees it.
struct Input {
    /// What has `read`, or `None` if `unread` is all there is.
    io: Option<Value>,
    unread: Str,
    throw: Option<Throw>,
}

impl Input {
    fn read(&mut self, size: usize) -> R<Str> {
        if let Some(io) = self.io.filter(|_| self.unread.is_empty())
            && let Some(piece) = send(io, id!("read"), &[size.into()])?.non_nil()
        {
            self.unread = piece.to_str()?.copy();
        }
        let (text, len) = (self.unread, size.min(self.unread.len()));
        self.unread = text.part(len, text.len() - len);
        Ok(text.part(0, len))
    }
}

unsafe fn supply(input: *mut c_void, buffer: *mut u8, size: u64, supplied: *mut u64) -> i32 {
    // SAFETY: libyaml passes the pointer that `Parser::new` gave it, and room for `size` bytes.
    unsafe {
        let input = &mut *input.cast::<Input>();
        let Ok(piece) = input.read(size as usize).map_err(|throw| input.throw = Some(throw)) else { return 0 };
        buffer.copy_from_nonoverlapping(piece.bytes().as_ptr(), piece.len());
        *supplied = piece.len() as u64;
    }
    1
}

/// The `repr(C)` fields of libyaml's parser, from the last that the crate shows up to the scanner's position.
#[repr(C)]
struct ReaderFields {
    context_mark: yaml::yaml_mark_t,
    source: [usize; 5],
    is_at_end: bool,
    buffers: [usize; 9],
    encoding: u32,
    offset: u64,
    mark: yaml::yaml_mark_t,
}

struct Event(yaml::yaml_event_t);

impl<'a> Parser<'a> {
    fn new(input: &'a mut Input, encoding: i64) -> Parser<'a> {
        let mut state = Box::<yaml::yaml_parser_t>::new_uninit();
        // SAFETY: initialising fills the box. Neither it nor the input moves while the parser lives.
        unsafe {
            let _always_ok = yaml::yaml_parser_initialize(state.as_mut_ptr());
            yaml::yaml_parser_set_encoding(state.as_mut_ptr(), encoding_numbered(encoding));
            yaml::yaml_parser_set_input(state.as_mut_ptr(), supply, std::ptr::from_mut(input).cast());
            Parser { state: state.assume_init(), input: PhantomData }
        }
    }

    fn next_event(&mut self) -> Option<Event> {
        let mut event = MaybeUninit::uninit();
        // SAFETY: the event is filled on success.
        unsafe { yaml::yaml_parser_parse(&mut *self.state, event.as_mut_ptr()).ok.then(|| Event(event.assume_init())) }
    }

    /// Tells the `Psych::Parser` how far the scanner has read.
    fn show_position(&self, owner: Value) {
        let state = std::ptr::from_ref(&*self.state);
        let fields = state.with_addr(std::ptr::from_ref(&self.state.context_mark).addr()).cast::<ReaderFields>();
        // SAFETY: these fields lie within the parser, which was initialised with zeros.
        let mark = unsafe { (*fields).mark };
        for (name, number) in [(id!("%index"), mark.index), (id!("%line"), mark.line), (id!("%column"), mark.column)] {
            owner.init_ivar(name, number.into());
        }
    }

    fn fault(&self) -> Array {
        // SAFETY: these are null or static strings.
        let [problem, context] = [self.state.problem, self.state.context].map(|text| unsafe { c_bytes(text) });
        fault(self.state.context_mark, self.state.problem_offset, problem, context)
    }
}

impl Drop for Parser<'_> {
    fn drop(&mut self) {
        // SAFETY: the parser was initialised.
        unsafe { yaml::yaml_parser_delete(&mut *self.state) }
    }
}

impl Drop for Event {
    fn drop(&mut self) {
        // SAFETY: the parser filled the event.
        unsafe { yaml::yaml_event_delete(&mut self.0) }
    }
}

/// The arguments of `Psych::SyntaxError.new`, after the path.
fn fault(mark: yaml::yaml_mark_t, offset: u64, problem: Option<&[u8]>, context: Option<&[u8]>) -> Array {
    let [problem, context] = [problem, context].map(|text| text.map(|text| Str::new(text, Encoding::US_ASCII)).into());
    Array::from_slice(&[(mark.line + 1).into(), (mark.column + 1).into(), offset.into(), problem, context])
}

fn string(bytes: &[u8]) -> R {
    let text = Str::new(bytes, Encoding::UTF_8);
    match Encoding::default_internal().filter(|&internal| internal != Encoding::UTF_8) {
        Some(internal) => send(text, id!("encode").closed(), &[internal.value()]),
        None => Ok(text.value()),
    }
}

impl Event {
    fn report(&self, handler: Value) -> R {
        let (data, call) = (&self.0.data, |name: Id, args: &[Value]| send(handler, name, args));
        // SAFETY: the type tells which member of the union is filled, and its strings live as long as the event.
        unsafe {
            let name = |text: *mut u8| c_bytes(text).map_or(Ok(Value::NIL), string);
            match self.0.type_ {
                yaml::YAML_STREAM_START_EVENT => {
                    call(id!("start_stream"), &[(data.stream_start.encoding as u32).into()])
                }
                yaml::YAML_DOCUMENT_START_EVENT => {
                    let (document, tags) = (data.document_start, Array::new());
                    let version: Array = document
                        .version_directive
                        .as_ref()
                        .into_iter()
                        .flat_map(|version| [version.major, version.minor])
                        .collect();
                    let mut directive = document.tag_directives.start;
                    while directive != document.tag_directives.end {
                        tags.push(Array::pair(name((*directive).handle)?, name((*directive).prefix)?));
                        directive = directive.add(1);
                    }
                    call(id!("start_document"), &[version.value(), tags.value(), document.implicit.into()])
                }
                yaml::YAML_DOCUMENT_END_EVENT => call(id!("end_document"), &[data.document_end.implicit.into()]),
                yaml::YAML_ALIAS_EVENT => call(id!("alias"), &[name(data.alias.anchor)?]),
                yaml::YAML_SCALAR_EVENT => {
                    let scalar = data.scalar;
                    let text = string(std::slice::from_raw_parts(scalar.value, scalar.length as usize))?;
                    let (plain, quoted, style) =
                        (scalar.plain_implicit.into(), scalar.quoted_implicit.into(), scalar.style as u32);
                    call(id!("scalar"), &[text, name(scalar.anchor)?, name(scalar.tag)?, plain, quoted, style.into()])
                }
                yaml::YAML_SEQUENCE_START_EVENT => {
                    let start = data.sequence_start;
                    call(
                        id!("start_sequence"),
                        &[name(start.anchor)?, name(start.tag)?, start.implicit.into(), (start.style as u32).into()],
                    )
                }
                yaml::YAML_MAPPING_START_EVENT => {
                    let start = data.mapping_start;
                    call(
                        id!("start_mapping"),
                        &[name(start.anchor)?, name(start.tag)?, start.implicit.into(), (start.style as u32).into()],
                    )
                }
                yaml::YAML_SEQUENCE_END_EVENT => call(id!("end_sequence"), &[]),
                yaml::YAML_MAPPING_END_EVENT => call(id!("end_mapping"), &[]),
                yaml::YAML_STREAM_END_EVENT => call(id!("end_stream"), &[]),
                _ => call(id!("empty"), &[]),
            }
        }
    }
}

/// Returns what is wrong with a String or an IO, if anything. `owner` is the `Psych::Parser`, which is told the position.
#[ruby("Primitive::Yaml.parse", library = "psych")]
fn parse(_: Value, owner: Value, handler: Value, source: Value, encoding: i64) -> R<Option<Array>> {
    let mut input = match source.cast::<Str>() {
        Some(text) => Input { io: None, unread: text.copy(), throw: None },
        None => Input { io: Some(source), unread: Str::binary(b""), throw: None },
    };
    let (mut parser, mut depth) = (Parser::new(&mut input, encoding), 0);
    while let Some(event) = parser.next_event() {
        let (start, end) = (event.0.start_mark, event.0.end_mark);
        match event.0.type_ {
            yaml::YAML_SEQUENCE_START_EVENT | yaml::YAML_MAPPING_START_EVENT => depth += 1,
            yaml::YAML_SEQUENCE_END_EVENT | yaml::YAML_MAPPING_END_EVENT => depth -= 1,
            _ => {}
        }
        if depth > MAX_DEPTH {
            return Ok(Some(fault(start, start.index, Some(b"exceeded maximum nesting depth"), None)));
        }
        parser.show_position(owner);
        send(handler, id!("event_location"), &[start.line, start.column, end.line, end.column].map(Value::from))?;
        event.report(handler)?;
        if event.0.type_ == yaml::YAML_STREAM_END_EVENT {
            return Ok(None);
        }
    }
    parser.show_position(owner);
    let fault = parser.fault();
    drop(parser);
    input.throw.map_or(Ok(Some(fault)), Err)
}
