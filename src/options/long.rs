//! Options that start with two dashes.

use super::reader::{Reader, invalid_option, text};
use super::{Action, StartError, Verbosity};

/// What may follow `--yjit-` and `--zjit-`. They tune CRuby's compilers, so here they only switch the JIT on.
const FOREIGN_JIT_OPTIONS: &str = "call-threshold code-gc cold-threshold exec-mem-size log log-compiled-iseqs \
    max-versions mem-size num-profiles perf stats stats-quiet trace-exits trace-exits-sample-rate";

fn positive(option: &str, value: &str) -> Result<u32, StartError> {
    let number = value.parse().ok().filter(|number| (1..=i32::MAX as u32).contains(number));
    number.ok_or_else(|| StartError::new(format!("{option} needs a positive number, not '{value}'")))
}

fn one_of(option: &str, value: &str, choices: &[&str]) -> Result<String, StartError> {
    let error = || StartError::new(format!("{option} needs one of {}, not '{value}'", choices.join(", ")));
    choices.contains(&value).then(|| value.into()).ok_or_else(error)
}

impl Reader<'_> {
    /// `word` comes without its dashes.
    pub fn long_option(&mut self, word: &str) -> Result<(), StartError> {
        let (name, value) = word.split_once('=').map_or((word, None), |(name, value)| (name, Some(value)));
        let option = &format!("--{name}");
        if matches!(name, "help" | "version" | "copyright" | "dump") || name.starts_with("compare") {
            self.refuse_in_environment(option)?;
        }
        let mut operand =
            || value.map_or_else(|| self.next_word(option).map(|word| text(&word)), |value| Ok(value.into()));
        match (name, value) {
            ("help", None) => self.options.action = Action::Help,
            ("version", None) => self.options.action = Action::Version,
            ("copyright", None) => self.options.action = Action::Copyright,
            ("verbose", None) => {
                self.set_verbosity(Verbosity::Verbose);
                self.options.script_optional = true;
            }
            ("debug", None) => self.short_options(b"d")?,
            ("debug", Some(feature)) => self.debug_feature(feature),
            _ if let Some(feature) = word.strip_prefix("debug-") => self.debug_feature(feature),
            ("yydebug", None) => self.short_options(b"y")?,
            ("parser", _) => drop(one_of(option, &operand()?, &["prism", "parse.y"])?),
            ("crash-report", _) => drop(operand()?),
            ("dump", _) => {
                let kinds = ["insns", "syntax", "version", "copyright", "usage", "help"];
                self.options.action = match &*one_of(option, &operand()?, &kinds)? {
                    "insns" => Action::DumpInsns,
                    "syntax" => Action::CheckSyntax,
                    "version" => Action::Version,
                    "copyright" => Action::Copyright,
                    _ => Action::Help,
                };
            }
            ("encoding" | "external-encoding" | "internal-encoding", _) => {
                let names = format!("{}{}", if name == "internal-encoding" { ":" } else { "" }, operand()?);
                self.set_encodings(option, &names)?;
            }
            ("backtrace-limit", _) => {
                let limit = operand()?.parse().ok().filter(|&limit| limit >= -1);
                self.options.backtrace_limit = Some(limit.ok_or(StartError::new("wrong limit for backtrace length"))?);
            }
            ("enable" | "disable", _) => {
                let features = operand()?;
                self.switch_features(name, &features);
            }
            _ if let Some((verb @ ("enable" | "disable"), features)) = word.split_once('-') => {
                self.switch_features(verb, features);
            }
            ("gc-stress", _) => self.options.gc_stress = Some(positive(option, value.unwrap_or("1"))?),
            ("gc-verify", None) => self.options.gc_verify = true,
            ("profile-stacks", path) => self.options.stacks_path = Some(path.unwrap_or_default().into()),
            ("profile", None) => self.options.jit.profile = true,
            ("compare", None) => drop(self.options.compare.get_or_insert_default()),
            ("compare-with", Some(command)) => self.options.compare.get_or_insert_default().rivals.push(command.into()),
            ("compare-json", Some(path)) => self.options.compare.get_or_insert_default().json_path = Some(path.into()),
            ("jit" | "yjit" | "zjit", None) => self.options.features.jit = Some(true),
            ("yjit-disable" | "zjit-disable", None) => self.options.jit_waits = true,
            _ if let Some(("yjit" | "zjit", setting)) = name.split_once('-')
                && FOREIGN_JIT_OPTIONS.split_whitespace().any(|known| known == setting) =>
            {
                self.options.features.jit = self.options.features.jit.or(cfg!(feature = "jit").then_some(true));
            }
            _ if name.starts_with("jit-") => self.jit_option(option, value)?,
            _ => return Err(invalid_option(&format!("--{word}"))),
        }
        Ok(())
    }

    fn debug_feature(&mut self, feature: &str) {
        match &*feature.replace('-', "_") {
            "frozen_string_literal" => self.options.traces_string_literals = true,
            _ => eprintln!("tancho: warning: unknown argument for --debug: '{feature}'"),
        }
    }

    fn jit_option(&mut self, option: &str, value: Option<&str>) -> Result<(), StartError> {
        let jit = &mut self.options.jit;
        let given = value.unwrap_or_default();
        match option {
            "--jit-sync" if value.is_none() => jit.sync = true,
            "--jit-stats" if value.is_none() => jit.stats = true,
            "--jit-perf" if value.is_none() => jit.perf_map = true,
            "--jit-report" if given.is_empty() => {
                return Err(StartError::new("--jit-report needs a file, as in --jit-report=report.html"));
            }
            "--jit-report" => jit.report_path = Some(given.into()),
            "--jit-threshold" => jit.threshold = Some(positive(option, given)?),
            "--jit-effort" => jit.effort = Some(one_of(option, given, &["quick", "full"])?),
            "--jit-mem-size" => jit.mem_size = Some(positive(option, given)?),
            "--jit-stress-deopt" => jit.stress_deopt = Some(positive(option, value.unwrap_or("50"))?),
            "--jit-without" => jit.without = Some(given.into()),
            "--jit-dump" => jit.dump = Some(one_of(option, value.unwrap_or("asm"), &["asm", "clif", "ir"])?),
            "--jit-dump-only" if value.is_some() => jit.dump_only = Some(given.into()),
            "--jit-dump-target" => jit.dump_target = Some(one_of(option, given, &["x86_64", "aarch64"])?),
            _ => return Err(invalid_option(option)),
        }
        self.options.features.jit = Some(true);
        Ok(())
    }

    fn switch_features(&mut self, verb: &str, names: &str) {
        let features = &mut self.options.features;
        for given in names.split([',', ' ']).filter(|name| !name.is_empty()) {
            let name = given.to_ascii_lowercase().replace('-', "_");
            let slots = [
                (&["gems", "gem"][..], &mut features.gems),
                (&["did_you_mean"], &mut features.did_you_mean),
                (&["error_highlight"], &mut features.error_highlight),
                (&["syntax_suggest"], &mut features.syntax_suggest),
                (&["rubyopt"], &mut features.rubyopt),
                (&["frozen_string_literal"], &mut features.frozen_string_literal),
                (&["jit", "yjit", "zjit"], &mut features.jit),
            ];
            let mut known = false;
            for (names, slot) in slots {
                let built_in = cfg!(feature = "jit") || names[0] != "jit";
                if names.contains(&&*name) || (name == "all" && built_in) {
                    *slot = Some(verb == "enable");
                    known = true;
                }
            }
            if !known {
                eprintln!("tancho: warning: unknown argument for --{verb}: '{given}'");
            }
        }
    }
}
