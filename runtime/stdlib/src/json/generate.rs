//! From Ruby objects to JSON text.

use super::state::State;
use super::{float, plain_len, raise};
use crate::specials::Specials;
use tancho_vm::call::responds_to;
use tancho_vm::{
    Array, CodeRange, Encoding, Gc, Hash, R, Str, Throw, Value, class, id, interrupt, primitive, ruby, send,
};

const MALFORMED: &str = "source sequence is illegal/malformed utf-8";

struct Generator {
    out: Vec<u8>,
    state: State,
    /// A copy of the state, made only if some `to_json` needs one.
    lent: Option<Gc<State>>,
}

fn generate(state: State, object: Value, io: Value) -> R {
    let mut generator = Generator::new(state);
    generator.value(object, true)?;
    let text = generator.finish()?.value();
    if io.is_truthy() { send(io, id!("write"), &[text]).map(|_| io) } else { Ok(text) }
}

#[ruby("JSON::Ext::Generator::State.generate", library = "json/generator")]
fn generate_once(_: Value, object: Value, options: Value, io: Value) -> R {
    generate(State::new().configured(options)?, object, io)
}

#[ruby("JSON::Ext::Generator::State#generate", library = "json/generator")]
fn generate_as_configured(this: Gc<State>, object: Value, io: Option<Value>) -> R {
    generate(*this, object, io.into())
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
    library = "json/generator",
    intrinsic = ObjectOp::ToJson
)]
fn to_json(this: Value, options: Option<Value>) -> R<Str> {
    let mut generator = Generator::new(match options {
        Some(state) if let Some(state) = state.cast::<Gc<State>>() => *state,
        Some(options) if options.is::<Hash>() => State::new().configured(options)?,
        _ => State::new(),
    });
    generator.by_kind(this)?;
    generator.finish()
}

fn refuse(object: Value, message: String) -> Throw {
    raise(id!("generate"), &[message.into(), object])
}

fn not_a_key(key: Value) -> Throw {
    refuse(key, format!("{} not allowed as object key in JSON", key.class()))
}

fn converted_by_to_s(object: Value) -> R<Str> {
    let text = send(object, id!("to_s"), &[])?;
    text.cast().ok_or_else(|| object.bad_conversion("String", id!("to_s"), text))
}

impl Generator {
    fn new(state: State) -> Generator {
        Generator { out: Vec::with_capacity(1024), state, lent: None }
    }

    fn finish(self) -> R<Str> {
        Str::check_len(self.out.len()).map(|()| Str::new(&self.out, Encoding::UTF_8))
    }

    /// What `as_json` makes of an object that JSON has no form for, if the state is strict.
    fn converted(&self, object: Value, is_key: bool) -> R<Option<Value>> {
        let converter = self.state.as_json.filter(|_| self.state.strict);
        converter.map(|converter| converter.call(&[object, is_key.into()])).transpose()
    }

    #[inline]
    fn lay_out(&mut self, text: Option<Str>) {
        if let Some(text) = text {
            self.out.extend_from_slice(text.bytes());
        }
    }

    #[inline]
    fn put(&mut self, bytes: &[u8]) {
        if !bytes.is_empty() {
            self.out.extend_from_slice(bytes);
        }
    }

    /// `may_convert` is false for what `as_json` has returned.
    #[inline(always)]
    fn value(&mut self, value: Value, may_convert: bool) -> R<()> {
        let Some(int) = value.as_fixnum() else { return self.by_class(value, may_convert) };
        self.integer(int);
        Ok(())
    }

    #[inline]
    fn integer(&mut self, int: i64) {
        self.out.extend_from_slice(itoa::Buffer::new().format(int).as_bytes());
    }

    fn by_class(&mut self, value: Value, may_convert: bool) -> R<()> {
        match value.class_id() {
            class::STRING if !may_convert && !value.cast().is_some_and(is_utf8) => Err(refuse(value, MALFORMED.into())),
            class::STRING | class::INTEGER | class::FLOAT | class::HASH | class::ARRAY => self.by_kind(value),
            class::NIL_CLASS | class::TRUE_CLASS | class::FALSE_CLASS => self.by_kind(value),
            _ if !self.state.strict => self.custom(value),
            class::SYMBOL => self.by_kind(value),
            _ if class::find("JSON::Fragment") == Some(value.class()) => self.verbatim(send(value, id!("json"), &[])?),
            _ if may_convert && let Some(converted) = self.converted(value, false)? => self.value(converted, false),
            _ => Err(refuse(value, format!("{} not allowed in JSON", value.class()))),
        }
    }

