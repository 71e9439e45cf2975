p [0.1, 0.2, 0.3].sum, Array.new(10, 0.1).sum { it }, (1..10).sum { 0.1 }, [1e100, 1, -1e100].sum
p [1, 2r, 0.5].sum, [2**62, 2**62].sum, [1.0, Float::INFINITY].sum { it }, [[1], [2]].sum([])
