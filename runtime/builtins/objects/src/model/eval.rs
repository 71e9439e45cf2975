//! Running a string, or a block with another `self`.

use super::binding::Binding;
use crate::kernel::source;
use std::rc::Rc;
use tancho_frontend::{Iseq, Options};
use tancho_vm::{
    Args, Block, Code, Cref, Env, Gc, Module, Proc, R, Scope, Str, Value, Visibility, backtrace, bail, call, error,
    frame, ruby,
};

pub(super) fn scopes_of(env: Env) -> Vec<Rc<Iseq>> {
    env.chain().map(|env| env.code().iseq.clone()).collect()
}

/// A string to run, and where it claims to be from.
struct Text {
    source: Str,
    path: Option<Str>,
    line: i32,
}

impl Text {
    fn new(source: Value, path: Option<Value>, line: Option<Value>) -> R<Text> {
        let source = source.to_str()?;
        let path = path.and_then(Value::non_nil).map(Value::to_str).transpose()?;
        let line = line.and_then(Value::non_nil).map_or(Ok(1), Value::to_i64)?;
        let Ok(line) = i32::try_from(line) else { bail!(RANGE_ERROR, "integer {line} too big to convert to 'int'") };
        Ok(Text { source, path, line })
    }

    /// The Proc to run as the context of the compiled text.
    fn compile(&self, env: Env, self_value: Value, cref: Gc<Cref>) -> R<Proc> {
        if !self.source.encoding().is_ascii_compatible() {
            bail!(ARGUMENT_ERROR, "ASCII incompatible encoding");
        }
        let path = self.path.map_or_else(default_path, |path| path.bytes().to_vec());
        let options = Options {
            path: &path,
            line: Some(self.line),
            encoding: Some(self.source.encoding().name()),
            scopes: &scopes_of(env),
            ..source::default_options()
        };
        let program = source::compile(self.source.bytes(), &options)?;
        let code = Code::new(program.iseq, cref, Some(env.code()), None);
        Ok(Proc::new(code, Some(env), self_value, false).rebind(self_value, Some(cref)))
    }

    /// Runs in the caller's variables, inside one more level of nesting.
    fn run_nested(&self, self_value: Value, level: impl FnOnce(Gc<Cref>) -> Cref) -> R {
        let env = frame::caller_env()?;
        run(self.compile(env, self_value, Gc::internal(level(env.code().cref)))?)
    }

    fn run_in(&self, binding: Gc<Binding>) -> R {
        let scope = Scope::of_env(binding.env());
        let mut cref = *scope.inner_cref();
        if scope.visibility_holder().is_none() {
            (cref.visibility, cref.makes_module_functions) = (Visibility::Public, false);
        }
        let context = self.compile(binding.env(), binding.self_value, Gc::internal(cref))?;
        binding.edit().follow(context);
        run(context)
    }
}

fn run(context: Proc) -> R {
    call::enter(context.code().expect("compiled text"), context.self_value(), context.value(), &[])
}

fn default_path() -> Vec<u8> {
    let Some((code, pc)) = frame::caller_location() else { return b"(eval)".to_vec() };
    [b"(eval at ", &*code.iseq.source.path, format!(":{})", backtrace::line_of(code, pc)).as_bytes()].concat()
}

#[ruby("Kernel#eval", module_function, locals)]
fn eval(this: Value, source: Value, binding: Option<Value>, path: Option<Value>, line: Option<Value>) -> R {
    let text = Text::new(source, path, line)?;
    text.run_in(match binding.and_then(Value::non_nil) {
        Some(binding) => binding.cast().ok_or_else(|| binding.wrong_type("binding"))?,
        None => Binding::of_caller().inspect(|binding| binding.edit().self_value = this)?,
    })
}

#[ruby("Binding#eval")]
fn eval_in_binding(this: Gc<Binding>, source: Value, path: Option<Value>, line: Option<Value>) -> R {
    Text::new(source, path, line)?.run_in(this)
}

fn run_block(block: Proc, self_value: Value, module: Module, receiver: Option<Value>, args: Args) -> R {
    let level =
        |code: Gc<Code>| Gc::internal(Cref { is_for_block: true, receiver, ..Cref::inside(Some(code.cref), module) });
    block.rebind(self_value, block.code().map(level)).call_with(args.with_block(None))
}

pub(super) fn run_in_module(module: Module, block: Proc, args: Args) -> R {
    run_block(block, module.value(), module, None, args)
}

fn run_in_object(object: Value, block: Proc, args: Args) -> R {
    run_block(block, object, *object.class_id(), Some(object), args)
}

#[ruby("BasicObject#instance_exec")]
fn instance_exec(this: Value, args: Args) -> R {
    run_in_object(this, error::expect_block(args.block)?, args)
}

#[ruby("Module#module_exec", "Module#class_exec")]
fn module_exec(this: Module, args: Args) -> R {
    run_in_module(this, error::expect_block(args.block)?, args)
}

/// The arguments of `instance_eval` and `class_eval`, which with a block must be none.
fn text_unless_block(args: &[Value], block: Block) -> R<Result<Text, Proc>> {
    match (block, args.len()) {
        (Some(block), 0) => Ok(Err(block)),
        (Some(_), given) => Err(error::arity_error(given, 0, Some(0))),
        (None, 1..=3) => Text::new(args[0], args.get(1).copied(), args.get(2).copied()).map(Ok),
        (None, given) => Err(error::arity_error(given, 1, Some(3))),
    }
}

#[ruby("BasicObject#instance_eval", locals_unless_block)]
fn instance_eval(this: Value, args: &[Value], block: Block) -> R {
    match text_unless_block(args, block)? {
        Ok(text) => {
            let module = this.singleton_class().unwrap_or_else(|_| this.class());
            text.run_nested(this, |outer| Cref { receiver: Some(this), ..Cref::inside(Some(outer), module) })
        }
        Err(block) => run_in_object(this, block, Args::new(&[this])),
    }
}

#[ruby("Module#module_eval", "Module#class_eval", locals_unless_block)]
fn module_eval(this: Module, args: &[Value], block: Block) -> R {
    match text_unless_block(args, block)? {
        Ok(text) => text.run_nested(this.value(), |outer| Cref::inside(Some(outer), this)),
        Err(block) => run_in_module(this, block, Args::new(&[this.value()])),
    }
}
