# The methods that gather items, or what a block makes of them.
module Enumerable
  def to_a(*args, **keywords) = Primitive::Enumerables.items_given(self, args, keywords)
  alias entries to_a

  def map(&block)
    return Primitive::Enumerators.sized(self, :map) unless block_given?
    result = []
    singly = Primitive::Enumerables.yields_singly?(self)
    if singly && Range === self && Integer === @__begin && Integer === @__end
      i = @__begin
      stop = @__exclusive ? @__end : @__end + 1
      # The block may break out of a huge range.
      result = Primitive::Arrays.with_room(stop - i) if stop - i > 4 && stop - i <= 0x100000
      while i < stop
        result << yield(i)
        i += 1
      end
    elsif singly && !(Hash === self && block.lambda? && block.arity > 1)
      dispatch(self).each { |item| result << yield(item) }
    else
      Primitive::Enumerables.map(self, result, &block)
    end
    result
  end
  alias collect map

  def flat_map
    return Primitive::Enumerators.sized(self, :flat_map) unless block_given?
    result = []
    if Primitive::Arrays.plain?(self)
      i = 0
      while i < Primitive::Arrays.size(self)
        Primitive::Enumerables.spread(result, yield(Primitive::Arrays.at(self, i)))
        i += 1
      end
    elsif Primitive::Enumerables.yields_singly?(self)
      dispatch(self).each { |item| Primitive::Enumerables.spread(result, yield(item)) }
    else
      dispatch(self).each { |*values| Primitive::Enumerables.spread(result, yield(*values)) }
    end
    result
  end
  alias collect_concat flat_map

  def filter_map
    return Primitive::Enumerators.sized(self, :filter_map) unless block_given?
    result = []
    if Primitive::Arrays.plain?(self)
      i = 0
      while i < Primitive::Arrays.size(self)
        value = yield(Primitive::Arrays.at(self, i))
        result << value if value
        i += 1
      end
    elsif Primitive::Enumerables.yields_singly?(self)
      dispatch(self).each { |item| (mapped = yield(item)) && result << mapped }
    else
      dispatch(self).each { |*values| (mapped = yield(*values)) && result << mapped }
    end
    result
  end

  def select(&block)
    return Primitive::Enumerators.sized(self, :select) unless block_given?
    return relay(:select, block) if relays?(block)
    result = []
    dispatch(self).each { |packed| result << packed if yield(packed) }
    result
  end
  alias filter select
  alias find_all select

  def reject(&block)
    return Primitive::Enumerators.sized(self, :reject) unless block_given?
    return relay(:reject, block) if relays?(block)
    result = []
    dispatch(self).each { |packed| result << packed unless yield(packed) }
    result
  end

  def grep(pattern, &block)
    block && relays?(block) ? relay(:grep, block, pattern) : Primitive::Enumerables.grep(self, pattern, true, block)
  end

  def grep_v(pattern, &block)
    block && relays?(block) ? relay(:grep_v, block, pattern) : Primitive::Enumerables.grep(self, pattern, false, block)
  end

  def compact
    result = []
    dispatch(self).each { |packed| result << packed unless nil == packed }
    result
  end

  def partition(&block)
    return Primitive::Enumerators.sized(self, :partition) unless block_given?
    return relay(:partition, block) if relays?(block)
    accepted = []
    rejected = []
    dispatch(self).each { |packed| (yield(packed) ? accepted : rejected) << packed }
    [accepted, rejected]
  end

  def group_by(&block)
    return Primitive::Enumerators.sized(self, :group_by) unless block_given?
    groups = {}
    if Primitive::Arrays.plain?(self)
      i = 0
      while i < Primitive::Arrays.size(self)
        item = Primitive::Arrays.at(self, i)
        (groups[yield(item)] ||= []) << item
        i += 1
      end
    else
      return relay(:group_by, block) if relays?(block)
      dispatch(self).each { |packed| (groups[yield(packed)] ||= []) << packed }
    end
    groups
  end

  def tally(counts = (no_counts = true; {}))
    Primitive.check_frozen(counts = Primitive.to_hash(counts)) unless no_counts
    dispatch(self).each { |packed| Primitive::Hashes.tally(counts, packed) }
    counts
  end

  def uniq
    seen = {}
    result = []
    dispatch(self).each do |*values|
      item = Primitive::Enumerables.pack(values)
      key = block_given? ? yield(*values) : item
      seen[key] ||= result << item
    end
    result
  end

  def to_h(*args)
    result = {}
    if !block_given?
      Primitive::Enumerables.each(self, args) { |packed| Primitive::Hashes.add_pair(result, packed) }
    elsif Primitive::Enumerables.yields_singly?(self)
      Primitive::Enumerables.each(self, args) { |item| Primitive::Hashes.add_pair(result, yield(item)) }
    else
      Primitive::Enumerables.each(self, args) { |*values| Primitive::Hashes.add_pair(result, yield(*values)) }
    end
    result
  end

  def to_set(*args, &block)
    return Set.new(self, &block) if args.empty?
    Primitive::Warnings.deprecated("passing arguments to Enumerable#to_set is deprecated")
    dispatch(args.shift).new(self, *args, &block)
  end

  def first(count = (no_count = true; nil))
    return Primitive::Enumerables.take(self, count) unless no_count
    first = nil
    dispatch(self).each { |packed| break first = packed }
    first
  end

  def take(count) = Primitive::Enumerables.take(self, count)

  def take_while
    return Primitive::Enumerators.over(self, :take_while) unless block_given?
    result = []
    dispatch(self).each do |*values|
      return result unless yield(*values)
      result << Primitive::Enumerables.pack(values)
    end
    result
  end

  def drop(count)
    count = Primitive.to_long(count)
    raise ArgumentError, "attempt to drop negative size" if count < 0
    result = []
    dispatch(self).each { |packed| count > 0 ? count -= 1 : result << packed }
    result
  end

  def drop_while(&block)
    return Primitive::Enumerators.over(self, :drop_while) unless block_given?
    return relay(:drop_while, block) if relays?(block)
    result = []
    dispatch(self).each { |packed| result << packed unless result.empty? && yield(packed) }
    result
  end
