Span = Struct.new(:begin, :end) { def exclude_end? = true }

list = [0, 1, 2, 3]
p list[Span.new(1, 3)], list.values_at(Span.new(0, 2)), "abcd"[Span.new(1, -1)]
list[Span.new(0, 2)] = :x
p list.slice!(Span.new(0, 1)), list
