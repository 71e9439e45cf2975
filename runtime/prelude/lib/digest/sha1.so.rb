require "digest"

Digest::SHA1 = Primitive::Digests.class_named(:sha1, 64)
