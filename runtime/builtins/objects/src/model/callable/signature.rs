//! What a method or block takes: `arity` and `parameters`.

use super::MethodObject;
use super::keywords::Declared;
use crate::model::source_location;
use tancho_frontend::Iseq;
use tancho_vm::{Array, Body, Code, Gc, Id, Method, Proc, Scope, id};

#[derive(Clone, Copy)]
pub enum Signature {
    Ruby(Gc<Code>),
    /// Part of the core library, with this arity.
    Native(i64),
    /// Part of the core library, with parameters that programs can see.
    Declared(Declared),
    /// The writer of a Struct's member.
    MemberWriter,
}

fn ruby_arity(iseq: &Iseq, strict: bool) -> i64 {
    let params = &iseq.params;
    let needs_keywords = params.keywords.iter().any(|keyword| keyword.required);
    let least = i64::from(params.required) + i64::from(params.post);
    let has_options = params.optional > 0 || (params.takes_keywords() && !needs_keywords);
    match params.rest || (has_options && strict) {
        true => -(least + needs_keywords as i64) - 1,
        false => least + needs_keywords as i64,
    }
}

/// A block `{ |*forwarded| }` has the arity of the block that it passes the values to.
fn built_in_block_arity(block: Proc, code: Gc<Code>) -> i64 {
    let forwards = code.iseq.locals.first() == Some(&Some(id!("forwarded")));
    match block.env().filter(|_| forwards).and_then(|env| Scope::of_env(env).method_block()) {
        Some(target) => Signature::of_proc(target).arity(target.is_lambda()),
        None if block.is_lambda() => ruby_arity(&code.iseq, true).max(-1),
        None => -1,
    }
}

impl Signature {
    pub fn of_method(method: Gc<Method>) -> Signature {
        let method = method.resolved();
        let built_in = |arity| Declared::of(&method).map_or(Signature::Native(arity), Signature::Declared);
        match method.body {
            Body::Code(code) if code.is_prelude() => built_in(ruby_arity(&code.iseq, true).max(-1)),
            Body::Code(code) => Signature::Ruby(code),
            Body::Proc(block) => Signature::of_proc(block),
            Body::Builtin(builtin) => built_in(builtin.arity.into()),
            Body::Foreign(foreign) => Signature::Native(foreign.arity.max(-1).into()),
            Body::Reader(_) => Signature::Native(0),
            Body::Writer(variable) if !variable.bytes().starts_with(b"@") => Signature::MemberWriter,
            Body::Writer(_) => Signature::Native(1),
            Body::Lazy(_) | Body::Deferred(_) | Body::Inherited | Body::Undefined => Signature::Native(-1),
        }
    }

    pub fn of_proc(block: Proc) -> Signature {
        match (block.code(), MethodObject::behind(block)) {
            (Some(code), _) if code.is_prelude() => Signature::Native(built_in_block_arity(block, code)),
            (Some(code), _) => Signature::Ruby(code),
            (None, Some(object)) => Signature::of_method(object.method),
            (None, None) => Signature::Native(if block.symbol().is_some() { -2 } else { -1 }),
        }
    }

    /// `strict` is for methods and lambdas.
    pub fn arity(self, strict: bool) -> i64 {
        match self {
            Signature::Ruby(code) => ruby_arity(&code.iseq, strict),
            Signature::Native(arity) => arity,
            Signature::MemberWriter => 1,
            Signature::Declared(declared) => declared.arity(),
        }
    }

    pub fn location(self) -> Option<Array> {
        let Signature::Ruby(code) = self else { return None };
        Some(source_location(&code.iseq.source, code.iseq.first_line))
    }

    pub fn parameters(self, strict: bool) -> Array {
        let list = Array::new();
        let add = |kind: Id, name: Option<Id>| list.push(std::iter::once(kind).chain(name).collect::<Array>());
        let code = match self {
            Signature::Ruby(code) => code,
            Signature::Declared(declared) => {
                declared.parameters().for_each(|(kind, name)| add(kind, Some(name)));
                return list;
            }
            Signature::MemberWriter => {
                add(id!("req"), Some(id!("_")));
                return list;
            }
            Signature::Native(arity) => {
                (0..arity.max(-arity - 1)).for_each(|_| add(id!("req"), None));
                (arity < 0).then(|| add(id!("rest"), None));
                return list;
            }
        };
        let (params, mut names) = (&code.iseq.params, code.iseq.locals.iter().copied());
        let mut take = |kind: Id, count: u16| names.by_ref().take(count.into()).for_each(|name| add(kind, name));
        let required = if strict { id!("req") } else { id!("opt") };
        take(required, params.required);
        take(id!("opt"), params.optional);
        take(id!("rest"), params.rest.into());
        take(required, params.post);
        params.keywords.iter().for_each(|keyword| take(if keyword.required { id!("keyreq") } else { id!("key") }, 1));
        take(id!("keyrest"), params.keyword_rest.into());
        if params.refuses_keywords {
            add(id!("nokey"), None);
        } else if code.ruby2_keywords.get() {
            add(id!("keyrest"), Some(id!("**")));
        }
        take(id!("block"), params.block.into());
        list
    }
}
