first, *rest = queues = Array.new(4) { SizedQueue.new(64) }
queues.each_cons(2) do |input, output|
  Thread.new do
    while (number = input.pop)
      output << number + 1
    end
    output.close
  end
end
Thread.new do
  500_000.times { first << it }
  first.close
end
total = 0
while (number = rest.last.pop)
  total += number
end
puts total
