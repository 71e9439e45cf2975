# not yet closed
require "digest"

module Digest
  SHA256 = Primitive::Digests.class_named(:sha256, 64)
  SHA384 = Primitive::Digests.class_named(:sha384, 128)
  SHA512 = Primitive::Digests.class_named(:sha512, 128)

  class SHA2 < Class
    def initialize(bits = 256)
      variant = { 256 => SHA256, 384 => SHA384, 512 => SHA512 }[bits]
      raise ArgumentError, "unsupported bit length: #{bits.inspect}" unless variant
      @__inner = variant.new
    end

    def update(data) = tap { @__inner << data }
    alias << update
    def reset = tap { @__inner.reset }
    def block_length = @__inner.block_length
    def digest_length = @__inner.digest_length
    def inspect = "#<#{self.class}:#{digest_length * 8} #{hexdigest}>"

    private

    def finish = @__inner.digest!
    def initialize_copy(other) = @__inner = other.instance_exec { @__inner.dup }
  end
end
