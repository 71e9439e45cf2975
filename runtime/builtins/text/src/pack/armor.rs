//! Bytes as printable text: Base64, uuencoding and quoted-printable.

use crate::string::inspect::hex_digits;

const BASE64: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const NOT_BASE64: u8 = 0xff;
const BASE64_VALUES: [u8; 256] = {
    let (mut values, mut digit) = ([NOT_BASE64; 256], 0);
    while digit < BASE64.len() {
        values[BASE64[digit] as usize] = digit as u8;
        digit += 1;
    }
    values
};

fn encode_sextets(bytes: &[u8], digit: impl Fn(u8) -> u8, padding: u8, out: &mut Vec<u8>) {
    let spell = |[a, b, c]: [u8; 3]| [a >> 2, a << 4 | b >> 4, b << 2 | c >> 6, c].map(|sextet| digit(sextet & 63));
    let (triples, rest) = bytes.as_chunks();
    out.reserve(triples.len() * 4 + 5);
    triples.iter().for_each(|&triple| out.extend_from_slice(&spell(triple)));
    if let Some(&first) = rest.first() {
        let mut last = spell([first, rest.get(1).copied().unwrap_or(0), 0]);
        last[rest.len() + 1..].fill(padding);
        out.extend_from_slice(&last);
    }
}

pub fn encode_base64(bytes: &[u8], out: &mut Vec<u8>) {
    encode_sextets(bytes, |sextet| BASE64[usize::from(sextet)], b'=', out);
}

pub fn encode_uu_line(bytes: &[u8], out: &mut Vec<u8>) {
    out.push(b' ' + bytes.len() as u8);
    encode_sextets(bytes, |sextet| if sextet == 0 { b'`' } else { b' ' + sextet }, b'`', out);
}

fn join_sextets([a, b, c, d]: [u8; 4]) -> [u8; 3] {
    [a << 2 | b >> 4, b << 4 | c >> 2, c << 6 | d]
}

/// Skips whatever is not a digit, and stops at padding.
pub fn decode_base64(text: &[u8]) -> Vec<u8> {
    let (mut out, mut group, mut filled) = (Vec::with_capacity(text.len() / 4 * 3 + 2), [0; 4], 0);
    let mut rest = text;
    while let Some((&byte, others)) = rest.split_first() {
        if let (0, Some((digits, after))) = (filled, rest.split_first_chunk::<4>())
            && let sextets = digits.map(|digit| BASE64_VALUES[usize::from(digit)])
            && sextets.iter().all(|&sextet| sextet != NOT_BASE64)
        {
            out.extend_from_slice(&join_sextets(sextets));
            rest = after;
            continue;
        }
        rest = others;
        match BASE64_VALUES[usize::from(byte)] {
            NOT_BASE64 if byte == b'=' && filled >= 2 => break,
            NOT_BASE64 => {}
            sextet => {
                (group[filled], filled) = (sextet, (filled + 1) % 4);
                if filled == 0 {
                    out.extend_from_slice(&join_sextets(group));
                }
            }
        }
    }
    out.extend_from_slice(&join_sextets(group)[..filled.saturating_sub(1)]);
    out
}

/// Accepts only what `encode_base64` would write.
pub fn decode_strict_base64(text: &[u8]) -> Option<Vec<u8>> {
    let bytes = decode_base64(text);
    let (whole, mut last) = (bytes.len() / 3, Vec::new());
    encode_base64(&bytes[whole * 3..], &mut last);
    (text[whole * 4..] == last).then_some(bytes)
}

pub fn decode_uu(text: &mut &[u8]) -> Vec<u8> {
    let (mut out, most) = (Vec::new(), text.len() * 3 / 4);
    while let Some((&length @ b'!'..b'a', rest)) = text.split_first() {
        *text = rest;
        let end = most.min(out.len() + usize::from((length - b' ') & 63));
        while out.len() < end && !text.is_empty() {
            let group = [(); 4].map(|()| match text.split_first() {
                Some((&digit @ ..b'a', rest)) if digit != b'\r' && digit != b'\n' => {
                    *text = rest;
                    digit.wrapping_sub(b' ') & 63
                }
                _ => 0,
            });
            out.extend_from_slice(&join_sextets(group));
        }
        out.resize(end, 0);
        // A line may end with a checksum.
        if !matches!(text.first(), Some(b'\r' | b'\n')) {
            text.split_off_first();
        }
        *text = text.strip_prefix(b"\r").unwrap_or(text);
        *text = text.strip_prefix(b"\n").unwrap_or(text);
    }
    out
}

pub fn encode_quoted_printable(bytes: &[u8], width: usize, out: &mut Vec<u8>) {
    let mut column = 0;
    for &byte in bytes {
        match byte {
            b'\n' => {
                if column > 0 && matches!(out.last(), Some(b' ' | b'\t')) {
                    out.extend(b"=\n");
                }
                out.push(byte);
                column = 0;
            }
            b'\t' | b' '..=b'<' | b'>'..=b'~' => {
                out.push(byte);
                column += 1;
            }
            _ => {
                out.push(b'=');
                out.extend(hex_digits(byte));
                column += 3;
            }
        }
        if column > width {
            out.extend(b"=\n");
            column = 0;
        }
    }
    if column > 0 {
        out.extend(b"=\n");
    }
}

/// From a malformed escape on, the text is taken as it is.
pub fn decode_quoted_printable(mut text: &[u8]) -> Vec<u8> {
    let (mut out, hex) = (Vec::with_capacity(text.len()), |digit: &u8| char::from(*digit).to_digit(16));
    loop {
        text = match text {
            [b'=', b'\n', rest @ ..] | [b'=', b'\r', b'\n', rest @ ..] => rest,
            [b'=', high, low, rest @ ..] if let Some((high, low)) = hex(high).zip(hex(low)) => {
                out.push((high << 4 | low) as u8);
                rest
            }
            [b'=', ..] | [] => break,
            [byte, rest @ ..] => {
                out.push(*byte);
                rest
            }
        }
    }
    out.extend(text);
    out
}
