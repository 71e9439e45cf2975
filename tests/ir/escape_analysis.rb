# Neither the object nor the pair is allocated.
class Span
  def initialize(from, to) = (@from, @to = from, to)
  def ends = [@from, @to]
end

def subject(from, to)
  low, high = Span.new(from, to).ends
  high - low
end
subject(1, 5)
subject(1, 5)
