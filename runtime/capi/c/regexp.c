/* Matching in the terms of the regular expression library, on Tancho's own engine. */

API void rb_onig_region_init(struct re_registers *region) { *region = (OnigRegion){0, 0, NULL, NULL}; }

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

/* The offset of the match from `start`, or ONIG_MISMATCH. */
static OnigPosition find_match(OnigRegex pattern, const UChar *start, const UChar *end, const UChar *at,
                               OnigRegion *region, bool is_anchored) {
    const UChar *bytes = subject ? (UChar *)RSTRING_PTR(subject) : NULL;
    if (!bytes || start < bytes || at < start || end != bytes + RSTRING_LEN(subject)) {
        rb_raise(rb_eNotImpError, "Tancho matches only the string that rb_reg_onig_match was given, to its end");
    }
    VALUE offsets = rb_tancho_match((VALUE)pattern, subject, start - bytes, at - bytes, is_anchored);
    if (NIL_P(offsets)) return onig_region_clear(region), ONIG_MISMATCH;
    resize_region(region, RARRAY_LENINT(offsets) / 2);
    for (int group = 0; group < region->num_regs; group++) {
        region->beg[group] = FIX2LONG(RARRAY_AREF(offsets, 2 * group));
        region->end[group] = FIX2LONG(RARRAY_AREF(offsets, 2 * group + 1));
    }
    return region->beg[0];
}

API ptrdiff_t rb_onig_match(struct re_pattern_buffer *pattern, const unsigned char *start, const unsigned char *end,
                            const unsigned char *at, struct re_registers *region, unsigned int options) {
    (void)options;
    return find_match(pattern, start, end, at, region, true) < 0 ? ONIG_MISMATCH : region->end[0] - (at - start);
}

API ptrdiff_t rb_onig_search(struct re_pattern_buffer *pattern, const unsigned char *start, const unsigned char *end,
                             const unsigned char *at, const unsigned char *limit, struct re_registers *region,
                             unsigned int options) {
    (void)options;
    OnigPosition found = find_match(pattern, start, end, at, region, false);
    return found > limit - start ? ONIG_MISMATCH : found;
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