    fn verbatim(&mut self, text: Value) -> R<()> {
        self.put(text.cast::<Str>().ok_or_else(|| text.wrong_type("String"))?.bytes());
        Ok(())
    }

    fn custom(&mut self, object: Value) -> R<()> {
        let method = object.class_id().find_method(id!("to_json"));
        if method.is_some_and(|method| method.performs(tancho_vm::intrinsic::ObjectOp::ToJson)) {
            return self.by_kind(object);
        } else if !responds_to(object, id!("to_json"), false)? {
            return self.described(object);
        }
        let (lent, depth) = (*self.lent.get_or_insert_with(|| self.state.into_object()), self.state.depth);
        lent.edit().depth = depth;
        let text = send(object, id!("to_json"), &[lent.value()])?;
        self.state = State { depth, ..*lent };
        self.verbatim(text)
    }

    fn described(&mut self, object: Value) -> R<()> {
        let text = send(object, id!("to_s"), &[])?;
        self.string(text.cast().ok_or_else(|| text.wrong_type("String"))?, false)
    }

    /// Writes an object as the core class it is of, or else as its `to_s`.
    fn by_kind(&mut self, value: Value) -> R<()> {
        match value {
            Value::NIL => self.put(b"null"),
            Value::TRUE => self.put(b"true"),
            Value::FALSE => self.put(b"false"),
            _ if let Some(text) = value.cast() => self.string(text, false)?,
            _ if let Some(int) = value.as_fixnum() => self.integer(int),
            _ if let Some(hash) = value.cast::<Hash>() => hash.iterating(|| self.object(hash))?,
            _ if let Some(array) = value.cast() => self.array(array)?,
            _ if let Some(float) = value.as_float() => self.float(value, float)?,
            _ if value.is_integer() => self.verbatim(send(value, id!("to_s"), &[])?)?,
            _ => self.described(value)?,
        }
        Ok(())
    }

    fn descend(&mut self) -> R<()> {
        let State { depth, max_nesting, .. } = self.state;
        if depth >= max_nesting && max_nesting != 0 {
            let message =
                format!("nesting of {depth} is too deep. Did you try to serialize objects with circular references?");
            return Err(raise(id!("nesting"), &[message.into()]));
        }
        self.state.depth = depth.saturating_add(1);
        interrupt::check_stack()
    }

    #[inline(always)]
    fn new_line(&mut self, line_break: Option<Str>) -> R<()> {
        self.lay_out(line_break);
        if let Some(indent) = self.state.indent {
            Str::check_len(
                self.out.len().saturating_add(indent.len().saturating_mul(self.state.depth.max(0) as usize)),
            )?;
            (0..self.state.depth).for_each(|_| self.put(indent.bytes()));
        }
        Ok(())
    }

    fn close(&mut self, bracket: u8, line_break: Option<Str>) -> R<()> {
        self.state.depth -= 1;
        if line_break.is_some() {
            self.new_line(line_break)?;
        }
        self.out.push(bracket);
        Ok(())
    }

    fn array(&mut self, array: Array) -> R<()> {
        self.descend()?;
        self.out.push(b'[');
        for (index, item) in array.iter().enumerate() {
            if index > 0 {
                self.out.push(b',');
            }
            self.new_line(self.state.array_nl)?;
            self.value(item, true)?;
        }
        self.close(b']', self.state.array_nl.filter(|_| !array.is_empty()))
    }

    fn object(&mut self, hash: Hash) -> R<()> {
        self.descend()?;
        self.out.push(b'{');
        let (mut first_kind, mut checks_keys) = (None, self.state.allow_duplicate_key != Some(true));
        for (key, value) in hash.iter() {
            if first_kind.is_some() {
                self.out.push(b',');
            }
            let (kind, is_name) = (key.class_id(), key.is_symbol() || key.is::<Str>());
            if *first_kind.get_or_insert(kind) != kind && is_name && std::mem::take(&mut checks_keys) {
                send(
                    primitive!(Json),
                    id!("check_keys"),
                    &[hash.value(), self.state.allow_duplicate_key.is_some().into()],
                )?;
            }
            self.new_line(self.state.object_nl)?;
            self.key(key, true)?;
            self.lay_out(self.state.space_before);
            self.out.push(b':');
            self.lay_out(self.state.space);
            self.value(value, true)?;
        }
        self.close(b'}', self.state.object_nl.filter(|_| !hash.is_empty()))
    }

