//! A program as bytes: its source's encoding, its names, and then the program with each `Id` as an index into those.

use crate::{Id, Program, Source};
use indexmap::IndexSet;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};
use serde_bytes::Bytes;
use std::cell::RefCell;
use std::rc::Rc;

// Serde hands no context to the parts of a value.
thread_local! {
    static NAMES_WRITTEN: RefCell<IndexSet<Id, foldhash::fast::FixedState>> = RefCell::default();
    static NAMES_READ: RefCell<Vec<Id>> = const { RefCell::new(Vec::new()) };
    static SOURCE: RefCell<Option<Rc<Source>>> = const { RefCell::new(None) };
}

impl Serialize for Id {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        NAMES_WRITTEN.with_borrow_mut(|names| names.insert_full(*self).0).serialize(out)
    }
}

impl<'de> Deserialize<'de> for Id {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Id, D::Error> {
        let index = u32::deserialize(input)? as usize;
        NAMES_READ.with_borrow(|names| names.get(index).copied()).ok_or_else(|| de::Error::custom("an unknown name"))
    }
}

/// The source of the program that is being decoded.
pub fn source() -> Rc<Source> {
    SOURCE.with_borrow(Option::clone).expect("a program that is being decoded")
}

/// For a field that means something only in this process. Its program is not stored.
pub fn refuse<T, S: Serializer>(_: &T, _: S) -> Result<S::Ok, S::Error> {
    Err(ser::Error::custom("it is particular to this process"))
}

pub fn encode(program: &Program) -> Option<Vec<u8>> {
    let body = postcard::to_allocvec(program);
    let describe = |id: Id| (id.encoding_index(), id.is_closed(), id.bytes());
    let names: Vec<_> = NAMES_WRITTEN.with_borrow_mut(|names| names.drain(..).map(describe).collect());
    let names: Vec<_> =
        names.iter().map(|(encoding, is_closed, bytes)| (encoding, is_closed, Bytes::new(bytes))).collect();
    let mut bytes = postcard::to_allocvec(&(program.iseq.source.encoding, names)).ok()?;
    bytes.extend(body.ok()?);
    Some(bytes)
}

pub fn decode(bytes: &[u8], source_in: impl FnOnce(u8) -> Rc<Source>) -> Option<Program> {
    let ((encoding, names), body) = postcard::take_from_bytes::<(u8, Vec<(u8, bool, &[u8])>)>(bytes).ok()?;
    let intern = |(encoding, is_closed, name)| {
        let id = Id::intern(name, encoding);
        if is_closed { id.closed() } else { id }
    };
    NAMES_READ.set(names.into_iter().map(intern).collect());
    SOURCE.set(Some(source_in(encoding)));
    let program = postcard::from_bytes(body).ok();
    SOURCE.take();
    program
}
