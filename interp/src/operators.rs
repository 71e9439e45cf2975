//! Operators: `b` is the receiver, and the argument is register `c`, or the Fixnum in `data`.

use crate::calls;
use crate::dispatch::{At, Handler, Step, handlers, steps};
use crate::profile::{Threaded, seen};
use crate::redefinition::may_bypass;
use crate::unwinding::unwind;
use tancho_frontend::{BinaryOp, Insn, Operand, Pc, UnaryOp};
use tancho_vm::call::Target;
use tancho_vm::class::Universal;
use tancho_vm::heap::Header;
use tancho_vm::number::{floor_div, floor_mod, is_narrow};
use tancho_vm::{Array, ClassId, Hash, Id, Value, class, id};

#[inline(always)]
fn compare<T: PartialOrd>(op: BinaryOp, left: T, right: T) -> Option<Value> {
    let holds = match op {
        BinaryOp::Lt => left < right,
        BinaryOp::Le => left <= right,
        BinaryOp::Gt => left > right,
        BinaryOp::Ge => left >= right,
        BinaryOp::Eq => left == right,
        BinaryOp::Ne => left != right,
        _ => return None,
    };
    Some(holds.into())
}

/// The result for two Fixnums, if it is an immediate.
#[inline(always)]
pub fn on_fixnums(op: BinaryOp, left: Value, right: Value) -> Option<Value> {
    let (tagged, other) = (left.bits() as i64, right.bits() as i64);
    let (a, b) = (tagged >> 1, other >> 1);
    let shift_left = |count: i64| {
        if (0..63).contains(&count) && (a << count) >> count == a { Value::try_fixnum(a << count) } else { None }
    };
    let bits = match op {
        BinaryOp::Add => tagged.checked_add(other - 1)?,
        BinaryOp::Sub => tagged.checked_sub(other - 1)?,
        BinaryOp::Mul => (tagged - 1).checked_mul(b)? | 1,
        BinaryOp::And => tagged & other,
        BinaryOp::Or => tagged | other,
        BinaryOp::Xor => tagged ^ other | 1,
        BinaryOp::Div => return Value::try_fixnum(floor_div(a, b)?),
        BinaryOp::Mod => return Some(Value::fixnum(floor_mod(a, b)?)),
        BinaryOp::Shl => return shift_left(b),
        BinaryOp::Shr => return (b >= 0).then(|| Value::fixnum(a >> b.min(63))),
        BinaryOp::Index => return (b >= 0).then(|| Value::fixnum(a >> b.min(63) & 1)),
        _ => return compare(op, tagged, other),
    };
    // SAFETY: each of these is odd.
    Some(unsafe { Value::from_bits(bits as u64) })
}

#[inline(always)]
fn on_floats(op: BinaryOp, left: Option<f64>, right: Option<f64>) -> Option<Value> {
    // Not `zip`: where that is not inlined, its result lies on the stack, and the handler cannot end in a jump.
    let (left, right) = (left?, right?);
    match op {
        BinaryOp::Add => Some((left + right).into()),
        BinaryOp::Sub => Some((left - right).into()),
        BinaryOp::Mul => Some((left * right).into()),
        BinaryOp::Div => Some((left / right).into()),
        _ => compare(op, left, right),
    }
}

/// A Float, or a Fixnum that converts exactly.
#[inline(always)]
fn exact_float(value: Value) -> Option<f64> {
    value.as_float().or_else(|| {
        value.as_fixnum().filter(|int| int.unsigned_abs() < 1 << f64::MANTISSA_DIGITS).map(|int| int as f64)
    })
}

#[inline(always)]
fn kinds(left: Value, right: Value) -> u16 {
    match (left.is_fixnum(), right.is_fixnum()) {
        (true, true) => seen::INT_INT,
        (true, false) if right.is_float() => seen::INT_FLOAT,
        (false, true) if left.is_float() => seen::FLOAT_INT,
        (false, false) if left.is_float() && right.is_float() => seen::FLOAT_FLOAT,
        _ => seen::OTHER,
    }
}

