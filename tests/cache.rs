//! The cache of compiled code never changes what a program does, whatever has become of it.

use std::fs::{self, Permissions};
use std::os::unix::fs::{FileExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::process::Command;

/// A folder with a library that is large enough to be stored, and a cache of its own.
struct Project(PathBuf);

impl Project {
    fn new(name: &str, library: &str) -> Project {
        let project = Project(Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("cache-{name}")));
        _ = fs::remove_dir_all(&project.0);
        fs::create_dir_all(&project.0).unwrap();
        project.save(library);
        project
    }

    fn save(&self, library: &str) {
        let path = self.0.join("library.rb");
        fs::write(&path, format!("{library}\nFILLING = '{}'\n", "x".repeat(70_000))).unwrap();
        fs::set_permissions(path, Permissions::from_mode(0o644)).unwrap();
    }

    fn cache(&self) -> PathBuf {
        self.0.join("tancho/code-1")
    }

    fn stored(&self) -> Vec<u8> {
        fs::read(self.cache()).unwrap()
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tancho"));
        command.args(arguments).current_dir(&self.0).env_remove("RUBYOPT").env_remove("TANCHO_CACHE");
        command.env("XDG_CACHE_HOME", &self.0).env("LC_ALL", "C.UTF-8");
        command
    }

    #[track_caller]
    fn run(&self, code: &str) -> String {
        text_of(&mut self.command(&["-r./library", "-e", code]))
    }
}

/// The standard output and then the standard error of a run that succeeds.
#[track_caller]
fn text_of(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(output.status.success(), "{text}");
    text
}

const LIBRARY: &str = r##"
class Shape
  def initialize(name, *sides, unit: :cm) = (@name, @sides, @unit = name, sides, unit)
  def to_s = "#{@name} é #{@sides.sum { it * 1.5 }}#{@unit} #{2**70} #{3r} #{/(?<a>b)/i.match("B")[:a]}"
  def sort = case @sides; in [_, _, _] then :triangle else :other end
  def place = [__FILE__[-10..], __LINE__, caller_locations(0, 1)[0].label]
end"##;
const USE: &str = "shape = Shape.new('a', 1, 2, 3); puts shape; p shape.sort, shape.place";
const RESULT: &str = "a é 9.0cm 1180591620717411303424 3/1 B\n:triangle\n[\"library.rb\", 6, \"Shape#place\"]\n";

