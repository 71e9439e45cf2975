//! Core methods that compiled code performs itself. They are known by their owner and name.

use super::calls::{Activation, Invocation};
use super::memory::Alias;
use super::state::ObjectKind;
use super::{Builder, Flow};
use crate::ir::{Cond, FloatOp, Kinds, Reason, Test, Type, Val};
use crate::runtime::{self, helper};
use crate::unit::Assumption;
use tancho_frontend::{BinaryOp, Insn, UnaryOp};
use tancho_interp::profile::seen;
use tancho_vm::heap::{Header, Kind};
use tancho_vm::{Body, ClassId, Gc, Id, Method, Module, Value, class, id};

/// Builds the ordinary call of the method.
pub type Plain<'a, 'b> = &'a dyn Fn(&mut Builder<'b>) -> Flow;

fn operator_named(name: &str) -> Option<BinaryOp> {
    BinaryOp::ALL.iter().copied().find(|op| op.method_name() == name).or((name == "===").then_some(BinaryOp::Eq))
}

impl<'a> Builder<'a> {
    /// Operators that need no method lookup: `!` and `nil?` while nothing overrides them.
    pub fn universal_operator(&mut self, insn: &Insn, call: &Invocation) -> Option<Flow> {
        let code = self.frame().code;
        match *insn {
            Insn::Unary { op: op @ (UnaryOp::Not | UnaryOp::IsNil), .. } if !code.cref.has_refinements() => {
                let name = Id::new(op.method_name());
                if !code.is_prelude() {
                    tancho_interp::is_pristine(name).then(|| self.assume(Assumption::Pristine(name)))?;
                }
                if op == UnaryOp::IsNil {
                    return Some(Ok(self.is_value(call.receiver, Value::NIL)));
                }
                let truthy = self.truthy(call.receiver);
                Some(Ok(self.not(truthy)))
            }
            _ => None,
        }
    }

    /// Builds `fast`, with the ordinary call as its slow path if `is_unsure` or if it has failed here before.
    pub fn speculate(&mut self, is_unsure: bool, plain: Plain<'_, 'a>, fast: impl FnOnce(&mut Self) -> Flow) -> Flow {
        self.attempt(is_unsure || self.is_cautious(), fast, plain)
    }

    pub fn intrinsic(&mut self, method: Gc<Method>, class: ClassId, call: &Invocation, plain: Plain<'_, 'a>) -> Flow {
        let name = method.original_name.to_string();
        let owner = method.owner.attached().and_then(Value::cast).map_or(method.owner.id(), Module::id);
        let on_module = method.owner.is_singleton();
        match (owner, &*name) {
            (class::CLASS, "new") => return self.instantiate(method, call, plain),
            (class::PROC, "call" | "yield" | "[]" | "===") if !on_module => {
                return self.call_block(call.receiver, call);
            }
            (class::KERNEL | class::BASIC_OBJECT, "send" | "__send__") => return self.forward(class, call),
            _ if !call.is_plain() || self.known_value(call.block) != Some(Value::NIL) => return plain(self),
            _ => {}
        }
        let is_object = self.type_of(call.receiver).may_be(Kinds::OBJECT);
        match owner {
            class::MATH => self.math_function(&name, call, plain),
            _ if method.owner.is_primitive() => self.primitive(method.builtin_name().unwrap_or_default(), call, plain),
            _ if on_module => plain(self),
            class::INTEGER if !is_object => self.integer_method(&name, call, plain),
            class::FLOAT => self.float_method(&name, call, plain),
            class::ARRAY => self.array_method(&name, call, plain),
            class::STRING => self.string_method(&name, call, plain),
            class::HASH => self.hash_method(&name, class, call, plain),
            _ => self.object_method((owner, &name), class, call, plain),
        }
    }

