# The extremes compare the same pairs as CRuby does, which decides ties and the wording of a failure.
Noisy = Struct.new(:value) do
  def <=>(other) = (print value, ":", other.value, " "; value <=> other.value)
end

list = [3, 1, 4, 1, 5, 9, 2].map { Noisy.new(it) }
first, second, third = list
[
  -> { list.min }, -> { list.max }, -> { list.minmax }, -> { list.each.minmax }, -> { list.each.max },
  -> { list.minmax_by(&:itself) }, -> { list.minmax { _1 <=> _2 } }, -> { list.min { _1 <=> _2 } },
  -> { [first, second, third].max }, -> { [first, second, third].min },
].each { p Array(it.call).map { Noisy === it ? it.value : it } }

mixed = [1, "a"]
[-> { mixed.max }, -> { mixed.min }, -> { [mixed[0], mixed[1]].max }, -> { mixed.minmax }].each do |attempt|
  attempt.call
rescue ArgumentError => error
  puts error.message
end
p %w[b a A B].minmax_by(&:downcase), %w[a A].minmax_by(&:downcase), [].minmax_by { 1 }, [].each.minmax
