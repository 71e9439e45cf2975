# Enumerable's iterators. The busiest index a plain Array directly, which saves the JIT a level of blocks.
module Enumerable
  def each_with_index(*args)
    return Primitive::Enumerators.sized(self, :each_with_index, *args) unless block_given?
    if Primitive::Arrays.plain?(self) && Primitive::Arrays.size(args) == 0
      i = 0
      while i < Primitive::Arrays.size(self)
        yield Primitive::Arrays.at(self, i), i
        i += 1
      end
    else
      index = -1
      Primitive::Enumerables.each(self, args) { |packed| yield packed, index += 1 }
    end
    self
  end

  def each_with_object(memo)
    return Primitive::Enumerators.sized(self, :each_with_object, memo) unless block_given?
    if Primitive::Arrays.plain?(self)
      i = 0
      while i < Primitive::Arrays.size(self)
        yield Primitive::Arrays.at(self, i), memo
        i += 1
      end
    else
      dispatch(self).each { |packed| yield packed, memo }
    end
    memo
  end

  def each_entry(*args, &block)
    return Primitive::Enumerators.sized(self, :each_entry, *args) unless block_given?
    if relays?(block)
      Primitive::Enumerators.over(self, :each, *args).relay(:each_entry, block)
    else
      dispatch(self).each(*args) { |packed| yield packed }
    end
    self
  end

  def reverse_each(*args, **keywords)
    unless block_given?
      return Primitive::Enumerators.over(self, :reverse_each, *args, **keywords) { Primitive::Enumerables.size(self) }
    end
    Primitive::Enumerables.items_given(self, args, keywords).reverse_each { |item| yield item }
    self
  end

  def each_slice(length, &block)
    count = Primitive::Enumerables.group_size(length, "invalid slice size")
    block ? Primitive::Enumerables.slices(self, count, &block) : Primitive::Enumerables.slicer(self, length, count)
  end

  def each_cons(length, &block)
    count = Primitive::Enumerables.group_size(length, "invalid size")
    block ? Primitive::Enumerables.windows(self, count, &block) : Primitive::Enumerables.windower(self, length, count)
  end

  def cycle(rounds = (no_rounds = true; nil), &block)
    return Primitive::Enumerables.cycler(self, no_rounds ? [] : [rounds]) unless block_given?
    return relay(:cycle, block, rounds) if relays?(block)
    return unless nil == rounds || (rounds = Primitive.to_long(rounds)) > 0
    items = []
    dispatch(self).each do |packed|
      items << packed
      yield packed
    end
    items.cycle(rounds && rounds - 1) { |item| yield item }
  end

  def zip(*others, &block)
    block = Primitive::Enumerables.lenient(block) if block&.lambda?
    next_row = Primitive::Enumerables.row_maker(others, Primitive::Enumerables.zipped_arrays(others))
    result = [] unless block_given?
    dispatch(self).each { |packed| result ? result << next_row.call(packed) : block.yield(next_row.call(packed)) }
    result
  end

  def chain(*others) = Primitive::Enumerators.chain([self, *others])

  def lazy = Primitive::LazyEnumerators.over(self)
end

module Primitive::Enumerables
  def self.each(source, args, &block)
    Primitive::Arrays.size(args) == 0 ? dispatch(source).each(&block) : dispatch(source).each(*args, &block)
  end

  def self.size(source)
    return Primitive::Arrays.size(source) if Array === source
    dispatch(source).size if Primitive.responds_to?(source, :size, true)
  end

  def self.group_size(length, complaint)
    count = Primitive.to_long(length)
    count > 0 ? count : raise(ArgumentError, complaint)
  end

  # A pair is built here, where the JIT can do without it.
  def self.group(array, start, count)
    return Primitive::Arrays.window(array, start, count) unless count == 2 && start + 1 < Primitive::Arrays.size(array)
    [Primitive::Arrays.at(array, start), Primitive::Arrays.at(array, start + 1)]
  end

  def self.slices(source, count)
    if Primitive::Arrays.plain?(source)
      i = 0
      while i < Primitive::Arrays.size(source)
        yield Primitive::Enumerables.group(source, i, count)
        i += count
      end
      return source
    end
    slice = []
    dispatch(source).each do |packed|
      next if Primitive::Arrays.size(slice << packed) < count
      full, slice = slice, []
      yield full
    end
    yield slice unless slice.empty?
    source
  end

  def self.windows(source, count)
    if Primitive::Arrays.plain?(source)
      i = 0
      while i + count <= Primitive::Arrays.size(source)
        yield Primitive::Enumerables.group(source, i, count)
        i += 1
      end
      return source
    end
    window = []
    dispatch(source).each do |packed|
      window.shift if Primitive::Arrays.size(window) == count
      yield Primitive::Arrays.window(window, 0, count) if Primitive::Arrays.size(window << packed) == count
    end
    source
  end

  def self.slicer(source, length, count)
    Primitive::Enumerators.over(source, :each_slice, length) do
      size = Primitive::Enumerables.size(source)
      size.nil? || Float === size && size.infinite? ? size : (size + count - 1).div(count)
    end
  end

  def self.windower(source, length, count)
    Primitive::Enumerators.over(source, :each_cons, length) do
      size = Primitive::Enumerables.size(source)
      size && (size < count ? 0 : size - count + 1)
    end
  end

  def self.cycler(source, args)
    Primitive::Enumerators.over(source, :cycle, *args) do
      rounds = Primitive.to_long(args[0]) unless args[0].nil?
      size = Primitive::Enumerables.size(source)
      next size if size.nil? || size == 0
      next Float::INFINITY unless rounds
      rounds > 0 ? size * rounds : 0
    end
  end

  def self.checked(source)
    return source if Primitive.responds_to?(source, :each)
    raise TypeError, "wrong argument type #{Primitive.class_of(source)} (must respond to :each)"
  end

  def self.prefix(source, count)
    items = []
    return items unless count > 0
    dispatch(Primitive::Enumerables.checked(source)).each { |packed| break if (items << packed).size >= count }
    items
  end

  # The sources as arrays, or nil if any must be enumerated instead.
  def self.zipped_arrays(sources)
    arrays = sources.map { |source| Primitive.try_to_ary(source) }
    return arrays if arrays.all?
    sources.each { |source| Primitive::Enumerables.checked(source) }
    nil
  end

  # A lambda that makes the next row of a `zip` from its first item.
  def self.row_maker(sources, arrays)
    index = -1
    return ->(first) { Primitive::Arrays.zip_row(first, arrays, index += 1) } if arrays
    enumerators = sources.map { |source| dispatch(source).to_enum(:each) }
    ->(first) { Primitive::Enumerables.next_row(first, enumerators) }
  end

  # An enumerator that has ended is replaced by nil.
  def self.next_row(first, enumerators)
    row = [first]
    enumerators.each_index do |index|
      row << dispatch(enumerators[index])&.next
    rescue StopIteration
      row << (enumerators[index] = nil)
    end
    row
  end
end
