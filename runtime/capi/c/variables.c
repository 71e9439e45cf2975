/* The variables that the API exports, and global variables that live in C. */

#define DEFINE_VARIABLE(variable, path) VALUE variable;
#define SET_VARIABLE(variable, path) rb_gc_register_mark_object(variable = rb_path2class(path));

RB_TANCHO_CLASSES(DEFINE_VARIABLE)
VALUE rb_eFatal, rb_default_rs;
const int ruby_api_version[3] = {RUBY_API_VERSION_MAJOR, RUBY_API_VERSION_MINOR, RUBY_API_VERSION_TEENY};
const int ruby_patchlevel = 0;
const char ruby_engine[] = "tancho", ruby_platform[] = RUBY_PLATFORM;
char ruby_version[16], ruby_description[128];

#define COPY_CONSTANT(buffer, name) \
    snprintf(buffer, sizeof buffer, "%s", RSTRING_PTR(rb_const_get(rb_cObject, rb_intern(name))))

void tancho_set_variables(void) {
    RB_TANCHO_CLASSES(SET_VARIABLE)
    rb_gc_register_mark_object(rb_eFatal = rb_tancho_call_prelude(rb_intern("fatal_class"), 0, NULL));
    rb_gc_register_mark_object(rb_default_rs = rb_obj_freeze(rb_usascii_str_new_cstr("\n")));
    COPY_CONSTANT(ruby_version, "RUBY_VERSION");
    COPY_CONSTANT(ruby_description, "RUBY_DESCRIPTION");
    prepare_sampling();
    rb_tancho_call_prelude(rb_intern("free_everything_at_exit"), 0, NULL);
}

API void rb_define_variable(const char *name, VALUE *variable) {
    rb_define_hooked_variable(name, variable, NULL, NULL);
}

API void rb_define_readonly_variable(const char *name, const VALUE *variable) {
    rb_define_hooked_variable(name, (VALUE *)variable, NULL, (rb_callback)rb_gvar_readonly_setter);
}

static VALUE get_false(void) { return Qfalse; }

API void rb_define_virtual_variable(const char *name, rb_callback get, rb_callback set) {
    rb_define_hooked_variable(name, NULL, get ? get : (rb_callback)get_false,
                              set ? set : (rb_callback)rb_gvar_readonly_setter);
}

/* Ractors run under one lock, so no extension is unsafe in them. */
API void rb_ext_ractor_safe(bool is_safe) { (void)is_safe; }

struct rb_ractor_local_key_struct {
    rb_data_type_t type;
};

const struct rb_ractor_local_storage_type rb_ractor_local_storage_type_free = {NULL, ruby_xfree};

API rb_ractor_local_key_t rb_ractor_local_storage_value_newkey(void) {
    return ZALLOC(struct rb_ractor_local_key_struct);
}

API rb_ractor_local_key_t rb_ractor_local_storage_ptr_newkey(const struct rb_ractor_local_storage_type *type) {
    rb_ractor_local_key_t key = rb_ractor_local_storage_value_newkey();
    key->type.wrap_struct_name = "Ractor-local storage";
    if (type) key->type.function.dmark = type->mark, key->type.function.dfree = type->free;
    return key;
}

static VALUE ractor_storage(void) { return rb_tancho_call_prelude(rb_intern("ractor_storage"), 0, NULL); }

API bool rb_ractor_local_storage_value_lookup(rb_ractor_local_key_t key, VALUE *value) {
    VALUE found = rb_hash_lookup2(ractor_storage(), ULONG2NUM((word)key), Qundef);
    if (found != Qundef) *value = found;
    return found != Qundef;
}

API VALUE rb_ractor_local_storage_value(rb_ractor_local_key_t key) {
    return rb_hash_lookup(ractor_storage(), ULONG2NUM((word)key));
}

API void rb_ractor_local_storage_value_set(rb_ractor_local_key_t key, VALUE value) {
    rb_hash_aset(ractor_storage(), ULONG2NUM((word)key), value);
}

API void *rb_ractor_local_storage_ptr(rb_ractor_local_key_t key) {
    VALUE holder = rb_ractor_local_storage_value(key);
    return NIL_P(holder) ? NULL : DATA_PTR(holder);
}

API void rb_ractor_local_storage_ptr_set(rb_ractor_local_key_t key, void *pointer) {
    VALUE holder = rb_ractor_local_storage_value(key);
    if (NIL_P(holder)) rb_ractor_local_storage_value_set(key, rb_data_typed_object_wrap(0, pointer, &key->type));
    else DATA_PTR(holder) = pointer;
}
