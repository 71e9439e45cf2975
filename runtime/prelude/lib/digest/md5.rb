require "digest"

Digest::MD5 = Primitive.digest_class(:md5, 64)
