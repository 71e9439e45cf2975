use std::{env, fs, path::Path, rc::Rc};
use tancho_frontend::{Insn, Iseq, Liveness, Options, Reg, SyntaxError, compile, disassemble, verify};

fn try_compile(source: &str, scopes: &[Rc<Iseq>]) -> Result<Rc<Iseq>, SyntaxError> {
    let program = compile(source.as_bytes(), &Options { path: b"test.rb", scopes, ..Options::default() })?;
    assert_eq!(verify(&program.iseq), Ok(()));
    Ok(program.iseq)
}

fn first_child(source: &str) -> Rc<Iseq> {
    try_compile(source, &[]).unwrap().children[0].clone()
}

fn error(source: &str) -> String {
    String::from_utf8(try_compile(source, &[]).unwrap_err().message).unwrap()
}

/// Each `listings/*.rb` defines one method, whose code is in the `.txt` beside it. `BLESS=1` rewrites those.
#[test]
fn listings() {
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/listings")).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|extension| extension == "rb") {
            let listing = disassemble(&first_child(&fs::read_to_string(&path).unwrap()));
            if env::var_os("BLESS").is_some() {
                fs::write(path.with_extension("txt"), &listing).unwrap();
            }
            assert_eq!(listing, fs::read_to_string(path.with_extension("txt")).unwrap(), "{}", path.display());
        }
    }
}

#[test]
fn a_syntax_error_names_its_line() {
    assert!(error("1\n2 +* 3\n").starts_with("test.rb:2: syntax error"));
}

#[test]
fn unfinished_input_is_told_from_wrong_input() {
    assert!(try_compile("def open", &[]).unwrap_err().incomplete);
    assert!(!try_compile("1 )", &[]).unwrap_err().incomplete);
}

#[test]
fn an_unknown_encoding_is_an_argument_error() {
    assert!(try_compile("# encoding: klingon\n", &[]).unwrap_err().is_argument_error);
}

#[test]
fn extreme_nesting_is_refused_briefly() {
    assert_eq!(error(&"[".repeat(200_000)), "test.rb:1: nesting too deep");
}

#[test]
fn long_chains_and_literals_need_few_registers() {
    for source in [format!("x = 1; x{}", " + x".repeat(3000)), format!("[{}]", "1, ".repeat(70_000))] {
        assert!(try_compile(&source, &[]).unwrap().register_count < 100);
    }
}

#[test]
fn eval_reaches_the_locals_around_it() {
    let code = try_compile("second", &[first_child("def m(first, second) = binding")]).unwrap();
    assert!(matches!(code.insns[0], Insn::GetOuter { depth: 1, slot: Reg(3), .. }));
}

#[test]
fn matching_needs_no_environment() {
    assert!(!first_child("def m(text) = text =~ /(a)/ && $1").needs_env);
}

#[test]
fn a_register_dies_after_its_last_read() {
    let liveness = Liveness::new(&first_child("def m(a, b) = (a + 1) * b"));
    assert!(liveness.is_live_in(0, Reg(2)) && !liveness.is_live_in(1, Reg(2)));
    assert!(liveness.is_live_in(1, Reg(3)) && liveness.is_live_in(2, Reg::SELF));
}

#[test]
fn a_handler_keeps_its_registers_alive() {
    let liveness = Liveness::new(&first_child("def m(fallback) = (risky rescue fallback)"));
    assert!(liveness.is_live_in(0, Reg(2)));
}
