//! X.509: certificates, their parts, requests, revocation lists and verification.

use super::vocabulary::*;

functions! {
    "OpenSSL::X509::NameError" {
        X509_NAME_new() -> New<X509_NAME>;
        X509_NAME_dup(X509_NAME) -> New<X509_NAME>;
        d2i_X509_NAME(Null, Der, Size) -> New<X509_NAME>;
        i2d_X509_NAME(X509_NAME, Encoded) -> EncodedLength;
        X509_NAME_add_entry_by_txt(X509_NAME, Text, Int, Bytes, Len, Int, Int) -> Status;
        X509_NAME_entry_count(X509_NAME) -> Int;
        X509_NAME_get_entry(X509_NAME, Int) -> Dup<X509_NAME_ENTRY>;
        X509_NAME_ENTRY_get_object(X509_NAME_ENTRY) -> Dup<ASN1_OBJECT>;
        X509_NAME_ENTRY_get_data(X509_NAME_ENTRY) -> Dup<ASN1_STRING>;
        X509_NAME_oneline(X509_NAME, Null, Fixed<0>) -> NewText;
        X509_NAME_print_ex(Output, X509_NAME, Fixed<0>, Long) -> Verdict;
        X509_NAME_cmp(X509_NAME, X509_NAME) -> Int;
        X509_NAME_hash_ex(X509_NAME, Null, Null, Null) -> Long;
        X509_NAME_hash_old(X509_NAME) -> Long;
    }
    "OpenSSL::X509::ExtensionError" {
        X509_EXTENSION_new() -> New<X509_EXTENSION>;
        X509_EXTENSION_dup(X509_EXTENSION) -> New<X509_EXTENSION>;
        d2i_X509_EXTENSION(Null, Der, Size) -> New<X509_EXTENSION>;
        i2d_X509_EXTENSION(X509_EXTENSION, Encoded) -> EncodedLength;
        X509_EXTENSION_get_object(X509_EXTENSION) -> Dup<ASN1_OBJECT>;
        X509_EXTENSION_set_object(X509_EXTENSION, ASN1_OBJECT) -> Status;
        X509_EXTENSION_get_data(X509_EXTENSION) -> Dup<ASN1_STRING>;
        X509_EXTENSION_set_data(X509_EXTENSION, ASN1_STRING) -> Status;
        X509_EXTENSION_get_critical(X509_EXTENSION) -> bool;
        X509_EXTENSION_set_critical(X509_EXTENSION, Int) -> Status;
        X509V3_EXT_print(Output, X509_EXTENSION, FixedLong<0>, Fixed<0>) -> Status;
        X509V3_EXT_nconf(Opt<CONF>, Opt<X509>, Opt<X509>, Opt<X509_REQ>, Opt<X509_CRL>, Text, Text)
            -> New<X509_EXTENSION> = self::make_extension;
    }
    "OpenSSL::X509::AttributeError" {
        d2i_X509_ATTRIBUTE(Null, Der, Size) -> New<X509_ATTRIBUTE>;
        i2d_X509_ATTRIBUTE(X509_ATTRIBUTE, Encoded) -> EncodedLength;
    }
    "OpenSSL::X509::CertificateError" {
        X509_new() -> New<X509>;
        X509_dup(X509) -> New<X509>;
        d2i_X509(Null, Der, Size) -> New<X509>;
        i2d_X509(X509, Encoded) -> EncodedLength;
        i2d_re_X509_tbs(X509, Encoded) -> EncodedLength;
        PEM_read_bio_X509(BIO, Null, OnPassword, Null) -> New<X509>;
        PEM_write_bio_X509(Output, X509) -> Status;
        X509_print(Output, X509) -> Status;
        X509_cmp(X509, X509) -> Int;
        X509_get_version(X509) -> Long;
        X509_set_version(X509, Long) -> Status;
        X509_get0_serialNumber(X509) -> Dup<ASN1_STRING>;
        X509_set_serialNumber(X509, ASN1_STRING) -> Status;
        X509_get_subject_name(X509) -> Dup<X509_NAME>;
        X509_set_subject_name(X509, X509_NAME) -> Status;
        X509_get_issuer_name(X509) -> Dup<X509_NAME>;
        X509_set_issuer_name(X509, X509_NAME) -> Status;
        X509_get0_notBefore(X509) -> Dup<ASN1_STRING>;
        X509_set1_notBefore(X509, ASN1_STRING) -> Status;
        X509_get0_notAfter(X509) -> Dup<ASN1_STRING>;
        X509_set1_notAfter(X509, ASN1_STRING) -> Status;
        X509_get_pubkey(X509) -> New<EVP_PKEY>;
        X509_set_pubkey(X509, EVP_PKEY) -> Status;
        X509_get0_tbs_sigalg(X509) -> Algorithm;
        X509_get0_extensions(X509) -> Each<Dup<X509_EXTENSION>>;
        X509_add_ext(X509, X509_EXTENSION, Fixed<-1>) -> Status;
        X509_delete_ext(X509, Fixed<0>) -> New<X509_EXTENSION>;
        X509_sign(X509, EVP_PKEY, Opt<EVP_MD>) -> Status;
        X509_verify(X509, EVP_PKEY) -> Verdict;
        X509_check_private_key(X509, EVP_PKEY) -> bool;
    }
    "OpenSSL::X509::RequestError" {
        X509_REQ_new() -> New<X509_REQ>;
        X509_REQ_dup(X509_REQ) -> New<X509_REQ>;
        d2i_X509_REQ(Null, Der, Size) -> New<X509_REQ>;
        i2d_X509_REQ(X509_REQ, Encoded) -> EncodedLength;
        PEM_read_bio_X509_REQ(BIO, Null, OnPassword, Null) -> New<X509_REQ>;
        PEM_write_bio_X509_REQ(Output, X509_REQ) -> Status;
        X509_REQ_print(Output, X509_REQ) -> Status;
        X509_REQ_get_version(X509_REQ) -> Long;
        X509_REQ_set_version(X509_REQ, Long) -> Status;
        X509_REQ_get_subject_name(X509_REQ) -> Dup<X509_NAME>;
        X509_REQ_set_subject_name(X509_REQ, X509_NAME) -> Status;
        X509_REQ_get_pubkey(X509_REQ) -> New<EVP_PKEY>;
        X509_REQ_set_pubkey(X509_REQ, EVP_PKEY) -> Status;
        X509_REQ_get0_signature(X509_REQ, Null, Out<Algorithm>) -> ();
        X509_REQ_get_attr_count(X509_REQ) -> Int;
        X509_REQ_get_attr(X509_REQ, Int) -> Dup<X509_ATTRIBUTE>;
        X509_REQ_add1_attr(X509_REQ, X509_ATTRIBUTE) -> Status;
        X509_REQ_delete_attr(X509_REQ, Fixed<0>) -> New<X509_ATTRIBUTE>;
        X509_REQ_sign(X509_REQ, EVP_PKEY, Opt<EVP_MD>) -> Status;
        X509_REQ_verify(X509_REQ, EVP_PKEY) -> Verdict;
    }
    "OpenSSL::X509::CRLError" {
        X509_CRL_new() -> New<X509_CRL>;
        X509_CRL_dup(X509_CRL) -> New<X509_CRL>;
        d2i_X509_CRL(Null, Der, Size) -> New<X509_CRL>;
        i2d_X509_CRL(X509_CRL, Encoded) -> EncodedLength;
        PEM_read_bio_X509_CRL(BIO, Null, OnPassword, Null) -> New<X509_CRL>;
        PEM_write_bio_X509_CRL(Output, X509_CRL) -> Status;
        X509_CRL_print(Output, X509_CRL) -> Status;
        X509_CRL_get_version(X509_CRL) -> Long;
        X509_CRL_set_version(X509_CRL, Long) -> Status;
        X509_CRL_get_issuer(X509_CRL) -> Dup<X509_NAME>;
        X509_CRL_set_issuer_name(X509_CRL, X509_NAME) -> Status;
        X509_CRL_get0_lastUpdate(X509_CRL) -> Dup<ASN1_STRING>;
        X509_CRL_set1_lastUpdate(X509_CRL, ASN1_STRING) -> Status;
        X509_CRL_get0_nextUpdate(X509_CRL) -> Dup<ASN1_STRING>;
        X509_CRL_set1_nextUpdate(X509_CRL, ASN1_STRING) -> Status;
        X509_CRL_get0_signature(X509_CRL, Null, Out<Algorithm>) -> ();
        X509_CRL_get_REVOKED(X509_CRL) -> Each<Dup<X509_REVOKED>>;
        X509_CRL_add0_revoked(X509_CRL, Gift<X509_REVOKED>) -> Status;
        X509_CRL_clear_revoked(X509_CRL) -> () = self::clear_revoked;
        X509_CRL_sort(X509_CRL) -> Status;
        X509_CRL_get0_extensions(X509_CRL) -> Each<Dup<X509_EXTENSION>>;
        X509_CRL_add_ext(X509_CRL, X509_EXTENSION, Fixed<-1>) -> Status;
        X509_CRL_delete_ext(X509_CRL, Fixed<0>) -> New<X509_EXTENSION>;
        X509_CRL_sign(X509_CRL, EVP_PKEY, Opt<EVP_MD>) -> Status;
        X509_CRL_verify(X509_CRL, EVP_PKEY) -> Verdict;
    }
    "OpenSSL::X509::RevokedError" {
        X509_REVOKED_new() -> New<X509_REVOKED>;
        X509_REVOKED_dup(X509_REVOKED) -> New<X509_REVOKED>;
        i2d_X509_REVOKED(X509_REVOKED, Encoded) -> EncodedLength;
        X509_REVOKED_get0_serialNumber(X509_REVOKED) -> Dup<ASN1_STRING>;
        X509_REVOKED_set_serialNumber(X509_REVOKED, ASN1_STRING) -> Status;
        X509_REVOKED_get0_revocationDate(X509_REVOKED) -> Dup<ASN1_STRING>;
        X509_REVOKED_set_revocationDate(X509_REVOKED, ASN1_STRING) -> Status;
        X509_REVOKED_get0_extensions(X509_REVOKED) -> Each<Dup<X509_EXTENSION>>;
        X509_REVOKED_add_ext(X509_REVOKED, X509_EXTENSION, Fixed<-1>) -> Status;
        X509_REVOKED_delete_ext(X509_REVOKED, Fixed<0>) -> New<X509_EXTENSION>;
    }
    "OpenSSL::X509::StoreError" {
        X509_STORE_new() -> New<X509_STORE>;
        X509_STORE_set_verify_cb(X509_STORE, OnVerify) -> ();
        X509_STORE_set_flags(X509_STORE, Long) -> Status;
        X509_STORE_set_purpose(X509_STORE, Int) -> Status;
        X509_STORE_set_trust(X509_STORE, Int) -> Status;
        X509_STORE_get0_param(X509_STORE) -> Lent<X509_VERIFY_PARAM>;
        X509_VERIFY_PARAM_set_time(X509_VERIFY_PARAM, Long) -> ();
        X509_STORE_load_file(X509_STORE, Text) -> Status;
        X509_STORE_load_path(X509_STORE, Text) -> Status;
        X509_STORE_add_cert(X509_STORE, X509) -> Status;
        X509_STORE_add_crl(X509_STORE, X509_CRL) -> Status;
        X509_STORE_CTX_new() -> New<X509_STORE_CTX>;
        X509_STORE_CTX_init(X509_STORE_CTX, Kept<X509_STORE>, Opt<Kept<X509>>, Opt<Kept<List<X509>>>) -> Status;
        X509_verify_cert(X509_STORE_CTX) -> Verdict;
        X509_verify_cert_error_string(Long) -> Text;
        X509_STORE_CTX_get0_chain(X509_STORE_CTX) -> Each<Dup<X509>>;
        X509_STORE_CTX_get_current_cert(X509_STORE_CTX) -> Dup<X509>;
        X509_STORE_CTX_get0_current_crl(X509_STORE_CTX) -> Dup<X509_CRL>;
        X509_STORE_CTX_get_error(X509_STORE_CTX) -> Int;
        X509_STORE_CTX_set_error(X509_STORE_CTX, Int) -> ();
        X509_STORE_CTX_get_error_depth(X509_STORE_CTX) -> Int;
        X509_STORE_CTX_set_flags(X509_STORE_CTX, Long) -> ();
        X509_STORE_CTX_set_purpose(X509_STORE_CTX, Int) -> Status;
        X509_STORE_CTX_set_trust(X509_STORE_CTX, Int) -> Status;
        X509_STORE_CTX_set_time(X509_STORE_CTX, FixedLong<0>, Long) -> ();
    }
}

