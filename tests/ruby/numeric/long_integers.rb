# Integers around one, two and three words, and long enough for every way of multiplying and dividing.
def checksum(number) = number % 1_000_000_007

edges = [0, 1, 2**62, 2**63, 2**64 - 1, 2**64, 2**127 + 1, 2**128 - 1, 2**128, 2**192 + 5].flat_map { [it, -it] }
%i[+ - * & | ^ gcd / % remainder].each do |operator|
  pairs = edges.product(edges).reject { |_, right| right == 0 && %i[/ % remainder].include?(operator) }
  puts "#{operator} #{checksum(pairs.each_with_index.sum { |(left, right), n| left.send(operator, right) * n })}"
end
p edges.map { [it >> 1, it >> 64, it >> 200, it[64], it.bit_length, it.size].sum }.then { checksum(it.sum) }
p edges.map(&:to_f).uniq, edges.all? { Marshal.load(Marshal.dump(it)).eql?(it) }, (edges + edges.map { it + 0 }).uniq.size
p edges.map { [it.abs].pack("w").unpack1("w") } == edges.map(&:abs), [-2**64 - 1, 2**64 + 2].pack("Q2").bytes

[1, 2, 2**64 + 1, 2**127 - 1, 2**128, 2**521 - 1].each do |modulus|
  p [3.pow(2**70, modulus), -7.pow(2**64 + 1, modulus), (2**200).pow(0, -modulus), (2**200 + 1).pow(5, -modulus)].map { checksum(it) }
end

[2000, 30_000, 400_000].each do |size|
  left, right = 3**size + 1, 7**(size / 3) - 2
  quotient, rest = (left * right + 5).divmod(-right)
  p [checksum(left * left), checksum(quotient), checksum(rest), checksum(Integer.sqrt(left)), left.to_s.to_i == left]
end
p (10**500 + 7).digits(10**30).size, (7**300).digits(7).tally, (2**256 - 1).digits(2**64), (36**40).to_s(36)
p Random.new(2**100).rand(2**130), Random.new(3).rand(2**64), 1e30.to_i, (2**70).fdiv(3**50), "%x" % -2**70
