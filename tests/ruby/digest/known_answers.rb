require "digest"

[Digest::MD5, Digest::SHA1, Digest::SHA256, Digest::SHA384, Digest::SHA512].each { |kind| puts kind.hexdigest("crane") }
running = Digest::SHA256.new << "cr"
copy = running.dup << "ane"
p copy == Digest::SHA256.hexdigest("crane"), running == copy, running.base64digest
