# Hash's iterators. While one runs, the hash refuses new keys, so the positions of its entries hold.
class Hash
  def each
    return Primitive::Enumerators.sized(self, :each) unless block_given?
    Primitive::Hashes.iterating(self, 1)
    begin
      position = -1
      while (position = Primitive::Hashes.next_position(self, position + 1))
        yield [Primitive::Hashes.key(self, position), Primitive::Hashes.value(self, position)]
      end
    ensure
      Primitive::Hashes.iterating(self, -1)
    end
    self
  end
  alias each_pair each

  def each_key
    return Primitive::Enumerators.sized(self, :each_key) unless block_given?
    Primitive::Hashes.each(self) { |key, _value, _position| yield key }
  end

  def each_value
    return Primitive::Enumerators.sized(self, :each_value) unless block_given?
    Primitive::Hashes.each(self) { |_key, value, _position| yield value }
  end

  def any?(pattern = (no_pattern = true; nil))
    return Primitive::Hashes.size(self) > 0 if no_pattern && !block_given?
    Primitive::Warnings.warn("given block not used") if block_given? && !no_pattern
    Primitive::Hashes.each(self) do |key, value, _position|
      return true if no_pattern ? yield([key, value]) : dispatch(pattern) === [key, value]
    end
    false
  end

  def select
    return Primitive::Enumerators.sized(self, :select) unless block_given?
    Primitive::Hashes.filtered(self) { |key, value| yield(key, value) }
  end
  alias filter select

  def reject
    return Primitive::Enumerators.sized(self, :reject) unless block_given?
    Primitive::Hashes.filtered(self) { |key, value| !yield(key, value) }
  end

  def select!
    return Primitive::Enumerators.sized(self, :select!) unless block_given?
    Primitive::Hashes.retain(self) { |key, value| yield key, value }
  end
  alias filter! select!

  def keep_if
    return Primitive::Enumerators.sized(self, :keep_if) unless block_given?
    Primitive::Hashes.retain(self) { |key, value| yield key, value }
    self
  end

  def reject!
    return Primitive::Enumerators.sized(self, :reject!) unless block_given?
    Primitive::Hashes.retain(self) { |key, value| yield(key, value) ? false : true }
  end

  def delete_if
    return Primitive::Enumerators.sized(self, :delete_if) unless block_given?
    Primitive::Hashes.retain(self) { |key, value| yield(key, value) ? false : true }
    self
  end

  def transform_values
    return Primitive::Enumerators.sized(self, :transform_values) unless block_given?
    result = Primitive::Hashes.copy(self)
    position = -1
    while (position = Primitive::Hashes.next_position(result, position + 1))
      Primitive::Hashes.set_value(result, position, yield(Primitive::Hashes.value(result, position)))
    end
    result
  end

  def transform_values!
    return Primitive::Enumerators.sized(self, :transform_values!) unless block_given?
    Primitive.check_frozen(self)
    Primitive::Hashes.each(self) { |_key, value, position| Primitive::Hashes.set_value(self, position, yield(value)) }
  end

  def to_h
    return Primitive::Hashes.plain(self) unless block_given?
    result = {}
    Primitive::Hashes.each(self) { |key, value, _position| Primitive::Hashes.add_pair(result, yield(key, value)) }
    result
  end
end

module Primitive::Hashes
  def self.each(hash)
    Primitive::Hashes.iterating(hash, 1)
    begin
      position = -1
      while (position = Primitive::Hashes.next_position(hash, position + 1))
        yield Primitive::Hashes.key(hash, position), Primitive::Hashes.value(hash, position), position
      end
    ensure
      Primitive::Hashes.iterating(hash, -1)
    end
    hash
  end

  # It works on a copy, so the block may change the original, and no key is hashed again.
  def self.filtered(hash)
    result = Primitive::Hashes.copy(hash)
    position = -1
    while (position = Primitive::Hashes.next_position(result, position + 1))
      is_kept = yield(Primitive::Hashes.key(result, position), Primitive::Hashes.value(result, position))
      Primitive::Hashes.remove(result, position) unless is_kept
    end
    Primitive::Hashes.trimmed(result)
  end

  # Answers the hash if anything was removed.
  def self.retain(hash)
    Primitive.check_frozen(hash)
    size = Primitive::Hashes.size(hash)
    Primitive::Hashes.each(hash) do |key, value, position|
      Primitive::Hashes.remove(hash, position) unless yield(key, value)
    end
    hash if Primitive::Hashes.size(hash) != size
  end

  def self.lookup_lambda(hash) = ->(key) { Primitive::Hashes.lookup(hash, key) }

  def self.key_not_found(key)
    shown = begin
      Primitive.inspect(key)
    rescue StandardError
      Primitive.default_description(key)
    end
    "key not found: #{shown.size > 65 ? "#{shown[0, 62]}..." : shown}"
  end
end
