# Lengths on both sides of each change of method, with the patterns of bits that strain carries and estimates.
MODULUS = 2**61 - 1
random = Random.new(5)
shapes = lambda do |bits|
  [random.rand(1 << bits) | 1 << (bits - 1), (1 << bits) - 1, 1 << (bits - 1), (1 << bits) - (1 << bits / 2) + 1]
end

[[19_990, 20_010], [20_000, 20_000], [40_960, 40_960], [40_961, 41_024], [48_100, 48_000], [163_840, 99_999], [700_000, 50_000]].each do |lengths|
  checksum = 0
  shapes.(lengths[0]).product(shapes.(lengths[1])) do |left, right|
    product = left * right
    raise "product" unless product % MODULUS == left % MODULUS * (right % MODULUS) % MODULUS && -left * right == -product
    [0, right - 1].each { |rest| raise "quotient" unless (product + rest).divmod(right) == [left, rest] }
    raise "signs" unless (product + 1).divmod(-right) == [-left - 1, 1 - right] && (-product - 1).remainder(right) == -1
    checksum += product % 1_000_003
  end
  p checksum
end

[30_000, 200_001, 450_000].flat_map(&shapes).each do |root|
  square = root * root
  raise "root" unless [square - 1, square, square + 2 * root].map { Integer.sqrt(it) } == [root - 1, root, root]
end

p [3**100_001, (-7)**50_001, (-12)**40_000, (2**30_000 + 1)**3, (-2)**99_999].map { [it.bit_length, it % MODULUS] }

[7**40_000, -3**300_000, 10**64_000, 10**64_000 - 1, 10**130_000 + 1].product([10, 3, 36]) do |number, radix|
  text = number.to_s(radix)
  raise "digits" unless text.to_i(radix) == number
  p [text.size, text[0, 12], text[-12..], text.sum]
end
p ("1_0" * 30_000).to_i % MODULUS, ("0" * 70_000 + "12").to_i, (7**60_000).digits(1000).sum
