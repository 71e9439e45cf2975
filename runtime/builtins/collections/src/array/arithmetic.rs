//! Folding an array with an operator.

use tancho_vm::{Args, Array, Id, R, Value, call, class, id, ruby, send};

/// A sum, and what rounding has lost from it.
#[derive(Clone, Copy)]
struct Compensated {
    sum: f64,
    error: f64,
}

impl Compensated {
    fn add(self, addend: f64) -> Compensated {
        let sum = self.sum + addend;
        let added = sum - self.sum;
        Compensated { sum, error: self.error + ((self.sum - (sum - added)) + (addend - added)) }
    }
}

fn is_real(value: Value) -> bool {
    matches!(value.class_id(), class::INTEGER | class::FLOAT | class::RATIONAL)
}

/// Adds the leading Fixnums of `items`, and tells how many there were.
fn add_fixnums(total: Value, items: &[Value]) -> (Value, usize) {
    let Some(start) = total.as_fixnum() else { return (total, 0) };
    let ints = items.iter().map_while(|item| item.as_fixnum());
    let (sum, count) = ints.fold((start as i128, 0), |(sum, count), int| (sum + int as i128, count + 1));
    (sum.into(), count)
}

/// Adds real numbers from `index` on, keeping track of what rounding loses.
fn add_floats(start: f64, array: Array, index: &mut usize) -> R<f64> {
    let mut total = Compensated { sum: start, error: 0.0 };
    while let Some(item) = array.get(*index).filter(|&item| is_real(item)) {
        total = total.add(item.to_f64()?);
        *index += 1;
    }
    Ok(if total.sum.is_finite() && *index >= array.len() { total.sum + total.error } else { total.sum })
}

#[ruby("Primitive::Arrays.sum")]
fn sum(_: Value, array: Array, initial: Value) -> R {
    let (mut total, mut index) = add_fixnums(initial, array.as_slice());
    if total.class_id() == class::RATIONAL
        && let (whole, count @ 2..) = add_fixnums(0.into(), array.as_slice())
    {
        (total, index) = (send(total, id!("+").closed(), &[whole])?, count);
    }
    let mut is_numeric = is_real(total);
    while let Some(item) = array.get(index) {
        is_numeric &= is_real(item);
        if is_numeric && item.is_float() {
            total = add_floats(total.to_f64()?, array, &mut index)?.into();
        } else {
            total = send(total, id!("+"), &[item])?;
            index += 1;
        }
    }
    Ok(total)
}

/// `inject(total, operator)` over the items from `start`.
#[ruby("Primitive::Arrays.inject")]
fn inject(_: Value, array: Array, start: i64, total: Value, operator: Id) -> R {
    let adds = operator == id!("+") && class::INTEGER.runs_built_in(operator);
    let rest = array.as_slice().get(start as usize..).unwrap_or_default();
    let (total, added) = if adds { add_fixnums(total, rest) } else { (total, 0) };
    let mut items = (start as usize + added..).map_while(|index| array.get(index));
    items.try_fold(total, |total, item| call::send_public(total, operator, Args::new(&[item])))
}
