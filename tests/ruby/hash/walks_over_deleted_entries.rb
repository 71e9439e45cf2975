random = Random.new(7)
table, model = {}, []
20_000.times do |turn|
  key = random.rand(300)
  # It fills and drains by turns.
  if random.rand(10) < (turn / 1000).odd?.then { it ? 1 : 9 }
    model << key unless table.key?(key)
    table[key] = turn
  else
    table.delete(key)
    model.delete(key)
  end
  seen = []
  table.each_key { seen << it }
  abort "turn #{turn}: #{seen} is not #{model}" unless seen == model && model.all? { table.key?(it) }
end
p table.size

sparse = (0...100_000).to_h { [it, it] }.keep_if { |key, _| key % 49_999 == 0 }
p 200_000.times.sum { sparse.sum { |_, value| value } }
sparse.each_key { sparse.delete(49_999) }
sparse[:last] = 1
p sparse
