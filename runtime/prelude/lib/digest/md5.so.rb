require "digest"

Digest::MD5 = Primitive::Digests.class_named(:md5, 64)
