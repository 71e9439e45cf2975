/* Objects that wrap a C structure. */

#define RUBY_DEFAULT_FREE ((RUBY_DATA_FUNC)-1)
#define RUBY_NEVER_FREE ((RUBY_DATA_FUNC)0)
#define RUBY_TYPED_DEFAULT_FREE RUBY_DEFAULT_FREE
#define RUBY_TYPED_NEVER_FREE RUBY_NEVER_FREE

#define RUBY_TYPED_FREE_IMMEDIATELY 1
/* Accepted, but the structure is always allocated apart. */
#define RUBY_TYPED_EMBEDDABLE 2
#define RUBY_TYPED_WB_PROTECTED 32
#define RUBY_TYPED_FROZEN_SHAREABLE 256
#define RUBY_TYPED_DECL_MARKING 16384

/* With RUBY_TYPED_DECL_MARKING, `dmark` is a list of offsets. */
#define RUBY_REFERENCES(name) static const size_t name[]
#define RUBY_REF_EDGE(type, member) offsetof(type, member)
#define RUBY_REF_END SIZE_MAX
#define RUBY_REFERENCES_START(name) RUBY_REFERENCES(name) = {
#define RUBY_REFERENCES_END \
    RUBY_REF_END \
    } \
    ;
#define REF_EDGE RUBY_REF_EDGE
#define RUBY_REFERENCE_LIST(name) ((RUBY_DATA_FUNC)(name))

/* Procs, Times and Enumerators are data objects in CRuby. Here there is no structure behind them to read. */
static inline struct RData *rb_tancho_data(VALUE value) {
    if (RB_UNLIKELY(!rb_tancho_is_data(value))) rb_data_object_get(value);
    return (struct RData *)value;
}

#define RDATA(object) ((struct RData *)(object))
#define RTYPEDDATA RDATA
#define DATA_PTR(object) (rb_tancho_data((VALUE)(object))->data)
#define RTYPEDDATA_DATA DATA_PTR
#define RTYPEDDATA_GET_DATA DATA_PTR
#define RTYPEDDATA_TYPE(object) (RDATA(object)->type)
#define RTYPEDDATA_EMBEDDED_P(object) ((void)(object), false)

static inline bool RTYPEDDATA_P(VALUE value) {
    uint32_t typed = RB_TANCHO_DATA | RB_TANCHO_TYPED;
    return rb_tancho_has(value, RB_TANCHO_KIND | typed, RB_TANCHO_NATIVE | typed);
}

static inline void *rb_tancho_typed_data(VALUE value, const rb_data_type_t *type) {
    return RB_LIKELY(RTYPEDDATA_P(value) && RDATA(value)->type == type) ? RDATA(value)->data
                                                                        : rb_check_typeddata(value, type);
}

#define TypedData_Wrap_Struct(klass, data_type, pointer) rb_data_typed_object_wrap(klass, (void *)(pointer), data_type)
#define TypedData_Get_Struct(object, type, data_type, pointer) \
    ((pointer) = (type *)rb_tancho_typed_data(object, data_type))
#define Check_TypedStruct rb_check_typeddata
#define TypedData_Make_Struct(klass, type, data_type, pointer) \
    RB_TANCHO_MAKE(rb_data_typed_object_zalloc(klass, sizeof(type), data_type), type, pointer)

#define Data_Wrap_Struct(klass, mark, free, pointer) rb_data_object_wrap(klass, (void *)(pointer), mark, free)
#define Data_Get_Struct(object, type, pointer) ((pointer) = (type *)rb_data_object_get(object))
#define Data_Make_Struct(klass, type, mark, free, pointer) \
    RB_TANCHO_MAKE(rb_data_object_zalloc(klass, sizeof(type), mark, free), type, pointer)

#define RB_TANCHO_MAKE(allocation, type, pointer) \
    __extension__({ \
        VALUE rb_made = allocation; \
        (pointer) = (type *)DATA_PTR(rb_made); \
        (void)(pointer); \
        rb_made; \
    })

#define rb_data_object_alloc rb_data_object_wrap
#define rb_data_typed_object_alloc rb_data_typed_object_wrap
