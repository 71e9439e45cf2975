//! From Ruby objects to JSON text.

use super::{DEFAULT_MAX_NESTING, nesting_limit, plain_len, raise};
use std::io::Write;
use tancho_vm::call::responds_to;
use tancho_vm::{Array, CodeRange, Encoding, Hash, R, Str, Throw, Value, class, id, interrupt, primitive, ruby, send};

const OUR_TO_JSON: &str = "JSON::Ext::Generator::GeneratorMethods::Object#to_json";

#[derive(Default)]
struct Generator<'a> {
    out: Vec<u8>,
    /// The `JSON::State`, which is made only if some `to_json` needs one.
    state: Option<Value>,
    indent: &'a [u8],
    space: &'a [u8],
    space_before: &'a [u8],
    object_nl: &'a [u8],
    array_nl: &'a [u8],
    max_nesting: usize,
    allow_nan: bool,
    ascii_only: bool,
    script_safe: bool,
    strict: bool,
    allow_duplicate_key: Value,
    as_json: Option<Value>,
    depth: usize,
}

/// `state` is a `JSON::State`, or nil for the defaults.
#[ruby("Primitive::Json.generate", library = "json")]
fn generate(_: Value, object: Value, state: Value) -> R<Str> {
    let mut generator = Generator::new(state.non_nil())?;
    generator.value(object, true)?;
    Ok(Str::new(&generator.out, Encoding::UTF_8))
}

#[ruby(
    "JSON::Ext::Generator::GeneratorMethods::Object#to_json",
    "JSON::Ext::Generator::GeneratorMethods::Hash#to_json",
    "JSON::Ext::Generator::GeneratorMethods::Array#to_json",
    "JSON::Ext::Generator::GeneratorMethods::String#to_json",
    "JSON::Ext::Generator::GeneratorMethods::Integer#to_json",
    "JSON::Ext::Generator::GeneratorMethods::Float#to_json",
    "JSON::Ext::Generator::GeneratorMethods::TrueClass#to_json",
    "JSON::Ext::Generator::GeneratorMethods::FalseClass#to_json",
    "JSON::Ext::Generator::GeneratorMethods::NilClass#to_json",
    library = "json"
)]
fn to_json(this: Value, options: Option<Value>) -> R<Str> {
    let state = options.and_then(Value::non_nil).map(|options| send(primitive!(Json), id!("state"), &[options]));
    let mut generator = Generator::new(state.transpose()?)?;
    generator.by_kind(this)?;
    Ok(Str::new(&generator.out, Encoding::UTF_8))
}

fn refuse(object: Value, message: String) -> Throw {
    raise(id!("generate"), &[message.into(), object])
}

