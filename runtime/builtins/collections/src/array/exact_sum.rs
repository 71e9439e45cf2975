//! Summing many floats in parallel lanes, where that provably changes no bit of the result.
//!
//! Every addend, and so every rounding error, is a multiple of the last place of the smallest addend. While the
//! errors add up to fewer than 2^53 of those, they add up exactly. A compensated sum is then the exact sum rounded
//! once, in whichever order it was taken.

use std::hint::black_box;
use tancho_vm::Value;

/// Shorter arrays are left to the plain loop.
const FEWEST_ITEMS: usize = 1024;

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
            add_lanes::<8>(start, items)
        }
        #[target_feature(enable = "avx2")]
        fn with_avx2(start: f64, items: &[Value]) -> Option<f64> {
            add_lanes::<4>(start, items)
        }
        if is_x86_feature_detected!("avx512f") {
            // SAFETY: the processor has the feature.
            return unsafe { with_avx512(start, items) };
        } else if is_x86_feature_detected!("avx2") {
            // SAFETY: as above.
            return unsafe { with_avx2(start, items) };
        }
    }
    add_lanes::<2>(start, items)
}

/// The float just below an addend's size. For zero that is a NaN, which `lesser` passes over.
#[inline(always)]
fn just_below(addend: f64) -> f64 {
    f64::from_bits(addend.abs().to_bits().wrapping_sub(1))
}

#[inline(always)]
fn lesser(least: f64, other: f64) -> f64 {
    if other < least { other } else { least }
}

/// `LANES` floats fill one vector, so that the running figures stay in registers.
#[inline(always)]
fn add_lanes<const LANES: usize>(start: f64, items: &[Value]) -> Option<f64> {
    let (mut sums, mut errors, mut sizes) = ([0.0; LANES], [0.0; LANES], [0.0; LANES]);
    let (mut leasts, mut wrong_tags) = ([f64::INFINITY; LANES], [0; LANES]);
    let (rows, rest) = items.as_chunks::<LANES>();
    for row in rows {
        for (lane, item) in row.iter().enumerate() {
            let addend = item.flonum_unchecked();
            let total = Compensated { sum: sums[lane], error: errors[lane] }.add(addend);
            (sums[lane], errors[lane]) = (total.sum, total.error);
            sizes[lane] += addend.abs();
            leasts[lane] = lesser(leasts[lane], just_below(addend));
            wrong_tags[lane] |= item.bits() ^ Value::FLONUM_ZERO;
        }
    }
    // The compiler vectorises the loop only if it sees the lanes stored side by side.
    let (sums, errors, sizes, leasts, wrong_tags) = black_box((sums, errors, sizes, leasts, wrong_tags));
    if wrong_tags.iter().any(|tags| tags & 3 != 0) || !rest.iter().all(|item| item.is_flonum()) {
        return None;
    }
    let rest = rest.iter().map(|item| item.flonum_unchecked()).chain([start]);
    let size: f64 = rest.clone().map(f64::abs).chain(sizes).sum();
    let least = rest.clone().map(just_below).chain(leasts).fold(f64::INFINITY, lesser);
    let total = rest.chain(sums).fold(Compensated { sum: 0.0, error: errors.iter().sum() }, Compensated::add);
    // One bit to spare covers the additions that join the lanes, and the rounding of this test.
    (size * (items.len() as f64) < least * (1u64 << 52) as f64).then_some(total.sum + total.error)
}
