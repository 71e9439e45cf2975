/* Tancho's API for C extensions. It is compatible with CRuby's in source, and not in binary. */
#include "ruby/ruby.h"
