#ifndef RUBY_RUBY_H
#define RUBY_RUBY_H 1
#define RUBY_H 1
#define RUBY 1
/* Without these, an extension takes the Ruby for 1.8. */
#define RUBY_VM 1
#define RUBY_INTERN_H 1
#define RUBY_TANCHO 1

#include "defines.h"

RUBY_SYMBOL_EXPORT_BEGIN

#include "core/value.h"
#include "core/types.h"
#include "core/classes.h"
/* Made by the build, from the definitions. */
#include "core/functions.h"
#include "core/object.h"
#include "core/memory.h"
#include "core/number.h"
#include "core/string.h"
#include "core/collection.h"
#include "core/data.h"
#include "core/call.h"
#include "core/events.h"
#include "st.h"

/* The loader looks for this note. Its number changes whenever extensions have to be compiled again. */
#ifndef TANCHO_C_API_ITSELF
static const struct {
    uint32_t name_size, text_size, type;
    char name[8], text[12];
} rb_tancho_note __attribute__((used, section(".note.tancho"), aligned(4))) = {7, 12, 1, "Tancho", "C API 1"};
#endif

RUBY_SYMBOL_EXPORT_END

#endif
