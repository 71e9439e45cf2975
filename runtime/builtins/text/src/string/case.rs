//! Changing case.

use super::{assign_if_changed, check_not_dummy};
use tancho_transcode::Table;
use tancho_vm::encoding::{CharBytes, Scheme};
use tancho_vm::{Encoding, R, Str, Value, bail, id, ruby};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Change {
    Up,
    Down,
    Swap,
    Capitalize,
    Fold,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Rules {
    Ascii,
    Unicode,
    Turkic,
}

fn parse_options(change: Change, options: &[Value]) -> R<(Change, Rules)> {
    let [first, rest @ ..] = options else { return Ok((change, Rules::Unicode)) };
    let (turkic, lithuanian) = (Value::from(id!("turkic")), Value::from(id!("lithuanian")));
    let is_language = *first == turkic || *first == lithuanian;
    if rest.len() > usize::from(is_language) {
        bail!(ARGUMENT_ERROR, "too many options");
    }
    if is_language {
        if rest.iter().any(|second| second == first || ![turkic, lithuanian].contains(second)) {
            bail!(ARGUMENT_ERROR, "invalid second option");
        }
        Ok((change, if options.contains(&turkic) { Rules::Turkic } else { Rules::Unicode }))
    } else if *first == id!("ascii").into() {
        Ok((change, Rules::Ascii))
    } else if *first != id!("fold").into() {
        bail!(ARGUMENT_ERROR, "invalid option")
    } else if change != Change::Down {
        bail!(ARGUMENT_ERROR, "option :fold only allowed for downcasing")
    } else {
        Ok((Change::Fold, Rules::Unicode))
    }
}

fn change_ascii(bytes: &mut [u8], change: Change) {
    match change {
        Change::Up => bytes.make_ascii_uppercase(),
        Change::Down | Change::Fold => bytes.make_ascii_lowercase(),
        Change::Swap => bytes.iter_mut().for_each(|byte| *byte ^= (byte.is_ascii_alphabetic() as u8) << 5),
        Change::Capitalize => {
            bytes.make_ascii_lowercase();
            bytes.iter_mut().take(1).for_each(u8::make_ascii_uppercase);
        }
    }
}

fn push_title_case(letter: char, out: &mut String) {
    const IOTA_SUBSCRIPT: char = '\u{345}';
    let shifted = |by: u32| char::from_u32(letter as u32 | by);
    match letter {
        'Ǆ'..='ǆ' => out.push('ǅ'),
        'Ǉ'..='ǉ' => out.push('ǈ'),
        'Ǌ'..='ǌ' => out.push('ǋ'),
        'Ǳ'..='ǳ' => out.push('ǲ'),
        // Georgian has capitals, but does not start words with them.
        'ა'..='ჿ' | 'Ა'..='Ჿ' => out.extend(letter.to_lowercase()),
        'ᾀ'..='ᾯ' => out.extend(shifted(8)),
        'ᾳ' | 'ᾼ' => out.push('ᾼ'),
        'ῃ' | 'ῌ' => out.push('ῌ'),
        'ῳ' | 'ῼ' => out.push('ῼ'),
        'ŉ' => out.extend(letter.to_uppercase()),
        _ => {
            let mut capitals = letter.to_uppercase();
            out.extend(capitals.next());
            out.extend(capitals.flat_map(char::to_lowercase).map(|it| if it == 'ι' { IOTA_SUBSCRIPT } else { it }));
        }
    }
}

fn push_changed(letter: char, change: Change, rules: Rules, out: &mut String) {
    use Change::*;
    match (change, letter) {
        (Up | Swap | Capitalize, 'i') if rules == Rules::Turkic => out.push('İ'),
        (Down | Swap, 'I') if rules == Rules::Turkic => out.push('ı'),
        (Down | Swap, 'İ') if rules == Rules::Turkic => out.push('i'),
        (Up, _) => out.extend(letter.to_uppercase()),
        (Down, _) => out.extend(letter.to_lowercase()),
        (Capitalize, _) => push_title_case(letter, out),
        (Swap, 'ǅ') => out.push_str("dŽ"),
        (Swap, 'ǈ') => out.push_str("lJ"),
        (Swap, 'ǋ') => out.push_str("nJ"),
        (Swap, 'ǲ') => out.push_str("dZ"),
        // A capital with an iota beside it.
        (Swap, 'ᾈ'..='ᾏ' | 'ᾘ'..='ᾟ' | 'ᾨ'..='ᾯ' | 'ᾼ' | 'ῌ' | 'ῼ') => {
            out.extend(letter.to_uppercase().take(1).flat_map(char::to_lowercase).chain(['Ι']))
        }
        (Swap, _) if letter.is_uppercase() => out.extend(letter.to_lowercase()),
        (Swap, _) => out.extend(letter.to_uppercase()),
        (Fold, 'À'..='Þ' | 'à'..='ÿ' | 'Ѐ'..='џ') => out.extend(letter.to_lowercase()),
        (Fold, 'ı') => out.push(letter),
        // Cherokee folds to its capitals.
        (Fold, 'Ꭰ'..='ᏽ' | 'ꭰ'..='ꮿ') => out.extend(letter.to_uppercase()),
        (Fold, _) => out.extend(letter.to_lowercase().flat_map(char::to_uppercase).flat_map(char::to_lowercase)),
    }
}

/// Changes one character at a time, by way of Unicode. Those that cannot go there and back stay.
fn change_characters(this: Str, change: Change, rules: Rules) -> R<Str> {
    let encoding = this.encoding();
    let table = (rules != Rules::Ascii && has_cased_letters(encoding)).then(|| Table::of(encoding)).flatten();
    let (result, mut changed) = (Str::with_capacity(this.len(), encoding), String::new());
    // What the first 256 codes have become, past the first place and if that is one character.
    let mut known = [None::<CharBytes>; 256];
    for (index, bytes) in encoding.chars(this.bytes()).enumerate() {
        let Some((code, _)) = encoding.decode(bytes) else { bail!(ARGUMENT_ERROR, "input string invalid") };
        if let Some(Some(bytes)) = known.get(code as usize) {
            result.push_bytes(bytes);
            continue;
        }
        let change = if change == Change::Capitalize && index > 0 { Change::Down } else { change };
        let letter = match table {
            _ if code < 0x80 || (encoding.is_unicode() && rules != Rules::Ascii) => char::from_u32(code),
            Some(table) => table.character(code),
            None => None,
        };
        changed.clear();
        letter.into_iter().for_each(|letter| push_changed(letter, change, rules, &mut changed));
        // No page has a combining dot for the small form of İ.
        changed.retain(|letter| table.is_none() || letter != '\u{307}');
        let encode = |letter: char| encoding.encode(table.map_or(Some(letter.into()), |table| table.code(letter))?);
        if letter.is_some() && changed.chars().all(|letter| encode(letter).is_some()) {
            changed.chars().filter_map(encode).for_each(|bytes| result.push_bytes(&bytes));
            if let Some(known) = known.get_mut(code as usize).filter(|_| index > 0) {
                *known = changed.parse().ok().and_then(encode);
            }
        } else {
            result.push_bytes(bytes);
        }
    }
    Ok(result)
}

fn change_utf8(text: &str, change: Change, rules: Rules) -> Str {
    let mut out = String::with_capacity(text.len());
    for (at, letter) in text.char_indices() {
        match if change == Change::Capitalize && at > 0 { Change::Down } else { change } {
            change if rules == Rules::Turkic && matches!(letter, 'i' | 'I') => {
                push_changed(letter, change, rules, &mut out)
            }
            Change::Down | Change::Fold if letter.is_ascii() => out.push(letter.to_ascii_lowercase()),
            Change::Swap if letter.is_ascii_uppercase() => out.push(letter.to_ascii_lowercase()),
            _ if letter.is_ascii() => out.push(letter.to_ascii_uppercase()),
            // The scripts of Asia have no case.
            _ if matches!(letter, '\u{590}'..'\u{10a0}' | '\u{2e00}'..'\u{a640}' | '\u{ac00}'..'\u{fb00}') => {
                out.push(letter)
            }
            change => push_changed(letter, change, rules, &mut out),
        }
    }
    Str::utf8(&out)
}

fn has_cased_letters(encoding: Encoding) -> bool {
    let name = encoding.name();
    name.starts_with("ISO-8859") || name.starts_with("Windows-125") && name != "Windows-1256"
}

fn apply(this: Str, change: Change, rules: Rules) -> R<Str> {
    check_not_dummy(this)?;
    let encoding = this.encoding();
    let on_bytes = match rules {
        Rules::Ascii => encoding.is_single_byte() || encoding.scheme() == Scheme::Utf8,
        Rules::Unicode if this.is_ascii() => true,
        _ => encoding.is_single_byte() && !has_cased_letters(encoding),
    };
    if !on_bytes
        && encoding == Encoding::UTF_8
        && let Ok(text) = str::from_utf8(this.bytes())
    {
        return Ok(change_utf8(text, change, rules));
    } else if !on_bytes {
        return change_characters(
            this,
            change,
            if encoding.is_unicode() || has_cased_letters(encoding) { rules } else { Rules::Ascii },
        );
    }
    let result = Str::new(this.bytes(), encoding);
    change_ascii(result.bytes_mut(), change);
    Ok(result.set_code_range(this.known_code_range()))
}

pub fn changed(this: Str, change: Change, options: &[Value]) -> R<Str> {
    let (change, rules) = parse_options(change, options)?;
    apply(this, change, rules)
}

pub fn fold(this: Str) -> R<Str> {
    apply(this, Change::Fold, Rules::Unicode)
}

macro_rules! case_methods {
    ($($change:ident: $copying:ident = $name:tt, $in_place:ident = $bang:tt, $of_symbol:ident = $symbol:tt;)*) => {$(
        #[ruby($name)]
        fn $copying(this: Str, options: &[Value]) -> R<Str> {
            changed(this, Change::$change, options)
        }

        #[ruby($bang)]
        fn $in_place(this: Str, options: &[Value]) -> R<Option<Str>> {
            this.check_mutable()?;
            Ok(assign_if_changed(this, $copying(this, options)?))
        }

        #[ruby($symbol)]
        fn $of_symbol(this: tancho_vm::Id, options: &[Value]) -> R {
            $copying(this.into(), options)?.to_symbol()
        }
    )*};
}

case_methods! {
    Up: upcase = "String#upcase", upcase_in_place = "String#upcase!", upcase_symbol = "Symbol#upcase";
    Down: downcase = "String#downcase", downcase_in_place = "String#downcase!", downcase_symbol = "Symbol#downcase";
    Swap: swapcase = "String#swapcase", swapcase_in_place = "String#swapcase!", swapcase_symbol = "Symbol#swapcase";
    Capitalize: capitalize = "String#capitalize", capitalize_in_place = "String#capitalize!",
        capitalize_symbol = "Symbol#capitalize";
}
