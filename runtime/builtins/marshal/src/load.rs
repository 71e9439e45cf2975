//! `Marshal.load`.

use super::input::Input;
use super::path::{as_class, as_module, module_at};
use super::{MAJOR_VERSION, MINOR_VERSION, tag};
use tancho_vm::call::responds_to;
use tancho_vm::number::{IBig, Sign, UBig};
use tancho_vm::{Array, Encoding, Hash, Id, IdKind, Keywords, Module, R, Str, Value, primitive};
use tancho_vm::{bail, class, error, id, interrupt, ruby, send};

struct Loader {
    input: Input,
    /// By link number. An object that cannot be made before its contents are read is undefined until then.
    objects: Array,
    is_finished: Vec<bool>,
    symbols: Array,
    callback: Option<Value>,
    freezes: bool,
}

/// What the tags in front of a value have said about it.
#[derive(Default)]
struct Prefixes {
    /// Variables follow the value, and have not been read yet.
    has_variables: bool,
    subclass: Option<Module>,
    by_identity: bool,
    extensions: Option<Array>,
    /// A class among the extensions stands for the singleton class, so those before it were prepended.
    prepended: Option<(Module, Array)>,
}

#[ruby("Marshal.load", "Marshal.restore", arity = -2)]
fn load(_: Value, source: Value, callback: Option<Value>, keywords: Keywords) -> R {
    let [freeze] = keywords.only([id!("freeze")])?;
    let mut input = Input::open(source)?;
    let (major, minor) = (input.byte()?, input.byte()?);
    if major != MAJOR_VERSION || minor > MINOR_VERSION {
        bail!(
            TYPE_ERROR,
            "incompatible marshal file format (can't be read)\n\tformat version {MAJOR_VERSION}.{MINOR_VERSION} required; {major}.{minor} given"
        );
    }
    let (callback, freezes) = (callback.and_then(Value::non_nil), freeze.is_some_and(Value::is_truthy));
    Loader { input, objects: Array::new(), is_finished: Vec::new(), symbols: Array::new(), callback, freezes }.value()
}

impl Loader {
    fn report(&self, value: Value) -> R {
        self.callback.map_or(Ok(value), |callback| send(callback, id!("call"), &[value]))
    }

    fn value(&mut self) -> R {
        let value = match self.input.byte()? {
            tag::NIL => Value::NIL,
            tag::TRUE => Value::TRUE,
            tag::FALSE => Value::FALSE,
            tag::FIXNUM => self.input.long()?.into(),
            tag::SYMBOL => self.new_symbol(false)?,
            tag::SYMBOL_LINK => return self.symbol_link(),
            tag::LINK => {
                let number = self.input.long()? as usize;
                let Some(object) = self.objects.get(number) else {
                    bail!(ARGUMENT_ERROR, "dump format error (unlinked)")
                };
                if object == Value::UNDEF {
                    bail!(ARGUMENT_ERROR, "dump format error (bad link)");
                } else if !self.is_finished[number] {
                    return Ok(object);
                }
                object
            }
            first => self.prefixed(first)?,
        };
        self.report(value)
    }

    /// Calls `read` for each of `len` members.
    fn members(&mut self, len: usize, mut read: impl FnMut(&mut Self, usize) -> R<()>) -> R<()> {
        (0..len).try_for_each(|index| {
            read(self, index).map_err(|throw| if index + 1 < len { self.input.with_more_due(throw) } else { throw })
        })
    }

