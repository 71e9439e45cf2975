# not yet closed
class BigDecimal < Numeric
  def +@ = self
  def -@ = @__coefficient != 0 ? Build.finite(-@__coefficient, @__shift) : (zero? ? Build.zero(-@__sign) : Build.special(-@__sign))
  def abs = @__sign < 0 ? -self : self
  def +(other) = with_operand(:+, other) { |decimal| sum(decimal, Context.limit) }
  def -(other) = with_operand(:-, other) { |decimal| sum(-decimal, Context.limit) }
  def *(other) = with_operand(:*, other) { |decimal| product(decimal).to_digits_of(Context.limit) }
  def /(other) = with_operand(:/, other) { |decimal| quotient(decimal, usual_quotient_digits(decimal)) }
  def add(other, digits) = with_digits(:+, other, digits) { |decimal, count| sum(decimal, count) }
  def sub(other, digits) = with_digits(:-, other, digits) { |decimal, count| sum(-decimal, count) }
  def mult(other, digits) = with_digits(:*, other, digits) { |decimal, count| product(decimal).to_digits_of(count) }

  def quo(other, digits = 0)
    Context.digits_from(digits) == 0 ? with_operand(:quo, other) { |decimal| self / decimal } : div(other, digits)
  end

  def div(other, digits = nil)
    return with_operand(:div, other) { |decimal| floored_division(decimal)[0].to_i } if digits.nil?
    with_digits(:/, other, digits) { |decimal, count| quotient(decimal, count) }
  end

  def divmod(other)
    with_operand(:divmod, other) { |decimal| floored_division(decimal).then { |whole, rest| [whole.to_i, rest] } }
  end

  def %(other) = with_operand(:%, other) { |decimal| floored_division(decimal)[1] }
  alias modulo %

  def remainder(other)
    with_operand(:remainder, other) do |decimal|
      rest = abs.floored_division(decimal.abs)[1]
      @__sign < 0 && (zero? || !rest.zero?) ? -rest : rest
    end
  end

  def _decimal_shift(places) = @__coefficient == 0 ? self : Build.finite(@__coefficient, @__shift + places)

  protected

  def floored_division(other)
    return [Build.nan] * 2 if nan? || other.nan? || (infinite? && other.infinite?)
    raise ZeroDivisionError, "divided by 0" if other.zero?
    return [Build.infinity(@__sign * other.sign), Build.nan] if infinite?
    return zero? || @__sign * other.sign > 0 ? [0, self] : [-1, other] if other.infinite?
    ours, theirs, lower = aligned(other)
    whole, rest = ours.divmod(theirs)
    [whole, Build.finite(rest, lower, zero? ? @__sign : 1)]
  end

  private

  def with_operand(operator, other)
    decimal = operand(other)
    decimal ? yield(decimal) : Primitive::Numbers.apply(self, operator, other)
  end

  def with_digits(operator, other, digits)
    digits = Context.digits_from(digits)
    return __send__(operator, other) if digits == 0
    other = Build.from(other, [digits, n_significant_digits, Context::USUAL_DIGITS].max) if Rational === other
    decimal = operand(other)
    decimal ? yield(decimal, digits) : Primitive::Numbers.apply(self, operator, other).to_digits_of(digits)
  end

  def usual_quotient_digits(other)
    digits = [[precision, other.precision].max + Context::FLOAT_DIGITS, Context::USUAL_DIGITS].max
    Context.limit == 0 ? digits : [digits, Context.limit].min
  end

  def sum(other, digits)
    if digits == 0 && @__coefficient != 0 && other.coefficient != 0
      ours, theirs, lower = aligned(other)
      return Build.finite(ours + theirs, lower)
    end
    return Build.nan if nan? || other.nan? || (infinite? && other.sign == -@__sign)
    return Build.infinity(infinite? || other.sign) if infinite? || other.infinite?
    return Build.zero([@__sign, other.sign].max) if zero? && other.zero?
    return (zero? ? other : self).to_digits_of(digits) if zero? || other.zero?
    larger, smaller = exponent < other.exponent ? [other, self] : [self, other]
    # Far below the digits that are kept, only a term's sign counts.
    floor = [larger.shift, larger.exponent - digits].min - 2
    smaller = Build.finite(smaller.sign / 2, floor - 1) if digits > 0 && smaller.exponent < floor
    ours, theirs, lower = larger.__send__(:aligned, smaller)
    Build.finite(ours + theirs, lower).to_digits_of(digits)
  end

  def product(other)
    direction = @__sign * other.sign
    return Build.finite(@__coefficient * other.coefficient, @__shift + other.shift, direction) if finite? && other.finite?
    direction == 0 || zero? || other.zero? ? Build.nan : Build.infinity(direction)
  end

  def quotient(other, digits)
    direction = @__sign * other.sign
    return Build.nan if direction == 0 || (zero? && other.zero?) || (infinite? && other.infinite?)
    Context.raise_special(Build.infinity(direction)) if other.zero? && Context.traps?(EXCEPTION_ZERODIVIDE)
    return Build.infinity(direction) if infinite? || other.zero?
    return Build.zero(direction) if zero? || other.infinite?
    extra = [digits + 1 + other.n_significant_digits - n_significant_digits, 0].max
    whole, rest = (@__coefficient.abs * Digits.power(extra)).divmod(other.coefficient.abs)
    # One more digit records whether the division was exact.
    whole = whole * 10 + (rest <=> 0)
    surplus = Digits.count(whole) - digits
    rounded = Digits.drop(direction < 0 ? -whole : whole, surplus, Context.rounding)
    Build.finite(rounded, @__shift - other.shift - extra - 1 + surplus)
  end
end
