//! The parser's options, and `JSON::Ext::ParserConfig`, which holds them.

use super::DEFAULT_MAX_NESTING;
use tancho_vm::class::Allocator;
use tancho_vm::{Array, Gc, Hash, Module, R, Value, id, primitive, ruby, send, trace_fields};

#[derive(Clone, Copy, Default)]
pub struct Options {
    pub max_nesting: usize,
    pub allow_nan: bool,
    pub allow_trailing_comma: bool,
    pub allow_control_characters: bool,
    pub allow_duplicate_key: Option<bool>,
    pub symbolize_names: bool,
    pub freeze: bool,
    pub on_load: Option<Value>,
    /// The receiver and the name of the method that makes a decimal from its text.
    pub decimal_maker: Option<Array>,
}

trace_fields!(Options { on_load, decimal_maker });

impl Options {
    /// `given` is a Hash, or nil.
    pub fn read(given: Value) -> R<Options> {
        let mut options = Options { max_nesting: DEFAULT_MAX_NESTING, ..Options::default() };
        let Some(given) = given.non_nil() else { return Ok(options) };
        for (key, value) in given.cast::<Hash>().ok_or_else(|| given.wrong_type("Hash"))?.iter() {
            let (Some(name), on) = (key.as_symbol(), value.is_truthy()) else { continue };
            match &*name.bytes() {
                b"max_nesting" => {
                    let limit = if on { value.to_i64()? } else { 0 };
                    options.max_nesting = if limit == 0 { usize::MAX } else { limit.max(0) as usize };
                }
                b"allow_nan" => options.allow_nan = on,
                b"allow_trailing_comma" => options.allow_trailing_comma = on,
                b"allow_control_characters" => options.allow_control_characters = on,
                b"allow_duplicate_key" => options.allow_duplicate_key = Some(on),
                b"symbolize_names" => options.symbolize_names = on,
                b"freeze" => options.freeze = on,
                b"on_load" => options.on_load = on.then_some(value),
                b"decimal_class" if on => {
                    options.decimal_maker = send(primitive!(Json), id!("decimal_maker"), &[value])?.cast();
                }
                _ => {}
            }
        }
        Ok(options)
    }
}

#[ruby("Primitive::Json.adopt_config", library = "json/parser")]
fn adopt_config(_: Value, class: Module) {
    class.set_allocator(Allocator::Custom(|class| Ok(Gc::new(class, Options::read(Value::NIL)?).value())));
}

#[ruby("JSON::Ext::ParserConfig#initialize", library = "json/parser")]
fn initialize(this: Gc<Options>, given: Value) -> R<()> {
    this.value().check_frozen()?;
    let options = Options::read(given)?;
    *this.edit() = options;
    Ok(())
}