    fn instantiate(&mut self, method: Gc<Method>, call: &Invocation, plain: Plain<'_, 'a>) -> Flow {
        // The receiver's class is its metaclass, so that identifies it.
        let receiver = self.known_class(call.receiver).and_then(|metaclass| metaclass.attached());
        let Some(class) = receiver.and_then(|receiver| tancho_interp::is_plain_new(method, receiver)) else {
            return plain(self);
        };
        let Some(initialize) = self.assume_method(class.id(), id!("initialize")) else { return plain(self) };
        let kind = ObjectKind::Plain { class: class.id(), layout: class.root_shape().layout() };
        self.assume(Assumption::RootShape(class, class.root_shape()));
        match initialize.body {
            Body::Code(code) => {
                let this = self.new_object(kind, &[]);
                self.call_code(Activation { code, this, context: call.block, strict: true, is_constructor: true }, call)
            }
            _ if initialize.is_core() && initialize.owner.id() == class::BASIC_OBJECT && call.args.is_empty() => {
                Ok(self.new_object(kind, &[]))
            }
            _ => plain(self),
        }
    }

    /// `send` with a constant name.
    fn forward(&mut self, class: ClassId, call: &Invocation) -> Flow {
        let is_positional =
            call.args.len() > call.keywords.len() + call.splat as usize && !self.frame().code.cref.has_refinements();
        let name = call.args.first().filter(|_| is_positional).and_then(|&name| self.known_value(name)?.as_symbol());
        match name.and_then(|name| self.assume_method(class, name)) {
            Some(method) => {
                self.call_method(method, class, &Invocation { args: call.args[1..].to_vec(), ..call.clone() })
            }
            None => self.call_generally(),
        }
    }

    /// An operator on a Fixnum or a float, for the kinds of argument that are possible and have been seen.
    pub fn numeric_operator(&mut self, op: BinaryOp, left: Val, right: Val, plain: Plain<'_, 'a>) -> Flow {
        let (profile, is_float, ty) = (self.seen(), self.type_of(left).is(Kinds::FLOAT), self.type_of(right));
        let (with_fixnum, with_float) =
            if is_float { (seen::FLOAT_INT, seen::FLOAT_FLOAT) } else { (seen::INT_INT, seen::INT_FLOAT) };
        let profile = if profile & (with_fixnum | with_float) == 0 {
            profile | if is_float { with_float } else { with_fixnum }
        } else {
            profile
        };
        let expects = |kinds, bit| ty.is(kinds) || (ty.may_be(kinds) && profile & bit != 0);
        let on_fixnum = |builder: &mut Self| {
            builder.require_fixnum(right)?;
            if !is_float {
                return builder.fixnum_operator(op, left, right);
            }
            let (left, right) = (builder.unbox(left), builder.float_operand(op, right)?);
            builder.float_operator(op, left, right)
        };
        let on_float = |builder: &mut Self| {
            let right = builder.require_float(right)?;
            let left = if is_float { builder.unbox(left) } else { builder.float_operand(op, left)? };
            builder.float_operator(op, left, right)
        };
        let is_numeric = ty.is(Kinds::FIXNUM.with(Kinds::FLOAT));
        let is_unsure = profile & seen::UNUSUAL != 0 || (profile & seen::OTHER != 0 && !is_numeric);
        match (expects(Kinds::FIXNUM, with_fixnum), expects(Kinds::FLOAT, with_float)) {
            _ if op == BinaryOp::Mod && (is_float || ty.is(Kinds::FLOAT)) => plain(self),
            (true, true) => self.speculate(is_unsure, plain, |builder| {
                let is_fixnum = builder.test(Test::Fixnum, right);
                builder.fork(is_fixnum, on_fixnum, on_float)
            }),
            (true, false) => self.speculate(is_unsure, plain, on_fixnum),
            (false, true) => self.speculate(is_unsure, plain, on_float),
            (false, false) => plain(self),
        }
    }

