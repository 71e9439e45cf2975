# not yet closed
class BigDecimal < Numeric
  # Series summed in fixed point: a value stands as itself times `one`, a power of ten.
  module Series
    GUARD_DIGITS = 20

    class << self
      def check_digits(digits, function)
        digits = Primitive.to_long(digits)
        digits > 0 ? digits : raise(ArgumentError, "Zero or negative precision for #{function}")
      end

      def argument(value, digits)
        raise ArgumentError, "#{value.inspect} can't be coerced into BigDecimal" unless Primitive::Complexes.real_number?(value)
        BigDecimal(value, Rational === value ? digits + GUARD_DIGITS : 0)
      end

      # Yields `one` for `places` and some spare decimals, and rounds the block's fixed-point result.
      def evaluate(digits, places = digits)
        places += GUARD_DIGITS
        BigDecimal(yield(10**places))._decimal_shift(-places).mult(1, digits)
      end

      def fixed(decimal, one) = decimal._decimal_shift(Digits.count(one) - 1).to_i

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
    digits = Context.digits_from(digits)
    raise FloatDomainError, "sqrt of 'NaN'(Not a Number)" if nan?
    raise FloatDomainError, "sqrt of negative value" if @__sign < SIGN_NEGATIVE_ZERO
    return self if @__coefficient == 0
    digits = Context.limit.nonzero? || [n_significant_digits, Context::FLOAT_DIGITS].max if digits == 0
    extra = 2 * digits + 2 + @__shift % 2
    square = @__coefficient * 10**extra
    root = Integer.sqrt(square)
    Build.finite(root * 10 + (square <=> root * root), (@__shift - extra) / 2 - 1).to_digits_of(digits)
  end

  def **(other) = operand(other) ? power(other) : Primitive::Numbers.apply(self, :**, other)

  def power(other, digits = nil)
    digits = (digits && Context.digits_from(digits).nonzero?) || Context.limit.nonzero?
    other = operand(other) || raise(TypeError, "wrong argument type #{other.class} (expected scalar Numeric)")
    return Build.nan if nan? || other.nan?
    return BigDecimal(1) if other.zero?
    is_whole = other.finite? && other.shift >= 0
    raise Math::DomainError, "Computation results in complex number" if @__sign < SIGN_NEGATIVE_ZERO && !is_whole
    direction = @__sign < 0 && other.shift == 0 && other.coefficient.odd? ? -1 : 1
    return BigDecimal(direction) if abs == 1
    if @__coefficient == 0 || other.infinite? || other.exponent > 20
      return (abs > 1) == (other > 0) ? Build.infinity(direction) : Build.zero(direction)
    end
    return Build.finite(@__coefficient**other.to_i, @__shift * other.to_i) if is_whole && other > 0 && !digits
    return 1 / power(-other) if is_whole && !digits
    digits ||= [[n_significant_digits, other.n_significant_digits].max + Context::FLOAT_DIGITS, Context::USUAL_DIGITS].max
    spare = digits + Series::GUARD_DIGITS + [other.exponent, 0].max + Digits.count(exponent)
    BigMath.exp(BigMath.log(abs, spare).mult(other, spare), spare).mult(direction, digits)
  end

  module ::BigMath
    def self.log(x, digits)
      digits = Series.check_digits(digits, :log)
      raise Math::DomainError, "Complex argument for BigMath.log" if Complex === x
      x = Series.argument(x, digits)
      raise Math::DomainError, "Negative argument for log" if x < 0
      return x.zero? ? Build.infinity(-1) : x if x.zero? || !x.finite?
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
      return x > 0 ? Build.infinity(1) : BigDecimal(0) if x.infinite? || x.exponent > 20
      tens = nil
      mantissa = Series.evaluate(digits, digits + [x.exponent, 0].max) do |one|
        tens, rest = Series.fixed(x, one).divmod(Series.log(10 * one, one))
        Series.sum(one) { |term, index| term * rest / (one * index) }
      end
      mantissa._decimal_shift(tens)
    end
  end
end
