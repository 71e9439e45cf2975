//! `--profile-stacks` and `Tancho::Profiler`.

mod support;

use support::{rendered, scratch, texts};

/// `outer` calls a method with markup in its name, which runs and then sleeps. Another thread only waits.
const PROGRAM: &str = r#"
    def now = Process.clock_gettime(Process::CLOCK_MONOTONIC)
    def spin(seconds) = (stop = now + seconds; nil while now < stop)
    def doze = sleep(0.05)
    class Object
      # The file has markup in its name too.
      eval("def marked = (spin(0.1); doze)", nil, "</script><img id=taken>\"\\.rb")
      define_method("<i id=taken>") { marked }
    end
    def outer = send("<i id=taken>")
    Thread.new { Thread.current.name = "<b id=taken>"; sleep }
    outer
"#;

fn profile_to(name: &str, program: &str) -> String {
    texts(&[&format!("--profile-stacks={}", scratch(name).display()), "-e", program]).0
}

#[test]
fn the_report_has_callers_threads_and_waits() {
    let (_, report) = texts(&["--profile-stacks", "-e", PROGRAM]);
    let (running, waiting) = report.split_once("\nWaiting").unwrap();
    for part in ["Object#spin (-e:3)", "100% from Object#outer (-e:10)", "<b id=taken>"] {
        assert!(running.contains(part), "no {part:?} in:\n{report}");
    }
    assert!(waiting.contains("Object#doze (-e:4)") && !waiting.contains("Object#outer"), "{report}");
}

#[test]
fn speedscope_gets_whole_stacks_and_their_times() {
    profile_to("stacks.json", PROGRAM);
    let check = r#"
        require "json"
        file = JSON.parse(File.read(ARGV[0]))
        names = file["shared"]["frames"].map { it["name"] }
        main = file["profiles"].find { it["name"].start_with?("<main>") }
        stacks = main["samples"].map { |stack| stack.map { names.fetch(it) } }
        time = ->(name) { stacks.zip(main["weights"]).sum { |stack, weight| stack.include?(name) ? weight : 0 } }
        p stacks.include?(["<main>", "Object#outer", "Object#<i id=taken>", *%w[Object#marked Object#doze Kernel#sleep (waiting)]])
        p time["Object#outer"] >= 140, time["(waiting)"] >= 45, main["weights"].sum == main["endValue"]
        p file["shared"]["frames"].find { it["name"] == "Object#marked" }["file"]"#;
    let (out, _) = texts(&["-e", check, scratch("stacks.json").to_str().unwrap()]);
    assert_eq!(out, "true\ntrue\ntrue\ntrue\n\"</script><img id=taken>\\\"\\\\.rb\"\n");
}

#[test]
fn a_forked_child_writes_its_own_profile() {
    let child = profile_to(
        "forked.txt",
        "def before = sleep(0.02); def after = sleep(0.02); before; print Process.wait(fork { after })",
    );
    let [parent, child] = ["forked.txt".into(), format!("forked.{child}.txt")]
        .map(|name| std::fs::read_to_string(scratch(&name)).unwrap());
    assert!(parent.contains("Object#before") && !parent.contains("Object#after"), "{parent}");
    assert!(child.contains("Object#after") && !child.contains("Object#before"), "{child}");
}

#[test]
fn ruby_code_can_profile_one_piece_of_work() {
    let program = "def outside = sleep(0.02); def inside = sleep(0.02); profiler = Tancho::Profiler
        outside
        text = profiler.run { p profiler.running?; p((profiler.start rescue $!)); inside }.to_s
        p profiler.running?, text.include?('Object#inside'), text.include?('Object#outside'), (profiler.stop rescue $!)";
    let errors = ["already running", "not running"].map(|state| format!("#<RuntimeError: the profiler is {state}>"));
    assert_eq!(texts(&["-e", program]).0, format!("true\n{}\nfalse\ntrue\nfalse\n{}\n", errors[0], errors[1]));
}

#[test]
fn the_flame_graph_keeps_names_as_text_in_a_browser() {
    profile_to("stacks.html", PROGRAM);
    let page = std::fs::read_to_string(scratch("stacks.html")).unwrap();
    assert_eq!(page.matches("</script>").count(), 1);

    let Some(dom) = rendered("stacks.html", "mark=%3Ci") else { return };
    let marked: Vec<_> = dom.lines().filter(|line| line.contains(r#"class="ruby marked""#)).collect();
    assert!(matches!(marked[..], [frame] if frame.ends_with(">Object#&lt;i id=taken&gt;</button>")), "{dom}");
    assert!(!dom.contains(r#"id="taken""#));
}
