counts = Hash.new(0)
names = Array.new(500) { |index| "name#{index}" }
1_000_000.times do |index|
  counts[index * 7919 % 5003] += 1
  counts[names[index % names.size]] += 1
end
puts counts.size
