/* `st_table`. It is in C because the functions that it calls back may raise, and it is used without the lock. */

struct st_table_entry {
    st_data_t key, value;
    /* `next` is the number of the next entry of the chain, plus one. */
    st_index_t hash, next;
};

#define DELETED ((st_index_t)-1)

API int rb_st_numcmp(st_data_t left, st_data_t right) { return left != right; }

API st_index_t rb_st_numhash(st_data_t key) { return key; }

API st_index_t rb_memhash(const void *start, long length) {
    return rb_tancho_hash_bytes((void *)start, (size_t)length);
}

API int rb_st_locale_insensitive_strncasecmp(const char *left, const char *right, size_t most) {
    for (; most > 0; most--, left++, right++) {
        int order = TOLOWER((unsigned char)*left) - TOLOWER((unsigned char)*right);
        if (order || !*left) return (order > 0) - (order < 0);
    }
    return 0;
}

API int rb_st_locale_insensitive_strcasecmp(const char *left, const char *right) {
    return STRNCASECMP(left, right, SIZE_MAX);
}

static int compare_text(st_data_t left, st_data_t right) { return strcmp((char *)left, (char *)right); }

static int compare_folded(st_data_t left, st_data_t right) { return STRCASECMP((char *)left, (char *)right); }

static st_index_t hash_text(st_data_t key) { return rb_memhash((char *)key, (long)strlen((char *)key)); }

static st_index_t hash_folded(st_data_t key) {
    st_index_t hash = 0;
    for (const char *letter = (char *)key; *letter; letter++) hash = hash * 131 + (unsigned)TOLOWER(*letter);
    return hash;
}

static const struct st_hash_type by_number = {st_numcmp, st_numhash}, by_text = {compare_text, hash_text},
                                 by_folded_text = {compare_folded, hash_folded};

static int compare_objects(st_data_t left, st_data_t right) { return !rb_eql(left, right); }

static st_index_t hash_object(st_data_t key) { return (st_index_t)FIX2LONG(rb_hash(key)); }

/* Only copies of a Hash have these. */
static const struct st_hash_type by_equality = {compare_objects, hash_object}, by_identity = {st_numcmp, st_numhash};

static void check_changeable(const st_table *table) {
    if (table->type == &by_equality || table->type == &by_identity) {
        PRELUDE("unsupported", rb_str_new_cstr("change a Hash through its table"));
    }
}

API st_table *rb_st_init_table(const struct st_hash_type *type) {
    st_table *table = ZALLOC(st_table);
    table->type = type;
    return table;
}

API st_table *rb_st_init_numtable(void) { return st_init_table(&by_number); }

API st_table *rb_st_init_strtable(void) { return st_init_table(&by_text); }

API st_table *rb_st_init_strcasetable(void) { return st_init_table(&by_folded_text); }

API size_t rb_st_table_size(const st_table *table) { return table->num_entries; }

API size_t rb_st_memsize(const st_table *table) {
    return sizeof *table + table->capacity * (sizeof *table->entries + sizeof *table->buckets);
}

API void rb_st_clear(st_table *table) {
    check_changeable(table);
    xfree(table->entries);
    xfree(table->buckets);
    *table = (st_table){.type = table->type};
}

API void rb_st_free_table(st_table *table) {
    if (table) st_clear(table);
    xfree(table);
}

static st_index_t *bucket_of(const st_table *table, st_index_t hash) {
    return &table->buckets[hash * 0x9e3779b97f4a7c15 >> __builtin_clzl(table->capacity - 1)];
}

/* The link that leads to the key's entry, or null. */
static st_index_t *link_to(const st_table *table, st_data_t key) {
    if (!table->num_entries) return NULL;
    st_index_t hash = table->type->hash(key);
    for (st_index_t *link = bucket_of(table, hash); *link; link = &table->entries[*link - 1].next) {
        struct st_table_entry *entry = &table->entries[*link - 1];
        if (entry->hash == hash && (entry->key == key || !table->type->compare(key, entry->key))) return link;
    }
    return NULL;
}

static struct st_table_entry *entry_of(const st_table *table, st_data_t key) {
    st_index_t *link = link_to(table, key);
    return link ? &table->entries[*link - 1] : NULL;
}

static void append_entry(st_table *table, struct st_table_entry entry) {
    st_index_t *bucket = bucket_of(table, entry.hash);
    entry.next = *bucket;
    table->entries[table->used] = entry;
    *bucket = ++table->used;
    table->num_entries++;
}

/* A table of the same entries, without the deleted ones, and with room for as many again. */
static st_table rebuilt(const st_table *old) {
    st_table table = {.type = old->type, .capacity = 8};
    while (table.capacity < 2 * old->num_entries) table.capacity *= 2;
    table.entries = ALLOC_N(struct st_table_entry, table.capacity);
    table.buckets = ZALLOC_N(st_index_t, table.capacity);
    for (st_index_t index = 0; index < old->used; index++) {
        if (old->entries[index].next != DELETED) append_entry(&table, old->entries[index]);
    }
    return table;
}

API st_table *rb_st_copy(st_table *table) {
    st_table *copy = ALLOC(st_table);
    *copy = rebuilt(table);
    return copy;
}

