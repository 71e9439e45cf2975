//! Makes the library's nodes from the serialised tree, in which each node follows its children.
//!
//! The library describes its own classes, so it may be of another version than the parser. For each kind of node it
//! gives a class and a layout, with a letter for each field that the parser writes. A `-` before one drops it.
//!
//! | `n` node or nil | `N` nodes | `c` name or nil | `C` names | `s` string | `l` location | `L` location or nil |
//! | `i` integer | `u` small number | `d` float |

use super::parser::node_name;
use super::reader::{Reader, mismatch};
use tancho_vm::{Array, Encoding, Hash, Id, R, Str, Value, Values, id, ruby, send};

const NO_NODE: u8 = 0;
/// Eight bytes follow, which say how to skip a method's body.
const SKIP_MARK: u8 = 255;

struct Builder<'a> {
    input: Reader<'a>,
    /// Where the table of names starts, and those that have been made.
    pool: usize,
    names: Array,
    source: Value,
    encoding: Encoding,
    /// The class of locations, if the tree is to be frozen. Otherwise a node keeps each as one Integer.
    frozen_locations: Option<Value>,
    /// The nodes that have no parent yet.
    pending: Array,
}

impl Builder<'_> {
    fn finished(&self, value: Value) -> Value {
        if self.frozen_locations.is_some() { value.freeze() } else { value }
    }

    fn location(&mut self) -> R {
        let [start, len] = self.input.location()?;
        match self.frozen_locations {
            Some(class) => Ok(send(class, id!("new"), &[self.source, start.into(), len.into()])?.freeze()),
            None => Ok((u64::from(start) << 32 | u64::from(len)).into()),
        }
    }

    fn name(&mut self) -> R {
        let Some(index) = (self.input.number()? as usize).checked_sub(1) else { return Ok(Value::NIL) };
        if let Some(known) = self.names.get(index).ok_or_else(mismatch)?.non_nil() {
            return Ok(known);
        }
        let mut pool = Reader { bytes: self.input.bytes, offset: self.pool + index * 8 };
        let (start, len) = (pool.word()?, pool.word()?);
        let bytes = Reader { offset: start, ..pool }.take(len)?;
        let name = Str::new(bytes, if self.encoding.is_valid(bytes) { self.encoding } else { Encoding::BINARY })
            .to_symbol()?;
        self.names.set(index, name);
        Ok(name)
    }

    fn integer(&mut self) -> R {
        let (sign, count) = (if self.input.byte()? == 0 { "" } else { "-" }, self.input.number()?);
        let digits = (0..count).map(|_| self.input.number()).collect::<R<Vec<_>>>()?;
        if let [digit] = digits[..] {
            return Ok((i64::from(digit) * if sign.is_empty() { 1 } else { -1 }).into());
        }
        let hexadecimal: String = digits.iter().rev().map(|digit| format!("{digit:08x}")).collect();
        send(format!("{sign}{hexadecimal}"), id!("to_i"), &[16.into()])
    }

    /// For children, how many there are.
    fn field(&mut self, letter: u8) -> R {
        Ok(match letter {
            b'n' => 1.into(),
            b'N' | b'u' => self.input.number()?.into(),
            b'c' => self.name()?,
            b'C' => {
                let names = Array::new();
                (0..self.input.number()?).try_for_each(|_| self.name().map(|name| names.push(name)))?;
                self.finished(names.value())
            }
            b's' => Str::new(self.input.text()?, self.encoding).freeze(),
            b'L' if self.input.byte()? == 0 => Value::NIL,
            b'l' | b'L' => self.location()?,
            b'i' => self.integer()?,
            b'd' => f64::from_ne_bytes(self.input.fixed()?).into(),
            _ => return Err(mismatch()),
        })
    }

    fn node(&mut self, class: Value, layout: &[u8]) -> R {
        let (mut args, mut fields) = (Values::new(), Values::new());
        args.extend(&[self.source, self.input.number()?.into(), self.location()?, self.input.number()?.into()]);
        let (count_of, mut children) = (|field: Value| field.as_fixnum().unwrap_or(0) as usize, 0);
        for &letter in layout.iter().filter(|&&letter| letter != b'-') {
            let field = self.field(letter)?;
            children += if letter.eq_ignore_ascii_case(&b'n') { count_of(field) } else { 0 };
            fields.push(field);
        }
        let first = self.pending.len().checked_sub(children).ok_or_else(mismatch)?;
        let (mut next, letters) = (first, layout.iter().enumerate().filter(|&(_, &letter)| letter != b'-'));
        for ((place, letter), &field) in letters.zip(fields.iter()) {
            let children = &self.pending.as_slice()[next..];
            let (value, used) = match letter {
                b'n' => (children[0], 1),
                b'N' => (self.finished(Array::from_slice(&children[..count_of(field)]).value()), count_of(field)),
                _ => (field, 0),
            };
            next += used;
            if !layout[..place].ends_with(b"-") {
                args.push(value);
            }
        }
        self.pending.truncate(first);
        send(class, id!("new"), &args).map(|node| self.finished(node))
    }
}

/// `tree` is as `Primitive::Parsing.parse` gave it. `layouts` gives a class and a layout for a name such as
/// `:PM_CALL_NODE`.
#[ruby("Primitive::Parsing.build", library = "prism")]
fn build(_: Value, tree: Array, source: Value, encoding: Value, layouts: Hash, frozen_locations: Value) -> R {
    let serialized = tree.at(0).to_str()?.frozen_copy();
    let mut input = Reader { bytes: serialized.bytes(), offset: tree.at(1).to_i64()? as usize };
    let (pool, names, encoding) = (input.word()?, Array::new(), Encoding::of(encoding).ok_or_else(mismatch)?);
    names.resize((input.number()? as usize).min(serialized.len()), Value::NIL);
    let frozen_locations = frozen_locations.non_nil();
    let mut builder = Builder { input, pool, names, source, encoding, frozen_locations, pending: Array::new() };
    let mut known: [Option<Array>; 256] = [None; _];
    while builder.input.offset < pool {
        match builder.input.byte()? {
            NO_NODE => builder.pending.push(Value::NIL),
            SKIP_MARK => _ = builder.input.take(8)?,
            kind => {
                let described = match known[kind as usize] {
                    Some(described) => described,
                    None => layouts.fetch_or_default(Id::new(node_name(kind)).into())?.to_ary()?,
                };
                known[kind as usize] = Some(described);
                let node = builder.node(described.at(0), described.at(1).to_str()?.bytes())?;
                builder.pending.push(node);
            }
        }
    }
    builder.pending.pop().ok_or_else(mismatch)
}
