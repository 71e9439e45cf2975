//! Summing many floats in parallel lanes, where that provably changes no bit of the result.
//!
//! Every addend, and so every rounding error, is a multiple of the last place of the smallest addend. While the
//! errors add up to fewer than 2^53 of those, they add up exactly. A compensated sum is then the exact sum rounded
//! once, in whichever order it was taken.

use tancho_vm::Value;

const LANES: usize = 8;
/// Fewer items than this do not repay joining the lanes.
const FEWEST_ITEMS: usize = 8 * LANES;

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
    if is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "avx2")]
        fn with_avx2(start: f64, items: &[Value]) -> Option<f64> {
            add_lanes(start, items)
        }
        // SAFETY: the processor has the feature.
        return unsafe { with_avx2(start, items) };
    }
    add_lanes(start, items)
}

#[inline(always)]
fn add_lanes(start: f64, items: &[Value]) -> Option<f64> {
    let (rows, rest) = items.as_chunks::<LANES>();
    let (mut sums, mut errors, mut sizes) = ([0.0; LANES], [0.0; LANES], [0.0; LANES]);
    let (mut least, mut wrong_tags) = ([f64::INFINITY; LANES], [0; LANES]);
    for row in rows {
        for (lane, item) in row.iter().enumerate() {
            let addend = item.flonum_unchecked();
            Compensated { sum: sums[lane], error: errors[lane] } =
                Compensated { sum: sums[lane], error: errors[lane] }.add(addend);
            sizes[lane] += addend.abs();
            let size = if addend == 0.0 { f64::INFINITY } else { addend.abs() };
            least[lane] = if size < least[lane] { size } else { least[lane] };
            wrong_tags[lane] |= item.bits() ^ Value::FLONUM_ZERO;
        }
    }
    if wrong_tags.iter().any(|tags| tags & 3 != 0) || !rest.iter().all(|item| item.is_flonum()) {
        return None;
    }
    let others = || rest.iter().map(|item| item.flonum_unchecked()).chain([start]);
    let size: f64 = others().map(f64::abs).chain(sizes).sum();
    let least = others().map(f64::abs).filter(|&size| size != 0.0).chain(least).fold(f64::INFINITY, f64::min);
    let no_errors = Compensated { sum: 0.0, error: errors.iter().sum() };
    let total = others().chain(sums).fold(no_errors, Compensated::add);
    // One bit to spare covers the additions that join the lanes, and the rounding of this test.
    (size * (items.len() as f64) < least * (1u64 << 52) as f64).then_some(total.sum + total.error)
}
