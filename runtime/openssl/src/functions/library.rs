//! Providers, configuration, randomness and the basic types of ASN.1.

use super::vocabulary::*;
use crate::binding::{Outcome, Received};
use tancho_vm::{Array, Value};

functions! {
    "OpenSSL::OpenSSLError" {
        BIO_reading(Bytes, Len) -> New<BIO> = self::copy_into_bio;
        BIO_write(BIO, Bytes, Len) -> Status;
        BIO_flush(BIO, Fixed<11>, FixedLong<0>, Null) -> LongStatus = BIO_ctrl;
        EVP_default_properties_is_fips_enabled(Null) -> bool;
        EVP_default_properties_enable_fips(Null, Int) -> Status;
        OBJ_NAME_do_all_sorted(Int, OnName, Null) -> ();
    }
    "OpenSSL::Provider::ProviderError" {
        OSSL_PROVIDER_load(Null, Text) -> Lent<OSSL_PROVIDER>;
        OSSL_PROVIDER_unload(OSSL_PROVIDER) -> Status;
        OSSL_PROVIDER_do_all(Null, OnProvider, Null) -> Status;
        OSSL_PROVIDER_get0_name(OSSL_PROVIDER) -> Text;
    }
    "OpenSSL::ConfigError" {
        BIO_new_file(Text, Text) -> New<BIO>;
        NCONF_new(Null) -> New<CONF>;
        NCONF_load_bio(CONF, BIO, Out<Long>) -> bool;
        NCONF_get_string(CONF, Opt<Text>, Text) -> Text;
        NCONF_get_section(CONF, Text) -> Each<Setting>;
        NCONF_get_section_names(CONF) -> NewEach<Text>;
    }
    "OpenSSL::Random::RandomError" {
        RAND_add(Bytes, Len, Entropy) -> ();
        RAND_seed(Bytes, Len) -> ();
        RAND_status() -> bool;
        RAND_load_file(Text, FixedLong<-1>) -> Status;
        RAND_write_file(Text) -> Status;
    }
    "OpenSSL::ASN1::ASN1Error" {
        OBJ_create(Text, Text, Text) -> Status;
        OBJ_txt2obj(Text, Fixed<0>) -> New<ASN1_OBJECT>;
        OBJ_obj2txt(Opt<Room>, Len, ASN1_OBJECT, Fixed<1>) -> Int;
        OBJ_obj2nid(ASN1_OBJECT) -> Int;
        OBJ_txt2nid(Text) -> Int;
        OBJ_sn2nid(Text) -> Int;
        OBJ_ln2nid(Text) -> Int;
        OBJ_nid2sn(Int) -> Text;
        OBJ_nid2ln(Int) -> Text;
        d2i_ASN1_OBJECT(Null, Der, Size) -> New<ASN1_OBJECT>;
        i2d_ASN1_OBJECT(ASN1_OBJECT, Encoded) -> EncodedLength;
        d2i_ASN1_INTEGER(Null, Der, Size) -> New<ASN1_STRING>;
        i2d_ASN1_INTEGER(ASN1_STRING, Encoded) -> EncodedLength;
        ASN1_INTEGER_to_BN(ASN1_STRING, Null) -> New<BIGNUM>;
        BN_to_ASN1_INTEGER(BIGNUM, Null) -> New<ASN1_STRING>;
        d2i_ASN1_TIME(Null, Der, Size) -> New<ASN1_STRING>;
        ASN1_TIME_set(Null, Long) -> New<ASN1_STRING>;
        ASN1_UTCTIME_set(Null, Long) -> New<ASN1_STRING>;
        ASN1_GENERALIZEDTIME_set(Null, Long) -> New<ASN1_STRING>;
        ASN1_TIME_to_generalizedtime(ASN1_STRING, Null) -> New<ASN1_STRING>;
        ASN1_OCTET_STRING_new() -> New<ASN1_STRING>;
        ASN1_STRING_set(ASN1_STRING, Bytes, Len) -> Status;
        ASN1_STRING_type(ASN1_STRING) -> Int;
        ASN1_STRING_print(Output, ASN1_STRING) -> Status;
    }
}

/// A BIO that outlasts the call, and so has its own copy of the bytes.
unsafe fn copy_into_bio(bytes: Pointer, length: c_int) -> Pointer {
    const SET_END_OF_FILE_RESULT: c_int = 130;
    // SAFETY: the row passes that many bytes.
    unsafe {
        let source = ffi::BIO_new(ffi::BIO_s_mem());
        ffi::BIO_write(source, bytes, length);
        ffi::BIO_ctrl(source, SET_END_OF_FILE_RESULT, 0, null_mut());
        source.cast()
    }
}

struct Entropy;

impl crate::binding::Argument for Entropy {
    type C = f64;

    fn pass(call: &mut crate::binding::Call) -> tancho_vm::R<f64> {
        call.next()?.to_f64()
    }
}

/// A `CONF_VALUE`, as its name and its value.
struct Setting;

impl Outcome for Setting {
    type C = Pointer;

    unsafe fn receive(setting: Pointer) -> Received {
        // SAFETY: the structure is three C strings: the section, the name and the value.
        let text = |index| match unsafe { Text::receive(*setting.cast::<Pointer>().add(index)) } {
            Received::Value(text) => text,
            _ => Value::NIL,
        };
        Received::Value(Array::pair(text(1), text(2)).value())
    }
}
