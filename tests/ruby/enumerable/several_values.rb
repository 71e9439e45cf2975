class Pairs
  include Enumerable

  def each
    yield 1, 2
    yield [3, 4]
  end
end

pairs = Pairs.new
p pairs.to_a, pairs.map { |first| first }, pairs.select { |both| both }, pairs.flat_map { |*all| all }
p pairs.each_with_index.map { |(a, b), index| a + b + index }
p({ a: 1 }.map(&->(key, value) { [value, key] }))