    fn integer_method(&mut self, name: &str, call: &Invocation, plain: Plain<'_, 'a>) -> Flow {
        let this = call.receiver;
        let mut with_constant = |op, int: i64, swapped: bool| {
            let int = self.constant(int);
            self.speculate(false, plain, |builder| {
                if swapped { builder.fixnum_operator(op, int, this) } else { builder.fixnum_operator(op, this, int) }
            })
        };
        match (name, &call.args[..]) {
            (_, &[other]) if let Some(op) = operator_named(name) => self.numeric_operator(op, this, other, plain),
            ("succ" | "next", []) => with_constant(BinaryOp::Add, 1, false),
            ("pred", []) => with_constant(BinaryOp::Sub, 1, false),
            ("-@", []) => with_constant(BinaryOp::Sub, 0, true),
            ("~", []) => with_constant(BinaryOp::Xor, -1, false),
            ("zero?", []) => with_constant(BinaryOp::Eq, 0, false),
            ("to_i" | "to_int" | "floor" | "ceil" | "round", []) => Ok(this),
            ("to_f", []) => Ok(self.fixnum_to_float(this)),
            ("abs", []) => self.speculate(false, plain, |builder| {
                let zero = builder.constant(0);
                let (is_negative, negated) =
                    (builder.compare(Cond::Lt, this, zero), builder.fixnum_operator(BinaryOp::Sub, zero, this)?);
                let size = builder.select(is_negative, negated, this);
                builder.refine(size, Type::range(0, i64::MAX));
                Ok(size)
            }),
            ("**" | "pow", &[power]) if let Some(result) = self.constant_power(this, power) => Ok(result),
            ("**" | "pow", &[power]) if self.known_int(power) == Some(2) => {
                self.speculate(false, plain, |builder| builder.fixnum_operator(BinaryOp::Mul, this, this))
            }
            ("<=>", &[other]) => self.speculate(true, plain, |builder| {
                builder.require_fixnum(other).map(|()| builder.three_way(this, other))
            }),
            ("divmod", &[other]) => self.speculate(self.seen() & seen::OTHER != 0, plain, |builder| {
                builder.require_fixnum(other)?;
                let parts = [
                    builder.fixnum_operator(BinaryOp::Div, this, other)?,
                    builder.fixnum_operator(BinaryOp::Mod, this, other)?,
                ];
                Ok(builder.new_object(ObjectKind::Array, &parts))
            }),
            _ => plain(self),
        }
    }

    fn float_method(&mut self, name: &str, call: &Invocation, plain: Plain<'_, 'a>) -> Flow {
        let this = self.unbox(call.receiver);
        let mut to_integer = |rounding: Option<FloatOp>| {
            let rounded = rounding.map_or(this, |op| self.float_op(op, &[this]));
            self.speculate(false, plain, |builder| builder.float_to_fixnum(rounded))
        };
        match (name, &call.args[..]) {
            (_, &[other]) if let Some(op) = operator_named(name) => self.numeric_operator(op, this, other, plain),
            ("to_i" | "to_int" | "truncate", []) => to_integer(None),
            ("floor", []) => to_integer(Some(FloatOp::Floor)),
            ("ceil", []) => to_integer(Some(FloatOp::Ceil)),
            ("round", []) => self.speculate(false, plain, |builder| builder.round(this)),
            ("to_f", []) => Ok(this),
            ("-@", []) => Ok(self.float_op(FloatOp::Neg, &[this])),
            ("abs" | "magnitude", []) => Ok(self.float_op(FloatOp::Abs, &[this])),
            ("<=>", &[other]) => self.speculate(true, plain, |builder| builder.compare_floats(this, other)),
            ("nan?", []) => Ok(self.comparison(BinaryOp::Ne, this, this)),
            ("**" | "pow", &[power]) if self.known_int(power) == Some(2) => {
                Ok(self.float_op(FloatOp::Mul, &[this, this]))
            }
            ("**" | "pow", &[power]) => self.speculate(false, plain, |builder| {
                // A negative base and a fractional power give a Complex.
                if !builder.type_of(power).is(Kinds::FIXNUM) {
                    builder.require_not_negative(this)?;
                }
                let power = builder.require_number(power)?;
                Ok(builder.call_pure(helper!(runtime::pow), &[this, power]))
            }),
            _ => plain(self),
        }
    }

