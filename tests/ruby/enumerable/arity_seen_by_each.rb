# `map` shows `each` the arity of its own block. The other methods take anything.
class Rows
  include Enumerable
  def each(&block) = p(block.arity)
end

rows = Rows.new
[proc {}, proc { |a| }, proc { |a, b| }, proc { |*a| }, proc { |a, *b| }, ->(a, b) {}, :to_s].each { rows.map(&it) }
%i[select reject each_with_index find sort_by flat_map].each { |name| rows.send(name) { |a, b| } }
