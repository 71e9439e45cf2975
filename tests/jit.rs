//! The JIT from outside: the IR that it makes, the machine code that it shows, and what stays compiled.

use std::path::Path;
use std::process::Command;

/// Standard output and standard error of a run that succeeds.
fn run(args: &[&str]) -> (String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tancho"));
    command.current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/ir")).env_remove("RUBYOPT");
    let output = command.args(args).output().unwrap();
    let [out, errors] = [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
    assert!(output.status.success(), "{errors}");
    (out, errors)
}

/// Each `tests/ir/NAME.rb` has its method `subject` compiled, and the IR compared with `NAME.ir`.
/// `BLESS=1` writes the files instead.
#[test]
fn ir_matches_the_snapshots() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/ir");
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let scripts: Vec<_> = paths.filter(|path| path.extension().is_some_and(|extension| extension == "rb")).collect();
    assert!(!scripts.is_empty());
    for script in scripts {
        let name = script.file_name().unwrap().to_str().unwrap();
        let (_, dump) = run(&["--jit-threshold=1", "--jit-dump=ir", "--jit-dump-only=subject", name]);
        let is_whole_method = |unit: &&str| {
            unit.lines().next().is_some_and(|title| title.ends_with("subject ==") && !title.starts_with("block"))
        };
        let unit = dump.rsplit("== ").find(is_whole_method).unwrap_or_else(|| panic!("{name}: not compiled\n{dump}"));
        let text = format!("== {}\n", unit.trim_end());
        if std::env::var_os("BLESS").is_some() {
            std::fs::write(script.with_extension("ir"), &text).unwrap();
        }
        assert_eq!(text, std::fs::read_to_string(script.with_extension("ir")).unwrap(), "{name}");
    }
}

const FIB: &str = "def fib(n) = n < 2 ? n : fib(n - 1) + fib(n - 2); p fib(20)";

#[test]
fn fib_checks_tags_and_overflow_inline_on_both_architectures() {
    for (target, tag_test, overflow_test) in [("x86_64", "test", "seto"), ("aarch64", "tbz", "vs")] {
        let (out, dump) = run(&["--jit-dump=asm", &format!("--jit-dump-target={target}"), "-e", FIB]);
        assert_eq!(out, "6765\n");
        assert!(dump.contains(&format!("; {target},")), "{dump}");
        let lines: Vec<&str> = dump.lines().collect();
        for (instruction, reason) in [(tag_test, "exit if: not a Fixnum"), (overflow_test, "exit if: integer overflow")]
        {
            let is_guard =
                |near: &[&str]| near[3].contains(reason) && near.iter().any(|line| line.contains(instruction));
            assert!(lines.windows(4).any(is_guard), "no {instruction} for {reason}\n{dump}");
        }
    }
}

#[test]
fn clif_is_dumped_for_the_chosen_method_only() {
    let (_, dump) =
        run(&["--jit-dump=clif", "--jit-dump-only=fib", "-e", &format!("{FIB}; def other = 1; 999.times {{ other }}")]);
    assert!(dump.contains("== Object#fib ==") && dump.contains("sadd_overflow") && !dump.contains("other"), "{dump}");
}

fn statistic(report: &str, name: &str) -> u64 {
    let line =
        report.lines().find_map(|line| line.strip_prefix(name)).unwrap_or_else(|| panic!("no {name} in {report}"));
    line.trim_start_matches(": ").trim_end_matches(" bytes").parse().unwrap()
}

/// A guard that always fails gives right answers slowly, so each of these must settle in compiled code.
#[test]
fn hot_code_stays_compiled() {
    let bodies = [
        "i * i % 7 - (i >> 2)",
        "i.even? ? i * 0.5 : i / 2",
        "i << 60",
        "[1, 2, 3][i % 9 - 4]",
        "(1..3).each { |n| break n if n == i % 5 }",
        "[1, 2].each { |n| return n if n == i % 3 }",
        "{ a: 1, b: 2, c: 3 }.each { |key, n| return key if n == i % 4 }",
        "@set ||= Set[1, 2, 3]; @set.any? { it == i % 4 }",
        "big = 2**64 + i; big.abs.bit_length + big.divmod(7)[1] + i.divmod(big)[0]",
        "[1, 'a', :b, 2.5, nil, [], {}][i % 7].to_s",
        "{ [i] => 1, 'a' => 2 }.fetch([i])",
        "case i % 3 when 0 then :a when 1 then \"#{i}\" else [i].map(&:succ) end",
        "a, b = i.divmod(-3); a + b",
        "(@table ||= { 0 => 1 }).fetch(i % 2) { i } + @table.fetch(i, 2) + @table.size",
        "begin; Integer(i.odd? ? 'x' : '1'); rescue ArgumentError; 0; end",
        "[1, 0].sum { |n| begin; i / n; ensure; @seen = n; end } rescue -1",
        "i.to_s.match?(/#{self}|1/o)",
        "i.to_s =~ /(\\d)\\z/ && $1",
        "method(:tap).call { break i if i.odd? }",
        "begin; method(:tap).call { return i if i.odd? }; ensure; @seen = i; end",
        "catch(:out) { method(:tap).call { throw :out if i.odd? } }",
        "(@rows ||= [{ a: 1, b: 2 }, { b: 3 }, {}])[i % 3][:b]",
        "'text'[i % 6] == 't' && 'éa'[i % 2].ord",
        "[1, 'a', :b, 2.5, nil, [], {}][i % 7].respond_to?(:size)",
        "i.public_send(i.odd? ? :abs : :succ) + i.send(i.odd? ? :pred : :abs)",
        "(@queue ||= []).push(i).shift",
        "@count = (@count || 0) + 1; $last = i",
    ];
    for body in bodies {
        let (_, report) = run(&[
            "--jit-sync",
            "--jit-stats",
            "-e",
            &format!("def subject(i); {body}; end; 50_000.times {{ subject(it) }}"),
        ]);
        assert!(statistic(&report, "methods and blocks compiled") > 0, "{body}\n{report}");
        assert_eq!(statistic(&report, "left to the interpreter"), 0, "{body}\n{report}");
        assert!(statistic(&report, "side exits") < 1_000, "{body}\n{report}");
    }
}

