//! The C library's functions of floats.
//!
//! They are often given the same few arguments, such as levels of a colour, angles of a grid or small counts. So each
//! call in compiled code keeps its recent results, for as long as most of them are asked for again.

use tancho_vm::hashing::MULTIPLIER;

const ENTRIES: usize = 1024;
/// A call that finds its result earns one point, and one that does not loses this many.
const COST_OF_MISS: i64 = 2;
const MOST_CREDIT: i64 = 2 * ENTRIES as i64 * COST_OF_MISS;
/// Calls for which a memo that has run out of credit is left alone.
const REST: i64 = 1 << 20;

#[derive(Clone, Copy)]
struct Entry {
    arguments: (u64, u64),
    result: f64,
}

pub struct Memo {
    /// Below zero, it counts the calls until the next trial.
    credit: i64,
    /// Empty while it rests.
    entries: Box<[Entry]>,
}

impl Default for Memo {
    /// A call that is seldom made never has entries.
    fn default() -> Memo {
        Memo { credit: -(ENTRIES as i64), entries: Box::default() }
    }
}

impl Memo {
    #[inline(always)]
    fn apply(&mut self, function: fn(f64, f64) -> f64, first: f64, second: f64) -> f64 {
        if self.credit < 0 {
            self.credit += 1;
            return function(first, second);
        }
        let arguments = (first.to_bits(), second.to_bits());
        let mixed = (arguments.0 ^ arguments.1.rotate_left(u32::BITS)).wrapping_mul(MULTIPLIER);
        let place = (mixed >> (u64::BITS - ENTRIES.ilog2())) as usize;
        match self.entries.get(place) {
            Some(entry) if entry.arguments == arguments => {
                self.credit = MOST_CREDIT.min(self.credit + 1);
                entry.result
            }
            _ => self.learn(function, first, second, place),
        }
    }

    #[inline(never)]
    fn learn(&mut self, function: fn(f64, f64) -> f64, first: f64, second: f64, place: usize) -> f64 {
        let entry = Entry { arguments: (first.to_bits(), second.to_bits()), result: function(first, second) };
        if self.entries.is_empty() {
            *self = Memo { credit: MOST_CREDIT, entries: vec![entry; ENTRIES].into() };
        } else if self.credit < COST_OF_MISS {
            *self = Memo { credit: -REST, entries: Box::default() };
        } else {
            (self.entries[place], self.credit) = (entry, self.credit - COST_OF_MISS);
        }
        entry.result
    }
}

pub extern "C" fn pow(memo: &mut Memo, base: f64, power: f64) -> f64 {
    memo.apply(f64::powf, base, power)
}

/// For a power that was an Integer.
pub extern "C" fn whole_pow(memo: &mut Memo, base: f64, power: f64) -> f64 {
    if power == 2.0 { base * base } else { pow(memo, base, power) }
}

pub extern "C" fn log(memo: &mut Memo, float: f64) -> f64 {
    memo.apply(|float, _| float.ln(), float, 0.0)
}

pub extern "C" fn exp(memo: &mut Memo, float: f64) -> f64 {
    memo.apply(|float, _| float.exp(), float, 0.0)
}

pub extern "C" fn sin(memo: &mut Memo, float: f64) -> f64 {
    memo.apply(|float, _| float.sin(), float, 0.0)
}

pub extern "C" fn cos(memo: &mut Memo, float: f64) -> f64 {
    memo.apply(|float, _| float.cos(), float, 0.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(memo: &mut Memo, arguments: impl Iterator<Item = (f64, f64)>) {
        for (base, power) in arguments {
            assert_eq!(pow(memo, base, power).to_bits(), base.powf(power).to_bits(), "{base} ** {power}");
        }
    }

    #[test]
    fn results_are_kept_only_while_arguments_repeat() {
        let repeating = || (0..2 * REST).map(|turn| ([0.0, -0.0, 0.5, 3.0][turn as usize % 4], (turn % 7 - 3) as f64));
        let mut memo = Memo::default();
        check(&mut memo, repeating());
        assert!(!memo.entries.is_empty());
        check(&mut memo, (0..10_000).map(|turn| (f64::from(turn), 0.3)));
        assert!(memo.entries.is_empty());
        check(&mut memo, repeating());
        assert!(!memo.entries.is_empty());
    }
}
