//! Alternatives, sequences and quantifiers.

use super::{Anchor, Node, Parsed, Tree};
use crate::characters::Charset;
use crate::pattern::{EXTENDED, IGNORE_CASE, MULTILINE};
use tancho_vm::Encoding;

const MAX_DEPTH: u32 = 1000;
const MAX_STACKED_QUANTIFIERS: u32 = 8;
const MAX_REPEAT: u32 = 100_000;
const TOO_DEEP: &str = "parse depth limit over";

/// What `(?d)`, `(?a)` and `(?u)` select.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Repertoire {
    Default,
    Ascii,
    Unicode,
}

#[derive(Clone, Copy)]
pub(super) struct Mode {
    pub fold: bool,
    pub extended: bool,
    pub multiline: bool,
    pub repertoire: Repertoire,
}

pub(super) struct Parser<'a> {
    pub codes: &'a [u32],
    pub at: usize,
    pub encoding: Encoding,
    pub charset: Charset,
    pub mode: Mode,
    depth: u32,
    pub tree: Tree,
    /// The result of a first pass, which references and named groups need.
    pub survey: Option<&'a Tree>,
    pub needs_survey: bool,
}

pub fn parse(source: &[u8], encoding: Encoding, options: u32) -> Parsed<Tree> {
    let codes = Charset::of(encoding).decode(source);
    let (first, needs_survey) = Parser::new(&codes, encoding, options, None).run()?;
    if !needs_survey {
        return Ok(first);
    }
    Ok(Parser::new(&codes, encoding, options, Some(&numbered_by_names(first))).run()?.0)
}

/// Checks the escapes that spell characters in a piece of a pattern, and gives the encoding that it requires.
pub fn encoding_of_escapes(source: &[u8], encoding: Encoding) -> Parsed<Option<Encoding>> {
    let codes = Charset::of(encoding).decode(source);
    let mut parser = Parser::new(&codes, encoding, 0, None);
    while let Some(byte) = parser.next() {
        if byte == b'\\' { parser.character_escape().map(drop) } else { parser.literal().map(drop) }?;
    }
    Ok(parser.tree.required_encoding)
}

/// Fails when the native stack is nearly full.
pub fn check_depth() -> Parsed<()> {
    tancho_vm::interrupt::check_stack().map_err(|throw| throw.take()).map_err(|_| TOO_DEEP.into())
}

/// Once a pattern has names, its other groups do not capture.
fn numbered_by_names(mut tree: Tree) -> Tree {
    let mut groups: Vec<&mut usize> = tree.names.iter_mut().flat_map(|name| &mut name.groups).collect();
    groups.sort();
    if !groups.is_empty() {
        tree.group_count = groups.len() + 1;
    }
    groups.into_iter().zip(1..).for_each(|(group, number)| *group = number);
    tree
}

/// The one node, or all of them joined. A tree lives as long as its Regexp, so it keeps no spare room.
fn only_or(mut nodes: Vec<Node>, join: fn(Vec<Node>) -> Node) -> Node {
    if nodes.len() == 1 {
        return nodes.remove(0);
    }
    nodes.shrink_to_fit();
    join(nodes)
}

