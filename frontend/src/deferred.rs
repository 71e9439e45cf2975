//! Methods that are compiled when they are first looked up. Most methods of a loaded file never run.

use crate::{Id, Iseq, Options, Source, SyntaxError, encoding_index};
use serde::{Deserialize, Serialize};
use std::cell::OnceCell;
use std::rc::Rc;

/// The text of a `def` that the parser has accepted, and what held around it.
#[derive(Debug, Serialize, Deserialize)]
pub struct DeferredMethod {
    pub name: Id,
    #[serde(skip, default = "crate::cache::encoding::source")]
    pub(crate) source: Rc<Source>,
    pub(crate) line: i32,
    #[serde(with = "serde_bytes")]
    pub(crate) text: Box<[u8]>,
    pub(crate) frozen_string_literal: Option<bool>,
    /// The instance variables that it assigns.
    pub assigned: Box<[Id]>,
    #[serde(skip)]
    pub(crate) iseq: OnceCell<Rc<Iseq>>,
}

/// The name of a source encoding in which methods can be deferred.
pub(crate) fn encoding_name(index: u8) -> Option<&'static str> {
    match index {
        encoding_index::UTF_8 => Some("UTF-8"),
        encoding_index::US_ASCII => Some("US-ASCII"),
        encoding_index::BINARY => Some("ASCII-8BIT"),
        _ => None,
    }
}

impl DeferredMethod {
    /// A method that is past the compiler's own limits becomes one that raises the SyntaxError.
    pub fn iseq(&self) -> Rc<Iseq> {
        let raising = |fault: SyntaxError| {
            let text = format!("def failed(*) = ::Kernel.raise(::SyntaxError, {:?}.pack('C*'))", fault.message);
            self.compile(text.as_bytes()).expect("a method that only raises")
        };
        self.iseq.get_or_init(|| self.compile(&self.text).unwrap_or_else(raising)).clone()
    }

    fn compile(&self, text: &[u8]) -> Result<Rc<Iseq>, SyntaxError> {
        let options = Options {
            path: &self.source.path,
            line: Some(self.line),
            encoding: encoding_name(self.source.encoding),
            frozen_string_literal: self.frozen_string_literal,
            ..Options::default()
        };
        Ok(crate::compile_part(text, &options, Some(&self.source))?.iseq.children[0].clone())
    }
}
