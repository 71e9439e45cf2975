//! The shortest text that reads back as the same float.

use tancho_vm::{Str, ruby};

/// Splits Rust's `1.5e3` into its digits and exponent.
pub fn split_scientific(text: &str) -> (String, i32) {
    let (mantissa, exponent) = text.split_once('e').unwrap_or((text, "0"));
    (mantissa.replace('.', ""), exponent.parse().unwrap_or_default())
}

pub fn shortest(float: f64) -> String {
    if float.is_infinite() {
        return if float < 0.0 { "-Infinity" } else { "Infinity" }.into();
    } else if float.is_nan() || float == 0.0 || (1e-4..1e15).contains(&float.abs()) {
        return format!("{float:?}");
    } else if (1e15..1e16).contains(&float.abs()) && float.fract() != 0.0 {
        return format!("{float}");
    }
    let (digits, exponent) = split_scientific(&format!("{:e}", float.abs()));
    let (first, rest) = digits.split_at(1);
    let sign = if float < 0.0 { "-" } else { "" };
    format!("{sign}{first}.{rest:0<1}e{exponent:+03}")
}

#[ruby("Float#to_s", "Float#inspect")]
fn to_s(this: f64) -> Str {
    Str::ascii(&shortest(this))
}
