#ifndef RUBY_VERSION_H
#define RUBY_VERSION_H 1
#include "ruby.h"

#define RUBY_API_VERSION_MAJOR 4
#define RUBY_API_VERSION_MINOR 0
#define RUBY_API_VERSION_TEENY 0
#define RUBY_API_VERSION_CODE 40000

RUBY_SYMBOL_EXPORT_BEGIN
extern const int ruby_api_version[3];
extern const char ruby_engine[];
RUBY_SYMBOL_EXPORT_END

#endif
