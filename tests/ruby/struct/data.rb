Span = Data.define(:from, :to) do
  def initialize(from:, to: from) = super
end
Size = Data.define(:width, :height)
p Span.new(1), Span.new(1, 2).with(to: 3), Size.new(height: 2, width: 1), Size.new(1, 2).frozen?
p((Size.new(1, 2) in { width: 1, height: Integer }))
begin
  Size.new(1)
rescue ArgumentError => error
  puts error.message
end
