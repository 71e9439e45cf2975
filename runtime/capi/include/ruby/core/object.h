/* Types and flags of objects. */

#define RB_TEST(value) (((VALUE)(value) & ~Qnil) != 0)
#define RB_NIL_P(value) ((VALUE)(value) == Qnil)
#define RB_UNDEF_P(value) ((VALUE)(value) == Qundef)
#define RB_FIXNUM_P(value) (((VALUE)(value) & RUBY_FIXNUM_FLAG) != 0)
#define RB_FLONUM_P(value) (((VALUE)(value) & RUBY_FLONUM_MASK) == RUBY_FLONUM_FLAG)
#define RB_IMMEDIATE_P(value) (((VALUE)(value) & RUBY_IMMEDIATE_MASK) != 0)
#define RB_SYMBOL_P(value) (((VALUE)(value) & 0xff) == RUBY_SYMBOL_FLAG)
#define RB_STATIC_SYM_P RB_SYMBOL_P
#define RB_DYNAMIC_SYM_P(value) ((void)(value), false)
#define RTEST RB_TEST
#define RBASIC(object) ((struct RBasic *)(object))
#define NIL_P RB_NIL_P
#define FIXNUM_P RB_FIXNUM_P
#define FLONUM_P RB_FLONUM_P
#define IMMEDIATE_P RB_IMMEDIATE_P
#define SYMBOL_P RB_SYMBOL_P
#define STATIC_SYM_P RB_STATIC_SYM_P
#define DYNAMIC_SYM_P RB_DYNAMIC_SYM_P

static inline bool RB_SPECIAL_CONST_P(VALUE value) { return RB_IMMEDIATE_P(value) || value == Qfalse; }
static inline VALUE rb_special_const_p(VALUE value) { return RB_SPECIAL_CONST_P(value) ? Qtrue : Qfalse; }

static inline bool rb_tancho_has(VALUE value, uint32_t mask, uint32_t bits) {
    return !RB_SPECIAL_CONST_P(value) && (RBASIC(value)->flags & mask) == bits;
}

static inline bool rb_tancho_is_data(VALUE value) {
    return rb_tancho_has(value, RB_TANCHO_KIND | RB_TANCHO_DATA, RB_TANCHO_NATIVE | RB_TANCHO_DATA);
}

static inline enum ruby_value_type rb_type(VALUE value) {
    if (RB_SPECIAL_CONST_P(value)) {
        return RB_FIXNUM_P(value) ? T_FIXNUM : RB_FLONUM_P(value) ? T_FLOAT : RB_SYMBOL_P(value) ? T_SYMBOL
            : value == Qnil ? T_NIL : value == Qtrue ? T_TRUE : value == Qfalse ? T_FALSE : T_UNDEF;
    }
    switch (RBASIC(value)->flags & RB_TANCHO_KIND) {
    case RB_TANCHO_STRING: return T_STRING;
    case RB_TANCHO_ARRAY: return T_ARRAY;
    case RB_TANCHO_HASH: return T_HASH;
    case RB_TANCHO_FLOAT: return T_FLOAT;
    default: return rb_tancho_is_data(value) ? T_DATA : (enum ruby_value_type)rb_tancho_type(value);
    }
}

static inline bool RB_FLOAT_TYPE_P(VALUE value) {
    return RB_FLONUM_P(value) || rb_tancho_has(value, RB_TANCHO_KIND, RB_TANCHO_FLOAT);
}

static inline __attribute__((always_inline)) bool rb_type_p(VALUE value, int type) {
    switch (type) {
    case T_STRING: return rb_tancho_has(value, RB_TANCHO_KIND, RB_TANCHO_STRING);
    case T_ARRAY: return rb_tancho_has(value, RB_TANCHO_KIND, RB_TANCHO_ARRAY);
    case T_HASH: return rb_tancho_has(value, RB_TANCHO_KIND, RB_TANCHO_HASH);
    case T_FLOAT: return RB_FLOAT_TYPE_P(value);
    case T_FIXNUM: return RB_FIXNUM_P(value);
    case T_SYMBOL: return RB_SYMBOL_P(value);
    case T_NIL: return RB_NIL_P(value);
    default: return (int)rb_type(value) == type;
    }
}

static inline bool RB_INTEGER_TYPE_P(VALUE value) { return RB_FIXNUM_P(value) || rb_type_p(value, T_BIGNUM); }

static inline __attribute__((always_inline)) void Check_Type(VALUE value, int type) {
    if (RB_UNLIKELY(!rb_type_p(value, type) || type == T_DATA)) rb_check_type(value, type);
}

