//! Multiplication by a number-theoretic transform, modulo four primes at once.
//!
//! A vector of four doubles holds one coefficient's residues. Fused multiply-add gives both halves of a product, so
//! all arithmetic is exact. Residues are signed and only partly reduced: between steps they are within three times
//! their prime, and within a step twelve, where a double holds thirty-two.

use dashu_int::UBig;
use std::arch::x86_64::{
    __m256d, _MM_FROUND_NO_EXC, _mm_cvtsd_f64, _mm_unpackhi_pd, _mm256_add_pd as add, _mm256_extractf128_pd,
    _mm256_fmsub_pd, _mm256_fnmadd_pd, _mm256_mul_pd, _mm256_round_pd, _mm256_set1_pd as splat, _mm256_setr_pd,
    _mm256_sub_pd as subtract,
};
use std::sync::LazyLock;

type Residues = __m256d;

/// The four largest below 2⁴⁸ that are one more than a multiple of `MAX_LEN`.
const PRIMES: [u64; 4] = [0xffff_f840_0001, 0xffff_f340_0001, 0xffff_e380_0001, 0xffff_dbc0_0001];
const MODULI: [f64; 4] = [PRIMES[0] as f64, PRIMES[1] as f64, PRIMES[2] as f64, PRIMES[3] as f64];
const MAX_LEN: usize = 1 << 22;
/// Sums of `MAX_LEN` products of such digits stay far below the product of the primes.
const DIGIT_BITS: usize = 80;
/// This many coefficients fit the first-level cache.
const CACHED_LEN: usize = 512;

struct Constants {
    /// Of the orders 4, 8, 16 and so on.
    roots: Vec<[f64; 4]>,
    /// For each prime the product of the others, and last minus the product of all, as three words.
    products: [[u64; 3]; 5],
    /// Of each prime's product, modulo that prime.
    inverses: [u64; 4],
}

static CONSTANTS: LazyLock<Constants> = LazyLock::new(|| {
    let root = |prime: u64, order: u64| {
        let non_square = (2..).find(|&number| power(number, prime / 2, prime) != 1).unwrap_or_default();
        centred(power(non_square, prime / order, prime), prime)
    };
    let all: UBig = PRIMES.into_iter().map(UBig::from).product();
    let product = |index| PRIMES.get(index).map_or_else(|| (UBig::ONE << 192) - &all, |&prime| &all / prime);
    let words = |number: UBig| std::array::from_fn(|index| number.as_words()[index]);
    Constants {
        roots: (2..=MAX_LEN.ilog2()).map(|bits| PRIMES.map(|prime| root(prime, 1 << bits))).collect(),
        products: std::array::from_fn(|index| words(product(index))),
        inverses: PRIMES.map(|prime| power(&all / prime % prime, prime - 2, prime)),
    }
});

fn times(left: u64, right: u64, prime: u64) -> u64 {
    (u128::from(left) * u128::from(right) % u128::from(prime)) as u64
}

fn power(base: u64, exponent: u64, prime: u64) -> u64 {
    (0..=exponent.ilog2()).rfold(1, |so_far, bit| {
        let square = times(so_far, so_far, prime);
        if exponent >> bit & 1 == 1 { times(square, base, prime) } else { square }
    })
}

fn centred(residue: u64, prime: u64) -> f64 {
    residue as f64 - if residue > prime / 2 { prime as f64 } else { 0.0 }
}

#[inline]
#[target_feature(enable = "avx,fma")]
fn vector([first, second, third, fourth]: [f64; 4]) -> Residues {
    _mm256_setr_pd(first, second, third, fourth)
}

#[inline]
#[target_feature(enable = "avx,fma")]
fn lanes(residues: Residues) -> [f64; 4] {
    let (low, high) = (_mm256_extractf128_pd::<0>(residues), _mm256_extractf128_pd::<1>(residues));
    let (second, fourth) = (_mm_unpackhi_pd(low, low), _mm_unpackhi_pd(high, high));
    [_mm_cvtsd_f64(low), _mm_cvtsd_f64(second), _mm_cvtsd_f64(high), _mm_cvtsd_f64(fourth)]
}

