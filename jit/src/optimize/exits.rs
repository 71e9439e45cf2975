//! Guards, slow paths, and the snapshots that let the interpreter take over.

use super::state::State;
use super::wide::Deferred;
use super::{Analysis, Builder, Ended, Flow};
use crate::deopt::{DeferredInteger, FrameRecipe, Operand, Recipe, Resumption};
use crate::ir::{Cond, End, Exit, ExitId, IntOp, Op, Reason, Repr, SnapshotId, Test, Type, Val, Width};
use crate::runtime::{self, helper};
use smallvec::SmallVec;
use tancho_frontend::Reg;
use tancho_vm::{Value, vm};

/// Gathers the operands of one recipe.
struct Gatherer<'a> {
    builder: &'a Builder<'a>,
    state: &'a State,
    values: Vec<Val>,
    objects: Vec<Val>,
    integers: Vec<(Val, DeferredInteger)>,
}

fn position_or_push(list: &mut Vec<Val>, value: Val) -> u32 {
    list.iter().position(|&known| known == value).unwrap_or_else(|| {
        list.push(value);
        list.len() - 1
    }) as u32
}

impl Gatherer<'_> {
    fn deferred(&mut self, value: Val, deferred: Deferred) -> Operand {
        let index = self.integers.iter().position(|known| known.0 == value).unwrap_or_else(|| {
            let operation = deferred.operation.map(|(index, operands)| (index, operands.map(|it| self.operand(it))));
            let made = position_or_push(&mut self.values, value);
            let low_word =
                if operation.is_some() { made } else { position_or_push(&mut self.values, deferred.low_word) };
            self.integers.push((value, DeferredInteger { made, low_word, operation }));
            self.integers.len() - 1
        });
        Operand::Deferred(index as u32)
    }

    fn operand(&mut self, value: Val) -> Operand {
        let node = self.builder.node(value);
        match (node.op, node.repr, self.builder.known_value(value)) {
            (_, _, Some(constant)) => Operand::Constant(constant),
            (Op::Virtual, ..) if self.state.object(value).is_some() => {
                Operand::Object(position_or_push(&mut self.objects, value))
            }
            _ if let Some(&deferred) = self.builder.deferred.get(&value) => self.deferred(value, deferred),
            (Op::Box, ..) => self.operand(node.args[0]),
            (Op::Tag, ..) => Operand::Integer(position_or_push(&mut self.values, node.args[0])),
            (_, Repr::Float, _) => Operand::Float(position_or_push(&mut self.values, value)),
            (_, Repr::Bool, _) => Operand::Bool(position_or_push(&mut self.values, value)),
            _ => Operand::Tagged(position_or_push(&mut self.values, value)),
        }
    }
}

/// What a snapshot that is taken during a call knows of it.
#[derive(Clone, Copy)]
pub struct Outcome {
    /// What the call returned, perhaps `THROWN`.
    pub returned: Val,
    /// What the instruction gives if it did not throw.
    pub result: Val,
    /// The call may return `UNDEF`, to have the interpreter make it.
    pub may_decline: bool,
}

