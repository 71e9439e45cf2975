# Methods such as `select` pack several yielded values into one item, which a block takes apart again. A lambda would
# refuse the item, so they run again over a relay that remembers how many values there were.
# not yet closed
module Primitive::Enumerables
  def self.relays?(source, block)
    (Hash === source || !Primitive::Enumerables.yields_singly?(source)) && Primitive::Enumerables.literal_lambda?(block)
  end

  def self.relay(source, name, block, *args)
    count = nil
    items = Enumerator.new do |output|
      source.__send__(:each) do |*values|
        count = name == :find && Primitive::Enumerables.splits_pair?(block, values) ? 2 : values.size
        output.yield(Primitive::Enumerables.pack(values))
      end
    end
    lenient = Primitive::Enumerables.lenient(block)
    result = items.__send__(name, *args) { |item| count > 1 ? lenient.call(item) : block.call(*[item].first(count)) }
    Primitive.same?(result, items) ? source : result
  end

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
