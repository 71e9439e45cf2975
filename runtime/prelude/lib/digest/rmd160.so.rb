require "digest"

Digest::RMD160 = Primitive::Digests.class_named(:rmd160, 64)
