module OpenSSL
  class PKey::RSA < PKey::PKey
    def initialize(input = (no_input = true), password = nil, &block)
      load_key(PKey::RSA, !no_input) do
        input = Lib.to_input(input)
        Lib.decode_bare_key(input, "RSA", Lib::PUBLIC_KEY) || Lib.decode_key(input, password, block) ||
          Lib.fail(PKey::PKeyError, "Neither PUB key nor PRIV key")
      end
    end

    def n = number("n")
    def e = number("e")
    def d = number("d")
    def p = number("rsa-factor1")
    def q = number("rsa-factor2")
    def dmp1 = number("rsa-exponent1")
    def dmq1 = number("rsa-exponent2")
    def iqmp = number("rsa-coefficient1")

    def public? = !!n
    def private? = !!d

    def set_key(_n, _e, _d) = refuse_change("rsa#set_key=")
    def set_factors(_p, _q) = refuse_change("rsa#set_factors=")
    def set_crt_params(_dmp1, _dmq1, _iqmp) = refuse_change("rsa#set_crt_params=")

    def export(cipher = nil, password = nil, &block)
      whole? ? export_traditional(cipher, password, block) : public_to_pem
    end
    alias to_pem export
    alias to_s export

    def to_der = whole? ? Lib.call(:i2d_PrivateKey_bio, self) : public_to_der

    def sign_pss(digest, data, salt_length:, mgf1_hash:) = sign(digest, data, pss_options(salt_length, :max, mgf1_hash))

    def verify_pss(digest, signature, data, salt_length:, mgf1_hash:)
      verify(digest, signature, data, pss_options(salt_length, :auto, mgf1_hash))
    end

    internal

    def whole? = d && iqmp

    def pss_options(salt_length, flexible, mask_digest)
      salt_length = { flexible => -2, digest: -1 }[salt_length] || Primitive::Sys.to_c_int(salt_length)
      { rsa_padding_mode: "pss", rsa_pss_saltlen: salt_length, rsa_mgf1_md: Lib.named_digest(mask_digest)[1] }
    end
  end

  class PKey::DSA < PKey::PKey
    def initialize(input = (no_input = true), password = nil, &block)
      load_key(PKey::DSA, !no_input) do
        Lib.decode_key(Lib.to_input(input), password, block) ||
          Lib.fail(PKey::PKeyError, "Neither PUB key nor PRIV key")
      end
    end

    def export(cipher = nil, password = nil, &block)
      private? ? export_traditional(cipher, password, block) : public_to_pem
    end
    alias to_pem export
    alias to_s export

    def to_der = private? ? Lib.call(:i2d_PrivateKey_bio, self) : public_to_der
  end

  class PKey::DH < PKey::PKey
    def initialize(input = (no_input = true), &block)
      load_key(PKey::DH, !no_input) do
        input = Lib.to_input(input)
        Lib.decode_bare_key(input, "DH", Lib::KEY_PARAMETERS) || Lib.decode_key(input, nil, block) ||
          Lib.fail(PKey::PKeyError, "could not parse pkey")
      end
    end

    def export = Lib.call(:PEM_write_bio_Parameters, self)
    alias to_pem export
    alias to_s export

    def to_der = Lib.call(:i2d_KeyParams_bio, self)

    def params_ok? = !!Lib.try(:EVP_PKEY_param_check, Lib.call(:EVP_PKEY_CTX_new, self))
  end

  # Both work in a group of integers modulo a prime.
  { PKey::DSA => "dsa", PKey::DH => "dh" }.each_pair do |klass, algorithm|
    { p: "p", q: "q", g: "g", pub_key: "pub", priv_key: "priv" }.each_pair do |name, parameter|
      klass.define_method(name) { number(parameter) }
    end
    klass.define_method(:public?) { !!number("pub") }
    klass.define_method(:private?) { !!number("priv") }
    klass.define_method(:set_pqg) { |_p, _q, _g| refuse_change("#{algorithm}#set_pqg=") }
    klass.define_method(:set_key) { |_public, _private| refuse_change("#{algorithm}#set_key=") }
  end
end
