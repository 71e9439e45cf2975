/* Pointers into strings and arrays, and structures that hold objects. */
#include <errno.h>
#include <ruby.h>
#include <ruby/encoding.h>

static long freed[2];
static VALUE kept;

static void mark_box(void *box) { rb_gc_mark(*(VALUE *)box); }

static void free_soon(void *box) { xfree(box), freed[0]++; }

static void free_later(void *box) { xfree(box), freed[1]++; }

static void say_goodbye(void *text) { puts(text), fflush(stdout); }

static const rb_data_type_t plain = {"plain", {mark_box, free_later}},
                            guarded = {"guarded",
                                       {mark_box, free_soon},
                                       &plain,
                                       0,
                                       RUBY_TYPED_FREE_IMMEDIATELY | RUBY_TYPED_WB_PROTECTED},
                            farewell = {"farewell", {0, say_goodbye}};

static VALUE new_box(VALUE klass, VALUE has_barrier) {
    VALUE *box;
    return TypedData_Make_Struct(klass, VALUE, RTEST(has_barrier) ? &guarded : &plain, box);
}

static VALUE store(VALUE self, VALUE value) {
    VALUE *box = rb_check_typeddata(self, &plain);
    if (RTYPEDDATA_TYPE(self) == &guarded) RB_OBJ_WRITE(self, box, value);
    else *box = value;
    return self;
}

static VALUE open_box(VALUE self, VALUE object) { return *(VALUE *)rb_check_typeddata(object, &plain); }

static VALUE freed_counts(VALUE self) { return rb_assoc_new(LONG2NUM(freed[0]), LONG2NUM(freed[1])); }

static VALUE leave_note(VALUE self) { return kept = TypedData_Wrap_Struct(0, &farewell, "freed at exit"); }

static VALUE c_length(VALUE self, VALUE string) { return SIZET2NUM(strlen(RSTRING_PTR(string))); }

static VALUE checked_length(VALUE self, VALUE string) { return SIZET2NUM(strlen(StringValueCStr(string))); }

static VALUE poke(VALUE self, VALUE string, VALUE byte) {
    rb_str_modify(string);
    RSTRING_PTR(string)[0] = NUM2CHR(byte);
    return string;
}

/* Writes past the length, asking for the pointer again each time. */
static VALUE alphabet(VALUE self, VALUE count) {
    VALUE string = rb_str_buf_new(NUM2LONG(count));
    for (long at = 0; at < NUM2LONG(count); at++) RSTRING_PTR(string)[at] = (char)('a' + at % 26);
    rb_str_set_len(string, NUM2LONG(count));
    return rb_str_cat_cstr(rb_enc_associate(string, rb_utf8_encoding()), "!");
}

static VALUE stays_put(VALUE self, VALUE string) {
    char *before = RSTRING_PTR(string);
    rb_yield(string);
    return before == RSTRING_PTR(string) ? Qtrue : Qfalse;
}

static VALUE fill(VALUE self, VALUE array) {
    rb_ary_modify(array);
    VALUE *items = RARRAY_PTR(array);
    for (long at = 0; at < RARRAY_LEN(array); at++) items[at] = rb_yield(LONG2NUM(at));
    return array;
}

static int drop_odd(st_data_t key, st_data_t value, st_data_t kept) {
    if (key % 2) return ST_DELETE;
    return rb_ary_push(kept, LONG2NUM((long)value)), ST_CONTINUE;
}

static VALUE table(VALUE self, VALUE count) {
    st_table *squares = st_init_numtable();
    for (st_data_t key = NUM2ULONG(count); key > 0; key--) st_insert(squares, key, key * key);
    VALUE even = rb_ary_new();
    st_foreach(squares, drop_odd, even);
    rb_ary_push(even, SIZET2NUM(squares->num_entries));
    rb_ary_push(even, st_is_member(squares, 3) ? Qtrue : Qfalse);
    st_free_table(squares);
    return even;
}

static VALUE end_line(VALUE self, VALUE string) { return rb_str_buf_cat_ascii(string, "\r\n"); }

static VALUE member(VALUE self, VALUE record, VALUE index) { return RSTRUCT_GET(record, NUM2INT(index)); }

static VALUE type_of(VALUE self, VALUE object) { return INT2FIX(TYPE(object)); }

static VALUE errno_after_allocating(VALUE self, VALUE count) {
    VALUE strings = rb_ary_new();
    errno = EDOM;
    for (long made = 0; made < NUM2LONG(count); made++) rb_ary_push(strings, rb_str_new(NULL, 1000));
    return INT2FIX(errno);
}

void Init_memory(void) {
    VALUE box = rb_define_class("Box", rb_cObject);
    rb_global_variable(&kept);
    rb_undef_alloc_func(box);
    rb_define_singleton_method(box, "make", new_box, 1);
    rb_define_method(box, "store", store, 1);
    rb_define_global_function("open_box", open_box, 1);
    rb_define_global_function("freed_counts", freed_counts, 0);
    rb_define_global_function("leave_note", leave_note, 0);
    rb_define_global_function("c_length", c_length, 1);
    rb_define_global_function("checked_length", checked_length, 1);
    rb_define_global_function("poke", poke, 2);
    rb_define_global_function("alphabet", alphabet, 1);
    rb_define_global_function("stays_put", stays_put, 1);
    rb_define_global_function("fill", fill, 1);
    rb_define_global_function("table", table, 1);
    rb_define_global_function("end_line", end_line, 1);
    rb_define_global_function("member", member, 2);
    rb_define_global_function("errno_after_allocating", errno_after_allocating, 1);
    rb_define_global_function("type_of", type_of, 1);
}
