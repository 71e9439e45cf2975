//! `Marshal.dump`.

use super::path::path_of;
use super::{MAJOR_VERSION, MINOR_VERSION, tag};
use tancho_vm::call::responds_to;
use tancho_vm::number::{IBig, Sign};
use tancho_vm::{Array, Encoding, Hash, Id, Module, R, Str, Value, primitive};
use tancho_vm::{bail, class, id, interrupt, ruby, send, try_send};

#[derive(Default)]
struct Dumper {
    out: Vec<u8>,
    /// The number of each object and symbol written so far.
    links: foldhash::HashMap<Value, usize>,
    object_count: usize,
    symbol_count: usize,
    /// Keeps the keys of `links` alive.
    written: Array,
    encoding_names: foldhash::HashMap<Encoding, Str>,
    /// The objects whose `_dump` results are being written.
    in_user_dump: Vec<Value>,
}

#[ruby("Marshal#dump", module_function)]
fn dump(_: Value, object: Value, second: Option<Value>, third: Option<Value>) -> R {
    let (io, limit) = match (second, third) {
        (Some(limit), None) if limit.is_fixnum() => (None, Some(limit)),
        given => given,
    };
    let limit = limit.and_then(Value::non_nil).map_or(Ok(-1), Value::to_i64)?;
    if let Some(io) = io {
        if !responds_to(io, id!("write"), false)? {
            bail!(TYPE_ERROR, "instance of IO needed");
        }
        try_send(io, id!("binmode"), &[])?;
    }
    let mut dumper = Dumper { out: vec![MAJOR_VERSION, MINOR_VERSION], ..Dumper::default() };
    dumper.value(object, limit)?;
    let bytes = Str::binary(&dumper.out).value();
    io.map_or(Ok(bytes), |io| send(io, id!("write"), &[bytes]).map(|_| io))
}

impl Dumper {
    fn long(&mut self, number: i64) {
        match number {
            0 => self.out.push(0),
            1..123 => self.out.push(number as u8 + 5),
            -123..0 => self.out.push((number - 5) as u8),
            _ => {
                let len = 8 - (number ^ number >> 63).leading_zeros() as usize / 8;
                self.out.push((len as i64 * number.signum()) as u8);
                self.out.extend_from_slice(&number.to_le_bytes()[..len]);
            }
        }
    }

    fn tagged(&mut self, tag: u8, number: usize) {
        self.out.push(tag);
        self.long(number as i64);
    }

    fn bytes(&mut self, bytes: &[u8]) {
        self.long(bytes.len() as i64);
        self.out.extend_from_slice(bytes);
    }

    fn remember(&mut self, object: Value) {
        self.links.insert(object, self.object_count);
        self.written.push(object);
        self.object_count += 1;
    }

    fn symbol(&mut self, name: Id) -> R<()> {
        if let Some(&number) = self.links.get(&name.into()) {
            self.tagged(tag::SYMBOL_LINK, number);
            return Ok(());
        }
        self.links.insert(name.into(), self.symbol_count);
        self.written.push(name);
        self.symbol_count += 1;
        self.name(tag::SYMBOL, name.into())
    }

    /// A symbol or a path, with its encoding if it is not ASCII.
    fn name(&mut self, tag: u8, name: Str) -> R<()> {
        let encoding = Some(name.encoding()).filter(|&encoding| encoding != Encoding::BINARY && !name.is_ascii());
        self.out.extend(encoding.map(|_| tag::WITH_VARIABLES));
        self.out.push(tag);
        self.bytes(name.bytes());
        encoding.map_or(Ok(()), |_| self.variables(encoding, None, -1))
    }

    /// An encoding, then names and values in turn.
    fn variables(&mut self, encoding: Option<Encoding>, pairs: Option<Array>, limit: i64) -> R<()> {
        self.long((usize::from(encoding.is_some()) + pairs.map_or(0, Array::len) / 2) as i64);
        match encoding {
            None => {}
            Some(Encoding::UTF_8 | Encoding::US_ASCII) => {
                self.symbol(id!("E"))?;
                self.out.push(if encoding == Some(Encoding::UTF_8) { tag::TRUE } else { tag::FALSE });
            }
            Some(other) => {
                self.symbol(id!("encoding"))?;
                let name = *self.encoding_names.entry(other).or_insert_with(|| Str::binary(other.name().as_bytes()));
                self.value(name.value(), -1)?;
            }
        }
        pairs.iter().flat_map(|pairs| pairs.iter()).try_for_each(|item| self.value(item, limit))
    }

