module OpenSSL
  class Digest < ::Digest::Class
    class DigestError < OpenSSLError
    end

    def self.digests = Lib.object_names(1)

    def initialize(name, data = nil)
      @__algorithm = Lib.named_digest(name)
      @__state = Lib.digest_new(@__algorithm[0])
      Lib.digest_update(@__state, data) unless data.nil?
    end

    def initialize_copy(other)
      @__algorithm, @__state = other.algorithm, Lib.digest_copy(other.state)
      self
    end

    def update(data)
      Lib.digest_update(state, data)
      self
    end
    alias << update

    def reset
      @__state = Lib.digest_new(algorithm[0]) if Lib.digest_fed?(state)
      self
    end

    def name = algorithm[1].dup
    def digest_length = Lib.call(:EVP_MD_get_size, algorithm[0])
    def block_length = Lib.call(:EVP_MD_get_block_size, algorithm[0])

    private

    def finish = Lib.digest_finish(state)

    internal

    def algorithm = @__algorithm || raise("Digest CTX wasn't initialized!")

    def state = @__state || algorithm
  end

  class HMACError < OpenSSLError
  end

  class HMAC
    def initialize(key, digest)
      key = Primitive.to_str(key)
      @__algorithm = Lib.to_digest(digest)
      handle = Lib.call(:HMAC_CTX_new)
      Lib.call(:HMAC_Init_ex, handle, key, @__algorithm)
      @__handle = handle
    end

    def initialize_copy(other)
      @__handle = other.copy_of_state
      self
    end

    def update(data)
      Lib.call(:HMAC_Update, self, data)
      self
    end
    alias << update

    def reset
      Lib.call(:HMAC_Init_ex, self, nil, nil)
      self
    end

    def digest = Lib.call(:HMAC_Final, copy_of_state, Lib.call(:EVP_MD_get_size, @__algorithm))

    def hexdigest = digest.unpack1("H*")
    alias inspect hexdigest
    alias to_s hexdigest

    internal

    def copy_of_state
      copy = Lib.call(:HMAC_CTX_new)
      Lib.call(:HMAC_CTX_copy, copy, self)
      copy
    end
  end
end
