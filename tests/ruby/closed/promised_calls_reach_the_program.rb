# Built-in methods call the methods that their contract names, however the program has overridden them.
module Loud
  def each(&) = (puts "each"; super)
end

Letters = Class.new(Array) { include Loud }
{
  subclass: Letters[3, 1], singleton: [3, 1].extend(Loud), prepended: Class.new(Array) { prepend Loud }[3, 1],
}.each do |kind, list|
  p [kind, list.each_slice(1).to_a, list.sort_by(&:itself), list.inject(:+), list.group_by(&:odd?), list.lazy.to_a]
  p list.map(&:succ), list.sum, list.minmax
end

pattern = Object.new
def pattern.===(other) = other == 2
p [[1, 2].any?(pattern), [2].all?(pattern), [1].none?(pattern), [1, 2].one?(pattern), [1, 2].grep(pattern)]
p({ 1 => 2 }.any?(pattern), [1, 2, 3].slice_before(pattern).to_a, [1, 2, 3].lazy.grep_v(pattern).to_a)

Joined = Class.new(String) { def +(other) = Joined.new("#{self}-#{other}") }
p %w[b c].sum(Joined.new("a")), %w[b c].sum(Joined.new("a"), &:upcase), %w[b c].each.sum(Joined.new("a"))

error = Class.new(StandardError) { def message = "mine" }.new("theirs")
p error.detailed_message
p(begin; 1 => String; rescue NoMatchingPatternError; $!.message; end)