impl<'a> Parser<'a> {
    fn new(codes: &'a [u32], encoding: Encoding, options: u32, survey: Option<&'a Tree>) -> Parser<'a> {
        let mode = Mode {
            fold: options & IGNORE_CASE != 0,
            extended: options & EXTENDED != 0,
            multiline: options & MULTILINE != 0,
            repertoire: Repertoire::Default,
        };
        let tree = Tree {
            root: Node::EMPTY,
            group_count: 1,
            names: Vec::new(),
            required_encoding: None,
            has_property: false,
            warnings: Vec::new(),
        };
        let charset = Charset::of(encoding);
        Parser { codes, at: 0, encoding, charset, mode, depth: 0, tree, survey, needs_survey: false }
    }

    fn run(mut self) -> Parsed<(Tree, bool)> {
        self.tree.root = self.alternatives()?;
        if self.at < self.codes.len() {
            return Err("unmatched close parenthesis".into());
        }
        Ok((self.tree, self.needs_survey))
    }

    /// The next character, with all beyond ASCII as 0xff.
    pub fn peek(&self) -> Option<u8> {
        self.peek_at(0)
    }

    pub fn peek_at(&self, ahead: usize) -> Option<u8> {
        self.codes.get(self.at + ahead).map(|&code| if code < 0x80 { code as u8 } else { 0xff })
    }

    pub fn next(&mut self) -> Option<u8> {
        self.peek().inspect(|_| self.at += 1)
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let found = text.bytes().enumerate().all(|(ahead, byte)| self.peek_at(ahead) == Some(byte));
        self.at += if found { text.len() } else { 0 };
        found
    }

    /// The character that was just read, standing for itself.
    pub fn literal(&mut self) -> Parsed<u32> {
        let code = self.codes[self.at - 1];
        if code >= 0x80 {
            self.require(self.encoding)?;
        }
        Ok(code)
    }

    pub fn require(&mut self, encoding: Encoding) -> Parsed<()> {
        match self.tree.required_encoding.replace(encoding) {
            Some(other) if other != encoding && other == Encoding::UTF_8 => {
                Err("non ASCII character in UTF-8 regexp".into())
            }
            Some(other) if other != encoding => Err("UTF-8 character in non UTF-8 regexp".into()),
            _ => Ok(()),
        }
    }

    /// Up to `limit` digits.
    pub fn number(&mut self, radix: u32, limit: usize) -> Option<u32> {
        let mut number = None;
        for _ in 0..limit {
            let Some(digit) = self.peek().and_then(|byte| char::from(byte).to_digit(radix)) else { break };
            number = Some(number.unwrap_or(0u32).saturating_mul(radix).saturating_add(digit));
            self.at += 1;
        }
        number
    }

    pub fn nested<T>(&mut self, body: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(TOO_DEEP.into());
        }
        check_depth()?;
        let result = body(self);
        self.depth -= 1;
        result
    }

    pub fn alternatives(&mut self) -> Parsed<Node> {
        Ok(only_or(self.branches()?, Node::Choice))
    }

    pub fn branches(&mut self) -> Parsed<Vec<Node>> {
        self.nested(|this| {
            let mut branches = vec![this.sequence()?];
            while this.eat("|") {
                branches.push(this.sequence()?);
            }
            Ok(branches)
        })
    }

    fn sequence(&mut self) -> Parsed<Node> {
        let mut nodes: Vec<Node> = Vec::new();
        loop {
            self.skip_comments()?;
            if matches!(self.peek(), None | Some(b'|' | b')')) {
                return Ok(only_or(nodes, Node::Sequence));
            }
            let atom = self.atom(&mut nodes)?;
            let node = self.quantified(atom)?;
            match (nodes.last_mut(), node) {
                (Some(Node::Text { codes, fold }), Node::Text { codes: more, fold: same }) if *fold == same => {
                    codes.extend(more);
                }
                (_, node) => nodes.push(node),
            }
        }
    }

    fn skip_comments(&mut self) -> Parsed<()> {
        let start = self.at;
        loop {
            if self.eat("(?#") {
                while !self.eat(")") {
                    let escape = self.next().ok_or("end pattern in group")? == b'\\';
                    self.at += usize::from(escape && self.peek().is_some());
                }
            } else if self.mode.extended && self.eat("#") {
                while self.next().is_some_and(|byte| byte != b'\n') {}
            } else if self.mode.extended && matches!(self.peek(), Some(b' ' | b'\t' | b'\n' | b'\r' | 0x0c)) {
                self.at += 1;
            } else {
                let is_ascii = self.codes[start..self.at].iter().all(|&code| code < 0x80);
                return if is_ascii { Ok(()) } else { self.require(self.encoding) };
            }
        }
    }

    pub fn text(&self, codes: Vec<u32>) -> Node {
        Node::Text { codes, fold: self.mode.fold }
    }

    /// `preceding` takes what a following quantifier must not apply to.
    fn atom(&mut self, preceding: &mut Vec<Node>) -> Parsed<Node> {
        if self.quantifier()?.is_some() {
            return Err("target of repeat operator is not specified".into());
        }
        Ok(match self.next() {
            Some(b'(') => self.group()?,
            Some(b'[') => self.bracket_node()?,
            Some(b'\\') => self.escape(preceding)?,
            Some(b'.') => Node::Any { newline: self.mode.multiline },
            Some(b'^') => Node::Anchor(Anchor::LineStart),
            Some(b'$') => Node::Anchor(Anchor::LineEnd),
            letter => {
                if letter == Some(b']') && self.at > 1 {
                    self.warn("regular expression has ']' without escape", true);
                }
                let code = self.literal()?;
                self.text(vec![code])
            }
        })
    }

    fn quantified(&mut self, mut node: Node) -> Parsed<Node> {
        for _ in 0..=MAX_STACKED_QUANTIFIERS {
            self.skip_comments()?;
            let Some(Quantifier { min, max, greedy, possessive }) = self.quantifier()? else { return Ok(node) };
            node = Node::Repeat { body: Box::new(node), min, max, greedy };
            self.warn_of_nested_repeat(&node);
            if possessive {
                node = Node::Atomic(Box::new(node));
            }
        }
        Err(TOO_DEEP.into())
    }

    fn quantifier(&mut self) -> Parsed<Option<Quantifier>> {
        let (min, max) = match self.peek() {
            Some(b'*') => (0, None),
            Some(b'+') => (1, None),
            Some(b'?') => (0, Some(1)),
            Some(b'{') => return self.interval(),
            _ => return Ok(None),
        };
        self.at += 1;
        let greedy = !self.eat("?");
        Ok(Some(Quantifier { min, max, greedy, possessive: greedy && self.eat("+") }))
    }

    /// A brace that does not open a well-formed interval is an ordinary character.
    fn interval(&mut self) -> Parsed<Option<Quantifier>> {
        let start = self.at;
        self.at += 1;
        let low = self.number(10, usize::MAX);
        let has_comma = self.eat(",");
        let high = if has_comma { self.number(10, usize::MAX) } else { low };
        if low.max(high) > Some(MAX_REPEAT) {
            return Err("too big number for repeat range".into());
        }
        if low.or(high).is_none() || !self.eat("}") {
            self.at = start;
            return Ok(None);
        }
        let min = low.unwrap_or(0);
        if high.is_some_and(|max| max < min) {
            return Err("upper is smaller than lower in repeat range".into());
        }
        Ok(Some(Quantifier { min, max: high, greedy: !(has_comma && self.eat("?")), possessive: false }))
    }
}

struct Quantifier {
    min: u32,
    max: Option<u32>,
    greedy: bool,
    possessive: bool,
}
