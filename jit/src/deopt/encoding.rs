//! A unit's side exits. Few are ever taken, and a recipe is larger than the code that it serves, so recipes are kept
//! as bytes until then.

use super::{DeferredInteger, FrameRecipe, Operand, Recipe, Resumption};
use crate::ir::{Graph, OriginId, Reason};
use crate::optimize::ObjectKind;
use std::cell::OnceCell;
use tancho_frontend::Reg;
use tancho_vm::{Code, Gc, Module, Value};

#[derive(Clone, Copy)]
pub struct Exit {
    pub reason: Reason,
    pub origin: OriginId,
    /// An index of `Exits::recipes`.
    recipe: u32,
}

#[derive(Default)]
pub struct Exits {
    all: Box<[Exit]>,
    /// By snapshot: where its bytes start, and what they say once they have been read.
    recipes: Box<[(u32, OnceCell<Box<Recipe>>)]>,
    bytes: Box<[u8]>,
    /// Where the first value that is handed over will be. In a unit that is entered in a loop, that is always its frame.
    pub first_word: u32,
}

impl Exits {
    /// `renumber` gives the origin to keep for each of the graph's.
    pub fn new(graph: &Graph, recipes: &[Recipe], mut renumber: impl FnMut(OriginId) -> OriginId) -> Exits {
        let mut is_taken = vec![false; recipes.len()];
        graph.exits_taken().for_each(|exit| is_taken[graph.exits[exit.index()].snapshot.index()] = true);
        let any_values = graph.exits_taken().map(|exit| graph.exit_values(exit)).find(|values| !values.is_empty());
        let first_word = any_values.map(|values| graph.homes.word_for(values, 0));
        let mut bytes = Vec::new();
        let mut write = |(index, recipe): (usize, &Recipe)| {
            let start = bytes.len() as u32;
            let word = |handed: u32| graph.homes.word_for(&graph.snapshots[index], handed);
            is_taken[index].then(|| Writer { bytes: &mut bytes, word: &word }.recipe(recipe));
            (start, OnceCell::new())
        };
        let recipes = recipes.iter().enumerate().map(&mut write).collect();
        let exit =
            |it: &crate::ir::Exit| Exit { reason: it.reason, origin: renumber(it.origin), recipe: it.snapshot.0 };
        Exits {
            all: graph.exits.iter().map(exit).collect(),
            recipes,
            bytes: bytes[..].into(),
            first_word: first_word.unwrap_or(0),
        }
    }

    pub fn take(&self, index: usize) -> (Exit, &Recipe) {
        let exit = self.all[index];
        let (start, recipe) = &self.recipes[exit.recipe as usize];
        (exit, recipe.get_or_init(|| Box::new(Reader(&self.bytes[*start as usize..]).recipe())))
    }
}

/// A small number in the low bits of a larger one says what that is.
const TAG_BITS: u32 = 3;
const MORE: u8 = 0x80;

struct Writer<'a> {
    bytes: &'a mut Vec<u8>,
    /// Where a value that is handed over will be.
    word: &'a dyn Fn(u32) -> u32,
}

impl Writer<'_> {
    fn number(&mut self, number: impl Into<u64>) {
        let mut number = number.into();
        while number >= MORE.into() {
            self.bytes.push(number as u8 | MORE);
            number >>= 7;
        }
        self.bytes.push(number as u8);
    }

    fn tagged(&mut self, tag: u64, number: impl Into<u64>) {
        self.number(number.into() << TAG_BITS | tag);
    }

    fn list<T>(&mut self, items: &[T], mut each: impl FnMut(&mut Self, &T)) {
        self.number(items.len() as u64);
        items.iter().for_each(|item| each(self, item));
    }

    fn operand(&mut self, operand: impl Into<Option<Operand>>) {
        match operand.into() {
            None => self.tagged(0, false),
            Some(Operand::Constant(value)) => {
                self.tagged(1, false);
                self.number(value.bits());
            }
            Some(Operand::Tagged(index)) => self.tagged(2, (self.word)(index)),
            Some(Operand::Integer(index)) => self.tagged(3, (self.word)(index)),
            Some(Operand::Float(index)) => self.tagged(4, (self.word)(index)),
            Some(Operand::Bool(index)) => self.tagged(5, (self.word)(index)),
            Some(Operand::Object(index)) => self.tagged(6, index),
            Some(Operand::Deferred(index)) => self.tagged(7, index),
        }
    }

    fn kind(&mut self, kind: ObjectKind) {
        let (tag, detail, object) = match kind {
            ObjectKind::Env { code, finished } => (0, finished.into(), code.value()),
            ObjectKind::Proc { code, lambda } => (1, lambda.into(), code.value()),
            ObjectKind::Array => (2, 0, Value::NIL),
            ObjectKind::Hash => (3, 0, Value::NIL),
            ObjectKind::String { template, chilled } => (4, chilled.into(), template.value()),
            ObjectKind::Unwind { is_break } => (5, is_break.into(), Value::NIL),
            ObjectKind::Plain { class, layout } => (6, layout, class.value()),
        };
        self.tagged(tag, detail);
        self.number(object.bits());
    }

    fn recipe(&mut self, recipe: &Recipe) {
        self.list(&recipe.frames, |out, frame| {
            out.number(frame.code.value().bits());
            out.tagged(frame.is_constructor.into(), frame.pc);
            out.operand(frame.env);
            out.operand(frame.variables);
            out.list(&frame.registers, |out, &(register, operand)| {
                out.number(register.0);
                out.operand(operand);
            });
        });
        self.list(&recipe.objects, |out, (kind, fields)| {
            out.kind(*kind);
            out.list(fields, |out, &field| out.operand(field));
        });
        self.list(&recipe.integers, |out, integer| {
            out.number((out.word)(integer.made));
            out.number((out.word)(integer.low_word));
            out.list(integer.operation.as_slice(), |out, &(index, operands)| {
                out.number(index as u64);
                operands.into_iter().for_each(|operand| out.operand(operand));
            });
        });
        match recipe.resumption {
            Resumption::Repeat => self.operand(None),
            Resumption::AfterCall { returned, result } => {
                [returned, result].into_iter().for_each(|it| self.operand(it))
            }
        }
    }
}