    fn value(&mut self, value: Value, limit: i64) -> R<()> {
        if limit == 0 {
            bail!(ARGUMENT_ERROR, "exceed depth limit");
        }
        match value {
            Value::NIL => self.out.push(tag::NIL),
            Value::TRUE => self.out.push(tag::TRUE),
            Value::FALSE => self.out.push(tag::FALSE),
            _ if let Some(small @ -0x4000_0000..0x4000_0000) = value.as_fixnum() => {
                self.out.push(tag::FIXNUM);
                self.long(small);
            }
            _ if let Some(name) = value.as_symbol() => self.symbol(name)?,
            _ if let Some(&number) = self.links.get(&value) => self.tagged(tag::LINK, number),
            _ if let Some(float) = value.as_float() => {
                self.remember(value);
                self.out.push(tag::FLOAT);
                self.bytes(spell_float(float).as_bytes());
            }
            _ if let Some(big) = value.as_bigint() => {
                if value.is_fixnum() {
                    self.object_count += 1
                } else {
                    self.remember(value)
                }
                self.bignum(big);
            }
            _ => self.object(value, limit.max(0) - 1)?,
        }
        Ok(())
    }

    fn bignum(&mut self, number: IBig) {
        let (sign, magnitude) = number.into_parts();
        let mut bytes = magnitude.to_le_bytes().into_vec();
        bytes.resize(bytes.len().next_multiple_of(2), 0);
        self.out.push(tag::BIGNUM);
        self.tagged(if sign == Sign::Negative { b'-' } else { b'+' }, bytes.len() / 2);
        self.out.extend(bytes);
    }

    fn object(&mut self, object: Value, limit: i64) -> R<()> {
        interrupt::poll()?;
        if responds_to(object, id!("marshal_dump"), true)? {
            self.remember(object);
            let state = send(object, id!("marshal_dump"), &[])?;
            if state.class() == object.class() {
                bail!(RUNTIME_ERROR, "{}#marshal_dump returned same class instance", object.class());
            }
            self.class_name(tag::USER_OBJECT, object.class())?;
            return self.value(state, limit);
        } else if responds_to(object, id!("_dump"), true)? {
            return self.user_bytes(object, limit);
        }
        self.remember(object);
        let variables = variables_of(object, false);
        if let Some(text) = object.cast::<Str>() {
            self.builtin(object, *class::STRING, text.encoding(), variables, limit, |this| {
                this.out.push(tag::STRING);
                this.bytes(text.bytes());
                Ok(())
            })
        } else if let Some(array) = object.cast() {
            self.builtin(object, *class::ARRAY, Encoding::BINARY, variables, limit, |this| this.array(array, limit))
        } else if let Some(hash) = object.cast::<Hash>() {
            let flag = hash.is_ruby2_keywords().then(|| Array::pair(id!("K"), true));
            let variables = joined(flag, variables);
            self.builtin(object, *class::HASH, Encoding::BINARY, variables, limit, |this| this.hash(hash, limit))
        } else if let Some(module) = object.cast::<Module>() {
            if module.is_singleton() {
                bail!(TYPE_ERROR, "singleton class can't be dumped");
            }
            self.name(if module.is_class() { tag::CLASS } else { tag::MODULE }, path_of(module)?)
        } else if object.is_a(class::REGEXP) {
            let parts = send(primitive!(Regexps), id!("parts"), &[object])?.to_ary()?;
            let (source, options) = (parts.at(0).to_str()?, parts.at(1).to_i64()?);
            self.builtin(object, *class::REGEXP, source.encoding(), variables, limit, |this| {
                this.out.push(tag::REGEXP);
                this.bytes(source.bytes());
                this.out.push(options as u8);
                Ok(())
            })
        } else {
            self.instance(object, variables, limit)
        }
    }

    fn user_bytes(&mut self, object: Value, limit: i64) -> R<()> {
        if self.in_user_dump.contains(&object) {
            bail!(RUNTIME_ERROR, "can't dump recursive object using _dump()");
        }
        let Some(state) = send(object, id!("_dump"), &[limit.into()])?.cast::<Str>() else {
            bail!(TYPE_ERROR, "_dump() must return string");
        };
        let variables = variables_of(state.value(), true);
        self.in_user_dump.push(object);
        self.with_variables(state.encoding(), variables, limit, |this| {
            this.class_name(tag::USER_BYTES, object.class())?;
            this.bytes(state.bytes());
            Ok(())
        })?;
        self.in_user_dump.pop();
        self.remember(object);
        Ok(())
    }

    fn with_variables(
        &mut self,
        encoding: Encoding,
        variables: Option<Array>,
        limit: i64,
        body: impl FnOnce(&mut Self) -> R<()>,
    ) -> R<()> {
        let encoding = Some(encoding).filter(|&encoding| encoding != Encoding::BINARY);
        if encoding.is_none() && variables.is_none() {
            return body(self);
        }
        self.out.push(tag::WITH_VARIABLES);
        body(self)?;
        self.variables(encoding, variables, limit)
    }

