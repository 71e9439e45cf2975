//! The MT19937 generator of Matsumoto and Nishimura, seeded as Ruby seeds it.

pub const WORDS: usize = 624;

#[derive(Clone, PartialEq)]
pub struct Twister {
    pub state: [u32; WORDS],
    /// The word to use next. At `WORDS`, the state is spent.
    pub position: usize,
}

impl Twister {
    /// `key` is the seed's magnitude, lowest word first.
    pub fn new(key: &[u32]) -> Twister {
        let is_long = key.len() > 1;
        // A highest word of one only guards the zeros below it.
        let key = key.strip_suffix(&[1]).filter(|_| is_long).unwrap_or(key);
        let spread = |word: u32, factor: u32| (word ^ word >> 30).wrapping_mul(factor);
        let mut state = [if is_long { 19_650_218 } else { key.first().copied().unwrap_or(0) }; WORDS];
        for at in 1..WORDS {
            state[at] = spread(state[at - 1], 1_812_433_253).wrapping_add(at as u32);
        }
        if is_long {
            let keyed_rounds = WORDS.max(key.len());
            for (round, at) in (1..WORDS).cycle().take(keyed_rounds + WORDS - 1).enumerate() {
                state[at] = if round < keyed_rounds {
                    let index = round % key.len();
                    (state[at] ^ spread(state[at - 1], 1_664_525)).wrapping_add(key[index]).wrapping_add(index as u32)
                } else {
                    (state[at] ^ spread(state[at - 1], 1_566_083_941)).wrapping_sub(at as u32)
                };
                if at == WORDS - 1 {
                    state[0] = state[at];
                }
            }
            state[0] = 1 << 31;
        }
        Twister { state, position: WORDS }
    }

    #[inline(never)]
    fn twist(&mut self) {
        const SHIFT: usize = 397;
        let state = &mut self.state;
        let mut step = |at: usize, next: usize, far: usize| {
            let joined = state[at] & 1 << 31 | state[next] & !(1 << 31);
            state[at] = state[far] ^ joined >> 1 ^ (joined & 1).wrapping_neg() & 0x9908_b0df;
        };
        (0..WORDS - SHIFT).for_each(|at| step(at, at + 1, at + SHIFT));
        (WORDS - SHIFT..WORDS - 1).for_each(|at| step(at, at + 1, at + SHIFT - WORDS));
        step(WORDS - 1, 0, SHIFT - 1);
        self.position = 0;
    }

    #[inline]
    pub fn next_word(&mut self) -> u32 {
        if self.position >= WORDS {
            self.twist();
        }
        let mut word = self.state[self.position];
        self.position += 1;
        word ^= word >> 11;
        word ^= word << 7 & 0x9d2c_5680;
        word ^= word << 15 & 0xefc6_0000;
        word ^ word >> 18
    }
}
