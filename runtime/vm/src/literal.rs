//! The objects that literals stand for.

use crate::number::{IBig, Sign, from_half_words};
use crate::{Array, Encoding, R, Range, Str, Value, class, id, primitive, send};
use tancho_frontend::{Immediate, Literal};

pub fn immediate_value(immediate: Immediate) -> Value {
    match immediate {
        Immediate::Nil => Value::NIL,
        Immediate::True => Value::TRUE,
        Immediate::False => Value::FALSE,
        Immediate::Int(int) => int.into(),
        Immediate::Symbol(name) => name.into(),
        Immediate::ObjectClass => class::OBJECT.into(),
        Immediate::Primitive(area) => area.map_or(*class::PRIMITIVE, class::primitive_area).into(),
    }
}

pub fn build(literal: &Literal) -> R {
    match literal {
        Literal::Int(int) => Ok((*int).into()),
        Literal::BigInt { negative, digits } => {
            Ok(IBig::from_parts(Sign::from(*negative), from_half_words(digits)).into())
        }
        Literal::Float(float) => Ok((*float).into()),
        Literal::Rational(parts) => {
            send(primitive!(Rationals), id!("literal"), &[build(&parts[0])?, build(&parts[1])?])
        }
        Literal::Imaginary(part) => send(primitive!(Complexes), id!("imaginary_literal"), &[build(part)?]),
        Literal::String { bytes, encoding } => Ok(Str::new(bytes, Encoding(*encoding)).deduplicate().value()),
        Literal::Regexp { source, encoding, flags } => {
            send(primitive!(Regexps), id!("literal"), &[(*flags).into(), Str::new(source, Encoding(*encoding)).value()])
                .or_else(|throw| {
                    let message = throw.rescue(class::REGEXP_ERROR)?.ivar(id!("%message"));
                    Err(crate::error::raise_with(class::SYNTAX_ERROR, message, &[]))
                })
        }
        Literal::Range { first, last, exclusive } => {
            Range { first: (*first).into(), last: (*last).into(), exclusive: *exclusive }.build()
        }
        Literal::StringRange { ends, exclusive } => {
            Range { first: build(&ends[0])?, last: build(&ends[1])?, exclusive: *exclusive }.build()
        }
        Literal::Array(items) => Ok(items.iter().copied().map(immediate_value).collect::<Array>().freeze()),
        Literal::Encoding(index) => send(primitive!(Encodings), id!("at"), &[Value::from(*index)]),
    }
}

/// A frozen string, compared by its contents.
struct Interned(Str);

impl PartialEq for Interned {
    fn eq(&self, other: &Interned) -> bool {
        self.0.encoding() == other.0.encoding() && self.0.bytes() == other.0.bytes()
    }
}

impl Eq for Interned {}

impl std::hash::Hash for Interned {
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        hasher.write(self.0.bytes());
    }
}

#[derive(Default)]
struct InternedStrings {
    all: foldhash::HashSet<Interned>,
    /// Those added since the last collection.
    young: Vec<Str>,
}

impl InternedStrings {
    fn forget_dead(&mut self, marker: &crate::Marker) {
        for text in self.young.drain(..).filter(|text| !marker.is_live(text.value())) {
            self.all.remove(&Interned(text));
        }
        if marker.frees_old() {
            self.all.retain(|text| marker.is_live(text.0.value()));
        }
    }
}

crate::shared! {
    static INTERNED: &'static std::cell::RefCell<InternedStrings> = {
        crate::vm().heap.weak_hooks.push(|marker| INTERNED.with(|strings| strings.borrow_mut().forget_dead(marker)));
        Box::leak(Box::default())
    };
}

impl Str {
    /// Whether it is the String that `deduplicate` gives for its contents.
    pub(crate) fn is_interned(self) -> bool {
        let is_listed = |strings: &InternedStrings| strings.all.get(&Interned(self)).is_some_and(|text| text.0 == self);
        self.is_frozen() && INTERNED.with(|strings| is_listed(&strings.borrow()))
    }

    /// The one frozen String with these bytes and encoding. If there is none yet, this one is frozen and becomes it.
    pub fn deduplicate(self) -> Str {
        INTERNED.with(|strings| {
            let strings = &mut *strings.borrow_mut();
            strings.all.get(&Interned(self)).map(|text| text.0).unwrap_or_else(|| {
                self.freeze();
                self.code_range();
                strings.all.insert(Interned(self));
                strings.young.push(self);
                self
            })
        })
    }
}
