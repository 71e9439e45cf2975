module OpenSSL
  class Cipher
    class CipherError < OpenSSLError
    end

    class AuthTagError < CipherError
    end

    def self.ciphers = Lib.object_names(2)

    def initialize(name)
      raise "Cipher already initialized!" if @__handle
      @__algorithm = Lib.named_cipher(Primitive.to_str(name))
      handle = Lib.call(:EVP_CIPHER_CTX_new)
      Lib.call(:EVP_CipherInit_ex, handle, @__algorithm[0], nil, nil, SAME_DIRECTION)
      @__handle = handle
    end

    def initialize_copy(other)
      copy = Lib.call(:EVP_CIPHER_CTX_new)
      Lib.call(:EVP_CIPHER_CTX_copy, copy, other.handle)
      @__handle = copy
      self
    end

    def name = algorithm[1].dup
    def block_size = Lib.call(:EVP_CIPHER_CTX_get_block_size, handle)
    def key_len = Lib.call(:EVP_CIPHER_CTX_get_key_length, handle)
    def iv_len = @__iv_length || Lib.call(:EVP_CIPHER_CTX_get_iv_length, handle)
    def authenticated? = flags & AEAD_FLAG != 0

    def encrypt = start(1)
    def decrypt = start(0)
    def reset = configure(nil, nil, SAME_DIRECTION)

    def key=(key)
      key = Primitive.to_str(key)
      raise ArgumentError, "key must be #{key_len} bytes" unless key.bytesize == key_len
      configure(key, nil, SAME_DIRECTION)
      @__has_key = true
    end

    def iv=(iv)
      iv = Primitive.to_str(iv)
      raise ArgumentError, "iv must be #{iv_len} bytes" unless iv.bytesize == iv_len
      configure(nil, iv, SAME_DIRECTION)
    end

    def key_len=(length)
      Lib.call(:EVP_CIPHER_CTX_set_key_length, handle, length)
    end

    def iv_len=(length)
      length = Primitive::Sys.to_c_int(length)
      check_authenticated("cipher does not support AEAD")
      Lib.try(:EVP_CIPHER_CTX_set_iv_length, handle, length) or Lib.fail(CipherError, "unable to set IV length")
      @__iv_length = length
    end

    def padding=(padding)
      Lib.call(:EVP_CIPHER_CTX_set_padding, handle, padding)
    end

    def pkcs5_keyivgen(password, salt = nil, iterations = nil, digest = nil)
      password, salt = Primitive.to_str(password), salt && Primitive.to_str(salt)
      raise CipherError, "salt must be an 8-octet string" if salt && salt.bytesize != 8
      iterations = Primitive::Sys.to_c_int(iterations || 2048)
      raise ArgumentError, "iterations must be a positive integer" if iterations <= 0
      rooms = [[key_len, LONGEST_KEY].max, [iv_len, LONGEST_KEY].max]
      digest = Lib.to_digest(digest || "MD5")
      key, iv = Lib.call(:EVP_BytesToKey, algorithm[0], digest, salt, password, iterations, *rooms)
      configure(key, iv, SAME_DIRECTION)
      @__has_key = true
      nil
    end

    def update(data, buffer = nil)
      raise CipherError, "key not set" unless handle && @__has_key
      data = Primitive.to_str(data)
      buffer = Primitive.check_frozen(Primitive.to_str(buffer)) unless buffer.nil?
      output = Lib.call(:EVP_CipherUpdate, self, data.bytesize + LARGEST_BLOCK, data)
      buffer ? Primitive::Streams.deliver(output, buffer) : output
    end

    def final
      output = Lib.try(:EVP_CipherFinal_ex, handle, LARGEST_BLOCK)
      return output if output
      errors = Lib.last_errors
      raise Lib.error(CipherError, "cipher final failed", errors) unless authenticated?
      raise Lib.error(AuthTagError, "AEAD authentication tag verification failed", errors)
    end

    def auth_data=(data)
      data = Primitive.to_str(data)
      check_authenticated("AEAD not supported by this cipher")
      Lib.try(:EVP_CipherUpdate, handle, nil, data) or
        Lib.fail(CipherError, "couldn't set additional authenticated data")
    end

    def auth_tag(length = nil)
      length = Primitive::Sys.to_c_int(length || @__tag_length || 16)
      check_authenticated("authentication tag not supported by this cipher")
      Lib.try(:EVP_CIPHER_CTX_get_tag, handle, length) or
        Lib.fail(CipherError, "retrieving the authentication tag failed")
    end

    def auth_tag=(tag)
      tag = Primitive.to_str(tag)
      check_authenticated("authentication tag not supported by this cipher")
      Lib.try(:EVP_CIPHER_CTX_set_tag, handle, tag) or Lib.fail(CipherError, "unable to set AEAD tag")
    end

    def auth_tag_len=(length)
      length = Primitive::Sys.to_c_int(length)
      check_authenticated("AEAD not supported by this cipher")
      Lib.try(:EVP_CIPHER_CTX_set_tag_length, handle, length) or
        Lib.fail(CipherError, "unable to set authentication tag length")
      @__tag_length = length
    end

    def ccm_data_len=(length)
      raise CipherError, "not a cipher in CCM mode" unless flags & MODE_MASK == CCM_MODE
      Lib.call(:EVP_CipherUpdate_length, handle, length)
    end

    internal

    AEAD_FLAG = 0x200000
    MODE_MASK = 0xf0007
    CCM_MODE = 7
    LARGEST_BLOCK = 32
    LONGEST_KEY = 64
    SAME_DIRECTION = -1

    def handle = @__handle || raise("Cipher not initialized!")

    def algorithm = handle && @__algorithm

    def flags = Lib.call(:EVP_CIPHER_get_flags, algorithm[0])

    def start(direction)
      @__has_key = false
      configure(nil, nil, direction)
    end

    def configure(key, iv, direction)
      Lib.call(:EVP_CipherInit_ex, handle, nil, key, iv, direction)
      self
    end

    def check_authenticated(message)
      raise CipherError, message unless authenticated?
    end
  end
end
