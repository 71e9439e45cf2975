//! Numbers, Math and `format`. Rational and Complex are Ruby, in the prelude.

mod coerce;
mod comparison;
mod conversion;
mod float;
mod format;
pub mod huge;
mod integer;
mod math;
mod number;
mod parse;
mod rational;
mod rounding;

pub use coerce::{coerce_and_apply, coerce_and_compare};
pub use integer::arithmetic::check_bits;
pub use integer::convert::magnitude_digits;
pub use number::{Int, Int32, divided_by_zero, floor_divmod, floor_modulus};
pub use rational::{rational, rational_parts, scaled_rational};

use tancho_vm::class::{self, Allocator, constants};
use tancho_vm::{Id, id};

/// The methods that Complex goes without, having no order.
const UNORDERED: &str =
    "% < <= > >= between? ceil clamp div divmod floor i modulo negative? positive? remainder round step truncate";

/// Makes the classes and constants of this crate, before its builtins are defined.
pub fn init() {
    let floats = [
        ("EPSILON", f64::EPSILON),
        ("INFINITY", f64::INFINITY),
        ("NAN", f64::NAN),
        ("MIN", f64::MIN_POSITIVE),
        ("MAX", f64::MAX),
    ];
    for (name, value) in floats {
        constants::define(*class::FLOAT, Id::new(name), value.into());
    }
    let limits = [
        ("RADIX", f64::RADIX as i32),
        ("MANT_DIG", f64::MANTISSA_DIGITS as i32),
        ("DIG", f64::DIGITS as i32),
        ("MIN_EXP", f64::MIN_EXP),
        ("MAX_EXP", f64::MAX_EXP),
        ("MIN_10_EXP", f64::MIN_10_EXP),
        ("MAX_10_EXP", f64::MAX_10_EXP),
    ];
    for (name, value) in limits {
        constants::define(*class::FLOAT, Id::new(name), value.into());
    }
    constants::define(*class::MATH, id!("PI"), std::f64::consts::PI.into());
    constants::define(*class::MATH, id!("E"), std::f64::consts::E.into());
    class::define("Math::DomainError", class::ARGUMENT_ERROR);
    constants::define(*class::COMPLEX, id!("I"), number::new_complex(class::COMPLEX.value(), 0.into(), 1.into()));
    for class in [class::RATIONAL, class::COMPLEX] {
        class.set_allocator(Allocator::Undefined);
    }
    for class in [class::INTEGER, class::FLOAT, class::RATIONAL, class::COMPLEX] {
        class.metaclass().define(id!("new"), class::Body::Undefined, class::Visibility::Public);
    }
    for name in UNORDERED.split(' ') {
        class::COMPLEX.define(Id::new(name), class::Body::Undefined, class::Visibility::Public);
    }
}
