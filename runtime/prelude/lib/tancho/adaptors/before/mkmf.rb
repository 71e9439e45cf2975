# mkmf looks for the headers as it loads, and a bare executable has to write them out first.
require "tancho/headers"
Primitive::Extensions.provide_headers
