//! Quantifiers.

use super::Compiler;
use crate::engine::program::{Op, Rare};
use crate::engine::sets::CharSet;
use crate::syntax::{Node, Parsed};
use std::rc::Rc;

impl Compiler<'_> {
    pub(super) fn repeat(&mut self, node: &Node) -> Parsed<()> {
        let &Node::Repeat { ref body, min, max, greedy } = node else { return Ok(()) };
        let set = self.char_set(body, max.is_none() && min <= 1);
        // A run hides its choices from the memo.
        if let Some(set) = set.clone().filter(|_| max == Some(min) || greedy && self.memo.is_none()) {
            self.push(Op::Run { set, min, max, yields: max != Some(min) });
            return Ok(());
        } else if max.unwrap_or(min + 1) > 1 && !self.has_room_for(node) {
            return self.counted(body, min, max, greedy);
        }
        let round = |this: &mut Self| match &set {
            Some(set) => {
                this.push(Op::Char(set.clone()));
                Ok(())
            }
            None => this.node(body),
        };
        (0..min).try_for_each(|_| round(self))?;
        let may_be_empty = max.is_none() && self.groups.may_be_empty(body);
        let may_take_runs = max.is_none() && self.memo.is_none() && !may_be_empty;
        if may_take_runs
            && greedy
            && let Some((set, others)) = self.common_branch(body)
        {
            return self.runs_between(set, others);
        }
        let (head, mut splits, mut check) = (self.here(), Vec::new(), None);
        let skip = set.clone().filter(|_| may_take_runs && !greedy).map(|set| (self.reserve(), set));
        for _ in 0..max.map_or(1, |max| max - min) {
            splits.push(self.reserve_split());
            check = self.checked_round(may_be_empty, round)?;
        }
        if max.is_none() {
            self.push(Op::Jump(head));
        }
        splits.into_iter().for_each(|split| self.patch_split(split, greedy));
        self.patch_check(check);
        skip.into_iter().for_each(|(at, set)| self.patch(at, Op::Skip { set, exit: self.here() }));
        Ok(())
    }

    /// Gives the place and the slot of the `ExitIfEmpty` that ends the round, if it needs one.
    fn checked_round(
        &mut self,
        may_be_empty: bool,
        round: impl FnOnce(&mut Self) -> Parsed<()>,
    ) -> Parsed<Option<(u32, u32)>> {
        let slot = may_be_empty.then(|| self.new_slot());
        self.program.ops.extend(slot.map(Op::Save));
        round(self)?;
        Ok(slot.map(|slot| (self.reserve(), slot)))
    }

    fn patch_check(&mut self, check: Option<(u32, u32)>) {
        check.into_iter().for_each(|(at, slot)| self.patch(at, Op::ExitIfEmpty { slot, exit: self.here() }));
    }

    /// A loop that is too large to write out. What happens in it depends on the count, so it has no memo.
    fn counted(&mut self, body: &Node, min: u32, max: Option<u32>, greedy: bool) -> Parsed<()> {
        let slot = self.new_slot();
        self.push(Op::Rare(Rare::Set { slot, value: 0 }));
        let (head, split) = (self.reserve(), self.reserve());
        self.push(Op::Rare(Rare::Count(slot)));
        let may_be_empty = self.groups.may_be_empty(body);
        let check = self.checked_round(may_be_empty, |this| this.with_memo(None, |this| this.node(body)))?;
        self.push(Op::Jump(head));
        self.patch(head, Op::Rare(Rare::Round { slot, min, max: max.unwrap_or(u32::MAX), exit: self.here() }));
        self.patch_split(split, greedy);
        self.patch_check(check);
        Ok(())
    }

    /// A branch of one character that may be tried before the other branches, and those.
    fn common_branch<'n>(&mut self, node: &'n Node) -> Option<(Rc<CharSet>, &'n [Node])> {
        let Node::Choice(branches) = node else { return None };
        let (first, rest) = branches.split_first().filter(|(_, rest)| !rest.is_empty())?;
        if let Some(set) = self.char_set(first, false) {
            return Some((set, rest));
        }
        let (last, others) = branches.split_last()?;
        let set = self.char_set(last, false)?;
        let starts_otherwise = |branch| self.first_byte(branch).is_some_and(|byte| !set.leads.has(byte.into()));
        others.iter().all(starts_otherwise).then_some((set, others))
    }

    /// `(?:a|B)*` as `a*(?:Ba*)*`, which makes the same choices in the same order.
    fn runs_between(&mut self, set: Rc<CharSet>, others: &[Node]) -> Parsed<()> {
        let run = Op::Run { set, min: 0, max: None, yields: true };
        self.push(run.clone());
        let head = self.reserve_split();
        self.choice(others, Compiler::node)?;
        self.program.ops.extend([run, Op::Jump(head)]);
        self.patch_split(head, true);
        Ok(())
    }
}
