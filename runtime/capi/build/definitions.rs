//! Finding the API's functions in source text.

use crate::types::{self, Type};

pub enum Language {
    Rust { module: String, is_fallible: bool },
    Ruby,
    C,
}

pub struct Function {
    pub name: String,
    pub language: Language,
    /// The C types of the result and the parameters.
    pub c_result: String,
    pub c_parameters: Vec<String>,
    /// Absent for a function in C.
    pub types: Option<(&'static Type, Vec<&'static Type>)>,
}

impl Function {
    fn new(name: &str, language: Language, result: &'static Type, parameters: Vec<&'static Type>) -> Function {
        let c_parameters = parameters.iter().flat_map(|parameter| parameter.c).map(|c| c.to_string()).collect();
        let (name, c_result) = (name.into(), result.c[0].into());
        Function { name, language, c_result, c_parameters, types: Some((result, parameters)) }
    }
}

fn list(text: &str) -> impl Iterator<Item = &str> {
    text.split(',').map(str::trim).filter(|item| !item.is_empty())
}

fn is_api(signature: &&str) -> bool {
    signature.starts_with("rb_") || signature.starts_with("ruby_")
}

/// `name(a: A, b: B) -> R<C>`.
fn in_rust(module: &str, signature: &str) -> Option<Function> {
    let (name, rest) = signature.split_once('(')?;
    let (parameters, result) = rest.split_once(" -> ").unwrap_or((rest, "()"));
    let (parameters, result) = (parameters.trim_end().strip_suffix(')')?, result.trim());
    let success =
        if result == "R" { Some("Value") } else { result.strip_prefix("R<").and_then(|inner| inner.strip_suffix('>')) };
    let language = Language::Rust { module: module.into(), is_fallible: success.is_some() };
    let parameters = list(parameters).map(|parameter| Some(types::of_rust(parameter.split_once(": ")?.1)));
    Some(Function::new(name, language, types::of_rust(success.unwrap_or(result)), parameters.collect::<Option<_>>()?))
}

/// `name(a, b) ... #: long b -> bool`.
fn in_ruby(line: &str) -> Option<Function> {
    let (name, rest) = line.split_at(line.find(['(', ' ']).unwrap_or(line.len()));
    let parameters = rest.strip_prefix('(').map_or(Some(""), |rest| Some(rest.split_once(')')?.0))?;
    let annotation = line.rsplit_once(" #:").map_or("", |(_, annotation)| annotation);
    let (typed, result) = annotation.split_once("-> ").unwrap_or((annotation, "VALUE"));
    let typed: Vec<_> = list(typed).map(|item| item.split_once(' ')).collect::<Option<_>>()?;
    typed.iter().all(|(_, name)| list(parameters).any(|parameter| parameter == *name)).then_some(())?;
    // The block is that of the C method which is running.
    let is_passed = |parameter: &&str| !parameter.starts_with('&');
    let type_of = |name| types::of_ruby(typed.iter().find(|item| item.1 == name).map_or("VALUE", |item| item.0));
    Some(Function::new(
        name,
        Language::Ruby,
        types::of_ruby(result),
        list(parameters).filter(is_passed).map(type_of).collect(),
    ))
}

/// `result name(A a, B b)`. The parameters' names are dropped, since an extension may have macros of those names.
fn in_c(signature: &str) -> Option<Function> {
    let (start, parameters) = signature.trim_end().strip_suffix(')')?.split_once('(')?;
    let is_name = |letter: char| letter.is_alphanumeric() || letter == '_';
    let result = start.trim_end_matches(is_name);
    let c_parameters =
        list(parameters).filter(|&all| all != "void").map(|one| one.trim_end_matches(is_name).trim().into());
    Some(Function {
        name: start[result.len()..].into(),
        language: Language::C,
        c_result: result.trim().replace("NEVER", types::of_ruby("noreturn").c[0]),
        c_parameters: c_parameters.collect(),
        types: None,
    })
}

pub fn in_file((file, text): &(String, String)) -> Vec<Function> {
    let (stem, extension) = file.rsplit_once('.').unwrap_or_default();
    let read = |start: &str, end: char, parse: &dyn Fn(&str) -> Option<Function>| {
        let signatures = text.split(start).skip(1).filter_map(|rest| rest.split(end).next());
        let exported = signatures.filter(|signature| extension == "c" || is_api(signature));
        exported
            .map(|signature| parse(signature).unwrap_or_else(|| panic!("{file}: cannot read {signature}")))
            .collect()
    };
    match extension {
        "rs" => read("\npub fn ", '{', &|signature| in_rust(stem, signature)),
        "rb" => read("\n  def self.", '\n', &in_ruby),
        _ => read("\nAPI ", '{', &in_c),
    }
}