#[inline(always)]
fn argument<const CONSTANT: bool>(at: At) -> Value {
    if CONSTANT { at.constant() } else { at.c() }
}

/// What follows an instruction: nothing that it can do too, or a branch on its result.
const ALONE: u8 = 0;
const THEN_JUMP_IF: u8 = 1;
const THEN_JUMP_UNLESS: u8 = 2;

#[inline(always)]
fn finish<const THEN: u8>(at: At, result: Option<Value>, otherwise: Handler) -> Value {
    let Some(result) = result else { return at.pass_to(otherwise) };
    at.set(at.op().a, result);
    if THEN == ALONE { at.next() } else { at.following().branch(result.is_truthy() == (THEN == THEN_JUMP_IF)) }
}

handlers! {
    fn fixnums[const OP: usize, const CONSTANT: bool, const THEN: u8](at) {
        let (left, right) = (at.b(), argument::<CONSTANT>(at));
        let are_fixnums = left.is_fixnum() && (CONSTANT || right.is_fixnum());
        finish::<THEN>(at, if are_fixnums { on_fixnums(const { BinaryOp::ALL[OP] }, left, right) } else { None }, binary)
    }

    fn floats[const OP: usize, const CONSTANT: bool, const THEN: u8](at) {
        let (left, right) = (at.b().as_float(), argument::<CONSTANT>(at).as_float());
        finish::<THEN>(at, on_floats(const { BinaryOp::ALL[OP] }, left, right), binary)
    }

    fn numbers[const OP: usize, const CONSTANT: bool, const THEN: u8](at) {
        let (op, left, right) = (const { BinaryOp::ALL[OP] }, at.b(), argument::<CONSTANT>(at));
        let kinds = kinds(left, right);
        at.op().profile |= kinds;
        let result = match kinds {
            seen::INT_INT => on_fixnums(op, left, right),
            _ => on_floats(op, exact_float(left), exact_float(right)),
        };
        finish::<THEN>(at, result, binary)
    }

    /// `==` and `!=` where the receiver is of the one class seen, whose instances equal only themselves.
    fn identity[const OP: usize, const CONSTANT: bool, const THEN: u8](at) {
        let (left, right) = (at.b(), argument::<CONSTANT>(at));
        let result = compare(const { BinaryOp::ALL[OP] }, left.bits(), right.bits());
        finish::<THEN>(at, result.filter(|_| left.is_symbol()), binary)
    }

    fn not[const OP: usize, const CONSTANT: bool, const THEN: u8](at) {
        finish::<THEN>(at, Some((!at.b().is_truthy()).into()), unary)
    }

    fn is_nil[const OP: usize, const CONSTANT: bool, const THEN: u8](at) {
        finish::<THEN>(at, Some(at.b().is_nil().into()), unary)
    }

    /// `!` or `nil?` in a program where some class has its own.
    fn universal[const OP: usize, const CONSTANT: bool, const THEN: u8](at) {
        let is_not = OP == BinaryOp::Ne as usize;
        let is_known = (if is_not { Universal::Not } else { Universal::IsNil }).is_known_for(at.b().class_id());
        let answer = if is_not { !at.b().is_truthy() } else { at.b().is_nil() };
        finish::<THEN>(at, if is_known { Some(answer.into()) } else { None }, unary)
    }

    fn array_element[const CONSTANT: bool](at) {
        let element = plain_array(at.b()).and_then(|array| array.get(argument::<CONSTANT>(at).as_fixnum()? as usize));
        finish::<ALONE>(at, element, binary)
    }

    fn array_size(at) {
        finish::<ALONE>(at, plain_array(at.b()).map(|array| Value::fixnum(array.len() as i64)), unary)
    }

    fn set_array_element(at) {
        let (value, index) = (at.get(at.op().data as u16), at.c().as_fixnum().map_or(usize::MAX, |index| index as usize));
        let is_writable = |array: &Array| array.header().is_some_and(|header| !header.has(Header::FROZEN | Header::SHARED));
        let Some(array) = plain_array(at.b()).filter(is_writable).filter(|array| index < array.len()) else { return at.pass_to(set_index) };
        // SAFETY: the index is in range, and the payload is the array's own.
        unsafe { *array.as_slice().as_ptr().cast_mut().add(index) = value };
        if value.is_heap() {
            array.write_barrier();
        }
        at.give(value)
    }
}

