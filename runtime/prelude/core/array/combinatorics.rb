# Combinations and permutations. Each works on a copy, and steps an array of indexes into it.
class Array
  def combination(length)
    count = Primitive.to_long(length)
    unless block_given?
      return Primitive::Enumerators.over(self, :combination, length) do
        Primitive::Arrays.binomial(Primitive::Arrays.size(self), count)
      end
    end
    items = Primitive::Arrays.copy(self)
    spare = items.size - count
    return self if count < 0 || spare < 0
    indexes = Array.new(count) { |place| place }
    while true
      yield Primitive::Arrays.pick(items, indexes)
      place = count - 1
      place -= 1 while place >= 0 && indexes[place] == spare + place
      return self if place < 0
      indexes[place] += 1
      indexes[place] = indexes[place - 1] + 1 while (place += 1) < count
    end
  end

  def repeated_combination(length)
    count = Primitive.to_long(length)
    unless block_given?
      return Primitive::Enumerators.over(self, :repeated_combination, length) do
        count == 0 ? 1 : Primitive::Arrays.binomial(Primitive::Arrays.size(self) + count - 1, count)
      end
    end
    Primitive::Arrays.count_off(self, count, true) { |chosen| yield chosen }
  end

  def repeated_permutation(length)
    count = Primitive.to_long(length)
    unless block_given?
      return Primitive::Enumerators.over(self, :repeated_permutation, length) do
        count < 0 ? 0 : Primitive::Arrays.size(self)**count
      end
    end
    Primitive::Arrays.count_off(self, count, false) { |chosen| yield chosen }
  end

  def permutation(length = nil)
    unless block_given?
      return Primitive::Enumerators.over(self, :permutation, *(length && [length])) do
        size = Primitive::Arrays.size(self)
        Primitive::Arrays.falling_factorial(size, length ? Primitive.to_long(length) : size)
      end
    end
    items = Primitive::Arrays.copy(self)
    size = items.size
    count = nil == length ? size : Primitive.to_long(length)
    return self if count < 0 || count > size
    indexes = Array.new(count) { |place| place }
    used = Array.new(size) { |index| index < count }
    while true
      yield Primitive::Arrays.pick(items, indexes)
      return self unless Primitive::Arrays.next_permutation(indexes, used)
    end
  end
end

module Primitive::Arrays
  def self.falling_factorial(size, count) = count < 0 || count > size ? 0 : (size - count + 1..size).inject(1, :*)

  def self.binomial(size, count)
    return 0 if count < 0 || count > size
    count = size - count if count > size - count
    Primitive::Arrays.falling_factorial(size, count) / Primitive::Arrays.falling_factorial(count, count)
  end

  def self.next_permutation(indexes, used)
    place = indexes.size - 1
    index = nil
    while place >= 0
      index = indexes[place]
      used[index] = false
      index += 1
      index += 1 while used[index]
      break if index < used.size
      place -= 1
    end
    return false if place < 0
    used[indexes[place] = index] = true
    index = 0
    while (place += 1) < indexes.size
      index += 1 while used[index]
      used[indexes[place] = index] = true
    end
    true
  end

  # Steps the indexes as an odometer does; if `ascending`, a wheel restarts from the one before it.
  def self.count_off(array, count, ascending)
    items = Primitive::Arrays.copy(array)
    return array if count < 0 || (items.empty? && count > 0)
    indexes = Array.new(count, 0)
    while true
      yield Primitive::Arrays.pick(items, indexes)
      place = count - 1
      place -= 1 while place >= 0 && indexes[place] == items.size - 1
      return array if place < 0
      restart = indexes[place] += 1
      indexes[place] = ascending ? restart : 0 while (place += 1) < count
    end
  end
end
