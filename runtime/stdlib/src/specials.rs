//! Finding the next byte that needs escaping, sixteen at a time.

use wide::u8x16;

/// The bytes that are `listed`, and those outside `lowest..=highest`.
#[derive(Clone, Copy)]
pub struct Specials<const N: usize> {
    pub listed: [u8; N],
    pub lowest: u8,
    pub highest: u8,
}

impl<const N: usize> Specials<N> {
    #[inline(always)]
    fn first_in(self, block: [u8; 16]) -> Option<usize> {
        let block = u8x16::from(block);
        let inside = block.max(u8x16::splat(self.lowest)).min(u8x16::splat(self.highest)).simd_eq(block);
        let found = self.listed.iter().fold(!inside, |found, &byte| found | block.simd_eq(u8x16::splat(byte)));
        Some(found.to_bitmask()).filter(|&bits| bits != 0).map(|bits| bits.trailing_zeros() as usize)
    }

    /// How many bytes come before the first of them.
    #[inline(always)]
    pub fn plain_len(self, bytes: &[u8]) -> usize {
        let ((blocks, rest), len) = (bytes.as_chunks::<16>(), bytes.len());
        for (index, &block) in blocks.iter().enumerate() {
            if let Some(at) = self.first_in(block) {
                return index * 16 + at;
            }
        }
        // The end is tested together with bytes that are known to be plain, or as two halves that overlap.
        if let Some(&last) = bytes.last_chunk() {
            self.first_in(last).map_or(len, |at| len - 16 + at)
        } else if let Some((&head, &tail)) = bytes.first_chunk().zip(bytes.last_chunk()) {
            let halves = u128::from(u64::from_le_bytes(tail)) << 64 | u128::from(u64::from_le_bytes(head));
            self.first_in(halves.to_le_bytes()).map_or(len, |at| if at < 8 { at } else { len + at - 16 })
        } else {
            let is_plain =
                |byte: &u8| (self.lowest..=self.highest).contains(byte) && self.listed.iter().all(|it| it != byte);
            rest.iter().take_while(|byte| is_plain(byte)).count()
        }
    }
}
