# Methods such as `select` pack what `each` yields into one item, which a block takes apart again. Some blocks can tell
# the difference, so for them the method runs again over a relay that remembers how many values there were.
module Enumerable
  internal

  def relays?(block)
    return Primitive::Enumerables.counts_values?(block) unless Primitive::Enumerables.yields_singly?(self)
    block.lambda? && Hash === self && Primitive::Enumerables.literal_lambda?(block)
  end

  def relay(name, block, *args)
    count = nil
    items = Enumerator.new do |output|
      dispatch(self).each do |*values|
        splits = name == :find && block.lambda? && Primitive::Enumerables.splits_pair?(block, values)
        count = splits ? 2 : values.size
        output.yield(Primitive::Enumerables.pack(values))
      end
    end
    lenient = Primitive::Enumerables.lenient(block)
    result = Primitive.send_built_in(items, name, *args) do |item|
      count > 1 ? lenient.call(item) : block.call(*[item].first(count))
    end
    Primitive.same?(result, items) ? self : result
  end
end

module Primitive::Enumerables
  # For `map` and `find`, Hash#each gives a key and a value to a lambda that needs both, even through another `each`.
  # It must be called from the block that `each` yields to.
  def self.splits_pair?(block, values)
    values.size == 1 && block.arity > 1 && caller_locations(0, 2).any? { |place| place.label == "Hash#each" }
  end

  # A block that gives an Array to a lambda as a block would take it: spread, with extras dropped and gaps nil.
  def self.lenient(block)
    return block unless Primitive::Enumerables.literal_lambda?(block)
    kinds = block.parameters.map(&:first)
    required = kinds.count(:req)
    named = required + kinds.count(:opt)
    has_rest = kinds.include?(:rest)
    proc do |item|
      values = (named > (has_rest ? 0 : 1) && Primitive.try_to_ary(item)) || [item]
      values += Array.new(required - values.size) if values.size < required
      block.call(*(has_rest ? values : values.first(named)))
    end
  end
end
