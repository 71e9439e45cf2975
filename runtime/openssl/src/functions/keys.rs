//! Public and private keys, and elliptic curves.

use super::vocabulary::*;
use tancho_vm::{Array, Str, Value, ruby};

functions! {
    "OpenSSL::PKey::PKeyError" {
        OSSL_DECODER_from_bio(Input, Text, Opt<Text>, Opt<Text>, Int, OnPassword) -> New<EVP_PKEY> = self::decode;
        EVP_PKEY_new_raw_private_key_ex(Null, Text, Null, Bytes, Size) -> New<EVP_PKEY>;
        EVP_PKEY_new_raw_public_key_ex(Null, Text, Null, Bytes, Size) -> New<EVP_PKEY>;
        EVP_PKEY_get_raw_private_key(EVP_PKEY, Opt<Room>, Written<c_long>) -> Status;
        EVP_PKEY_get_raw_public_key(EVP_PKEY, Opt<Room>, Written<c_long>) -> Status;
        EVP_PKEY_dup(EVP_PKEY) -> New<EVP_PKEY>;
        EVP_PKEY_eq(EVP_PKEY, EVP_PKEY) -> Verdict;
        EVP_PKEY_get_id(EVP_PKEY) -> Int;
        EVP_PKEY_get_base_id(EVP_PKEY) -> Int;
        EVP_PKEY_get0_type_name(EVP_PKEY) -> Text;
        EVP_PKEY_get0_provider(EVP_PKEY) -> Lent<OSSL_PROVIDER>;
        EVP_PKEY_get_bn_param(EVP_PKEY, Text, Out<New<BIGNUM>>) -> Status;
        EVP_PKEY_missing_parameters(EVP_PKEY) -> bool;
        EVP_PKEY_get1_DH(EVP_PKEY) -> New<DH>;
        EVP_PKEY_get1_EC_KEY(EVP_PKEY) -> New<EC_KEY>;
        EC_KEY_get0_group(EC_KEY) -> Dup<EC_GROUP>;
        EC_KEY_get0_private_key(EC_KEY) -> Dup<BIGNUM>;
        EC_KEY_get0_public_key(EC_KEY) -> Lent<EC_POINT>;

        EVP_PKEY_print_private(Output, EVP_PKEY, Fixed<0>, Null) -> Status;
        EVP_PKEY_print_public(Output, EVP_PKEY, Fixed<0>, Null) -> Status;
        EVP_PKEY_print_params(Output, EVP_PKEY, Fixed<0>, Null) -> Status;
        i2d_PUBKEY_bio(Output, EVP_PKEY) -> Status;
        i2d_PrivateKey_bio(Output, EVP_PKEY) -> Status;
        i2d_KeyParams_bio(Output, EVP_PKEY) -> Status;
        i2d_PKCS8PrivateKey_bio(Output, EVP_PKEY, Opt<EVP_CIPHER>, Null, Fixed<0>, OnPassword, Null) -> Status;
        PEM_write_bio_PUBKEY(Output, EVP_PKEY) -> Status;
        PEM_write_bio_Parameters(Output, EVP_PKEY) -> Status;
        PEM_write_bio_PKCS8PrivateKey(Output, EVP_PKEY, Opt<EVP_CIPHER>, Null, Fixed<0>, OnPassword, Null) -> Status;
        PEM_write_bio_PrivateKey_traditional(Output, EVP_PKEY, Opt<EVP_CIPHER>, Null, Fixed<0>, OnPassword, Null) -> Status;

        EVP_PKEY_CTX_new(EVP_PKEY, Null) -> New<EVP_PKEY_CTX>;
        EVP_PKEY_CTX_new_from_name(Null, Text, Null) -> New<EVP_PKEY_CTX>;
        EVP_PKEY_CTX_ctrl_str(EVP_PKEY_CTX, Text, Text) -> Status;
        EVP_PKEY_CTX_set_cb(EVP_PKEY_CTX, OnProgress) -> ();
        EVP_PKEY_CTX_set_signature_md(EVP_PKEY_CTX, EVP_MD) -> Status;
        EVP_PKEY_keygen_init(EVP_PKEY_CTX) -> Status;
        EVP_PKEY_keygen(EVP_PKEY_CTX, Out<New<EVP_PKEY>>) -> Status;
        EVP_PKEY_paramgen_init(EVP_PKEY_CTX) -> Status;
        EVP_PKEY_paramgen(EVP_PKEY_CTX, Out<New<EVP_PKEY>>) -> Status;
        EVP_PKEY_check(EVP_PKEY_CTX) -> Status;
        EVP_PKEY_public_check(EVP_PKEY_CTX) -> Status;
        EVP_PKEY_param_check(EVP_PKEY_CTX) -> Status;
        EVP_PKEY_sign_init(EVP_PKEY_CTX) -> Status;
        EVP_PKEY_sign(EVP_PKEY_CTX, Opt<Room>, Written<c_long>, Bytes, Size) -> Status;
        EVP_PKEY_verify_init(EVP_PKEY_CTX) -> Status;
        EVP_PKEY_verify(EVP_PKEY_CTX, Bytes, Size, Bytes, Size) -> Verdict;
        EVP_PKEY_verify_recover_init(EVP_PKEY_CTX) -> Status;
        EVP_PKEY_verify_recover(EVP_PKEY_CTX, Opt<Room>, Written<c_long>, Bytes, Size) -> Status;
        EVP_PKEY_encrypt_init(EVP_PKEY_CTX) -> Status;
        EVP_PKEY_encrypt(EVP_PKEY_CTX, Opt<Room>, Written<c_long>, Bytes, Size) -> Status;
        EVP_PKEY_decrypt_init(EVP_PKEY_CTX) -> Status;
        EVP_PKEY_decrypt(EVP_PKEY_CTX, Opt<Room>, Written<c_long>, Bytes, Size) -> Status;
        EVP_PKEY_derive_init(EVP_PKEY_CTX) -> Status;
        EVP_PKEY_derive_set_peer(EVP_PKEY_CTX, EVP_PKEY) -> Status;
        EVP_PKEY_derive(EVP_PKEY_CTX, Opt<Room>, Written<c_long>) -> Status;
        EVP_MD_CTX_new() -> New<EVP_MD_CTX>;
        EVP_DigestSignInit(EVP_MD_CTX, Out<Lent<EVP_PKEY_CTX>>, Opt<Kept<EVP_MD>>, Null, EVP_PKEY) -> Status;
        EVP_DigestSign(EVP_MD_CTX, Opt<Room>, Written<c_long>, Bytes, Size) -> Status;
        EVP_DigestVerifyInit(EVP_MD_CTX, Out<Lent<EVP_PKEY_CTX>>, Opt<Kept<EVP_MD>>, Null, EVP_PKEY) -> Status;
        EVP_DigestVerify(EVP_MD_CTX, Bytes, Size, Bytes, Size) -> Verdict;
    }
    "OpenSSL::PKey::EC::Group::Error" {
        EC_GROUP_new_by_curve_name(Int) -> New<EC_GROUP>;
        EC_GROUP_new_curve_GFp(BIGNUM, BIGNUM, BIGNUM, Null) -> New<EC_GROUP>;
        EC_GROUP_new_curve_GF2m(BIGNUM, BIGNUM, BIGNUM, Null) -> New<EC_GROUP>;
        EC_GROUP_dup(EC_GROUP) -> New<EC_GROUP>;
        EC_GROUP_cmp(EC_GROUP, EC_GROUP, Null) -> Verdict;
        EC_GROUP_get0_generator(EC_GROUP) -> Lent<EC_POINT>;
        EC_GROUP_set_generator(EC_GROUP, EC_POINT, BIGNUM, BIGNUM) -> Status;
        EC_GROUP_get_order(EC_GROUP, BIGNUM, Null) -> Status;
        EC_GROUP_get_cofactor(EC_GROUP, BIGNUM, Null) -> Status;
        EC_GROUP_get_curve_name(EC_GROUP) -> Int;
        EC_GROUP_get_degree(EC_GROUP) -> Int;
        EC_GROUP_get_asn1_flag(EC_GROUP) -> Int;
        EC_GROUP_set_asn1_flag(EC_GROUP, Int) -> ();
        EC_GROUP_get_point_conversion_form(EC_GROUP) -> Int;
        EC_GROUP_set_point_conversion_form(EC_GROUP, Int) -> ();
        EC_GROUP_get_seed(EC_GROUP, Room, Written<c_long>) -> () = self::copy_seed;
        EC_GROUP_get_seed_len(EC_GROUP) -> Long;
        EC_GROUP_set_seed(EC_GROUP, Bytes, Size) -> LongStatus;
        d2i_ECPKParameters(Null, Der, Size) -> New<EC_GROUP>;
        i2d_ECPKParameters(EC_GROUP, Encoded) -> EncodedLength;
        PEM_read_bio_ECPKParameters(Input, Null, OnPassword, Null) -> New<EC_GROUP>;
        PEM_write_bio_ECPKParameters(Output, EC_GROUP) -> Status;
        ECPKParameters_print(Output, EC_GROUP, Fixed<0>) -> Status;
    }
    "OpenSSL::PKey::EC::Point::Error" {
        EC_POINT_new(EC_GROUP) -> New<EC_POINT>;
        EC_POINT_dup(EC_POINT, EC_GROUP) -> New<EC_POINT>;
        EC_POINT_oct2point(EC_GROUP, EC_POINT, Bytes, Size, Null) -> Status;
        EC_POINT_point2oct(EC_GROUP, EC_POINT, Int, Opt<Room>, Size, Null) -> Long;
        EC_POINT_cmp(EC_GROUP, EC_POINT, EC_POINT, Null) -> Verdict;
        EC_POINT_is_at_infinity(EC_GROUP, EC_POINT) -> Verdict;
        EC_POINT_is_on_curve(EC_GROUP, EC_POINT, Null) -> Verdict;
        EC_POINT_set_to_infinity(EC_GROUP, EC_POINT) -> Status;
        EC_POINT_invert(EC_GROUP, EC_POINT, Null) -> Status;
        EC_POINT_add(EC_GROUP, EC_POINT, EC_POINT, EC_POINT, Null) -> Status;
        EC_POINT_mul(EC_GROUP, EC_POINT, Opt<BIGNUM>, EC_POINT, BIGNUM, Null) -> Status;
    }
}

