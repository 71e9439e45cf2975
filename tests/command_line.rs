//! The `tancho` command, as a user meets it.

use std::io::Write;
use std::process::{Command, Stdio};

struct Run {
    out: String,
    errors: String,
    status: Option<i32>,
}

fn run_with(arguments: &[&str], input: &str, rubyopt: &str) -> Run {
    let mut child = Command::new(env!("CARGO_BIN_EXE_tancho"))
        .args(arguments)
        .envs([("LC_ALL", "C.UTF-8"), ("RUBYOPT", rubyopt)])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    let [out, errors] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Run { out, errors, status: output.status.code() }
}

fn run(arguments: &[&str]) -> Run {
    run_with(arguments, "", "")
}

/// Runs code where there is no other Ruby.
fn run_alone(code: &str) -> Run {
    run(&["-e", "exec({ 'TANCHO_RUBY' => '/nowhere' }, RbConfig.ruby, '-e', ARGV[0])", code])
}

#[track_caller]
fn assert_fails(arguments: &[&str], message: &str) {
    let run = run(arguments);
    assert!(run.errors.contains(message), "{}", run.errors);
    assert_eq!(run.status, Some(1));
}

#[test]
fn runs_lines_of_code_with_arguments() {
    assert_eq!(run(&["-e", "x = 6 * 7", "-e", "p x, ARGV, $0", "one"]).out, "42\n[\"one\"]\n\"-e\"\n");
}

#[test]
fn reads_a_program_and_its_switches_from_standard_input() {
    assert_eq!(run_with(&[], "#!/usr/bin/ruby -w\np $VERBOSE", "").out, "true\n");
}

#[test]
fn pp_needs_no_installed_ruby() {
    let run = run_alone("p pp({ id: 1, rows: ['a' * 40, 'b' * 40] }).size");
    assert_eq!(run.out, format!("{{id: 1,\n rows:\n  [\"{}\",\n   \"{}\"]}}\n2\n", "a".repeat(40), "b".repeat(40)));
}

#[test]
fn a_missing_standard_library_is_explained() {
    for library in ["optparse", "psych", "rubygems"] {
        let errors = run_alone(&format!("require '{library}'")).errors;
        assert!(errors.contains("there is no Ruby at /nowhere; put Ruby 4.0 on PATH"), "{errors}");
    }
}

#[test]
fn a_script_may_name_tancho_as_its_interpreter() {
    assert_eq!(run_with(&[], "#!/usr/bin/env -S tancho -w\np $VERBOSE, __LINE__", "").out, "true\n2\n");
}

#[test]
fn accepts_the_settings_of_other_rubies() {
    let rubyopt = "--yjit-mem-size=64 --zjit-stats --yjit-disable --parser=parse.y --crash-report=%p.log";
    assert_eq!(run_with(&["-e", "p 1"], "", rubyopt).out, "1\n");
    assert_fails(&["--yjit-turbo"], "invalid option --yjit-turbo");
}

#[test]
fn filters_lines() {
    assert_eq!(run_with(&["-F:", "-lane", "print $F[1]"], "a:b\nc:d\n", "").out, "b\nd\n");
}

#[test]
fn the_command_line_prevails_over_rubyopt() {
    assert_eq!(run_with(&["-e", "p $VERBOSE"], "", "-w").out, "true\n");
    assert_eq!(run_with(&["-W0", "-e", "p $VERBOSE"], "", "-w").out, "nil\n");
}

#[test]
fn checking_and_dumping_run_nothing() {
    assert_eq!(run(&["-c", "-rabsent", "-e", "abort"]).out, "Syntax OK\n");
    assert!(run(&["--dump=insns", "-e", "abort"]).out.contains("Call Variable :abort"));
}

#[test]
fn passes_on_the_exit_status() {
    assert_eq!(run(&["-e", "exit 7"]).status, Some(7));
}

#[test]
fn names_what_is_wrong() {
    assert_fails(&["--turbo"], "invalid option --turbo");
    assert_fails(&["--jit-threshold=soon"], "--jit-threshold needs a positive number");
    assert_fails(&["no_such_script.rb"], "No such file or directory -- no_such_script.rb");
    assert_fails(&["-e", "1\n2 +* 3"], "> 2 | 2 +* 3");
    assert_fails(&["-e", "def fall = raise('ouch')\nfall"], "-e:1:in 'Object#fall': ouch (RuntimeError)\n\tfrom -e:2");
    assert_fails(&["-e", "def dig = dig\ndig"], "stack level too deep (SystemStackError)");
}

#[test]
fn survives_a_collection_at_every_allocation() {
    assert_eq!(run(&["--gc-stress", "-e", "p Array.new(3) { [it.to_s] }"]).out, "[[\"0\"], [\"1\"], [\"2\"]]\n");
}

#[test]
#[cfg(feature = "jit")]
fn compares_the_engines() {
    let run = run(&["--compare", "-e", "p 1000.times.sum"]);
    assert!(run.out.contains("interpreter") && run.out.contains("identical"), "{}{}", run.out, run.errors);
    assert_fails(&["--compare", "-e", "p $$"], "outputs differ");
    let fed = run_with(&["--compare", "-e", "exit $stdin.read == 'ab' * 100_000"], &"ab".repeat(100_000), "");
    assert_eq!(fed.status, Some(0), "{}", fed.errors);
}
