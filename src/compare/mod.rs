//! `--compare`: times one program under several engines, each in a process of its own.

mod input;

use crate::options::{Bytes, CompareOptions, Options, StartError, arguments};
use crate::script::describe;
use std::ffi::OsString;
use std::io::{self, IsTerminal, Read};
use std::os::unix::ffi::OsStringExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

const ROUNDS: usize = 5;
/// A slow program gets this many rounds, once `PATIENCE_SECONDS` have passed.
const FEWEST_ROUNDS: usize = 3;
const PATIENCE_SECONDS: u64 = 20;

struct Engine {
    name: String,
    command: Vec<OsString>,
    seconds: Vec<f64>,
    peak_kib: i64,
}

#[derive(PartialEq)]
struct Outcome {
    output: Bytes,
    status: i32,
}

impl Engine {
    fn new(name: &str, program: impl IntoIterator<Item = OsString>, arguments: &[Bytes]) -> Engine {
        let command = program.into_iter().chain(arguments.iter().cloned().map(OsString::from_vec)).collect();
        Engine { name: name.into(), command, seconds: Vec::new(), peak_kib: 0 }
    }

    fn run(&mut self, folder: &Path, has_input: bool, show_errors: bool) -> io::Result<Outcome> {
        let started = Instant::now();
        let mut child = Command::new(&self.command[0])
            .args(&self.command[1..])
            .current_dir(folder)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(if show_errors { Stdio::inherit() } else { Stdio::null() })
            .spawn()?;
        let mut output = Vec::new();
        child.stdin.take().filter(|_| has_input).into_iter().for_each(input::feed);
        child.stdout.take().map_or(Ok(0), |mut stdout| stdout.read_to_end(&mut output))?;
        let mut status = 0;
        // SAFETY: all zeroes is a valid `rusage`, and both pointers are to live locals.
        let usage = unsafe {
            let mut usage: libc::rusage = std::mem::zeroed();
            if libc::wait4(child.id() as libc::pid_t, &mut status, 0, &mut usage) < 0 {
                return Err(io::Error::last_os_error());
            }
            usage
        };
        self.seconds.push(started.elapsed().as_secs_f64());
        self.seconds.sort_by(f64::total_cmp);
        self.peak_kib = self.peak_kib.max(usage.ru_maxrss);
        Ok(Outcome { output, status })
    }

    fn median(&self) -> f64 {
        self.seconds[self.seconds.len() / 2]
    }

    /// Half the range of the times, as a share of their median.
    fn spread(&self) -> f64 {
        (self.seconds[self.seconds.len() - 1] - self.seconds[0]) / 2.0 / self.median()
    }
}

fn engines(options: &Options, comparison: &CompareOptions) -> Result<Vec<Engine>, StartError> {
    let this = std::env::current_exe().map_err(|error| StartError::new(describe(&error)))?.into_os_string();
    let mut flags = arguments();
    let operands = flags.split_off(flags.len() - options.operands.len());
    let without = |prefixes: &[&str]| -> Vec<Bytes> {
        let kept = flags.iter().filter(|flag| !prefixes.iter().any(|prefix| flag.starts_with(prefix.as_bytes())));
        kept.chain(&operands).cloned().collect()
    };
    let plain = without(&["--compare", "--jit", "--yjit", "--zjit", "--disable-jit"]);
    let mut engines = vec![
        Engine::new("interpreter", [this.clone(), "--disable-jit".into()], &plain),
        Engine::new("JIT", [this, "--jit".into()], &without(&["--compare", "--disable-jit"])),
    ];
    for rival in &comparison.rivals {
        if rival.trim().is_empty() {
            return Err(StartError::new("missing argument for --compare-with"));
        }
        engines.push(Engine::new(rival, rival.split_whitespace().map(OsString::from), &plain));
    }
    Ok(engines)
}

fn show_progress(text: &str) {
    if io::stderr().is_terminal() {
        eprint!("\r\x1b[K{text}");
    }
}