#[inline(always)]
fn plain_array(value: Value) -> Option<Array> {
    // SAFETY: every instance of Array is an array cell.
    matches!(value.header(), Some(header) if header.class_id() == class::ARRAY)
        .then(|| unsafe { std::mem::transmute(value) })
}

fn plain_hash(value: Value) -> Option<Hash> {
    value.cast().filter(|_| value.class_id() == class::HASH)
}

/// Picks the instance of a generic handler for this instruction.
macro_rules! select {
    ($handler:ident, $op:expr, $constant:expr, $then:expr, [$($plain:ident)*], [$($test:ident)*]) => {
        match ($op, $constant, $then) {
            $(
                (BinaryOp::$plain, false, _) => Some($handler::<{ BinaryOp::$plain as usize }, false, ALONE> as Handler),
                (BinaryOp::$plain, true, _) => Some($handler::<{ BinaryOp::$plain as usize }, true, ALONE> as Handler),
            )*
            $(
                (BinaryOp::$test, false, THEN_JUMP_IF) => Some($handler::<{ BinaryOp::$test as usize }, false, THEN_JUMP_IF> as Handler),
                (BinaryOp::$test, false, THEN_JUMP_UNLESS) => Some($handler::<{ BinaryOp::$test as usize }, false, THEN_JUMP_UNLESS> as Handler),
                (BinaryOp::$test, false, _) => Some($handler::<{ BinaryOp::$test as usize }, false, ALONE> as Handler),
                (BinaryOp::$test, true, THEN_JUMP_IF) => Some($handler::<{ BinaryOp::$test as usize }, true, THEN_JUMP_IF> as Handler),
                (BinaryOp::$test, true, THEN_JUMP_UNLESS) => Some($handler::<{ BinaryOp::$test as usize }, true, THEN_JUMP_UNLESS> as Handler),
                (BinaryOp::$test, true, _) => Some($handler::<{ BinaryOp::$test as usize }, true, ALONE> as Handler),
            )*
            #[allow(unreachable_patterns)]
            _ => None,
        }
    };
}

fn what_follows(at: At) -> u8 {
    match at.code().iseq.insns.get(at.pc() + 1).filter(|_| !crate::tracing::is_armed(at.following().op())) {
        Some(Insn::JumpIf { condition, .. }) if condition.0 == at.op().a => THEN_JUMP_IF,
        Some(Insn::JumpUnless { condition, .. }) if condition.0 == at.op().a => THEN_JUMP_UNLESS,
        _ => ALONE,
    }
}

/// Installs the handler for what the instruction has seen, if it may bypass the methods.
#[cold]
fn specialise_binary(at: At, op: BinaryOp, constant: bool) {
    let (profile, then, name) = (at.op().profile, what_follows(at), Id::new(op.method_name()));
    let (handler, classes): (_, &[ClassId]) = match (profile & seen::NUMBERS, at.b().class_id(), op) {
        (seen::INT_INT, ..) => (
            select!(fixnums, op, constant, then, [Add Sub Mul Div Mod And Or Xor Shl Shr Index], [Lt Le Gt Ge Eq Ne]),
            &[class::INTEGER],
        ),
        (seen::FLOAT_FLOAT, ..) => {
            (select!(floats, op, constant, then, [Add Sub Mul Div], [Lt Le Gt Ge Eq Ne]), &[class::FLOAT])
        }
        (1.., ..) => (
            select!(numbers, op, constant, then, [Add Sub Mul Div], [Lt Le Gt Ge Eq Ne]),
            &[class::INTEGER, class::FLOAT],
        ),
        (0, class::ARRAY, BinaryOp::Index) => {
            (Some(if constant { array_element::<true> } else { array_element::<false> }), &[class::ARRAY])
        }
        (0, class::HASH, BinaryOp::Index) if !constant => (Some(hash_element), &[class::HASH]),
        (0, class::ARRAY, BinaryOp::Shl) if !constant => (Some(array_append), &[class::ARRAY]),
        (0, class::SYMBOL, _) => (select!(identity, op, constant, then, [], [Eq Ne]), &[class::SYMBOL]),
        _ => (None, &[]),
    };
    let names = [name, if op == BinaryOp::Ne { id!("==") } else { name }];
    let methods: Vec<_> = classes.iter().flat_map(|&class| names.map(|name| (class, name))).collect();
    at.install(handler.filter(|_| may_bypass(at, &methods)).unwrap_or(binary));
}

