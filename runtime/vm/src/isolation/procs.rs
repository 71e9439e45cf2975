//! Cutting a Proc loose from the variables of the scopes around it.

use crate::{Env, Id, Proc, Value, class, id};
use tancho_frontend::{CallKind, Insn, Iseq, IseqKind, Reg};

/// In the header of an `Env` that is one Proc's own copy.
const DETACHED: u32 = 1 << 24;

/// A use, by a block or one inside it, of a variable from outside.
#[derive(Clone, Copy)]
pub struct OuterUse {
    env: Env,
    slot: Reg,
    pub is_write: bool,
}

impl OuterUse {
    pub fn name(self) -> Option<Id> {
        *self.env.code().iseq.locals.get(self.slot.index().checked_sub(Reg::FIRST_LOCAL.index())?)?
    }

    /// Whether the program's text assigns the variable in more than one place.
    pub fn may_be_reassigned(self) -> bool {
        !self.env.code().is_prelude() && self.env.code().iseq.reassigned.contains(&self.slot)
    }

    pub fn value(self) -> Value {
        self.env.get(self.slot)
    }
}

/// Visits the instructions of a block and of the blocks inside it, each with how far inside it is.
fn each_instruction(iseq: &Iseq, level: u16, visit: &mut impl FnMut(&Insn, u16)) {
    iseq.insns.iter().for_each(|insn| visit(insn, level));
    let blocks = iseq.children.iter().filter(|child| child.kind == IseqKind::Block);
    blocks.for_each(|child| each_instruction(child, level + 1, visit));
}

/// A copy of `env` and of those around it, in which only the variables of `uses` keep their values.
fn detached_copy(env: Env, uses: &[OuterUse]) -> Env {
    let context = env.running_block().map(|block| {
        let copy = block.copy(*class::PROC).rebind(Value::NIL, block.definee());
        copy.set_env(block.env().map(|outer| detached_copy(outer, uses)));
        copy
    });
    let copy = Env::new(env.code(), Value::NIL, context.into());
    uses.iter().filter(|used| used.env.value() == env.value()).for_each(|used| copy.set(used.slot, used.value()));
    copy.value().header().into_iter().for_each(|header| header.set(DETACHED, true));
    copy.finish();
    copy
}

impl Proc {
    /// The Proc keeps the environments of the result alive.
    pub fn outer_uses(self) -> Vec<OuterUse> {
        let (Some(code), Some(env)) = (self.code(), self.env()) else { return Vec::new() };
        let mut uses = Vec::new();
        each_instruction(&code.iseq, 0, &mut |insn, level| {
            if let Insn::GetOuter { depth, slot, .. } | Insn::SetOuter { depth, slot, .. } = *insn
                && slot.index() >= Reg::FIRST_LOCAL.index()
                && let Some(env) = depth.checked_sub(level + 1).and_then(|outward| env.chain().nth(outward.into()))
            {
                uses.push(OuterUse { env, slot, is_write: matches!(insn, Insn::SetOuter { .. }) });
            }
        });
        uses
    }

    /// Whether it yields to the block of the method around it.
    pub fn yields(self) -> bool {
        let mut yields = false;
        let mut note =
            |insn: &Insn, _| yields |= matches!(insn, Insn::Call { call, .. } if call.kind == CallKind::Yield);
        self.code().into_iter().for_each(|code| each_instruction(&code.iseq, 0, &mut note));
        yields
    }

    /// Gives it the values that its outer variables have now, in place of the variables.
    pub fn detach(self) {
        self.set_env(self.env().map(|env| detached_copy(env, &self.outer_uses())));
    }

    pub fn is_detached(self) -> bool {
        self.env().is_none_or(|env| env.value().header().is_some_and(|header| header.has(DETACHED)))
    }
}

/// Notes a new body of `define_method`. The Ractor that made it may call it.
pub fn note_method(body: Proc) {
    if super::is_confined() && !super::is_exempt() {
        body.value().init_ivar(id!("%of_ractor"), Value::TRUE);
    }
}

/// Whether a call of this body of `define_method` needs no check.
#[inline]
pub fn is_callable_anywhere(body: Proc) -> bool {
    !super::is_on()
        || body.is_detached()
        || body.code().is_none_or(|code| code.is_prelude())
        || body.value().ivar(id!("%of_ractor")).is_truthy()
}