    fn prefixed(&mut self, mut tag: u8) -> R {
        interrupt::poll()?;
        let mut prefixes = Prefixes::default();
        loop {
            match tag {
                tag::WITH_VARIABLES => prefixes.has_variables = true,
                tag::EXTENDED => match module_at(self.path()?)? {
                    class if class.is_class() => {
                        prefixes.prepended = Some((class, prefixes.extensions.take().unwrap_or_default()));
                    }
                    module => prefixes.extensions.get_or_insert_default().push(module),
                },
                tag::SUBCLASS => match as_class(self.path()?)? {
                    hash if hash == *class::HASH => prefixes.by_identity = true,
                    subclass => prefixes.subclass = Some(subclass),
                },
                tag::SYMBOL => return self.new_symbol(prefixes.has_variables),
                _ => break,
            }
            tag = self.input.byte()?;
        }
        if prefixes.subclass.is_some()
            && !matches!(tag, tag::STRING | tag::REGEXP | tag::ARRAY | tag::HASH | tag::HASH_WITH_DEFAULT)
        {
            bail!(ARGUMENT_ERROR, "dump format error (user class)");
        }
        let (number, mut object) = self.object(tag, &mut prefixes)?;
        if prefixes.has_variables {
            self.variables(object, false)?;
        }
        extend(object, &mut prefixes)?;
        if self.freezes && !object.is::<Module>() {
            let is_bare = |text: &Str| text.class_id() == class::STRING && text.ivar_names().is_empty();
            object = object.cast().filter(is_bare).map_or(object.freeze(), |text| text.deduplicate().value());
        } else if tag == tag::STRUCT && object.is_a(class::DATA) || object.class_id() == class::RANGE {
            object.freeze();
        }
        self.objects.set(number, object);
        // The callback hears of a link to anything complete, unless its class restored it.
        self.is_finished[number] = !matches!(tag, tag::USER_BYTES | tag::USER_OBJECT);
        Ok(object)
    }

    /// Takes the next link number.
    fn enter(&mut self, object: Value) -> usize {
        self.objects.push(object);
        self.is_finished.push(false);
        self.objects.len() - 1
    }

    /// Enters an object that is about to be filled.
    fn begin(&mut self, number: usize, object: impl Into<Value> + Copy) {
        self.objects.set(number, object);
    }

    /// The object and its link number.
    fn object(&mut self, tag: u8, prefixes: &mut Prefixes) -> R<(usize, Value)> {
        if tag == tag::USER_BYTES {
            let object = self.user_bytes(prefixes)?;
            return Ok((self.enter(object), object));
        }
        let number = self.enter(Value::UNDEF);
        let object = match tag {
            tag::FLOAT => parse_float(self.input.bytes()?).into(),
            tag::BIGNUM => {
                let sign = match self.input.byte()? {
                    b'-' => Sign::Negative,
                    b'+' => Sign::Positive,
                    _ => bail!(ARGUMENT_ERROR, "invalid Bignum sign"),
                };
                let len = self.input.count("negative string size (or size too big)")? * 2;
                IBig::from_parts(sign, UBig::from_le_bytes(self.input.take(len)?)).into()
            }
            tag::STRING => {
                let bytes = self.input.bytes()?;
                let text =
                    subclass_instance(prefixes)?.unwrap_or_else(|| Str::with_capacity(bytes.len(), Encoding::BINARY));
                text.push_bytes(bytes);
                text.value()
            }
            tag::REGEXP => self.regexp(prefixes)?,
            tag::ARRAY => self.array(number, prefixes)?,
            tag::HASH | tag::HASH_WITH_DEFAULT => self.hash(number, prefixes, tag == tag::HASH_WITH_DEFAULT)?,
            tag::STRUCT => self.structure(number)?,
            tag::OBJECT => self.instance(number)?,
            tag::USER_OBJECT => self.user_object(number, prefixes, id!("marshal_load"))?,
            tag::USER_DATA => self.user_object(number, prefixes, id!("_load_data"))?,
            tag::CLASS | tag::MODULE | tag::CLASS_OR_MODULE => self.module(tag, prefixes)?.value(),
            _ => bail!(ARGUMENT_ERROR, "dump format error(0x{tag:x})"),
        };
        self.begin(number, object);
        Ok((number, object))
    }

    /// Bytes, with the variables that follow if there are any.
    fn annotate(&mut self, text: Str, prefixes: &mut Prefixes) -> R<Str> {
        if std::mem::take(&mut prefixes.has_variables) {
            self.variables(text.value(), true)?;
        }
        Ok(text)
    }

