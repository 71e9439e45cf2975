//! Signed and sealed documents: PKCS #7 and #12, OCSP, time-stamps and Netscape's SPKI.

use super::vocabulary::*;

functions! {
    "OpenSSL::PKCS7::PKCS7Error" {
        PKCS7_new() -> New<PKCS7>;
        PKCS7_dup(PKCS7) -> New<PKCS7>;
        d2i_PKCS7(Null, Der, Size) -> New<PKCS7>;
        i2d_PKCS7(PKCS7, Encoded) -> EncodedLength;
        PEM_read_bio_PKCS7(BIO, Null, OnPassword, Null) -> New<PKCS7>;
        PEM_write_bio_PKCS7(Output, PKCS7) -> Status;
        PKCS7_print_ctx(Output, PKCS7, Fixed<0>, Null) -> Status;
        SMIME_read_PKCS7(Input, Out<NewContents>) -> New<PKCS7>;
        SMIME_write_PKCS7(Output, PKCS7, Opt<Input>, Int) -> Status;
        PKCS7_sign(X509, EVP_PKEY, Opt<List<X509>>, Input, Int) -> New<PKCS7>;
        PKCS7_encrypt(List<X509>, Input, EVP_CIPHER, Int) -> New<PKCS7>;
        PKCS7_verify(PKCS7, Opt<List<X509>>, X509_STORE, Opt<Input>, Output, Int) -> Int;
        PKCS7_decrypt(PKCS7, EVP_PKEY, Opt<X509>, Output, Int) -> Status;
        PKCS7_get_type(PKCS7) -> Int = self::content_type;
        PKCS7_set_type(PKCS7, Int) -> Status;
        PKCS7_get_detached(PKCS7, Fixed<2>, FixedLong<0>, Null) -> LongStatus = PKCS7_ctrl;
        PKCS7_set_detached(PKCS7, Fixed<1>, Long, Null) -> Long = PKCS7_ctrl;
        PKCS7_set_cipher(PKCS7, Kept<EVP_CIPHER>) -> Status;
        PKCS7_content_new(PKCS7, Int) -> Status;
        PKCS7_dataInit(PKCS7, Null) -> New<BIO>;
        PKCS7_dataFinal(PKCS7, BIO) -> Status;
        PKCS7_get_certificates(PKCS7) -> Each<Dup<X509>> = self::certificates;
        PKCS7_clear_certificates(PKCS7) -> () = self::clear_certificates;
        PKCS7_add_certificate(PKCS7, X509) -> Status;
        PKCS7_get_crls(PKCS7) -> Each<Dup<X509_CRL>> = self::revocation_lists;
        PKCS7_clear_crls(PKCS7) -> () = self::clear_revocation_lists;
        PKCS7_add_crl(PKCS7, X509_CRL) -> Status;
        PKCS7_get_signer_info(PKCS7) -> Each<Dup<PKCS7_SIGNER_INFO>>;
        PKCS7_add_signer(PKCS7, Gift<PKCS7_SIGNER_INFO>) -> Status;
        PKCS7_add_signature(PKCS7, X509, EVP_PKEY, EVP_MD) -> NonNull;
        PKCS7_cert_from_signer_info(PKCS7, PKCS7_SIGNER_INFO) -> Dup<X509>;
        PKCS7_SIGNER_INFO_new() -> New<PKCS7_SIGNER_INFO>;
        PKCS7_SIGNER_INFO_set(PKCS7_SIGNER_INFO, X509, EVP_PKEY, EVP_MD) -> Status;
        i2d_PKCS7_SIGNER_INFO(PKCS7_SIGNER_INFO, Encoded) -> EncodedLength;
        PKCS7_get_recipient_info(PKCS7) -> Each<Dup<PKCS7_RECIP_INFO>> = self::recipients;
        PKCS7_add_recipient_info(PKCS7, Gift<PKCS7_RECIP_INFO>) -> Status;
        PKCS7_add_recipient(PKCS7, X509) -> NonNull;
        PKCS7_RECIP_INFO_new() -> New<PKCS7_RECIP_INFO>;
        PKCS7_RECIP_INFO_set(PKCS7_RECIP_INFO, X509) -> Status;
        i2d_PKCS7_RECIP_INFO(PKCS7_RECIP_INFO, Encoded) -> EncodedLength;
    }
    "OpenSSL::PKCS12::PKCS12Error" {
        PKCS12_new() -> New<PKCS12>;
        d2i_PKCS12(Null, Der, Size) -> New<PKCS12>;
        i2d_PKCS12(PKCS12, Encoded) -> EncodedLength;
        PKCS12_create(Opt<Text>, Opt<Text>, EVP_PKEY, X509, Opt<List<X509>>, Int, Int, Int, Int, Int) -> New<PKCS12>;
        PKCS12_parse(PKCS12, Opt<Text>, Out<New<EVP_PKEY>>, Out<New<X509>>, Out<NewEach<New<X509>>>) -> Status;
        PKCS12_set_mac(PKCS12, Bytes, Len, Opt<Bytes>, Len, Int, Opt<EVP_MD>) -> Status;
    }
    "OpenSSL::OCSP::OCSPError" {
        OCSP_cert_to_id(Opt<EVP_MD>, X509, X509) -> New<OCSP_CERTID>;
        d2i_OCSP_CERTID(Null, Der, Size) -> New<OCSP_CERTID>;
        i2d_OCSP_CERTID(OCSP_CERTID, Encoded) -> EncodedLength;
        OCSP_id_cmp(OCSP_CERTID, OCSP_CERTID) -> Int;
        OCSP_id_issuer_cmp(OCSP_CERTID, OCSP_CERTID) -> Int;
        OCSP_id_get0_info(Out<Octets>, Out<Dup<ASN1_OBJECT>>, Out<Octets>, Out<Dup<ASN1_STRING>>, OCSP_CERTID) -> Status;
        OCSP_REQUEST_new() -> New<OCSP_REQUEST>;
        d2i_OCSP_REQUEST(Null, Der, Size) -> New<OCSP_REQUEST>;
        i2d_OCSP_REQUEST(OCSP_REQUEST, Encoded) -> EncodedLength;
        OCSP_request_add1_nonce(OCSP_REQUEST, Opt<Bytes>, Len) -> Status;
        OCSP_request_add0_id(OCSP_REQUEST, Gift<OCSP_CERTID>) -> NonNull;
        OCSP_request_onereq_count(OCSP_REQUEST) -> Int;
        OCSP_request_onereq_get0(OCSP_REQUEST, Int) -> Lent<OCSP_ONEREQ>;
        OCSP_onereq_get0_id(OCSP_ONEREQ) -> Dup<OCSP_CERTID>;
        OCSP_request_is_signed(OCSP_REQUEST) -> bool;
        OCSP_request_sign(OCSP_REQUEST, X509, EVP_PKEY, Opt<EVP_MD>, Opt<List<X509>>, Long) -> Status;
        OCSP_request_verify(OCSP_REQUEST, List<X509>, X509_STORE, Long) -> Status;
        OCSP_check_nonce(OCSP_REQUEST, OCSP_BASICRESP) -> Int;
        OCSP_RESPONSE_new() -> New<OCSP_RESPONSE>;
        d2i_OCSP_RESPONSE(Null, Der, Size) -> New<OCSP_RESPONSE>;
        i2d_OCSP_RESPONSE(OCSP_RESPONSE, Encoded) -> EncodedLength;
        OCSP_response_create(Int, Opt<OCSP_BASICRESP>) -> New<OCSP_RESPONSE>;
        OCSP_response_status(OCSP_RESPONSE) -> Int;
        OCSP_response_status_str(Long) -> Text;
        OCSP_response_get1_basic(OCSP_RESPONSE) -> New<OCSP_BASICRESP>;
        OCSP_BASICRESP_new() -> New<OCSP_BASICRESP>;
        d2i_OCSP_BASICRESP(Null, Der, Size) -> New<OCSP_BASICRESP>;
        i2d_OCSP_BASICRESP(OCSP_BASICRESP, Encoded) -> EncodedLength;
        OCSP_copy_nonce(OCSP_BASICRESP, OCSP_REQUEST) -> Int;
        OCSP_basic_add1_nonce(OCSP_BASICRESP, Opt<Bytes>, Len) -> Status;
        OCSP_basic_add1_status(OCSP_BASICRESP, OCSP_CERTID, Int, Int, Opt<ASN1_STRING>, ASN1_STRING, Opt<ASN1_STRING>)
            -> Lent<OCSP_SINGLERESP>;
        OCSP_basic_sign(OCSP_BASICRESP, X509, EVP_PKEY, Opt<EVP_MD>, Opt<List<X509>>, Long) -> Status;
        OCSP_basic_verify(OCSP_BASICRESP, List<X509>, X509_STORE, Long) -> Status;
        OCSP_resp_count(OCSP_BASICRESP) -> Int;
        OCSP_resp_find(OCSP_BASICRESP, OCSP_CERTID, Fixed<-1>) -> Int;
        OCSP_resp_get0(OCSP_BASICRESP, Int) -> Dup<OCSP_SINGLERESP>;
        d2i_OCSP_SINGLERESP(Null, Der, Size) -> New<OCSP_SINGLERESP>;
        i2d_OCSP_SINGLERESP(OCSP_SINGLERESP, Encoded) -> EncodedLength;
        OCSP_SINGLERESP_get0_id(OCSP_SINGLERESP) -> Dup<OCSP_CERTID>;
        OCSP_SINGLERESP_add_ext(OCSP_SINGLERESP, X509_EXTENSION, Fixed<-1>) -> Status;
        OCSP_SINGLERESP_get_ext_count(OCSP_SINGLERESP) -> Int;
        OCSP_SINGLERESP_get_ext(OCSP_SINGLERESP, Int) -> Dup<X509_EXTENSION>;
        OCSP_single_get0_status(
            OCSP_SINGLERESP, Out<Int>, Out<Dup<ASN1_STRING>>, Out<Dup<ASN1_STRING>>, Out<Dup<ASN1_STRING>>
        ) -> Int;
        OCSP_check_validity(ASN1_STRING, Opt<ASN1_STRING>, Long, Long) -> bool;
    }
    "OpenSSL::Timestamp::TimestampError" {
        d2i_TS_REQ(Null, Der, Size) -> New<TS_REQ>;
        i2d_TS_REQ(TS_REQ, Encoded) -> EncodedLength;
        TS_REQ_print_bio(Output, TS_REQ) -> Status;
        d2i_TS_RESP(Null, Der, Size) -> New<TS_RESP>;
        i2d_TS_RESP(TS_RESP, Encoded) -> EncodedLength;
        TS_RESP_print_bio(Output, TS_RESP) -> Status;
        TS_RESP_get_token(TS_RESP) -> Dup<PKCS7>;
        TS_RESP_get_tst_info(TS_RESP) -> Dup<TS_TST_INFO>;
        d2i_TS_TST_INFO(Null, Der, Size) -> New<TS_TST_INFO>;
        i2d_TS_TST_INFO(TS_TST_INFO, Encoded) -> EncodedLength;
        TS_TST_INFO_print_bio(Output, TS_TST_INFO) -> Status;
        TS_REQ_to_TS_VERIFY_CTX(TS_REQ, Null) -> New<TS_VERIFY_CTX>;
        TS_VERIFY_CTX_add_flags(TS_VERIFY_CTX, Int) -> Int;
        TS_VERIFY_CTX_set_store(TS_VERIFY_CTX, Gift<X509_STORE>) -> NonNull;
        TS_VERIFY_CTX_set_certs(TS_VERIFY_CTX, List<X509>) -> NonNull = self::set_untrusted;
        TS_RESP_verify_response(TS_VERIFY_CTX, TS_RESP) -> Status;
        TS_RESP_CTX_new() -> New<TS_RESP_CTX>;
        TS_RESP_CTX_set_serial_cb(TS_RESP_CTX, OnSerial, Null) -> ();
        TS_RESP_CTX_set_time_cb(TS_RESP_CTX, OnTime, Null) -> ();
        TS_RESP_CTX_set_signer_cert(TS_RESP_CTX, X509) -> Status;
        TS_RESP_CTX_set_signer_key(TS_RESP_CTX, EVP_PKEY) -> Status;
        TS_RESP_CTX_set_certs(TS_RESP_CTX, List<X509>) -> Status;
        TS_RESP_CTX_set_def_policy(TS_RESP_CTX, ASN1_OBJECT) -> Status;
        TS_RESP_CTX_add_md(TS_RESP_CTX, Kept<EVP_MD>) -> Status;
        TS_RESP_create_response(TS_RESP_CTX, Input) -> New<TS_RESP>;
    }
    "OpenSSL::Netscape::SPKIError" {
        d2i_NETSCAPE_SPKI(Null, Der, Size) -> New<NETSCAPE_SPKI>;
        i2d_NETSCAPE_SPKI(NETSCAPE_SPKI, Encoded) -> EncodedLength;
        NETSCAPE_SPKI_print(Output, NETSCAPE_SPKI) -> Status;
        NETSCAPE_SPKI_sign(NETSCAPE_SPKI, EVP_PKEY, EVP_MD) -> Status;
        NETSCAPE_SPKI_verify(NETSCAPE_SPKI, EVP_PKEY) -> Verdict;
    }
}

