[0, 42, 2**32, 2**40 + 5, -(3**90)].each do |seed|
  random = Random.new(seed)
  p [random.rand, random.rand(6), random.rand(2**40), random.rand(10**30), random.rand(2.5), random.bytes(5)]
  p [random.rand(-3..3), random.rand(1.0..2.0), random.rand(1.0...2.0)]
  items = (1..30).to_a
  p items.shuffle(random:), items.sample(random:), items.sample(4, random:), items.sample(15, random:)
  p Marshal.load(Marshal.dump(random)).rand == random.rand
end
srand(7)
p rand, rand(100), Random.rand(100), [1, 2, 3].shuffle, srand
