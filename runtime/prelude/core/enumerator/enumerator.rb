# An Enumerator remembers a call: @__receiver, @__method, @__arguments and whether the last of those is @__keywords.
class Enumerator
  def self.produce(*initial, size: Float::INFINITY, &step)
    raise ArgumentError, "no block given" unless step
    raise ArgumentError, "wrong number of arguments (given #{initial.size}, expected 0..1)" if initial.size > 1
    producer = Producer.allocate
    Primitive.collection_set_field(producer, :"%initial", initial)
    Primitive.collection_set_field(producer, :"%step", step)
    size = Primitive.enumerator_checked_size(size)
    Primitive.collection_set_field(Primitive.enumerator(producer, :each), :"%size", size)
  end

  def self.product(*factors, **keywords, &block)
    product = Product.new(*factors, **keywords)
    return product unless block
    product.each(&block)
    nil
  end

  def initialize(size = nil, &block)
    Primitive.check_frozen(self)
    raise ArgumentError, "tried to create Proc object without a block" unless block
    @__receiver = Generator.new(&block)
    @__method = :each
    @__arguments = []
    @__keywords = false
    @__size = Primitive.enumerator_checked_size(size)
    self
  end

  def initialize_copy(other)
    Primitive.enumerator_check_same_class(self, other)
    raise ArgumentError, "uninitialized enumerator" unless Primitive.collection_field(other, :"%method")
    raise TypeError, "can't copy execution context" if Primitive.collection_field(other, :"%cursor")&.started?
    @__cursor = nil
    self
  end

  def each(*more, &block)
    raise ArgumentError, "uninitialized enumerator" unless @__method
    return Primitive.enumerator_with_arguments(self, more).each(&block) if Primitive.array_size(more) > 0
    return self unless block_given?
    count = Primitive.array_size(@__arguments)
    if count == 0
      @__receiver.__send__(@__method, &block)
    elsif @__keywords
      @__receiver.__send__(@__method, *@__arguments[0...-1], **@__arguments[-1], &block)
    elsif count == 1
      @__receiver.__send__(@__method, @__arguments[0], &block)
    else
      @__receiver.__send__(@__method, *@__arguments, &block)
    end
  end

  def size
    raise ArgumentError, "uninitialized enumerator" unless @__method
    return Primitive.enumerable_size(@__receiver) if :size == @__size
    return @__size unless Primitive.responds_to?(@__size, :call)
    @__keywords ? @__size.call(*@__arguments[0...-1], **@__arguments[-1]) : @__size.call(*@__arguments)
  end

  def with_index(offset = (no_offset = true; nil))
    return Primitive.sized_enumerator(self, :with_index, *([offset] unless no_offset)) unless block_given?
    index = (nil == offset ? 0 : Primitive.to_int(offset)) - 1
    each { |packed| yield packed, index += 1 }
  end

  def each_with_index
    return Primitive.sized_enumerator(self, :each_with_index) unless block_given?
    index = -1
    each { |packed| yield packed, index += 1 }
  end

  def with_object(memo)
    return Primitive.sized_enumerator(self, :with_object, memo) unless block_given?
    each { |packed| yield packed, memo }
    memo
  end
  alias each_with_object with_object

  def next = Primitive.enumerable_pack(Primitive.enumerator_cursor(self).take)

  def next_values = Primitive.enumerator_cursor(self).take

  def peek = Primitive.enumerable_pack(Primitive.enumerator_cursor(self).peek.dup)

  def peek_values = Primitive.enumerator_cursor(self).peek.dup

  def feed(value) = Primitive.enumerator_cursor(self).feed(value)

  def rewind
    Primitive.check_frozen(self)
    @__receiver.rewind if Primitive.responds_to?(@__receiver, :rewind)
    @__cursor = nil
    self
  end

  def +(other) = Primitive.enumerator_chain([self, other])

  def inspect
    Primitive.enumerator_inspect(self, @__method) do
      receiver, method, args = @__shown || [@__receiver, @__method, @__arguments]
      "#{Primitive.inspect(receiver)}#{":#{method}#{Primitive.enumerator_inspect_arguments(args)}" if method}"
    end
  end
end

module Primitive
  def self.enumerator_class_over(receiver) = Enumerator::Lazy === receiver ? Enumerator::Lazy : Enumerator

  def self.enumerator_check_same_class(copy, original)
    return if Primitive.class_of(copy) == Primitive.class_of(original)
    raise TypeError, "initialize_copy should take same class object"
  end

  def self.enumerator_checked_size(size)
    return size if nil == size || Primitive.responds_to?(size, :call) || (Float === size && size == Float::INFINITY)
    Primitive.to_int(size)
  end

  def self.enumerator_with_arguments(enumerator, more)
    copy = enumerator.dup
    Primitive.collection_set_field(copy, :"%arguments", Primitive.collection_field(copy, :"%arguments") + more)
    Primitive.collection_set_field(copy, :"%keywords", false)
    Primitive.collection_set_field(copy, :"%size", nil)
  end

  def self.enumerator_cursor(enumerator)
    Primitive.check_frozen(enumerator)
    cursor = Primitive.collection_field(enumerator, :"%cursor")
    return cursor if cursor
    Primitive.collection_set_field(enumerator, :"%cursor", cursor = Primitive::EnumeratorCursor.new(enumerator))
    cursor
  end

  def self.enumerator_chain(sources)
    chain = Enumerator::Chain.new(*sources)
    sources.any?(Enumerator::Lazy) ? chain.lazy : chain
  end

  def self.enumerator_inspect(enumerator, initialized)
    name = Primitive.class_of(enumerator)
    return "#<#{name}: uninitialized>" unless initialized
    Primitive.guard_recursion(:inspect, enumerator, nil) { |again| "#<#{name}: #{again ? "..." : yield}>" }
  end

  def self.enumerator_inspect_arguments(args)
    return if args.empty?
    parts = args.map { |arg| Primitive.inspect(arg) }
    last = args.last
    parts[-1] = parts[-1][1...-1] if Hash === last && !last.empty? && last.keys.all?(Symbol)
    "(#{parts.join(", ")})"
  end
end
