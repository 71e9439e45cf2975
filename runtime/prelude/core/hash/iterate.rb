# Hash's iterators. While one runs, the hash refuses new keys, so the positions of its entries hold.
class Hash
  def each
    return Primitive.sized_enumerator(self, :each) unless block_given?
    Primitive.hash_iterating(self, 1)
    begin
      position = -1
      while (position = Primitive.hash_next(self, position + 1))
        yield [Primitive.hash_key(self, position), Primitive.hash_value(self, position)]
      end
    ensure
      Primitive.hash_iterating(self, -1)
    end
    self
  end
  alias each_pair each

  def each_key
    return Primitive.sized_enumerator(self, :each_key) unless block_given?
    Primitive.hash_each(self) { |key, _value, _position| yield key }
  end

  def each_value
    return Primitive.sized_enumerator(self, :each_value) unless block_given?
    Primitive.hash_each(self) { |_key, value, _position| yield value }
  end

  def any?(pattern = (no_pattern = true; nil))
    return Primitive.hash_size(self) > 0 if no_pattern && !block_given?
    Primitive.warn("given block not used") if block_given? && !no_pattern
    Primitive.hash_each(self) do |key, value, _position|
      return true if no_pattern ? yield([key, value]) : pattern === [key, value]
    end
    false
  end

  def select
    return Primitive.sized_enumerator(self, :select) unless block_given?
    result = Primitive.hash_empty_like(self)
    Primitive.hash_each(self) { |key, value, _position| result[key] = value if yield(key, value) }
    result
  end
  alias filter select

  def reject
    return Primitive.sized_enumerator(self, :reject) unless block_given?
    result = Primitive.hash_empty_like(self)
    Primitive.hash_each(self) { |key, value, _position| result[key] = value unless yield(key, value) }
    result
  end

  def select!
    return Primitive.sized_enumerator(self, :select!) unless block_given?
    Primitive.hash_retain(self) { |key, value| yield key, value }
  end
  alias filter! select!

  def keep_if
    return Primitive.sized_enumerator(self, :keep_if) unless block_given?
    Primitive.hash_retain(self) { |key, value| yield key, value }
    self
  end

  def reject!
    return Primitive.sized_enumerator(self, :reject!) unless block_given?
    Primitive.hash_retain(self) { |key, value| yield(key, value) ? false : true }
  end

  def delete_if
    return Primitive.sized_enumerator(self, :delete_if) unless block_given?
    Primitive.hash_retain(self) { |key, value| yield(key, value) ? false : true }
    self
  end

  def transform_values
    return Primitive.sized_enumerator(self, :transform_values) unless block_given?
    result = Primitive.hash_copy(self)
    position = -1
    while (position = Primitive.hash_next(result, position + 1))
      Primitive.hash_set_value(result, position, yield(Primitive.hash_value(result, position)))
    end
    result
  end

  def transform_values!
    return Primitive.sized_enumerator(self, :transform_values!) unless block_given?
    Primitive.check_frozen(self)
    Primitive.hash_each(self) { |_key, value, position| Primitive.hash_set_value(self, position, yield(value)) }
  end

  def to_h
    return Primitive.hash_plain(self) unless block_given?
    result = {}
    Primitive.hash_each(self) { |key, value, _position| Primitive.hash_add_pair(result, yield(key, value)) }
    result
  end
end

module Primitive
  def self.hash_each(hash)
    Primitive.hash_iterating(hash, 1)
    begin
      position = -1
      while (position = Primitive.hash_next(hash, position + 1))
        yield Primitive.hash_key(hash, position), Primitive.hash_value(hash, position), position
      end
    ensure
      Primitive.hash_iterating(hash, -1)
    end
    hash
  end

  # Answers the hash if anything was removed.
  def self.hash_retain(hash)
    Primitive.check_frozen(hash)
    size = Primitive.hash_size(hash)
    Primitive.hash_each(hash) { |key, value, position| Primitive.hash_remove(hash, position) unless yield(key, value) }
    hash if Primitive.hash_size(hash) != size
  end

  def self.hash_lookup_lambda(hash) = ->(key) { Primitive.hash_lookup(hash, key) }

  def self.hash_key_not_found(key)
    shown = begin
      Primitive.inspect(key)
    rescue StandardError
      Primitive.default_description(key)
    end
    "key not found: #{shown.size > 65 ? "#{shown[0, 62]}..." : shown}"
  end
end
