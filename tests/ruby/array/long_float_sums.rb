# Long sums are taken in parallel where that is exact. `each.sum` always goes in order.
random = Random.new(5)
kinds = {
  small: -> { random.rand },
  signed: -> { random.rand - 0.5 },
  wide: -> { (random.rand - 0.5) * 10.0**random.rand(-20..20) },
  edge: -> { (random.rand - 0.5) * 2.0**random.rand(0..24) },
  zeros: -> { random.rand(2) * 0.1 },
  mixed: -> { [random.rand, 1, 1r / 3, 1e-300].sample(random:) }
}
kinds.each do |name, draw|
  arrays = Array.new(12) { Array.new(1000 + random.rand(600)) { draw.call } }
  p [name, arrays.all? { it.sum == it.each.sum && it.sum(0.3) == it.each.sum(0.3) }, arrays.last.sum]
end
p ([0.1] * 2000).sum, ([0.0] * 2000).sum(-0.0), ([0.5] * 2000).sum(Float::INFINITY), ([0.5] * 2000).sum(Float::NAN)
# What does not fill a row of lanes is added, and checked, on its own.
p (1024..1032).map { |size| [0.25, 3, 1e-70, 1e70].map { |last| (Array.new(size, 0.1) << last).sum } }.transpose