#[repr(C)]
#[derive(Clone, Default)]
struct Curve {
    nid: c_int,
    comment: *const std::ffi::c_char,
}

unsafe extern "C" {
    fn OSSL_DECODER_CTX_new_for_pkey(
        key: *mut Pointer,
        format: Pointer,
        structure: Pointer,
        algorithm: Pointer,
        selection: c_int,
        library: Pointer,
        properties: Pointer,
    ) -> Pointer;
    fn OSSL_DECODER_CTX_set_pem_password_cb(decoder: Pointer, callback: Pointer, data: Pointer) -> c_int;
    fn OSSL_DECODER_from_bio(decoder: Pointer, source: Pointer) -> c_int;
    fn OSSL_DECODER_CTX_free(decoder: Pointer);
    fn BIO_ctrl_pending(source: Pointer) -> c_long;
    fn EC_GROUP_get0_seed(group: Pointer) -> Pointer;
    fn EC_GROUP_get_seed_len(group: Pointer) -> c_long;
    fn EC_get_builtin_curves(curves: *mut Curve, room: usize) -> usize;
}

/// The first key of the selected sort, passing over PEM blocks of other sorts.
unsafe fn decode(
    source: Pointer,
    format: Pointer,
    structure: Pointer,
    algorithm: Pointer,
    selection: c_int,
    password: Pointer,
) -> Pointer {
    let mut key = null_mut();
    // SAFETY: the row passes a BIO, C strings and the callback. The decoder points to `key` until it is freed.
    unsafe {
        let decoder = OSSL_DECODER_CTX_new_for_pkey(
            &raw mut key,
            format,
            structure,
            algorithm,
            selection,
            null_mut(),
            null_mut(),
        );
        if decoder.is_null() {
            return key;
        }
        OSSL_DECODER_CTX_set_pem_password_cb(decoder, password, null_mut());
        let mut left = BIO_ctrl_pending(source);
        while OSSL_DECODER_from_bio(decoder, source) != 1 && (1..left).contains(&BIO_ctrl_pending(source)) {
            left = BIO_ctrl_pending(source);
        }
        OSSL_DECODER_CTX_free(decoder);
    }
    key
}

unsafe fn copy_seed(group: Pointer, room: Pointer, size: Pointer) {
    // SAFETY: the row passes a live group, and room of that size.
    unsafe {
        let size = &mut *size.cast::<c_long>();
        *size = EC_GROUP_get_seed_len(group).min(*size);
        if *size > 0 {
            room.cast::<u8>().copy_from(EC_GROUP_get0_seed(group).cast(), *size as usize);
        }
    }
}

/// Pairs of a curve's number and its description.
#[ruby("Primitive::Crypto.curves", library = "openssl")]
fn curves(_: Value) -> Array {
    // SAFETY: the call fills as many entries as it is given, with static C strings.
    unsafe {
        let mut curves = vec![Curve::default(); EC_get_builtin_curves(null_mut(), 0)];
        EC_get_builtin_curves(curves.as_mut_ptr(), curves.len());
        let comment = |curve: &Curve| tancho_system::syscall::from_c_string(curve.comment).map(Str::value);
        curves.iter().map(|curve| Array::pair(i64::from(curve.nid), comment(curve))).collect()
    }
}