impl Builder<'_> {
    fn snapshot(&mut self, outcome: Option<Outcome>) -> SnapshotId {
        if self.plan.has_changed {
            // This walk's graph will be thrown away.
            return SnapshotId(0);
        }
        let mut gatherer = Gatherer {
            builder: self,
            state: &self.state,
            values: self.running_frame.into_iter().collect(),
            objects: Vec::new(),
            integers: Vec::new(),
        };
        let mut frames = Vec::with_capacity(self.scopes.len());
        for (frame, scope) in self.state.frames.iter().zip(&self.scopes) {
            let is_top = frames.len() + 1 == self.state.frames.len();
            let starts_over = is_top && outcome.is_none_or(|outcome| outcome.may_decline);
            let is_live = if starts_over { Analysis::is_live_in } else { Analysis::is_live_across };
            let registers = (0..).map(Reg).zip(&*frame.registers).filter_map(|(reg, value)| Some((reg, (*value)?)));
            let needed = registers.filter(|&(reg, _)| {
                if reg < Reg::FIRST_LOCAL { frame.env.is_none() } else { is_live(&scope.analysis, frame.pc, reg) }
            });
            let registers: SmallVec<[_; 16]> = needed.map(|(reg, value)| (reg, gatherer.operand(value))).collect();
            let env = frame.env.map(|env| gatherer.operand(env));
            frames.push(FrameRecipe {
                code: frame.code,
                pc: frame.pc,
                env,
                variables: frame.variables.map(|table| gatherer.operand(table)),
                registers: registers[..].into(),
                is_constructor: frame.is_constructor,
            });
        }
        let resumption = outcome.map_or(Resumption::Repeat, |outcome| Resumption::AfterCall {
            returned: Operand::Tagged(position_or_push(&mut gatherer.values, outcome.returned)),
            result: gatherer.operand(outcome.result),
        });
        let mut objects = Vec::new();
        while let Some(object) = gatherer.objects.get(objects.len()).and_then(|&id| self.state.object(id)) {
            objects.push((object.kind, object.fields.iter().map(|&field| gatherer.operand(field)).collect()));
        }
        let (values, integers) = (gatherer.values, gatherer.integers.into_iter().map(|known| known.1).collect());
        self.built.graph.snapshots.push(values);
        self.built.recipes.push(Recipe { frames: frames.into(), objects: objects.into(), integers, resumption });
        SnapshotId(self.built.recipes.len() as u32 - 1)
    }

    fn add_exit(&mut self, snapshot: SnapshotId, reason: Reason) -> ExitId {
        let exits = &mut self.built.graph.exits;
        if exits.last().is_some_and(|last| (last.snapshot, last.reason, last.origin) == (snapshot, reason, self.origin))
        {
            return ExitId(exits.len() as u32 - 1);
        }
        exits.push(Exit { snapshot, reason, origin: self.origin });
        ExitId(exits.len() as u32 - 1)
    }

    /// An exit that resumes at or before the current instruction, which must not have had an effect yet.
    pub fn exit(&mut self, reason: Reason) -> ExitId {
        let snapshot = self.state.checkpoint.unwrap_or_else(|| self.snapshot(None));
        self.state.checkpoint = Some(snapshot);
        self.add_exit(snapshot, reason)
    }

    pub fn leave<T>(&mut self, reason: Reason) -> Flow<T> {
        let exit = self.exit(reason);
        self.end(End::Exit(exit));
        self.built.graph.blocks[self.block.index()].is_cold |= self.block.0 != 0;
        Err(Ended)
    }

    pub fn guard(&mut self, condition: Val, reason: Reason) -> Flow<()> {
        match self.known_truth(condition) {
            Some(true) => {}
            Some(false) => return self.leave(reason),
            None => {
                let exit = self.exit(reason);
                self.emit(Op::Guard(exit), &[condition], Repr::Nothing, Type::WORD);
                self.learn(condition, true);
            }
        }
        Ok(())
    }

    /// A guard, or a branch to the slow path if there is one.
    pub fn require(&mut self, condition: Val, reason: Reason) -> Flow<()> {
        if self.slow_edges.is_none() {
            return self.guard(condition, reason);
        }
        self.split(condition, |builder, edge| {
            builder.slow_edges.iter_mut().zip([edge]).for_each(|(edges, edge)| edges.push(edge))
        })
    }

    /// Takes the slow path, or leaves compiled code.
    pub fn give_up<T>(&mut self, reason: Reason) -> Flow<T> {
        let never = self.truth(false);
        self.require(never, reason).and(Err(Ended))
    }

    pub fn require_fixnum(&mut self, value: Val) -> Flow<()> {
        let is_fixnum = self.test(Test::Fixnum, value);
        self.require(is_fixnum, Reason::NotFixnum)
    }

    /// Builds `fast`. With `has_slow_path`, what it requires is branched on, and `slow` handles the failures.
    pub fn attempt(
        &mut self,
        has_slow_path: bool,
        fast: impl FnOnce(&mut Self) -> Flow,
        slow: impl FnOnce(&mut Self) -> Flow,
    ) -> Flow {
        let outer = std::mem::replace(&mut self.slow_edges, has_slow_path.then(Vec::new));
        let mut edges: Vec<_> = fast(self).map(|value| self.edge(Some(value))).into_iter().collect();
        let failures = self.slow_edges.take().unwrap_or_default();
        if let Ok(value) = self.merge(failures).and_then(|_| slow(self)) {
            edges.push(self.edge(Some(value)));
        }
        self.slow_edges = outer;
        self.merge_values(edges)
    }

    /// Whether guards at this instruction have failed too often to bet on again.
    pub fn is_cautious(&self) -> bool {
        self.request.history.is_unreliable(self.frame().code, self.frame().pc)
    }

    /// Leaves compiled code at an instruction that has never run, unless such exits have been too costly.
    pub fn skip_if_never_ran(&mut self, has_run: bool) -> Flow<()> {
        if has_run || self.is_cautious() || !self.request.history.skips_unreached_code() {
            Ok(())
        } else {
            self.leave(Reason::NeverRan)
        }
    }

    pub fn validity_address(&mut self) -> Val {
        self.address_of(self.request.unit.validity_address(), "unit.validity")
    }

    /// Leaves compiled code if the call threw or declined, or made an assumption false.
    pub fn check_call(&mut self, outcome: Outcome) {
        self.catch_exceptions(outcome);
        let undef_or_thrown = (Value::UNDEF.bits() ^ Value::THROWN.bits()) as i64;
        let returned = if outcome.may_decline {
            self.bits(IntOp::Or, outcome.returned, undef_or_thrown)
        } else {
            outcome.returned
        };
        let thrown = self.labelled(Value::THROWN.bits(), "thrown");
        let difference = self.emit(Op::Int(IntOp::Xor), &[returned, thrown], Repr::Word, Type::WORD);
        let validity = self.validity_address();
        let validity = self.emit(Op::Load(Width::Word, 0), &[validity], Repr::Word, Type::WORD);
        // One branch and one exit serve both, as the result tells which it was.
        let both = self.emit(Op::Int(IntOp::And), &[difference, validity], Repr::Word, Type::WORD);
        let must_leave = self.compare_with(Cond::Eq, both, 0);
        let goes_on = self.not(must_leave);
        self.guard_after_call(goes_on, outcome);
    }

    /// Unless `condition` holds, the interpreter takes over with what the call gave.
    pub fn guard_after_call(&mut self, condition: Val, outcome: Outcome) {
        let snapshot = self.snapshot(Some(outcome));
        let exit = self.add_exit(snapshot, Reason::Raised);
        self.emit(Op::Guard(exit), &[condition], Repr::Nothing, Type::WORD);
    }

    pub fn check_stack(&mut self) -> Flow<()> {
        let limit = self.address_of(vm().native_limit.as_ptr(), "vm.native_limit");
        let limit = self.emit(Op::Load(Width::Word, 0), &[limit], Repr::Word, Type::WORD);
        let frame = self.pure(Op::FrameAddress, &[], Repr::Word, Type::WORD);
        let has_room = self.compare(Cond::Below, limit, frame);
        self.guard(has_room, Reason::StackCheck)
    }

    /// The interpreter serves interrupts, so a loop without calls can keep everything that it knows.
    pub fn poll(&mut self) -> Flow<()> {
        let limit = self.address_of(vm().stack_limit.as_ptr(), "vm.stack_limit");
        let limit = self.emit(Op::Load(Width::Word, 0), &[limit], Repr::Word, Type::WORD);
        let is_requested = self.compare_with(Cond::Eq, limit, 0);
        let is_quiet = self.not(is_requested);
        self.guard(is_quiet, Reason::Interrupt)?;
        self.count_down()
    }

    /// Quickly compiled code leaves now and then, to ask whether it has become hot.
    pub fn count_down(&mut self) -> Flow<()> {
        if !self.is_quick() {
            return Ok(());
        }
        let counter = self.address_of(self.request.unit.countdown.as_ptr(), "unit.countdown");
        let before = self.emit(Op::Load(Width::Word, 0), &[counter], Repr::Word, Type::WORD);
        let after = self.bits(IntOp::Sub, before, 1);
        self.emit(Op::Store(Width::Word, 0), &[counter, after], Repr::Nothing, Type::WORD);
        let is_due = self.compare_with(Cond::Lt, after, 0);
        let goes_on = self.not(is_due);
        self.guard(goes_on, Reason::Hot)
    }

    /// Under `--jit-stress-deopt`, a guard that fails now and then.
    pub fn stress(&mut self) -> Flow<()> {
        const ONE_IN: u64 = 3;
        let is_chosen = (self.frame().pc as u64 + self.request.history.compilations as u64).is_multiple_of(ONE_IN);
        let Some(period) = self.request.stress.filter(|_| is_chosen) else { return Ok(()) };
        let period = self.word(period.max(1) as i64);
        let stays = self.call_leaf(helper!(runtime::survives_stress), &[period], Type::BOOL);
        let stays = self.truthy(stays);
        self.guard(stays, Reason::Stress)
    }
}
