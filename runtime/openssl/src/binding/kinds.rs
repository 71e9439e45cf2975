//! The C library's types, and how each is freed and duplicated.
#![allow(non_camel_case_types, clippy::upper_case_acronyms)]

use super::Pointer;
use super::object::{Duplicable, Kind};

unsafe extern "C" {
    fn ASN1_item_dup(item: Pointer, object: Pointer) -> Pointer;
}

/// `copy` is a function that copies, `share` one that counts a reference, and `item` the ASN.1 description.
macro_rules! kinds {
    ($($name:ident($bytes:literal $(, $free:ident $(, $how:ident $function:ident)?)?);)*) => {$(
        pub struct $name;

        impl Kind for $name {
            const NAME: &str = stringify!($name);
            const BYTES: usize = $bytes;

            unsafe fn free(_pointer: Pointer) {$(
                unsafe extern "C" { fn $free(object: Pointer); }
                // SAFETY: the caller's promise.
                unsafe { $free(_pointer) }
            )?}
        }

        $($(impl Duplicable for $name {
            unsafe fn duplicate(pointer: Pointer) -> Pointer {
                // SAFETY: the caller's promise.
                unsafe { kinds!(@$how $function pointer) }
            }
        })?)?
    )*};
    (@copy $function:ident $pointer:ident) => {{
        unsafe extern "C" { fn $function(object: Pointer) -> Pointer; }
        $function($pointer)
    }};
    (@share $function:ident $pointer:ident) => {{
        unsafe extern "C" { fn $function(object: Pointer) -> std::ffi::c_int; }
        if $function($pointer) == 1 { $pointer } else { std::ptr::null_mut() }
    }};
    (@item $function:ident $pointer:ident) => {{
        unsafe extern "C" { fn $function() -> Pointer; }
        ASN1_item_dup($function(), $pointer)
    }};
}

kinds! {
    ASN1_OBJECT(64, ASN1_OBJECT_free, copy OBJ_dup);
    ASN1_STRING(64, ASN1_STRING_free, copy ASN1_STRING_dup);
    BIGNUM(256, BN_clear_free, copy BN_dup);
    BIO(1024, BIO_free_all);
    BN_CTX(1024, BN_CTX_free);
    CONF(4096, NCONF_free);
    DH(1024, DH_free, share DH_up_ref);
    EC_GROUP(2048, EC_GROUP_free, copy EC_GROUP_dup);
    EC_KEY(2048, EC_KEY_free);
    EC_POINT(256, EC_POINT_clear_free);
    EVP_CIPHER(0, EVP_CIPHER_free);
    EVP_CIPHER_CTX(1024, EVP_CIPHER_CTX_free);
    EVP_MD(0, EVP_MD_free);
    EVP_MD_CTX(1024, EVP_MD_CTX_free);
    EVP_PKEY(4096, EVP_PKEY_free, share EVP_PKEY_up_ref);
    EVP_PKEY_CTX(1024, EVP_PKEY_CTX_free);
    HMAC_CTX(1024, HMAC_CTX_free);
    NETSCAPE_SPKI(2048, NETSCAPE_SPKI_free);
    OCSP_BASICRESP(4096, OCSP_BASICRESP_free);
    OCSP_CERTID(256, OCSP_CERTID_free, copy OCSP_CERTID_dup);
    OCSP_ONEREQ(0);
    OCSP_REQUEST(2048, OCSP_REQUEST_free);
    OCSP_RESPONSE(2048, OCSP_RESPONSE_free);
    OCSP_SINGLERESP(512, OCSP_SINGLERESP_free, item OCSP_SINGLERESP_it);
    OSSL_PROVIDER(0);
    PKCS12(8192, PKCS12_free);
    PKCS7(8192, PKCS7_free, copy PKCS7_dup);
    PKCS7_RECIP_INFO(1024, PKCS7_RECIP_INFO_free, item PKCS7_RECIP_INFO_it);
    PKCS7_SIGNER_INFO(1024, PKCS7_SIGNER_INFO_free, item PKCS7_SIGNER_INFO_it);
    SSL(32768, SSL_free);
    SSL_CIPHER(0);
    SSL_CTX(16384, SSL_CTX_free);
    SSL_SESSION(4096, SSL_SESSION_free, share SSL_SESSION_up_ref);
    STACK(64, OPENSSL_sk_free);
    TS_REQ(512, TS_REQ_free);
    TS_RESP(8192, TS_RESP_free);
    TS_RESP_CTX(1024, TS_RESP_CTX_free);
    TS_TST_INFO(1024, TS_TST_INFO_free, copy TS_TST_INFO_dup);
    TS_VERIFY_CTX(512, TS_VERIFY_CTX_free);
    X509(4096, X509_free, copy X509_dup);
    X509_ATTRIBUTE(256, X509_ATTRIBUTE_free, copy X509_ATTRIBUTE_dup);
    X509_CRL(4096, X509_CRL_free, copy X509_CRL_dup);
    X509_EXTENSION(256, X509_EXTENSION_free, copy X509_EXTENSION_dup);
    X509_NAME(1024, X509_NAME_free, copy X509_NAME_dup);
    X509_NAME_ENTRY(128, X509_NAME_ENTRY_free, copy X509_NAME_ENTRY_dup);
    X509_REQ(4096, X509_REQ_free);
    X509_REVOKED(256, X509_REVOKED_free, copy X509_REVOKED_dup);
    X509_STORE(65536, X509_STORE_free, share X509_STORE_up_ref);
    X509_STORE_CTX(1024, X509_STORE_CTX_free);
    X509_VERIFY_PARAM(0);
}
