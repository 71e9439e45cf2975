require_relative "support/authority"
Warning[:experimental] = false

number = 6.to_bn
p Ractor.new(number, Authority::ROOT) { |copy, root| [copy.set_bit!(0).to_i, root.subject.to_s] }.value, number.to_i
p Ractor.new { OpenSSL::Digest.new("SHA1", "a").hexdigest }.value
p Ractor.shareable?(number), Ractor.shareable?(number.freeze), Ractor.shareable?(OpenSSL::Config.parse("a = 1"))
