//! Big numbers. A function's first parameter is usually its result.

use super::vocabulary::*;

functions! {
    "OpenSSL::BNError" {
        BN_new() -> New<BIGNUM>;
        BN_CTX_new() -> New<BN_CTX>;
        BN_dup(BIGNUM) -> New<BIGNUM>;
        BN_bin2bn(Bytes, Len, Null) -> New<BIGNUM>;
        BN_mpi2bn(Bytes, Len, Null) -> New<BIGNUM>;
        BN_dec2bn(Out<New<BIGNUM>>, Text) -> Status;
        BN_hex2bn(Out<New<BIGNUM>>, Text) -> Status;
        BN_bn2binpad(BIGNUM, Room, Len) -> Int;
        BN_bn2dec(BIGNUM) -> NewText;
        BN_bn2hex(BIGNUM) -> NewText;
        BN_num_bits(BIGNUM) -> Int;
        BN_is_zero(BIGNUM) -> bool;
        BN_is_one(BIGNUM) -> bool;
        BN_is_odd(BIGNUM) -> bool;
        BN_is_negative(BIGNUM) -> bool;
        BN_set_negative(BIGNUM, Int) -> ();
        BN_get_flags(BIGNUM, Int) -> Int;
        BN_set_constant_time(BIGNUM, Fixed<4>) -> () = BN_set_flags;
        BN_cmp(BIGNUM, BIGNUM) -> Int;
        BN_ucmp(BIGNUM, BIGNUM) -> Int;
        BN_add(BIGNUM, BIGNUM, BIGNUM) -> Status;
        BN_sub(BIGNUM, BIGNUM, BIGNUM) -> Status;
        BN_sqr(BIGNUM, BIGNUM, BN_CTX) -> Status;
        BN_mul(BIGNUM, BIGNUM, BIGNUM, BN_CTX) -> Status;
        BN_div(BIGNUM, BIGNUM, BIGNUM, BIGNUM, BN_CTX) -> Status;
        BN_exp(BIGNUM, BIGNUM, BIGNUM, BN_CTX) -> Status;
        BN_gcd(BIGNUM, BIGNUM, BIGNUM, BN_CTX) -> Status;
        BN_mod_sqr(BIGNUM, BIGNUM, BIGNUM, BN_CTX) -> Status;
        BN_mod_sqrt(BIGNUM, BIGNUM, BIGNUM, BN_CTX) -> NonNull;
        BN_mod_inverse(BIGNUM, BIGNUM, BIGNUM, BN_CTX) -> NonNull;
        BN_mod_add(BIGNUM, BIGNUM, BIGNUM, BIGNUM, BN_CTX) -> Status;
        BN_mod_sub(BIGNUM, BIGNUM, BIGNUM, BIGNUM, BN_CTX) -> Status;
        BN_mod_mul(BIGNUM, BIGNUM, BIGNUM, BIGNUM, BN_CTX) -> Status;
        BN_mod_exp(BIGNUM, BIGNUM, BIGNUM, BIGNUM, BN_CTX) -> Status;
        BN_lshift(BIGNUM, BIGNUM, Int) -> Status;
        BN_rshift(BIGNUM, BIGNUM, Int) -> Status;
        BN_set_bit(BIGNUM, Int) -> Status;
        BN_clear_bit(BIGNUM, Int) -> Status;
        BN_mask_bits(BIGNUM, Int) -> Status;
        BN_is_bit_set(BIGNUM, Int) -> bool;
        BN_rand(BIGNUM, Int, Int, Int) -> Status;
        BN_rand_range(BIGNUM, BIGNUM) -> Status;
        BN_generate_prime_ex(BIGNUM, Int, Int, Opt<BIGNUM>, Opt<BIGNUM>, Null) -> Status;
        BN_check_prime(BIGNUM, BN_CTX, Null) -> Verdict;
    }
}
