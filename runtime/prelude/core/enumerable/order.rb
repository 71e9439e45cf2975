# Sorting, and finding extremes.
module Enumerable
  def sort(&block) = Primitive.enumerable_to_a(self).sort!(&block)

  def sort_by
    return Primitive.sized_enumerator(self, :sort_by) unless block_given?
    items = []
    keys = []
    each do |packed|
      items << packed
      keys << yield(packed)
    end
    Primitive.sort_by_keys(items, keys)
  end

  def min(count = nil, &block) = Primitive.enumerable_extreme(self, count, -1, &block)

  def max(count = nil, &block) = Primitive.enumerable_extreme(self, count, 1, &block)

  def minmax(&block) = Primitive.enumerable_to_a(self).minmax(&block)

  def min_by(count = nil, &block)
    return Primitive.sized_enumerator(self, :min_by, *(count && [count])) unless block_given?
    Primitive.enumerable_extreme_by(self, count, -1, &block)
  end

  def max_by(count = nil, &block)
    return Primitive.sized_enumerator(self, :max_by, *(count && [count])) unless block_given?
    Primitive.enumerable_extreme_by(self, count, 1, &block)
  end

  def minmax_by
    return Primitive.sized_enumerator(self, :minmax_by) unless block_given?
    keyed = Primitive.enumerable_to_a(self).map { |item| [item, yield(item)] }
    [keyed.min_by(&:last)&.first, keyed.max_by(&:last)&.first]
  end
end

# In these, `sign` is -1 for the least and 1 for the greatest.
module Primitive
  def self.enumerable_extreme(source, count, sign, &block)
    unless nil == count
      items = Primitive.enumerable_to_a(source)
      return Primitive.extremes_by_keys(items, items, count, sign, &block)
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

  def self.enumerable_extreme_by(source, count, sign)
    unless nil == count
      items = Primitive.enumerable_to_a(source)
      return Primitive.extremes_by_keys(items, items.map { |item| yield item }, count, sign)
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
