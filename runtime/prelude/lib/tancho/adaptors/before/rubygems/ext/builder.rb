# An extension that is built by Rake or CMake reads the headers without loading mkmf.
require "tancho/headers"
Primitive::Extensions.cache_headers