/// Whether the operator is just a call, to both tiers, for every instance of the receiver's class.
fn has_no_shortcut(op: BinaryOp, receiver: Value) -> bool {
    let is_indexed = matches!(op, BinaryOp::Index | BinaryOp::Shl) && (receiver.is::<Array>() || receiver.is::<Hash>());
    !is_indexed && !matches!(receiver.class_id(), class::INTEGER | class::FLOAT | class::SYMBOL)
}

/// How an array or hash is indexed.
fn index_kind(array: Value, index: Value) -> u16 {
    if let Some(hash) = array.cast::<Hash>() {
        let may_run_ruby = (index.is_heap() && index.class_id() != class::STRING) || hash.default_proc().is_some();
        return if may_run_ruby { seen::UNUSUAL } else { 0 };
    }
    let len = array.cast().map(Array::len).or(array.is::<tancho_vm::Str>().then_some(i64::MAX as usize));
    match len.map(|len| (len as i64, index.as_fixnum())) {
        Some((_, None)) => seen::UNUSUAL,
        Some((_, Some(..0))) => seen::NEGATIVE_INDEX,
        Some((len, Some(index))) if index >= len => seen::PAST_END,
        _ => 0,
    }
}

/// Adds to the profile. True if this is news, or if the handlers were taken back since the last time.
#[inline(always)]
fn record(at: At, kinds: u16) -> bool {
    let before = at.op().profile;
    at.op().profile = before | kinds | seen::REACHED;
    at.op().profile != before
}

#[inline(always)]
fn call(at: At, values: &[Value]) -> Step {
    let site = Threaded::of(at.code()).site(at.pc() as Pc);
    match site.general.resolve(at.b(), at.this()) {
        Ok(target) => calls::invoke(at, site, target, at.b(), values, Value::NIL),
        Err(_) => unwind(),
    }
}

/// Like `call`, where the profile has no more to learn from receivers of this class: later ones are plain calls.
#[inline(always)]
fn call_and_expect(at: At, values: &[Value], general: Handler) -> Step {
    let site = Threaded::of(at.code()).site(at.pc() as Pc);
    let Ok(target) = site.general.resolve(at.b(), at.this()) else { return unwind() };
    if let Target::Method(method) = target
        && site.is_stale()
    {
        at.op().data = &raw mut *site as u64;
        at.install(crate::known_calls::specialise(at, site, method).unwrap_or(general));
    }
    calls::invoke(at, site, target, at.b(), values, Value::NIL)
}

