//! The interactive prompt. Editing is here; evaluation and completion are in the prelude's `repl.rb`.

use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::validate::{ValidationContext, ValidationResult, Validator};
use rustyline::{CompletionType, Config, Context, Editor};
use tancho_vm::{Array, R, Str, Value, bail, heap, id, primitive, send, vm};

/// The main program of a session. Its value is the binding that all input is evaluated in.
pub const PROGRAM: &[u8] = b"_ = nil; binding";

const PROMPT: &str = ">> ";
const HISTORY_FILE: &str = ".tancho_history";

struct Assistant {
    binding: Value,
}

impl rustyline::Helper for Assistant {}

impl rustyline::highlight::Highlighter for Assistant {}

impl rustyline::hint::Hinter for Assistant {
    type Hint = String;
}

impl Validator for Assistant {
    fn validate(&self, context: &mut ValidationContext) -> rustyline::Result<ValidationResult> {
        let compiled = tancho_frontend::compile(context.input().as_bytes(), &Default::default());
        let incomplete = compiled.is_err_and(|error| error.incomplete);
        Ok(if incomplete { ValidationResult::Incomplete } else { ValidationResult::Valid(None) })
    }
}

impl Completer for Assistant {
    type Candidate = String;

    fn complete(&self, line: &str, end: usize, _: &Context) -> rustyline::Result<(usize, Vec<String>)> {
        let start =
            line[..end].trim_end_matches(|letter: char| letter.is_alphanumeric() || "_@$".contains(letter)).len();
        let arguments = [self.binding, line[..start].into(), line[start..end].into()];
        let names = send(primitive!(Repl), id!("complete"), &arguments).map_err(|throw| throw.take());
        let names = names.ok().and_then(Value::cast::<Array>).into_iter().flat_map(Array::iter);
        Ok((start, names.filter_map(Value::cast::<Str>).map(|name| name.to_string()).collect()))
    }
}

pub fn run(binding: Value) -> R {
    let config = Config::builder().auto_add_history(true).completion_type(CompletionType::List).build();
    let Ok(mut editor) = Editor::<Assistant, FileHistory>::with_config(config) else {
        bail!(IO_ERROR, "cannot set up the terminal");
    };
    editor.set_helper(Some(Assistant { binding: heap::keep_forever(binding) }));
    // A session works without its history, so faults in reading and writing that are ignored.
    let history = std::env::home_dir().map(|home| home.join(HISTORY_FILE));
    history.iter().for_each(|path| _ = editor.load_history(path));
    let mut line = 1;
    loop {
        (vm().hooks.flush_output)();
        let input = match editor.readline(PROMPT) {
            Ok(input) => input,
            Err(ReadlineError::Interrupted) => continue,
            Err(ReadlineError::Eof) => return Ok(Value::NIL),
            Err(error) => bail!(IO_ERROR, "{error}"),
        };
        if !input.trim().is_empty() {
            history.iter().for_each(|path| _ = editor.append_history(path));
            send(primitive!(Repl), id!("evaluate"), &[binding, input.as_str().into(), Value::fixnum(line)])?;
            line += input.lines().count() as i64;
        }
    }
}
