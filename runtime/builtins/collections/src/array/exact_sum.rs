//! Summing many floats in parallel lanes, where that provably changes no bit of the result.
//!
//! Every addend, and so every rounding error, is a multiple of the last place of the smallest addend. While the
//! errors add up to fewer than 2^53 of those, they add up exactly. A compensated sum is then the exact sum rounded
//! once, in whichever order it was taken.

use tancho_vm::Value;

/// Enough that the compiler keeps the loop over them, which it then vectorises.
const LANES: usize = 256;
/// Fewer items than this do not repay joining the lanes.
const FEWEST_ITEMS: usize = 4 * LANES;

/// A sum, and what rounding has lost from it.
#[derive(Clone, Copy)]
pub struct Compensated {
    pub sum: f64,
    pub error: f64,
}

impl Compensated {
    #[inline(always)]
    pub fn add(self, addend: f64) -> Compensated {
        let sum = self.sum + addend;
        let added = sum - self.sum;
        Compensated { sum, error: self.error + ((self.sum - (sum - added)) + (addend - added)) }
    }
}

/// The compensated sum of `start` and `items`, if they are all Flonums and the order cannot matter.
pub fn sum_in_lanes(start: f64, items: &[Value]) -> Option<f64> {
    if items.len() < FEWEST_ITEMS {
        return None;
    }
    #[cfg(target_arch = "x86_64")]
    {
        #[target_feature(enable = "avx512f")]
        fn with_avx512(start: f64, items: &[Value]) -> Option<f64> {
            add_lanes(start, items)
        }
        #[target_feature(enable = "avx2")]
        fn with_avx2(start: f64, items: &[Value]) -> Option<f64> {
            add_lanes(start, items)
        }
        if is_x86_feature_detected!("avx512f") {
            // SAFETY: the processor has the feature.
            return unsafe { with_avx512(start, items) };
        } else if is_x86_feature_detected!("avx2") {
            // SAFETY: as above.
            return unsafe { with_avx2(start, items) };
        }
    }
    add_lanes(start, items)
}

#[inline(always)]
fn add_lanes(start: f64, items: &[Value]) -> Option<f64> {
    // Ordered by size, but with zero last.
    let rank = |addend: f64| addend.abs().to_bits().wrapping_sub(1);
    let (mut sums, mut errors, mut sizes) = ([0.0; LANES], [0.0; LANES], [0.0; LANES]);
    let (mut least_rank, mut wrong_tags) = (rank(start).min(rank(f64::INFINITY)), 0);
    for row in items.chunks(LANES) {
        for (((item, sum), error), size) in row.iter().zip(&mut sums).zip(&mut errors).zip(&mut sizes) {
            let addend = item.flonum_unchecked();
            Compensated { sum: *sum, error: *error } = Compensated { sum: *sum, error: *error }.add(addend);
            *size += addend.abs();
            least_rank = least_rank.min(rank(addend));
            wrong_tags |= item.bits() ^ Value::FLONUM_ZERO;
        }
        if wrong_tags & 3 != 0 {
            return None;
        }
    }
    let (size, least) = (start.abs() + sizes.iter().sum::<f64>(), f64::from_bits(least_rank + 1));
    let total = sums.into_iter().fold(Compensated { sum: start, error: errors.iter().sum() }, Compensated::add);
    // One bit to spare covers the additions that join the lanes, and the rounding of this test.
    (size * (items.len() as f64) < least * (1u64 << 52) as f64).then_some(total.sum + total.error)
}
