require "digest"
require "digest/sha2.so"

module Digest
  class SHA2 < Class
    def initialize(bits = 256)
      variant = { 256 => SHA256, 384 => SHA384, 512 => SHA512 }[bits]
      raise ArgumentError, "unsupported bit length: #{bits.inspect}" unless variant
      @inner = variant.new
    end

    def update(data) = tap { @inner << data }
    alias << update
    def reset = tap { @inner.reset }
    def block_length = @inner.block_length
    def digest_length = @inner.digest_length
    def inspect = "#<#{self.class}:#{digest_length * 8} #{hexdigest}>"

    private

    def finish = @inner.digest!
    def initialize_copy(_other) = @inner = @inner.dup
  end
end
