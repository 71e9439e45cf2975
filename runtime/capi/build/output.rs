//! The generated code.

use crate::definitions::{Function, Language};
use crate::types::Type;

fn joined(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(", ")
}

fn or_void(parameters: String) -> String {
    if parameters.is_empty() { "void".into() } else { parameters }
}

/// Each parameter, with the number of its first C parameter.
fn numbered<'a>(parameters: &[&'a Type]) -> impl Iterator<Item = (usize, &'a Type)> {
    parameters.iter().scan(0, |next, &parameter| Some((std::mem::replace(next, *next + parameter.c.len()), parameter)))
}

pub fn prototypes(functions: &[Function]) -> String {
    let (mut declarations, mut casts) = (String::new(), String::new());
    for Function { name, c_result, c_parameters, .. } in functions {
        declarations += &format!("{c_result} {name}({});\n", or_void(c_parameters.join(", ")));
        let Some(last) = c_parameters.iter().rposition(|parameter| parameter == "rb_callback") else { continue };
        let (rest, passed) = if last + 1 < c_parameters.len() { (", ...", ", __VA_ARGS__") } else { ("", "") };
        let cast = |at: usize| {
            if c_parameters[at] == "rb_callback" { format!("(rb_callback)(a{at})") } else { format!("a{at}") }
        };
        let names = joined(last + 1, |at| format!("a{at}"));
        casts += &format!("#define {name}({names}{rest}) {name}({}{passed})\n", joined(last + 1, cast));
    }
    format!("{declarations}\n#ifndef TANCHO_C_API_ITSELF\n{casts}#endif\n")
}

pub fn rust_entries(functions: &[Function]) -> String {
    let entry = |function: &Function| {
        let (Language::Rust { module, is_fallible }, Some((_, parameters))) = (&function.language, &function.types)
        else {
            return None;
        };
        let (name, words) = (&function.name, joined(function.c_parameters.len(), |at| format!("a{at}: Word")));
        let argument = |(at, parameter): (usize, &Type)| match parameter.c.len() {
            1 => format!("FromC::from_c(a{at})?"),
            _ => format!("FromPair::from_pair(a{at}, a{})?", at + 1),
        };
        let arguments = numbered(parameters).map(argument).collect::<Vec<_>>().join(", ");
        let call = format!("crate::api::{module}::{name}({arguments})");
        let result = if *is_fallible { call } else { format!("Ok({call})") };
        Some(format!(
            "#[unsafe(no_mangle)]\nextern \"C\" fn tancho_{name}({words}) -> Outcome {{ Outcome::of(|| {result}) }}\n"
        ))
    };
    functions.iter().filter_map(entry).collect()
}

/// The statements that call Rust, and the C expression for what it gave.
fn call_to_rust(function: &Function, result: &Type) -> (String, String) {
    let (name, count) = (&function.name, function.c_parameters.len());
    let word = |at: usize| {
        if function.c_parameters[at] == "double" { format!("bits_of(a{at})") } else { format!("(word)a{at}") }
    };
    let declaration = format!("struct outcome tancho_{name}({});", or_void(joined(count, |_| "word".into())));
    let call =
        format!("struct frame *frame = current; word result = settle(frame, tancho_{name}({}));", joined(count, word));
    let converted = match result.ruby {
        "double" => "double_of(result)".into(),
        "noreturn" => "(void)result".into(),
        _ => format!("({})result", result.c[0]),
    };
    (format!("{declaration} {call}"), converted)
}

fn call_to_ruby(name: &str, result: &Type, parameters: &[&Type]) -> (String, String) {
    let argument = |(at, parameter): (usize, &Type)| {
        parameter.to_ruby.replace("$$", &format!("a{}", at + 1)).replace('$', &format!("a{at}")) + ", "
    };
    let arguments: String = numbered(parameters).map(argument).collect();
    let call = format!("call_prelude(&name, \"{name}\", {}, (VALUE[]){{{arguments}0}})", parameters.len());
    (format!("static ID name; VALUE result = {call};"), result.from_ruby.replace('$', "result"))
}

pub fn c_wrappers(functions: &[Function]) -> String {
    let wrapper = |function: &Function| {
        let Function { name, c_result, c_parameters, .. } = function;
        let (result, parameters) = function.types.as_ref()?;
        let (call, converted) = match function.language {
            Language::Ruby => call_to_ruby(name, result, parameters),
            _ => call_to_rust(function, result),
        };
        let ending = match result.ruby {
            "void" => format!("{converted};"),
            "noreturn" => format!("{converted}; abort();"),
            _ => format!("return {converted};"),
        };
        let parameters = or_void(joined(c_parameters.len(), |at| format!("{} a{at}", c_parameters[at])));
        Some(format!("{c_result} ({name})({parameters}) {{ {call} {ending} }}\n"))
    };
    functions.iter().filter_map(wrapper).collect()
}
