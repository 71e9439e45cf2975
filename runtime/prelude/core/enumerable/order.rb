# Sorting, and finding extremes.
# not yet closed
module Enumerable
  def sort(&block) = Primitive::Enumerables.items(self).sort!(&block)

  def sort_by(&block)
    return Primitive::Enumerators.sized(self, :sort_by) unless block_given?
    return Primitive::Enumerables.relay(self, :sort_by, block) if block.lambda? && Primitive::Enumerables.relays?(self, block)
    items = []
    keys = []
    each do |packed|
      items << packed
      keys << yield(packed)
    end
    Primitive::Enumerables.sort_by_keys(items, keys)
  end

  def min(count = nil, &block) = Primitive::Enumerables.extreme(self, count, -1, &block)

  def max(count = nil, &block) = Primitive::Enumerables.extreme(self, count, 1, &block)

  def minmax(&block) = Primitive::Enumerables.items(self).minmax(&block)

  def min_by(count = nil, &block)
    return Primitive::Enumerators.sized(self, :min_by, *(count && [count])) unless block_given?
    return Primitive::Enumerables.relay(self, :min_by, block, count) if block.lambda? && Primitive::Enumerables.relays?(self, block)
    Primitive::Enumerables.extreme_by(self, count, -1, &block)
  end

  def max_by(count = nil, &block)
    return Primitive::Enumerators.sized(self, :max_by, *(count && [count])) unless block_given?
    return Primitive::Enumerables.relay(self, :max_by, block, count) if block.lambda? && Primitive::Enumerables.relays?(self, block)
    Primitive::Enumerables.extreme_by(self, count, 1, &block)
  end

  def minmax_by(&block)
    return Primitive::Enumerators.sized(self, :minmax_by) unless block_given?
    return Primitive::Enumerables.relay(self, :minmax_by, block) if block.lambda? && Primitive::Enumerables.relays?(self, block)
    found = least = least_key = greatest = greatest_key = nil
    each do |packed|
      key = yield(packed)
      least, least_key = packed, key if !found || Primitive.compare(least_key, key) > 0
      greatest, greatest_key = packed, key if !found || Primitive.compare(greatest_key, key) < 0
      found = true
    end
    [least, greatest]
  end
end

# In these, `sign` is -1 for the least and 1 for the greatest.
module Primitive::Enumerables
  def self.extreme(source, count, sign, &block)
    unless nil == count
      items = Primitive::Enumerables.items(source)
      return Primitive::Enumerables.extremes_by_keys(items, items, count, sign, &block)
    end
    found = best = nil
    source.__send__(:each) do |packed|
      order = Primitive.to_ordering(yield(packed, best), packed, best) if found && block
      order = Primitive.compare(packed, best) if found && !block
      best = packed if !found || order == sign
      found = true
    end
    best
  end

  def self.extreme_by(source, count, sign)
    unless nil == count
      return [] if (count = Primitive.to_long(count)) == 0
      items = []
      keys = []
      source.__send__(:each) do |packed|
        items << packed
        keys << yield(packed)
      end
      return Primitive::Enumerables.extremes_by_keys(items, keys, count, sign)
    end
    found = best = best_key = nil
    source.__send__(:each) do |packed|
      key = yield(packed)
      if !found || Primitive.compare(key, best_key) == sign
        found = true
        best = packed
        best_key = key
      end
    end
    best
  end
end