#define TYPE(value) ((int)rb_type(value))
#define RB_TYPE_P rb_type_p
#define SPECIAL_CONST_P RB_SPECIAL_CONST_P
#define rb_integer_type_p RB_INTEGER_TYPE_P
/* Extensions test for these with #ifdef, and otherwise define their own. */
#define RB_INTEGER_TYPE_P RB_INTEGER_TYPE_P
#define RB_FLOAT_TYPE_P RB_FLOAT_TYPE_P
#define RB_SPECIAL_CONST_P RB_SPECIAL_CONST_P
#define RB_OBJ_FROZEN RB_OBJ_FROZEN
#define RB_FL_TEST RB_FL_TEST
#define Check_Type Check_Type
#define rb_check_frozen rb_check_frozen
#define rb_check_arity rb_check_arity
#define rb_long2int rb_long2int
#define rb_str_new_cstr rb_str_new_cstr
#define rb_str_cat_cstr rb_str_cat_cstr
#define rb_usascii_str_new_cstr rb_usascii_str_new_cstr
#define rb_utf8_str_new rb_utf8_str_new
#define rb_utf8_str_new_cstr rb_utf8_str_new_cstr
#define rb_exc_new_cstr rb_exc_new_cstr

#define RB_NIL_OR_UNDEF_P(value) (RB_NIL_P(value) || RB_UNDEF_P(value))
#define RB_OBJ_INIT_COPY(copy, original) ((copy) != (original) && (rb_obj_init_copy(copy, original), true))
#define OBJ_INIT_COPY RB_OBJ_INIT_COPY
#define RB_NUM2SIZE NUM2SIZET
#define RB_NUM2SSIZE NUM2SSIZET
#define RB_SIZE2NUM SIZET2NUM
#define RB_SSIZE2NUM SSIZET2NUM
#define USHORT2NUM RB_INT2FIX
#define CLASS_OF rb_class_of
#define RBASIC_CLASS rb_class_of
#define RCLASS_SUPER rb_class_get_superclass
#define BUILTIN_TYPE rb_type
#define RB_BUILTIN_TYPE rb_type

static inline bool RB_OBJ_FROZEN(VALUE value) { return !rb_tancho_has(value, FL_FREEZE, 0); }

static inline VALUE rb_tancho_public_flags(VALUE value) {
    return RB_SPECIAL_CONST_P(value) ? 0 : rb_tancho_is_data(value) ? FL_FREEZE | ~(FL_USER0 - 1) : FL_FREEZE;
}

static inline VALUE RB_FL_TEST(VALUE value, VALUE flags) {
    return RB_SPECIAL_CONST_P(value) ? 0 : RBASIC(value)->flags & flags & (rb_tancho_public_flags(value) | FL_SINGLETON);
}

static inline void rb_tancho_replace_flags(VALUE value, VALUE flags, VALUE bits) {
    if (RB_SPECIAL_CONST_P(value)) return;
    if (flags & ~rb_tancho_public_flags(value)) rb_raise(rb_eNotImpError, "only data objects have user flags");
    RBASIC(value)->flags = (uint32_t)((RBASIC(value)->flags & ~flags) | (bits & flags));
}

#define RB_FL_ABLE(value) (!RB_SPECIAL_CONST_P(value))
#define RB_FL_ANY(value, flags) (RB_FL_TEST(value, flags) != 0)
#define RB_FL_ALL(value, flags) (RB_FL_TEST(value, flags) == (VALUE)(flags))
#define RB_FL_SET(value, flags) rb_tancho_replace_flags(value, flags, ~0UL)
#define RB_FL_UNSET(value, flags) rb_tancho_replace_flags(value, flags, 0)
#define FL_ABLE RB_FL_ABLE
#define FL_TEST RB_FL_TEST
#define FL_ANY RB_FL_ANY
#define FL_ALL RB_FL_ALL
#define FL_SET RB_FL_SET
#define FL_UNSET RB_FL_UNSET
#define OBJ_FROZEN RB_OBJ_FROZEN
#define FL_TEST_RAW RB_FL_TEST
#define RB_FL_TEST_RAW RB_FL_TEST
#define FL_ANY_RAW RB_FL_ANY
#define RB_FL_ANY_RAW RB_FL_ANY
#define FL_ALL_RAW RB_FL_ALL
#define RB_FL_ALL_RAW RB_FL_ALL
#define FL_SET_RAW RB_FL_SET
#define RB_FL_SET_RAW RB_FL_SET
#define FL_UNSET_RAW RB_FL_UNSET
#define RB_FL_UNSET_RAW RB_FL_UNSET
#define OBJ_FROZEN_RAW RB_OBJ_FROZEN
#define RB_OBJ_FROZEN_RAW RB_OBJ_FROZEN
#define OBJ_FREEZE rb_obj_freeze
#define RB_OBJ_FREEZE rb_obj_freeze
#define OBJ_FREEZE_RAW rb_obj_freeze
#define RB_OBJ_FREEZE_RAW rb_obj_freeze
#define rb_obj_freeze_inline rb_obj_freeze
#define rb_check_frozen_inline rb_check_frozen
#define rb_attr_get rb_ivar_get
#define rb_memory_id rb_obj_id
#define rb_class_path_cached rb_mod_name

/* Ruby no longer has taint, but extensions still mention it. */
#define RB_OBJ_TAINT(value) ((void)(value))
#define RB_OBJ_TAINTED(value) ((void)(value), false)
#define RB_OBJ_INFECT(value, source) ((void)(value), (void)(source))
#define OBJ_TAINT RB_OBJ_TAINT
#define OBJ_TAINTED RB_OBJ_TAINTED
#define OBJ_INFECT RB_OBJ_INFECT
