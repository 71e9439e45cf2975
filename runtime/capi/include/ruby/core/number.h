/* Between numbers and C's types. */

#define RUBY_INTEGER_UNIFICATION 1
#define RUBY_FIXNUM_MAX (LONG_MAX / 2)
#define RUBY_FIXNUM_MIN (LONG_MIN / 2)
#define FIXNUM_MAX RUBY_FIXNUM_MAX
#define FIXNUM_MIN RUBY_FIXNUM_MIN
#define RB_POSFIXABLE(number) ((number) < RUBY_FIXNUM_MAX + 1)
#define RB_NEGFIXABLE(number) ((number) >= RUBY_FIXNUM_MIN)
#define RB_FIXABLE(number) (RB_POSFIXABLE(number) && RB_NEGFIXABLE(number))
#define RB_INT2FIX(number) (((VALUE)(long)(number) << 1) | RUBY_FIXNUM_FLAG)
#define RB_FIX2LONG(value) ((long)(value) >> 1)
#define RB_FIX2ULONG(value) ((unsigned long)RB_FIX2LONG(value))
#define RB_CHR2FIX(byte) RB_INT2FIX((unsigned char)(byte))
#define RB_NUM2LL(value) ((long long)rb_num2long_inline(value))
#define RB_NUM2ULL(value) ((unsigned long long)rb_num2ulong_inline(value))
#define RB_NUM2SHORT(value) ((short)rb_num2short(value))
#define RB_NUM2USHORT(value) ((unsigned short)rb_num2ushort(value))
#define RB_ST2FIX(hash) RB_INT2FIX(hash)
#define RSHIFT(number, bits) ((number) >> (int)(bits))
#define POSFIXABLE RB_POSFIXABLE
#define NEGFIXABLE RB_NEGFIXABLE
#define FIXABLE RB_FIXABLE
#define INT2FIX RB_INT2FIX
#define FIX2LONG RB_FIX2LONG
#define FIX2ULONG RB_FIX2ULONG
#define CHR2FIX RB_CHR2FIX
#define NUM2LL RB_NUM2LL
#define NUM2ULL RB_NUM2ULL
#define NUM2SHORT RB_NUM2SHORT
#define NUM2USHORT RB_NUM2USHORT
#define ST2FIX RB_ST2FIX

static inline VALUE rb_long2num_inline(long number) {
    return RB_FIXABLE(number) ? INT2FIX(number) : rb_int2inum(number);
}
static inline VALUE rb_int2num_inline(int number) { return INT2FIX(number); }
static inline VALUE rb_uint2num_inline(unsigned int number) { return INT2FIX(number); }
static inline long rb_num2long_inline(VALUE value) { return FIXNUM_P(value) ? FIX2LONG(value) : rb_num2long(value); }

static inline VALUE rb_ulong2num_inline(unsigned long number) {
    return number <= (unsigned long)FIXNUM_MAX ? INT2FIX(number) : rb_uint2inum(number);
}

static inline unsigned long rb_num2ulong_inline(VALUE value) {
    return FIXNUM_P(value) ? FIX2ULONG(value) : rb_num2ulong(value);
}

static inline int rb_num2int_inline(VALUE value) {
    return (int)(FIXNUM_P(value) && FIX2LONG(value) == (int)FIX2LONG(value) ? FIX2LONG(value) : rb_num2int(value));
}

static inline unsigned int rb_num2uint_inline(VALUE value) {
    return (unsigned int)(FIXNUM_P(value) && FIX2ULONG(value) <= UINT_MAX ? FIX2ULONG(value) : rb_num2uint(value));
}

static inline int rb_long2int(long number) {
    if (number != (int)number) rb_out_of_int(number);
    return (int)number;
}

