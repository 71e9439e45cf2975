//! Maps between the characters of stateless encodings and Unicode.
//!
//! The tables are the web's, from `encoding_rs`, corrected where Ruby follows the national standard.

use encoding_rs as web;
use oem_cp::code_table as oem;
use std::cell::OnceCell;
use tancho_vm::Encoding;
use tancho_vm::encoding::{CharBytes, Scheme};

/// The characters from 0x80 up.
type UpperHalf = [Option<char>; 128];

#[derive(Clone, Copy)]
enum Map {
    Unicode,
    SingleByte(&'static UpperHalf),
    MultiByte(&'static web::Encoding),
    /// Without Microsoft's additions and changes.
    Jis(&'static web::Encoding),
}

#[derive(Clone, Copy)]
pub struct Charset {
    pub encoding: Encoding,
    map: Map,
}

/// Characters that Microsoft reads differently: theirs, and the standard's.
const JIS_DIFFERENCES: [(char, char); 7] =
    [('―', '—'), ('～', '〜'), ('∥', '‖'), ('－', '−'), ('￠', '¢'), ('￡', '£'), ('￢', '¬')];

fn web_decode(table: &'static web::Encoding, bytes: &[u8]) -> Option<char> {
    let mut units = [0; 4];
    let (result, _, written) =
        table.new_decoder_without_bom_handling().decode_to_utf16_without_replacement(bytes, &mut units, true);
    char::decode_utf16(units[..written].iter().copied())
        .next()?
        .ok()
        .filter(|_| result == web::DecoderResult::InputEmpty)
}

/// The bytes, as a big-endian number.
fn web_encode(table: &'static web::Encoding, character: char) -> Option<u32> {
    let mut bytes = [0; 16];
    let (result, _, written) =
        table.new_encoder().encode_from_utf8_without_replacement(character.encode_utf8(&mut [0; 4]), &mut bytes, true);
    (result == web::EncoderResult::InputEmpty).then(|| Scheme::SingleByte.decode(&bytes[..written]))
}

fn upper_half(name: &str) -> Option<UpperHalf> {
    let complete = |table: &[char; 128]| Some(table.map(Some));
    let label = match name.replace("CP", "IBM").as_str() {
        "US-ASCII" | "ASCII-8BIT" => return Some([None; _]),
        "IBM437" => return complete(&oem::DECODING_TABLE_CP437),
        "IBM720" => return complete(&oem::DECODING_TABLE_CP720),
        "IBM737" => return complete(&oem::DECODING_TABLE_CP737),
        "IBM775" => return complete(&oem::DECODING_TABLE_CP775),
        "IBM850" => return complete(&oem::DECODING_TABLE_CP850),
        "IBM852" => return complete(&oem::DECODING_TABLE_CP852),
        "IBM855" => return complete(&oem::DECODING_TABLE_CP855),
        "IBM857" => return Some(oem::DECODING_TABLE_CP857),
        "IBM860" => return complete(&oem::DECODING_TABLE_CP860),
        "IBM861" => return complete(&oem::DECODING_TABLE_CP861),
        "IBM862" => return complete(&oem::DECODING_TABLE_CP862),
        "IBM863" => return complete(&oem::DECODING_TABLE_CP863),
        "IBM864" => return Some(oem::DECODING_TABLE_CP864),
        "IBM865" => return complete(&oem::DECODING_TABLE_CP865),
        "IBM869" => return complete(&oem::DECODING_TABLE_CP869),
        "Windows-1258" => return None,
        "macRoman" => "macintosh",
        "macCyrillic" | "macUkraine" => "x-mac-cyrillic",
        _ => name,
    };
    let table = web::Encoding::for_label(label.as_bytes())?;
    Some(std::array::from_fn(|index| match 0x80 + index as u8 {
        control @ ..0xa0 if name.starts_with("ISO") => Some(control as char),
        ..=0xa0 if name == "TIS-620" => None,
        byte => web_decode(table, &[byte]).filter(|character| !character.is_control()),
    }))
}

impl Charset {
    pub fn of(encoding: Encoding) -> Option<Charset> {
        tancho_vm::shared! {
            static MAPS: [OnceCell<Option<Map>>; Encoding::COUNT] = const { [const { OnceCell::new() }; _] };
        }
        let find = || match encoding.name() {
            _ if encoding.is_unicode() => Some(Map::Unicode),
            _ if encoding.is_dummy() => None,
            name if encoding.is_single_byte() => Some(Map::SingleByte(Box::leak(Box::new(upper_half(name)?)))),
            "Shift_JIS" => Some(Map::Jis(web::SHIFT_JIS)),
            "EUC-JP" => Some(Map::Jis(web::EUC_JP)),
            "Windows-31J" => Some(Map::MultiByte(web::SHIFT_JIS)),
            "CP51932" | "eucJP-ms" => Some(Map::MultiByte(web::EUC_JP)),
            "EUC-KR" | "CP949" => Some(Map::MultiByte(web::EUC_KR)),
            "GBK" | "GB2312" => Some(Map::MultiByte(web::GBK)),
            "GB18030" => Some(Map::MultiByte(web::GB18030)),
            "Big5" | "Big5-HKSCS" | "CP950" | "CP951" => Some(Map::MultiByte(web::BIG5)),
            _ => None,
        };
        MAPS.with(|maps| *maps[encoding.0 as usize].get_or_init(find)).map(|map| Charset { encoding, map })
    }

    /// What the bytes of one valid character stand for.
    #[inline]
    pub fn decode(self, bytes: &[u8]) -> Option<char> {
        match (self.map, bytes) {
            (Map::Unicode, _) | (_, [0..0x80]) => char::from_u32(self.encoding.scheme().decode(bytes)),
            (Map::SingleByte(upper), _) => upper[*bytes.first()? as usize & 0x7f],
            (Map::MultiByte(table), _) => web_decode(table, bytes),
            (Map::Jis(table), [0x87 | 0xed..=0xff, _]) if table == web::SHIFT_JIS => None,
            (Map::Jis(table), [0xad | 0xf9..=0xff, _]) if table == web::EUC_JP => None,
            (Map::Jis(table), _) => web_decode(table, bytes)
                .map(|read| JIS_DIFFERENCES.iter().find(|pair| pair.0 == read).map_or(read, |pair| pair.1)),
        }
    }

    #[inline]
    pub fn encode(self, character: char) -> Option<CharBytes> {
        match self.map {
            Map::SingleByte(upper) if !character.is_ascii() => {
                self.encoding.encode(0x80 + upper.iter().position(|&known| known == Some(character))? as u32)
            }
            Map::MultiByte(table) | Map::Jis(table) if !character.is_ascii() => self.encode_by(table, character),
            _ => self.encoding.encode(character as u32),
        }
    }

    fn encode_by(self, table: &'static web::Encoding, character: char) -> Option<CharBytes> {
        let is_jis = matches!(self.map, Map::Jis(_));
        let character = if is_jis && character == '―' { '—' } else { character };
        let theirs = JIS_DIFFERENCES.iter().find(|pair| is_jis && pair.1 == character).map_or(character, |pair| pair.0);
        let reads_back = |code| self.encoding.encode(code).filter(|bytes| self.decode(bytes) == Some(character));
        web_encode(table, theirs).and_then(reads_back).or_else(|| reads_back(supplementary_kanji(character, table)?))
    }
}

/// The EUC-JP code of a character of JIS X 0212, which the web reads but does not write.
fn supplementary_kanji(character: char, table: &'static web::Encoding) -> Option<u32> {
    tancho_vm::shared!(static CODES: std::collections::HashMap<char, u32> = (0x8f_a1_a1..=0x8f_fe_fe_u32)
        .filter_map(|code| Some((web_decode(web::EUC_JP, &code.to_be_bytes()[1..])?, code)))
        .collect());
    (table == web::EUC_JP).then(|| CODES.with(|codes| codes.get(&character).copied()))?
}
