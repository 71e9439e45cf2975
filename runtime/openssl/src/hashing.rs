//! Digests, key derivation and random bytes.

use crate::binding::arguments::room;
use crate::binding::kinds::EVP_MD;
use crate::binding::object::{Object, handle};
use crate::errors::blame;
use foreign_types::ForeignTypeRef;
use openssl::error::ErrorStack;
use openssl::hash::{Hasher, MessageDigest};
use openssl::md::MdRef;
use openssl::pkey_ctx::PkeyCtx;
use openssl::{memcmp, pkcs5, pkey, rand};
use tancho_system::concurrency::{Unblock, without_lock};
use tancho_system::syscall::Int;
use tancho_vm::{Gc, R, Str, Value, bail, ruby, trace_fields};

const DIGEST_ERROR: &str = "OpenSSL::Digest::DigestError";
const KDF_ERROR: &str = "OpenSSL::KDF::KDFError";

struct Digest {
    hasher: Hasher,
    algorithm: Gc<Object>,
    /// Whether it has had data since it started or finished.
    is_fed: bool,
}

trace_fields!(Digest { algorithm }, outside_bytes = |_| 512);

fn message_digest(algorithm: Gc<Object>) -> MessageDigest {
    // SAFETY: callers pass an `EVP_MD`, and keep it for as long as they use the result.
    unsafe { MessageDigest::from_ptr(algorithm.pointer.cast()) }
}

#[ruby("Primitive::Crypto.digest_new", library = "openssl")]
fn digest_new(_: Value, algorithm: Value) -> R<Gc<Digest>> {
    let algorithm = Object::of::<EVP_MD>(algorithm)?;
    let hasher = Hasher::new(message_digest(algorithm)).map_err(blame(DIGEST_ERROR, "Digest initialization failed"))?;
    Ok(handle(Digest { hasher, algorithm, is_fed: false }))
}

#[ruby("Primitive::Crypto.digest_copy", library = "openssl")]
fn digest_copy(_: Value, digest: Gc<Digest>) -> Gc<Digest> {
    handle(Digest { hasher: digest.hasher.clone(), algorithm: digest.algorithm, is_fed: digest.is_fed })
}

#[ruby("Primitive::Crypto.digest_update", library = "openssl")]
fn digest_update(_: Value, digest: Gc<Digest>, data: Str) -> R<()> {
    digest.edit().is_fed = true;
    digest.edit().hasher.update(data.bytes()).map_err(blame(DIGEST_ERROR, "EVP_DigestUpdate"))
}

#[ruby("Primitive::Crypto.digest_fed?", library = "openssl")]
fn digest_is_fed(_: Value, digest: Gc<Digest>) -> bool {
    digest.is_fed
}

/// Gives the digest, and starts afresh.
#[ruby("Primitive::Crypto.digest_finish", library = "openssl")]
fn digest_finish(_: Value, digest: Gc<Digest>) -> R<Str> {
    let bytes = digest.edit().hasher.finish().map_err(blame(DIGEST_ERROR, "EVP_DigestFinal_ex"))?;
    digest.edit().is_fed = false;
    Ok(Str::binary(&bytes))
}

/// The crate panics at a length that C cannot be told.
fn within_int<const N: usize>(texts: [Str; N]) -> R<[Vec<u8>; N]> {
    match texts.iter().find(|text| i32::try_from(text.len()).is_err()) {
        Some(text) => bail!(RANGE_ERROR, "integer {} too big to convert to 'int'", text.len()),
        None => Ok(texts.map(|text| text.bytes().to_vec())),
    }
}

/// Derivation is slow on purpose, so other threads run meanwhile.
fn derive(length: i64, call: &'static str, work: impl FnOnce(&mut [u8]) -> Result<(), ErrorStack> + Send) -> R<Str> {
    let key = room(length)?;
    let bytes = key.bytes_mut();
    if !bytes.is_empty() {
        without_lock(|| work(bytes), Unblock::Never)?.map_err(blame(KDF_ERROR, call))?;
    }
    Ok(key)
}

#[ruby("Primitive::Crypto.pbkdf2", library = "openssl")]
fn pbkdf2(_: Value, password: Str, salt: Str, iterations: Int, length: Int, algorithm: Value) -> R<Str> {
    let ([password, salt], algorithm) = (within_int([password, salt])?, Object::of::<EVP_MD>(algorithm)?);
    let (digest, iterations) = (message_digest(algorithm), iterations.0.max(0) as usize);
    let key = derive(length.0.into(), "PKCS5_PBKDF2_HMAC", |key| {
        pkcs5::pbkdf2_hmac(&password, &salt, iterations, digest, key)
    });
    tancho_vm::heap::keep_alive(algorithm);
    key
}

#[ruby("Primitive::Crypto.scrypt", library = "openssl")]
fn scrypt(_: Value, password: Str, salt: Str, cost: i64, block_size: i64, lanes: i64, length: i64) -> R<Str> {
    let ([password, salt], [n, r, p]) =
        (within_int([password, salt])?, [cost, block_size, lanes].map(|number| number as u64));
    derive(length, "EVP_PBE_scrypt", |key| pkcs5::scrypt(&password, &salt, n, r, p, u64::MAX, key))
}

#[ruby("Primitive::Crypto.hkdf", library = "openssl")]
fn hkdf(_: Value, secret: Str, salt: Str, info: Str, length: i64, algorithm: Value) -> R<Str> {
    let ([secret, salt, info], key) = (within_int([secret, salt, info])?, room(length)?);
    let algorithm = Object::of::<EVP_MD>(algorithm)?;
    let derived = PkeyCtx::new_id(pkey::Id::HKDF).and_then(|mut context| {
        context.derive_init()?;
        // SAFETY: the object is a live `EVP_MD`.
        context.set_hkdf_md(unsafe { MdRef::from_ptr(algorithm.pointer.cast()) })?;
        context.set_hkdf_salt(&salt)?;
        context.set_hkdf_key(&secret)?;
        context.add_hkdf_info(&info)?;
        context.derive(Some(key.bytes_mut()))
    });
    derived.map(|_| key).map_err(blame(KDF_ERROR, "EVP_PKEY_derive"))
}

#[ruby("Primitive::Crypto.random_bytes", library = "openssl")]
fn random_bytes(_: Value, count: Int) -> R<Str> {
    let bytes = room(count.0.into())?;
    rand::rand_bytes(bytes.bytes_mut()).map(|()| bytes).map_err(blame("OpenSSL::Random::RandomError", "RAND_bytes"))
}

#[ruby("Primitive::Crypto.same_in_constant_time?", library = "openssl")]
fn same_in_constant_time(_: Value, left: Str, right: Str) -> R<bool> {
    if left.len() != right.len() {
        bail!(ARGUMENT_ERROR, "inputs must be of equal length");
    }
    Ok(memcmp::eq(left.bytes(), right.bytes()))
}
