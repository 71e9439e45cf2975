//! Starting the library, and what it knows of this system.

use tancho_vm::{Array, Str, Value, ruby};

/// Gives the library's version, as text and as a number.
#[ruby("Primitive::Crypto.start", library = "openssl")]
fn start(_: Value) -> Array {
    openssl::init();
    Array::pair(Str::ascii(openssl::version::version()), openssl::version::number())
}

/// The file and the folder in which this system keeps the certificates that it trusts.
#[ruby("Primitive::Crypto.system_certificates", library = "openssl")]
fn system_certificates(_: Value) -> Array {
    let found = openssl_probe::probe();
    let path = |path: &std::path::PathBuf| Str::binary(path.as_os_str().as_encoded_bytes());
    Array::pair(found.cert_file.as_ref().map(path), found.cert_dir.first().map(path))
}
