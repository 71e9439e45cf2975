require_relative "support/authority"
Warning[:experimental] = false

number, digest = 6.to_bn, OpenSSL::Digest.new("SHA1", "a")
p Ractor.new(number, digest, Authority::ROOT) { |copy, hasher, root| [copy.set_bit!(0).to_i, (hasher << "b").hexdigest, root.subject] }.value
p number.to_i, digest.hexdigest
p Ractor.shareable?(number), Ractor.shareable?(number.freeze), Ractor.shareable?(OpenSSL::Config.parse("a = 1"))
