source = Enumerator.new do |output|
  p fed: output.yield(1, 2)
  output << 3
  :finished
end
p source.peek, source.next_values
source.feed(:answer)
p source.next
p(loop { source.next })
p source.rewind.next