#define LONG2FIX RB_INT2FIX
#define RB_LONG2FIX RB_INT2FIX
#define LONG2NUM rb_long2num_inline
#define RB_LONG2NUM rb_long2num_inline
#define ULONG2NUM rb_ulong2num_inline
#define RB_ULONG2NUM rb_ulong2num_inline
#define INT2NUM rb_int2num_inline
#define RB_INT2NUM rb_int2num_inline
#define UINT2NUM rb_uint2num_inline
#define RB_UINT2NUM rb_uint2num_inline
#define LL2NUM rb_long2num_inline
#define RB_LL2NUM rb_long2num_inline
#define ULL2NUM rb_ulong2num_inline
#define RB_ULL2NUM rb_ulong2num_inline
#define NUM2LONG rb_num2long_inline
#define RB_NUM2LONG rb_num2long_inline
#define NUM2ULONG rb_num2ulong_inline
#define RB_NUM2ULONG rb_num2ulong_inline
#define NUM2INT rb_num2int_inline
#define RB_NUM2INT rb_num2int_inline
#define FIX2INT rb_num2int_inline
#define RB_FIX2INT rb_num2int_inline
#define NUM2UINT rb_num2uint_inline
#define RB_NUM2UINT rb_num2uint_inline
#define FIX2UINT rb_num2uint_inline
#define RB_FIX2UINT rb_num2uint_inline
#define rb_num2ll_inline RB_NUM2LL
#define rb_num2ull_inline RB_NUM2ULL
#define rb_num2short_inline RB_NUM2SHORT
#define rb_num2char_inline RB_NUM2CHR
#define FIX2SHORT RB_NUM2SHORT
#define RB_FIX2SHORT RB_NUM2SHORT
#define NUM2CHR (char)rb_tancho_num2char
#define RB_NUM2CHR (char)rb_tancho_num2char
#define SIZET2NUM ULONG2NUM
#define SSIZET2NUM LONG2NUM
#define OFFT2NUM LONG2NUM
#define TIMET2NUM LONG2NUM
#define PIDT2NUM INT2NUM
#define UIDT2NUM UINT2NUM
#define GIDT2NUM UINT2NUM
#define MODET2NUM UINT2NUM
#define NUM2SIZET NUM2ULONG
#define NUM2SSIZET NUM2LONG
#define NUM2OFFT NUM2LONG
#define NUM2TIMET NUM2LONG
#define NUM2PIDT NUM2INT
#define NUM2UIDT NUM2UINT
#define NUM2GIDT NUM2UINT
#define NUM2MODET NUM2UINT
#define NUM2DBL rb_num2dbl
#define DBL2NUM rb_float_new
#define RFLOAT_VALUE rb_num2dbl
#define rb_float_value rb_num2dbl
#define rb_float_new_in_heap rb_float_new
#define rb_big2dbl rb_num2dbl
#define rb_ll2inum rb_int2inum
#define rb_ull2inum rb_uint2inum
#define rb_int2big rb_int2inum
#define rb_uint2big rb_uint2inum
#define rb_int_new rb_int2inum
#define rb_uint_new rb_uint2inum
#define rb_num2ll rb_num2long
#define rb_num2ull rb_num2ulong
#define rb_big2long rb_num2long
#define rb_big2ll rb_num2long
#define rb_big2ulong rb_num2ulong
#define rb_big2ull rb_num2ulong
#define rb_fix2int rb_num2int
#define rb_fix2uint rb_num2uint
#define rb_fix2str rb_big2str
#define rb_rational_raw rb_rational_new
#define rb_complex_raw rb_complex_new

#define RBIGNUM_POSITIVE_P(value) (rb_big_cmp(value, INT2FIX(0)) != INT2FIX(-1))
#define RBIGNUM_NEGATIVE_P(value) (!RBIGNUM_POSITIVE_P(value))
#define RBIGNUM_SIGN RBIGNUM_POSITIVE_P
#define rb_Rational1(first) rb_Rational(first, INT2FIX(1))
#define rb_Rational2 rb_Rational
#define rb_rational_new1(first) rb_rational_new(first, INT2FIX(1))
#define rb_rational_new2 rb_rational_new
#define rb_rational_raw1(first) rb_rational_raw(first, INT2FIX(1))
#define rb_rational_raw2 rb_rational_raw
#define rb_Complex1(first) rb_Complex(first, INT2FIX(0))
#define rb_Complex2 rb_Complex
#define rb_complex_new1(first) rb_complex_new(first, INT2FIX(0))
#define rb_complex_new2 rb_complex_new
#define rb_complex_raw1(first) rb_complex_raw(first, INT2FIX(0))
#define rb_complex_raw2 rb_complex_raw

#define INTEGER_PACK_MSWORD_FIRST 0x01
#define INTEGER_PACK_LSWORD_FIRST 0x02
#define INTEGER_PACK_MSBYTE_FIRST 0x10
#define INTEGER_PACK_LSBYTE_FIRST 0x20
#define INTEGER_PACK_NATIVE_BYTE_ORDER 0x40
#define INTEGER_PACK_2COMP 0x80
#define INTEGER_PACK_FORCE_BIGNUM 0x100
#define INTEGER_PACK_NEGATIVE 0x200
#define INTEGER_PACK_LITTLE_ENDIAN (INTEGER_PACK_LSWORD_FIRST | INTEGER_PACK_LSBYTE_FIRST)
#define INTEGER_PACK_BIG_ENDIAN (INTEGER_PACK_MSWORD_FIRST | INTEGER_PACK_MSBYTE_FIRST)
#define INTEGER_PACK_NATIVE INTEGER_PACK_NATIVE_BYTE_ORDER
