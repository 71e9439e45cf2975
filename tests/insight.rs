//! `--profile`, `--jit-report`, `--jit-perf`, `--compare` with the JIT, and `Tancho::JIT`.
#![cfg(feature = "jit")]

mod support;

use support::{rendered, run, scratch, texts};

const UNSTABLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/insight/unstable.rb");

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in:\n{text}");
}

#[track_caller]
fn assert_finds(program: &str, finding: &str) {
    assert_has(&texts(&["--profile", "--jit-sync", "-e", program]).1, finding);
}

fn report(name: &str, program: &[&str]) -> String {
    texts(&[&[&format!("--jit-report={}", scratch(name).display()), "--jit-sync"], program].concat());
    std::fs::read_to_string(scratch(name)).unwrap()
}

/// Ruby code that repeats `body` for 0.2 s of processor time, which is enough samples at any tick rate.
fn for_a_while(body: &str) -> String {
    format!("(100_000.times {{ {body} }}) while Process.clock_gettime(Process::CLOCK_THREAD_CPUTIME_ID) < 0.2")
}

#[test]
fn the_profile_names_the_line_and_cause_of_unstable_types() {
    let (out, profile) = texts(&["--profile", "--jit-sync", UNSTABLE]);
    assert_eq!(out, texts(&[UNSTABLE]).0);
    assert_has(&profile, "line 5: `price` was Integer, then Float; left compiled code");
    assert_has(&profile, "line 14: `total` was Integer, then Float; left compiled code");
    assert!(!profile.contains('\x1b'), "colour, though not on a terminal");
}

#[test]
fn the_profile_explains_other_setbacks() {
    assert_finds("def f(x) = x * x\n999.times { f(it) }; f(1 << 40)", "line 1: the result of `*` outgrew 63 bits");
    assert_finds("def f(x) = x.to_s\n999.times { f(:a) }; f(nil)", "line 1: `x` was Symbol, then nil");
    assert_finds("def f = @n + 1\n@n = 1; 999.times { f }; @n = 0.5; f", "line 1: `@n` was Integer, then Float");
    assert_finds("def f(a, i) = a[i]\n999.times { f([1], 0) }; f([1], 5)", "`a` was indexed outside its bounds");
}

#[test]
fn the_profile_splits_the_time_by_tier() {
    let program = format!("def spin(n) = (n -= 1 while n > 0)\n{}", for_a_while("spin(it % 50)"));
    assert_has(&texts(&["--profile", "-e", &program]).1, "compiled code");
    let (_, profile) = texts(&["--profile", "--disable-jit", "-e", &program]);
    assert_has(&profile, "Object#spin (-e:1)");
    assert!(profile.contains("interpreter") && !profile.contains("compiled code"), "{profile}");
    assert_has(&texts(&["--profile", "-e", &for_a_while("'abc'.center(999)")]).1, "String#center (built in)");
}

#[test]
fn sampling_survives_fibers_collections_and_forks() {
    let work = for_a_while("fiber.resume");
    let program = format!("fiber = Fiber.new {{ loop {{ Fiber.yield([1] * 9) }} }}; {work}; Process.wait(fork {{}})");
    let (_, profile) = texts(&["--profile", "--gc-stress=500", "-e", &program]);
    assert_has(&profile, "collector");
    assert_eq!(profile.matches("Profile:").count(), 1);
}

#[test]
fn the_report_shows_the_finding_beside_the_code() {
    let page = report("unstable.html", &[UNSTABLE]);
    for part in ["line 14: `total` was Integer, then Float", "total += turn", "<h3>IR</h3>", "exit if: not a Fixnum"] {
        assert_has(&page, part);
    }
    assert!(!page.contains("http:") && !page.contains("https:") && !page.contains(" src="));
}

#[test]
fn the_report_keeps_source_as_text_in_a_browser() {
    let program = r#"
        def shout(n) = n.odd? ? "</script><script>document.body.id = 'taken'</script>" : "<img id=taken>"
        define_method("<b id=taken>") { |n| shout(n) }
        999.times { send("<b id=taken>", it) }"#;
    let page = report("hostile.html", &["-e", program]);
    assert_has(&page, "&#60;/script&#62;");
    assert_eq!(page.matches("</script>").count(), 1);

    let Some(dom) = rendered("hostile.html", "method1") else { return };
    assert_has(&dom, r#"<section id="method0" hidden="">"#);
    assert_has(&dom, r#"<section id="method1">"#);
    assert!(!dom.contains(r#"id="taken""#));
}

#[test]
fn a_report_that_cannot_be_written_stops_the_run_before_it_starts() {
    for option in ["--jit-report=/no/such/folder/report.html", "--jit-report"] {
        let output = run(&[option, "-e", "print 1"]);
        assert_eq!((output.status.code(), output.stdout.len()), (Some(1), 0));
    }
}

#[test]
fn the_perf_map_names_compiled_methods() {
    let program = r#"def fib(n) = n < 2 ? n : fib(n - 1) + fib(n - 2)
        fib(20)
        path = "/tmp/perf-#{$$}.map"
        print File.read(path).match?(/^\h+ \h+ Object#fib -e:1$/)
        File.unlink(path)"#;
    assert_eq!(texts(&["--jit-perf", "--jit-threshold=1", "--jit-sync", "-e", program]).0, "true");
}

#[test]
fn ruby_code_can_start_the_jit_and_look_at_its_work() {
    let program = "def twice(n) = n * 2
        twice(1)
        jit = Tancho::JIT
        p [jit.enabled?, jit.stats, jit.disasm(method(:twice)), jit.enable, jit.enable, jit.enabled?]
        twice(2) while jit.stats[:code_bytes].zero?
        p jit.disasm(method(:twice)).include?('integer overflow'), jit.disasm(method(:puts))";
    assert_eq!(texts(&["--disable-jit", "-e", program]).0, "[false, nil, nil, true, false, true]\ntrue\nnil\n");
}

#[test]
fn comparison_fails_when_the_jit_changes_the_output() {
    assert_has(&texts(&["--compare", "-e", "p 1"]).0, "The outputs are identical.");
    let output = run(&["--compare", "-e", "p Tancho::JIT.enabled?"]);
    assert_has(&String::from_utf8_lossy(&output.stderr), "outputs differ");
}
