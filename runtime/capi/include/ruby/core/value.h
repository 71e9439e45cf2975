/* How values and cells are laid out. The crate's `layout.rs` holds the VM to this. */

typedef unsigned long VALUE;
/* The bits of the name's Symbol; or, for an operator of one character, that character. */
typedef unsigned long ID;
#define SIGNED_VALUE long
#define SIZEOF_VALUE 8

enum ruby_special_consts {
    RUBY_Qfalse = 0x00, RUBY_Qnil = 0x04, RUBY_Qtrue = 0x14, RUBY_Qundef = 0x24,
    RUBY_IMMEDIATE_MASK = 0x07, RUBY_FIXNUM_FLAG = 0x01, RUBY_FLONUM_MASK = 0x03, RUBY_FLONUM_FLAG = 0x02,
    RUBY_SYMBOL_FLAG = 0x0c, RUBY_SPECIAL_SHIFT = 8
};
#define Qfalse ((VALUE)RUBY_Qfalse)
#define Qnil ((VALUE)RUBY_Qnil)
#define Qtrue ((VALUE)RUBY_Qtrue)
#define Qundef ((VALUE)RUBY_Qundef)
#define FIXNUM_FLAG RUBY_FIXNUM_FLAG
#define USE_FLONUM 1

enum ruby_value_type {
    RUBY_T_NONE = 0x00, RUBY_T_OBJECT = 0x01, RUBY_T_CLASS = 0x02, RUBY_T_MODULE = 0x03, RUBY_T_FLOAT = 0x04,
    RUBY_T_STRING = 0x05, RUBY_T_REGEXP = 0x06, RUBY_T_ARRAY = 0x07, RUBY_T_HASH = 0x08, RUBY_T_STRUCT = 0x09,
    RUBY_T_BIGNUM = 0x0a, RUBY_T_FILE = 0x0b, RUBY_T_DATA = 0x0c, RUBY_T_MATCH = 0x0d, RUBY_T_COMPLEX = 0x0e,
    RUBY_T_RATIONAL = 0x0f, RUBY_T_NIL = 0x11, RUBY_T_TRUE = 0x12, RUBY_T_FALSE = 0x13, RUBY_T_SYMBOL = 0x14,
    RUBY_T_FIXNUM = 0x15, RUBY_T_UNDEF = 0x16, RUBY_T_IMEMO = 0x1a, RUBY_T_NODE = 0x1b, RUBY_T_ICLASS = 0x1c,
    RUBY_T_ZOMBIE = 0x1d, RUBY_T_MOVED = 0x1e, RUBY_T_MASK = 0x1f
};
#define T_NONE RUBY_T_NONE
#define T_OBJECT RUBY_T_OBJECT
#define T_CLASS RUBY_T_CLASS
#define T_MODULE RUBY_T_MODULE
#define T_FLOAT RUBY_T_FLOAT
#define T_STRING RUBY_T_STRING
#define T_REGEXP RUBY_T_REGEXP
#define T_ARRAY RUBY_T_ARRAY
#define T_HASH RUBY_T_HASH
#define T_STRUCT RUBY_T_STRUCT
#define T_BIGNUM RUBY_T_BIGNUM
#define T_FILE RUBY_T_FILE
#define T_DATA RUBY_T_DATA
#define T_MATCH RUBY_T_MATCH
#define T_COMPLEX RUBY_T_COMPLEX
#define T_RATIONAL RUBY_T_RATIONAL
#define T_NIL RUBY_T_NIL
#define T_TRUE RUBY_T_TRUE
#define T_FALSE RUBY_T_FALSE
#define T_SYMBOL RUBY_T_SYMBOL
#define T_FIXNUM RUBY_T_FIXNUM
#define T_UNDEF RUBY_T_UNDEF
#define T_IMEMO RUBY_T_IMEMO
#define T_NODE RUBY_T_NODE
#define T_ICLASS RUBY_T_ICLASS
#define T_ZOMBIE RUBY_T_ZOMBIE
#define T_MOVED RUBY_T_MOVED
#define T_MASK RUBY_T_MASK