    /// An instance of `base` or of a subclass.
    fn builtin(
        &mut self,
        object: Value,
        base: Module,
        encoding: Encoding,
        variables: Option<Array>,
        limit: i64,
        body: impl FnOnce(&mut Self) -> R<()>,
    ) -> R<()> {
        self.with_variables(encoding, variables, limit, |this| {
            this.extensions(object)?;
            if object.class() != base {
                this.class_name(tag::SUBCLASS, object.class())?;
            }
            body(this)
        })
    }

    fn array(&mut self, array: Array, limit: i64) -> R<()> {
        let len = array.len();
        self.tagged(tag::ARRAY, len);
        for item in array.iter() {
            self.value(item, limit)?;
            if array.len() != len {
                bail!(RUNTIME_ERROR, "array modified during dump");
            }
        }
        Ok(())
    }

    fn hash(&mut self, hash: Hash, limit: i64) -> R<()> {
        if hash.default_proc().is_some() {
            bail!(TYPE_ERROR, "can't dump hash with default proc");
        } else if hash.is_by_identity() {
            self.class_name(tag::SUBCLASS, *class::HASH)?;
        }
        let default = hash.default_value().non_nil();
        self.tagged(if default.is_some() { tag::HASH_WITH_DEFAULT } else { tag::HASH }, hash.len());
        hash.iterating(|| {
            hash.iter().flat_map(<[Value; 2]>::from).chain(default).try_for_each(|item| self.value(item, limit))
        })
    }

    fn instance(&mut self, object: Value, variables: Option<Array>, limit: i64) -> R<()> {
        let is_struct = object.is_a(class::STRUCT) || object.is_a(class::DATA);
        let is_plain = object.shape().is_some() && object.all_ivar_names().len() * 2 == variables.map_or(0, Array::len);
        let hidden = if is_plain && !is_struct && !object.is_a(class::EXCEPTION) && !object.is_a(class::RANGE) {
            None
        } else if !is_struct && responds_to(object, id!("_dump_data"), true)? {
            let state = send(object, id!("_dump_data"), &[])?;
            return self.with_variables(Encoding::BINARY, variables, limit, |this| {
                this.extensions(object)?;
                this.class_name(tag::USER_DATA, object.class())?;
                this.value(state, limit)
            });
        } else {
            Some(send(primitive!(Marshalling), id!("fields"), &[object])?.to_ary()?)
        };
        let write = |this: &mut Self, tag, fields| {
            this.extensions(object)?;
            this.class_name(tag, object.class())?;
            this.variables(None, fields, limit)
        };
        if is_struct {
            self.with_variables(Encoding::BINARY, variables, limit, |this| write(this, tag::STRUCT, hidden))
        } else {
            write(self, tag::OBJECT, joined(hidden, variables))
        }
    }

    fn extensions(&mut self, object: Value) -> R<()> {
        let Some(singleton) = object.own_singleton() else { return Ok(()) };
        if !singleton.methods().is_empty() || !singleton.ivar_names().is_empty() {
            bail!(TYPE_ERROR, "singleton can't be dumped");
        }
        // Behind prepended modules, the object's class marks the singleton's place.
        for module in singleton.own_ancestors().skip_while(|&module| module == singleton) {
            let module = if module == singleton { object.class() } else { module };
            if module.data().name.is_none() {
                bail!(TYPE_ERROR, "can't dump anonymous class {module}");
            }
            self.class_name(tag::EXTENDED, module)?;
        }
        Ok(())
    }

    fn class_name(&mut self, tag: u8, module: Module) -> R<()> {
        self.out.push(tag);
        self.symbol(path_of(module)?.to_symbol()?.to_name()?)
    }
}

fn joined(first: Option<Array>, second: Option<Array>) -> Option<Array> {
    first.zip(second).inspect(|(first, second)| first.extend(second.as_slice()));
    first.or(second)
}

/// Names and values in turn. Hidden variables go without their mark, as Time's `offset` does.
fn variables_of(object: Value, with_hidden: bool) -> Option<Array> {
    let mut pairs: Option<Array> = None;
    for name in if with_hidden { object.all_ivar_names() } else { object.ivar_names() } {
        let shown = name.bytes().strip_prefix(b"%").map_or(name, |bare| Id::new(&String::from_utf8_lossy(bare)));
        pairs.get_or_insert_default().extend(&[shown.into(), object.ivar(name)]);
    }
    pairs
}

fn spell_float(float: f64) -> String {
    if float.is_nan() {
        return "nan".into();
    }
    let scientific = format!("{float:e}");
    let Some((mantissa, exponent)) = scientific.split_once('e') else { return scientific };
    let digits = mantissa.bytes().filter(u8::is_ascii_digit).count() as i32;
    if exponent.parse().is_ok_and(|exponent| (-4..digits).contains(&exponent)) { float.to_string() } else { scientific }
}