API int rb_st_lookup(st_table *table, st_data_t key, st_data_t *value) {
    struct st_table_entry *entry = entry_of(table, key);
    if (entry && value) *value = entry->value;
    return entry != NULL;
}

API int rb_st_get_key(st_table *table, st_data_t key, st_data_t *stored) {
    struct st_table_entry *entry = entry_of(table, key);
    if (entry && stored) *stored = entry->key;
    return entry != NULL;
}

API int rb_st_insert(st_table *table, st_data_t key, st_data_t value) {
    check_changeable(table);
    struct st_table_entry *entry = entry_of(table, key);
    if (entry) return entry->value = value, true;
    st_index_t hash = table->type->hash(key);
    if (table->used == table->capacity) {
        st_table larger = rebuilt(table);
        st_clear(table);
        *table = larger;
    }
    append_entry(table, (struct st_table_entry){key, value, hash, 0});
    return false;
}

/* It calls nothing back, since the key may have been freed. */
static void delete_entry(st_table *table, struct st_table_entry *entry) {
    check_changeable(table);
    st_index_t *link = bucket_of(table, entry->hash);
    while (&table->entries[*link - 1] != entry) link = &table->entries[*link - 1].next;
    *link = entry->next;
    entry->next = DELETED;
    table->num_entries--;
}

static int take_entry(st_table *table, struct st_table_entry *entry, st_data_t *key, st_data_t *value) {
    if (value) *value = entry ? entry->value : 0;
    if (entry) *key = entry->key, delete_entry(table, entry);
    return entry != NULL;
}

API int rb_st_delete(st_table *table, st_data_t *key, st_data_t *value) {
    return take_entry(table, entry_of(table, *key), key, value);
}

API int rb_st_shift(st_table *table, st_data_t *key, st_data_t *value) {
    struct st_table_entry *first = table->num_entries ? table->entries : NULL;
    while (first && first->next == DELETED) first++;
    return take_entry(table, first, key, value);
}

API int rb_st_update(st_table *table, st_data_t key, rb_callback update, st_data_t data) {
    check_changeable(table);
    struct st_table_entry *entry = entry_of(table, key);
    st_data_t value = entry ? entry->value : 0;
    if (entry) key = entry->key;
    int verdict = ((st_update_callback_func *)update)(&key, &value, data, entry != NULL);
    if (verdict == ST_CONTINUE && entry) entry->key = key, entry->value = value;
    else if (verdict == ST_CONTINUE) st_insert(table, key, value);
    else if (verdict == ST_DELETE && entry) delete_entry(table, entry);
    return entry != NULL;
}

API int rb_st_foreach(st_table *table, rb_callback visit, st_data_t data) {
    for (st_index_t index = 0; index < table->used; index++) {
        struct st_table_entry entry = table->entries[index];
        if (entry.next == DELETED) continue;
        int verdict = ((int (*)(st_data_t, st_data_t, st_data_t, int))visit)(entry.key, entry.value, data, 0);
        if (verdict == ST_STOP) break;
        if (verdict == ST_DELETE && index < table->used && table->entries[index].next != DELETED) {
            delete_entry(table, &table->entries[index]);
        }
    }
    return 0;
}

API st_index_t rb_st_keys(st_table *table, st_data_t *keys, st_index_t most) {
    st_index_t count = 0;
    for (st_index_t index = 0; index < table->used && count < most; index++) {
        if (table->entries[index].next != DELETED) keys[count++] = table->entries[index].key;
    }
    return count;
}

static int copy_entry(VALUE key, VALUE value, VALUE data) {
    st_table *table = (st_table *)data;
    append_entry(table, (struct st_table_entry){key, value, table->type->hash(key), 0});
    return table->used < table->capacity ? ST_CONTINUE : ST_STOP;
}

/* A copy to read. It lies in a String, so it lasts while the stack points to it. */
API st_table *rb_hash_tbl(VALUE hash, const char *file, int line) {
    st_index_t capacity = 8;
    while (capacity < RHASH_SIZE(hash)) capacity *= 2;
    size_t bytes = st_memsize(&(st_table){.capacity = capacity});
    st_table *table = memset(RSTRING_PTR(rb_str_new(NULL, (long)bytes)), 0, bytes);
    table->type = RTEST(rb_funcall(hash, rb_intern("compare_by_identity?"), 0)) ? &by_identity : &by_equality;
    table->capacity = capacity, table->buckets = (st_index_t *)(table + 1);
    table->entries = (struct st_table_entry *)(table->buckets + capacity);
    rb_hash_foreach(hash, (rb_callback)copy_entry, (VALUE)table);
    return (void)file, (void)line, table;
}

static int mark_entry(st_data_t key, st_data_t value, st_data_t parts) {
    if (parts & 1) rb_gc_mark(key);
    if (parts & 2) rb_gc_mark(value);
    return ST_CONTINUE;
}

API void rb_mark_set(st_table *table) {
    if (table) st_foreach(table, (rb_callback)mark_entry, 1);
}

API void rb_mark_tbl(st_table *table) {
    if (table) st_foreach(table, (rb_callback)mark_entry, 2);
}

API void rb_mark_hash(st_table *table) {
    if (table) st_foreach(table, (rb_callback)mark_entry, 3);
}
