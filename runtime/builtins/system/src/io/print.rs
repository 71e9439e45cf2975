//! `puts`, `print` and their kin. They work on any object that has `write`.

use super::{Io, standard};
use tancho_vm::{
    Args, Array, Body, Encoding, Id, R, Str, Value, class, frame, globals, guard_recursion, id, primitive, ruby, send,
    send_with,
};

/// `output` as an IO, unless the program has replaced its method `name`.
#[inline]
fn unpatched(output: Value, name: Id) -> Option<Io> {
    let io = output.cast().map(Io)?;
    matches!(output.class_id().find_method(name)?.body, Body::Builtin(_)).then_some(io)
}

#[inline]
fn write(output: Value, object: Value) -> R<()> {
    match unpatched(output, id!("write")) {
        Some(io) => io.write(&[object]).map(drop),
        None => send(output, id!("write"), &[object]).map(drop),
    }
}

fn newline() -> Value {
    Str::ascii("\n").value()
}

fn writes_one_at_a_time(output: Value) -> R<bool> {
    let body = output.class_id().find_method(id!("write")).map(|method| method.body);
    let takes_any_number = matches!(body, Some(Body::Code(code)) if code.iseq.params.rest);
    Ok(!takes_any_number && send(primitive!(Streams), id!("writes_one_at_a_time?"), &[output])?.is_truthy())
}

fn write_line(output: Value, line: Str) -> R<()> {
    let parts = [line.value(), newline()];
    match unpatched(output, id!("write")) {
        Some(io) => io.write(&parts).map(drop),
        None if writes_one_at_a_time(output)? => parts.into_iter().try_for_each(|part| write(output, part)),
        None => send(output, id!("write"), &parts).map(drop),
    }
}

fn ends_in_newline(line: Str) -> R<bool> {
    if line.encoding().is_ascii_compatible() {
        return Ok(line.bytes().ends_with(b"\n"));
    }
    Ok(send(primitive!(Streams), id!("wide_line?"), &[line.value()])?.is_truthy())
}

fn put_line(output: Value, object: Value) -> R<()> {
    let line = match object.cast::<Str>() {
        Some(line) => line,
        None => match object.try_to_ary()? {
            Some(items) => return put_lines(output, object, items),
            None => object.to_s()?,
        },
    };
    if line.is_empty() {
        write(output, newline())
    } else if ends_in_newline(line)? {
        write(output, line.value())
    } else {
        write_line(output, line)
    }
}

fn put_lines(output: Value, list: Value, items: Array) -> R<()> {
    guard_recursion(id!("puts"), list, Value::NIL, |again| {
        if again { put_line(output, "[...]".into()) } else { items.iter().try_for_each(|item| put_line(output, item)) }
    })
}

#[ruby("Primitive::Streams.puts")]
fn puts_to(_: Value, output: Value, objects: &[Value]) -> R<()> {
    puts(output, objects)
}

#[ruby("IO#puts")]
fn puts(this: Value, objects: &[Value]) -> R<()> {
    if objects.is_empty() {
        return write(this, newline());
    }
    objects.iter().try_for_each(|&object| put_line(this, object))
}

#[ruby("Primitive::Streams.print")]
fn print_to(_: Value, output: Value, objects: &[Value]) -> R<()> {
    print(output, objects)
}

#[ruby("IO#print")]
fn print(this: Value, objects: &[Value]) -> R<()> {
    if objects.is_empty() {
        write(this, frame::last_line())?;
    }
    let between = if objects.len() > 1 { globals::find(id!("$,")).get()?.non_nil() } else { None };
    if between.is_some() {
        tancho_vm::warning::deprecated("$, is set to non-nil value")?;
    }
    for (index, &object) in objects.iter().enumerate() {
        between.filter(|_| index > 0).map_or(Ok(()), |between| write(this, between))?;
        write(this, object)?;
    }
    globals::find(id!("$\\")).get()?.non_nil().map_or(Ok(()), |ending| write(this, ending))
}

#[ruby("IO#printf")]
fn printf(this: Value, arguments: &[Value]) -> R<()> {
    write(this, send(class::KERNEL, id!("format").closed(), arguments)?)
}

#[ruby("IO#<<")]
fn append(this: Value, object: Value) -> R {
    write(this, object).map(|()| this)
}

#[ruby("IO#putc")]
fn putc(this: Value, character: Value) -> R {
    let text = match character.cast::<Str>() {
        Some(text) => send(text, id!("chr").closed(), &[])?,
        None => Str::new(&[character.to_i64()? as u8], Encoding::BINARY).value(),
    };
    write(this, text).map(|()| character)
}

#[ruby("Kernel#puts", module_function)]
fn kernel_puts(this: Value, args: Args) -> R {
    let output = standard::output();
    if this == output || unpatched(output, id!("puts")).is_some() {
        return puts(output, args.values).map(Value::from);
    }
    send_with(output, id!("puts"), args.with_block(None))
}

#[ruby("Kernel#print", module_function)]
fn kernel_print(_: Value, objects: &[Value]) -> R<()> {
    print(standard::output(), objects)
}

#[ruby("Kernel#printf", module_function)]
fn kernel_printf(_: Value, arguments: &[Value]) -> R<()> {
    match arguments {
        [output, rest @ ..] if !output.is::<Str>() => {
            write(*output, send(class::KERNEL, id!("format").closed(), rest)?)
        }
        _ => printf(standard::output(), arguments),
    }
}

#[ruby("Kernel#putc", module_function)]
fn kernel_putc(this: Value, character: Value) -> R {
    let output = standard::output();
    if this == output { putc(output, character) } else { send(output, id!("putc"), &[character]) }
}

#[ruby("Kernel#p", module_function)]
fn p(_: Value, objects: &[Value]) -> R {
    for object in objects {
        let shown = object.inspect()?;
        let output = standard::output();
        [shown.value(), newline()].into_iter().try_for_each(|part| write(output, part))?;
    }
    if let Some(io) = standard::output().cast().map(Io).filter(|_| !objects.is_empty()) {
        io.writer().flush()?;
    }
    Ok(match objects {
        [] => Value::NIL,
        [only] => *only,
        several => Array::from_slice(several).value(),
    })
}

#[ruby("Kernel#display")]
fn display(this: Value, output: Option<Value>) -> R<()> {
    write(output.unwrap_or_else(standard::output), this)
}
