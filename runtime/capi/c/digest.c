/* The methods of a Digest::Base whose algorithm is an extension's. Those of any other go on to the built-in ones. */

static const rb_digest_metadata_t *algorithm_of(VALUE digest) {
    for (VALUE klass = rb_obj_class(digest); klass; klass = rb_class_get_superclass(klass)) {
        VALUE metadata = rb_ivar_get(klass, rb_id_metadata());
        if (rb_tancho_is_data(metadata)) return DATA_PTR(metadata);
    }
    return NULL;
}

#define ALGORITHM_OR_SUPER(argc, argv) \
    const rb_digest_metadata_t *algorithm = algorithm_of(self); \
    if (!algorithm) return rb_call_super(argc, argv)

static void *context_of(VALUE digest, const rb_digest_metadata_t *algorithm) {
    VALUE holder = rb_iv_get(digest, "%context");
    if (NIL_P(holder)) {
        holder = rb_iv_set(digest, "%context",
                           rb_data_object_zalloc(0, algorithm->ctx_size, NULL, (rb_callback)RUBY_DEFAULT_FREE));
        algorithm->init_func(DATA_PTR(holder));
    }
    return DATA_PTR(holder);
}

static VALUE digest_initialize(int argc, VALUE *argv, VALUE self) {
    ALGORITHM_OR_SUPER(argc, argv);
    return context_of(self, algorithm), self;
}

static VALUE digest_copy(VALUE self, VALUE original) {
    ALGORITHM_OR_SUPER(1, &original);
    if (self == original) return self;
    if (algorithm_of(original) != algorithm) rb_raise(rb_eRuntimeError, "different algorithms");
    rb_iv_set(self, "%context", Qnil);
    memcpy(context_of(self, algorithm), context_of(original, algorithm), algorithm->ctx_size);
    return self;
}

static VALUE digest_reset(VALUE self) {
    ALGORITHM_OR_SUPER(0, NULL);
    return algorithm->init_func(context_of(self, algorithm)), self;
}

static VALUE digest_update(VALUE self, VALUE data) {
    ALGORITHM_OR_SUPER(1, &data);
    unsigned char *bytes = (unsigned char *)StringValuePtr(data);
    algorithm->update_func(context_of(self, algorithm), bytes, (size_t)RSTRING_LEN(data));
    return RB_GC_GUARD(data), self;
}

static VALUE digest_finish(VALUE self) {
    ALGORITHM_OR_SUPER(0, NULL);
    VALUE result = rb_str_new(NULL, (long)algorithm->digest_len);
    algorithm->finish_func(context_of(self, algorithm), (unsigned char *)RSTRING_PTR(result));
    return digest_reset(self), result;
}

static VALUE digest_length(VALUE self) {
    ALGORITHM_OR_SUPER(0, NULL);
    return SIZET2NUM(algorithm->digest_len);
}

static VALUE digest_block_length(VALUE self) {
    ALGORITHM_OR_SUPER(0, NULL);
    return SIZET2NUM(algorithm->block_len);
}

API VALUE rb_digest_namespace(void) {
    static VALUE plugins;
    rb_require("digest");
    if (!plugins) {
        plugins = rb_module_new();
        rb_define_method(plugins, "initialize", (rb_callback)digest_initialize, -1);
        rb_define_method(plugins, "initialize_copy", (rb_callback)digest_copy, 1);
        rb_define_method(plugins, "reset", (rb_callback)digest_reset, 0);
        rb_define_method(plugins, "update", (rb_callback)digest_update, 1);
        rb_define_method(plugins, "<<", (rb_callback)digest_update, 1);
        rb_define_method(plugins, "digest_length", (rb_callback)digest_length, 0);
        rb_define_method(plugins, "block_length", (rb_callback)digest_block_length, 0);
        rb_define_private_method(plugins, "finish", (rb_callback)digest_finish, 0);
        rb_prepend_module(rb_path2class("Digest::Base"), plugins);
    }
    return rb_path2class("Digest");
}

API VALUE rb_digest_make_metadata(const struct rb_digest_metadata *algorithm) {
    static const rb_data_type_t metadata = {.wrap_struct_name = "digest/metadata"};
    rb_digest_namespace();
    return rb_obj_freeze(rb_data_typed_object_wrap(0, (void *)algorithm, &metadata));
}
