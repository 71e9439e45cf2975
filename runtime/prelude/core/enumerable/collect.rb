# The methods that gather items, or what a block makes of them.
module Enumerable
  def to_a(*args, **keywords)
    return Primitive.enumerable_to_a(self, args) if keywords.empty?
    items = []
    each(*args, **keywords) do |packed|
      items << packed
      nil
    end
    items
  end
  alias entries to_a

  def map(&block)
    return Primitive.sized_enumerator(self, :map) unless block_given?
    result = []
    singly = Primitive.yields_singly?(self)
    if singly && Range === self && Integer === @__begin && Integer === @__end
      i = @__begin
      stop = @__exclusive ? @__end : @__end + 1
      # The block may break out of a huge range.
      result = Primitive.array_with_room(stop - i) if stop - i > 4 && stop - i <= 0x100000
      while i < stop
        result << yield(i)
        i += 1
      end
    elsif singly && !(Hash === self && block.lambda? && block.arity > 1)
      each { |item| result << yield(item) }
    else
      Primitive.enumerable_map(self, result, &block)
    end
    result
  end
  alias collect map

  def flat_map
    return Primitive.sized_enumerator(self, :flat_map) unless block_given?
    result = []
    if Primitive.plain_array?(self)
      i = 0
      while i < Primitive.array_size(self)
        Primitive.enumerable_spread(result, yield(Primitive.array_at(self, i)))
        i += 1
      end
    elsif Primitive.yields_singly?(self)
      each { |item| Primitive.enumerable_spread(result, yield(item)) }
    else
      each { |*values| Primitive.enumerable_spread(result, yield(*values)) }
    end
    result
  end
  alias collect_concat flat_map

  def filter_map
    return Primitive.sized_enumerator(self, :filter_map) unless block_given?
    result = []
    if Primitive.plain_array?(self)
      i = 0
      while i < Primitive.array_size(self)
        value = yield(Primitive.array_at(self, i))
        result << value if value
        i += 1
      end
    elsif Primitive.yields_singly?(self)
      each { |item| (mapped = yield(item)) && result << mapped }
    else
      each { |*values| (mapped = yield(*values)) && result << mapped }
    end
    result
  end

  def select(&block)
    return Primitive.sized_enumerator(self, :select) unless block_given?
    return Primitive.relay(self, :select, block) if block.lambda? && Primitive.relays?(self, block)
    result = []
    each { |packed| result << packed if yield(packed) }
    result
  end
  alias filter select
  alias find_all select

  def reject(&block)
    return Primitive.sized_enumerator(self, :reject) unless block_given?
    return Primitive.relay(self, :reject, block) if block.lambda? && Primitive.relays?(self, block)
    result = []
    each { |packed| result << packed unless yield(packed) }
    result
  end

  def grep(pattern, &block) = Primitive.enumerable_grep(self, pattern, true, block)

  def grep_v(pattern, &block) = Primitive.enumerable_grep(self, pattern, false, block)

  def compact
    result = []
    each { |packed| result << packed unless nil == packed }
    result
  end

  def partition(&block)
    return Primitive.sized_enumerator(self, :partition) unless block_given?
    return Primitive.relay(self, :partition, block) if block.lambda? && Primitive.relays?(self, block)
    accepted = []
    rejected = []
    each { |packed| (yield(packed) ? accepted : rejected) << packed }
    [accepted, rejected]
  end

  def group_by(&block)
    return Primitive.sized_enumerator(self, :group_by) unless block_given?
    groups = {}
    if Primitive.plain_array?(self)
      i = 0
      while i < Primitive.array_size(self)
        item = Primitive.array_at(self, i)
        (groups[yield(item)] ||= []) << item
        i += 1
      end
    else
      return Primitive.relay(self, :group_by, block) if block.lambda? && Primitive.relays?(self, block)
      each { |packed| (groups[yield(packed)] ||= []) << packed }
    end
    groups
  end

  def tally(counts = (no_counts = true; {}))
    Primitive.check_frozen(counts = Primitive.to_hash(counts)) unless no_counts
    each { |packed| Primitive.hash_tally(counts, packed) }
    counts
  end

  def uniq
    seen = {}
    result = []
    each do |*values|
      item = Primitive.enumerable_pack(values)
      key = block_given? ? yield(*values) : item
      seen[key] ||= result << item
    end
    result
  end

  def to_h(*args)
    result = {}
    if !block_given?
      Primitive.enumerable_each(self, args) { |packed| Primitive.hash_add_pair(result, packed) }
    elsif Primitive.yields_singly?(self)
      Primitive.enumerable_each(self, args) { |item| Primitive.hash_add_pair(result, yield(item)) }
    else
      Primitive.enumerable_each(self, args) { |*values| Primitive.hash_add_pair(result, yield(*values)) }
    end
    result
  end

  def to_set(*args, &block)
    return Set.new(self, &block) if args.empty?
    Primitive.warn_deprecated("passing arguments to Enumerable#to_set is deprecated")
    args.shift.new(self, *args, &block)
  end

  def first(count = (no_count = true; nil))
    return Primitive.enumerable_take(self, count) unless no_count
    each { |packed| return packed }
    nil
  end

  def take(count) = Primitive.enumerable_take(self, count)

  def take_while
    return Primitive.enumerator(self, :take_while) unless block_given?
    result = []
    each do |*values|
      return result unless yield(*values)
      result << Primitive.enumerable_pack(values)
    end
    result
  end

  def drop(count)
    count = Primitive.to_long(count)
    raise ArgumentError, "attempt to drop negative size" if count < 0
    result = []
    each { |packed| count > 0 ? count -= 1 : result << packed }
    result
  end

  def drop_while(&block)
    return Primitive.enumerator(self, :drop_while) unless block_given?
    return Primitive.relay(self, :drop_while, block) if block.lambda? && Primitive.relays?(self, block)
    result = []
    each { |packed| result << packed unless result.empty? && yield(packed) }
    result
  end
