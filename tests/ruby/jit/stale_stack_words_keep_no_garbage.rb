# A deep call leaves references on the stack. If one stays in an unused slot of the frames that every later turn
# makes, it holds the whole history of the queue.
Link = Struct.new(:value, :rest)

class Line
  def initialize = @first = @last = Link.new(0, nil)

  def advance(value)
    @last = @last.rest = Link.new(value, nil)
    @first = @first.rest
    nil
  end

  def dive(depth, a = @first, b = @first, c = @first)
    depth.zero? ? 0 : [depth].sum { dive(depth - 1) } + a.value + b.value + c.value
  end
end

def batch(line, size)
  size.times { |i| line.advance(i.to_s.size) }
end

def most_live_slots(turns, size, diving)
  line = Line.new
  turn = most = 0
  while turn < turns
    line.dive(20) if diving === turn
    batch(line, size)
    turn += 1
    most = [most, GC.stat(:old_objects)].max
  end
  most
end

# The whole history would be over three million.
p most_live_slots(150, 20_000, 3) < 1_500_000
GC.start
p most_live_slots(12_000, 400, 0..3000) < 1_500_000