    fn new_symbol(&mut self, has_variables: bool) -> R {
        let (name, number) = (Str::binary(self.input.bytes()?), self.symbols.len());
        self.symbols.push(Value::NIL);
        if has_variables {
            interrupt::poll()?;
            self.symbols.set(number, name.to_symbol()?);
            self.variables(name.value(), false)?;
        }
        if name.is_broken() {
            bail!(ARGUMENT_ERROR, "invalid byte sequence in {}: {}", name.encoding(), name.inspect()?);
        }
        name.to_symbol().inspect(|&symbol| self.symbols.set(number, symbol))
    }

    fn symbol_link(&mut self) -> R {
        let number = self.input.long()? as usize;
        self.symbols.get(number).and_then(Value::non_nil).ok_or_else(|| error!(ARGUMENT_ERROR, "bad symbol"))
    }

    fn symbol(&mut self) -> R<Id> {
        let first = self.input.byte()?;
        let has_variables = first == tag::WITH_VARIABLES;
        match if has_variables { self.input.byte()? } else { first } {
            tag::SYMBOL => self.new_symbol(has_variables)?.to_name(),
            tag::SYMBOL_LINK if has_variables => bail!(ARGUMENT_ERROR, "dump format error (symlink with encoding)"),
            tag::SYMBOL_LINK => self.symbol_link()?.to_name(),
            other => bail!(ARGUMENT_ERROR, "dump format error for symbol(0x{other:x})"),
        }
    }

    fn path(&mut self) -> R<Str> {
        self.symbol().map(Str::from)
    }

    /// Variables whose names lack an `@` are returned, with their values, unless they are kept as hidden ones.
    fn variables(&mut self, object: Value, keeps_bare: bool) -> R<Option<Array>> {
        let mut bare: Option<Array> = None;
        for _ in 0..self.input.long()? {
            let (name, value) = (self.symbol()?, self.value()?);
            if name.kind() == IdKind::InstanceVariable {
                // A Data is frozen by the time its variables are read.
                if object.is_a(class::DATA) {
                    object.init_ivar(name.pin(), value)
                } else {
                    object.set_ivar(name.pin(), value)?
                }
            } else if name == id!("E") || name == id!("encoding") {
                let Some(text) = object.cast::<Str>() else {
                    bail!(ARGUMENT_ERROR, "{} is not enc_capable", object.to_s()?)
                };
                text.set_encoding(encoding_named(value)?);
            } else if name == id!("K") {
                let flagged = object.cast().map(Hash::set_ruby2_keywords);
                if flagged.is_none() {
                    bail!(ARGUMENT_ERROR, "ruby2_keywords flag is given but {} is not a Hash", object.to_s()?);
                }
            } else if keeps_bare && TIME_FIELDS.contains(&&*name.bytes()) {
                object.init_ivar(super::hidden_name(name), value);
            } else {
                bare.get_or_insert_default().push(Array::pair(name, value));
            }
        }
        Ok(bare)
    }

    fn regexp(&mut self, prefixes: &mut Prefixes) -> R {
        let (source, options) = (Str::binary(self.input.bytes()?), self.input.byte()?);
        self.annotate(source, prefixes)?;
        if source.encoding() == Encoding::BINARY {
            drop_newer_escapes(source);
        }
        let regexp = prefixes.subclass.unwrap_or(*class::REGEXP).allocate()?;
        if !regexp.is_a(class::REGEXP) {
            bail!(ARGUMENT_ERROR, "dump format error (user class)");
        }
        source.ivar_names().into_iter().try_for_each(|name| regexp.set_ivar(name, source.ivar(name)))?;
        send(primitive!(Regexps), id!("set_up"), &[regexp, source.value(), options.into()]).map(|_| regexp)
    }

    fn array(&mut self, number: usize, prefixes: &Prefixes) -> R {
        let len = self.input.count("negative length")?;
        let array =
            subclass_instance(prefixes)?.unwrap_or_else(|| Array::with_capacity(self.input.plausible(len).min(4096)));
        self.begin(number, array);
        self.members(len, |this, _| this.value().map(|item| array.push(item)))?;
        Ok(array.value())
    }

