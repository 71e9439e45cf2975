//! The hash functions under Digest.

use sha2::Digest;
use sha2::digest::DynDigest;
use tancho_vm::{Gc, Id, R, Str, Value, bail, class, ruby, trace_fields};

struct Hasher(Box<dyn DynDigest>);

trace_fields!(Hasher {});

#[ruby("Primitive::Digests.new", library = "digest")]
fn new(_: Value, algorithm: Id) -> R<Gc<Hasher>> {
    let state: Box<dyn DynDigest> = match &*algorithm.bytes() {
        b"md5" => Box::new(md5::Md5::new()),
        b"rmd160" => Box::new(ripemd::Ripemd160::new()),
        b"sha1" => Box::new(sha1::Sha1::new()),
        b"sha256" => Box::new(sha2::Sha256::new()),
        b"sha384" => Box::new(sha2::Sha384::new()),
        b"sha512" => Box::new(sha2::Sha512::new()),
        _ => bail!(ARGUMENT_ERROR, "unknown digest algorithm: {algorithm}"),
    };
    Ok(Gc::new(class::OBJECT, Hasher(state)))
}

#[ruby("Primitive::Digests.copy", library = "digest")]
fn copy(_: Value, hasher: Gc<Hasher>) -> Gc<Hasher> {
    Gc::new(class::OBJECT, Hasher(hasher.0.box_clone()))
}

#[ruby("Primitive::Digests.update", library = "digest")]
fn update(_: Value, hasher: Gc<Hasher>, data: Str) {
    hasher.edit().0.update(data.bytes());
}

/// Gives the digest, and starts afresh.
#[ruby("Primitive::Digests.finish", library = "digest")]
fn finish(_: Value, hasher: Gc<Hasher>) -> Str {
    Str::binary(&hasher.edit().0.finalize_reset())
}
