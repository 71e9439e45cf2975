//! The binding to OpenSSL. The classes are in the prelude, in `lib/tancho/openssl`.
//!
//! Ruby's certificates, keys and contexts are edited in place, which the `openssl` crate's types do not allow. So the
//! prelude calls most of the C library directly, through the typed tables in `functions`.
// The tables spell C's types as projections, which the lint takes for other types.
#![allow(clashing_extern_declarations)]

std::cfg_select! {
    tancho_without_openssl => {}
    _ => {
        mod binding;
        mod errors;
        mod functions;
        mod hashing;
        mod installation;
        mod tls;
    }
}

/// Links the library in. OpenSSL starts only when it is required.
pub fn init() {}
