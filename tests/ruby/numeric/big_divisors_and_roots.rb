random = Random.new(3)
sums = (60..900).step(7).map do |bits|
  common, a, b = [bits / 3, bits, random.rand(1..bits)].map { |size| random.rand(2**size) + 1 }
  (common * a).gcd(-common * b) + Integer.sqrt(a) + Integer.sqrt(a * a) + Integer.sqrt(a * a - 1)
end
p sums.sum % 1_000_000_007, (2**200).gcd(0), (1..60).sum { |n| Rational(1, n) }