end

module Primitive::Enumerables
  def self.pack(values) = Primitive::Arrays.size(values) > 1 ? values : values[0]

  def self.items_given(source, args, keywords)
    return items(source, args) if keywords.empty?
    items = []
    dispatch(source).each(*args, **keywords) do |packed|
      items << packed
      nil
    end
    items
  end

  def self.items(source, args = nil)
    args = nil if args && Primitive::Arrays.size(args) == 0
    return Primitive::Arrays.copy(source) if !args && Primitive::Arrays.plain?(source)
    items = []
    Primitive::Enumerables.each(source, args || []) do |packed|
      items << packed
      nil
    end
    items
  end

  # A lambda of several parameters takes a Hash's pair apart.
  def self.map(source, result, &block)
    if Hash === source && Primitive::Enumerables.yields_singly?(source)
      dispatch(source).each { |key, value| result << yield(key, value) }
    else
      dispatch(source).each do |*forwarded|
        forwarded = forwarded[0] if block.lambda? && Primitive::Enumerables.splits_pair?(block, forwarded)
        result << yield(*forwarded)
        nil
      end
    end
  end

  def self.spread(result, value)
    array = Array === value ? value : Primitive.try_to_ary(value)
    array ? Primitive::Arrays.concat(result, array) : result << value
  end

  def self.take(source, count)
    count = Primitive.to_long(count)
    raise ArgumentError, "attempt to take negative size" if count < 0
    items = []
    dispatch(source).each { |packed| break if Primitive::Arrays.size(items << packed) >= count } if count > 0
    items
  end

  # Without a block nobody can see the match, so a plain Regexp makes none.
  def self.grep(source, pattern, wanted, block)
    result = []
    quiet = !block && Regexp === pattern && Primitive.core_method?(pattern, :===)
    dispatch(source).each do |packed|
      matched = if quiet
        text = Symbol === packed ? packed : Primitive.try_to_str(packed)
        text && pattern.match?(text)
      else
        Primitive::Enumerables.matches_for_block?(pattern, packed, &block)
      end
      result << (block ? block.yield(packed) : packed) if matched ? wanted : !wanted
    end
    result
  end
end
