require "digest"

Digest::SHA256 = Primitive::Digests.class_named(:sha256, 64)
Digest::SHA384 = Primitive::Digests.class_named(:sha384, 128)
Digest::SHA512 = Primitive::Digests.class_named(:sha512, 128)
