require "bigdecimal"

class BigDecimal < Numeric
  module ::BigMath
    module_function

    def sqrt(x, digits) = Series.argument(x, Series.check_digits(digits, :sqrt)).sqrt(digits)
    def E(digits) = BigMath.exp(1, Series.check_digits(digits, :E))
    def PI(digits) = Series.evaluate(Series.check_digits(digits, :PI)) { |one| Series.pi(one) }
    def sin(x, digits) = Series.wave(x, Series.check_digits(digits, :sin), 1)
    def cos(x, digits) = Series.wave(x, Series.check_digits(digits, :cos), 0)

    def tan(x, digits)
      spare = Series.check_digits(digits, :tan) + Series::GUARD_DIGITS
      BigMath.sin(x, spare).div(BigMath.cos(x, spare), digits)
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

  # The sine if the series' first power is one, and the cosine if it is zero.
  def Series.wave(x, digits, first_power)
    x = argument(x, digits)
    return Build.nan unless x.finite?
    evaluate(digits, digits + x.exponent.abs + x.n_significant_digits) do |one|
      angle = fixed(x, one).remainder(2 * pi(one))
      sum(first_power == 1 ? angle : one) do |term, index|
        power = 2 * index + first_power
        -term * angle * angle / (one * one * power * (power - 1))
      end
    end
  end
end
