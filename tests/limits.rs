//! What happens at the limits of memory and source code, and when the system gets in the way. Nothing here is timed.

use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Output, Stdio};

/// Runs `script` in a shell where `tancho` is a command, with a cap on processor time that only a hang reaches.
fn shell(script: &str) -> Command {
    let mut command = Command::new("sh");
    let prologue = r#"ulimit -t 120; tancho() { exec "$0" "$@"; }"#;
    command.args(["-c", &format!("{prologue}; {script}"), env!("CARGO_BIN_EXE_tancho")]);
    command.env("LC_ALL", "C.UTF-8").env_remove("RUBYOPT");
    command
}

fn run(script: &str) -> (String, String, Option<i32>) {
    let Output { stdout, stderr, status } = shell(script).output().unwrap();
    (String::from_utf8(stdout).unwrap(), String::from_utf8(stderr).unwrap(), status.code())
}

#[track_caller]
fn assert_prints(script: &str, expected: &str) {
    assert_eq!(run(script), (expected.into(), String::new(), Some(0)));
}

#[test]
fn deeply_nested_source_is_refused_briefly() {
    for (open, close) in [("[", "]"), ("(", ")"), ("->{", "}"), ("if 1\\n", "end\\n")] {
        let (_, errors, status) =
            run(&format!(r#"tancho -e 'print "{open}" * 200_000, "{close}" * 200_000' | tancho"#));
        assert!(errors.contains("nesting too deep") && errors.len() < 200, "{errors}");
        assert_eq!(status, Some(1));
    }
}

#[test]
fn running_out_of_memory_can_be_rescued() {
    for growth in [
        r#"text = "x" * 999; loop { text << text }"#,
        r#"all = []; loop { all << "x" * 9_000_000 }"#,
        "all = []; loop { all << (1 << 2**31) }",
        r#"last = nil; loop { last = [last, "x" * 999] }"#,
        "all = []; loop { all << 1 }",
        "[1].cycle.to_a",
        "all = {}; 1.step { all[it] = 1 }",
    ] {
        let program = format!("begin; {growth}; rescue NoMemoryError; print :rescued; end");
        assert_prints(&format!("ulimit -v 2000000; tancho -e '{program}'"), "rescued");
    }
}

#[test]
fn the_heap_keeps_within_a_data_limit() {
    let program = r#"begin; all = []; loop { all << "x" * 999 }; rescue NoMemoryError; p all.size > 100_000; end"#;
    assert_prints(&format!("ulimit -d 400000; tancho -e '{program}'"), "true\n");
}

#[test]
fn too_little_address_space_is_explained() {
    let (_, errors, status) = run("ulimit -v 300000; tancho -e 1");
    assert!(errors.contains("NoMemoryError"), "{errors}");
    assert_eq!(status, Some(1));
}

#[test]
fn hash_seeds_differ_between_processes() {
    let hashes = || run(r#"tancho -e 'p "a".hash'"#).0;
    assert_ne!(hashes(), hashes());
}

#[test]
fn memory_stays_flat_in_long_runs() {
    let flags = if cfg!(feature = "jit") { "--jit-sync --jit-threshold=50" } else { "" };
    assert_prints(&format!("tancho {flags} {}/tests/limits/long_run.rb", env!("CARGO_MANIFEST_DIR")), "");
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let mut child = shell("tancho -e 'loop { puts 1 }'").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.signal(), output.stderr), (Some(libc::SIGPIPE), Vec::new()));
}

#[test]
fn a_full_disk_raises() {
    let (_, errors, status) = run("tancho -e '100_000.times { puts 1 }' > /dev/full");
    assert!(errors.contains("Errno::ENOSPC"), "{errors}");
    assert_eq!(status, Some(1));
}

#[test]
fn buffered_output_survives_an_uncaught_error() {
    assert_eq!(run("tancho -e 'print 1; raise'").0, "1");
}

#[cfg(feature = "jit")]
mod compiled {
    use super::*;
    use std::io::{BufRead, BufReader};
    use std::os::unix::process::CommandExt;

    /// Defines `count` methods and makes each hot.
    fn hot_methods(count: u32) -> String {
        format!(r#"{count}.times.sum {{ |i| eval("def f#{{i}}(a) = a * 3"); (1..4).sum {{ send("f#{{i}}", it) }} }}"#)
    }

    #[test]
    fn ctrl_c_stops_a_loop() {
        let program =
            "def spin(n) = (i = 0; i += 1 while i < n); 9.times { spin(9) }; puts; $stdout.flush; spin(2**61)";
        let mut command = shell(&format!("tancho --jit-sync --jit-threshold=2 -e 'trap(:INT, :DEFAULT); {program}'"));
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
        // Time to get into the loop. A signal that comes sooner has to work too.
        std::thread::sleep(std::time::Duration::from_millis(100));
        // SAFETY: it takes no pointers.
        unsafe { libc::kill(child.id() as i32, libc::SIGINT) };
        assert_eq!(child.wait().unwrap().signal(), Some(libc::SIGINT));
    }

    #[test]
    fn the_program_goes_on_when_code_memory_is_full() {
        let flags = "--jit-sync --jit-threshold=2 --jit-mem-size=1 --jit-stats";
        let (out, stats, _) = run(&format!("tancho {flags} -e 'p {}'", hot_methods(10_000)));
        let compiled = stats.lines().find_map(|line| line.strip_prefix("methods and blocks compiled: ")).unwrap();
        assert!(compiled.parse::<u32>().unwrap() < 10_000, "{stats}");
        assert_eq!(out, "300000\n");
    }

    #[test]
    fn fork_works_while_the_compiler_is_busy() {
        let child = "Process.wait(fork { exit!(20_000.times.sum { f1(it) } == 599_970_000) })";
        let program = format!("p 10.times.count {{ {}; {child}; $?.success? }}", hot_methods(30));
        assert_prints(&format!("tancho --jit-threshold=2 -e '{program}'"), "10\n");
    }

    #[test]
    fn the_interpreter_runs_on_without_executable_memory() {
        let mut command = shell(&format!("tancho --jit-sync --jit-threshold=2 -e 'p {}'", hot_methods(5)));
        // SAFETY: the call takes no pointers.
        let deny =
            || match unsafe { libc::prctl(libc::PR_SET_MDWE, libc::PR_MDWE_REFUSE_EXEC_GAIN as u64, 0u64, 0u64, 0u64) }
            {
                0 => Ok(()),
                _ => Err(std::io::Error::last_os_error()),
            };
        // SAFETY: `deny` makes one system call, and allocates nothing.
        match unsafe { command.pre_exec(deny) }.output() {
            Ok(output) => assert_eq!(output.stdout, b"150\n"),
            Err(error) => eprintln!("skipped: this kernel cannot deny executable memory ({error})"),
        }
    }
}
