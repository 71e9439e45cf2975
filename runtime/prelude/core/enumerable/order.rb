# Sorting, and finding extremes.
module Enumerable
  def sort(&block) = Primitive::Enumerables.items(self).sort!(&block)

  def sort_by(&block)
    return Primitive::Enumerators.sized(self, :sort_by) unless block_given?
    return relay(:sort_by, block) if relays?(block)
    items = []
    keys = []
    dispatch(self).each do |packed|
      items << packed
      keys << yield(packed)
    end
    Primitive::Enumerables.sort_by_keys(items, keys)
  end

  def min(count = nil, &block) = Primitive::Enumerables.extreme(self, count, -1, &block)

  def max(count = nil, &block) = Primitive::Enumerables.extreme(self, count, 1, &block)

  def minmax(&block) = Primitive::Enumerables.minmax(Primitive::Enumerables.items(self), &block)

  def min_by(count = nil, &block)
    return Primitive::Enumerators.sized(self, :min_by, *(count && [count])) unless block_given?
    return relay(:min_by, block, count) if relays?(block)
    Primitive::Enumerables.extreme_by(self, count, -1, &block)
  end

  def max_by(count = nil, &block)
    return Primitive::Enumerators.sized(self, :max_by, *(count && [count])) unless block_given?
    return relay(:max_by, block, count) if relays?(block)
    Primitive::Enumerables.extreme_by(self, count, 1, &block)
  end

  def minmax_by(&block)
    return Primitive::Enumerators.sized(self, :minmax_by) unless block_given?
    return relay(:minmax_by, block) if relays?(block)
    items = []
    keys = []
    dispatch(self).each do |packed|
      items << packed
      keys << yield(packed)
    end
    Primitive::Enumerables.both_extremes(items, keys) { |left, right| Primitive.compare(left, right) }
  end
end

# In these, `sign` is -1 for the least and 1 for the greatest.
module Primitive::Enumerables
  def self.extreme_count(count)
    count = Primitive.to_long(count)
    count < 0 ? raise(ArgumentError, "negative size (#{count})") : count
  end

  def self.extreme(source, count, sign, &block)
    unless nil == count
      return [] if (count = extreme_count(count)) == 0
      items = Primitive::Enumerables.items(source)
      return Primitive::Enumerables.extremes_by_keys(items, items, count, sign, &block)
    end
    found = best = nil
    dispatch(source).each do |packed|
      order = Primitive.to_ordering(yield(packed, best), packed, best) if found && block
      order = Primitive.compare(packed, best) if found && !block
      best = packed if !found || order == sign
      found = true
    end
    best
  end

  def self.minmax(items)
    both_extremes(items, items) do |left, right|
      block_given? ? Primitive.to_ordering(yield(left, right), left, right) : Primitive.compare(left, right)
    end
  end

  # The block orders two keys. Neighbours are compared first, which saves a quarter of the comparisons.
  def self.both_extremes(items, keys)
    least = greatest = nil
    first = 0
    while first < keys.size
      order = first + 1 < keys.size ? yield(keys[first], keys[first + 1]) : 0
      lower = order > 0 ? first + 1 : first
      higher = order < 0 ? first + 1 : first
      least = lower if !least || yield(keys[lower], keys[least]) < 0
      greatest = higher if !greatest || yield(keys[higher], keys[greatest]) > 0
      first += 2
    end
    least ? [items[least], items[greatest]] : [nil, nil]
  end

  def self.extreme_by(source, count, sign)
    unless nil == count
      return [] if (count = extreme_count(count)) == 0
      items = []
      keys = []
      dispatch(source).each do |packed|
        items << packed
        keys << yield(packed)
      end
      return Primitive::Enumerables.extremes_by_keys(items, keys, count, sign)
    end
    found = best = best_key = nil
    dispatch(source).each do |packed|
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
