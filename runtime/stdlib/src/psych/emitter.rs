//! Turns events into YAML text. Each primitive returns the text that has become ready, if any.

use super::wide::WideCharacters;
use super::{c_bytes, encoding_numbered};
use libyaml_rs as yaml;
use std::ffi::{CString, c_void};
use std::mem::MaybeUninit;
use std::ptr;
use tancho_vm::{Array, Encoding, Gc, R, Str, Value, bail, error, id, primitive, ruby, send, trace_fields};

struct Emitter {
    state: Box<yaml::yaml_emitter_t>,
    output: *mut Vec<u8>,
    /// libyaml's state is unusable after an error.
    fault: Option<String>,
    wide: WideCharacters,
}

/// What libyaml allocates for an emitter's output.
const BUFFER_BYTES: usize = 48 << 10;

trace_fields!(Emitter {}, outside_bytes = |_| BUFFER_BYTES);

impl Drop for Emitter {
    fn drop(&mut self) {
        // SAFETY: `new` initialised the one and leaked the other.
        unsafe {
            yaml::yaml_emitter_delete(&mut *self.state);
            drop(Box::from_raw(self.output));
        }
    }
}

type Output = R<Option<Str>>;

unsafe fn collect(output: *mut c_void, bytes: *mut u8, len: u64) -> i32 {
    // SAFETY: libyaml passes its buffer, and the pointer that `new` gave it.
    unsafe { (*output.cast::<Vec<u8>>()).extend_from_slice(std::slice::from_raw_parts(bytes, len as usize)) };
    1
}

#[ruby("Primitive::Yaml.emitter", library = "psych")]
fn new(_: Value) -> Gc<Emitter> {
    let (mut state, output) = (Box::<yaml::yaml_emitter_t>::new_uninit(), Box::into_raw(Box::<Vec<u8>>::default()));
    // SAFETY: initialising fills the box.
    let state = unsafe {
        let _always_ok = yaml::yaml_emitter_initialize(state.as_mut_ptr());
        yaml::yaml_emitter_set_unicode(state.as_mut_ptr(), true);
        yaml::yaml_emitter_set_output(state.as_mut_ptr(), collect, output.cast());
        state.assume_init()
    };
    Gc::new(tancho_vm::class::OBJECT, Emitter { state, output, fault: None, wide: WideCharacters::default() })
}

/// `initialize` fills the event with copies of its strings, and fails if they are not UTF-8.
fn emit(emitter: Gc<Emitter>, initialize: impl FnOnce(*mut yaml::yaml_event_t) -> bool) -> Output {
    let (emitter, mut event) = (emitter.edit(), MaybeUninit::uninit());
    if emitter.fault.is_none() {
        if !initialize(event.as_mut_ptr()) {
            bail!(RUNTIME_ERROR, "invalid UTF-8 in YAML event");
        }
        // SAFETY: the event is filled, and the emitter takes it over. The problem is a static string.
        unsafe {
            if yaml::yaml_emitter_emit(&mut *emitter.state, event.as_mut_ptr()).fail {
                emitter.fault =
                    Some(String::from_utf8_lossy(c_bytes(emitter.state.problem).unwrap_or_default()).into());
            }
        }
    }
    if let Some(fault) = &emitter.fault {
        bail!(RUNTIME_ERROR, "{fault}");
    }
    // SAFETY: libyaml uses the output only during a call.
    let ready = std::mem::take(unsafe { &mut *emitter.output });
    let ready = emitter.wide.escape(ready);
    Ok((!ready.is_empty()).then(|| Str::new(&ready, Encoding::UTF_8)))
}

fn utf8(value: Value) -> R<Str> {
    let text: Str = value.cast().ok_or_else(|| value.wrong_type("String"))?;
    if text.is_ascii() || text.encoding() == Encoding::UTF_8 {
        return Ok(text);
    }
    send(primitive!(Yaml), id!("exported"), &[value])?.to_str()
}

fn c_string(value: Value) -> R<CString> {
    CString::new(utf8(value)?.bytes()).map_err(|_| error!(ARGUMENT_ERROR, "string contains null byte"))
}

/// An anchor or a tag, which may be nil.
struct Label(Option<CString>);

impl tancho_vm::builtin::FromValue for Label {
    fn from_value(value: Value) -> R<Label> {
        value.non_nil().map(c_string).transpose().map(Label)
    }
}

impl Label {
    fn as_ptr(&self) -> *const u8 {
        self.0.as_ref().map_or(ptr::null(), |text| text.as_ptr().cast())
    }
}

/// The style of this number, or the first.
fn pick<T: Copy>(styles: &[T], number: i64) -> T {
    *styles.get(number as usize).unwrap_or(&styles[0])
}

#[ruby("Primitive::Yaml.start_stream", library = "psych")]
fn start_stream(_: Value, emitter: Gc<Emitter>, encoding: i64, indent: i64, width: i64, canonical: bool) -> Output {
    let state = &raw mut *emitter.edit().state;
    // SAFETY: the emitter is initialised, and the event is there to be filled.
    emit(emitter, |event| unsafe {
        yaml::yaml_emitter_set_indent(state, indent as i32);
        yaml::yaml_emitter_set_width(state, width as i32);
        yaml::yaml_emitter_set_canonical(state, canonical);
        yaml::yaml_stream_start_event_initialize(event, encoding_numbered(encoding)).ok
    })
}

