//! The translation of one instruction.

use super::tables::ObjectKind;
use super::{Builder, Ended, Flow};
use crate::ir::{Kinds, Reason, Type, Val};
use crate::runtime::{self, helper};
use tancho_frontend::{Insn, Literal, Operand, Reg, RuntimeOp};
use tancho_interp::profile::seen;
use tancho_vm::heap::{Header, Kind};
use tancho_vm::{Proc, Range, Value, class, id, immediate_value, runtime_op};

impl Builder<'_> {
    pub fn operand(&mut self, operand: Operand) -> Flow {
        match operand {
            Operand::Reg(reg) => self.get(reg),
            Operand::Int(int) => Ok(self.constant(int)),
        }
    }

    pub fn translate(&mut self, insn: &'static Insn) -> Flow<()> {
        match insn.dst() {
            Some(dst) => self.evaluate(insn).map(|value| self.set(dst, value)),
            None => self.execute(insn),
        }
    }

    fn execute(&mut self, insn: &Insn) -> Flow<()> {
        let innermost = self.state.frames.len() - 1;
        match *insn {
            Insn::SetOuter { depth, slot, src } => {
                let value = self.get(src)?;
                let Some((env, code)) = self.outer_env(innermost, depth as usize) else {
                    return self.leave(Reason::Reflection);
                };
                self.write_local(env, code, slot, value);
                Ok(())
            }
            Insn::SetIvar { name, src } => {
                let (this, value) = (self.get(Reg::SELF)?, self.get(src)?);
                self.set_ivar(this, name, value, self.profile().ivar_site(self.frame().pc)).map(drop)
            }
            Insn::SetGlobal { name, src } => {
                self.get(src).and_then(|value| self.access_global(name, Some(value))).map(drop)
            }
            Insn::Jump { target } => {
                self.go_to(target);
                Err(Ended)
            }
            Insn::JumpIf { condition, target } | Insn::JumpUnless { condition, target } => {
                let value = self.get(condition)?;
                let truthy = self.truthy(value);
                let stays = if let Insn::JumpIf { .. } = insn { self.not(truthy) } else { truthy };
                self.go_unless(stays, target)
            }
            Insn::JumpIfNil { value, target } => {
                let value = self.get(value)?;
                let is_nil = self.is_value(value, Value::NIL);
                let stays = self.not(is_nil);
                self.go_unless(stays, target)
            }
            Insn::JumpIfGiven { param, target } => {
                let value = self.get(param)?;
                let is_missing = self.is_value(value, Value::UNDEF);
                self.go_unless(is_missing, target)?;
                let nil = self.constant(Value::NIL);
                self.set(param, nil);
                Ok(())
            }
            Insn::LoopBack { target } => self.loop_back(target),
            Insn::Switch { value, .. } => self.get(value).and_then(|value| self.switch(value)),
            Insn::Return { src } => self.get(src).and_then(|value| self.return_from(innermost, value)),
            Insn::BlockReturn { src } | Insn::Break { src } => {
                self.skip_if_never_ran(self.seen() != 0)?;
                let value = self.get(src)?;
                if let Insn::Break { .. } = insn { self.break_out(value) } else { self.block_return(value) }
            }
            Insn::Rethrow { src } => self.get(src).and_then(|stored| self.rethrow(stored)),
            _ => unreachable!("an instruction without a result"),
        }
    }

    fn evaluate(&mut self, insn: &'static Insn) -> Flow {
        let code = self.frame().code;
        match *insn {
            Insn::Move { src, .. } => self.get(src),
            Insn::Load { value, .. } => Ok(self.constant(immediate_value(value))),
            Insn::LoadLiteral { literal, .. } => self.literal(literal),
            Insn::NewString { literal, chilled, .. } => {
                let Some(template) = code.literal(literal).ok().and_then(Value::cast) else {
                    return self.leave(Reason::NeverRan);
                };
                self.built.roots.push(Value::from(template));
                Ok(self.new_object(ObjectKind::String { template, chilled }, &[]))
            }
            Insn::Stringify { src, .. } => self.get(src).and_then(|value| self.stringify(value)),
            Insn::Concat { ref parts, .. } => {
                let (encoding, ty) = (self.word(code.iseq.source.encoding as i64), self.instance_type(class::STRING));
                self.call_with_list(helper!(runtime::concat), &[encoding], parts, ty)
            }
            Insn::NewArray { ref items, .. } => {
                self.get_all(items).map(|items| self.new_object(ObjectKind::Array, &items))
            }
            Insn::NewHash { ref pairs, .. } => {
                if let Some(hash) = self.get_all(pairs).map(|pairs| self.new_small_hash(&pairs))? {
                    return Ok(hash);
                }
                let ty = self.instance_type(class::HASH);
                self.call_with_list(helper!(runtime::new_hash), &[], pairs, ty)
            }
            Insn::NewRange { first, last, exclusive, .. } => {
                let parts = [self.get(first)?, self.get(last)?, self.constant(exclusive)];
                self.new_range(parts)
            }
            Insn::NewBlock { child, lambda, .. } => {
                let Some(env) = self.frame().env else { return self.leave(Reason::Reflection) };
                let fields = [env, self.get(Reg::SELF)?];
                Ok(self.new_object(ObjectKind::Proc { code: code.child(child), lambda }, &fields))
            }
            Insn::ToProc { src, .. } => self.get(src).and_then(|value| self.convert_to_block(value)),
            Insn::GetOuter { depth, slot, .. } => match self.outer_env(self.state.frames.len() - 1, depth as usize) {
                Some((env, code)) => Ok(self.read_local(env, code, slot)),
                None => self.leave(Reason::Reflection),
            },
            Insn::GetIvar { name, .. } => {
                let this = self.get(Reg::SELF)?;
                self.get_ivar(this, name, self.profile().ivar_site(self.frame().pc))
            }
            Insn::GetConst { name, .. } => self.get_constant(name),
            Insn::GetScopedConst { scope, name, .. } => {
                self.get(scope).and_then(|scope| self.get_scoped_constant(scope, name))
            }
            Insn::GetGlobal { name, .. } => self.access_global(name, None),
            Insn::Binary { .. } | Insn::Unary { .. } | Insn::SetIndex { .. } | Insn::Call { .. } => {
                self.call_instruction(insn)
            }
            Insn::ToArray { src, .. } => {
                self.get(src).and_then(|value| self.convert_to_array(value, helper!(runtime::to_array)))
            }
            Insn::Splat { src, .. } => {
                self.get(src).and_then(|value| self.convert_to_array(value, helper!(runtime::splat)))
            }
            Insn::ArraySize { array, .. } => {
                let array = self.get(array)?;
                self.require_kind(array, Kind::Array)?;
                let len = self.array_len(array);
                Ok(self.tag(len))
            }
            Insn::ArrayAt { array, index, .. } => {
                let (array, index) = (self.get(array)?, self.operand(index)?);
                self.require_kind(array, Kind::Array)?;
                self.require_fixnum(index)?;
                let index = self.untag(index);
                self.element_or_nil(array, index)
            }
            Insn::Runtime { ref op, ref args, .. } => self.runtime_op(op, args),
            _ => unreachable!("an instruction with a result"),
        }
    }

    /// Calls a helper with `leading`, then the address and count of the values of `list`.
    fn call_with_list(&mut self, helper: (&str, u64), leading: &[Val], list: &[Reg], ty: Type) -> Flow {
        let (values, leading) = (self.get_all(list)?, self.all_tagged(leading));
        let operands = [&leading[..], &[self.pack(&values), self.word(list.len() as i64)]].concat();
        self.call_runtime(helper, &operands, ty)
    }

    fn literal(&mut self, index: u32) -> Flow {
        let code = self.frame().code;
        let runs_no_ruby =
            matches!(code.iseq.literals[index as usize], Literal::Int(_) | Literal::Float(_) | Literal::String { .. });
        if let Some(value) = if runs_no_ruby { code.literal(index).ok() } else { code.existing_literal(index) } {
            return Ok(self.constant(value));
        }
        self.skip_if_never_ran(false)?;
        let operands = [self.internal(code, "code"), self.word(index as i64)];
        self.call_runtime(helper!(runtime::literal), &operands, Type::VALUE)
    }

    fn stringify(&mut self, value: Val) -> Flow {
        self.skip_if_never_ran(self.seen() != 0)?;
        let keep = |builder: &mut Self| builder.require_kind(value, Kind::String).map(|()| value);
        let convert = |builder: &mut Self| {
            let site = builder.site_address();
            builder.call_runtime(
                helper!(runtime::stringify),
                &[site, value],
                Type::of(Kinds::OBJECT.with(Kinds::FIXNUM)),
            )
        };
        let saw_integers = self.seen() == seen::OTHER && self.site().general.classes().eq([class::INTEGER]);
        if (saw_integers || self.type_of(value).is(Kinds::FIXNUM)) && self.assume_core(class::INTEGER, id!("to_s")) {
            return self.attempt(self.is_cautious(), |builder| builder.require_fixnum(value).map(|()| value), convert);
        }
        self.attempt(self.seen() & seen::OTHER != 0 || self.is_cautious(), keep, convert)
    }

    fn new_range(&mut self, parts: [Val; 3]) -> Flow {
        self.skip_if_never_ran(self.seen() != 0)?;
        let of_fixnums = |builder: &mut Self| {
            builder.require_fixnum(parts[0])?;
            builder.require_fixnum(parts[1])?;
            Ok(builder.new_object(
                ObjectKind::Plain { class: class::RANGE, layout: Range::shape().layout() | Header::FROZEN },
                &parts,
            ))
        };
        let has_slow_path = self.seen() != seen::INT_INT || self.is_cautious();
        self.attempt(has_slow_path, of_fixnums, |builder| {
            builder.call_runtime(helper!(runtime::new_range), &parts, Type::OBJECT)
        })
    }

    fn convert_to_block(&mut self, value: Val) -> Flow {
        if let Some(name) = self.known_value(value).and_then(Value::as_symbol)
            && self.assume_core(class::SYMBOL, id!("to_proc"))
            && let Ok(Some(block)) = Value::from(name).to_block()
            && Proc::symbol(block) == Some(name)
        {
            return Ok(self.constant(block));
        }
        let code = self.frame().code;
        // Only the interpreter knows which `to_proc` these mean.
        let is_special =
            code.cref.has_refinements() || (code.is_prelude() && !self.assume_core(class::SYMBOL, id!("to_proc")));
        let keep = |builder: &mut Self| {
            let is_nil = builder.is_value(value, Value::NIL);
            builder.fork(is_nil, |_| Ok(value), |builder| builder.require_kind(value, Kind::Proc).map(|()| value))
        };
        let ty = Type::of(Kinds::OBJECT.with(Kinds::NIL));
        let has_slow_path = self.seen() & seen::OTHER != 0 || self.is_cautious();
        self.attempt(has_slow_path, keep, |builder| {
            if is_special {
                builder.leave(Reason::Reflection)
            } else {
                builder.call_runtime(helper!(runtime::to_block), &[value], ty)
            }
        })
    }

    fn convert_to_array(&mut self, value: Val, helper: (&str, u64)) -> Flow {
        let keep = |builder: &mut Self| builder.require_kind(value, Kind::Array).map(|()| value);
        self.attempt(self.seen() != 0 || self.is_cautious(), keep, |builder| {
            builder.call_runtime(helper, &[value], Type::OBJECT)
        })
    }

    fn runtime_op(&mut self, op: &'static RuntimeOp, args: &[Reg]) -> Flow {
        if self.count(*op) {
            return Ok(self.constant(Value::NIL));
        }
        self.skip_if_never_ran(self.seen() != 0)?;
        let values = self.get_all(args)?;
        if let Some(items) = values.first().and_then(|&array| self.virtual_items(array)) {
            let joined = |more: &[Val]| [&items[..], more].concat();
            let result = match *op {
                RuntimeOp::ArrayCopy => Some(items.clone()),
                RuntimeOp::ArrayPush => Some(joined(&values[1..])),
                RuntimeOp::ArrayConcat => self.virtual_items(values[1]).map(|more| joined(&more)),
                RuntimeOp::ArrayMiddle { before, after } => Some(
                    items.get(before as usize..items.len().saturating_sub(after as usize)).unwrap_or_default().to_vec(),
                ),
                _ => None,
            };
            if let Some(items) = result {
                return Ok(self.new_object(ObjectKind::Array, &items));
            }
        }
        if let Some(hash) = self.hash_op(*op, &values) {
            return hash;
        } else if let RuntimeOp::GetClassVariable(name) | RuntimeOp::SetClassVariable(name) = *op
            && let Some(base) = self.frame().code.cref.find_class_variable_base().filter(|_| !self.is_cautious())
            && let Some(result) = self.access_module_variable(base, name, values.first().copied())
        {
            return result;
        } else if let RuntimeOp::RestoreError = *op {
            return Ok(self.restore_error(values[0]));
        } else if let RuntimeOp::DefinedIvar(name) = *op {
            return self.get(Reg::SELF).and_then(|this| self.has_ivar(this, name));
        } else if let RuntimeOp::Once { child } = *op {
            return match self.frame().code.once.iter().find(|known| known.0 == child) {
                Some(&(_, value)) => Ok(self.constant(value)),
                None => self.leave(Reason::NeverRan),
            };
        } else if runtime_op::needs_whole_scope(*op) {
            return self.leave_for_reflection();
        }
        let leading = [
            self.address_of(op, format_args!("{op:?}")),
            self.internal(self.frame().code, "code"),
            self.get(Reg::SELF)?,
        ];
        self.call_with_list(helper!(runtime::run_op), &leading, args, Type::VALUE)
    }
}