/// The identifier in another's `X509_ALGOR`.
struct Algorithm;

impl crate::binding::Outcome for Algorithm {
    type C = Pointer;

    unsafe fn receive(algorithm: Pointer) -> crate::binding::Received {
        let mut identifier = std::ptr::null();
        // SAFETY: the caller's promise. The structure is part of its owner, and so is never null.
        unsafe {
            ffi::X509_ALGOR_get0(&mut identifier, null_mut(), null_mut(), algorithm.cast());
            Dup::<ASN1_OBJECT>::receive(identifier.cast_mut().cast())
        }
    }
}

unsafe fn make_extension(
    config: Pointer,
    issuer: Pointer,
    subject: Pointer,
    request: Pointer,
    list: Pointer,
    name: Pointer,
    value: Pointer,
) -> Pointer {
    // SAFETY: the row passes live objects or nulls, and two C strings. The context is integers and pointers.
    unsafe {
        let mut context = std::mem::zeroed();
        ffi::X509V3_set_ctx(&mut context, issuer.cast(), subject.cast(), request.cast(), list.cast(), 0);
        if !config.is_null() {
            ffi::X509V3_set_nconf(&mut context, config.cast());
        }
        ffi::X509V3_EXT_nconf(config.cast(), &mut context, name.cast(), value.cast()).cast()
    }
}

unsafe fn clear_revoked(list: Pointer) {
    // SAFETY: the row passes a live list, which owns its entries.
    unsafe { empty_stack::<X509_REVOKED>(ffi::X509_CRL_get_REVOKED(list.cast()).cast()) }
}
