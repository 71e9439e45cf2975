module OpenSSL
  class PKCS12
    class PKCS12Error < OpenSSLError
    end

    KEY_EX = 0x10
    KEY_SIG = 0x80

    def self.create(password, name, key, certificate, authorities = nil, key_scheme = nil, certificate_scheme = nil,
                    key_iterations = nil, mac_iterations = nil, usage = nil)
      schemes = [key_scheme, certificate_scheme].map do |scheme|
        scheme ? Lib.call(:OBJ_txt2nid, scheme).nonzero? || raise(ArgumentError, "Unknown PBE algorithm #{scheme}") : 0
      end
      numbers = [key_iterations, mac_iterations, usage].map { |number| Primitive::Sys.to_c_int(number || 0) }
      raise ArgumentError, "Unknown key usage type #{numbers.last}" unless [0, KEY_EX, KEY_SIG].include?(numbers.last)
      handle = Lib.call(:PKCS12_create, password, name, key, certificate, authorities, *schemes, *numbers)
      PKCS12.allocate.adopt(handle, key, certificate, authorities)
    end

    attr_reader :key, :certificate, :ca_certs

    def initialize(input = (is_blank = true), password = nil)
      return @__handle = Lib.call(:PKCS12_new) if is_blank
      handle = Lib.call(:d2i_PKCS12, Lib.to_input(input))
      key, certificate, authorities = Lib.call(:PKCS12_parse, handle, password)
      authorities = Lib.wrap_each(X509::Certificate, authorities)
      adopt(handle, Lib.wrap_key(key), Lib.wrap(X509::Certificate, certificate), authorities)
    end

    def initialize_copy(other)
      @__handle = Lib.call(:d2i_PKCS12, other.to_der)
      self
    end

    def to_der = Lib.call(:i2d_PKCS12, self)

    def set_mac(password, salt = nil, iterations = nil, digest = nil)
      Primitive.check_frozen(self)
      Lib.call(:PKCS12_set_mac, self, password, salt, iterations || 0, Lib.to_digest_or_nil(digest))
      nil
    end

    internal

    def adopt(handle, key, certificate, authorities)
      @__handle, @key, @certificate, @ca_certs = handle, key, certificate, authorities
      self
    end
  end
end
