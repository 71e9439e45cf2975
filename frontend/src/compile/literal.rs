//! Numbers, strings, symbols, regexps and ranges.

use super::expression::effects;
use super::*;
use ruby_prism::{Integer, RangeNode, StringNode, SymbolNode};

/// Prism's flags for a regexp, in the order of their bits from the third on, and what each means to Ruby.
const REGEXP_FLAGS: [u32; 8] = [1, 2, 4, 0, fixed(b'e'), 32 | (b'n' as u32) << 8, fixed(b's'), fixed(b'u')];
const REGEXP_FRAGMENT: u32 = 64;
const REGEXP_ONCE: u16 = 1 << 5;
const REGEXP_FORCED_UTF_8: u16 = 1 << 10;
const REGEXP_FORCED_BINARY: u16 = 1 << 11;
const REGEXP_FORCED_US_ASCII: u16 = 1 << 12;

/// The most parts that one `Concat` takes.
const MAX_PARTS: usize = 256;

const fn fixed(letter: u8) -> u32 {
    16 | (letter as u32) << 8
}

fn regexp_flags(flags: u16) -> u32 {
    (2..).zip(REGEXP_FLAGS).filter(|(bit, _)| flags >> bit & 1 != 0).fold(0, |all, (_, flag)| all | flag)
}

fn integer(value: &Integer) -> Literal {
    let (negative, digits) = value.to_u32_digits();
    let magnitude = match *digits {
        [low] => low as i64,
        [low, high] if high < 1 << 30 => (high as i64) << 32 | low as i64,
        _ => return Literal::BigInt { negative, digits: digits.into() },
    };
    Literal::Int(if negative { -magnitude } else { magnitude })
}

fn number(node: &Node) -> Option<Literal> {
    Some(match_node! { node;
        as_integer_node(int) => integer(&int.value()),
        as_float_node(float) => Literal::Float(float.value()),
        as_rational_node(ratio) => {
            Literal::Rational(Box::new([integer(&ratio.numerator()), integer(&ratio.denominator())]))
        },
        as_imaginary_node(imaginary) => Literal::Imaginary(Box::new(number(&imaginary.numeric())?)),
        _ => return None,
    })
}

/// The value of an Integer literal that is a Fixnum.
pub fn fixnum(node: &Node) -> Option<i64> {
    match integer(&node.as_integer_node()?.value()) {
        Literal::Int(int) => Some(int),
        _ => None,
    }
}

enum Part<'pr> {
    Text(Vec<u8>, u8),
    Code(Node<'pr>),
}

impl<'pr> Compiler<'pr> {
    pub(super) fn as_immediate(&self, node: &Node<'pr>) -> Option<Immediate> {
        Some(match_node! { node;
            as_nil_node(_) => Immediate::Nil,
            as_true_node(_) => Immediate::True,
            as_false_node(_) => Immediate::False,
            as_symbol_node(symbol) => Immediate::Symbol(self.symbol(&symbol)),
            _ => Immediate::Int(fixnum(node)?.try_into().ok()?),
        })
    }

    /// Compiles `node` if it is a literal.
    pub(super) fn literal(&mut self, node: &Node<'pr>, dst: Dst) -> bool {
        match_node! { node;
            as_self_node(_) => self.copy(dst, Reg::SELF),
            as_string_node(string) => self.string(self.text(&string), dst),
            as_array_node(array) => self.array(&nodes(array.elements()), dst),
            as_hash_node(hash) => self.hash(&nodes(hash.elements()), dst),
            as_keyword_hash_node(hash) => self.hash(&nodes(hash.elements()), dst),
            as_splat_node(_) => self.array(std::slice::from_ref(node), dst),
            as_range_node(range) => self.range(&range, dst),
            as_interpolated_string_node(string) => self.interpolated_string(string.parts(), dst),
            as_interpolated_symbol_node(symbol) => {
                let string = self.concatenation(symbol.parts());
                self.runtime(dst, RuntimeOp::Intern, &[string])
            },
            as_x_string_node(command) => {
                let encoding = self.encoding(command.is_forced_utf8_encoding(), command.is_forced_binary_encoding());
                let string = self.literal_value(Literal::String { bytes: command.unescaped().into(), encoding });
                self.send(dst, CallKind::Function, Reg::SELF, "`", &[string])
            },
            as_interpolated_x_string_node(command) => {
                let string = self.concatenation(command.parts());
                self.send(dst, CallKind::Function, Reg::SELF, "`", &[string])
            },
            as_regular_expression_node(regexp) => self.regexp(regexp.unescaped(), regexp.flags(), dst),
            as_interpolated_regular_expression_node(regexp) => {
                self.interpolated_regexp(regexp.parts(), regexp.flags(), dst)
            },
            as_match_last_line_node(regexp) => {
                self.match_last_line(dst, |this, dst| this.regexp(regexp.unescaped(), regexp.flags(), dst))
            },
            as_interpolated_match_last_line_node(regexp) => {
                self.match_last_line(dst, |this, dst| this.interpolated_regexp(regexp.parts(), regexp.flags(), dst))
            },
            as_source_file_node(_) => {
                self.string(Literal::String { bytes: self.source.path.clone(), encoding: encoding_index::UTF_8 }, dst)
            },
            as_source_line_node(_) => {
                let line = self.lines.line_at(self.position);
                self.load(dst, Immediate::Int(line))
            },
            as_source_encoding_node(_) => self.load_literal(dst, Literal::Encoding(self.source.encoding)),
            _ => if let Some(immediate) = self.as_immediate(node) {
                self.load(dst, immediate)
            } else if let Some(number) = number(node) {
                self.load_literal(dst, number)
            } else {
                return false;
            },
        }
        true
    }

