# Compiled code multiplies instead of dividing, which is hardest just beside multiples and at the ends of the range.
LARGEST = 2**62 - 1
[3, 5, 7, 10, 641, 2**31 - 1, 2**32 + 1, 10**18, 2**61 + 1, LARGEST].each do |divisor|
  divide = eval("->(n) { [n / #{divisor}, n % #{divisor}] }")
  multiples = [0, 1, 2, 1000, LARGEST / divisor - 1, LARGEST / divisor].map { it * divisor }
  dividends = (multiples + [LARGEST]).product([-1, 0, 1], [1, -1]).map { |base, step, sign| (base + step) * sign }
  dividends.select! { it.between?(~LARGEST, LARGEST) }
  wanted = dividends.map { [Rational(it, divisor).floor, it - Rational(it, divisor).floor * divisor] }
  p 200.times.all? { dividends.map(&divide) == wanted }
end
