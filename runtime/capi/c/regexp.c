/* Matching in the terms of the regular expression library, on Tancho's own engine. */

API void rb_onig_region_init(struct re_registers *region) { *region = (OnigRegion){0, 0, NULL, NULL}; }

API struct re_registers *rb_onig_region_new(void) { return ZALLOC(OnigRegion); }

API void rb_onig_region_clear(struct re_registers *region) {
    for (int group = 0; group < region->num_regs; group++) region->beg[group] = region->end[group] = -1;
}

static void resize_region(OnigRegion *region, int groups) {
    if (groups > region->allocated) {
        REALLOC_N(region->beg, OnigPosition, groups);
        REALLOC_N(region->end, OnigPosition, groups);
        region->allocated = groups;
    }
    for (int group = region->num_regs; group < groups; group++) region->beg[group] = region->end[group] = -1;
    region->num_regs = groups;
}

API int rb_onig_region_set(struct re_registers *region, int group, int start, int end) {
    if (group < 0) return -1;
    if (group >= region->num_regs) resize_region(region, group + 1);
    region->beg[group] = start, region->end[group] = end;
    return 0;
}

API void rb_onig_region_free(struct re_registers *region, int frees_itself) {
    xfree(region->beg);
    xfree(region->end);
    onig_region_init(region);
    if (frees_itself) xfree(region);
}

API int rb_reg_region_copy(struct re_registers *copy, const struct re_registers *region) {
    resize_region(copy, region->num_regs);
    MEMCPY(copy->beg, region->beg, OnigPosition, region->num_regs);
    MEMCPY(copy->end, region->end, OnigPosition, region->num_regs);
    return 0;
}

/* A pattern is a Regexp, which is kept until `onig_free`. */
API int rb_onig_new(struct re_pattern_buffer **pattern, const unsigned char *start, const unsigned char *end,
                    unsigned int options, rb_encoding *encoding, const void *syntax, struct rb_onig_error *error) {
    VALUE made = PRELUDE("keep_pattern", rb_enc_str_new((char *)start, end - start, encoding), UINT2NUM(options));
    bool has_failed = RB_TYPE_P(made, T_STRING);
    if (error) snprintf(error->message, sizeof error->message, "%s", has_failed ? RSTRING_PTR(made) : "");
    *pattern = has_failed ? NULL : (OnigRegex)made;
    return (void)syntax, has_failed ? ONIGERR_INVALID_PATTERN : ONIG_NORMAL;
}

API void rb_onig_free(struct re_pattern_buffer *pattern) { PRELUDE("drop_pattern", (VALUE)pattern); }

API int rb_onig_error_code_to_str(unsigned char *out, ptrdiff_t code, ...) {
    WITH_ARGS(OnigErrorInfo *error, code, code == ONIGERR_INVALID_PATTERN ? va_arg(args, OnigErrorInfo *) : NULL);
    return snprintf((char *)out, ONIG_MAX_ERROR_MESSAGE_LEN, "%s", error ? error->message : "mismatch");
}

/* The string that `rb_reg_onig_match` is lending to its function. */
static __thread VALUE subject;

API ptrdiff_t rb_reg_onig_match(VALUE regexp, VALUE string, rb_callback match, void *data,
                                struct re_registers *region) {
    subject = string;
    OnigPosition found =
        ((OnigPosition(*)(OnigRegex, VALUE, OnigRegion *, void *))match)(RREGEXP_PTR(regexp), string, region, data);
    subject = 0;
    return found;
}

/* The offsets of the groups from `start`, or nil. */
static VALUE find_match(OnigRegex pattern, const UChar *start, const UChar *end, const UChar *at, bool is_anchored) {
    const UChar *bytes = subject ? (UChar *)RSTRING_PTR(subject) : NULL;
    VALUE text = subject;
    if (at < start || at > end) return Qnil;
    if (!bytes || start < bytes || end != bytes + RSTRING_LEN(subject)) {
        text = rb_enc_str_new((char *)start, end - start, rb_enc_get((VALUE)pattern));
        if (rb_enc_get(text) == rb_usascii_encoding()) rb_enc_associate(text, rb_ascii8bit_encoding());
        bytes = start;
    }
    return rb_tancho_match((VALUE)pattern, text, start - bytes, at - bytes, is_anchored);
}

static void fill_region(OnigRegion *region, VALUE offsets) {
    if (NIL_P(offsets)) return onig_region_clear(region);
    resize_region(region, RARRAY_LENINT(offsets) / 2);
    for (int group = 0; group < region->num_regs; group++) {
        region->beg[group] = FIX2LONG(RARRAY_AREF(offsets, 2 * group));
        region->end[group] = FIX2LONG(RARRAY_AREF(offsets, 2 * group + 1));
    }
}

API ptrdiff_t rb_onig_match(struct re_pattern_buffer *pattern, const unsigned char *start, const unsigned char *end,
                            const unsigned char *at, struct re_registers *region, unsigned int options) {
    VALUE offsets = find_match(pattern, start, end, at, true);
    if (region) fill_region(region, offsets);
    return (void)options, NIL_P(offsets) ? ONIG_MISMATCH : FIX2LONG(RARRAY_AREF(offsets, 1)) - (at - start);
}

API ptrdiff_t rb_onig_search(struct re_pattern_buffer *pattern, const unsigned char *start, const unsigned char *end,
                             const unsigned char *at, const unsigned char *limit, struct re_registers *region,
                             unsigned int options) {
    if (limit < at) PRELUDE("unsupported", rb_str_new_cstr("search backwards with onig_search"));
    VALUE offsets = find_match(pattern, start, end, at, false);
    if (!NIL_P(offsets) && FIX2LONG(RARRAY_AREF(offsets, 0)) > limit - start) offsets = Qnil;
    if (region) fill_region(region, offsets);
    return (void)options, NIL_P(offsets) ? ONIG_MISMATCH : FIX2LONG(RARRAY_AREF(offsets, 0));
}

API int rb_onig_name_to_backref_number(struct re_pattern_buffer *pattern, const unsigned char *name,
                                       const unsigned char *end, const struct re_registers *region) {
    VALUE text = rb_enc_str_new((char *)name, end - name, rb_enc_get((VALUE)pattern));
    VALUE groups = rb_hash_lookup(PRELUDE("named_groups", (VALUE)pattern), text);
    if (NIL_P(groups)) return -1;
    for (long index = RARRAY_LEN(groups) - 1; region && index >= 0; index--) {
        int group = FIX2INT(RARRAY_AREF(groups, index));
        if (group < region->num_regs && region->beg[group] >= 0) return group;
    }
    return FIX2INT(rb_ary_entry(groups, -1));
}

API int rb_onig_foreach_name(struct re_pattern_buffer *pattern, rb_callback visit, void *data) {
    VALUE named = PRELUDE("named_groups", (VALUE)pattern), names = rb_hash_keys(named);
    int verdict = 0;
    for (long index = 0; index < RARRAY_LEN(names) && !verdict; index++) {
        VALUE name = RARRAY_AREF(names, index), groups = rb_hash_lookup(named, name);
        int count = RARRAY_LENINT(groups), numbers[count];
        for (int at = 0; at < count; at++) numbers[at] = FIX2INT(RARRAY_AREF(groups, at));
        verdict = ((int (*)(char *, char *, int, int *, OnigRegex, void *))visit)(RSTRING_PTR(name), RSTRING_END(name),
                                                                                  count, numbers, pattern, data);
    }
    return verdict;
}