    fn add_literal(&mut self, literal: Literal) -> u32 {
        self.scope.literals.push(literal);
        self.scope.literals.len() as u32 - 1
    }

    pub(super) fn load_literal(&mut self, dst: Dst, literal: Literal) {
        if let Some(dst) = dst {
            let literal = self.add_literal(literal);
            self.emit(Insn::LoadLiteral { dst, literal });
        }
    }

    pub(super) fn literal_value(&mut self, literal: Literal) -> Reg {
        let dst = self.temporary();
        self.load_literal(Some(dst), literal);
        dst
    }

    /// Like `operand`, but a string literal is not copied.
    pub(super) fn shared_operand(&mut self, node: &Node<'pr>, later: Option<Span>) -> Reg {
        match node.as_string_node() {
            Some(string) => self.literal_value(self.text(&string)),
            None => self.operand(node, later),
        }
    }

    fn encoding(&self, forced_utf8: bool, forced_binary: bool) -> u8 {
        match (forced_utf8, forced_binary) {
            (true, _) => encoding_index::UTF_8,
            (_, true) => encoding_index::BINARY,
            _ => self.source.encoding,
        }
    }

    pub(super) fn symbol(&self, node: &SymbolNode) -> Id {
        let name = node.unescaped();
        Id::intern(name, self.encoding(node.is_forced_utf8_encoding(), node.is_forced_binary_encoding()))
    }

    fn string_encoding(&self, node: &StringNode) -> u8 {
        match self.encoding(node.is_forced_utf8_encoding(), node.is_forced_binary_encoding()) {
            encoding_index::US_ASCII if !node.unescaped().is_ascii() => encoding_index::BINARY,
            encoding => encoding,
        }
    }

    pub(super) fn text(&self, node: &StringNode) -> Literal {
        Literal::String { bytes: node.unescaped().into(), encoding: self.string_encoding(node) }
    }

    fn string(&mut self, text: Literal, dst: Dst) {
        match (dst, self.frozen_string_literal) {
            (Some(_), Some(true)) if self.traces_string_literals => {
                self.once(dst, |this, dst| this.traced_string(text, true, dst));
            }
            (Some(_), None) if self.traces_string_literals => self.traced_string(text, false, dst),
            (None, _) | (_, Some(true)) => self.load_literal(dst, text),
            (Some(dst), setting) => {
                let literal = self.add_literal(text);
                self.emit(Insn::NewString { dst, literal, chilled: setting.is_none() });
            }
        }
    }

    fn traced_string(&mut self, text: Literal, frozen: bool, dst: Dst) {
        let (literal, line) = (self.add_literal(text), self.lines.line_at(self.position));
        let string = self.emit_value(|dst| Insn::NewString { dst, literal, chilled: !frozen });
        self.runtime(dst, RuntimeOp::NoteOrigin { line, frozen }, &[string]);
    }

    /// Flattens nested interpolations, and joins adjacent text.
    fn collect_parts(&self, list: NodeList<'pr>, parts: &mut Vec<Part<'pr>>) {
        for node in &list {
            match_node! { node;
                as_interpolated_string_node(inner) => self.collect_parts(inner.parts(), parts),
                as_string_node(string) => {
                    let (bytes, encoding) = (string.unescaped(), self.string_encoding(&string));
                    match parts.last_mut() {
                        Some(Part::Text(text, known)) if *known == encoding || bytes.is_ascii() => text.extend(bytes),
                        Some(Part::Text(text, known)) if text.is_ascii() => {
                            text.extend(bytes);
                            *known = encoding;
                        }
                        _ => parts.push(Part::Text(bytes.to_vec(), encoding)),
                    }
                },
                _ => parts.push(Part::Code(node)),
            }
        }
    }

