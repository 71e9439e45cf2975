edges = [2**62 - 1, 2**62, -2**62, -2**62 - 1, 2**64, -7, 3]
edges.product(edges) do |a, b|
  puts [a + b, a - b, a * b, a.divmod(b), a.remainder(b), a & b, a | b, a ^ b, a <=> b, a.gcd(b)].inspect
end
edges.each { |a| p [-a, ~a, a << 3, a >> 61, a.bit_length, a[62], a[60, 4], a.to_s(36), a.pow(77, 1009)] }
p 2**53 + 1 > 2.0**53, (10**400).fdiv(3 * 10**399), Integer.sqrt(10**40 - 1), (10**20).digits(10**9)