#[test]
fn a_second_run_does_the_same_and_adds_nothing() {
    let project = Project::new("again", LIBRARY);
    assert_eq!(project.run(USE), RESULT);
    let stored = project.stored();
    assert_eq!(project.run(USE), RESULT);
    assert!(project.stored() == stored);
    assert_eq!(project.cache().metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn core_methods_from_it_still_ignore_what_a_program_redefines() {
    let project = Project::new("closed", LIBRARY);
    let code = "class Thread::Backtrace::Location; def to_s = 'changed'; end
        p RuntimeError.new.tap { it.set_backtrace(proc { caller_locations }.call) }.backtrace.include?('changed')";
    assert_eq!([project.run(code), project.run(code)], ["false\n"; 2]);
}

#[test]
fn an_edit_is_seen_though_the_size_and_time_are_as_before() {
    let project = Project::new("edit", "def answer = 1");
    let file = fs::File::open(project.0.join("library.rb")).unwrap();
    let time = file.metadata().unwrap().modified().unwrap();
    assert_eq!(project.run("p answer"), "1\n");
    project.save("def answer = 2");
    file.set_modified(time).unwrap();
    assert_eq!(project.run("p answer"), "2\n");
}

#[test]
fn options_and_magic_comments_are_not_carried_over() {
    let project = Project::new("options", "def text = 'a'");
    let facts = "p [text.frozen?, text.encoding]";
    assert_eq!(project.run(facts), "[false, #<Encoding:UTF-8>]\n");
    let frozen = &["--enable=frozen-string-literal", "-r./library", "-e", facts];
    assert_eq!(text_of(&mut project.command(frozen)), "[true, #<Encoding:UTF-8>]\n");
    project.save("# encoding: iso-8859-1\r\n# frozen_string_literal: true\r\ndef text = 'a'");
    for _ in 0..2 {
        assert_eq!(project.run(facts), "[true, #<Encoding:ISO-8859-1>]\n");
    }
}

#[test]
fn warnings_coverage_and_events_are_those_of_a_first_run() {
    let project = Project::new("tools", "def idle\n  unused = 1\n  2\nend");
    project.run("idle");
    let warned = text_of(&mut project.command(&["-w", "-r./library", "-e", "idle"]));
    assert!(warned.contains("library.rb:2: warning: assigned but unused variable - unused"), "{warned}");
    let covered = "Coverage.start; require './library'; idle; p Coverage.result.values";
    assert_eq!(text_of(&mut project.command(&["-rcoverage", "-e", covered])), "[[1, 1, 1, nil, 1]]\n");
    assert_eq!(project.run("TracePoint.new(:line) { print it.lineno }.enable(target: method(:idle)) { idle }"), "23");
}

#[test]
fn each_flip_flop_keeps_a_state_of_its_own() {
    let project = Project::new("flip-flop", "def span = (1..6).select { true if (it == 2)..(it == 4) }");
    for _ in 0..2 {
        assert_eq!(project.run("p span, span"), "[2, 3, 4]\n[2, 3, 4]\n");
    }
}

#[test]
fn damage_only_causes_a_miss() {
    let project = Project::new("damage", LIBRARY);
    project.run(USE);
    let length = project.stored().len() as u64;
    let file = fs::OpenOptions::new().write(true).open(project.cache()).unwrap();
    for position in (length - 72_000..length).step_by(97) {
        file.write_all_at(&[0xff], position).unwrap();
    }
    assert_eq!(project.run(USE), RESULT);
    for length in [length - 10, length / 2, 5, 0] {
        file.set_len(length).unwrap();
        assert_eq!(project.run(USE), RESULT);
    }
    fs::write(project.cache(), vec![0xff; length as usize]).unwrap();
    assert_eq!(project.run(USE), RESULT);
}

#[test]
fn processes_may_fill_it_at_once() {
    let project = Project::new("race", LIBRARY);
    let race = format!("8.times {{ fork {{ require './library'; {USE} }} }}; Process.waitall");
    for _ in 0..2 {
        assert_eq!(text_of(&mut project.command(&["-e", &race])), RESULT.repeat(8));
    }
}

#[test]
fn a_cache_that_others_can_reach_is_left_alone() {
    let project = Project::new("shared", "def answer = 1");
    project.run("answer");
    fs::set_permissions(project.cache(), Permissions::from_mode(0o666)).unwrap();
    let stored = project.stored();
    project.save("def answer = 2");
    assert_eq!(project.run("p answer"), "2\n");
    assert!(project.stored() == stored);
}

#[test]
fn private_files_and_evaluated_text_are_not_stored() {
    let project = Project::new("private", "def secret = 'swordfish'");
    fs::set_permissions(project.0.join("library.rb"), Permissions::from_mode(0o640)).unwrap();
    assert_eq!(project.run("puts secret; eval File.read('library.rb').sub('FILLING', 'MORE')"), "swordfish\n");
    assert!(!project.cache().exists());
}

#[test]
fn it_can_be_switched_off_or_moved() {
    let project = Project::new("setting", LIBRARY);
    for setting in ["off", "library.rb", "elsewhere"] {
        assert_eq!(text_of(project.command(&["-r./library", "-e", USE]).env("TANCHO_CACHE", setting)), RESULT);
    }
    assert!(!project.cache().exists() && !project.0.join("off").exists());
    assert!(project.0.join("elsewhere/code-1").exists());
}

#[test]
fn a_limit_on_the_size_of_files_is_kept() {
    let project = Project::new("limit", LIBRARY);
    let limited = format!("Process.setrlimit(:FSIZE, 1000); require './library'; {USE}");
    assert_eq!(text_of(&mut project.command(&["-e", &limited])), RESULT);
    assert!(!project.cache().exists());
}
