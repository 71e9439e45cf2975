# Finding, counting and testing items with a block.
class Array
  def find(if_none = nil)
    return Primitive::Enumerators.over(self, :find, *(if_none && [if_none])) unless block_given?
    i = 0
    while i < Primitive::Arrays.size(self)
      item = Primitive::Arrays.at(self, i)
      return item if yield(item)
      i += 1
    end
    dispatch(if_none)&.call
  end
  alias detect find

  def rfind(if_none = nil)
    return Primitive::Enumerators.over(self, :rfind, *(if_none && [if_none])) unless block_given?
    i = Primitive::Arrays.size(self)
    while i > 0
      item = Primitive::Arrays.at(self, i -= 1)
      return item if yield(item)
      i = Primitive::Arrays.size(self) if i > Primitive::Arrays.size(self)
    end
    dispatch(if_none)&.call
  end

  def index(wanted = (no_item = true; nil))
    unless no_item
      Primitive::Warnings.warn("given block not used") if block_given?
      return Primitive::Arrays.index(self, wanted)
    end
    return Primitive::Enumerators.over(self, :index) unless block_given?
    i = 0
    while i < Primitive::Arrays.size(self)
      return i if yield(Primitive::Arrays.at(self, i))
      i += 1
    end
  end
  alias find_index index

  def rindex(wanted = (no_item = true; nil))
    return Primitive::Enumerators.over(self, :rindex) if no_item && !block_given?
    Primitive::Warnings.warn("given block not used") if block_given? && !no_item
    i = Primitive::Arrays.size(self)
    while i > 0
      item = Primitive::Arrays.at(self, i -= 1)
      return i if no_item ? yield(item) : Primitive.equals?(item, wanted)
      i = Primitive::Arrays.size(self) if i > Primitive::Arrays.size(self)
    end
  end

  def count(wanted = (no_item = true; nil))
    unless no_item
      Primitive::Warnings.warn("given block not used") if block_given?
      return Primitive::Arrays.count(self, wanted)
    end
    return Primitive::Arrays.size(self) unless block_given?
    count = i = 0
    while i < Primitive::Arrays.size(self)
      count += 1 if yield(Primitive::Arrays.at(self, i))
      i += 1
    end
    count
  end

  def any?(pattern = (no_pattern = true; nil))
    Primitive::Warnings.warn("given block not used") if block_given? && !no_pattern
    i = 0
    while i < Primitive::Arrays.size(self)
      item = Primitive::Arrays.at(self, i)
      return true if no_pattern ? (block_given? ? yield(item) : item) : dispatch(pattern) === item
      i += 1
    end
    false
  end

  def all?(pattern = (no_pattern = true; nil))
    Primitive::Warnings.warn("given block not used") if block_given? && !no_pattern
    i = 0
    while i < Primitive::Arrays.size(self)
      item = Primitive::Arrays.at(self, i)
      return false unless no_pattern ? (block_given? ? yield(item) : item) : dispatch(pattern) === item
      i += 1
    end
    true
  end

  def none?(pattern = (no_pattern = true; nil))
    Primitive::Warnings.warn("given block not used") if block_given? && !no_pattern
    i = 0
    while i < Primitive::Arrays.size(self)
      item = Primitive::Arrays.at(self, i)
      return false if no_pattern ? (block_given? ? yield(item) : item) : dispatch(pattern) === item
      i += 1
    end
    true
  end

  def one?(pattern = (no_pattern = true; nil))
    Primitive::Warnings.warn("given block not used") if block_given? && !no_pattern
    count = i = 0
    while count < 2 && i < Primitive::Arrays.size(self)
      item = Primitive::Arrays.at(self, i)
      count += 1 if no_pattern ? (block_given? ? yield(item) : item) : dispatch(pattern) === item
      i += 1
    end
    count == 1
  end

  def bsearch
    return Primitive::Enumerators.over(self, :bsearch) unless block_given?
    index = bsearch_index { |item| yield item }
    index && Primitive::Arrays.item(self, index)
  end

  def bsearch_index
    return Primitive::Enumerators.over(self, :bsearch_index) unless block_given?
    Primitive::Arrays.bsearch_integers(0, size) { |i| yield Primitive::Arrays.item(self, i) }
  end
end

module Primitive::Arrays
  def self.item(array, index) = (Primitive::Arrays.at(array, index) if index < Primitive::Arrays.size(array))

  # Searches low...high, in whichever mode the block's answers ask for.
  # Of two middles, a Range tries the one nearer its start, or nearer zero if it spans zero, and an Array the other.
  # That decides which of several matches is found.
  def self.bsearch_integers(low, high, is_range = false)
    found = nil
    while low < high
      middle = low + (high - low - (is_range && !(high >= 0 && low + high <= 0) ? 1 : 0)) / 2
      answer = yield(middle)
      if true == answer
        found = high = middle
      elsif !answer
        low = middle + 1
      else
        direction = Primitive::Arrays.bsearch_direction(answer)
        return middle if direction == 0
        direction < 0 ? high = middle : low = middle + 1
      end
    end
    found
  end

  def self.bsearch_direction(answer)
    return Primitive.compare(answer, 0) if Numeric === answer
    raise TypeError, "wrong argument type #{Primitive.class_of(answer)} (must be numeric, true, false or nil)"
  end

  # What array[(first..last).step(step)] selects.
  def self.stepped_slice(array, sequence)
    Primitive.to_long(sequence) unless Enumerator::ArithmeticSequence === sequence
    step = Primitive.to_long(sequence.step)
    raise ArgumentError, "slice step cannot be zero" if step == 0
    first, last = [sequence.begin, sequence.end].map { |edge| edge && Primitive.to_long(edge) }
    exclusive = sequence.exclude_end? && last
    if step < 0
      first, last = exclusive ? last + 1 : last, first
      exclusive = false
    end
    size = Primitive::Arrays.size(array)
    start = first && first < 0 ? first + size : first || 0
    stop = last ? (last < 0 ? last + size : last) + (exclusive ? 0 : 1) : size
    if start < 0 || start > size || stop - start > size
      raise RangeError, "#{sequence.inspect} out of range" if step.abs > 1
      return if start < 0 || start > size
    end
    stop = size if stop > size
    from = step < 0 ? stop - 1 : start
    Array.new(stop > start ? (stop - start).ceildiv(step.abs) : 0) { |i| Primitive::Arrays.at(array, from + i * step) }
  end
end
