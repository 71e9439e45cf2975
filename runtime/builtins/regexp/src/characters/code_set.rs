//! A set of character codes.

/// Ranges, each a first and a last code, in order and apart.
#[derive(Clone, Default)]
pub struct CodeSet(Vec<(u32, u32)>);

impl FromIterator<(u32, u32)> for CodeSet {
    fn from_iter<T: IntoIterator<Item = (u32, u32)>>(ranges: T) -> CodeSet {
        let mut ranges: Vec<_> = ranges.into_iter().collect();
        ranges.sort();
        ranges.dedup_by(|next, kept| {
            let touches = next.0 <= kept.1.saturating_add(1);
            kept.1 = if touches { kept.1.max(next.1) } else { kept.1 };
            touches
        });
        CodeSet(ranges)
    }
}

impl CodeSet {
    pub fn into_ranges(self) -> impl Iterator<Item = (u32, u32)> {
        self.0.into_iter()
    }

    /// The parts of it that lie between two codes.
    pub fn between(&self, low: u32, high: u32) -> impl Iterator<Item = (u32, u32)> {
        let later = self.0[self.0.partition_point(|&(_, last)| last < low)..].iter();
        later.take_while(move |(first, _)| *first <= high).map(move |&(first, last)| (first.max(low), last.min(high)))
    }

    #[inline]
    pub fn contains(&self, code: u32) -> bool {
        self.between(code, code).next().is_some()
    }

    pub fn complement(&self) -> CodeSet {
        let firsts = [Some(0)].into_iter().chain(self.0.iter().map(|(_, last)| last.checked_add(1)));
        let lasts = self.0.iter().map(|(first, _)| first.checked_sub(1)).chain([Some(u32::MAX)]);
        CodeSet(firsts.zip(lasts).filter_map(|(first, last)| first.zip(last)).collect())
    }

    pub fn intersection(&self, other: &CodeSet) -> CodeSet {
        CodeSet(self.0.iter().flat_map(|&(first, last)| other.between(first, last)).collect())
    }
}
