numbers = (1..1000).to_a
total = 0
2000.times do |round|
  numbers.map { |number| number + round }.select { |number| number % 3 == 0 }.each { |number| total += number }
end
puts total
