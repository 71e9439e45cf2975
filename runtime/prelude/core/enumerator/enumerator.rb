# An Enumerator remembers a call: @__receiver, @__method, @__arguments and whether the last of those is @__keywords.
class Enumerator
  def self.produce(*initial, size: Float::INFINITY, &step)
    raise ArgumentError, "no block given" unless step
    raise ArgumentError, "wrong number of arguments (given #{initial.size}, expected 0..1)" if initial.size > 1
    producer = Producer.allocate
    Primitive::Collections.set_field(producer, :"%initial", initial)
    Primitive::Collections.set_field(producer, :"%step", step)
    size = Primitive::Enumerators.checked_size(size)
    Primitive::Collections.set_field(Primitive::Enumerators.over(producer, :each), :"%size", size)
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
    @__size = Primitive::Enumerators.checked_size(size)
    self
  end

  def initialize_copy(other)
    Primitive.check_frozen(self)
    Primitive::Enumerators.check_same_class(self, other)
    raise ArgumentError, "uninitialized enumerator" unless Primitive::Collections.field(other, :"%method")
    raise TypeError, "can't copy execution context" if Primitive::Collections.field(other, :"%cursor")&.started?
    @__cursor = nil
    self
  end

  def each(*more, &block)
    raise ArgumentError, "uninitialized enumerator" unless @__method
    return Primitive::Enumerators.with_arguments(self, more).each(&block) if Primitive::Arrays.size(more) > 0
    return self unless block_given?
    count = Primitive::Arrays.size(@__arguments)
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
    return Primitive::Enumerables.size(@__receiver) if :size == @__size
    return @__size unless Primitive.responds_to?(@__size, :call)
    return dispatch(@__size).call(*@__arguments) unless @__keywords
    dispatch(@__size).call(*@__arguments[0...-1], **@__arguments[-1])
  end

  def with_index(offset = (no_offset = true; nil))
    return Primitive::Enumerators.sized(self, :with_index, *([offset] unless no_offset)) unless block_given?
    index = (nil == offset ? 0 : Primitive.to_int(offset)) - 1
    each { |packed| yield packed, index += 1 }
  end

  def each_with_index
    return Primitive::Enumerators.sized(self, :each_with_index) unless block_given?
    index = -1
    each { |packed| yield packed, index += 1 }
  end

  def with_object(memo)
    return Primitive::Enumerators.sized(self, :with_object, memo) unless block_given?
    each { |packed| yield packed, memo }
    memo
  end
  alias each_with_object with_object

  def next = Primitive::Enumerables.pack(Primitive::Enumerators.cursor(self).take)

  def next_values = Primitive::Enumerators.cursor(self).take

  def peek = Primitive::Enumerables.pack(Primitive::Enumerators.cursor(self).peek.dup)

  def peek_values = Primitive::Enumerators.cursor(self).peek.dup

  def feed(value) = Primitive::Enumerators.cursor(self).feed(value)

  def rewind
    Primitive.check_frozen(self)
    dispatch(@__receiver).rewind if Primitive.responds_to?(@__receiver, :rewind)
    @__cursor = nil
    self
  end

  def +(other) = Primitive::Enumerators.chain([self, other])

  def inspect
    Primitive::Enumerators.describe(self, @__method) do
      receiver, method, args = @__shown || [@__receiver, @__method, @__arguments]
      "#{Primitive.inspect(receiver)}#{":#{method}#{Primitive::Enumerators.inspect_arguments(args)}" if method}"
    end
  end
end

module Primitive::Enumerators
  def self.class_over(receiver) = Enumerator::Lazy === receiver ? Enumerator::Lazy : Enumerator

  def self.check_same_class(copy, original)
    return if Primitive.class_of(copy) == Primitive.class_of(original)
    raise TypeError, "initialize_copy should take same class object"
  end

  def self.checked_size(size)
    return size if nil == size || Primitive.responds_to?(size, :call) || (Float === size && size == Float::INFINITY)
    Primitive.to_int(size)
  end

  def self.with_arguments(enumerator, more)
    copy = enumerator.dup
    Primitive::Collections.set_field(copy, :"%arguments", Primitive::Collections.field(copy, :"%arguments") + more)
    Primitive::Collections.set_field(copy, :"%keywords", false)
    Primitive::Collections.set_field(copy, :"%size", nil)
  end

  def self.cursor(enumerator)
    Primitive.check_frozen(enumerator)
    cursor = Primitive::Collections.field(enumerator, :"%cursor")
    return cursor if cursor
    Primitive::Collections.set_field(enumerator, :"%cursor", cursor = Primitive::Enumerators::Cursor.new(enumerator))
    cursor
  end

  def self.chain(sources)
    chain = Enumerator::Chain.new(*sources)
    sources.any?(Enumerator::Lazy) ? chain.lazy : chain
  end

  def self.describe(enumerator, initialized)
    name = Primitive.class_of(enumerator)
    return "#<#{name}: uninitialized>" unless initialized
    Primitive.guard_recursion(:inspect, enumerator, nil) { |again| "#<#{name}: #{again ? "..." : yield}>" }
  end

  def self.inspect_arguments(args)
    return if args.empty?
    parts = args.map { |arg| Primitive.inspect(arg) }
    last = args.last
    parts[-1] = parts[-1][1...-1] if Hash === last && !last.empty? && last.keys.all?(Symbol)
    "(#{parts.join(", ")})"
  end
end