    fn math_function(&mut self, name: &str, call: &Invocation, plain: Plain<'_, 'a>) -> Flow {
        let (function, needs_sign) = match name {
            "sqrt" => (None, true),
            "log" => (Some(helper!(runtime::log)), true),
            "sin" => (Some(helper!(runtime::sin)), false),
            "cos" => (Some(helper!(runtime::cos)), false),
            "exp" => (Some(helper!(runtime::exp)), false),
            _ => return plain(self),
        };
        let [argument] = call.args[..] else { return plain(self) };
        self.speculate(false, plain, |builder| {
            let float = builder.require_number(argument)?;
            if needs_sign {
                builder.require_not_negative(float)?;
            }
            if let Some(function) = function {
                return Ok(builder.call_pure(function, &[float]));
            }
            // Adding zero makes the root of -0.0 positive, as Ruby has it.
            let zero = builder.float(0.0);
            let float = builder.float_op(FloatOp::Add, &[float, zero]);
            Ok(builder.float_op(FloatOp::Sqrt, &[float]))
        })
    }

    /// Like `speculate`, for a method of a built-in kind of cell.
    fn on_cell(
        &mut self,
        (object, kind): (Val, Kind),
        is_unsure: bool,
        plain: Plain<'_, 'a>,
        fast: impl FnOnce(&mut Self) -> Flow,
    ) -> Flow {
        self.speculate(is_unsure, plain, |builder| builder.require_kind(object, kind).and_then(|()| fast(builder)))
    }

    fn size_method(&mut self, cell: (Val, Kind), asks_emptiness: bool, plain: Plain<'_, 'a>) -> Flow {
        self.on_cell(cell, false, plain, |builder| {
            let len = builder.array_len(cell.0);
            Ok(if asks_emptiness { builder.compare_with(Cond::Eq, len, 0) } else { builder.tag(len) })
        })
    }

    fn array_method(&mut self, name: &str, call: &Invocation, plain: Plain<'_, 'a>) -> Flow {
        let (this, profile) = (call.receiver, self.seen());
        let cell = (this, Kind::Array);
        let may_index = |builder: &Self, index| builder.type_of(index).may_be(Kinds::FIXNUM);
        match (name, &call.args[..]) {
            ("size" | "length" | "empty?", []) => self.size_method(cell, name == "empty?", plain),
            ("[]" | "at" | "fetch", &[index]) if may_index(self, index) => {
                let may_miss = name != "fetch" && (profile & seen::PAST_END != 0 || self.is_cautious());
                self.on_cell(cell, profile & seen::UNUSUAL != 0, plain, |builder| {
                    builder.read_element(this, index, may_miss)
                })
            }
            ("[]=", &[index, value]) if may_index(self, index) => {
                self.on_cell(cell, profile & (seen::UNUSUAL | seen::PAST_END) != 0, plain, |builder| {
                    builder.write_element(this, index, value)
                })
            }
            ("first" | "last", []) => {
                let index = self.constant(if name == "first" { 0 } else { -1 });
                self.on_cell(cell, false, plain, |builder| builder.read_element(this, index, true))
            }
            ("<<" | "push" | "append", &[value]) => {
                self.on_cell(cell, false, plain, |builder| builder.push_element(this, value))
            }
            ("deconstruct" | "to_ary", []) => Ok(this),
            ("pop", []) => self.on_cell(cell, false, plain, |builder| builder.pop_element(this)),
            ("min" | "max", []) if let Some(&[first, second]) = self.virtual_items(this).as_deref() => {
                self.extreme(name == "max", first, second, plain)
            }
            _ => plain(self),
        }
    }

    /// `[first, second].max`, or `min`.
    fn extreme(&mut self, is_max: bool, first: Val, second: Val, plain: Plain<'_, 'a>) -> Flow {
        let is_float = [first, second].iter().any(|&value| self.type_of(value).is(Kinds::FLOAT));
        if self.is_cautious() || !self.assume_core(if is_float { class::FLOAT } else { class::INTEGER }, id!("<=>")) {
            return plain(self);
        }
        self.speculate(false, plain, |builder| {
            let mut operand = |value| {
                if is_float { builder.require_float(value) } else { builder.require_fixnum(value).map(|()| value) }
            };
            let (first, second) = (operand(first)?, operand(second)?);
            if is_float {
                builder.require_ordered([first, second])?;
            }
            let prefers_second = builder.comparison(if is_max { BinaryOp::Gt } else { BinaryOp::Lt }, second, first);
            Ok(builder.select(prefers_second, second, first))
        })
    }

