//! Digests, message authentication and symmetric ciphers.

use super::vocabulary::*;

functions! {
    "OpenSSL::Digest::DigestError" {
        EVP_get_digestbyname(Text) -> Lent<EVP_MD>;
        EVP_MD_fetch(Null, Text, Null) -> New<EVP_MD>;
        EVP_MD_get0_name(EVP_MD) -> Text;
        EVP_MD_get_size(EVP_MD) -> Int;
        EVP_MD_get_block_size(EVP_MD) -> Int;
    }
    "OpenSSL::HMACError" {
        HMAC_CTX_new() -> New<HMAC_CTX>;
        HMAC_CTX_copy(HMAC_CTX, HMAC_CTX) -> Status;
        HMAC_Init_ex(HMAC_CTX, Opt<Bytes>, Len, Opt<Kept<EVP_MD>>, Null) -> Status;
        HMAC_Update(HMAC_CTX, Bytes, Size) -> Status;
        HMAC_Final(HMAC_CTX, Room, Written<c_int>) -> Status;
    }
    "OpenSSL::Cipher::CipherError" {
        EVP_get_cipherbyname(Text) -> Lent<EVP_CIPHER>;
        EVP_CIPHER_fetch(Null, Text, Null) -> New<EVP_CIPHER>;
        EVP_CIPHER_get0_name(EVP_CIPHER) -> Text;
        EVP_CIPHER_get_flags(EVP_CIPHER) -> Long;
        EVP_CIPHER_CTX_new() -> New<EVP_CIPHER_CTX>;
        EVP_CIPHER_CTX_copy(EVP_CIPHER_CTX, EVP_CIPHER_CTX) -> Status;
        EVP_CIPHER_CTX_get_key_length(EVP_CIPHER_CTX) -> Int;
        EVP_CIPHER_CTX_get_iv_length(EVP_CIPHER_CTX) -> Int;
        EVP_CIPHER_CTX_get_block_size(EVP_CIPHER_CTX) -> Int;
        EVP_CIPHER_CTX_set_key_length(EVP_CIPHER_CTX, Int) -> Status;
        EVP_CIPHER_CTX_set_padding(EVP_CIPHER_CTX, Int) -> Status;
        EVP_CIPHER_CTX_set_iv_length(EVP_CIPHER_CTX, Fixed<0x9>, Int, Null) -> Status = EVP_CIPHER_CTX_ctrl;
        EVP_CIPHER_CTX_set_tag_length(EVP_CIPHER_CTX, Fixed<0x11>, Int, Null) -> Status = EVP_CIPHER_CTX_ctrl;
        EVP_CIPHER_CTX_set_tag(EVP_CIPHER_CTX, Bytes, Len) -> Status = self::set_tag;
        EVP_CIPHER_CTX_get_tag(EVP_CIPHER_CTX, Room, Len) -> Status = self::get_tag;
        EVP_CipherInit_ex(EVP_CIPHER_CTX, Opt<EVP_CIPHER>, Null, Opt<Bytes>, Opt<Bytes>, Int) -> Status;
        EVP_CipherUpdate(EVP_CIPHER_CTX, Opt<Room>, Written<c_int>, Bytes, Len) -> Status;
        EVP_CipherUpdate_length(EVP_CIPHER_CTX, Null, Out<Int>, Null, Int) -> Status = EVP_CipherUpdate;
        EVP_CipherFinal_ex(EVP_CIPHER_CTX, Room, Written<c_int>) -> Status;
        EVP_BytesToKey(EVP_CIPHER, EVP_MD, Opt<Bytes>, Bytes, Len, Int, Room, Room) -> Status;
    }
}

unsafe fn set_tag(context: Pointer, tag: Pointer, length: c_int) -> c_int {
    // SAFETY: the row passes a live context, and that many bytes.
    unsafe { ffi::EVP_CIPHER_CTX_ctrl(context.cast(), ffi::EVP_CTRL_GCM_SET_TAG, length, tag) }
}

unsafe fn get_tag(context: Pointer, tag: Pointer, length: c_int) -> c_int {
    // SAFETY: the row passes a live context, and room for that many bytes.
    unsafe { ffi::EVP_CIPHER_CTX_ctrl(context.cast(), ffi::EVP_CTRL_GCM_GET_TAG, length, tag) }
}
