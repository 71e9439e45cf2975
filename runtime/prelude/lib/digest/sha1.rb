require "digest"

Digest::SHA1 = Primitive.digest_class(:sha1, 64)