    /// Calls a leaf that gives `UNDEF`, having done nothing, where it cannot do the method's work.
    fn try_leaf(&mut self, helper: (&str, u64), args: &[Val], ty: Type) -> Flow {
        let result = self.call_leaf(helper, args, Type { kinds: ty.kinds.with(Kinds::SENTINEL), ..ty });
        let declined = self.is_value(result, Value::UNDEF);
        let is_done = self.not(declined);
        self.require(is_done, Reason::OtherValue)?;
        Ok(result)
    }

    fn string_method(&mut self, name: &str, call: &Invocation, plain: Plain<'_, 'a>) -> Flow {
        let this = call.receiver;
        let cell = (this, Kind::String);
        match (name, &call.args[..]) {
            ("bytesize" | "empty?", []) => self.size_method(cell, name == "empty?", plain),
            ("size" | "length", []) => self.on_cell(cell, true, plain, |builder| {
                builder.try_leaf(helper!(runtime::ascii_size), &[this], Type::FIXNUM)
            }),
            ("getbyte", &[index]) => self.on_cell(cell, false, plain, |builder| builder.read_byte(this, index)),
            ("setbyte", &[index, value]) => {
                self.on_cell(cell, false, plain, |builder| builder.write_byte(this, index, value))
            }
            ("==" | "===" | "eql?", &[other]) => self.speculate(false, plain, |builder| {
                let operands = [this, other].map(|string| builder.for_reading(string));
                builder.try_leaf(helper!(runtime::strings_equal), &operands, Type::BOOL)
            }),
            ("<<", &[other]) => self.speculate(false, plain, |builder| {
                let other = if other == this { other } else { builder.for_reading(other) };
                builder.try_leaf(helper!(runtime::append_string), &[this, other], Type::OBJECT)?;
                builder.forget_sequences();
                Ok(this)
            }),
            ("to_s" | "to_str", []) if self.known_class(this) == Some(class::STRING) => Ok(this),
            _ => plain(self),
        }
    }

    fn hash_method(&mut self, name: &str, class: ClassId, call: &Invocation, plain: Plain<'_, 'a>) -> Flow {
        if let Some(result) = self.virtual_hash_method(name, call) {
            return Ok(result);
        } else if let ("[]", class::HASH, &[key]) = (name, class, &call.args[..])
            && let Some(text) = self.fixed_text(key)
        {
            let operands = [call.receiver, self.constant(text), self.labelled(text.hash_code() as u64, "hash code")];
            return self.speculate(self.seen() & seen::UNUSUAL != 0, plain, |builder| {
                builder.try_leaf(helper!(runtime::hash_get_text), &operands, Type::VALUE)
            });
        }
        let (helper, ty) = match (name, call.args.len()) {
            ("[]", 1) if class == class::HASH => (helper!(runtime::hash_get), Type::VALUE),
            ("[]=" | "store", 2) => (helper!(runtime::hash_set), Type::VALUE),
            ("key?" | "has_key?" | "include?" | "member?", 1) => (helper!(runtime::hash_has), Type::BOOL),
            ("fetch", 1) => (helper!(runtime::hash_fetch), Type::VALUE),
            ("size" | "length", 0) => (helper!(runtime::hash_size), Type::FIXNUM),
            ("deconstruct_keys" | "to_hash", _) if call.args.len() == (name != "to_hash") as usize => {
                return Ok(call.receiver);
            }
            _ => return plain(self),
        };
        let operands = [&[call.receiver], &call.args[..]].concat();
        let has_failed =
            self.request.history.has_failed(self.frame().code, self.frame().pc) || self.seen() & seen::UNUSUAL != 0;
        self.speculate(has_failed, plain, |builder| {
            let result = builder.try_leaf(helper, &operands, ty)?;
            if operands.len() == 3 {
                // A String key is copied, and may then share its bytes with the original.
                builder.state.checkpoint = None;
                if builder.type_of(operands[1]).may_be(Kinds::OBJECT) {
                    [Alias::Layout, Alias::Capacity].into_iter().for_each(|alias| builder.forget(alias));
                }
            }
            Ok(result)
        })
    }