    fn hash(&mut self, number: usize, prefixes: &Prefixes, has_default: bool) -> R {
        let len = self.input.long()?;
        let hash: Hash = subclass_instance(prefixes)?.unwrap_or_default();
        if prefixes.by_identity {
            hash.set_by_identity(true)?;
        }
        self.begin(number, hash);
        self.members(len.max(0) as usize, |this, _| hash.insert(this.value()?, this.value()?))?;
        if has_default {
            hash.set_default_value(self.value()?);
        }
        Ok(hash.value())
    }

    fn structure(&mut self, number: usize) -> R {
        let class = as_class(self.path()?)?;
        let (len, object) = (self.input.long()?, class.allocate()?);
        if !object.is_a(class::STRUCT) && !object.is_a(class::DATA) {
            bail!(TYPE_ERROR, "class {class} not a struct");
        }
        let (members, values) = (send(primitive!(Marshalling), id!("members"), &[object])?.to_ary()?, Array::new());
        if members.len() as i64 != len {
            bail!(TYPE_ERROR, "struct {class} not compatible (struct size differs)");
        }
        self.begin(number, object);
        self.members(members.len(), |this, index| {
            let (member, given) = (members.at(index as i64), this.symbol()?);
            if member != given.into() {
                bail!(TYPE_ERROR, "struct {class} not compatible (:{} for :{})", Str::from(given), member.to_s()?);
            }
            this.value().map(|value| values.push(value))
        })?;
        send(primitive!(Marshalling), id!("set_members"), &[object, values.value()]).map(|_| object)
    }

    fn instance(&mut self, number: usize) -> R {
        let class = as_class(self.path()?)?;
        if class == *class::RATIONAL || class == *class::COMPLEX {
            return self.early_number(class);
        }
        let object = class.allocate()?;
        let has_fields = [class::RANGE, class::SET, class::EXCEPTION].into_iter().any(|class| object.is_a(class));
        if !has_fields
            && (object.shape().is_none()
                || [class::STRUCT, class::DATA, class::IO].into_iter().any(|class| object.is_a(class)))
        {
            bail!(ARGUMENT_ERROR, "dump format error");
        }
        self.begin(number, object);
        let fields = self.variables(object, false)?;
        let is_status = || class::find("Process::Status") == Some(object.class());
        if has_fields || (fields.is_some() && is_status()) {
            send(primitive!(Marshalling), id!("set_fields"), &[object, fields.unwrap_or_default().value()])?;
        }
        Ok(object)
    }

    /// Ruby 1.8 kept the parts of a Rational or Complex in instance variables.
    fn early_number(&mut self, class: Module) -> R {
        let holder = class::OBJECT.new_object();
        self.variables(holder, false)?;
        let names = if class == *class::RATIONAL {
            [id!("@numerator"), id!("@denominator")]
        } else {
            [id!("@real"), id!("@image")]
        };
        let parts = Array::from_slice(&names.map(|name| holder.ivar(name)));
        send(primitive!(Marshalling), id!("number"), &[class.value(), parts.value()])
    }

    fn user_object(&mut self, number: usize, prefixes: &mut Prefixes, restorer: Id) -> R {
        let class = as_class(self.path()?)?;
        if class.inherits(*class::RATIONAL) || class.inherits(*class::COMPLEX) {
            return send(primitive!(Marshalling), id!("number"), &[class.value(), self.value()?]);
        }
        let object = class.allocate()?;
        extend(object, prefixes)?;
        if restorer == id!("_load_data") && object.shape().is_some() && !object.is_a(class::DIR) {
            bail!(ARGUMENT_ERROR, "dump format error");
        } else if !responds_to(object, restorer, true)? {
            let subject = if restorer == id!("_load_data") {
                format!("class {class} needs to have instance")
            } else {
                format!("instance of {class} needs to have")
            };
            bail!(TYPE_ERROR, "{subject} method '{}'", Str::from(restorer));
        }
        self.begin(number, object);
        let state = self.value()?;
        send(object, restorer, &[state])?;
        if restorer == id!("marshal_load") && !state.is::<Module>() {
            let mut missing = state.ivar_names().into_iter().filter(|&name| object.find_ivar(name).is_none());
            missing.try_for_each(|name| object.set_ivar(name, state.ivar(name)))?;
        }
        Ok(object)
    }

