//! The shortest text that reads back as the same float.

use tancho_vm::{Str, ruby};

/// Splits Rust's `1.5e3` into its digits and exponent.
pub fn split_scientific(text: &str) -> (String, i32) {
    let (mantissa, exponent) = text.split_once('e').unwrap_or((text, "0"));
    (mantissa.replace('.', ""), exponent.parse().unwrap_or_default())
}

pub fn shortest(float: f64) -> String {
    if !float.is_finite() {
        return if float.is_nan() {
            "NaN"
        } else if float < 0.0 {
            "-Infinity"
        } else {
            "Infinity"
        }
        .into();
    }
    let mut buffer = ryu::Buffer::new();
    let (text, size) = (buffer.format_finite(float), float.abs());
    if size == 0.0 || (1e-4..1e15).contains(&size) || (size > 1.0 && float.fract() != 0.0) {
        return text.into();
    }
    // Ryu keeps to plain notation a little further out than Ruby does.
    let text = text.trim_start_matches('-');
    let (digits, exponent) = split_scientific(text);
    let significant = digits.trim_start_matches('0');
    let point = text.find(['.', 'e']).unwrap_or(text.len());
    let exponent = exponent + point as i32 - 1 - (digits.len() - significant.len()) as i32;
    let (first, rest) = significant.trim_end_matches('0').split_at(1);
    format!("{}{first}.{rest:0<1}e{exponent:+03}", if float < 0.0 { "-" } else { "" })
}

#[ruby("Float#to_s", "Float#inspect")]
fn to_s(this: f64) -> Str {
    Str::ascii(&shortest(this))
}
