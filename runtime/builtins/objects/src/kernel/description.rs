//! `to_s` and `inspect` of plain objects, and of nil, true and false.

use tancho_vm::{Array, Encoding, R, Str, Value, bail, class, guard_recursion, id, ruby, try_send};

pub fn init() {
    for (class, text) in [(class::NIL_CLASS, ""), (class::TRUE_CLASS, "true"), (class::FALSE_CLASS, "false")] {
        class.init_ivar(id!("%text"), Str::ascii(text).freeze());
        class.metaclass().define(id!("new"), tancho_vm::Body::Undefined, tancho_vm::Visibility::Public);
    }
}

#[ruby("NilClass#to_s", "TrueClass#to_s", "FalseClass#to_s", "TrueClass#inspect", "FalseClass#inspect")]
fn constant_text(this: Value) -> Value {
    this.class().ivar(id!("%text"))
}

#[ruby("NilClass#inspect")]
fn nil_inspect(_: Value) -> Str {
    Str::ascii("nil")
}

#[ruby("Kernel#to_s")]
fn to_s(this: Value) -> Str {
    let text = this.default_description();
    Str::new(text.as_bytes(), if text.is_ascii() { Encoding::BINARY } else { Encoding::UTF_8 })
}

#[ruby("Kernel#instance_variables_to_inspect", private)]
fn instance_variables_to_inspect(_: Value) {}

#[ruby("Kernel#inspect")]
fn inspect(this: Value) -> R<Str> {
    let mut names = this.ivar_names();
    if let Some(chosen) = try_send(this, id!("instance_variables_to_inspect"), &[])?.and_then(Value::non_nil) {
        let Some(chosen) = chosen.cast::<Array>() else {
            bail!(
                TYPE_ERROR,
                "Expected #instance_variables_to_inspect to return an Array or nil, but it returned {}",
                chosen.class()
            );
        };
        names.retain(|&name| chosen.as_slice().contains(&name.into()));
    }
    let text = Str::new(this.default_description().trim_end_matches('>').as_bytes(), Encoding::UTF_8);
    guard_recursion(id!("inspect"), this, Value::NIL, |again| {
        if again {
            text.push_str(" ...");
            return Ok(());
        }
        for (index, &name) in names.iter().enumerate() {
            let shown = this.ivar(name).inspect()?;
            text.push_str(&format!("{} {name}=", if index == 0 { "" } else { "," }));
            text.push_bytes(shown.bytes());
        }
        Ok(())
    })?;
    text.push_str(">");
    Ok(if names.is_empty() { to_s(this) } else { text })
}
