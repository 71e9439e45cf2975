//! The decimal digits of binary numbers.

use dashu_int::ops::BitTest;
use std::sync::OnceLock;
use tancho_numeric::{check_bits, huge};
use tancho_vm::R;
use tancho_vm::number::UBig;

const POWERS: [u128; 39] = {
    let (mut powers, mut count) = ([1; 39], 1);
    while count < powers.len() {
        powers[count] = powers[count - 1] * 10;
        count += 1;
    }
    powers
};

/// Raises NoMemoryError if it is too long.
pub fn power_of_ten(count: i128) -> R<UBig> {
    let bits = u64::try_from(count * 4).unwrap_or(u64::MAX);
    if bits < 4 * POWERS.len() as u64 {
        return Ok(POWERS[count as usize].into());
    }
    check_bits(bits).map(|()| long_power_of_ten(count as usize))
}

/// Work at one precision keeps asking for the same few.
fn long_power_of_ten(count: usize) -> UBig {
    static KEPT: OnceLock<Vec<OnceLock<UBig>>> = OnceLock::new();
    let make = || huge::power(&10u8.into(), count);
    KEPT.get_or_init(|| vec![OnceLock::new(); 1024]).get(count).map_or_else(make, |kept| kept.get_or_init(make).clone())
}

/// `digits * 10**count`.
pub fn padded(digits: &UBig, count: i128) -> R<UBig> {
    Ok(if count == 0 { digits.clone() } else { huge::product(digits, &power_of_ten(count)?) })
}

/// Of a number that is not zero.
pub fn count(number: &UBig) -> usize {
    if let Ok(small) = u128::try_from(number) {
        let fewest = (number.bit_len() * 1233) >> 12;
        return fewest + usize::from(small >= POWERS[fewest]);
    }
    // The leading bits decide, unless the number is very close to a power of ten.
    let dropped = number.bit_len() - 64;
    let logarithm = (number >> dropped).to_f64().value().log10() + dropped as f64 * std::f64::consts::LOG10_2;
    let nearest = logarithm.round();
    if (logarithm - nearest).abs() > 1e-4 {
        return logarithm as usize + 1;
    }
    nearest as usize + usize::from(*number >= long_power_of_ten(nearest as usize))
}

/// Of a number that is not zero. Also tells how many there were.
pub fn without_trailing_zeros(mut number: UBig) -> (UBig, usize) {
    let mut zeros = 0;
    if let Ok(mut small) = u64::try_from(&number) {
        while small.is_multiple_of(10) {
            (small, zeros) = (small / 10, zeros + 1);
        }
        return (small.into(), zeros);
    } else if !number.bit(0) && &number % 10u64 == 0 {
        zeros = number.remove_word(10).unwrap_or_default();
    }
    (number, zeros)
}
