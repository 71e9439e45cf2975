# Keys that are Arrays go by their first items, and by the rest where those tie or are not both Integers.
random = Random.new(5)
rows = Array.new(400) { [[random.rand(-5..5), random.rand(9) / 2.0, 2**70].sample(random:), random.rand(1000), it] }
p rows.sort_by(&:itself) == rows.sort { |a, b| a <=> b }, rows.sort_by(&:itself).first(4)

backwards = Class.new(Array) { def <=>(other) = -super }
p [1, 3, 2].sort_by { backwards[it] }, [[2, 1], [], [1], [2]].sort_by(&:itself)
[[[1], ["a"]], [[1], 2], [[1, 1], [1, :a]]].each { |keys| keys.sort_by(&:itself) rescue p $!.class }
