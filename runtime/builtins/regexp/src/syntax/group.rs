//! Parenthesised groups, and references to them.

use super::parser::{Parser, Repertoire};
use super::{GroupName, Node, Parsed};

const MAX_GROUPS: usize = 32767;

impl Parser<'_> {
    /// After `(`.
    pub(super) fn group(&mut self) -> Parsed<Node> {
        if !self.eat("?") {
            let has_names = self.survey.is_some_and(|survey| !survey.names.is_empty());
            return if has_names { self.group_body().map(enclosed) } else { self.capture() };
        }
        match self.next().ok_or("end pattern in group")? {
            b':' => self.group_body(),
            b'=' => self.look(false, false),
            b'!' => self.look(false, true),
            b'>' => Ok(Node::Atomic(Box::new(self.group_body()?))),
            b'~' => Ok(Node::Absent(Box::new(self.group_body()?))),
            b'<' if self.peek().is_none() => Err("end pattern with unmatched parenthesis".into()),
            b'<' if self.eat("=") => self.look(true, false),
            b'<' if self.eat("!") => self.look(true, true),
            b'<' => self.named_capture(b'>'),
            b'\'' => self.named_capture(b'\''),
            b'(' => self.condition(),
            _ => {
                self.at -= 1;
                self.options()
            }
        }
    }

    fn look(&mut self, behind: bool, negated: bool) -> Parsed<Node> {
        let first_group = self.tree.group_count;
        let body = Box::new(self.group_body()?);
        let is_measurable = |branch: &Node| branch.fixed_len(&|_| None).is_some() || branch.contains(&Node::is_call);
        let captures = negated && self.tree.group_count > first_group;
        // Only the second pass knows which groups capture, and where the calls are.
        if behind && (captures || !body.branches().iter().all(is_measurable)) {
            self.needs_survey = true;
            if self.survey.is_some() {
                return Err("invalid pattern in look-behind".into());
            }
        }
        Ok(Node::Look { behind, negated, body })
    }

    fn group_body(&mut self) -> Parsed<Node> {
        let body = self.alternatives()?;
        self.close_group().map(|()| body)
    }

    fn close_group(&mut self) -> Parsed<()> {
        if self.eat(")") { Ok(()) } else { Err("end pattern with unmatched parenthesis".into()) }
    }

    fn capture(&mut self) -> Parsed<Node> {
        let group = self.tree.group_count;
        if group > MAX_GROUPS {
            return Err("too many capture groups are specified".into());
        }
        self.tree.group_count += 1;
        Ok(Node::Capture { group, body: Box::new(self.group_body()?) })
    }

    fn named_capture(&mut self, closer: u8) -> Parsed<Node> {
        let (first, name) = (self.peek(), self.name(closer)?);
        if matches!(first, Some(b'0'..=b'9' | b'-')) {
            return Err(format!("invalid group name <{}>", String::from_utf8_lossy(&name)));
        }
        self.needs_survey = true;
        let group = self.tree.group_count;
        match self.tree.names.iter_mut().find(|known| known.name == name) {
            Some(known) => known.groups.push(group),
            None => self.tree.names.push(GroupName { name, groups: vec![group] }),
        }
        self.capture()
    }

    fn name(&mut self, closer: u8) -> Parsed<Vec<u8>> {
        let mut name = Vec::new();
        loop {
            match self.next() {
                Some(byte) if byte != closer && (byte != b')' || name.is_empty()) => {
                    let code = self.literal()?;
                    self.charset.encode(code, &mut name);
                }
                _ if name.is_empty() => return Err("group name is empty".into()),
                Some(byte) if byte == closer => return Ok(name),
                _ => return Err(format!("invalid group name <{}>", String::from_utf8_lossy(&name))),
            }
        }
    }

    /// `(?i)` takes in the rest of the enclosing group, alternatives included.
    fn options(&mut self) -> Parsed<Node> {
        let (outer, start, mut on) = (self.mode, self.at, true);
        let body = loop {
            match self.next().ok_or("end pattern in group")? {
                b'-' => on = false,
                b'i' => self.mode.fold = on,
                b'm' => self.mode.multiline = on,
                b'x' => self.mode.extended = on,
                b'a' if on => self.mode.repertoire = Repertoire::Ascii,
                b'd' if on => self.mode.repertoire = Repertoire::Default,
                b'u' if on => self.mode.repertoire = Repertoire::Unicode,
                b':' => break self.group_body(),
                b')' if self.at > start + 1 => break self.alternatives(),
                _ => return Err("undefined group option".into()),
            }
        };
        self.mode = outer;
        body.map(enclosed)
    }

    /// After `(?(`.
    fn condition(&mut self) -> Parsed<Node> {
        let groups = match self.reference_closer() {
            Some(closer) => {
                let name = self.name(closer)?;
                self.referenced_groups(&name)?
            }
            None => {
                let number = self.number(10, usize::MAX).ok_or("invalid backref number/name")?;
                self.numbered_group(number.into())?
            }
        };
        if !self.eat(")") {
            return Err("undefined group option".into());
        }
        let mut branches = self.branches()?;
        self.close_group()?;
        if branches.len() == 1 {
            branches.push(Node::EMPTY);
        }
        let branches = branches.try_into().map_err(|_| "invalid conditional pattern")?;
        Ok(Node::Condition { group: groups[0], branches })
    }

    pub(super) fn reference_closer(&mut self) -> Option<u8> {
        if self.eat("<") { Some(b'>') } else { self.eat("'").then_some(b'\'') }
    }

    /// After `\k<`.
    pub(super) fn backreference(&mut self, closer: u8) -> Parsed<Node> {
        let name = self.name(closer)?;
        let sign = name.iter().rposition(|byte| b"+-".contains(byte)).filter(|&at| at > 0);
        let (name, level) = match sign.map(|at| name.split_at(at)) {
            Some((name, level)) if signed_number(level).is_some() => (name, signed_number(level)),
            _ => (&name[..], None),
        };
        Ok(Node::Backreference { groups: self.referenced_groups(name)?, level, fold: self.mode.fold })
    }

    fn referenced_groups(&mut self, name: &[u8]) -> Parsed<Vec<usize>> {
        match signed_number(name).filter(|_| name[0] != b'+') {
            Some(0) => Err(format!("invalid group name <{}>", String::from_utf8_lossy(name))),
            Some(number @ 1..) => self.numbered_group(number),
            Some(back) => self.numbered_group(self.tree.group_count as i64 + back),
            None if name[1..].iter().any(|byte| b"+-".contains(byte)) => {
                Err(format!("invalid group name <{}>", String::from_utf8_lossy(name)))
            }
            None => lookup(&self.tree.names, name).map(<[usize]>::to_vec),
        }
    }

    pub(super) fn numbered_group(&mut self, number: i64) -> Parsed<Vec<usize>> {
        self.needs_survey = true;
        match self.survey {
            Some(survey) if !survey.names.is_empty() && number <= MAX_GROUPS as i64 => Err(NUMBERS_WITH_NAMES.into()),
            Some(survey) if !(1..survey.group_count as i64).contains(&number) => {
                Err("invalid backref number/name".into())
            }
            _ => Ok(vec![number as usize]),
        }
    }

    /// After `\g<`.
    pub(super) fn call(&mut self, closer: u8) -> Parsed<Node> {
        let name = self.name(closer)?;
        self.needs_survey = true;
        let Some(survey) = self.survey else { return Ok(Node::EMPTY) };
        let shown = String::from_utf8_lossy(&name);
        let opened = self.tree.group_count as i64;
        let number = match signed_number(&name) {
            None => {
                return match lookup(&survey.names, &name)? {
                    &[group] => Ok(Node::Call(group)),
                    _ => Err(format!("multiplex definition name <{shown}> call")),
                };
            }
            Some(0) => return Ok(Node::Call(0)),
            Some(_) if !survey.names.is_empty() => return Err(NUMBERS_WITH_NAMES.into()),
            Some(ahead) if name[0] == b'+' => ahead.saturating_add(opened - 1),
            Some(back @ ..0) => opened + back,
            Some(number) => number,
        };
        if (1..survey.group_count as i64).contains(&number) {
            Ok(Node::Call(number as usize))
        } else {
            Err(format!("undefined group <{shown}> reference"))
        }
    }
}

const NUMBERS_WITH_NAMES: &str = "numbered backref/call is not allowed. (use name)";

/// A quantifier after such a group is not taken for one straight after another.
fn enclosed(body: Node) -> Node {
    if matches!(body, Node::Repeat { .. }) { Node::Sequence(vec![body]) } else { body }
}

fn signed_number(text: &[u8]) -> Option<i64> {
    str::from_utf8(text).ok()?.parse().ok()
}

fn lookup<'a>(names: &'a [GroupName], name: &[u8]) -> Parsed<&'a [usize]> {
    let found = names.iter().find(|known| known.name == name).map(|known| &known.groups[..]);
    found.ok_or_else(|| format!("undefined name <{}> reference", String::from_utf8_lossy(name)))
}