    fn key(&mut self, key: Value, may_convert: bool) -> R<()> {
        match (key.as_symbol(), key.cast::<Str>()) {
            (Some(name), _) if name.bytes().is_ascii() => self.quote(&name.bytes()),
            (Some(name), _) => self.string(name.into(), true)?,
            (_, Some(text)) if key.class_id() == class::STRING => self.string(text, true)?,
            _ if key.is::<Str>() || !self.state.strict => match converted_by_to_s(key)? {
                text if text.value().class_id() == class::STRING => self.string(text, true)?,
                text => self.value(text.value(), true)?,
            },
            _ if may_convert && let Some(converted) = self.converted(key, true)? => self.key(converted, false)?,
            _ => return Err(not_a_key(key)),
        }
        Ok(())
    }

    fn float(&mut self, object: Value, float: f64) -> R<()> {
        if float.is_finite() {
            float::write(&mut self.out, float);
            return Ok(());
        }
        if self.state.allow_nan {
            return self.verbatim(object.to_s()?.value());
        }
        let Some(converted) = self.converted(object, false)?.filter(|&converted| converted != object) else {
            return Err(refuse(object, format!("{} not allowed in JSON", object.to_s()?)));
        };
        self.descend()?;
        self.value(converted, true)?;
        self.state.depth -= 1;
        Ok(())
    }

    #[inline]
    fn string(&mut self, text: Str, is_key: bool) -> R<()> {
        if !is_utf8(text) {
            return self.foreign_string(text, is_key);
        }
        self.quote(text.bytes());
        Ok(())
    }

    #[cold]
    fn foreign_string(&mut self, text: Str, is_key: bool) -> R<()> {
        match self.converted(text.value(), false)?.filter(|&converted| converted != text.value()) {
            Some(converted) if converted.cast().is_some_and(|converted| !is_utf8(converted)) => {
                Err(refuse(text.value(), MALFORMED.into()))
            }
            Some(converted) if is_key && !converted.is::<Str>() => Err(not_a_key(converted)),
            Some(converted) => self.value(converted, false),
            None => self.value(send(primitive!(Json), id!("utf8"), &[text.value()])?, false),
        }
    }

    fn quote(&mut self, mut bytes: &[u8]) {
        self.out.reserve(bytes.len() + 2);
        self.out.push(b'"');
        if self.state.ascii_only || self.state.script_safe {
            const DOUBTFUL: Specials<3> = Specials { listed: *b"\"\\/", lowest: b' ', highest: 0x7f };
            while !bytes.is_empty() {
                let (plain, rest) = bytes.split_at(DOUBTFUL.plain_len(bytes));
                let (code, len) = Encoding::UTF_8.decode(rest).unwrap_or((0, rest.len()));
                self.put(plain);
                char::from_u32(code).filter(|_| len > 0).into_iter().for_each(|it| self.cautious_character(it));
                bytes = &rest[len..];
            }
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
            '/' => self.state.script_safe,
            '\u{2028}' | '\u{2029}' => true,
            _ => self.state.ascii_only && !character.is_ascii(),
        };
        if needs_escape {
            character.encode_utf16(&mut [0; 2]).iter().for_each(|&unit| self.escape(unit));
        } else {
            self.put(character.encode_utf8(&mut [0; 4]).as_bytes());
        }
    }

    #[inline]
    fn escape(&mut self, unit: u16) {
        let letter = match unit {
            0x22 | 0x2f | 0x5c => unit as u8,
            0x08..=0x0d if unit != 0x0b => b"btn_fr"[usize::from(unit - 0x08)],
            _ => {
                let digit = |shift: u16| b"0123456789abcdef"[usize::from(unit >> shift & 15)];
                return self.put(&[b'\\', b'u', digit(12), digit(8), digit(4), digit(0)]);
            }
        };
        self.put(&[b'\\', letter]);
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