#[test]
fn nodes_of_many_classes_are_not_inlined_into_each_other_without_end() {
    let program = r#"
        Leaf = Struct.new(:value)
        KINDS = Array.new(9) { |n| Class.new(Struct.new(:a, :b)) { class_eval "def value = a.value + b.value + #{n}" } }
        def tree(depth) = depth == 0 ? Leaf.new(1) : KINDS.sample.new(tree(depth - 1), tree(depth - 1))
        srand 1
        root = tree(7)
        2_000.times { root.value }
    "#;
    let (_, report) = run(&["--jit-sync", "--jit-effort=full", "--jit-stats", "-e", program]);
    assert!(statistic(&report, "methods and blocks compiled") >= 9, "{report}");
    assert!(statistic(&report, "code size") < 300_000, "{report}");
}

#[test]
fn each_optimisation_can_be_switched_off() {
    for (name, script) in [
        ("value-numbers", "value_numbering.rb"),
        ("ranges", "range_analysis.rb"),
        ("memory", "value_numbering.rb"),
        ("virtual-objects", "escape_analysis.rb"),
        ("inlining", "inlining.rb"),
        ("intrinsics", "constant_folding.rb"),
        ("peeling", "iterator_and_block.rb"),
    ] {
        let dump = |extra: &[&str]| run(&[&["--jit-threshold=1", "--jit-dump=ir"], extra, &[script]].concat());
        let without = format!("--jit-without={name}");
        assert_ne!(dump(&[]).1, dump(&[&without]).1, "{name}");
        for program in ["../ruby/speculation/intrinsics_through_aliases", "../ruby/programs/value_tags"] {
            let expected = std::fs::read_to_string(format!("{}/tests/ir/{program}.out", env!("CARGO_MANIFEST_DIR")));
            let (out, _) = run(&["--jit-threshold=1", "--jit-sync", &without, &format!("{program}.rb")]);
            assert_eq!(out, expected.unwrap(), "{name}");
        }
    }
}

#[test]
fn stubs_stop_costing_compiled_code() {
    let program = "def rate = 1; def total = 300.times.sum { rate * RATE }
        p 100.times.sum { |n| define_singleton_method(:rate) { n }; Object.const_set(:RATE, n)
          total.tap { Object.send(:remove_const, :RATE) } }";
    let (out, report) = run(&["--jit-sync", "--jit-stats", "-e", program]);
    assert_eq!(out, "98505000\n");
    assert!(statistic(&report, "invalidations") < 25, "{report}");
}

#[test]
fn receivers_with_methods_of_their_own_cost_one_more_compilation_at_most() {
    let program = "class Scanner; def scan; class << self; def a = 1; def b = 2; def c = 3; def d = 4; end
        step(20); end; def step(n) = (sum = 0; sum += a + b + c + d while (n -= 1) >= 0; sum); end
        p 20_000.times.sum { Scanner.new.scan }";
    let (out, report) = run(&["--jit-sync", "--jit-stats", "-e", program]);
    assert_eq!(out, "4000000\n");
    assert!(statistic(&report, "side exits") < 100, "{report}");
}

#[test]
fn only_short_loops_go_without_polls() {
    let polls = |bound: &str| {
        let program = format!("def subject(n) = (i = 0; i += 1 while i < {bound}; i); 50.times {{ subject(9) }}");
        let flags =
            ["--jit-sync", "--jit-threshold=40", "--jit-effort=full", "--jit-dump=ir", "--jit-dump-only=subject"];
        let (_, dump) = run(&[&flags[..], &["-e", &program]].concat());
        dump.rsplit_once("== Object#subject ==").unwrap().1.contains("vm.stack_limit")
    };
    assert_eq!(["100", "100_000", "n"].map(polls), [false, true, true]);
}

#[test]
fn redefinition_invalidates_running_code() {
    let program = "def step = 1; sum = 0; 5_000.times { |i| sum += step; Object.define_method(:step) { 2 } if i == 3_999 }; p sum";
    let (out, report) = run(&["--jit-sync", "--jit-stats", "-e", program]);
    assert_eq!(out, "6000\n");
    assert!(statistic(&report, "invalidations") > 0, "{report}");
}