impl Generator<'_> {
    fn new(state: Option<Value>) -> R<Self> {
        let defaults =
            Generator { out: Vec::with_capacity(1024), max_nesting: DEFAULT_MAX_NESTING, ..Generator::default() };
        let Some(state) = state else { return Ok(defaults) };
        let text = |name| state.ivar(name).cast().map_or(&[][..], Str::bytes);
        Ok(Generator {
            state: Some(state),
            indent: text(id!("%indent")),
            space: text(id!("%space")),
            space_before: text(id!("%space_before")),
            object_nl: text(id!("%object_nl")),
            array_nl: text(id!("%array_nl")),
            max_nesting: state.find_ivar(id!("%max_nesting")).map_or(Ok(DEFAULT_MAX_NESTING), nesting_limit)?,
            allow_nan: state.ivar(id!("%allow_nan")).is_truthy(),
            ascii_only: state.ivar(id!("%ascii_only")).is_truthy(),
            script_safe: state.ivar(id!("%script_safe")).is_truthy(),
            strict: state.ivar(id!("%strict")).is_truthy(),
            allow_duplicate_key: state.ivar(id!("%allow_duplicate_key")),
            as_json: Some(state.ivar(id!("%as_json"))).filter(|callback| callback.is_truthy()),
            depth: state.ivar(id!("%depth")).as_fixnum().unwrap_or(0).max(0) as usize,
            ..defaults
        })
    }

    #[inline]
    fn put(&mut self, bytes: &[u8]) {
        if !bytes.is_empty() {
            self.out.extend_from_slice(bytes);
        }
    }

    /// `may_convert` is false for what `as_json` has returned.
    fn value(&mut self, value: Value, may_convert: bool) -> R<()> {
        let converter = self.as_json.filter(|_| self.strict && may_convert);
        let is_native = match value.class_id() {
            class::STRING => converter.is_none() || value.cast().is_some_and(is_utf8),
            class::FLOAT => converter.is_none() || self.allow_nan || value.as_float().is_some_and(f64::is_finite),
            class::HASH | class::ARRAY | class::INTEGER | class::NIL_CLASS | class::TRUE_CLASS | class::FALSE_CLASS => {
                true
            }
            class::SYMBOL => self.strict,
            _ => false,
        };
        if is_native {
            return self.by_kind(value);
        } else if !self.strict {
            return self.custom(value);
        } else if class::find("JSON::Fragment").is_some_and(|fragment| value.is_a(fragment)) {
            self.put(send(value, id!("json"), &[])?.to_str()?.bytes());
            return Ok(());
        }
        match converter {
            Some(converter) => self.value(send(converter, id!("call"), &[value, Value::FALSE])?, false),
            None => Err(refuse(value, format!("{} not allowed in JSON", value.class()))),
        }
    }

    fn custom(&mut self, object: Value) -> R<()> {
        let method = object.class_id().find_method(id!("to_json"));
        if method.is_some_and(|method| method.builtin_name() == Some(OUR_TO_JSON))
            || !responds_to(object, id!("to_json"), false)?
        {
            return self.by_kind(object);
        }
        let state = self.state.map_or_else(|| send(primitive!(Json), id!("state"), &[Value::NIL]), Ok)?;
        self.state = Some(state);
        let outer_depth = state.ivar(id!("%depth"));
        state.init_ivar(id!("%depth"), self.depth.into());
        let text = send(object, id!("to_json"), &[state]);
        state.init_ivar(id!("%depth"), outer_depth);
        let text = text?;
        self.put(text.cast::<Str>().ok_or_else(|| text.wrong_type("String"))?.bytes());
        Ok(())
    }

    /// Writes an object as the core class it is of, or else as its `to_s`.
    fn by_kind(&mut self, value: Value) -> R<()> {
        match value {
            Value::NIL => self.put(b"null"),
            Value::TRUE => self.put(b"true"),
            Value::FALSE => self.put(b"false"),
            _ if let Some(text) = value.cast() => self.string(text)?,
            _ if let Some(int) = value.as_fixnum() => self.put(itoa::Buffer::new().format(int).as_bytes()),
            _ if let Some(hash) = value.cast::<Hash>() => hash.iterating(|| self.object(hash))?,
            _ if let Some(array) = value.cast() => self.array(array)?,
            _ if let Some(float) = value.as_float() => self.float(float)?,
            _ if value.is_integer() => self.put(value.to_s()?.bytes()),
            _ => self.string(value.to_s()?)?,
        }
        Ok(())
    }

    /// Whether there are any members to write.
    fn open(&mut self, brackets: &[u8; 2], is_empty: bool) -> R<bool> {
        if self.depth >= self.max_nesting {
            let message = format!(
                "nesting of {} is too deep. Did you try to serialize objects with circular references?",
                self.depth
            );
            return Err(raise(id!("nesting"), &[message.into()]));
        }
        interrupt::check_stack()?;
        self.out.push(brackets[0]);
        if is_empty {
            self.out.push(brackets[1])
        } else {
            self.depth += 1
        }
        Ok(!is_empty)
    }

    #[inline]
    fn new_line(&mut self, line_break: &[u8]) {
        self.put(line_break);
        if !self.indent.is_empty() {
            (0..self.depth).for_each(|_| self.put(self.indent));
        }
    }

    fn close(&mut self, bracket: u8, line_break: &[u8]) {
        self.depth -= 1;
        if !line_break.is_empty() {
            self.new_line(line_break);
        }
        self.out.push(bracket);
    }

    fn array(&mut self, array: Array) -> R<()> {
        if self.open(b"[]", array.is_empty())? {
            for (index, item) in array.iter().enumerate() {
                self.out.extend((index > 0).then_some(b','));
                self.new_line(self.array_nl);
                self.value(item, true)?;
            }
            self.close(b']', self.array_nl);
        }
        Ok(())
    }

    fn object(&mut self, hash: Hash) -> R<()> {
        if !self.open(b"{}", hash.is_empty())? {
            return Ok(());
        }
        let (mut first_kind, mut checks_keys) = (None, self.allow_duplicate_key != Value::TRUE);
        for (key, value) in hash.iter() {
            self.out.extend(first_kind.map(|_| b','));
            if *first_kind.get_or_insert(key.class_id()) != key.class_id() && std::mem::take(&mut checks_keys) {
                send(primitive!(Json), id!("check_keys"), &[hash.value(), self.allow_duplicate_key])?;
            }
            self.new_line(self.object_nl);
            self.key(key, true)?;
            self.put(self.space_before);
            self.out.push(b':');
            self.put(self.space);
            self.value(value, true)?;
        }
        self.close(b'}', self.object_nl);
        Ok(())
    }

    fn key(&mut self, key: Value, may_convert: bool) -> R<()> {
        match (key.as_symbol(), self.as_json.filter(|_| may_convert)) {
            (Some(name), _) if name.bytes().is_ascii() => self.quote(&name.bytes()),
            _ if key.is_symbol() || key.is::<Str>() || !self.strict => self.string(key.to_s()?)?,
            (_, Some(converter)) => self.key(send(converter, id!("call"), &[key, Value::TRUE])?, false)?,
            _ => return Err(refuse(key, format!("{} not allowed as object key in JSON", key.class()))),
        }
        Ok(())
    }

    fn float(&mut self, float: f64) -> R<()> {
        let magnitude = float.abs();
        if !float.is_finite() {
            let name = Value::from(float).to_s()?;
            if !self.allow_nan {
                return Err(refuse(float.into(), format!("{name} not allowed in JSON")));
            }
            self.put(name.bytes());
        } else if (1e-4..1e15).contains(&magnitude) || float == 0.0 {
            self.put(ryu::Buffer::new().format_finite(float).as_bytes());
        } else if (1e-9..1e-4).contains(&magnitude) && format!("{magnitude}").len() < 19
            || magnitude > 1.0 && float.fract() != 0.0
        {
            // Writing to a Vec cannot fail.
            let _ = write!(self.out, "{float}");
        } else {
            let scientific = format!("{float:e}");
            self.put(if magnitude > 1.0 { scientific.replace('e', "e+") } else { scientific }.as_bytes());
        }
        Ok(())
    }

    #[inline]
    fn string(&mut self, text: Str) -> R<()> {
        let text = if is_utf8(text) { text } else { send(primitive!(Json), id!("utf8"), &[text.value()])?.to_str()? };
        self.quote(text.bytes());
        Ok(())
    }

    fn quote(&mut self, mut bytes: &[u8]) {
        self.out.reserve(bytes.len() + 2);
        self.out.push(b'"');
        if self.ascii_only || self.script_safe {
            String::from_utf8_lossy(bytes).chars().for_each(|character| self.cautious_character(character));
        } else {
            while let (plain, [special, rest @ ..]) = bytes.split_at(plain_len(bytes)) {
                self.put(plain);
                self.escape((*special).into());
                bytes = rest;
            }
            self.put(bytes);
        }
        self.out.push(b'"');
    }

    fn cautious_character(&mut self, character: char) {
        let needs_escape = match character {
            ..' ' | '"' | '\\' => true,
            '/' => self.script_safe,
            '\u{2028}' | '\u{2029}' => true,
            _ => self.ascii_only && !character.is_ascii(),
        };
        if needs_escape {
            character.encode_utf16(&mut [0; 2]).iter().for_each(|&unit| self.escape(unit));
        } else {
            self.put(character.encode_utf8(&mut [0; 4]).as_bytes());
        }
    }

    fn escape(&mut self, unit: u16) {
        match b"\"\\/\x08\x0c\n\r\t".iter().position(|&byte| u16::from(byte) == unit) {
            Some(index) => self.out.extend([b'\\', b"\"\\/bfnrt"[index]]),
            None => {
                self.put(br"\u");
                self.out.extend([12, 8, 4, 0].map(|shift| b"0123456789abcdef"[usize::from(unit >> shift & 15)]));
            }
        }
    }
}

#[inline]
fn is_utf8(text: Str) -> bool {
    match text.code_range() {
        CodeRange::Ascii => true,
        CodeRange::Valid => text.encoding() == Encoding::UTF_8,
        CodeRange::Broken => false,
    }
}
