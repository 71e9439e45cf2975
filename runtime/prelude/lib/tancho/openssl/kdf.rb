module OpenSSL
  module KDF
    class KDFError < OpenSSLError
    end

    module_function

    def pbkdf2_hmac(password, salt:, iterations:, length:, hash:)
      Lib.pbkdf2(password, salt, iterations, length, Lib.to_digest(hash))
    end

    # The keyword N cannot name a parameter.
    def scrypt(password, **options)
      names = %i[salt N r p length]
      { "missing" => names - options.keys, "unknown" => options.keys - names }.each_pair do |problem, keys|
        raise ArgumentError, "#{problem} keyword#{"s" if keys.size > 1}: #{keys.inspect[1..-2]}" unless keys.empty?
      end
      Lib.scrypt(password, *options.values_at(*names))
    end

    def hkdf(secret, salt:, info:, length:, hash:) = Lib.hkdf(secret, salt, info, length, Lib.to_digest(hash))
  end
end