    fn parts(&self, list: NodeList<'pr>) -> Vec<Part<'pr>> {
        let mut parts = Vec::new();
        self.collect_parts(list, &mut parts);
        parts
    }

    fn part_values(&mut self, parts: Vec<Part<'pr>>) -> Vec<Reg> {
        let mut values: Vec<Reg> = Vec::new();
        for part in parts {
            if values.len() == MAX_PARTS {
                let dst = values[0];
                self.emit(Insn::Concat { dst, parts: std::mem::replace(&mut values, vec![dst]).into() });
                self.scope.next_register = dst.0.saturating_add(1);
            }
            values.push(match part {
                Part::Text(bytes, encoding) => self.literal_value(Literal::String { bytes: bytes.into(), encoding }),
                Part::Code(node) => {
                    let dst = self.temporary();
                    let inner = node.as_embedded_statements_node().and_then(|embedded| embedded.statements());
                    self.within(&node, |this| {
                        let src = this.value_near(&inner.map_or(share(&node), |list| list.as_node()), Some(dst));
                        this.emit(Insn::Stringify { dst, src });
                    });
                    dst
                }
            });
        }
        values
    }

    fn concatenation(&mut self, list: NodeList<'pr>) -> Reg {
        let parts = self.part_values(self.parts(list)).into();
        self.emit_value(|dst| Insn::Concat { dst, parts })
    }

    fn interpolated_string(&mut self, list: NodeList<'pr>, dst: Dst) {
        let parts = self.parts(list);
        if let [Part::Text(bytes, encoding)] = &parts[..] {
            return self.string(Literal::String { bytes: bytes[..].into(), encoding: *encoding }, dst);
        }
        let parts = self.part_values(parts).into();
        self.emit_to(dst, |dst| Insn::Concat { dst, parts });
    }

    fn regexp(&mut self, source: &[u8], flags: u16, dst: Dst) {
        // In any other source, the engine sees for itself what calls for UTF-8.
        let is_utf8 = flags & REGEXP_FORCED_UTF_8 != 0 && self.source.encoding == encoding_index::US_ASCII;
        let encoding = match flags & REGEXP_FORCED_US_ASCII {
            0 => self.encoding(is_utf8, flags & REGEXP_FORCED_BINARY != 0),
            _ => encoding_index::US_ASCII,
        };
        // Loaded even if unused, since a faulty pattern must be reported.
        let dst = self.target(dst);
        self.load_literal(Some(dst), Literal::Regexp { source: source.into(), encoding, flags: regexp_flags(flags) });
    }

    fn interpolated_regexp(&mut self, list: NodeList<'pr>, flags: u16, dst: Dst) {
        if flags & REGEXP_ONCE != 0 {
            return self.once(dst, |this, dst| this.interpolated_regexp(list, flags & !REGEXP_ONCE, dst));
        }
        let parts = self.parts(list);
        for part in &parts {
            // A faulty escape in the fixed text is a syntax error.
            if let Part::Text(text, encoding) = part
                && text.windows(2).any(|pair| matches!(pair, [b'\\', b'x' | b'u']))
            {
                let (source, flags) = (text[..].into(), regexp_flags(flags) | REGEXP_FRAGMENT);
                self.with_temporaries(|this| {
                    _ = this.literal_value(Literal::Regexp { source, encoding: *encoding, flags })
                });
            }
        }
        let parts = self.part_values(parts);
        self.runtime(dst, RuntimeOp::NewRegexp { flags: regexp_flags(flags) }, &parts);
    }

    fn match_last_line(&mut self, dst: Dst, regexp: impl FnOnce(&mut Self, Dst)) {
        let pattern = self.temporary();
        regexp(self, Some(pattern));
        let line = self.emit_value(|dst| Insn::GetGlobal { dst, name: Id::new("$_") });
        self.send(dst, CallKind::Public, pattern, "=~", &[line]);
    }

    fn range(&mut self, range: &RangeNode<'pr>, dst: Dst) {
        let exclusive = range.is_exclude_end();
        let bound = |node: Option<Node>| match node {
            None | Some(Node::NilNode { .. }) => Some(None),
            Some(node) => fixnum(&node).map(Some),
        };
        if let (Some(first), Some(last)) = (bound(range.left()), bound(range.right())) {
            return self.load_literal(dst, Literal::Range { first, last, exclusive });
        }
        let text = |node: Option<Node<'pr>>| Some(self.text(&node?.as_string_node()?));
        if let (Some(first), Some(last)) = (text(range.left()), text(range.right())) {
            return self.load_literal(dst, Literal::StringRange { ends: Box::new([first, last]), exclusive });
        }
        let later = range.right().as_ref().and_then(effects);
        let [first, last] = [range.left(), range.right()].map(|node| match node {
            Some(node) => self.operand(&node, later),
            None => self.immediate(Immediate::Nil),
        });
        self.emit_to(dst, |dst| Insn::NewRange { dst, first, last, exclusive });
    }
}
