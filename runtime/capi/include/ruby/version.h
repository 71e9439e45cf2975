#ifndef RUBY_VERSION_H
#define RUBY_VERSION_H 1
#include "ruby.h"

#define RUBY_API_VERSION_MAJOR 4
#define RUBY_API_VERSION_MINOR 0
#define RUBY_API_VERSION_TEENY 0
#define RUBY_API_VERSION_CODE 40000

RUBY_SYMBOL_EXPORT_BEGIN
extern const int ruby_api_version[3];
extern const int ruby_patchlevel;
extern const char ruby_engine[], ruby_platform[];
extern char ruby_version[], ruby_description[];
RUBY_SYMBOL_EXPORT_END

#endif
