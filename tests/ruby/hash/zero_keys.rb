# 0.0 and -0.0 are one key, which keeps the sign that it was first stored with.
[0, 20].product([0.0, -0.0].permutation.to_a) do |others, (first, second)|
  table = (1..others).to_h { [it * 0.5, it] }
  table[first] = :first
  table[second] = :second
  p [table.size - others, table.keys.last, table[first], table.key?(second), table[0], table.delete(second)]
end
p [0.0, -0.0].uniq, [-0.0, 1.0] - [0.0], { [0.0] => 1 }[[-0.0]], Set[0.0, -0.0].size, [0.0, -0.0].tally
p({ 0.0 => 1 }.compare_by_identity[-0.0], { Float::NAN => 1 }[0.0 / 0], { 1e300 => 1 }[1e300 * 1])