    fn user_bytes(&mut self, prefixes: &mut Prefixes) -> R {
        let class = as_class(self.path()?)?;
        if !responds_to(class.value(), id!("_load"), true)? {
            bail!(TYPE_ERROR, "class {class} needs to have method '_load'");
        }
        let state = Str::binary(self.input.bytes()?);
        self.annotate(state, prefixes)?;
        if class == *class::ENCODING {
            return encoding_named(state.value()).map(Encoding::value);
        }
        send(class, id!("_load"), &[state.value()])
    }

    fn module(&mut self, tag: u8, prefixes: &mut Prefixes) -> R<Module> {
        let path = Str::binary(self.input.bytes()?).set_encoding(Encoding::UTF_8);
        let has_variables = std::mem::take(&mut prefixes.has_variables);
        let bare = if has_variables { self.variables(path.value(), false)? } else { None };
        let module = match tag {
            tag::CLASS => as_class(path)?,
            tag::MODULE => as_module(path)?,
            _ => module_at(path)?,
        };
        if bare.is_some() || !path.ivar_names().is_empty() {
            let kind = match tag {
                tag::CLASS => "class",
                tag::MODULE => "module",
                _ => "class/module",
            };
            bail!(TYPE_ERROR, "can't override instance variable of {kind} '{module}'");
        }
        Ok(module)
    }
}

/// The variables without an `@` that `Time._load` finds hidden in its argument.
const TIME_FIELDS: [&[u8]; 6] = [b"offset", b"zone", b"nano_num", b"nano_den", b"submicro", b"year"];

fn extend(object: Value, prefixes: &mut Prefixes) -> R<()> {
    if let Some((class, modules)) = prefixes.prepended.take() {
        if object.class() != class {
            bail!(ARGUMENT_ERROR, "prepended class {class} differs from class {}", object.class());
        }
        let mut modules = modules.as_slice().iter().rev().filter_map(|module| module.cast());
        modules.try_for_each(|module| object.singleton_class()?.prepend(module))?;
    }
    let modules = prefixes.extensions.take().map_or(&[][..], Array::as_slice);
    modules
        .iter()
        .rev()
        .filter_map(|module| module.cast())
        .try_for_each(|module| object.singleton_class()?.include(module))
}

/// A Regexp without an encoding may be from Ruby 1.8, where these letters meant themselves after a backslash.
fn drop_newer_escapes(source: Str) {
    let (mut kept, mut is_escaped) = (Vec::with_capacity(source.len()), false);
    for &byte in source.bytes() {
        if is_escaped && byte.is_ascii_alphabetic() && !b"abcdefnrstvwxzABCDGMWZ".contains(&byte) {
            kept.pop();
        }
        kept.push(byte);
        is_escaped = byte == b'\\' && !is_escaped;
    }
    source.splice(0, source.len(), &kept);
}

fn subclass_instance<T: tancho_vm::Handle>(prefixes: &Prefixes) -> R<Option<T>> {
    let allocate = |class: Module| {
        class.allocate()?.cast().ok_or_else(|| error!(ARGUMENT_ERROR, "dump format error (user class)"))
    };
    prefixes.subclass.map(allocate).transpose()
}

fn encoding_named(name: Value) -> R<Encoding> {
    match name {
        Value::TRUE => Ok(Encoding::UTF_8),
        Value::FALSE => Ok(Encoding::US_ASCII),
        _ => {
            let name = name.to_str()?;
            Encoding::find(&name.to_text())
                .ok_or_else(|| error!(ARGUMENT_ERROR, "encoding \"{name}\" is not registered"))
        }
    }
}

/// Old versions wrote further bits of the mantissa after a zero byte. The digits before it are exact.
fn parse_float(text: &[u8]) -> f64 {
    let digits = text.split(|&byte| byte == 0).next().unwrap_or_default();
    str::from_utf8(digits).ok().and_then(|digits| digits.parse().ok()).unwrap_or(0.0)
}
