module OpenSSL
  module PKey
    class PKeyError < OpenSSLError
    end

    module_function

    def read(input, password = nil, &block)
      Lib.wrap_key(Lib.decode_key(Lib.to_input(input), password, block) || Lib.fail(PKeyError, "Could not parse PKey"))
    end

    def generate_parameters(algorithm, options = nil, &block)
      Lib.wrap_key(Lib.generate(:EVP_PKEY_paramgen_init, :EVP_PKEY_paramgen, algorithm, options, block))
    end

    def generate_key(algorithm, options = nil, &block)
      Lib.wrap_key(Lib.generate(:EVP_PKEY_keygen_init, :EVP_PKEY_keygen, algorithm, options, block))
    end

    def new_raw_private_key(algorithm, bytes)
      Lib.wrap_key(Lib.call(:EVP_PKEY_new_raw_private_key_ex, algorithm, bytes))
    end

    def new_raw_public_key(algorithm, bytes) = Lib.wrap_key(Lib.call(:EVP_PKEY_new_raw_public_key_ex, algorithm, bytes))
  end

  class PKey::PKey
    def initialize
      raise TypeError, "OpenSSL::PKey::PKey can't be instantiated directly; see docs" if instance_of?(PKey::PKey)
    end

    def initialize_copy(other)
      @__handle &&= Lib.call(:EVP_PKEY_dup, other)
      self
    end

    def oid = (nid = Lib.call(:EVP_PKEY_get_id, self)) < 0 ? refuse("EVP_PKEY_id") : Lib.call(:OBJ_nid2sn, nid)

    def inspect
      provider = Lib.try(:EVP_PKEY_get0_provider, self)
      words = [Primitive.default_description(self).chop, ("oid=#{oid}" if Lib.call(:EVP_PKEY_get_id, self) >= 0)]
      words << "type_name=#{Lib.try(:EVP_PKEY_get0_type_name, self)}"
      words << "provider=#{Lib.call(:OSSL_PROVIDER_get0_name, provider)}" if provider
      "#{words.compact.join(" ")}>"
    end

    def to_text
      Lib.try(:EVP_PKEY_print_private, self) || Lib.try(:EVP_PKEY_print_public, self) ||
        Lib.call(:EVP_PKEY_print_params, self)
    end

    def compare?(other)
      if Lib.call(:EVP_PKEY_get_id, self) != Lib.call(:EVP_PKEY_get_id, other)
        raise TypeError, "cannot match different PKey types"
      end
      Lib.call(:EVP_PKEY_eq, self, other)
    end

    def private_to_der(*protection, &block) = export_pkcs8(:i2d_PKCS8PrivateKey_bio, protection, block)
    def private_to_pem(*protection, &block) = export_pkcs8(:PEM_write_bio_PKCS8PrivateKey, protection, block)
    def public_to_der = Lib.call(:i2d_PUBKEY_bio, Lib.to_public_key(self))
    def public_to_pem = Lib.call(:PEM_write_bio_PUBKEY, Lib.to_public_key(self))
    def raw_private_key = Lib.call_with_room(:EVP_PKEY_get_raw_private_key, self)
    def raw_public_key = Lib.call_with_room(:EVP_PKEY_get_raw_public_key, self)

    def sign(digest, data, options = nil)
      context = digest_context(:EVP_DigestSignInit, Lib.to_private_key(self), digest, options)
      Lib.call_with_room(:EVP_DigestSign, context, Primitive.to_str(data))
    end

    def verify(digest, signature, data, options = nil)
      context = digest_context(:EVP_DigestVerifyInit, Lib.to_public_key(self), digest, options)
      Lib.call(:EVP_DigestVerify, context, signature, data)
    end

    def sign_raw(digest, data, options = nil)
      Lib.call_with_room(:EVP_PKEY_sign, operation(:EVP_PKEY_sign_init, digest, options), Primitive.to_str(data))
    end

    def verify_raw(digest, signature, data, options = nil)
      context = Lib.to_public_key(self).operation(:EVP_PKEY_verify_init, digest, options)
      Lib.call(:EVP_PKEY_verify, context, signature, data)
    end

    def verify_recover(digest, signature, options = nil)
      context = Lib.to_public_key(self).operation(:EVP_PKEY_verify_recover_init, digest, options)
      Lib.call_with_room(:EVP_PKEY_verify_recover, context, Primitive.to_str(signature))
    end

    def encrypt(data, options = nil)
      Lib.call_with_room(:EVP_PKEY_encrypt, operation(:EVP_PKEY_encrypt_init, nil, options), Primitive.to_str(data))
    end

    def decrypt(data, options = nil)
      Lib.call_with_room(:EVP_PKEY_decrypt, operation(:EVP_PKEY_decrypt_init, nil, options), Primitive.to_str(data))
    end

    def derive(peer)
      context = operation(:EVP_PKEY_derive_init)
      Lib.call(:EVP_PKEY_derive_set_peer, context, peer)
      Lib.call_with_room(:EVP_PKEY_derive, context)
    end

    internal

    def refuse(message) = raise(PKey::PKeyError, message)

    def refuse_change(name = nil)
      refuse("#{"#{name} is incompatible with OpenSSL 3.0; " if name}pkeys are immutable on OpenSSL 3.0")
    end

    def number(name) = Lib.wrap(BN, Lib.try(:EVP_PKEY_get_bn_param, self, name))

    def operation(start, digest = nil, options = nil)
      context = Lib.call(:EVP_PKEY_CTX_new, self)
      Lib.call(start, context)
      Lib.call(:EVP_PKEY_CTX_set_signature_md, context, Lib.to_digest(digest)) unless digest.nil?
      Lib.apply_options(context, options)
    end

    def digest_context(start, key, digest, options)
      context = Lib.call(:EVP_MD_CTX_new)
      Lib.apply_options(Lib.call(start, context, Lib.to_digest_or_nil(digest), key), options)
      context
    end

    def export_pkcs8(function, protection, block)
      Primitive.check_argument_count(protection, 0, 2)
      cipher = Lib.to_cipher(protection[0]) unless protection.empty?
      Lib.call(function, self, cipher, &Lib.password_source(protection[1], block))
    end

    def export_traditional(cipher, password, block)
      cipher &&= Lib.to_cipher(cipher)
      Lib.call(:PEM_write_bio_PrivateKey_traditional, self, cipher, &Lib.password_source(cipher && password, block))
    end

    # The block gives the key that the subclass's arguments describe.
    def load_key(klass, has_arguments)
      raise TypeError, "pkey already initialized" if @__handle
      unless has_arguments
        raise ArgumentError, "#{klass}.new cannot be called without arguments; pkeys are immutable with OpenSSL 3.0"
      end
      key = yield
      type = Lib.call(:EVP_PKEY_get_base_id, key)
      refuse("incorrect pkey type: #{Lib.try(:OBJ_nid2sn, type)}") unless Lib.key_class(type).equal?(klass)
      @__handle = key
    end
  end
end

module Primitive::Crypto
  KEY_PAIR = 0x87
  KEY_PARAMETERS = 0x84
  PUBLIC_KEY = 0x86

  def self.key_class(type)
    case type
    when 6 then OpenSSL::PKey::RSA
    when 28 then OpenSSL::PKey::DH
    when 116 then OpenSSL::PKey::DSA
    when 408 then OpenSSL::PKey::EC
    else OpenSSL::PKey::PKey
    end
  end

  def self.wrap_key(key) = key && wrap(key_class(call(:EVP_PKEY_get_base_id, key)), key)

  # A private key is preferred to parameters or a public key that come before it.
  def self.decode_key(input, password, block)
    passwords = password_source(password, block)
    %w[DER PEM].each do |format|
      key = try(:OSSL_DECODER_from_bio, input, format, nil, nil, KEY_PAIR, &passwords) ||
            try(:OSSL_DECODER_from_bio, input, format, nil, nil, KEY_PARAMETERS) ||
            try(:OSSL_DECODER_from_bio, input, format, nil, nil, PUBLIC_KEY)
      return key if key
    end
    nil
  end

  # An algorithm's own DER does not say what it is, and could pass for another's.
  def self.decode_bare_key(input, algorithm, selection)
    try(:OSSL_DECODER_from_bio, input, "DER", "type-specific", algorithm, selection)
  end

  def self.to_public_key(key)
    call(:EVP_PKEY_missing_parameters, key) ? raise(OpenSSL::PKey::PKeyError, "parameters missing") : key
  end

  def self.to_private_key(key)
    call(:EVP_PKEY_get_id, key)
    raise ArgumentError, "private key is needed" if Primitive.responds_to?(key, :private?) && !dispatch(key).private?
    key
  end

  def self.apply_options(context, options)
    return context if options.nil?
    raise TypeError, "wrong argument type #{Primitive.type_name(options)} (expected Hash)" unless Hash === options
    options.each_pair do |name, value|
      name, value = Symbol === name ? name.name : name, String(value)
      try(:EVP_PKEY_CTX_ctrl_str, context, name, value) or
        fail(OpenSSL::PKey::PKeyError, "EVP_PKEY_CTX_ctrl_str(ctx, #{name.inspect}, #{value.inspect})")
    end
    context
  end

  # Reports of progress also let interrupts in, and other threads run.
  def self.generate(start, function, algorithm, options, block)
    context = call(OpenSSL::PKey::PKey === algorithm ? :EVP_PKEY_CTX_new : :EVP_PKEY_CTX_new_from_name, algorithm)
    call(start, context)
    call(:EVP_PKEY_CTX_set_cb, apply_options(context, options))
    call(function, context) { |_, stage, count| block ? block.call(stage, count) : Thread.pass }
  end
end
