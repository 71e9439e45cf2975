# The iterators that change the array.
class Array
  def map!
    return Primitive.sized_enumerator(self, :map!) unless block_given?
    Primitive.check_frozen(self)
    is_exact = Primitive.same?(Primitive.class_of(self), Array)
    i = 0
    while i < Primitive.array_size(self)
      item = yield(Primitive.array_at(self, i))
      is_exact ? self[i] = item : Primitive.array_store(self, i, item)
      i += 1
    end
    self
  end
  alias collect! map!

  def select!
    return Primitive.sized_enumerator(self, :select!) unless block_given?
    Primitive.array_retain(self) { |item| yield item }
  end
  alias filter! select!

  def keep_if
    return Primitive.sized_enumerator(self, :keep_if) unless block_given?
    Primitive.array_retain(self) { |item| yield item }
    self
  end

  def reject!
    return Primitive.sized_enumerator(self, :reject!) unless block_given?
    Primitive.array_retain(self) { |item| yield(item) ? false : true }
  end

  def delete_if
    return Primitive.sized_enumerator(self, :delete_if) unless block_given?
    Primitive.array_retain(self) { |item| yield(item) ? false : true }
    self
  end

  def sort_by!
    return Primitive.sized_enumerator(self, :sort_by!) unless block_given?
    Primitive.check_frozen(self)
    Primitive.array_size(self) > 1 ? Primitive.array_replace(self, sort_by { |item| yield item }) : self
  end
end

module Primitive
  # Answers the array if anything was removed. If the block leaves early, the items that it has not judged stay.
  def self.array_retain(array)
    Primitive.check_frozen(array)
    kept = seen = 0
    begin
      while seen < Primitive.array_size(array)
        item = Primitive.array_at(array, seen)
        if yield(item)
          Primitive.array_store(array, kept, item) if kept != seen
          kept += 1
        end
        seen += 1
      end
    ensure
      Primitive.array_cut(array, kept, seen)
    end
    array if kept != seen
  end
end
