require "bigdecimal"

class BigDecimal < Numeric
  module ::BigMath
    module_function

    def sqrt(x, digits) = Series.argument(x, Series.check_digits(digits, :sqrt)).sqrt(digits)
    def E(digits) = BigMath.exp(1, Series.check_digits(digits, :E))
    def PI(digits) = Series.evaluate(Series.check_digits(digits, :PI)) { |one| Series.pi(one) }
    def sin(x, digits) = Series.wave(x, Series.check_digits(digits, :sin), 1)
    def cos(x, digits) = Series.wave(x, Series.check_digits(digits, :cos), 0)

    def tan(x, digits) = Series.derive(:tan, digits, x) { |n, x| BigMath.sin(x, n).div(BigMath.cos(x, n), n) }
    def asin(x, digits) = Series.derive(:asin, digits, x) { |n, x| BigMath.atan2(x, Series.leg(x, n, :asin), n) }
    def acos(x, digits) = Series.derive(:acos, digits, x) { |n, x| BigMath.atan2(Series.leg(x, n, :acos), x, n) }
    def sinh(x, digits) = Series.derive(:sinh, digits, x) { |n, x| BigMath.exp(x, n).sub(BigMath.exp(-x, n), n).div(2, n) }
    def cosh(x, digits) = Series.derive(:cosh, digits, x) { |n, x| BigMath.exp(x, n).add(BigMath.exp(-x, n), n).div(2, n) }
    def tanh(x, digits) = Series.derive(:tanh, digits, x) { |n, x| BigDecimal(1).sub(BigDecimal(2).div(BigMath.exp(2 * x, n).add(1, n), n), n) }
    def asinh(x, digits) = Series.derive(:asinh, digits, x) { |n, x| BigMath.log(x.abs + BigMath.hypot(x, 1, n), n) * (x.sign <=> 0) }
    def acosh(x, digits) = Series.derive(:acosh, digits, x) { |n, x| BigMath.log(x + Series.within(x, x >= 1, :acosh).then { (x * x - 1).sqrt(n) }, n) }
    def atanh(x, digits) = Series.derive(:atanh, digits, x) { |n, x| BigMath.log((1 + Series.within(x, x.abs <= 1, :atanh)).div(1 - x, n), n).div(2, n) }
    def log2(x, digits) = Series.derive(:log2, digits, x) { |n, x| BigMath.log(x, n).div(BigMath.log(2, n), n) }
    def log10(x, digits) = Series.derive(:log10, digits, x) { |n, x| BigMath.log(x, n).div(BigMath.log(10, n), n) }
    def log1p(x, digits) = Series.derive(:log1p, digits, x) { |n, x| BigMath.log(x + 1, n) }
    def expm1(x, digits) = Series.derive(:expm1, digits, x) { |n, x| BigMath.exp(x, n).sub(1, n) }
    def cbrt(x, digits) = Series.derive(:cbrt, digits, x) { |n, x| x.abs.power(BigDecimal(1).div(3, n), n) * (x.sign <=> 0) }
    def hypot(x, y, digits) = Series.derive(:hypot, digits, x, y) { |n, x, y| (x * x).add(y * y, n).sqrt(n) }

    def atan2(y, x, digits)
      Series.derive(:atan2, digits, y, x) do |n, y, x|
        y, x = BigDecimal(y.infinite?), BigDecimal(x.infinite?) if y.infinite? && x.infinite?
        angle = y.zero? ? y : BigMath.atan(y.div(x, n), n)
        x.sign < 0 ? angle + BigMath.PI(n) * (y.sign <=> 0) : angle
      end
    end

    def atan(x, digits)
      x = Series.argument(x, Series.check_digits(digits, :atan))
      return x if x.nan? || x.zero?
      Series.evaluate(digits, digits + [-x.exponent, 0].max) do |one|
        next Series.pi(one) * x.infinite? / 2 if x.infinite?
        # Each step halves the angle.
        halvings = 4
        tangent = halvings.times.inject(Series.fixed(x, one)) { |t, _| t * one / (one + Integer.sqrt(one * one + t * t)) }
        Series.odd_powers(tangent, -1, one) << halvings
      end
    end
  end

  # Yields a working precision and the arguments, and rounds the result. Small arguments lose digits to cancellation.
  def Series.derive(function, digits, *values)
    digits = check_digits(digits, function)
    values = values.map { |value| argument(value, digits) }
    return BigDecimal("NaN") if values.any?(&:nan?)
    yield(digits + Series::GUARD_DIGITS + [-values[0].exponent, 0].max, *values).mult(1, digits)
  end

  def Series.within(x, is_allowed, function) = is_allowed ? x : raise(Math::DomainError, "Out of domain argument for #{function}")

  # The other leg of a right triangle whose hypotenuse is one.
  def Series.leg(x, digits, function) = (1 - within(x, x.abs <= 1, function) * x).sqrt(digits)

  # The sine if the series' first power is one, and the cosine if it is zero.
  def Series.wave(x, digits, first_power)
    x = argument(x, digits)
    return BigDecimal("NaN") unless x.finite?
    evaluate(digits, digits + x.exponent.abs + x.n_significant_digits) do |one|
      angle = fixed(x, one).remainder(2 * pi(one))
      sum(first_power == 1 ? angle : one) do |term, index|
        power = 2 * index + first_power
        -term * angle * angle / (one * one * power * (power - 1))
      end
    end
  end
end
