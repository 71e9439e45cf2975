/* Big integers, ranges and times, where the caller passes pointers or structures. */

/* Where the `index`th least significant byte lies. */
static size_t place_of(size_t index, size_t count, size_t size, size_t nails, int flags) {
    if (nails) rb_raise(rb_eNotImpError, "Tancho cannot pack integers with nail bits");
    size_t whole = index / size, part = index % size;
    return (flags & INTEGER_PACK_MSWORD_FIRST ? count - 1 - whole : whole) * size +
           (flags & INTEGER_PACK_MSBYTE_FIRST ? size - 1 - part : part);
}

API int rb_integer_pack(VALUE integer, void *words, size_t count, size_t size, size_t nails, int flags) {
    VALUE packed =
        PRELUDE("integer_bytes", integer, SIZET2NUM(count * size), flags & INTEGER_PACK_2COMP ? Qtrue : Qfalse);
    const char *bytes = RSTRING_PTR(RARRAY_AREF(packed, 0));
    for (size_t index = 0; index < count * size; index++)
        ((char *)words)[place_of(index, count, size, nails, flags)] = bytes[index];
    return FIX2INT(RARRAY_AREF(packed, 1));
}

API VALUE rb_integer_unpack(const void *words, size_t count, size_t size, size_t nails, int flags) {
    VALUE string = rb_str_new(NULL, (long)(count * size));
    char *bytes = RSTRING_PTR(string);
    for (size_t index = 0; index < count * size; index++)
        bytes[index] = ((char *)words)[place_of(index, count, size, nails, flags)];
    return PRELUDE("integer_of_bytes", string, flags & INTEGER_PACK_2COMP ? Qtrue : Qfalse,
                   flags & INTEGER_PACK_NEGATIVE ? Qtrue : Qfalse);
}

API void rb_big_pack(VALUE integer, unsigned long *words, long count) {
    rb_integer_pack(integer, words, (size_t)count, sizeof *words, 0, INTEGER_PACK_LITTLE_ENDIAN | INTEGER_PACK_2COMP);
}

API VALUE rb_big_unpack(unsigned long *words, long count) {
    return rb_integer_unpack(words, (size_t)count, sizeof *words, 0, INTEGER_PACK_LITTLE_ENDIAN | INTEGER_PACK_2COMP);
}

API size_t rb_absint_numwords(VALUE integer, size_t word_bits, size_t *spare_bits) {
    if (!word_bits) return SIZE_MAX;
    size_t bits = NUM2SIZET(PRELUDE("magnitude_bits", integer)), count = (bits + word_bits - 1) / word_bits;
    if (spare_bits) *spare_bits = count * word_bits - bits;
    return count;
}

API size_t rb_absint_size(VALUE integer, int *spare_bits) {
    size_t spare, count = rb_absint_numwords(integer, CHAR_BIT, &spare);
    if (spare_bits) *spare_bits = (int)spare;
    return count;
}

API int rb_arithmetic_sequence_extract(VALUE sequence, rb_arithmetic_sequence_components_t *out) {
    VALUE found = PRELUDE("sequence_parts", sequence);
    if (NIL_P(found)) return false;
    const VALUE *parts = RARRAY_CONST_PTR(found);
    *out = (rb_arithmetic_sequence_components_t){parts[0], parts[1], parts[3], RTEST(parts[2])};
    return true;
}

API int rb_range_values(VALUE range, VALUE *begin, VALUE *end, int *excludes_end) {
    VALUE parts = PRELUDE("range_parts", range);
    if (NIL_P(parts)) return (int)Qfalse;
    *begin = RARRAY_AREF(parts, 0), *end = RARRAY_AREF(parts, 1), *excludes_end = RTEST(RARRAY_AREF(parts, 2));
    return (int)Qtrue;
}

API VALUE rb_arithmetic_sequence_beg_len_step(VALUE sequence, long *start, long *count, long *step, long length,
                                              int strictness) {
    rb_arithmetic_sequence_components_t parts;
    if (!rb_arithmetic_sequence_extract(sequence, &parts)) return Qfalse;
    if ((*step = NUM2LONG(parts.step)) < 0) {
        VALUE lowest = parts.exclude_end && !NIL_P(parts.end) ? LONG2NUM(NUM2LONG(parts.end) + 1) : parts.end;
        parts =
            (rb_arithmetic_sequence_components_t){lowest, parts.begin, parts.step, parts.exclude_end && NIL_P(lowest)};
    }
    VALUE range = rb_range_new(parts.begin, parts.end, parts.exclude_end);
    if (strictness || labs(*step) <= 1) return rb_tancho_range_span(range, start, count, length, strictness == 1);
    rb_range_beg_len(range, start, count, length, 1);
    if (*start > length || *count > length) rb_raise(rb_eRangeError, "%+" PRIsVALUE " out of range", sequence);
    return Qtrue;
}

static struct timespec timespec_of(VALUE time, VALUE is_interval) {
    VALUE parts = PRELUDE("time_parts", time, is_interval);
    return (struct timespec){NUM2LONG(RARRAY_AREF(parts, 0)), NUM2LONG(RARRAY_AREF(parts, 1))};
}

static struct timeval timeval_of(struct timespec time) { return (struct timeval){time.tv_sec, time.tv_nsec / 1000}; }

API struct timespec rb_time_timespec(VALUE time) { return timespec_of(time, Qfalse); }

API struct timespec rb_time_timespec_interval(VALUE time) { return timespec_of(time, Qtrue); }

API struct timeval rb_time_timeval(VALUE time) { return timeval_of(rb_time_timespec(time)); }

API struct timeval rb_time_interval(VALUE time) { return timeval_of(rb_time_timespec_interval(time)); }

API void rb_timespec_now(struct timespec *now) { clock_gettime(CLOCK_REALTIME, now); }

/* The two greatest offsets mean local time and UTC. */
API VALUE rb_time_timespec_new(const struct timespec *time, int offset) {
    VALUE zone = offset == INT_MAX ? Qnil : offset == INT_MAX - 1 ? rb_usascii_str_new_cstr("UTC") : INT2FIX(offset);
    return PRELUDE("time_at", LONG2NUM(time->tv_sec), LONG2NUM(time->tv_nsec), zone);
}
