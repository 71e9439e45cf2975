//! The core methods whose keywords show in `parameters`. Libraries read them to learn what a Ruby supports.

use tancho_vm::{Id, Method, Module, id};

/// The module, the names, and the parameters. `name?` is optional, `name:` is a keyword, and none of those is required.
const DECLARED: &[(&str, &[&str], &str)] = &[
    ("Array", &["pack"], "fmt buffer:"),
    ("Array", &["sample"], "n? random:"),
    ("Array", &["shuffle", "shuffle!"], "random:"),
    ("Dir", &["[]"], "*args base: sort:"),
    ("Dir", &["glob"], "pattern _flags? flags: base: sort:"),
    ("Dir", &["initialize"], "name encoding:"),
    ("Dir", &["open"], "name encoding: &block"),
    ("GC", &["start", "garbage_collect"], "full_mark: immediate_mark: immediate_sweep:"),
    ("Hash", &["initialize"], "ifnone? capacity: &block"),
    ("IO", &["read_nonblock"], "len buf? exception:"),
    ("IO", &["readline"], "sep? limit? chomp:"),
    ("IO", &["write_nonblock"], "buf exception:"),
    ("Kernel", &["Float"], "arg exception:"),
    ("Kernel", &["Integer"], "arg base? exception:"),
    ("Kernel", &["clone"], "freeze:"),
    ("Kernel", &["warn"], "*msgs uplevel: category:"),
    ("Marshal", &["load", "restore"], "source proc? freeze:"),
    ("ObjectSpace", &["garbage_collect", "start"], "full_mark: immediate_mark: immediate_sweep:"),
    ("String", &["unpack", "unpack1"], "fmt offset:"),
    ("Thread::Queue", &["pop", "shift", "deq"], "non_block? timeout:"),
    ("Thread::SizedQueue", &["pop", "shift", "deq"], "non_block? timeout:"),
    ("Thread::SizedQueue", &["push", "<<", "enq"], "object non_block? timeout:"),
    ("Time", &["at"], "time subsec? unit? in:"),
    ("Time", &["initialize"], "year? mon? mday? hour? min? sec? zone? in: precision:"),
    ("Time", &["now"], "in:"),
];

#[derive(Clone, Copy)]
pub struct Declared(&'static str);

impl Declared {
    /// `method` must have a built-in body.
    pub fn of(method: &Method) -> Option<Declared> {
        let name = method.original_name.bytes();
        let module = method.owner.attached().and_then(|object| object.cast::<Module>()).unwrap_or(method.owner);
        let mut of_name = DECLARED.iter().filter(|(_, names, _)| names.iter().any(|other| *other.as_bytes() == *name));
        of_name.find(|(owner, ..)| module.to_string() == *owner).map(|&(.., parameters)| Declared(parameters))
    }

    /// The kind and the name of each.
    pub fn parameters(self) -> impl Iterator<Item = (Id, Id)> {
        self.0.split(' ').map(|word| {
            let kind = match word.as_bytes() {
                [b'*', ..] => id!("rest"),
                [b'&', ..] => id!("block"),
                [.., b'?'] => id!("opt"),
                [.., b':'] => id!("key"),
                _ => id!("req"),
            };
            (kind, Id::new(word.trim_matches(['*', '&', '?', ':'])))
        })
    }

    pub fn arity(self) -> i64 {
        -1 - self.parameters().filter(|&(kind, _)| kind == id!("req")).count() as i64
    }
}
