require "bigdecimal.so"

class BigDecimal < Numeric
  # Series summed in fixed point: a value stands as itself times `one`, a power of ten.
  module Series
    GUARD_DIGITS = 20
    FLOAT_DIGITS = BigDecimal.double_fig

    class << self
      def whole(count)
        Integer.try_convert(count) || raise(TypeError, "no implicit conversion of #{count.class} into Integer")
      end

      def length(integer) = integer.abs.to_s.size
      def infinity(direction) = BigDecimal(direction < 0 ? "-Infinity" : "Infinity")

      def check_digits(digits, function)
        whole(digits) > 0 ? whole(digits) : raise(ArgumentError, "Zero or negative precision for #{function}")
      end

      # The digits that were asked for, or else the limit, or else nil.
      def optional_digits(digits, function)
        raise ArgumentError, "Negative precision for #{function}" if whole(digits) < 0
        whole(digits).nonzero? || BigDecimal.limit.nonzero?
      end

      def argument(value, digits)
        raise ArgumentError, "#{value.inspect} can't be coerced into BigDecimal" unless Numeric === value && value.real?
        BigDecimal(value, Rational === value ? digits + GUARD_DIGITS : 0)
      end

      # Yields `one` for `places` and some spare decimals, and rounds the block's fixed-point result.
      def evaluate(digits, places = digits)
        places += GUARD_DIGITS
        BigDecimal(yield(10**places))._decimal_shift(-places).mult(1, digits)
      end

      def fixed(decimal, one) = decimal._decimal_shift(length(one) - 1).to_i

      # Adds up terms, each made by the block from the one before and its own index, until they vanish.
      def sum(term)
        total = index = 0
        while term.abs > 1
          total += term
          term = yield term, index += 1
        end
        total
      end

      # `x + x**3/3 + ...` for a `direction` of 1, and the alternating series, arctangent, for -1.
      def odd_powers(x, direction, one)
        square = direction * x * x / one
        sum(x) { |term, index| term * square * (2 * index - 1) / (one * (2 * index + 1)) }
      end

      def pi(one) = 16 * odd_powers(one / 5, -1, one) - 4 * odd_powers(one / 239, -1, one)

      # Square roots bring the argument close to one.
      def log(x, one)
        roots = 10
        roots.times { x = Integer.sqrt(x * one) }
        odd_powers((x - one) * one / (x + one), 1, one) << roots + 1
      end
    end
  end
  private_constant :Series

  def sqrt(digits)
    digits = Series.optional_digits(digits, :sqrt) || n_significant_digits + Series::FLOAT_DIGITS
    raise FloatDomainError, "sqrt of 'NaN'(Not a Number)" if nan?
    raise FloatDomainError, "sqrt of negative value" if self < 0
    return self if zero? || infinite?
    places = [digits + 1, n_significant_digits].max - exponent / 2
    square = _decimal_shift(2 * places).to_i
    root = Integer.sqrt(square)
    BigDecimal(root * 10 + (square <=> root * root))._decimal_shift(-places - 1).mult(1, digits)
  end

  def **(other)
    raise TypeError, "wrong argument type NilClass" if other.nil?
    [BigDecimal, Integer, Float, Rational].include?(other.class) ? power(other) : other.coerce(self).inject(:**)
  end

  def power(other, digits = 0)
    digits = Series.optional_digits(digits || 0, :power)
    other = Series.argument(other, digits || n_significant_digits + Series::FLOAT_DIGITS)
    return BigDecimal("NaN") if nan? || other.nan?
    return BigDecimal(1) if other.zero?
    is_whole = other.finite? && other.scale == 0
    raise Math::DomainError, "Computation results in complex number" if self < 0 && !is_whole
    direction = sign < 0 && is_whole && other.exponent == other.n_significant_digits && other.to_i.odd? ? -1 : 1
    return BigDecimal(direction) if abs == 1
    if zero? || infinite? || other.infinite? || other.exponent > 20
      return (abs > 1) == (other > 0) ? Series.infinity(direction) : BigDecimal(direction * 0.0)
    end
    if is_whole && !digits
      return 1 / power(-other) if other < 0
      shift = exponent - n_significant_digits
      return BigDecimal(_decimal_shift(-shift).to_i**other.to_i)._decimal_shift(shift * other.to_i)
    end
    digits ||= [n_significant_digits, other.n_significant_digits, Series::FLOAT_DIGITS].max + Series::FLOAT_DIGITS
    spare = digits + Series::GUARD_DIGITS + [other.exponent, 0].max + Series.length(exponent)
    BigMath.exp(BigMath.log(abs, spare).mult(other, spare), spare).mult(direction, digits)
  end

  module ::BigMath
    def self.log(x, digits)
      digits = Series.check_digits(digits, :log)
      raise Math::DomainError, "Complex argument for BigMath.log" if Complex === x
      x = Series.argument(x, digits)
      raise Math::DomainError, "Negative argument for log" if x < 0
      return x.zero? ? Series.infinity(-1) : x if x.zero? || !x.finite?
      return BigDecimal(0) if x == 1
      tens = x.exponent == 1 ? 0 : x.exponent
      Series.evaluate(digits, digits + x.n_significant_digits) do |one|
        Series.log(Series.fixed(x._decimal_shift(-tens), one), one) + (tens == 0 ? 0 : tens * Series.log(10 * one, one))
      end
    end

    def self.exp(x, digits)
      digits = Series.check_digits(digits, :exp)
      x = Series.argument(x, digits)
      return x if x.nan?
      return x > 0 ? Series.infinity(1) : BigDecimal(0) if x.infinite? || x.exponent > 20
      tens = nil
      mantissa = Series.evaluate(digits, digits + [x.exponent, 0].max) do |one|
        tens, rest = Series.fixed(x, one).divmod(Series.log(10 * one, one))
        Series.sum(one) { |term, index| term * rest / (one * index) }
      end
      mantissa._decimal_shift(tens)
    end
  end
end
