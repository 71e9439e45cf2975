//! The Math module, on the system's libm.

use crate::number::{Int, Int32};
use dashu_int::ops::BitTest;
use std::f64::consts::{LN_2, LOG10_2};
use tancho_vm::{Array, R, Throw, Value, class, error, ruby};

// SAFETY: these are libm's signatures, and the functions are defined for every argument.
unsafe extern "C" {
    safe fn ldexp(fraction: f64, exponent: i32) -> f64;
    safe fn frexp(float: f64, exponent: &mut i32) -> f64;
    safe fn lgamma_r(float: f64, sign: &mut i32) -> f64;
    safe fn tgamma(float: f64) -> f64;
    safe fn erf(float: f64) -> f64;
    safe fn erfc(float: f64) -> f64;
    safe fn asinh(float: f64) -> f64;
    safe fn acosh(float: f64) -> f64;
    safe fn atanh(float: f64) -> f64;
}

/// `fraction * 2**exponent`.
pub fn scale(fraction: f64, exponent: i32) -> f64 {
    ldexp(fraction, exponent)
}

/// The inverse of `scale`, with a fraction from a half up to one.
pub fn split(float: f64) -> (f64, i32) {
    let mut exponent = 0;
    (frexp(float, &mut exponent), exponent)
}

#[cold]
pub fn domain_error(function: &str) -> Throw {
    error!((class::expect("Math::DomainError")), "Numerical argument is out of domain - {function}")
}

macro_rules! functions {
    ($($name:tt $function:ident($x:ident) $(as $intrinsic:ident)? $(unless $outside:expr)? => $result:expr;)*) => {$(
        #[ruby($name, module_function $(, intrinsic = MathOp::$intrinsic)?)]
        fn $function(_: Value, $x: f64) -> R<f64> {
            $(if $outside {
                return Err(domain_error(&$name["Math#".len()..]));
            })?
            Ok($result)
        }
    )*};
}

functions! {
    "Math#cbrt" cbrt(x) => refined_cbrt(x);
    "Math#sin" sin(x) as Sin => x.sin();
    "Math#cos" cos(x) as Cos => x.cos();
    "Math#tan" tan(x) => x.tan();
    "Math#asin" asin(x) unless x.abs() > 1.0 => x.asin();
    "Math#acos" acos(x) unless x.abs() > 1.0 => x.acos();
    "Math#atan" atan(x) => x.atan();
    "Math#sinh" sinh(x) => x.sinh();
    "Math#cosh" cosh(x) => x.cosh();
    "Math#tanh" tanh(x) => x.tanh();
    "Math#asinh" inverse_sinh(x) => asinh(x);
    "Math#acosh" inverse_cosh(x) unless x < 1.0 => acosh(x);
    "Math#atanh" inverse_tanh(x) unless x.abs() > 1.0 => atanh(x);
    "Math#exp" exp(x) as Exp => x.exp();
    "Math#expm1" expm1(x) => x.exp_m1();
    "Math#erf" error_function(x) => erf(x);
    "Math#erfc" complementary_error_function(x) => erfc(x);
    "Math#gamma" gamma(x) unless x < 0.0 && x == x.floor() => exact_gamma(x);
}

/// CRuby follows the C library's root with one step of Newton's method.
fn refined_cbrt(x: f64) -> f64 {
    let root = x.cbrt();
    if root.is_normal() { (2.0 * root + x / root / root) / 3.0 } else { root }
}

/// Factorials are exact as far as a float can hold them.
fn exact_gamma(x: f64) -> f64 {
    if (1.0..=23.0).contains(&x) && x == x.floor() { (1..x as u32).map(f64::from).product() } else { tgamma(x) }
}

#[ruby("Math#sqrt", module_function, intrinsic = MathOp::Sqrt)]
fn sqrt(_: Value, x: Value) -> R {
    if x.class_id() == class::COMPLEX {
        return tancho_vm::send(tancho_vm::primitive!(Complexes), tancho_vm::id!("sqrt"), &[x]);
    }
    let x = x.to_f64()?;
    if x < 0.0 { Err(domain_error("sqrt")) } else { Ok((x + 0.0).sqrt().into()) }
}

#[ruby("Math#log1p", module_function)]
fn log1p(_: Value, x: f64) -> R<f64> {
    if x < -1.0 {
        return Err(domain_error("log1p"));
    }
    Ok(x.ln_1p())
}

#[ruby("Math#lgamma", module_function)]
fn lgamma(_: Value, x: f64) -> R<Array> {
    if x == f64::NEG_INFINITY {
        return Err(domain_error("lgamma"));
    }
    let mut sign = 1;
    Ok(Array::pair(lgamma_r(x, &mut sign), sign))
}

#[ruby("Math#atan2", module_function)]
fn atan2(_: Value, y: f64, x: f64) -> f64 {
    y.atan2(x)
}

#[ruby("Math#hypot", module_function)]
fn hypot(_: Value, x: f64, y: f64) -> f64 {
    x.hypot(y)
}

#[ruby("Math#frexp", module_function)]
fn fraction_and_exponent(_: Value, x: f64) -> Array {
    let (fraction, exponent) = split(x);
    Array::pair(fraction, exponent)
}

#[ruby("Math#ldexp", module_function)]
fn from_fraction_and_exponent(_: Value, fraction: f64, exponent: Int32) -> f64 {
    scale(fraction, exponent.0)
}

/// A logarithm's argument as a float and a count of halvings, so that Integers beyond Float's range work.
#[inline]
fn reduce(x: Value, function: &str) -> R<(f64, f64)> {
    let (float, halvings) = match Int::of(x) {
        Some(Int::Big(_, big)) if big.bit_len() >= f64::MAX_EXP as usize - 1 => {
            let halvings = big.bit_len() - f64::MANTISSA_DIGITS as usize;
            ((big >> halvings).to_f64().value(), halvings as f64)
        }
        _ => (x.to_f64()?, 0.0),
    };
    if float < 0.0 { Err(domain_error(function)) } else { Ok((float, halvings)) }
}

#[ruby("Math#log", module_function, intrinsic = MathOp::Log)]
fn log(_: Value, x: Value, base: Option<Value>) -> R<f64> {
    let (x, halvings) = reduce(x, "log")?;
    let Some(base) = base else { return Ok(x.ln() + halvings * LN_2) };
    let (base, base_halvings) = reduce(base, "log")?;
    if x == 0.0 || base == 0.0 {
        return Ok(if x != 0.0 {
            -0.0
        } else if base == 0.0 {
            f64::NAN
        } else {
            f64::NEG_INFINITY
        });
    }
    Ok((x.log2() + halvings) / (base.log2() + base_halvings))
}

#[ruby("Math#log2", module_function)]
fn log2(_: Value, x: Value) -> R<f64> {
    reduce(x, "log2").map(|(x, halvings)| x.log2() + halvings)
}

#[ruby("Math#log10", module_function)]
fn log10(_: Value, x: Value) -> R<f64> {
    reduce(x, "log10").map(|(x, halvings)| x.log10() + halvings * LOG10_2)
}