struct Reader<'a>(&'a [u8]);

impl Reader<'_> {
    fn number(&mut self) -> u64 {
        let len = self.0.iter().take_while(|&byte| byte & MORE != 0).count() + 1;
        let (digits, rest) = self.0.split_at(len);
        self.0 = rest;
        digits.iter().rev().fold(0, |number, &byte| number << 7 | u64::from(byte & !MORE))
    }

    fn tagged(&mut self) -> (u64, u32) {
        let number = self.number();
        (number % (1 << TAG_BITS), (number >> TAG_BITS) as u32)
    }

    fn value(&mut self) -> Value {
        // SAFETY: it was written from a value, which the unit keeps alive.
        unsafe { Value::from_bits(self.number()) }
    }

    fn list<T>(&mut self, mut each: impl FnMut(&mut Self) -> T) -> Box<[T]> {
        (0..self.number()).map(|_| each(self)).collect()
    }

    fn optional(&mut self) -> Option<Operand> {
        Some(match self.tagged() {
            (0, _) => return None,
            (1, _) => Operand::Constant(self.value()),
            (2, index) => Operand::Tagged(index),
            (3, index) => Operand::Integer(index),
            (4, index) => Operand::Float(index),
            (5, index) => Operand::Bool(index),
            (6, index) => Operand::Object(index),
            (_, index) => Operand::Deferred(index),
        })
    }

    fn operand(&mut self) -> Operand {
        self.optional().expect("an operand")
    }

    fn kind(&mut self) -> ObjectKind {
        let ((tag, detail), object) = (self.tagged(), self.value());
        let (is_set, code) = (detail != 0, || object.cast::<Gc<Code>>().expect("code"));
        match tag {
            0 => ObjectKind::Env { code: code(), finished: is_set },
            1 => ObjectKind::Proc { code: code(), lambda: is_set },
            2 => ObjectKind::Array,
            3 => ObjectKind::Hash,
            4 => ObjectKind::String { template: object.cast().expect("a String"), chilled: is_set },
            5 => ObjectKind::Unwind { is_break: is_set },
            _ => ObjectKind::Plain { class: object.cast::<Module>().expect("a class").id(), layout: detail },
        }
    }

    fn frame(&mut self) -> FrameRecipe {
        let (code, (is_constructor, pc)) = (self.value().cast().expect("code"), self.tagged());
        let (env, variables) = (self.optional(), self.optional());
        let registers = self.list(|input| (Reg(input.number() as u16), input.operand()));
        FrameRecipe { code, pc, env, variables, registers, is_constructor: is_constructor != 0 }
    }

    fn recipe(&mut self) -> Recipe {
        let frames = self.list(Reader::frame);
        let objects = self.list(|input| (input.kind(), input.list(Reader::operand)));
        let integers = self.list(|input| DeferredInteger {
            made: input.number() as u32,
            low_word: input.number() as u32,
            operation: input.list(|it| (it.number() as usize, [it.operand(), it.operand()])).first().copied(),
        });
        let resumption = match self.optional() {
            Some(returned) => Resumption::AfterCall { returned, result: self.operand() },
            None => Resumption::Repeat,
        };
        Recipe { frames, objects, integers, resumption }
    }
}
