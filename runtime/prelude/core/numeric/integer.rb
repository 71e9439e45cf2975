class Integer
  def zero? = self == 0 # intrinsic: NumberOp::IsZero
  def even? = self & 1 == 0
  def odd? = self & 1 == 1
  def integer? = true
  def succ = self + 1 # intrinsic: NumberOp::Succ
  alias next succ
  def pred = self - 1 # intrinsic: NumberOp::Pred
  def -@ = 0 - self # intrinsic: NumberOp::Negate
  def ~ = -1 - self # intrinsic: NumberOp::Complement
  def abs = self < 0 ? 0 - self : self # intrinsic: NumberOp::Abs
  alias magnitude abs
  def to_i = self # intrinsic: NumberOp::Truncate
  def to_int = self # intrinsic: NumberOp::Truncate
  def ord = self
  def numerator = self
  def denominator = 1
  def to_r = Primitive::Rationals.new(self, 1)
  def rationalize(_tolerance = nil) = Primitive::Rationals.new(self, 1)
  def ceildiv(other) = -dispatch(dispatch(self).div(0 - other))
  def anybits?(mask) = self & Primitive.to_int(mask) != 0
  def nobits?(mask) = self & Primitive.to_int(mask) == 0
  def gcdlcm(other) = [gcd(other), lcm(other)]

  def allbits?(mask)
    mask = Primitive.to_int(mask)
    self & mask == mask
  end

  def lcm(other)
    divisor = gcd(other)
    divisor == 0 ? 0 : (self / divisor * other).abs
  end

  def times
    return Primitive::Integers.enumerator(self, :times) unless block_given?
    i = 0
    while i < self
      yield i
      i += 1
    end
    self
  end

  def upto(limit)
    return Primitive::Integers.enumerator(self, :upto, limit) unless block_given?
    i = self
    until i > limit
      yield i
      i += 1
    end
    self
  end

  def downto(limit)
    return Primitive::Integers.enumerator(self, :downto, limit) unless block_given?
    i = self
    until i < limit
      yield i
      i -= 1
    end
    self
  end

  def self.try_convert(object)
    return object if Integer === object
    return unless Primitive.responds_to?(object, :to_int, true)
    result = dispatch(object).to_int
    return result if result.nil? || Integer === result
    name = Primitive.class_of(object)
    raise TypeError, "can't convert #{name} to Integer (#{name}#to_int gives #{Primitive.class_of(result)})"
  end
end

module Primitive::Integers
  def self.enumerator(integer, name, *args)
    integer.to_enum(name, *args) do
      case name
      when :times then integer < 0 ? 0 : integer
      when :upto then Primitive::Numbers.step_count(integer, args[0], 1, false)
      else Primitive::Numbers.step_count(integer, args[0], -1, false)
      end
    end
  end

  def self.bit_field(integer, start, length)
    shifted = integer >> start
    return shifted if Primitive::Numbers.below_zero?(length) || (shifted >= 0 && shifted.bit_length <= length)
    shifted & ((1 << length) - 1)
  end

  def self.bit_range(integer, range)
    first = range.begin
    last = range.end
    if first.nil?
      return 0 if last && last >= 0 && bit_field(integer, 0, range.exclude_end? ? last : last + 1) == 0
      return 0 if last && last < 0
      raise ArgumentError, "The beginless range for Integer#[] results in infinity"
    end
    [first, last].each { |bound| bound.to_i if Float === bound }
    return integer >> first if last.nil? || first > last
    bit_field(integer, first, range.exclude_end? ? last - first : last - first + 1)
  end
end