fn first_difference(expected: &Outcome, actual: &Outcome) -> String {
    let [left, right] = [expected, actual].map(|outcome| String::from_utf8_lossy(&outcome.output));
    let same = left.split('\n').zip(right.split('\n')).take_while(|(left, right)| left == right).count();
    match [&left, &right].map(|text| text.split('\n').nth(same)) {
        [None, None] => "its exit status".into(),
        [left, right] => format!("line {}: {:?} became {:?}", same + 1, left.unwrap_or(""), right.unwrap_or("")),
    }
}

fn measure(engines: &mut [Engine], folder: &Path, has_input: bool) -> Result<(), String> {
    let started = Instant::now();
    let mut expected = None;
    for round in 0..ROUNDS {
        if round >= FEWEST_ROUNDS && started.elapsed().as_secs() >= PATIENCE_SECONDS {
            break;
        }
        for engine in engines.iter_mut() {
            show_progress(&format!("round {} of {ROUNDS}: {} ", round + 1, engine.name));
            let outcome = engine.run(folder, has_input, round == 0);
            let outcome = outcome.map_err(|error| format!("{} -- {}", describe(&error), engine.name))?;
            match &expected {
                None if outcome.status != 0 => return Err("the program failed, so there is nothing to time".into()),
                None => expected = Some(outcome),
                Some(expected) if *expected == outcome => {}
                Some(expected) => {
                    let difference = first_difference(expected, &outcome);
                    return Err(format!("outputs differ: {} departs from the first run in {difference}", engine.name));
                }
            }
        }
    }
    Ok(())
}

fn table(engines: &[Engine]) -> String {
    let width = engines.iter().map(|engine| engine.name.len()).max().unwrap_or(0);
    let mut table =
        format!("{:width$}  {:>10}  {:>7}  {:>8}  {:>11}\n", "", "time", "spread", "speed-up", "peak memory");
    for engine in engines {
        table += &format!(
            "{:width$}  {:>8.3} s  {:>7}  {:>7.2}x  {:>7.1} MiB\n",
            engine.name,
            engine.median(),
            format!("±{:.1}%", engine.spread() * 100.0),
            engines[0].median() / engine.median(),
            engine.peak_kib as f64 / 1024.0,
        );
    }
    table + &format!("Medians of {} runs each. The outputs are identical.\n", engines[0].seconds.len())
}

fn json(engines: &[Engine]) -> String {
    let escape = |letter: char| match letter {
        '"' | '\\' | ..' ' => format!("\\u{:04x}", letter as u32),
        _ => letter.into(),
    };
    let row = |engine: &Engine| {
        format!(
            r#"  {{"engine": "{}", "seconds": {:?}, "median": {}, "speedup": {}, "peak_kib": {}}}"#,
            engine.name.chars().map(escape).collect::<String>(),
            engine.seconds,
            engine.median(),
            engines[0].median() / engine.median(),
            engine.peak_kib,
        )
    };
    format!("[\n{}\n]\n", engines.iter().map(row).collect::<Vec<_>>().join(",\n"))
}

/// `folder` is the working directory from before any `-C`.
pub fn run(options: &Options, comparison: &CompareOptions, folder: &Path) -> Result<(), StartError> {
    let reads_script = options.inline_source.is_none() && options.operands.first().is_none_or(|script| script == b"-");
    // Reading a terminal on the chance would take what the user types for the shell.
    let has_input = reads_script || !io::stdin().is_terminal();
    let mut engines = engines(options, comparison)?;
    let measured = measure(&mut engines, folder, has_input);
    show_progress("");
    measured.map_err(StartError::new)?;
    crate::print(&table(&engines));
    comparison.json_path.as_ref().map_or(Ok(()), |path| {
        std::fs::write(path, json(&engines)).map_err(|error| StartError::new(format!("{} -- {path}", describe(&error))))
    })
}
