# A decimal of any precision: `coefficient * 10**shift`, with no trailing zero in the coefficient.
# Zeros, infinities and NaN have a coefficient of zero, and are told apart by `sign`.
# not yet closed
class BigDecimal < Numeric
  VERSION = "4.0.1"
  BASE = 1_000_000_000

  SIGN_NaN = 0
  SIGN_POSITIVE_ZERO = 1
  SIGN_NEGATIVE_ZERO = -1
  SIGN_POSITIVE_FINITE = 2
  SIGN_NEGATIVE_FINITE = -2
  SIGN_POSITIVE_INFINITE = 3
  SIGN_NEGATIVE_INFINITE = -3

  require "bigdecimal/context"
  require "bigdecimal/construction"
  require "bigdecimal/arithmetic"
  require "bigdecimal/functions"

  INFINITY = Build.special(SIGN_POSITIVE_INFINITE)
  NAN = Build.special(SIGN_NaN)

  def sign = @__sign
  def nan? = @__sign == SIGN_NaN
  def finite? = @__coefficient != 0 || zero?
  def infinite? = @__sign.abs == 3 ? @__sign / 3 : nil
  def zero? = @__sign.abs == 1
  def nonzero? = zero? ? nil : self
  def n_significant_digits = @__coefficient == 0 ? 0 : Digits.count(@__coefficient)
  def exponent = n_significant_digits + @__shift
  def precision = [exponent, 0].max + scale
  def scale = [-@__shift, 0].max
  def precision_scale = [precision, scale]
  def hash = [BigDecimal, @__sign, @__coefficient, @__shift].hash
  def clone = self
  alias dup clone
  def coerce(other) = [operand(other) || raise(TypeError, "#{other.class} can't be coerced into BigDecimal"), self]

  def <=>(other)
    return Primitive::Numbers.compare(self, other) unless (decimal = operand(other))
    # Signs and exponents decide the cases that are special, or costly to align.
    if @__coefficient == 0 || decimal.coefficient == 0 || (@__shift - decimal.shift).abs > 20
      return if nan? || decimal.nan?
      return 0 if zero? && decimal.zero?
      return @__sign <=> decimal.sign if @__sign != decimal.sign || !finite?
      return (exponent <=> decimal.exponent) * (@__sign / 2) if exponent != decimal.exponent
    end
    ours, theirs = aligned(decimal)
    ours <=> theirs
  end

  def ==(other) = (self <=> other) == 0
  alias === ==
  alias eql? ==
  def <(other) = relation(other, :<)
  def <=(other) = relation(other, :<=)
  def >(other) = relation(other, :>)
  def >=(other) = relation(other, :>=)

  def round(places = (is_whole = true; 0), mode = (is_plain = true; nil))
    places, mode, is_plain = 0, places, false if Hash === places
    places = Primitive.to_long(places)
    rounded = to_places(places, is_plain || (Hash === mode && mode[:half].nil?) ? Context.rounding : Context.rounding_from(mode))
    is_whole || (is_plain && places < 1) ? rounded.to_i : rounded
  end

  def truncate(places = nil) = places ? to_places(Primitive.to_long(places), ROUND_DOWN) : to_i
  def floor(places = nil) = places ? to_places(Primitive.to_long(places), ROUND_FLOOR) : to_places(0, ROUND_FLOOR).to_i
  def ceil(places = nil) = places ? to_places(Primitive.to_long(places), ROUND_CEILING) : to_places(0, ROUND_CEILING).to_i
  def fix = to_places(0, ROUND_DOWN)
  def frac = finite? && exponent > 0 ? (@__shift < 0 ? Build.finite(@__coefficient.remainder(10**-@__shift), @__shift, @__sign) : Build.zero(@__sign)) : self

  def to_i
    Context.raise_special(self) unless finite?
    @__shift < 0 ? Digits.drop(@__coefficient, -@__shift, ROUND_DOWN) : @__coefficient * Digits.power(@__shift)
  end
  alias to_int to_i

  def to_r
    Context.raise_special(self) unless finite?
    Primitive::Rationals.scaled(@__coefficient, @__shift)
  end

  def to_f
    return [Float::NAN, 0.0, nil, Float::INFINITY][@__sign.abs] * (@__sign < 0 ? -1 : 1) if @__coefficient == 0
    float = "#{@__coefficient}e#{@__shift}".to_f
    if (float.infinite? && Context.traps?(EXCEPTION_OVERFLOW)) || (float == 0 && Context.traps?(EXCEPTION_UNDERFLOW))
      raise FloatDomainError, "BigDecimal to Float conversion"
    end
    float
  end

  def split = [@__sign <=> 0, finite? ? @__coefficient.abs.to_s : abs.to_s, 10, exponent]
  def inspect = text("", nil)
  def _dump(_limit = nil) = "#{stored_digits}:#{inspect}"

  def to_s(style = nil)
    group = String === style ? style.delete("^0-9").to_i : style && Primitive.to_long(style)
    raise ArgumentError, "argument must be positive" if group && !(String === style) && group <= 0
    text(String === style ? style : "", group)
  end

  protected

  def coefficient = @__coefficient
  def shift = @__shift

  def to_places(places, mode)
    dropped = -places - @__shift
    return self if dropped <= 0 || @__coefficient == 0
    # CRuby does not round up to a place beyond the groups of digits that it stores.
    return Build.zero(@__sign) if mode == ROUND_UP && -places > 9 * ((exponent + 8) / 9)
    Build.finite(Digits.drop(@__coefficient, dropped, mode), -places, @__sign)
  end

  # Zero keeps every digit.
  def to_digits_of(count) = count == 0 ? self : to_places(count - exponent, Context.rounding)

  private

  # CRuby stores digits in groups of nine on either side of the point.
  def stored_digits = 9 * [(exponent + 8) / 9 - @__shift / 9, 1].max

  def operand(other)
    case other
    when BigDecimal then other
    when Integer, Float then Build.from(other, 0)
    when Rational then Build.from(other, [stored_digits, Context::USUAL_DIGITS].max)
    end
  end

  # Both coefficients for the lower shift, and that shift.
  def aligned(other)
    gap = @__shift - other.shift
    return [@__coefficient, other.coefficient * Digits.power(-gap), @__shift] if gap < 0
    [@__coefficient * Digits.power(gap), other.coefficient, other.shift]
  end

  def relation(other, operator)
    return (self <=> other)&.__send__(operator, 0) || false if operand(other)
    Primitive::Numbers.comparison_failed(self, other) unless other.respond_to?(:coerce)
    Primitive::Numbers.apply(self, operator, other)
  end

  def text(style, group)
    size = if nan? then "NaN"
    elsif @__coefficient == 0 then zero? ? "0.0" : "Infinity"
    elsif style.match?(/f/i) then positional(group)
    else "0.#{grouped(@__coefficient.abs.to_s, group)}e#{exponent}"
    end
    "#{@__sign < 0 ? "-" : (style[0] if style.start_with?("+", " ") && !nan?)}#{size}".force_encoding(Encoding::US_ASCII)
  end

  def grouped(digits, group) = group && group > 0 ? digits.chars.each_slice(group).map(&:join).join(" ") : digits

  def positional(group)
    digits = @__coefficient.abs.to_s.rjust(scale + 1, "0") + "0" * [@__shift, 0].max
    whole, fraction = digits[0, digits.size - scale], scale == 0 ? "0" : digits[-scale..]
    "#{grouped(whole.reverse, group).reverse}.#{grouped(fraction, group)}"
  end
end
