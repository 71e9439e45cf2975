//! Oniguruma's view of an encoding: where characters end, and their codes.

use crate::syntax::{self, Class};
use onig_sys as onig;
use tancho_vm::Encoding;

/// Longer than any character. Oniguruma reads a whole one without checking for the end.
const PADDED: usize = 8;
const WORD_TYPE: u32 = 12;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Charset(pub(super) onig::OnigEncoding);

impl Charset {
    pub const ASCII: Charset = Charset(&raw mut onig::OnigEncodingASCII);
    pub const UTF_8: Charset = Charset(&raw mut onig::OnigEncodingUTF8);

    #[inline]
    pub fn of(encoding: Encoding) -> Charset {
        match encoding {
            Encoding::UTF_8 => Charset::UTF_8,
            Encoding::US_ASCII | Encoding::BINARY => Charset::ASCII,
            other => Charset::named(other.name()),
        }
    }

    /// An encoding that Oniguruma lacks gets one whose characters have the same lengths.
    fn named(name: &str) -> Charset {
        macro_rules! by_name {
            ($($names:pat => $table:ident,)*) => { Charset(match name { $($names => &raw mut onig::$table,)* }) };
        }
        by_name! {
            "UTF8-MAC" | "UTF8-DoCoMo" | "UTF8-KDDI" | "UTF8-SoftBank" => OnigEncodingUTF8,
            "UTF-16BE" => OnigEncodingUTF16_BE,
            "UTF-16LE" => OnigEncodingUTF16_LE,
            "UTF-32BE" => OnigEncodingUTF32_BE,
            "UTF-32LE" => OnigEncodingUTF32_LE,
            "EUC-JP" | "eucJP-ms" | "CP51932" | "EUC-JIS-2004" => OnigEncodingEUC_JP,
            "Shift_JIS" | "Windows-31J" | "MacJapanese" | "SJIS-DoCoMo" | "SJIS-KDDI" | "SJIS-SoftBank" => OnigEncodingSJIS,
            "EUC-KR" | "GB2312" | "GB12345" => OnigEncodingEUC_KR,
            "EUC-TW" => OnigEncodingEUC_TW,
            "Big5" | "Big5-HKSCS" | "Big5-UAO" | "CP950" | "CP951" => OnigEncodingBIG5,
            "GB18030" | "GBK" | "CP949" => OnigEncodingGB18030,
            "ISO-8859-1" | "Windows-1252" => OnigEncodingISO_8859_1,
            "ISO-8859-2" => OnigEncodingISO_8859_2,
            "ISO-8859-3" => OnigEncodingISO_8859_3,
            "ISO-8859-4" => OnigEncodingISO_8859_4,
            "ISO-8859-5" => OnigEncodingISO_8859_5,
            "ISO-8859-6" => OnigEncodingISO_8859_6,
            "ISO-8859-7" => OnigEncodingISO_8859_7,
            "ISO-8859-8" => OnigEncodingISO_8859_8,
            "ISO-8859-9" | "Windows-1254" => OnigEncodingISO_8859_9,
            "ISO-8859-10" => OnigEncodingISO_8859_10,
            "ISO-8859-11" | "TIS-620" | "Windows-874" => OnigEncodingISO_8859_11,
            "ISO-8859-13" => OnigEncodingISO_8859_13,
            "ISO-8859-14" => OnigEncodingISO_8859_14,
            "ISO-8859-15" => OnigEncodingISO_8859_15,
            "ISO-8859-16" => OnigEncodingISO_8859_16,
            "KOI8-R" | "KOI8-U" => OnigEncodingKOI8_R,
            "Windows-1251" => OnigEncodingCP1251,
            _ => OnigEncodingASCII,
        }
    }

    fn table(self) -> &'static onig::OnigEncodingType {
        // SAFETY: the tables are statics that do not change.
        unsafe { &*self.0 }
    }

    pub fn is_single_byte(self) -> bool {
        self.table().max_enc_len == 1
    }

    pub fn len_by_lead(self, lead: u8) -> usize {
        self.padded_len(&padded(&[lead]))
    }

    fn padded_len(self, bytes: &[u8; PADDED]) -> usize {
        // SAFETY: the buffer is longer than any character.
        self.table().mbc_enc_len.map_or(1, |len| unsafe { len(bytes.as_ptr()) }.max(1) as usize)
    }

    /// The length of the first character, or 1 at the end.
    #[inline]
    pub fn char_len(self, bytes: &[u8]) -> usize {
        match bytes.first() {
            Some(0..0x80) if self.table().min_enc_len == 1 => 1,
            Some(_) => self.padded_len(&padded(bytes)).min(bytes.len()),
            None => 1,
        }
    }

    pub fn chars(self, mut bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
        std::iter::from_fn(move || bytes.split_off(..self.char_len(bytes)))
    }

    pub fn code(self, character: &[u8]) -> u32 {
        let bytes = padded(character);
        let range = bytes[..character.len().min(PADDED)].as_ptr_range();
        // SAFETY: the buffer is longer than any character.
        self.table().mbc_to_code.map_or(0, |code| unsafe { code(range.start, range.end) })
    }

    pub fn corrected_posix(self, name: &str) -> Option<Class> {
        let is_unicode = self == Charset::UTF_8 || self.table().min_enc_len > 1;
        is_unicode.then(|| syntax::corrected_posix(name))?
    }

    /// The character type of a POSIX bracket.
    pub fn posix_type(name: &str) -> Option<u32> {
        let in_order = [
            "alpha", "blank", "cntrl", "digit", "graph", "lower", "print", "punct", "space", "upper", "xdigit", "word",
            "alnum",
        ];
        in_order.iter().position(|&known| known == name).map(|index| index as u32 + 1)
    }

    /// The character type that `\p{name}` stands for.
    pub fn property_type(self, name: &str) -> Option<u32> {
        let name =
            name.is_ascii().then_some(name.as_bytes().as_ptr_range()).filter(|_| self.table().min_enc_len == 1)?;
        // SAFETY: the name is whole characters of this encoding, and is only read.
        u32::try_from(unsafe {
            self.table().property_name_to_ctype?(self.0, name.start.cast_mut(), name.end.cast_mut())
        })
        .ok()
    }

    /// `kind` comes from `posix_type` or `property_type`.
    pub fn has_type(self, code: u32, kind: u32) -> bool {
        // SAFETY: it takes any code.
        self.table().is_code_ctype.is_some_and(|test| unsafe { test(code, kind) } != 0)
    }

    pub fn is_word(self, code: u32) -> bool {
        // Ruby counts the joiners as parts of words.
        self.has_type(code, WORD_TYPE) || matches!(code, 0x200c | 0x200d)
    }

    pub fn decode(self, bytes: &[u8]) -> Vec<u32> {
        self.chars(bytes).map(|character| self.code(character)).collect()
    }

    pub fn encode(self, code: u32, out: &mut Vec<u8>) {
        let mut bytes = [0; PADDED];
        // SAFETY: the buffer is longer than any character.
        let len = self.table().code_to_mbc.map_or(0, |encode| unsafe { encode(code, bytes.as_mut_ptr()) });
        out.extend(&bytes[..len.max(0) as usize]);
    }
}

fn padded(bytes: &[u8]) -> [u8; PADDED] {
    std::array::from_fn(|at| bytes.get(at).copied().unwrap_or(0))
}
