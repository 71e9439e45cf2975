//! Walks a list of words, up to the first that is no option.

use super::{Bytes, Options, StartError, Verbosity};
use std::collections::VecDeque;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    CommandLine,
    /// `RUBYOPT`, which may not change what program runs.
    Environment,
}

pub struct Reader<'a> {
    pub options: &'a mut Options,
    origin: Origin,
    words: VecDeque<Bytes>,
}

pub fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

pub fn invalid_option(option: &str) -> StartError {
    StartError::new(format!("invalid option {option}  (-h will show valid options)"))
}

fn set_encoding_once(slot: &mut Option<String>, role: &str, name: &str) -> Result<(), StartError> {
    match slot {
        _ if name.is_empty() => {}
        Some(old) if !old.eq_ignore_ascii_case(name) => {
            return Err(StartError::new(format!("default_{role} already set to {old}")));
        }
        _ => *slot = Some(name.into()),
    }
    Ok(())
}

impl Reader<'_> {
    pub fn new(options: &mut Options, origin: Origin, words: Vec<Bytes>) -> Reader<'_> {
        Reader { options, origin, words: words.into() }
    }

    /// Returns the words that follow the options.
    pub fn read(mut self) -> Result<Vec<Bytes>, StartError> {
        while let Some(word) = self.words.pop_front_if(|word| word.len() > 1 && word[0] == b'-') {
            match word.strip_prefix(b"--") {
                Some(b"") => break,
                Some(option) => self.long_option(&text(option))?,
                None => self.short_options(&word[1..])?,
            }
        }
        Ok(self.words.into())
    }

    pub fn next_word(&mut self, option: &str) -> Result<Bytes, StartError> {
        self.words.pop_front().ok_or_else(|| StartError::new(format!("missing argument for {option}")))
    }

    pub fn refuse_in_environment(&self, option: &str) -> Result<(), StartError> {
        match self.origin {
            Origin::CommandLine => Ok(()),
            Origin::Environment => Err(StartError::new(format!("invalid switch in RUBYOPT: {option}"))),
        }
    }

    pub fn set_verbosity(&mut self, verbosity: Verbosity) {
        self.options.verbosity = Some(verbosity);
        self.options.warning_categories.push(("deprecated", verbosity == Verbosity::Verbose));
    }

    /// Takes `external:internal`, of which either may be empty.
    pub fn set_encodings(&mut self, option: &str, names: &str) -> Result<(), StartError> {
        let mut names = names.splitn(3, ':');
        set_encoding_once(&mut self.options.external_encoding, "external", names.next().unwrap_or_default())?;
        set_encoding_once(&mut self.options.internal_encoding, "internal", names.next().unwrap_or_default())?;
        names.next().map_or(Ok(()), |extra| Err(StartError::new(format!("extra argument for {option}: {extra}"))))
    }
}