#[inline]
#[target_feature(enable = "avx,fma")]
fn over_primes(residues: Residues) -> Residues {
    const RECIPROCALS: [f64; 4] = [1.0 / MODULI[0], 1.0 / MODULI[1], 1.0 / MODULI[2], 1.0 / MODULI[3]];
    _mm256_mul_pd(residues, vector(RECIPROCALS))
}

#[inline]
#[target_feature(enable = "avx,fma")]
fn reduce(residues: Residues) -> Residues {
    _mm256_fnmadd_pd(_mm256_round_pd::<_MM_FROUND_NO_EXC>(over_primes(residues)), vector(MODULI), residues)
}

#[inline]
#[target_feature(enable = "avx,fma")]
fn multiply(left: Residues, right: Residues) -> Residues {
    let rounded = _mm256_mul_pd(left, right);
    add(reduce(rounded), _mm256_fmsub_pd(left, right, rounded))
}

/// Block `k` of any level is a polynomial modulo `xⁿ - twiddles[k]²`. This splits it into blocks `4k` to `4k + 3` of
/// the next level but one, or with `BACK` does the transpose of that.
#[inline]
#[target_feature(enable = "avx,fma")]
fn quarter<const BACK: bool>(values: &mut [Residues], block: usize, twiddles: &[Residues]) {
    let (outer, left, right) = (twiddles[block], twiddles[2 * block], twiddles[2 * block + 1]);
    let len = values.len() / 4;
    let (first, rest) = values.split_at_mut(len);
    let (second, rest) = rest.split_at_mut(len);
    let (third, fourth) = rest.split_at_mut(len);
    for (((a, b), c), d) in first.iter_mut().zip(second).zip(third).zip(fourth) {
        if BACK {
            let (low, high) = (add(*a, *b), add(*c, *d));
            let (low_odd, high_odd) = (multiply(subtract(*a, *b), left), multiply(subtract(*c, *d), right));
            (*a, *b) = (reduce(add(low, high)), add(low_odd, high_odd));
            (*c, *d) = (multiply(subtract(low, high), outer), multiply(subtract(low_odd, high_odd), outer));
        } else {
            let (even, turned, turned_odd) = (reduce(*a), multiply(*c, outer), multiply(*d, outer));
            let (low, high) = (add(even, turned), subtract(even, turned));
            let (low_odd, high_odd) = (multiply(add(*b, turned_odd), left), multiply(subtract(*b, turned_odd), right));
            (*a, *b) = (add(low, low_odd), subtract(low, low_odd));
            (*c, *d) = (add(high, high_odd), subtract(high, high_odd));
        }
    }
}

/// One step on each run of `size` values, which is a block. The first is number `first`.
#[target_feature(enable = "avx,fma")]
fn level<const BACK: bool>(values: &mut [Residues], size: usize, first: usize, twiddles: &[Residues]) {
    if size > 2 {
        for (index, block) in values.chunks_exact_mut(size).enumerate() {
            quarter::<BACK>(block, first + index, twiddles);
        }
        return;
    }
    for ([a, b], &twiddle) in values.as_chunks_mut::<2>().0.iter_mut().zip(&twiddles[first..]) {
        (*a, *b) = if BACK {
            (reduce(add(*a, *b)), multiply(subtract(*a, *b), twiddle))
        } else {
            let (even, turned) = (reduce(*a), multiply(*b, twiddle));
            (add(even, turned), subtract(even, turned))
        };
    }
}

/// Going `BACK` after going forth multiplies by the length, and reverses all but the first value.
#[target_feature(enable = "avx,fma")]
fn transform<const BACK: bool>(values: &mut [Residues], block: usize, twiddles: &[Residues]) {
    let len = values.len();
    if len <= CACHED_LEN {
        let levels = len.ilog2().div_ceil(2);
        for step in 0..levels {
            let bits = 2 * if BACK { levels - 1 - step } else { step };
            level::<BACK>(values, len >> bits, block << bits, twiddles);
        }
        return;
    }
    if !BACK {
        level::<BACK>(values, len, block, twiddles);
    }
    for (index, part) in values.chunks_exact_mut(len / 4).enumerate() {
        transform::<BACK>(part, 4 * block + index, twiddles);
    }
    if BACK {
        level::<BACK>(values, len, block, twiddles);
    }
}

fn digit_count(words: &[u64]) -> usize {
    (words.len() * 64).div_ceil(DIGIT_BITS)
}

