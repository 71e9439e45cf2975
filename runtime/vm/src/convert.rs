//! Ruby's implicit conversions, and the protocols that core methods apply to any object.

use crate::{Array, Handle, Hash, Id, Module, Proc, R, Str, Throw, Value, bail, class, error, id, send, try_send};

impl Module {
    /// How messages about its instances name a class: by a `to_s` of its own, if it has one that works.
    pub fn label(self) -> String {
        let custom = self.class_id().find_method(id!("to_s")).filter(|method| method.owner != *class::MODULE);
        let text = custom.and_then(|method| method.call(self.value(), crate::Args::new(&[])).map_err(Throw::take).ok());
        text.and_then(Value::cast::<Str>).map_or_else(|| self.to_string(), |text| text.to_string())
    }
}

impl Value {
    /// How conversion errors name a value: `nil`, `true`, `false` or its class.
    pub fn type_name(self) -> String {
        if matches!(self, Value::NIL | Value::TRUE | Value::FALSE) { format!("{self:?}") } else { self.class().label() }
    }

    #[cold]
    pub fn wrong_type(self, expected: &str) -> Throw {
        error!(TYPE_ERROR, "wrong argument type {} (expected {expected})", self.type_name())
    }

    #[cold]
    pub fn no_conversion(self, target: &str) -> Throw {
        error!(TYPE_ERROR, "no implicit conversion of {} into {target}", self.type_name())
    }

    #[cold]
    pub fn bad_conversion(self, target: &str, method: Id, result: Value) -> Throw {
        let (class, given) = (self.class().label(), result.class().label());
        error!(TYPE_ERROR, "can't convert {class} to {target} ({class}#{method} gives {given})")
    }

    /// Converts by `method`. `None` if there is no such method, or it gives nil.
    #[inline]
    pub fn try_convert<T: Handle>(self, target: &str, method: Id) -> R<Option<T>> {
        if let Some(same) = self.cast() {
            return Ok(Some(same));
        }
        let Some(result) = try_send(self, method, &[])?.and_then(Value::non_nil) else { return Ok(None) };
        result.cast().map(Some).ok_or_else(|| self.bad_conversion(target, method, result))
    }

    /// Converts by `method`, or raises TypeError.
    #[inline]
    pub fn convert<T: Handle>(self, target: &str, method: Id) -> R<T> {
        if let Some(same) = self.cast() {
            return Ok(same);
        }
        let result = try_send(self, method, &[])?.ok_or_else(|| self.no_conversion(target))?;
        result.cast().ok_or_else(|| self.bad_conversion(target, method, result))
    }

    #[inline]
    pub fn to_str(self) -> R<Str> {
        self.convert("String", id!("to_str"))
    }

    pub fn try_to_str(self) -> R<Option<Str>> {
        self.try_convert("String", id!("to_str"))
    }

    #[inline]
    pub fn to_ary(self) -> R<Array> {
        self.convert("Array", id!("to_ary"))
    }

    #[inline]
    pub fn try_to_ary(self) -> R<Option<Array>> {
        self.try_convert("Array", id!("to_ary"))
    }

    pub fn to_hash(self) -> R<Hash> {
        self.convert("Hash", id!("to_hash"))
    }

    pub fn try_to_hash(self) -> R<Option<Hash>> {
        self.try_convert("Hash", id!("to_hash"))
    }

    /// `*self`, without copying an Array.
    pub fn splat(self) -> R<Array> {
        if self.is_nil() {
            return Ok(Array::new());
        }
        Ok(self.try_convert("Array", id!("to_a"))?.unwrap_or_else(|| Array::from_slice(&[self])))
    }

    /// `&self`.
    pub fn to_block(self) -> R<Option<Proc>> {
        if self.is_nil() || self.is::<Proc>() {
            return Ok(self.cast());
        }
        match try_send(self, id!("to_proc"), &[])? {
            Some(block) if block.is::<Proc>() => Ok(block.cast()),
            Some(other) if !other.is_nil() => Err(self.bad_conversion("Proc", id!("to_proc"), other)),
            _ => Err(self.no_conversion("Proc")),
        }
    }

    /// An Integer of any size, by `to_int`.
    pub fn to_integer(self) -> R {
        if self.is_integer() {
            return Ok(self);
        }
        let result = try_send(self, id!("to_int"), &[])?.ok_or_else(|| self.no_conversion("Integer"))?;
        if result.is_integer() { Ok(result) } else { Err(self.bad_conversion("Integer", id!("to_int"), result)) }
    }

    /// An index or count, by `to_int`. RangeError beyond 64 bits.
    #[inline(always)]
    pub fn to_i64(self) -> R<i64> {
        self.as_fixnum().map_or_else(|| self.convert_to_i64(), Ok)
    }

    #[inline(never)]
    fn convert_to_i64(self) -> R<i64> {
        if self.is_nil() {
            bail!(TYPE_ERROR, "no implicit conversion from nil to integer");
        } else if let Some(float) = self.as_float() {
            return match (i64::MIN as f64..i64::MAX as f64).contains(&float).then_some(float as i64) {
                Some(int) => Ok(int),
                None => bail!(
                    RANGE_ERROR,
                    "float {} out of range of integer",
                    send(class::KERNEL, id!("format").closed(), &["%.10g".into(), self])?.to_s()?
                ),
            };
        }
        let integer = self.to_integer()?;
        let fitting = integer.as_fixnum().or_else(|| i64::try_from(integer.as_bignum()?.get()).ok());
        fitting.ok_or_else(|| error!(RANGE_ERROR, "bignum too big to convert into 'long'"))
    }

