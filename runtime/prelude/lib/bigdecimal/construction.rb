# not yet closed
class BigDecimal < Numeric
  # The decimal digits of Integers.
  module Digits
    POWERS = Array.new(128) { |count| 10**count }.freeze
    PER_BIT = Math.log10(2)

    def self.power(count) = count < POWERS.size ? POWERS[count] : 10**count

    def self.count(integer)
      size = integer.abs
      estimate = ((size.bit_length - 1) * PER_BIT).floor + 1
      estimate += 1 while size >= power(estimate)
      estimate
    end

    # Divides by `10**count`, rounding.
    def self.drop(integer, count, mode)
      unit = power([count, integer.bit_length + 1].min)
      kept, rest = integer.abs.divmod(unit)
      goes_up = rest > 0 && case mode
      when ROUND_UP then true
      when ROUND_CEILING then integer > 0
      when ROUND_FLOOR then integer < 0
      when ROUND_HALF_UP then 2 * rest >= unit
      when ROUND_HALF_DOWN then 2 * rest > unit
      when ROUND_HALF_EVEN then 2 * rest > unit || (2 * rest == unit && kept.odd?)
      end
      kept += 1 if goes_up
      integer < 0 ? -kept : kept
    end
  end

  module Build
    MAX_SHIFT = 2**63 - 1
    DIGITS = '\d+(?:_\d+)*'
    NUMBER = /\A\s*([-+]?)(?=\.?\d)(#{DIGITS})?(?:\.(#{DIGITS})?)?(?:[ed]([-+]?#{DIGITS}))?_*\s*/i
    NAMED = {"Infinity" => SIGN_POSITIVE_INFINITE, "+Infinity" => SIGN_POSITIVE_INFINITE, "-Infinity" => SIGN_NEGATIVE_INFINITE, "NaN" => SIGN_NaN}.freeze

    class << self
      # In these, only the sign of `direction` counts.
      def zero(direction) = make(direction < 0 ? SIGN_NEGATIVE_ZERO : SIGN_POSITIVE_ZERO, 0, 0)
      def infinity(direction) = special(direction < 0 ? SIGN_NEGATIVE_INFINITE : SIGN_POSITIVE_INFINITE)
      def nan = special(SIGN_NaN)

      def special(sign)
        value = make(sign, 0, 0)
        Context.traps?(sign == SIGN_NaN ? EXCEPTION_NaN : EXCEPTION_INFINITY) ? Context.raise_special(value) : value
      end

      def finite(coefficient, shift, direction = 1)
        return zero(direction) if coefficient == 0
        step = coefficient.even? && coefficient % 10 == 0 ? 1 : 0
        while step > 0
          shorter, rest = coefficient.divmod(Digits.power(step))
          next step /= 2 if rest != 0
          coefficient, shift, step = shorter, shift + step, shorter.odd? ? 0 : step * 2
        end
        return shift > 0 ? infinity(coefficient) : zero(coefficient) if shift.bit_length > 62 && shift.abs > MAX_SHIFT
        make(coefficient < 0 ? SIGN_NEGATIVE_FINITE : SIGN_POSITIVE_FINITE, coefficient, shift)
      end

      def from(value, digits)
        case value
        when BigDecimal then value
        when Integer then finite(value, 0)
        when Float then from_float(value, digits || 0)
        when Rational
          raise ArgumentError, "can't omit precision for a Rational." unless digits
          finite(value.numerator, 0).quo(value.denominator, digits)
        when Complex
          raise ArgumentError, "Unable to make a BigDecimal from non-zero imaginary number" unless value.imaginary == 0
          from(value.real, digits)
        else
          parse(Primitive.try_to_str(value) || raise(TypeError, "can't convert #{Primitive.type_name(value)} into BigDecimal"), true)
        end
      end

      def parse(text, strict)
        raise ArgumentError, "string contains null byte" if text.include?("\0")
        if text.ascii_only? && text.match?(/\A-?[1-9]\d*\.\d+\z/)
          return finite(text.delete(".").to_i, text.index(".") + 1 - text.size)
        end
        return special(NAMED[text.strip]) if NAMED.key?(text.strip)
        match = Primitive.keeping_last_match { NUMBER.match(text) }
        raise ArgumentError, "invalid value for BigDecimal(): \"#{text}\"" if strict && !match&.post_match&.empty?
        sign, whole, fraction, exponent = match&.captures
        finite("#{sign}#{whole}#{fraction}".to_i, exponent.to_i - fraction.to_s.count("0-9"), sign == "-" ? -1 : 1)
      end

      private

      def from_float(float, digits)
        raise ArgumentError, "precision too large." if digits > Context::FLOAT_DIGITS && float.finite? && float != 0
        return parse(format("%.*e", digits - 1, float), true) if digits > 0 && float.finite?
        # A seventeenth digit is cut off, so that 0.1 + 0.2 becomes 0.3.
        shortest = parse(float.to_s, true)
        shortest.finite? ? shortest.truncate(Context::FLOAT_DIGITS - shortest.exponent) : shortest
      end

      def make(sign, coefficient, shift) = BigDecimal.allocate.__send__(:fill, sign, coefficient, shift)
    end
  end
  private_constant :Digits, :Build

  class << self
    undef_method :new

    def interpret_loosely(text) = Build.parse(Primitive.to_str(text), false)

    def _load(dump)
      size, text = Primitive.to_str(dump).split(":", 2)
      raise TypeError, "load failed: invalid character in the marshaled string" unless size&.match?(/\A\d*\z/)
      Build.parse(text.to_s, true)
    end
  end

  Kernel.define_method(:BigDecimal) do |value, digits = nil, exception: true|
    digits = Context.digits_from(digits) unless digits.nil?
    Primitive::Numbers.converting(exception) { Build.from(value, digits) }
  end
  Kernel.module_eval { module_function :BigDecimal }

  private

  def fill(sign, coefficient, shift)
    @__sign = sign
    @__coefficient = coefficient
    @__shift = shift
    freeze
  end
end
