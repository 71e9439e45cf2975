//! Character classes: brackets, POSIX names, properties and escapes such as `\d`.

use super::parser::{Parser, Repertoire};
use super::{Class, Node, Parsed, WORD};

const UNFINISHED: &str = "premature end of char-class";

/// Each POSIX bracket, with its part of ASCII.
const POSIX: &[(&str, &[(u8, u8)])] = &[
    ("alnum", &[(b'0', b'9'), (b'A', b'Z'), (b'a', b'z')]),
    ("alpha", &[(b'A', b'Z'), (b'a', b'z')]),
    ("ascii", &[(0, 0x7f)]),
    ("blank", &[(b'\t', b'\t'), (b' ', b' ')]),
    ("cntrl", &[(0, 0x1f), (0x7f, 0x7f)]),
    ("digit", &[(b'0', b'9')]),
    ("graph", &[(b'!', b'~')]),
    ("lower", &[(b'a', b'z')]),
    ("print", &[(b' ', b'~')]),
    ("punct", &[(b'!', b'/'), (b':', b'@'), (b'[', b'`'), (b'{', b'~')]),
    ("space", &[(b'\t', b'\r'), (b' ', b' ')]),
    ("upper", &[(b'A', b'Z')]),
    ("word", WORD),
    ("xdigit", &[(b'0', b'9'), (b'A', b'F'), (b'a', b'f')]),
];

fn posix_class(name: &str, ascii: bool) -> Option<Class> {
    let &(name, ranges) = POSIX.iter().find(|(known, _)| *known == name)?;
    Some(match name {
        "ascii" | "xdigit" => Class::Ascii(ranges),
        _ if ascii => Class::Ascii(ranges),
        _ => Class::Posix(name),
    })
}

/// One step through a bracket.
enum Member {
    Characters(Vec<u32>),
    Set(Class),
}

impl Parser<'_> {
    /// After `[`.
    pub(super) fn bracket_node(&mut self) -> Parsed<Node> {
        Ok(Node::Class { class: self.bracket()?, fold: self.mode.fold })
    }

    /// After a backslash.
    pub(super) fn class_escape(&mut self) -> Parsed<Option<Class>> {
        let Some(letter) = self.peek() else { return Ok(None) };
        let name = match letter.to_ascii_lowercase() {
            b'd' => "digit",
            b'w' => "word",
            b's' => "space",
            b'h' => "xdigit",
            b'p' if self.peek_at(1) == Some(b'{') => return self.property(letter == b'P').map(Some),
            b'p' => {
                self.warn(format!("invalid Unicode Property \\{}", char::from(letter)), false);
                return Ok(None);
            }
            _ => return Ok(None),
        };
        self.at += 1;
        let class = posix_class(name, self.mode.repertoire != Repertoire::Unicode);
        Ok(class.map(|class| class.negated_if(letter.is_ascii_uppercase())))
    }

    fn property(&mut self, negated: bool) -> Parsed<Class> {
        self.at += 2;
        let negated = negated != self.eat("^");
        let mut name = String::new();
        while !self.eat("}") {
            let letter = self.next().filter(|byte| !b"(){|".contains(byte));
            name.push(letter.ok_or_else(|| format!("invalid character property name {{{name}}}"))?.into());
        }
        self.tree.has_property = true;
        Ok(Class::Property(name).negated_if(negated))
    }

    fn bracket(&mut self) -> Parsed<Class> {
        let negated = self.eat("^");
        let (mut operands, mut members) = (Vec::new(), Vec::new());
        if self.peek() == Some(b']') {
            if !self.codes[self.at + 1..].contains(&b']'.into()) {
                return Err("empty char-class".into());
            }
            self.warn("character class has ']' without escape", false);
            self.range(&mut members)?;
        }
        while !self.eat("]") {
            if self.eat("&&") {
                operands.push(Class::Union(std::mem::take(&mut members)));
            } else {
                self.range(&mut members)?;
            }
        }
        operands.push(Class::Union(members));
        Ok(if operands.len() == 1 { operands.remove(0) } else { Class::Intersection(operands) }.negated_if(negated))
    }

    fn at_nested_bracket(&self) -> bool {
        self.peek() == Some(b'[') && self.peek_at(1) != Some(b':')
    }

    /// Whether a hyphen comes next that has something after it.
    fn at_range_hyphen(&self) -> bool {
        self.peek() == Some(b'-')
            && !matches!((self.peek_at(1), self.peek_at(2)), (Some(b']'), _) | (Some(b'&'), Some(b'&')))
    }

    fn range(&mut self, members: &mut Vec<Class>) -> Parsed<()> {
        let single = |code| Class::Range(code, code);
        let is_nested = self.at_nested_bracket();
        if self.at_range_hyphen() && (!members.is_empty() || self.peek_at(1) == Some(b'-')) {
            self.warn("character class has '-' without escape", false);
        }
        let mut low = match self.member()? {
            Member::Characters(codes) => codes,
            Member::Set(class) => {
                members.push(class);
                if self.at_range_hyphen() && !is_nested {
                    return Err("unmatched range specifier in char-class".into());
                }
                return Ok(());
            }
        };
        if self.at_range_hyphen() && self.eat("-") {
            let is_nested = self.at_nested_bracket();
            match self.member()? {
                Member::Set(class) if is_nested => members.extend([single(b'-'.into()), class]),
                Member::Set(_) => return Err("char-class value at end of range".into()),
                Member::Characters(high) => {
                    let first = low.pop().filter(|&first| first <= high[0]).ok_or("empty range in char class")?;
                    members.push(Class::Range(first, high[0]));
                    low.extend(&high[1..]);
                }
            }
        }
        members.extend(low.into_iter().map(single));
        Ok(())
    }

    fn member(&mut self) -> Parsed<Member> {
        Ok(match self.next().ok_or(UNFINISHED)? {
            b'\\' => match self.class_escape()? {
                Some(class) => Member::Set(class),
                None => Member::Characters(self.character_escape()?),
            },
            b'[' if let Some(class) = self.posix_bracket() => Member::Set(class),
            b'[' if !self.at_misspelled_posix_bracket() => Member::Set(self.nested(Self::bracket)?),
            _ => Member::Characters(vec![self.literal()?]),
        })
    }

    fn posix_bracket(&mut self) -> Option<Class> {
        let start = self.at;
        if self.eat(":") {
            let negated = self.eat("^");
            if let Some((name, _)) = POSIX.iter().find(|(name, _)| self.eat(name))
                && self.eat(":]")
            {
                return Some(posix_class(name, self.mode.repertoire == Repertoire::Ascii)?.negated_if(negated));
            }
        }
        self.at = start;
        None
    }

    /// In `[[:nothing:]]` the inner bracket is an ordinary character.
    fn at_misspelled_posix_bracket(&self) -> bool {
        let close = (1..).find(|&ahead| matches!(self.peek_at(ahead), None | Some(b']'))).unwrap_or(0);
        let ends_in_colon =
            close > 1 && self.peek_at(close - 1) == Some(b':') && self.peek_at(close - 2) != Some(b'\\');
        self.peek() == Some(b':') && ends_in_colon && self.peek_at(close).is_some()
    }
}
