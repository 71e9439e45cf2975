# Enumerable's iterators. The busiest index a plain Array directly, which saves the JIT a level of blocks.
module Enumerable
  def each_with_index(*args)
    return Primitive.sized_enumerator(self, :each_with_index, *args) unless block_given?
    if Primitive.plain_array?(self) && Primitive.array_size(args) == 0
      i = 0
      while i < Primitive.array_size(self)
        yield Primitive.array_at(self, i), i
        i += 1
      end
    else
      index = -1
      Primitive.enumerable_each(self, args) { |packed| yield packed, index += 1 }
    end
    self
  end

  def each_with_object(memo)
    return Primitive.sized_enumerator(self, :each_with_object, memo) unless block_given?
    if Primitive.plain_array?(self)
      i = 0
      while i < Primitive.array_size(self)
        yield Primitive.array_at(self, i), memo
        i += 1
      end
    else
      each { |packed| yield packed, memo }
    end
    memo
  end

  def each_entry(*args, &block)
    return Primitive.sized_enumerator(self, :each_entry, *args) unless block_given?
    if block.lambda? && Primitive.relays?(self, block)
      Primitive.relay(Primitive.enumerator(self, :each, *args), :each_entry, block)
    else
      each(*args) { |packed| yield packed }
    end
    self
  end

  def reverse_each(*args)
    return Primitive.sized_enumerator(self, :reverse_each, *args) unless block_given?
    Primitive.enumerable_to_a(self, args).reverse_each { |item| yield item }
    self
  end

  def each_slice(length, &block)
    count = Primitive.enumerable_group_size(length, "invalid slice size")
    block ? Primitive.enumerable_slices(self, count, &block) : Primitive.enumerable_slicer(self, length, count)
  end

  def each_cons(length, &block)
    count = Primitive.enumerable_group_size(length, "invalid size")
    block ? Primitive.enumerable_windows(self, count, &block) : Primitive.enumerable_windower(self, length, count)
  end

  def cycle(rounds = (no_rounds = true; nil), &block)
    return Primitive.enumerable_cycler(self, no_rounds ? [] : [rounds]) unless block_given?
    return Primitive.relay(self, :cycle, block, rounds) if block.lambda? && Primitive.relays?(self, block)
    return unless nil == rounds || (rounds = Primitive.to_long(rounds)) > 0
    items = []
    each do |packed|
      items << packed
      yield packed
    end
    items.cycle(rounds && rounds - 1) { |item| yield item }
  end

  def zip(*others, &block)
    block = Primitive.lenient(block) if block&.lambda?
    next_row = Primitive.enumerable_row_maker(others, Primitive.enumerable_zipped_arrays(others))
    result = [] unless block_given?
    each { |packed| result ? result << next_row.call(packed) : block.yield(next_row.call(packed)) }
    result
  end

  def chain(*others) = Primitive.enumerator_chain([self, *others])

  def lazy = Primitive.lazy_over(self)
end

module Primitive
  def self.enumerable_each(source, args, &block)
    Primitive.array_size(args) == 0 ? source.__send__(:each, &block) : source.__send__(:each, *args, &block)
  end

  def self.enumerable_size(source)
    return Primitive.array_size(source) if Array === source
    source.__send__(:size) if Primitive.responds_to?(source, :size, true)
  end

  def self.enumerable_group_size(length, complaint)
    count = Primitive.to_long(length)
    count > 0 ? count : raise(ArgumentError, complaint)
  end

  # A pair is built here, where the JIT can do without it.
  def self.enumerable_group(array, start, count)
    return Primitive.array_window(array, start, count) unless count == 2 && start + 1 < Primitive.array_size(array)
    [Primitive.array_at(array, start), Primitive.array_at(array, start + 1)]
  end

  def self.enumerable_slices(source, count)
    if Primitive.plain_array?(source)
      i = 0
      while i < Primitive.array_size(source)
        yield Primitive.enumerable_group(source, i, count)
        i += count
      end
      return source
    end
    slice = []
    source.__send__(:each) do |packed|
      next if Primitive.array_size(slice << packed) < count
      full, slice = slice, []
      yield full
    end
    yield slice unless slice.empty?
    source
  end

  def self.enumerable_windows(source, count)
    if Primitive.plain_array?(source)
      i = 0
      while i + count <= Primitive.array_size(source)
        yield Primitive.enumerable_group(source, i, count)
        i += 1
      end
      return source
    end
    window = []
    source.__send__(:each) do |packed|
      window.shift if Primitive.array_size(window) == count
      yield Primitive.array_window(window, 0, count) if Primitive.array_size(window << packed) == count
    end
    source
  end

  def self.enumerable_slicer(source, length, count)
    Primitive.enumerator(source, :each_slice, length) do
      size = Primitive.enumerable_size(source)
      size.nil? || Float === size && size.infinite? ? size : (size + count - 1).div(count)
    end
  end

  def self.enumerable_windower(source, length, count)
    Primitive.enumerator(source, :each_cons, length) do
      size = Primitive.enumerable_size(source)
      size && (size < count ? 0 : size - count + 1)
    end
  end

  def self.enumerable_cycler(source, args)
    Primitive.enumerator(source, :cycle, *args) do
      size = Primitive.enumerable_size(source)
      next size if size.nil? || size == 0
      next Float::INFINITY if args[0].nil?
      rounds = Primitive.to_long(args[0])
      rounds > 0 ? size * rounds : 0
    end
  end

  def self.enumerable_checked(source)
    return source if Primitive.responds_to?(source, :each)
    raise TypeError, "wrong argument type #{Primitive.class_of(source)} (must respond to :each)"
  end

  def self.enumerable_prefix(source, count)
    items = []
    Primitive.enumerable_checked(source).each { |packed| break if (items << packed).size >= count } if count > 0
    items
  end

  # The sources as arrays, or nil if any must be enumerated instead.
  def self.enumerable_zipped_arrays(sources)
    arrays = sources.map { |source| Primitive.try_to_ary(source) }
    return arrays if arrays.all?
    sources.each { |source| Primitive.enumerable_checked(source) }
    nil
  end

  # A lambda that makes the next row of a `zip` from its first item.
  def self.enumerable_row_maker(sources, arrays)
    index = -1
    return ->(first) { Primitive.array_zip_row(first, arrays, index += 1) } if arrays
    enumerators = sources.map { |source| source.to_enum(:each) }
    ->(first) { Primitive.enumerable_next_row(first, enumerators) }
  end

  # An enumerator that has ended is replaced by nil.
  def self.enumerable_next_row(first, enumerators)
    row = [first]
    enumerators.each_index do |index|
      row << enumerators[index]&.next
    rescue StopIteration
      row << (enumerators[index] = nil)
    end
    row
  end
end
