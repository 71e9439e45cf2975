//! Strings that share their bytes, and their cached code ranges, against vectors of bytes.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use tancho_vm::{Array, CodeRange, Encoding, Str};

const STRINGS: usize = 3;
const LONGEST: usize = 5000;

#[derive(Clone, Debug)]
pub enum Change {
    Push(Vec<u8>),
    Append(usize),
    Splice(Index, Index, Vec<u8>),
    /// Inserts all of the string into itself.
    Double(Index),
    Resize(usize),
    SetByte(Index, u8),
    TakePart(usize, Index, Index),
    Assign(usize),
    Relabel(usize),
    Scan,
}

const ENCODINGS: [Encoding; 3] = [Encoding::UTF_8, Encoding::BINARY, Encoding::US_ASCII];

pub fn operation() -> impl Strategy<Value = (usize, Change)> {
    use Change::*;
    let pieces: Vec<&[u8]> = vec![b"a", b"text ", b"0", "é".as_bytes(), "語".as_bytes(), b"\xc3", b"\xa9"];
    let bytes =
        || (select(pieces.clone()), select(vec![0, 1, 1, 1, 9, 120])).prop_map(|(piece, count)| piece.repeat(count));
    let (index, other) = (any::<Index>, || 0..STRINGS);
    let change = prop_oneof![
        4 => bytes().prop_map(Push),
        3 => other().prop_map(Append),
        3 => (index(), index(), bytes()).prop_map(|(at, len, bytes)| Splice(at, len, bytes)),
        1 => index().prop_map(Double),
        2 => select(vec![0, 0, 1, 7, 231, 233, 600]).prop_map(Resize),
        2 => (index(), any::<u8>()).prop_map(|(at, byte)| SetByte(at, byte)),
        3 => (other(), index(), index()).prop_map(|(source, at, len)| TakePart(source, at, len)),
        2 => other().prop_map(Assign),
        1 => (0..ENCODINGS.len()).prop_map(Relabel),
        8 => Just(Scan),
    ];
    (0..STRINGS, change)
}

fn code_range(bytes: &[u8], encoding: Encoding) -> CodeRange {
    match encoding {
        _ if bytes.is_ascii() => CodeRange::Ascii,
        Encoding::BINARY => CodeRange::Valid,
        Encoding::UTF_8 if str::from_utf8(bytes).is_ok() => CodeRange::Valid,
        _ => CodeRange::Broken,
    }
}

/// The start and length of a part of `len` bytes.
fn part(len: usize, at: &Index, count: &Index) -> (usize, usize) {
    // Parts that start at the front have paths of their own.
    let at = if at.index(7).is_multiple_of(3) { 0 } else { at.index(len + 1) };
    (at, count.index(len - at + 1))
}

pub fn model(operations: &[(usize, Change)]) {
    let strings: Array = (0..STRINGS).map(|_| Str::utf8("")).collect();
    let string = |at: usize| strings.get(at).unwrap().cast::<Str>().unwrap();
    let mut models = vec![Vec::<u8>::new(); STRINGS];
    for (target, change) in operations {
        let (text, mut bytes) = (string(*target), models[*target].clone());
        match change {
            Change::Append(_) | Change::Double(_) if bytes.len() > LONGEST => {}
            Change::Push(more) => {
                text.push_bytes(more);
                bytes.extend(more);
            }
            Change::Append(other) if text.compatible_encoding(string(*other)).is_none() => {}
            Change::Append(other) => {
                text.append(string(*other)).unwrap();
                bytes.extend(&models[*other]);
            }
            Change::Splice(at, count, more) => {
                let (at, count) = part(bytes.len(), at, count);
                text.splice(at, count, more);
                bytes.splice(at..at + count, more.iter().copied());
            }
            Change::Double(at) => {
                let (at, _) = part(bytes.len(), at, at);
                text.splice(at, 0, text.bytes());
                bytes.splice(at..at, models[*target].iter().copied());
            }
            Change::Resize(len) => {
                text.resize(*len);
                bytes.resize(*len, 0);
            }
            Change::SetByte(..) if bytes.is_empty() => {}
            Change::SetByte(at, byte) => {
                *at.get_mut(text.bytes_mut()) = *byte;
                *at.get_mut(&mut bytes) = *byte;
            }
            Change::TakePart(source, at, count) => {
                let (at, count) = part(models[*source].len(), at, count);
                strings.set(*target, string(*source).part(at, count));
                bytes = models[*source][at..at + count].to_vec();
            }
            Change::Assign(source) => {
                text.assign(string(*source));
                bytes.clone_from(&models[*source]);
            }
            Change::Relabel(encoding) => _ = text.set_encoding(ENCODINGS[*encoding]),
            Change::Scan => {
                assert!(text.code_range() == code_range(&bytes, text.encoding()));
                if let Some(valid) = str::from_utf8(&bytes).ok().filter(|_| text.encoding() == Encoding::UTF_8) {
                    assert_eq!(text.char_count(), valid.chars().count());
                }
                let fresh = Str::new(&bytes, text.encoding());
                assert!(text.equals(fresh) && text.hash_code() == fresh.hash_code());
            }
        }
        models[*target] = bytes;
        for (at, bytes) in models.iter().enumerate() {
            assert_eq!(string(at).bytes(), bytes);
            let expected = code_range(bytes, string(at).encoding());
            assert!(string(at).known_code_range().is_none_or(|known| known == expected), "a stale code range");
        }
    }
}
