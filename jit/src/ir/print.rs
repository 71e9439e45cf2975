//! The text form of a graph. Addresses are shown by name, so it is the same in every run.

use super::{BlockId, End, ExitId, Graph, Kinds, Op, OriginId, Reason, Repr, Type, Val};
use std::fmt::{self, Display, Write};
use tancho_vm::Value;

impl Display for Val {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "v{}", self.0)
    }
}

impl Display for BlockId {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "block{}", self.0)
    }
}

impl Display for Reason {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Reason::NeverRan => "code that had never run",
            Reason::NotFixnum => "not a Fixnum",
            Reason::NotFloat => "not a Float",
            Reason::Overflow => "integer overflow",
            Reason::OtherClass => "another class",
            Reason::OtherShape => "other instance variables",
            Reason::OtherValue => "an unusual value",
            Reason::OutOfBounds => "index out of bounds",
            Reason::NotWritable => "frozen or shared",
            Reason::Reflection => "a call that reads the frame",
            Reason::Unwinding => "a jump through ensure",
            Reason::Raised => "an exception or non-local exit",
            Reason::Invalidated => "a definition changed",
            Reason::Interrupt => "an interrupt",
            Reason::StackCheck => "an interrupt or a full stack",
            Reason::Hot => "hot enough to optimise further",
            Reason::Stress => "deoptimisation stress",
        })
    }
}

impl Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if Type::VALUE.is(self.kinds) {
            return out.write_str("Value");
        }
        let bound = |int: i64| {
            if int <= Value::FIXNUM_MIN || int >= Value::FIXNUM_MAX { String::new() } else { int.to_string() }
        };
        let names = self.kinds.names().map(|name| match (name, self.class) {
            ("Object", Some(class)) => class.to_string(),
            ("Fixnum", _) if !self.contains(Type::FIXNUM) => {
                format!("Fixnum({}..{})", bound(self.min), bound(self.max))
            }
            _ => name.to_string(),
        });
        out.write_str(&names.collect::<Vec<_>>().join("|"))
    }
}

impl Graph {
    fn operand(&self, value: Val) -> String {
        let Some(bits) = self.constant(value) else { return value.to_string() };
        match (self[value].repr, self.labels.get(&value)) {
            (Repr::Float, _) => format!("{:?}", f64::from_bits(bits)),
            (Repr::Bool, _) => (bits != 0).to_string(),
            (_, Some(label)) => format!("<{label}>"),
            // SAFETY: graphs are printed while their unit keeps the constants alive.
            (Repr::Tagged, _) if bits != Value::THROWN.bits() => format!("<{:?}>", unsafe { Value::from_bits(bits) }),
            _ => (bits as i64).to_string(),
        }
    }

    fn operands(&self, values: &[Val]) -> String {
        values.iter().map(|&value| self.operand(value)).collect::<Vec<_>>().join(", ")
    }

    fn definition(&self, value: Val) -> String {
        match self[value].repr {
            Repr::Tagged if self[value].ty.kinds != Kinds::NONE => format!("{value}: {}", self[value].ty),
            Repr::Float => format!("{value}: f64"),
            Repr::Bool => format!("{value}: bool"),
            _ => format!("{value}: i64"),
        }
    }

    fn exit_text(&self, exit: ExitId) -> String {
        format!("exit \"{}\" [{}]", self.exits[exit.index()].reason, self.operands(self.exit_values(exit)))
    }

    fn node_text(&self, value: Val) -> String {
        let node = &self[value];
        let name = match node.op {
            Op::Int(op) => format!("{op:?}"),
            Op::Float(op) => format!("Float{op:?}"),
            Op::Compare(cond) => format!("{cond:?}"),
            Op::Test(test) => format!("Is{test:?}"),
            Op::Checked(op, _) => format!("Checked{op:?}"),
            Op::Unbox(_) => "Unbox".into(),
            Op::Guard(_) => "Guard".into(),
            Op::Load(width, offset) => format!("Load{width:?}+{offset}"),
            Op::Store(width, offset) => format!("Store{width:?}+{offset}"),
            Op::Allocate(class) => format!("Allocate({})", tancho_vm::heap::SIZES[class as usize]),
            Op::Call(call) => format!("Call({})", self.calls[call.index()].name),
            other => format!("{other:?}"),
        };
        let result = if node.repr == Repr::Nothing { String::new() } else { self.definition(value) + " = " };
        let exit = node.op.exit().map(|exit| format!(" else {}", self.exit_text(exit))).unwrap_or_default();
        format!("{result}{name} {}{exit}", self.operands(&node.args)).trim_end().into()
    }

    /// `describe` gives the comment for the nodes that came from one place.
    pub fn to_text(&self, describe: impl Fn(OriginId) -> String) -> String {
        let (mut text, mut shown) = (String::new(), String::new());
        for &id in &self.order {
            let block = &self.blocks[id.index()];
            let params: Vec<_> = block.params.iter().map(|&param| self.definition(param)).collect();
            let _ = writeln!(text, "{id}({}):{}", params.join(", "), if block.is_cold { " cold" } else { "" });
            for &value in &block.nodes {
                let place = describe(self[value].origin);
                if place != shown {
                    let _ = writeln!(text, "    ; {place}");
                    shown = place;
                }
                let _ = writeln!(text, "    {}", self.node_text(value));
            }
            let end = match &block.end {
                End::Open => "open".into(),
                End::Jump(target, args) => format!("jump {target}({})", self.operands(args)),
                End::Branch(condition, taken, other) => format!("branch {condition}, {taken}, {other}"),
                End::Switch(value, cases, other) => format!("switch {value}, {} cases, {other}", cases.len()),
                End::Return(value) => format!("return {}", self.operand(*value)),
                End::Exit(exit) => self.exit_text(*exit),
            };
            let _ = writeln!(text, "    {end}");
        }
        text
    }
}