enum rb_tancho_flag {
    RB_TANCHO_OLD = 1, RB_TANCHO_KIND = 0xfc,
    RB_TANCHO_STRING = 1 << 2, RB_TANCHO_ARRAY = 2 << 2, RB_TANCHO_HASH = 3 << 2, RB_TANCHO_FLOAT = 4 << 2,
    RB_TANCHO_NATIVE = 7 << 2,
    /* Of a native cell. */
    RB_TANCHO_DATA = 1 << 9, RB_TANCHO_TYPED = 1 << 10, RB_TANCHO_SHAREABLE = 1 << 11,
    /* Of a string. */
    RB_TANCHO_CODE_RANGE = 3 << 12, RB_TANCHO_EXPOSED = 1 << 14, RB_TANCHO_ENCODING_SHIFT = 16
};

/* Only a data object has the user flags. */
enum ruby_fl_type {
    RUBY_FL_FREEZE = 1 << 8, RUBY_FL_USHIFT = 12,
    RUBY_FL_USER0 = 1 << 12, RUBY_FL_USER1 = 1 << 13, RUBY_FL_USER2 = 1 << 14, RUBY_FL_USER3 = 1 << 15,
    RUBY_FL_USER4 = 1 << 16, RUBY_FL_USER5 = 1 << 17, RUBY_FL_USER6 = 1 << 18, RUBY_FL_USER7 = 1 << 19,
    RUBY_FL_USER8 = 1 << 20, RUBY_FL_USER9 = 1 << 21, RUBY_FL_USER10 = 1 << 22, RUBY_FL_USER11 = 1 << 23,
    RUBY_FL_USER12 = 1 << 24, RUBY_FL_USER13 = 1 << 25, RUBY_FL_USER14 = 1 << 26, RUBY_FL_USER15 = 1 << 27,
    RUBY_FL_USER16 = 1 << 28, RUBY_FL_USER17 = 1 << 29, RUBY_FL_USER18 = 1 << 30
};
#define FL_FREEZE ((VALUE)RUBY_FL_FREEZE)
#define RUBY_FL_SINGLETON (1UL << 31)
#define FL_SINGLETON RUBY_FL_SINGLETON
#define FL_USHIFT RUBY_FL_USHIFT
#define FL_USER0 ((VALUE)RUBY_FL_USER0)
#define FL_USER1 ((VALUE)RUBY_FL_USER1)
#define FL_USER2 ((VALUE)RUBY_FL_USER2)
#define FL_USER3 ((VALUE)RUBY_FL_USER3)
#define FL_USER4 ((VALUE)RUBY_FL_USER4)
#define FL_USER5 ((VALUE)RUBY_FL_USER5)
#define FL_USER6 ((VALUE)RUBY_FL_USER6)
#define FL_USER7 ((VALUE)RUBY_FL_USER7)
#define FL_USER8 ((VALUE)RUBY_FL_USER8)
#define FL_USER9 ((VALUE)RUBY_FL_USER9)
#define FL_USER10 ((VALUE)RUBY_FL_USER10)
#define FL_USER11 ((VALUE)RUBY_FL_USER11)
#define FL_USER12 ((VALUE)RUBY_FL_USER12)
#define FL_USER13 ((VALUE)RUBY_FL_USER13)
#define FL_USER14 ((VALUE)RUBY_FL_USER14)
#define FL_USER15 ((VALUE)RUBY_FL_USER15)
#define FL_USER16 ((VALUE)RUBY_FL_USER16)
#define FL_USER17 ((VALUE)RUBY_FL_USER17)
#define FL_USER18 ((VALUE)RUBY_FL_USER18)

struct RBasic {
    uint32_t flags, class_number;
};

/* A string or an array. */
struct rb_tancho_sequence {
    struct RBasic basic;
    void *start;
    uint32_t length, capacity;
};

typedef void (*RUBY_DATA_FUNC)(void *);
typedef struct rb_data_type_struct rb_data_type_t;

struct rb_data_type_struct {
    const char *wrap_struct_name;
    struct {
        RUBY_DATA_FUNC dmark, dfree;
        size_t (*dsize)(const void *);
        RUBY_DATA_FUNC dcompact;
        void *reserved[1];
    } function;
    const rb_data_type_t *parent;
    void *data;
    VALUE flags;
};

struct __attribute__((may_alias)) RData {
    struct RBasic basic;
    const void *reserved;
    RUBY_DATA_FUNC dmark, dfree;
    void *data;
    const rb_data_type_t *type;
};
#define RTypedData RData
