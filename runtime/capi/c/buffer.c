/* The memory of an IO::Buffer. */

static void find_bytes(VALUE buffer, VALUE is_writing, void **start, size_t *size) {
    VALUE found = PRELUDE("buffer_window", buffer, is_writing), memory = RARRAY_AREF(found, 0);
    if (RB_TYPE_P(memory, T_STRING) && RTEST(is_writing)) rb_tancho_forget_characters(memory);
    char *base = RB_TYPE_P(memory, T_STRING) ? RSTRING_PTR(memory) : (char *)NUM2SIZET(memory);
    *start = base + NUM2SIZET(RARRAY_AREF(found, 1)), *size = NUM2SIZET(RARRAY_AREF(found, 2));
}

API void rb_io_buffer_get_bytes_for_reading(VALUE buffer, const void **start, size_t *size) {
    find_bytes(buffer, Qfalse, (void **)start, size);
}

API void rb_io_buffer_get_bytes_for_writing(VALUE buffer, void **start, size_t *size) {
    find_bytes(buffer, Qtrue, start, size);
}