    /// A Numeric as a float.
    #[inline(always)]
    pub fn to_f64(self) -> R<f64> {
        self.as_flonum().or_else(|| self.as_fixnum().map(|int| int as f64)).map_or_else(|| self.convert_to_f64(), Ok)
    }

    /// Anything with a `to_f` as a float, except text, nil and the booleans.
    pub fn to_f64_leniently(self) -> R<f64> {
        match self {
            Value::NIL | Value::TRUE | Value::FALSE => {
                bail!(TYPE_ERROR, "no implicit conversion to float from {self:?}")
            }
            _ if self.is::<Str>() => bail!(TYPE_ERROR, "no implicit conversion to float from string"),
            _ if self.is_a(class::NUMERIC) => self.to_f64(),
            _ => match try_send(self, id!("to_f"), &[])? {
                Some(result) => result.as_float().ok_or_else(|| self.bad_conversion("Float", id!("to_f"), result)),
                None => self.to_f64(),
            },
        }
    }

    #[inline(never)]
    fn convert_to_f64(self) -> R<f64> {
        if let Some(float) = self.as_float().or_else(|| Some(self.as_bignum()?.to_f64().value())) {
            return Ok(float);
        } else if !self.is_a(class::NUMERIC) {
            bail!(TYPE_ERROR, "can't convert {} into Float", self.type_name());
        }
        let result = try_send(self, id!("to_f"), &[])?
            .ok_or_else(|| error!(TYPE_ERROR, "can't convert {} into Float", self.class()))?;
        result.as_float().ok_or_else(|| self.bad_conversion("Float", id!("to_f"), result))
    }

    /// A Symbol or String as a name, which is never collected.
    pub fn to_id(self) -> R<Id> {
        self.to_name().map(Id::pin)
    }

    /// A Symbol or String as a name to look up. The stack keeps it alive, but a table has to pin it.
    #[inline]
    pub fn to_name(self) -> R<Id> {
        if let Some(name) = self.as_symbol() {
            return Ok(name);
        }
        match self.try_to_str()? {
            Some(text) => text.to_symbol()?.to_name(),
            None => bail!(TYPE_ERROR, "{} is not a symbol nor a string", self.inspect()?),
        }
    }

    /// `#<Class:0x...>`.
    pub fn default_description(self) -> String {
        format!("#<{}:{:#018x}>", self.class(), self.bits())
    }

    /// The value as string interpolation shows it. A String is not copied.
    #[inline]
    pub fn to_s(self) -> R<Str> {
        match self.cast() {
            Some(text) => Ok(text),
            None => Ok(self.string_or_description(send(self, id!("to_s"), &[])?)),
        }
    }

    /// What interpolation makes of the result of this value's `to_s`.
    #[inline]
    pub fn string_or_description(self, result: Value) -> Str {
        result.cast().unwrap_or_else(|| Str::utf8(&self.default_description()))
    }

    pub fn inspect(self) -> R<Str> {
        send(self, id!("inspect"), &[])?.to_s()
    }

    /// `<=>`, raising ArgumentError if it gives nil.
    #[inline]
    pub fn compare(self, other: Value) -> R<std::cmp::Ordering> {
        match self.as_fixnum().zip(other.as_fixnum()).filter(|_| crate::runs_built_in!(INTEGER, "<=>")) {
            Some((ours, theirs)) => Ok(ours.cmp(&theirs)),
            None => self.compare_objects(other),
        }
    }

    #[inline(never)]
    fn compare_objects(self, other: Value) -> R<std::cmp::Ordering> {
        let floats = self.as_float().zip(other.as_float()).filter(|_| crate::runs_built_in!(FLOAT, "<=>"));
        match floats.and_then(|(ours, theirs)| ours.partial_cmp(&theirs)) {
            Some(ordering) => Ok(ordering),
            None => send(self, id!("<=>"), &[other])?.to_ordering(self, other),
        }
    }

    /// Reads the result of comparing `left` with `right`.
    #[inline]
    pub fn to_ordering(self, left: Value, right: Value) -> R<std::cmp::Ordering> {
        let holds = |operator| Ok(send(self, operator, &[Value::fixnum(0)])?.is_truthy());
        let sign = match self.as_fixnum() {
            Some(sign) => sign,
            None if self.is_nil() => return Err(left.comparison_failed(right)),
            None if holds(id!(">"))? => 1,
            None => -(holds(id!("<"))? as i64),
        };
        Ok(sign.cmp(&0))
    }

    #[cold]
    pub fn comparison_failed(self, other: Value) -> Throw {
        let shown = if other.is_heap() && !other.is_float() {
            Ok(other.class().label())
        } else {
            other.inspect().map(|text| text.to_string())
        };
        shown.map_or_else(
            |throw| throw,
            |shown| error!(ARGUMENT_ERROR, "comparison of {} with {shown} failed", self.class().label()),
        )
    }
}
