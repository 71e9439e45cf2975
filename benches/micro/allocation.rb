class Link
  attr_reader :value, :rest

  def initialize(value, rest)
    @value = value
    @rest = rest
  end
end

total = 0
300.times do
  list = nil
  10_000.times { |index| list = Link.new([index, total], list) }
  total += list.rest.value.first
end
puts total
