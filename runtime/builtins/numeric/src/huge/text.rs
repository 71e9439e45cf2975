//! Long numbers to digits and back, by halves.

use super::{div_rem, is_long, power, product};
use dashu_int::UBig;
use dashu_int::ops::BitTest;

/// The library converts pieces of up to this many digits.
const PIECE: usize = 16_000;

struct Plan {
    radix: u32,
    piece: usize,
    /// The radix to the power of one piece, of two, of four and so on.
    powers: Vec<UBig>,
}

impl Plan {
    fn new(len: usize, radix: u32) -> Option<Plan> {
        if len <= 2 * PIECE || radix.is_power_of_two() || !is_long(len) {
            return None;
        }
        let pieces = len.div_ceil(PIECE).next_power_of_two();
        let piece = len.div_ceil(pieces);
        let mut powers = vec![power(&radix.into(), piece)];
        for last in 0..pieces.ilog2() as usize - 1 {
            powers.push(product(&powers[last], &powers[last]));
        }
        Some(Plan { radix, piece, powers })
    }

    /// Writes `2**level` pieces, with leading zeros.
    fn write(&self, number: UBig, level: usize, out: &mut String) {
        let Some(level) = level.checked_sub(1) else {
            let digits = number.in_radix(self.radix as u8).to_string();
            out.extend(std::iter::repeat_n('0', self.piece - digits.len()));
            return out.push_str(&digits);
        };
        let (high, low) = div_rem(number, &self.powers[level]);
        self.write(high, level, out);
        self.write(low, level, out);
    }

    fn read(&self, digits: &[u8], level: usize) -> UBig {
        let Some(level) = level.checked_sub(1) else { return read_piece(digits, self.radix) };
        let (high, low) = digits.split_at(digits.len().saturating_sub(self.piece << level));
        product(&self.read(high, level), &self.powers[level]) + self.read(low, level)
    }
}

fn read_piece(digits: &[u8], radix: u32) -> UBig {
    UBig::from_str_radix(str::from_utf8(digits).unwrap_or_default(), radix).unwrap_or_default()
}

/// In lower case.
pub fn to_digits(number: &UBig, radix: u32) -> String {
    let most = || (number.bit_len() as f64 / f64::from(radix).log2()) as usize + 2;
    let Some(plan) = is_long(number.bit_len()).then(|| Plan::new(most(), radix)).flatten() else {
        return number.in_radix(radix as u8).to_string();
    };
    let mut digits = String::with_capacity(plan.piece << plan.powers.len());
    plan.write(number.clone(), plan.powers.len(), &mut digits);
    digits.drain(..digits.len() - digits.trim_start_matches('0').len());
    digits
}

/// Underscores are skipped.
pub fn from_digits(digits: &[u8], radix: u32) -> UBig {
    let Some(plan) = Plan::new(digits.len(), radix) else { return read_piece(digits, radix) };
    let digits: Vec<u8> = digits.iter().copied().filter(|&byte| byte != b'_').collect();
    plan.read(&digits, plan.powers.len())
}
