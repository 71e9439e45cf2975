# The iterators that change the array.
class Array
  def map!
    return Primitive::Enumerators.sized(self, :map!) unless block_given?
    Primitive.check_frozen(self)
    i = 0
    while i < Primitive::Arrays.size(self)
      self[i] = yield(Primitive::Arrays.at(self, i))
      i += 1
    end
    self
  end
  alias collect! map!

  def select!
    return Primitive::Enumerators.sized(self, :select!) unless block_given?
    Primitive::Arrays.retain(self) { |item| yield item }
  end
  alias filter! select!

  def keep_if
    return Primitive::Enumerators.sized(self, :keep_if) unless block_given?
    Primitive::Arrays.retain(self) { |item| yield item }
    self
  end

  def reject!
    return Primitive::Enumerators.sized(self, :reject!) unless block_given?
    Primitive::Arrays.retain(self) { |item| yield(item) ? false : true }
  end

  def delete_if
    return Primitive::Enumerators.sized(self, :delete_if) unless block_given?
    Primitive::Arrays.retain(self) { |item| yield(item) ? false : true }
    self
  end

  def sort_by!
    return Primitive::Enumerators.sized(self, :sort_by!) unless block_given?
    Primitive.check_frozen(self)
    return self unless size > 1
    items = []
    keys = map { |item| items << item and yield item }
    replace(Primitive::Enumerables.sort_by_keys(items, keys))
  end
end

module Primitive::Arrays
  # Answers the array if anything was removed. If the block leaves early, the items that it has not judged stay.
  def self.retain(array)
    Primitive.check_frozen(array)
    kept = seen = 0
    begin
      while seen < Primitive::Arrays.size(array)
        item = Primitive::Arrays.at(array, seen)
        if yield(item)
          Primitive::Arrays.store(array, kept, item) if kept != seen
          kept += 1
        end
        seen += 1
      end
    ensure
      Primitive::Arrays.cut(array, kept, seen)
    end
    array if kept != seen
  end
end
