seen = []
squares = (1..).lazy.map { seen << it; it * it }.select(&:odd?).drop(1).take(2)
p squares, seen, squares.to_a, seen
p (1..).lazy.zip(Enumerator.produce(1) { it * 2 }).with_index.first(3)
p (1..9).lazy.map { it }.drop(2).size, (1..).lazy.each_slice(2).first(2)