    /// The prelude's primitives.
    fn primitive(&mut self, name: &str, call: &Invocation, plain: Plain<'_, 'a>) -> Flow {
        let is_fixnum = |builder: &Self, value| builder.type_of(value).is(Kinds::FIXNUM);
        match (name, &call.args[..]) {
            ("Primitive.same?", &[left, right]) if !self.type_of(left).is(Kinds::FLOAT) => {
                Ok(self.identical(left, right))
            }
            ("Primitive.equals?", &[left, right]) if is_fixnum(self, left) && is_fixnum(self, right) => {
                Ok(self.identical(left, right))
            }
            ("Primitive.compare", &[left, right]) => self.speculate(true, plain, |builder| {
                let is_fixnum = builder.test(Test::Fixnum, left);
                let fixnums =
                    |builder: &mut Self| builder.require_fixnum(right).map(|()| builder.three_way(left, right));
                builder.fork(is_fixnum, fixnums, |builder| builder.compare_floats(left, right))
            }),
            ("Primitive.to_int" | "Primitive.to_long", &[value]) => {
                self.speculate(false, plain, |builder| builder.require_fixnum(value).map(|()| value))
            }
            ("Primitive.is_a?", &[value, module]) => self.is_a(value, None, module).unwrap_or_else(|| plain(self)),
            ("Primitive.class_of", &[value]) if let Some(class) = self.known_class(value) => {
                Ok(self.constant(class.real_class()))
            }
            ("Primitive.check_frozen", &[value]) if self.state.object(value).is_none() => {
                self.speculate(false, plain, |builder| {
                    let is_heap = builder.test(Test::Heap, value);
                    builder.require(is_heap, Reason::NotWritable)?;
                    let is_thawed = builder.lacks_flags(value, Header::FROZEN);
                    builder.require(is_thawed, Reason::NotWritable).map(|()| builder.constant(Value::NIL))
                })
            }
            ("Primitive::Arrays.plain?", &[value]) => match self.known_class(value) {
                Some(class::ARRAY) if self.assume_core(class::ARRAY, id!("each")) => Ok(self.truth(true)),
                Some(class) if !class.inherits(*class::ARRAY) => Ok(self.truth(false)),
                _ => plain(self),
            },
            ("Primitive::Arrays.with_room", &[count]) => self.speculate(false, plain, |builder| {
                builder.require_fixnum(count)?;
                let (len, ty) = (builder.untag(count), builder.instance_type(class::ARRAY));
                Ok(builder.call_leaf(helper!(runtime::array_with_capacity), &[len], ty))
            }),
            ("Primitive::Hashes.iterating", &[hash, change]) => {
                let result = self.call_leaf(helper!(runtime::hash_iterating), &[hash, change], Type::of(Kinds::NIL));
                self.state.checkpoint = None;
                Ok(result)
            }
            ("Primitive::Hashes.next_position", &[hash, position]) => Ok(self.call_leaf(
                helper!(runtime::hash_next),
                &[hash, position],
                Type::of(Kinds::FIXNUM.with(Kinds::NIL)),
            )),
            ("Primitive::Hashes.key", &[hash, position]) => {
                Ok(self.call_leaf(helper!(runtime::hash_key), &[hash, position], Type::VALUE))
            }
            ("Primitive::Hashes.value", &[hash, position]) => {
                Ok(self.call_leaf(helper!(runtime::hash_value), &[hash, position], Type::VALUE))
            }
            _ => plain(self),
        }
    }
}
