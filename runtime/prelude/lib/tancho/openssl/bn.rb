module OpenSSL
  class BNError < OpenSSLError
  end

  class BN
    CONSTTIME = 4

    def self.rand(bits, top = 0, odd = false) = Lib.computed(self, :BN_rand, bits, top, odd == true ? 1 : 0)

    def self.rand_range(limit) = Lib.computed(self, :BN_rand_range, Lib.to_big(limit))

    def self.generate_prime(bits, safe = true, step = nil, remainder = nil)
      step, remainder = [step, step && remainder].map { |number| number && Lib.to_big(number) }
      Lib.computed(self, :BN_generate_prime_ex, bits, safe == false ? 0 : 1, step, remainder)
    end

    class << self
      alias pseudo_rand rand
      alias pseudo_rand_range rand_range
    end

    def initialize(value, base = 10)
      raise ArgumentError, "invalid value" if value.nil?
      base = Primitive::Sys.to_c_int(base)
      @__handle = case value
      when Integer then Lib.to_big(value)
      when BN then Lib.call(:BN_dup, value)
      else Lib.call(PARSERS[base] || raise(ArgumentError, "invalid radix: #{base}"), value)
      end
    end

    def copy(other)
      @__handle = Lib.call(:BN_dup, Lib.to_big(other))
      self
    end

    def initialize_copy(other) = copy(other)

    def to_s(base = 10)
      case (base = Primitive::Sys.to_c_int(base))
      when 0 then to_mpi
      when 2 then Lib.call(:BN_bn2binpad, self, num_bytes)[1]
      when 10 then Lib.call(:BN_bn2dec, self)
      when 16 then Lib.call(:BN_bn2hex, self)
      else raise ArgumentError, "invalid radix: #{base}"
      end
    end

    def to_i = to_s(16).to_i(16)
    alias to_int to_i

    def to_bn = self

    def coerce(other)
      case other
      when String then [other, to_s]
      when Integer then [other, to_i]
      else raise TypeError, "Don't know how to coerce"
      end
    end

    def num_bits = Lib.call(:BN_num_bits, self)
    def num_bytes = (num_bits + 7) / 8
    def zero? = Lib.call(:BN_is_zero, self)
    def one? = Lib.call(:BN_is_one, self)
    def odd? = Lib.call(:BN_is_odd, self)
    def negative? = Lib.call(:BN_is_negative, self)
    def prime?(_checks = nil) = Lib.call(:BN_check_prime, self, Lib.scratch)
    def prime_fasttest?(_checks = nil, _trial_division = nil) = prime?

    def cmp(other) = Lib.call(:BN_cmp, self, Lib.to_big(other))
    alias <=> cmp
    def ucmp(other) = Lib.call(:BN_ucmp, self, Lib.to_big(other))

    def ==(other) = (BN === other || Integer === other) && cmp(other) == 0
    alias === ==
    def eql?(other) = BN === other && cmp(other) == 0
    def hash = to_s(2).hash

    def +@ = with_sign(negative?)
    def -@ = with_sign(!negative?)
    def abs = with_sign(false)

    def +(other) = Lib.computed(Primitive.class_of(self), :BN_add, self, Lib.to_big(other))
    def -(other) = Lib.computed(Primitive.class_of(self), :BN_sub, self, Lib.to_big(other))
    def *(other) = apply(:BN_mul, other)
    def **(other) = apply(:BN_exp, other)
    def %(other) = divide(other)[1]
    def /(other) = divide(other)
    def sqr = apply(:BN_sqr)
    def gcd(other) = apply(:BN_gcd, other)

    def mod_sqr(modulus) = apply(:BN_mod_sqr, modulus)
    def mod_sqrt(modulus) = apply(:BN_mod_sqrt, modulus)
    def mod_inverse(modulus) = apply(:BN_mod_inverse, modulus)
    def mod_add(other, modulus) = apply(:BN_mod_add, other, modulus)
    def mod_sub(other, modulus) = apply(:BN_mod_sub, other, modulus)
    def mod_mul(other, modulus) = apply(:BN_mod_mul, other, modulus)
    def mod_exp(other, modulus) = apply(:BN_mod_exp, other, modulus)

    def <<(bits) = Lib.computed(Primitive.class_of(self), :BN_lshift, self, bits)
    def >>(bits) = Lib.computed(Primitive.class_of(self), :BN_rshift, self, bits)
    def lshift!(bits) = change(:BN_lshift, self, bits)
    def rshift!(bits) = change(:BN_rshift, self, bits)

    def bit_set?(bit) = Lib.call(:BN_is_bit_set, self, bit)
    def set_bit!(bit) = change(:BN_set_bit, bit)
    def clear_bit!(bit) = change(:BN_clear_bit, bit)
    def mask_bits!(bits) = change(:BN_mask_bits, bits)

    def get_flags(mask) = Lib.call(:BN_get_flags, self, mask)

    # The other flags say who owns the memory, and are not the program's to set.
    def set_flags(flags)
      change(:BN_set_constant_time) if Primitive::Sys.to_c_int(flags) & CONSTTIME != 0
      nil
    end

    internal

    PARSERS = { 0 => :BN_mpi2bn, 2 => :BN_bin2bn, 10 => :BN_dec2bn, 16 => :BN_hex2bn }.freeze

    def apply(function, *others)
      Lib.computed(Primitive.class_of(self), function, self, *others.map { |other| Lib.to_big(other) }, Lib.scratch)
    end

    def change(function, *arguments) = Lib.call(function, Primitive.check_frozen(self), *arguments) && self

    def divide(other)
      remainder = Lib.wrap(Primitive.class_of(self), Lib.call(:BN_new))
      [Lib.computed(Primitive.class_of(self), :BN_div, remainder, self, Lib.to_big(other), Lib.scratch), remainder]
    end

    def with_sign(is_negative)
      Lib.wrap(Primitive.class_of(self), Lib.call(:BN_dup, self)).change(:BN_set_negative, is_negative ? 1 : 0)
    end

    # A length, and then the magnitude, whose top bit is the sign.
    def to_mpi
      bytes = Lib.call(:BN_bn2binpad, self, zero? ? 0 : num_bits / 8 + 1)[1]
      bytes.setbyte(0, bytes.getbyte(0) | 0x80) if negative?
      [bytes.bytesize, bytes].pack("Na*")
    end
  end
end

module Primitive::Crypto
  def self.scratch = @__scratch ||= call(:BN_CTX_new)

  def self.to_big(number)
    case number
    when OpenSSL::BN then number
    when Integer then call(:BN_hex2bn, number.to_s(16))
    else raise TypeError, "Cannot convert into OpenSSL::BN"
    end
  end

  # For a function that writes a number into its first argument.
  def self.computed(klass, function, *arguments)
    result = call(:BN_new)
    call(function, result, *arguments)
    wrap(klass, result)
  end
end
