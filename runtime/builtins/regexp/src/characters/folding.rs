//! Which characters `/i` takes for the same.

use super::{Charset, CodeSet};
use std::sync::OnceLock;
use tancho_transcode::Table;
use tancho_unicode::{Folded, foldings};
use tancho_vm::Encoding;
use tancho_vm::encoding::Scheme;

/// The characters that folding changes, in the codes of one encoding.
pub struct Folding {
    by_code: Vec<(u32, Folded)>,
    by_folded: Vec<(Folded, u32)>,
}

fn pairs(charset: Charset) -> Vec<(u32, Folded)> {
    let encoding = charset.0;
    let table = match encoding.scheme() {
        _ if encoding.is_unicode() => return foldings().collect(),
        Scheme::EucJp => Table::of(Encoding::EUC_JP),
        Scheme::ShiftJis => Table::of(Encoding::SHIFT_JIS),
        _ => charset.letter_page().filter(|&page| page == encoding).and_then(Table::of),
    };
    let Some(table) = table else { return foldings().take_while(|&(code, _)| code < 0x80).collect() };
    let own = |point| table.code(char::from_u32(point)?).filter(|&code| code < 0x10000 && charset.has_case(code));
    let pair =
        |(code, [first, second, third]): (u32, Folded)| Some((own(code)?, [own(first)?, own(second)?, own(third)?]));
    // The pages that have a dotted capital I have no combining dot.
    let dotted_i = (u32::from('İ'), [u32::from('i'), 0, 0]);
    foldings().chain([dotted_i]).filter_map(pair).collect()
}

impl Folding {
    pub fn of(charset: Charset) -> &'static Folding {
        static MADE: [OnceLock<Box<Folding>>; Encoding::COUNT] = [const { OnceLock::new() }; _];
        MADE[usize::from(charset.0.0)].get_or_init(|| {
            let mut by_code = pairs(charset);
            let mut by_folded: Vec<_> = by_code.iter().map(|&(code, folded)| (folded, code)).collect();
            by_code.sort();
            by_folded.sort();
            Box::new(Folding { by_code, by_folded })
        })
    }

    pub fn fold(&self, code: u32) -> Folded {
        self.by_code.binary_search_by_key(&code, |pair| pair.0).map_or([code, 0, 0], |index| self.by_code[index].1)
    }

    /// The characters that a text folds to.
    pub fn fold_all(&self, codes: impl IntoIterator<Item = u32>) -> impl Iterator<Item = u32> {
        let parts = |[first, rest @ ..]: Folded| [first].into_iter().chain(rest.into_iter().filter(|&code| code != 0));
        codes.into_iter().flat_map(move |code| parts(self.fold(code)))
    }

    /// Every character that folds to this.
    pub fn spellings(&self, folded: Folded) -> impl Iterator<Item = u32> {
        let later = self.by_folded[self.by_folded.partition_point(|pair| pair.0 < folded)..].iter();
        let others = later.take_while(move |pair| pair.0 == folded).map(|pair| pair.1);
        (folded[1] == 0).then_some(folded[0]).into_iter().chain(others)
    }

    /// What the members that have other cases fold to, each with the member.
    pub fn cased_members(&self, set: CodeSet) -> Vec<(Folded, u32)> {
        let mut members = Vec::new();
        for (first, last) in set.into_ranges() {
            let changed = self.by_code[self.by_code.partition_point(|pair| pair.0 < first)..].iter();
            members.extend(changed.take_while(|pair| pair.0 <= last).map(|&(code, folded)| (folded, code)));
            let results = self.by_folded[self.by_folded.partition_point(|pair| pair.0[0] < first)..].iter();
            let results = results.map(|pair| pair.0).take_while(|folded| folded[0] <= last);
            members.extend(results.filter(|folded| folded[1] == 0).map(|folded| (folded, folded[0])));
        }
        members
    }
}