steps! {
    fn binary(at) {
        let Insn::Binary { op, rhs, .. } = *at.insn() else { unreachable!("a binary instruction") };
        let constant = matches!(rhs, Operand::Int(_));
        let (left, right) = (at.b(), if constant { at.constant() } else { at.c() });
        let mut kinds = kinds(left, right);
        let immediate = if kinds == seen::INT_INT { on_fixnums(op, left, right) } else { None };
        if kinds == seen::INT_INT && immediate.is_none() {
            kinds |= seen::UNUSUAL | seen::WIDE;
        } else if op == BinaryOp::Index {
            kinds |= index_kind(left, right);
        } else if kinds == seen::OTHER {
            kinds |= if left.is_integer() && is_narrow(left) && is_narrow(right) { seen::WIDE } else { seen::BEYOND_WIDE };
        }
        if record(at, kinds) {
            specialise_binary(at, op, constant);
        }
        match immediate {
            Some(result) if at.code().is_prelude() => at.complete(Ok(result)),
            _ if !constant && at.op().profile & seen::NUMBERS == 0 && has_no_shortcut(op, left) => call_and_expect(at, &[right], self::binary),
            _ => call(at, &[right]),
        }
    }

    fn hash_element(at) {
        match plain_hash(at.b()) {
            Some(hash) => at.complete(hash.fetch_or_default(at.c())),
            None => {
                record(at, kinds(at.b(), at.c()) | index_kind(at.b(), at.c()));
                call(at, &[at.c()])
            }
        }
    }

    fn set_hash_element(at) {
        let (key, value) = (at.c(), at.get(at.op().data as u16));
        let has_plain_key = !key.is_heap() || key.class_id() == class::STRING;
        match plain_hash(at.b()).filter(|hash| has_plain_key && !hash.is_frozen() && !hash.is_iterating()) {
            Some(hash) => at.complete(hash.insert(key, value).map(|()| value)),
            None => {
                record(at, index_kind(at.b(), key));
                call(at, &[key, value])
            }
        }
    }

    fn array_append(at) {
        let Some(array) = plain_array(at.b()).filter(|array| !array.is_frozen()) else {
            record(at, kinds(at.b(), at.c()));
            return call(at, &[at.c()]);
        };
        array.push(at.c());
        at.complete(Ok(array.value()))
    }

    fn unary(at) {
        let Insn::Unary { op, .. } = *at.insn() else { unreachable!("a unary instruction") };
        if record(at, seen::OTHER) {
            specialise_unary(at, op);
        }
        match op {
            UnaryOp::Not => Universal::Not.learn(at.b().class_id()),
            UnaryOp::IsNil => Universal::IsNil.learn(at.b().class_id()),
            _ if plain_array(at.b()).is_none() && !at.b().is_integer() => return call_and_expect(at, &[], self::unary),
            _ => {}
        }
        call(at, &[])
    }

    fn set_index(at) {
        if record(at, seen::OTHER | index_kind(at.b(), at.c())) {
            if plain_array(at.b()).is_some() && may_bypass(at, &[(class::ARRAY, id!("[]="))]) {
                at.install(set_array_element);
            } else if plain_hash(at.b()).is_some() && may_bypass(at, &[(class::HASH, id!("[]="))]) {
                at.install(set_hash_element);
            }
        }
        call(at, &[at.c(), at.get(at.op().data as u16)])
    }
}

#[cold]
fn specialise_unary(at: At, op: UnaryOp) {
    let (name, then, class) = (Id::new(op.method_name()), what_follows(at), at.b().class_id());
    let is_universal = |name| at.code().is_prelude() || class::is_built_in_everywhere(name);
    let handler = match op {
        UnaryOp::Not if is_universal(name) => select!(not, BinaryOp::Eq, false, then, [], [Eq]),
        UnaryOp::IsNil if is_universal(name) => select!(is_nil, BinaryOp::Eq, false, then, [], [Eq]),
        UnaryOp::Size | UnaryOp::Length if class == class::ARRAY => Some(array_size as Handler),
        _ => None,
    };
    if handler.is_none() && matches!(op, UnaryOp::Not | UnaryOp::IsNil) && !at.code().cref.has_refinements() {
        let stands_for = if op == UnaryOp::Not { BinaryOp::Ne } else { BinaryOp::Eq };
        return at.install(select!(universal, stands_for, false, then, [], [Eq Ne]).unwrap_or(unary));
    }
    let relied = if matches!(op, UnaryOp::Size | UnaryOp::Length) { class::ARRAY } else { class::NIL_CLASS };
    if let Some(handler) = handler.filter(|_| may_bypass(at, &[(relied, name)])) {
        at.install(handler);
    }
}
