require "digest"

Digest::RMD160 = Primitive.digest_class(:rmd160, 64)
