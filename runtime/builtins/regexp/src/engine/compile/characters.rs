//! Literals and classes.

use super::Compiler;
use crate::characters::{Charset, CodeSet};
use crate::engine::class::Members;
use crate::engine::program::{Op, Rare};
use crate::engine::sets::{CharSet, Spellings};
use crate::syntax::{Class, Node, Parsed};
use std::rc::Rc;

/// A node that matches one character, or under `/i` perhaps an expansion of one.
pub struct Single {
    members: Members,
    set: Rc<CharSet>,
}

impl Compiler<'_> {
    pub(super) fn text(&mut self, codes: &[u32], fold: bool) {
        let Some(mut bytes) = self.encoded(codes) else {
            return self.push(Op::Char(Rc::new(CharSet::new(&CodeSet::default(), self.program.charset))));
        };
        let spellings =
            (fold && self.program.charset != Charset::ASCII).then(|| Spellings::new(codes, self.program.charset));
        let steps = spellings.as_ref().map_or(&[][..], Spellings::steps);
        let is_bytewise = steps.iter().flatten().all(|way| matches!(*way.bytes, [..0x80]));
        self.lengths_vary |= steps.iter().flatten().any(|way| way.covers > 1);
        let op = if fold && is_bytewise && bytes.iter().any(u8::is_ascii_alphabetic) {
            bytes.make_ascii_lowercase();
            Op::FoldedBytes(bytes.into())
        } else if let Some(spellings) = spellings.filter(|it| it.steps().iter().any(|ways| ways.len() > 1)) {
            Op::Spelled(Rc::new(spellings))
        } else if let [byte] = bytes[..] {
            Op::Byte(byte)
        } else {
            Op::Bytes(bytes.into())
        };
        self.push(op);
    }

    fn encoded(&self, codes: &[u32]) -> Option<Vec<u8>> {
        let mut bytes = Vec::with_capacity(codes.len());
        for &code in codes {
            bytes.extend_from_slice(&self.program.charset.0.encode(code)?);
        }
        Some(bytes)
    }

    fn single(&mut self, node: &Node) -> Option<Rc<Single>> {
        if let Some(known) = self.singles.get(&std::ptr::from_ref(node)) {
            return Some(known.clone());
        }
        let charset = self.program.charset;
        let members = match *node {
            Node::Text { ref codes, fold } if let [code] = codes[..] => {
                Members::of(&Class::Range(code, code), fold, charset)
            }
            Node::Class { ref class, fold } => Members::of(class, fold, charset),
            Node::Any { newline } => Members::of(
                &Class::Ascii(if newline { &[] } else { &[(b'\n', b'\n')] }).negated_if(true),
                false,
                charset,
            ),
            _ => return None,
        };
        let single = Rc::new(Single { set: Rc::new(CharSet::new(&members.codes, charset)), members });
        self.singles.insert(node, single.clone());
        Some(single)
    }

    /// The set of a node that matches exactly one character; or that might as well, if it is `in_open_loop`.
    pub(super) fn char_set(&mut self, node: &Node, in_open_loop: bool) -> Option<Rc<CharSet>> {
        let Single { members, set } = &*self.single(node)?;
        let ignores_expansions = self.looks_behind && matches!(node, Node::Class { .. });
        (members.expansions.is_empty() || ignores_expansions || in_open_loop && members.spells_its_expansions())
            .then(|| set.clone())
    }

    pub(super) fn class(&mut self, node: &Node) -> Parsed<()> {
        let Some(single) = self.single(node) else { return Ok(()) };
        let of_len = |len| single.members.expansions.iter().filter(move |it| (it[2] != 0) == (len == 3)).copied();
        let expansions = [2, 3].map(|len| of_len(len).collect::<Rc<[_]>>()).into_iter();
        let expansions = expansions.filter(|texts| !texts.is_empty() && !self.looks_behind);
        let ops: Vec<Op> = [Op::Char(single.set.clone())]
            .into_iter()
            .chain(expansions.map(|it| Op::Rare(Rare::Expansion(it))))
            .collect();
        self.choice(&ops, |this, op| {
            this.push(op.clone());
            Ok(())
        })
    }

    pub(super) fn line_break(&self) -> Op {
        let charset = self.program.charset;
        let breaks = [(0x0a, 0x0d), (0x85, 0x85), (0x2028, 0x2029)].into_iter();
        let breaks = breaks.take(if charset.0.is_unicode() { 3 } else { 1 });
        Op::Rare(Rare::LineBreak(Rc::new(CharSet::new(&breaks.collect(), charset))))
    }

    /// The byte that every match of a node starts with, if that is plain to see.
    pub(super) fn first_byte(&self, node: &Node) -> Option<u8> {
        match node {
            Node::Text { codes, fold: false } => self.encoded(codes.get(..1)?)?.first().copied(),
            Node::Sequence(nodes) => self.first_byte(nodes.first()?),
            _ => None,
        }
    }
}