/// Adds `len` coefficients: the digits, and then zeros.
#[target_feature(enable = "avx,fma")]
fn push_digits(values: &mut Vec<Residues>, words: &[u64], len: usize) {
    const HALF: u64 = 1 << (DIGIT_BITS / 2);
    let (end, word) = (values.len() + len, |index: usize| u128::from(words.get(index).copied().unwrap_or(0)));
    for start in (0..digit_count(words)).map(|index| index * DIGIT_BITS) {
        let digit = (word(start / 64) | word(start / 64 + 1) << 64) >> (start % 64);
        let (low, high) = (digit as u64 % HALF, (digit >> HALF.ilog2()) as u64 % HALF);
        values.push(add(splat(low as f64), reduce(splat(high as f64 * HALF as f64))));
    }
    values.resize(end, splat(0.0));
}

/// The number whose coefficients have come back from the transform, by the Chinese remainder theorem.
#[target_feature(enable = "avx,fma")]
fn join(values: &mut [Residues], word_count: usize) -> UBig {
    /// Adding it rounds a small double, and leaves the result in the low bits.
    const SHIFTER: f64 = (1u64 << 52) as f64;
    let whole = |float: f64| (float + SHIFTER).to_bits() - SHIFTER.to_bits();
    let (Constants { products, inverses, .. }, len) = (&*CONSTANTS, values.len());
    let scale = vector(std::array::from_fn(|index| {
        let prime = PRIMES[index];
        centred(times(inverses[index], prime - prime / len as u64, prime), prime)
    }));
    for value in values.iter_mut() {
        *value = add(multiply(*value, scale), vector(MODULI));
    }
    let (mut words, mut carry) = (vec![0; word_count + 1], 0);
    for index in 0..digit_count(&words[..word_count]).min(len) {
        let shares = values[index.wrapping_neg() & (len - 1)];
        let ([a, b, c, d], [e, f, g, h]) = (lanes(shares), lanes(over_primes(shares)));
        let factors = [whole(a), whole(b), whole(c), whole(d), whole((e + f) + (g + h))];
        let mut columns = [carry, 0, 0];
        for (factor, product) in factors.into_iter().zip(products) {
            for (column, &word) in columns.iter_mut().zip(product) {
                *column += u128::from(factor) * u128::from(word);
            }
        }
        let upper = (columns[2] << 64).wrapping_add((columns[0] >> 64) + columns[1]);
        let (digit, start) = ((upper << 64 | u128::from(columns[0] as u64)) % (1 << DIGIT_BITS), index * DIGIT_BITS);
        let placed = digit << (start % 64);
        words[start / 64] |= placed as u64;
        words[start / 64 + 1] = (placed >> 64) as u64;
        carry = upper >> (DIGIT_BITS - 64);
    }
    UBig::from_words(&words)
}

#[target_feature(enable = "avx,fma")]
fn convolve(left: &[u64], right: &[u64]) -> Option<UBig> {
    let len = Some((digit_count(left) + digit_count(right)).next_power_of_two()).filter(|&len| len <= MAX_LEN)?;
    let mut values = Vec::new();
    values.try_reserve_exact(len / 2 + 2 * len).ok()?;
    values.push(splat(1.0));
    for &root in &CONSTANTS.roots[..len.ilog2() as usize - 1] {
        for index in 0..values.len() {
            values.push(multiply(values[index], vector(root)));
        }
    }
    push_digits(&mut values, left, len);
    if left != right {
        push_digits(&mut values, right, len);
    }
    let (twiddles, operands) = values.split_at_mut(len / 2);
    for operand in operands.chunks_exact_mut(len) {
        transform::<false>(operand, 0, twiddles);
    }
    let (ours, theirs) = operands.split_at_mut(len);
    for (index, value) in ours.iter_mut().enumerate() {
        *value = multiply(*value, *theirs.get(index).unwrap_or(value));
    }
    transform::<true>(ours, 0, twiddles);
    Some(join(ours, left.len() + right.len()))
}

pub fn is_available() -> bool {
    is_x86_feature_detected!("avx") && is_x86_feature_detected!("fma")
}

/// `None` if the processor, the length or the memory does not allow it.
pub fn product(left: &UBig, right: &UBig) -> Option<UBig> {
    // SAFETY: the processor has the instructions.
    is_available().then(|| unsafe { convolve(left.as_words(), right.as_words()) })?
}
