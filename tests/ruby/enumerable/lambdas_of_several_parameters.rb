class Registry
  include Enumerable
  def each(&) = {a: 1, b: 2}.each(&)
end

sources = {
  hash: {a: 1, b: 2}, registry: Registry.new, indexed: %i[a b].each_with_index, pairs: [[:a, 1], [:b, 2]].each
}
calls = [
  :find, :map, :select, :reject, :partition, :group_by, :sort_by, :min_by, [:max_by, 1], :minmax_by, :drop_while,
  :each_entry, [:cycle, 2], [:grep, Array], [:zip, [7, 8]]
]
sources.each do |name, source|
  calls.each do |call|
    seen = []
    source.send(*call, &->(first, second) { (seen << [first, second]).size })
    puts "#{name} #{call}: #{seen}"
  rescue ArgumentError => error
    puts "#{name} #{call}: #{error.message}"
  end
end

p [[:a, 1]].to_h(&->(key, value) { [value, key] })
[1].zip([2], &->(left, right) { p left + right })
p %i[a b].each_with_index.select(&->(*pair, last) { p pair })
p %i[a b].each_with_index.reject(&->(_, index, absent) { absent || index == 0 })
p %i[a b].each_with_index.group_by(&:last)
