# The C library's `pow` rounds a few squares differently from a product, so the two must not stand in for each other.
def raised(base, power) = base**power
def by_float(base) = base**2.0

random = Random.new(1)
bases = Array.new(20_000) { random.rand * 1e18 }
by_library = bases.map { |base| base**2.0 }
[2, 2.0, 2r, 2].each do |power|
  expected = power.eql?(2) ? bases.map { |base| base * base } : by_library
  p bases.zip(expected).count { |base, square| raised(base, power) != square }
end
p bases.map { by_float(it) } == by_library, bases.map { it.to_i**2.0 } == bases.map { it.to_i.to_f**2.0 }
p raised(-1.5, 2), raised(-1.5, 3), raised(-1.5, 2.0), raised(-4.0, 0.5)