unsafe extern "C" {
    fn TS_VERIFY_CTX_set_certs(context: Pointer, certificates: Pointer) -> Pointer;
    fn X509_chain_up_ref(certificates: Pointer) -> Pointer;
}

unsafe fn set_untrusted(context: Pointer, certificates: Pointer) -> Pointer {
    // SAFETY: the row passes live objects. The context takes over the copy.
    unsafe { TS_VERIFY_CTX_set_certs(context, X509_chain_up_ref(certificates)) }
}

// The functions below are passed a live PKCS7, whose type says which member of its union is in use.

/// Undefined if there is no content.
unsafe fn content_type(document: Pointer) -> c_int {
    // SAFETY: as above.
    unsafe {
        let document = &*document.cast::<ffi::PKCS7>();
        if document.d.ptr.is_null() { ffi::NID_undef } else { ffi::OBJ_obj2nid(document.type_) }
    }
}

/// The stacks of certificates, revocation lists and recipients, each of which may be null.
unsafe fn stacks(document: Pointer) -> [Pointer; 3] {
    // SAFETY: as above.
    unsafe {
        let content = &(*document.cast::<ffi::PKCS7>()).d;
        match content_type(document) {
            ffi::NID_pkcs7_signed => [(*content.sign).cert.cast(), (*content.sign).crl.cast(), null_mut()],
            ffi::NID_pkcs7_enveloped => [null_mut(), null_mut(), (*content.enveloped).recipientinfo.cast()],
            ffi::NID_pkcs7_signedAndEnveloped => {
                let both = &*content.signed_and_enveloped;
                [both.cert.cast(), both.crl.cast(), both.recipientinfo.cast()]
            }
            _ => [null_mut(); 3],
        }
    }
}

unsafe fn certificates(document: Pointer) -> Pointer {
    // SAFETY: as above.
    unsafe { stacks(document)[0] }
}

unsafe fn revocation_lists(document: Pointer) -> Pointer {
    // SAFETY: as above.
    unsafe { stacks(document)[1] }
}

unsafe fn recipients(document: Pointer) -> Pointer {
    // SAFETY: as above.
    unsafe { stacks(document)[2] }
}

unsafe fn clear_certificates(document: Pointer) {
    // SAFETY: as above.
    unsafe { empty_stack::<X509>(certificates(document)) }
}

unsafe fn clear_revocation_lists(document: Pointer) {
    // SAFETY: as above.
    unsafe { empty_stack::<X509_CRL>(revocation_lists(document)) }
}
