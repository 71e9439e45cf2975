//! One-letter options, several of which may share a word.

use super::reader::{Reader, invalid_option, text};
use super::{Action, Bytes, StartError, Verbosity};
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

const WARNING_CATEGORIES: [&str; 4] = ["deprecated", "experimental", "performance", "strict_unused_block"];

fn change_directory(path: &[u8]) -> Result<(), StartError> {
    std::env::set_current_dir(OsStr::from_bytes(path))
        .map_err(|_| StartError { message: format!("Can't chdir to {}", text(path)), class: "fatal" })
}

/// Takes up to `limit` octal digits.
fn take_octal(rest: &mut &[u8], limit: usize) -> Option<u32> {
    let count = rest.iter().take(limit).take_while(|byte| matches!(byte, b'0'..=b'7')).count();
    rest.split_off(..count)?.iter().map(|digit| u32::from(digit - b'0')).reduce(|sum, digit| sum * 8 + digit)
}

impl Reader<'_> {
    pub fn short_options(&mut self, mut rest: &[u8]) -> Result<(), StartError> {
        while let Some(&letter) = rest.split_off_first() {
            self.short_option(letter as char, &mut rest)?;
        }
        Ok(())
    }

    /// The rest of this word, or else the next one.
    fn operand(&mut self, option: &str, rest: &mut &[u8]) -> Result<Bytes, StartError> {
        if rest.is_empty() { self.next_word(option) } else { Ok(std::mem::take(rest).to_vec()) }
    }

    fn short_option(&mut self, letter: char, rest: &mut &[u8]) -> Result<(), StartError> {
        let option = &format!("-{letter}");
        if "acehilnpsxyCFSX0".contains(letter) {
            self.refuse_in_environment(option)?;
        }
        if "alnpsSvx".contains(letter) {
            self.options.switches.push(letter);
        }
        match letter {
            'a' | 'n' | 'p' | 's' | 'S' | '\r' => {}
            'y' => eprintln!("tancho: warning: -y is ignored, since the parser keeps no log"),
            'c' => self.options.action = Action::CheckSyntax,
            'h' => self.options.action = Action::Help,
            'd' => {
                self.options.debug = true;
                self.options.traces_string_literals = true;
                self.options.verbosity = Some(Verbosity::Verbose);
            }
            'v' | 'w' => self.set_verbosity(Verbosity::Verbose),
            'W' => self.warning_option(rest),
            'e' => {
                let line = self.operand(option, rest).map_err(|_| StartError::new("no code specified for -e"))?;
                self.options.inline_source.get_or_insert_default().extend(line.into_iter().chain([b'\n']));
            }
            'I' => {
                let paths = self.operand(option, rest)?;
                self.options.load_path.extend(crate::script::search_path(&paths).map(crate::script::expand_path));
            }
            'r' => {
                let library = self.operand(option, rest)?;
                self.options.requires.push(library);
            }
            'C' | 'X' => change_directory(&self.operand(option, rest)?)?,
            'x' if rest.is_empty() => {}
            'x' => change_directory(std::mem::take(rest))?,
            'i' => self.options.in_place_suffix = Some(std::mem::take(rest).to_vec()),
            'F' => self.options.field_separator = Some(std::mem::take(rest).to_vec()),
            'l' => self.options.output_separator = self.options.record_separator.clone().or(Some(Some(vec![b'\n']))),
            '0' => {
                self.options.record_separator = Some(match take_octal(rest, 3) {
                    None => Some(vec![0]),
                    Some(0) => Some(Vec::new()),
                    Some(code) => u8::try_from(code).ok().map(|byte| vec![byte]),
                });
            }
            'E' => {
                let names = self.operand(option, rest)?;
                self.set_encodings(option, &text(&names))?;
            }
            'U' => self.set_encodings(option, ":UTF-8")?,
            'K' => self.kanji_option(rest.split_off_first()),
            '-' => self.long_option(&text(std::mem::take(rest)))?,
            _ => return Err(invalid_option(option)),
        }
        Ok(())
    }

    fn warning_option(&mut self, rest: &mut &[u8]) {
        if !rest.starts_with(b":") {
            return self.set_verbosity(match take_octal(rest, 1) {
                Some(0) => Verbosity::Silent,
                Some(1) => Verbosity::Normal,
                _ => Verbosity::Verbose,
            });
        }
        let setting = text(&std::mem::take(rest)[1..]);
        let name = setting.strip_prefix("no-").unwrap_or(&setting);
        match WARNING_CATEGORIES.into_iter().find(|&category| category == name) {
            Some(category) => self.options.warning_categories.push((category, name == setting)),
            None => eprintln!("tancho: warning: unknown warning category: '{name}'"),
        }
    }

    fn kanji_option(&mut self, code: Option<&u8>) {
        let name = match code.map(u8::to_ascii_lowercase) {
            Some(b'e') => "EUC-JP",
            Some(b's') => "Windows-31J",
            Some(b'u') => "UTF-8",
            Some(b'a' | b'n') => "ASCII-8BIT",
            _ => return,
        };
        self.options.source_encoding = Some(name);
        self.options.external_encoding.get_or_insert_with(|| name.into());
    }
}
