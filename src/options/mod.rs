//! What the command line, `RUBYOPT` and a script's `#!` line ask for.

mod long;
mod reader;
mod short;

use reader::{Origin, Reader};
use std::os::unix::ffi::OsStringExt;

pub const HELP: &str = include_str!("help.txt");

pub type Bytes = Vec<u8>;

/// A fault in the options or in finding the script, as Ruby words it.
#[derive(Debug)]
pub struct StartError {
    pub message: String,
    pub class: &'static str,
}

impl StartError {
    pub fn new(message: impl Into<String>) -> StartError {
        StartError { message: message.into(), class: "RuntimeError" }
    }

    pub fn load(message: impl Into<String>) -> StartError {
        StartError { message: message.into(), class: "LoadError" }
    }
}

#[derive(Clone, Default, Debug)]
#[cfg_attr(not(feature = "jit"), allow(dead_code))]
pub struct JitOptions {
    pub threshold: Option<u32>,
    /// `quick` or `full`.
    pub effort: Option<String>,
    pub sync: bool,
    pub stats: bool,
    pub profile: bool,
    pub report_path: Option<String>,
    pub perf_map: bool,
    /// `asm`, `clif` or `ir`.
    pub dump: Option<String>,
    pub dump_only: Option<String>,
    /// `x86_64` or `aarch64`.
    pub dump_target: Option<String>,
    /// About one in this many guards fails.
    pub stress_deopt: Option<u32>,
    /// The optimisations to leave out, with commas.
    pub without: Option<String>,
    /// The most code memory, in MiB.
    pub mem_size: Option<u32>,
}

#[derive(Default)]
pub struct CompareOptions {
    /// Further commands to time, such as `ruby --yjit`.
    pub rivals: Vec<String>,
    pub json_path: Option<String>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Action {
    #[default]
    Run,
    CheckSyntax,
    DumpInsns,
    Help,
    Version,
    Copyright,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verbosity {
    Silent,
    Normal,
    Verbose,
}

/// What `--enable` and `--disable` switch. `None` is the default.
#[derive(Default)]
pub struct Features {
    pub gems: Option<bool>,
    pub did_you_mean: Option<bool>,
    pub error_highlight: Option<bool>,
    pub syntax_suggest: Option<bool>,
    pub rubyopt: Option<bool>,
    pub frozen_string_literal: Option<bool>,
    pub jit: Option<bool>,
}

#[derive(Default)]
pub struct Options {
    pub action: Action,
    /// The text of the `-e` options.
    pub inline_source: Option<Bytes>,
    /// What follows the options: the script, unless there is `-e`, and then `ARGV`.
    pub operands: Vec<Bytes>,
    pub load_path: Vec<Bytes>,
    pub requires: Vec<Bytes>,
    /// Those of the letters `a`, `l`, `n`, `p`, `s`, `S`, `v` and `x` that were given.
    pub switches: String,
    pub verbosity: Option<Verbosity>,
    /// A later entry overrides an earlier one.
    pub warning_categories: Vec<(&'static str, bool)>,
    pub debug: bool,
    /// `--debug-frozen-string-literal`, which `-d` implies.
    pub traces_string_literals: bool,
    /// Given `--verbose`, which like `-v` needs no script.
    pub script_optional: bool,
    /// `-0`. The inner `None` reads whole files.
    pub record_separator: Option<Option<Bytes>>,
    /// `-l`: the record separator at that point.
    pub output_separator: Option<Option<Bytes>>,
    pub field_separator: Option<Bytes>,
    pub in_place_suffix: Option<Bytes>,
    pub source_encoding: Option<&'static str>,
    pub external_encoding: Option<String>,
    pub internal_encoding: Option<String>,
    pub backtrace_limit: Option<i64>,
    pub features: Features,
    pub gc_stress: Option<u32>,
    pub gc_verify: bool,
    /// `--profile-stacks`. It is empty for standard error.
    pub stacks_path: Option<String>,
    pub jit: JitOptions,
    /// `--yjit-disable`, which keeps the JIT off whatever other YJIT options say.
    jit_waits: bool,
    pub compare: Option<CompareOptions>,
}

pub fn arguments() -> Vec<Bytes> {
    std::env::args_os().skip(1).map(OsStringExt::into_vec).collect()
}

fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
}

impl Options {
    /// Reads the command line and `RUBYOPT`. As in CRuby, `-C` takes effect at once.
    pub fn from_process() -> Result<Options, StartError> {
        let mut options = Options::default();
        options.operands = Reader::new(&mut options, Origin::CommandLine, arguments()).read()?;
        if let Some(text) = std::env::var_os("RUBYOPT").filter(|_| options.features.rubyopt != Some(false)) {
            options.add_environment(&text.into_vec())?;
        }
        if options.jit_waits {
            options.features.jit = Some(false);
        }
        Ok(options)
    }

    /// Applies `RUBYOPT`, over which the command line prevails.
    fn add_environment(&mut self, text: &[u8]) -> Result<(), StartError> {
        let mut list: Vec<Bytes> = words(text).map(<[u8]>::to_vec).collect();
        if let Some(first) = list.first_mut().filter(|first| !first.starts_with(b"-")) {
            first.insert(0, b'-');
        }
        let verbosity = self.verbosity;
        let categories = std::mem::take(&mut self.warning_categories);
        let (external, internal) = (self.external_encoding.take(), self.internal_encoding.take());
        let (source, limit) = (self.source_encoding, self.backtrace_limit);
        let features = std::mem::take(&mut self.features);
        Reader::new(self, Origin::Environment, list).read()?;

        self.verbosity = verbosity.or(self.verbosity);
        self.warning_categories.extend(categories);
        self.external_encoding = external.or(self.external_encoding.take());
        self.internal_encoding = internal.or(self.internal_encoding.take());
        self.source_encoding = source.or(self.source_encoding);
        self.backtrace_limit = limit.or(self.backtrace_limit);
        let weaker = &self.features;
        self.features = Features {
            gems: features.gems.or(weaker.gems),
            did_you_mean: features.did_you_mean.or(weaker.did_you_mean),
            error_highlight: features.error_highlight.or(weaker.error_highlight),
            syntax_suggest: features.syntax_suggest.or(weaker.syntax_suggest),
            frozen_string_literal: features.frozen_string_literal.or(weaker.frozen_string_literal),
            jit: features.jit.or(weaker.jit),
            rubyopt: features.rubyopt,
        };
        Ok(())
    }

    /// Applies what follows the interpreter's name in a `#!` line.
    pub fn add_shebang(&mut self, text: &[u8]) -> Result<(), StartError> {
        let list = words(text).skip_while(|word| !word.starts_with(b"-")).map(<[u8]>::to_vec).collect();
        Reader::new(self, Origin::CommandLine, list).read().map(drop)
    }

    pub fn has(&self, switch: char) -> bool {
        self.switches.contains(switch)
    }
}