end

module Primitive
  def self.enumerable_pack(values) = Primitive.array_size(values) > 1 ? values : values[0]

  def self.enumerable_to_a(source, args = nil)
    args = nil if args && Primitive.array_size(args) == 0
    return Primitive.array_copy(source) if !args && Primitive.plain_array?(source)
    items = []
    Primitive.enumerable_each(source, args || []) do |packed|
      items << packed
      nil
    end
    items
  end

  # A lambda of several parameters takes a Hash's pair apart.
  def self.enumerable_map(source, result, &block)
    if Hash === source && Primitive.yields_singly?(source)
      source.__send__(:each) { |key, value| result << yield(key, value) }
    else
      source.__send__(:each) do |*values|
        values = values[0] if block.lambda? && Primitive.splits_pair?(block, values)
        result << yield(*values)
        nil
      end
    end
  end

  def self.enumerable_spread(result, value)
    array = Array === value ? value : Primitive.try_to_ary(value)
    array ? Primitive.array_concat(result, array) : result << value
  end

  def self.enumerable_take(source, count)
    count = Primitive.to_long(count)
    raise ArgumentError, "attempt to take negative size" if count < 0
    items = []
    source.__send__(:each) { |packed| break if Primitive.array_size(items << packed) >= count } if count > 0
    items
  end

  # Without a block nobody can see the match, so a plain Regexp makes none.
  def self.enumerable_grep(source, pattern, wanted, block)
    if block&.lambda? && Primitive.relays?(source, block)
      return Primitive.relay(source, wanted ? :grep : :grep_v, block, pattern)
    end
    result = []
    quiet = !block && Regexp === pattern && Primitive.core_method?(pattern, :===)
    source.__send__(:each) do |packed|
      matched = if quiet
        text = Symbol === packed ? packed : Primitive.try_to_str(packed)
        text && pattern.match?(text)
      else
        Primitive.matches_for_block?(pattern, packed, &block)
      end
      result << (block ? block.yield(packed) : packed) if matched ? wanted : !wanted
    end
    result
  end
end
