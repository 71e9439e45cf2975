//! The types that cross between C and the other two languages.

/// In each conversion, `$` is the value. A type that is two C parameters has `$` and `$$`.
pub struct Type {
    /// Its name in a Ruby annotation.
    pub ruby: &'static str,
    pub rust: &'static [&'static str],
    pub c: &'static [&'static str],
    pub to_ruby: &'static str,
    pub from_ruby: &'static str,
}

const fn row(
    ruby: &'static str,
    rust: &'static [&'static str],
    c: &'static [&'static str],
    to_ruby: &'static str,
    from_ruby: &'static str,
) -> Type {
    Type { ruby, rust, c, to_ruby, from_ruby }
}

#[rustfmt::skip]
const TYPES: &[Type] = &[
    row("VALUE", &["Value", "Str", "Array", "Hash", "Module", "Word", "Option<Value>"], &["VALUE"], "$", "$"),
    row("void", &["()"], &["void"], "", "(void)$"),
    row("noreturn", &["Never"], &["__attribute__((__noreturn__)) void"], "", "(void)$"),
    row("ID", &["Id", "Option<Id>"], &["ID"], "ID2SYM($)", "SYM2ID($)"),
    row("bool", &["bool"], &["int"], "($ ? Qtrue : Qfalse)", "RTEST($)"),
    row("int", &["i32"], &["int"], "INT2NUM($)", "NUM2INT($)"),
    row("uint", &["u32"], &["unsigned int"], "UINT2NUM($)", "NUM2UINT($)"),
    row("long", &["i64"], &["long"], "LONG2NUM($)", "NUM2LONG($)"),
    row("ulong", &["u64", "usize"], &["unsigned long"], "ULONG2NUM($)", "NUM2ULONG($)"),
    row("double", &["f64"], &["double"], "DBL2NUM($)", "NUM2DBL($)"),
    row("text", &["Text"], &["const char *"], "text_or_nil($)", "rb_tancho_lasting_text($)"),
    row("bytes", &["Bytes"], &["const char *", "long"], "rb_str_new($, $$)", ""),
    row("span", &["Span"], &["const char *", "const char *"], "rb_str_new($, $$ - $)", ""),
    row("argv", &["Argv"], &["int", "const VALUE *"], "rb_ary_new_from_values($, $$)", ""),
    row("encoding", &["Encoding", "Option<Encoding>"], &["rb_encoding *"], "rb_enc_from_encoding($)", "encoding_or_null($)"),
    row("", &["Callback"], &["rb_callback"], "", ""),
    row("", &["Allocate"], &["rb_alloc_func_t"], "", ""),
    row("", &["Inspector"], &["const rb_debug_inspector_t *"], "", ""),
    row("", &["Address"], &["void *"], "", ""),
    row("", &["Cursor"], &["char *"], "", ""),
    row("", &["Items"], &["const VALUE *"], "", ""),
    row("", &["Out<Value>"], &["VALUE *"], "", ""),
    row("", &["Out<i32>"], &["int *"], "", ""),
    row("", &["Out<i64>"], &["long *"], "", ""),
    row("", &["Option<&'static DataType>"], &["const rb_data_type_t *"], "", ""),
];

pub fn of_rust(name: &str) -> &'static Type {
    TYPES.iter().find(|row| row.rust.contains(&name)).unwrap_or_else(|| panic!("no C type for Rust's {name}"))
}

pub fn of_ruby(name: &str) -> &'static Type {
    TYPES.iter().find(|row| row.ruby == name).unwrap_or_else(|| panic!("no C type for the annotation {name}"))
}
