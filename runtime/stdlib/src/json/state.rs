//! The generator's options, and `JSON::State`, which holds them.

use super::DEFAULT_MAX_NESTING;
use tancho_vm::class::{self, Allocator};
use tancho_vm::{Gc, Hash, Id, Module, Proc, R, Str, Value, id, ruby, trace_fields};

#[derive(Clone, Copy, Default)]
pub struct State {
    pub indent: Option<Str>,
    pub space: Option<Str>,
    pub space_before: Option<Str>,
    pub object_nl: Option<Str>,
    pub array_nl: Option<Str>,
    pub as_json: Option<Proc>,
    /// Zero for no limit.
    pub max_nesting: i64,
    pub depth: i64,
    pub buffer_initial_length: i64,
    pub allow_nan: bool,
    pub ascii_only: bool,
    pub script_safe: bool,
    pub strict: bool,
    pub allow_duplicate_key: Option<bool>,
}

trace_fields!(State { indent, space, space_before, object_nl, array_nl, as_json });

fn layout(text: Value) -> R<Option<Str>> {
    match text.cast::<Str>() {
        None if text.is_truthy() => Err(text.wrong_type("String")),
        text => Ok(text.filter(|text| !text.is_empty()).map(Str::frozen_copy)),
    }
}

fn count(number: Value) -> R<i64> {
    if number.is_truthy() { number.to_i64() } else { Ok(0) }
}

impl State {
    pub fn new() -> State {
        State { max_nesting: DEFAULT_MAX_NESTING as i64, buffer_initial_length: 1024, ..State::default() }
    }

    /// `options` is a Hash, or nil.
    pub fn configured(mut self, options: Value) -> R<State> {
        if options.is_truthy() {
            for (name, value) in options.cast::<Hash>().ok_or_else(|| options.wrong_type("Hash"))?.iter() {
                name.as_symbol().map(|name| self.set(name, value)).transpose()?;
            }
        }
        Ok(self)
    }

    fn set(&mut self, name: Id, value: Value) -> R<()> {
        let on = value.is_truthy();
        match &*name.bytes() {
            b"indent" => self.indent = layout(value)?,
            b"space" => self.space = layout(value)?,
            b"space_before" => self.space_before = layout(value)?,
            b"object_nl" => self.object_nl = layout(value)?,
            b"array_nl" => self.array_nl = layout(value)?,
            b"as_json" => self.as_json = on.then(|| value.convert("Proc", id!("to_proc"))).transpose()?,
            b"max_nesting" => self.max_nesting = count(value)?,
            b"depth" => self.depth = count(value)?,
            b"buffer_initial_length" if on => {
                let length = value.as_fixnum().ok_or_else(|| value.wrong_type("Integer"))?;
                self.buffer_initial_length = if length > 0 { length } else { self.buffer_initial_length };
            }
            b"allow_nan" => self.allow_nan = on,
            b"ascii_only" => self.ascii_only = on,
            b"script_safe" | b"escape_slash" => self.script_safe = on,
            b"strict" => self.strict = on,
            b"allow_duplicate_key" => self.allow_duplicate_key = Some(on),
            _ => {}
        }
        Ok(())
    }

    pub fn into_object(self) -> Gc<State> {
        Gc::new(class::expect("JSON::Ext::Generator::State"), self)
    }
}

#[ruby("Primitive::Json.adopt_state", library = "json/generator")]
fn adopt_state(_: Value, class: Module) {
    class.set_allocator(Allocator::Custom(|class| Ok(Gc::new(class, State::new()).value())));
}

#[ruby("JSON::Ext::Generator::State#_configure", private, library = "json/generator")]
fn configure(this: Gc<State>, options: Value) -> R<Gc<State>> {
    this.value().check_frozen()?;
    let state = this.configured(options)?;
    *this.edit() = state;
    Ok(this)
}

#[ruby("JSON::Ext::Generator::State#initialize_copy", library = "json/generator")]
fn initialize_copy(this: Gc<State>, source: Gc<State>) -> R<Gc<State>> {
    this.value().check_frozen()?;
    *this.edit() = *source;
    Ok(this)
}

#[ruby("Primitive::Json.setting", library = "json/generator")]
fn setting(_: Value, state: Gc<State>, name: Id) -> Value {
    let text = |text: Option<Str>| text.map_or_else(|| Str::utf8("").value().freeze(), Str::value);
    match &*name.bytes() {
        b"indent" => text(state.indent),
        b"space" => text(state.space),
        b"space_before" => text(state.space_before),
        b"object_nl" => text(state.object_nl),
        b"array_nl" => text(state.array_nl),
        b"as_json" => state.as_json.map_or(Value::FALSE, Value::from),
        b"max_nesting" => state.max_nesting.into(),
        b"depth" => state.depth.into(),
        b"buffer_initial_length" => state.buffer_initial_length.into(),
        b"allow_nan" => state.allow_nan.into(),
        b"ascii_only" => state.ascii_only.into(),
        b"script_safe" => state.script_safe.into(),
        b"strict" => state.strict.into(),
        _ => state.allow_duplicate_key.into(),
    }
}