/// `tags` has handles and prefixes in turn.
#[ruby("Primitive::Yaml.start_document", library = "psych")]
fn start_document(_: Value, emitter: Gc<Emitter>, version: Array, tags: Array, implicit: bool) -> Output {
    let tags = tags.iter().map(c_string).collect::<R<Vec<_>>>()?;
    // SAFETY: both are C structs, for which zero is a valid value.
    let (mut numbers, blank): (yaml::yaml_version_directive_t, yaml::yaml_tag_directive_t) =
        unsafe { std::mem::zeroed() };
    let mut directives = vec![blank; tags.len() / 2];
    for (directive, pair) in directives.iter_mut().zip(tags.chunks_exact(2)) {
        (directive.handle, directive.prefix) = (pair[0].as_ptr().cast_mut().cast(), pair[1].as_ptr().cast_mut().cast());
    }
    if !version.is_empty() {
        (numbers.major, numbers.minor) = (version.at(0).to_i64()? as i32, version.at(1).to_i64()? as i32);
    }
    let (numbers, directives) =
        (if version.is_empty() { ptr::null_mut() } else { &raw mut numbers }, directives.as_mut_ptr_range());
    // SAFETY: the directives and their strings outlive the call.
    emit(emitter, |event| unsafe {
        yaml::yaml_document_start_event_initialize(event, numbers, directives.start, directives.end, implicit).ok
    })
}

#[ruby("Primitive::Yaml.scalar", library = "psych")]
#[expect(clippy::too_many_arguments, reason = "they are those of Psych::Handler#scalar")]
fn scalar(
    _: Value,
    emitter: Gc<Emitter>,
    text: Value,
    anchor: Label,
    tag: Label,
    plain: bool,
    quoted: bool,
    style: i64,
) -> Output {
    use yaml::yaml_scalar_style_t::*;
    let styles = [
        YAML_ANY_SCALAR_STYLE,
        YAML_PLAIN_SCALAR_STYLE,
        YAML_SINGLE_QUOTED_SCALAR_STYLE,
        YAML_DOUBLE_QUOTED_SCALAR_STYLE,
        YAML_LITERAL_SCALAR_STYLE,
        YAML_FOLDED_SCALAR_STYLE,
    ];
    let text = utf8(text)?.bytes();
    let padded = emitter.edit().wide.pad_scalar(text);
    let (text, style) =
        padded.as_deref().map_or((text, pick(&styles, style)), |padded| (padded, YAML_DOUBLE_QUOTED_SCALAR_STYLE));
    let len = i32::try_from(text.len()).map_err(|_| error!(RANGE_ERROR, "scalar too long"))?;
    // SAFETY: the strings outlive the call.
    emit(emitter, |event| unsafe {
        yaml::yaml_scalar_event_initialize(
            event,
            anchor.as_ptr(),
            tag.as_ptr(),
            text.as_ptr(),
            len,
            plain,
            quoted,
            style,
        )
        .ok
    })
}

#[ruby("Primitive::Yaml.start_sequence", library = "psych")]
fn start_sequence(_: Value, emitter: Gc<Emitter>, anchor: Label, tag: Label, implicit: bool, style: i64) -> Output {
    let style =
        pick(&[yaml::YAML_ANY_SEQUENCE_STYLE, yaml::YAML_BLOCK_SEQUENCE_STYLE, yaml::YAML_FLOW_SEQUENCE_STYLE], style);
    emitter.edit().wide.open(false);
    // SAFETY: the strings outlive the call.
    emit(emitter, |event| unsafe {
        yaml::yaml_sequence_start_event_initialize(event, anchor.as_ptr(), tag.as_ptr(), implicit, style).ok
    })
}

#[ruby("Primitive::Yaml.start_mapping", library = "psych")]
fn start_mapping(_: Value, emitter: Gc<Emitter>, anchor: Label, tag: Label, implicit: bool, style: i64) -> Output {
    let style =
        pick(&[yaml::YAML_ANY_MAPPING_STYLE, yaml::YAML_BLOCK_MAPPING_STYLE, yaml::YAML_FLOW_MAPPING_STYLE], style);
    emitter.edit().wide.open(true);
    // SAFETY: the strings outlive the call.
    emit(emitter, |event| unsafe {
        yaml::yaml_mapping_start_event_initialize(event, anchor.as_ptr(), tag.as_ptr(), implicit, style).ok
    })
}

#[ruby("Primitive::Yaml.reference", library = "psych")]
fn alias(_: Value, emitter: Gc<Emitter>, anchor: Value) -> Output {
    let anchor = c_string(anchor)?;
    emitter.edit().wide.next_node_is_key();
    // SAFETY: the string outlives the call.
    emit(emitter, |event| unsafe { yaml::yaml_alias_event_initialize(event, anchor.as_ptr().cast()).ok })
}

#[ruby("Primitive::Yaml.end_document", library = "psych")]
fn end_document(_: Value, emitter: Gc<Emitter>, implicit: bool) -> Output {
    // SAFETY: the event is there to be filled.
    emit(emitter, |event| unsafe { yaml::yaml_document_end_event_initialize(event, implicit).ok })
}

#[ruby("Primitive::Yaml.end_sequence", library = "psych")]
fn end_sequence(_: Value, emitter: Gc<Emitter>) -> Output {
    emitter.edit().wide.close();
    // SAFETY: the event is there to be filled.
    emit(emitter, |event| unsafe { yaml::yaml_sequence_end_event_initialize(event).ok })
}

#[ruby("Primitive::Yaml.end_mapping", library = "psych")]
fn end_mapping(_: Value, emitter: Gc<Emitter>) -> Output {
    emitter.edit().wide.close();
    // SAFETY: the event is there to be filled.
    emit(emitter, |event| unsafe { yaml::yaml_mapping_end_event_initialize(event).ok })
}

#[ruby("Primitive::Yaml.end_stream", library = "psych")]
fn end_stream(_: Value, emitter: Gc<Emitter>) -> Output {
    // SAFETY: the event is there to be filled.
    emit(emitter, |event| unsafe { yaml::yaml_stream_end_event_initialize(event).ok })
}
