//! Does what the options ask, once the VM is up.

use crate::options::{Action, Options, StartError};
use crate::script::Script;
use crate::{jit, print, refuse, repl, settings, stacks};
use std::io::{IsTerminal, stdin, stdout};
use tancho_frontend::{Program, disassemble};
use tancho_objects::program;
use tancho_vm::backtrace::path_string;
use tancho_vm::{Encoding, Id, R, Value, class, id, primitive, send};

pub fn run(mut options: Options) -> R {
    let has_script = options.inline_source.is_some() || !options.operands.is_empty();
    if options.action == Action::Copyright {
        return print_constant(id!("RUBY_COPYRIGHT"));
    }
    if options.action == Action::Version || options.has('v') {
        print_constant(id!("RUBY_DESCRIPTION"))?;
    }
    if options.action == Action::Version || (!has_script && (options.has('v') || options.script_optional)) {
        return Ok(Value::NIL);
    }

    let interactive = !has_script && options.action == Action::Run && stdin().is_terminal() && stdout().is_terminal();
    if interactive {
        options.inline_source = Some(repl::PROGRAM.to_vec());
    }
    let script = Script::load(&mut options).unwrap_or_else(|error| refuse(error));
    jit::start(&options, &script).unwrap_or_else(|message| refuse(StartError::new(message)));
    if let Some(path) = &options.stacks_path {
        stacks::prepare(path, script.real_path.as_deref()).unwrap_or_else(|message| refuse(StartError::new(message)));
        stacks::start()?;
    }
    settings::apply(&options, &script)?;
    let program = compile_script(&options, &script)?;
    match options.action {
        Action::CheckSyntax => print("Syntax OK\n"),
        Action::DumpInsns => print(&disassemble(&program.iseq)),
        _ if interactive => return repl::run(program::run(program)?),
        _ => {
            if let Some(offset) = program.data_offset {
                define_data(&script, offset)?;
            }
            return program::run(program);
        }
    }
    Ok(Value::NIL)
}

fn print_constant(name: Id) -> R {
    let text = class::constants::own_value(*class::OBJECT, name).unwrap_or(Value::NIL).to_str()?;
    print(&format!("{text}\n"));
    Ok(Value::NIL)
}

fn compile_script(options: &Options, script: &Script) -> R<Program> {
    let is_file = script.real_path.is_some();
    let settings = tancho_frontend::Options {
        path: &script.path,
        real_path: script.real_path.as_deref(),
        line: Some(script.first_line()),
        encoding: options.source_encoding.or((!is_file).then(|| Encoding::locale().name())),
        find_encoding: Some(|name| Encoding::find(name).map(|encoding| encoding.0)),
        frozen_string_literal: options.features.frozen_string_literal,
        traces_string_literals: options.traces_string_literals,
        main_script: true,
        // The script has been found already, so the parser is not to look for it. To the parser, `p` only prints.
        switches: &options.switches.replace('x', "").replace('p', "np"),
        ..Default::default()
    };
    program::compile(script.source(), &settings)
}

fn define_data(script: &Script, offset: usize) -> R {
    match script.real_path {
        Some(_) => {
            let position = Value::fixnum((script.start + offset) as i64);
            send(primitive!(Options), id!("data_file"), &[path_string(&script.path).value(), position])
        }
        None => {
            let text = path_string(&script.source()[offset..]).value();
            send(primitive!(Options), id!("data_text"), &[text])
        }
    }
}
