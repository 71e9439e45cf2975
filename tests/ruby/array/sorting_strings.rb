# Strings sort by their bytes, however long their common start, and equal ones keep their order.
words = ["b", "a\0", "", "a", "prefixed_b", "prefixed", "prefixed_a", "é", "a\0\0", "\0", "prefixed\0", "Z", "\xff"]
p words.sort, words.sort_by(&:reverse)
p %w[bx ay by ax bz].sort_by { it[0] }
p ["é".b, "é", "a".b, "é".b].sort.map { [it, it.encoding.name] }
backwards = Class.new(String) { def <=>(other) = -super }
p %w[a c b].map { backwards.new(it) }.sort
p((["a", 1].sort rescue $!.message))
