# Enumerators over several sources.
class Enumerator::Chain < Enumerator
  def initialize(*sources)
    Primitive.check_frozen(self)
    @__sources = sources
    @__entered = 0
    self
  end

  def initialize_copy(other)
    Primitive::Enumerators.copy_sources(self, other, "chain")
  end

  def each(*args, &block)
    return Primitive::Enumerators.over(self, :each, *args) unless block
    raise ArgumentError, "uninitialized chain" unless @__sources
    @__sources.each_with_index do |source, index|
      Primitive::Collections.set_field(self, :"%entered", index + 1)
      dispatch(source).each(*args, &block)
    end
    self
  end

  def size
    raise ArgumentError, "uninitialized chain" unless @__sources
    @__sources.sum do |source|
      size = Primitive::Enumerables.size(source)
      Integer === size ? size : (return size)
    end
  end

  def rewind
    Primitive::Enumerators.rewind_all(@__sources&.first(@__entered || 0)&.reverse)
    @__entered = 0
    self
  end

  def inspect = Primitive::Enumerators.describe(self, @__sources) { @__sources.inspect }
end

class Enumerator::Product < Enumerator
  def initialize(*sources, **keywords)
    raise ArgumentError, "unknown keywords: #{keywords.keys.inspect[1...-1]}" unless keywords.empty?
    Primitive.check_frozen(self)
    @__sources = sources
    self
  end

  def initialize_copy(other)
    Primitive::Enumerators.copy_sources(self, other, "product")
  end

  def each(&block)
    return Primitive::Enumerators.sized(self, :each) unless block
    raise ArgumentError, "uninitialized product" unless @__sources
    Primitive::Enumerators.multiply(@__sources, [], block)
    self
  end

  def size
    raise ArgumentError, "uninitialized product" unless @__sources
    sizes = @__sources.map do |source|
      size = Primitive::Enumerables.size(source)
      0 == size ? (return 0) : size
    end
    sizes.inject(1) { |total, size| Integer === size ? total * size : (return (size if Float::INFINITY == size)) }
  end

  def rewind
    Primitive::Enumerators.rewind_all(@__sources)
    self
  end

  def inspect = Primitive::Enumerators.describe(self, @__sources) { @__sources.inspect }
end

module Primitive::Enumerators
  def self.copy_sources(copy, original, kind)
    return copy if Primitive.same?(copy, original)
    Primitive.check_frozen(copy)
    Primitive::Enumerators.check_same_class(copy, original)
    sources = Primitive::Collections.field(original, :"%sources") or raise ArgumentError, "uninitialized #{kind}"
    Primitive::Collections.set_field(copy, :"%sources", sources)
  end

  def self.rewind_all(sources)
    sources&.each { |source| dispatch(source).rewind if Primitive.responds_to?(source, :rewind) }
  end

  def self.multiply(sources, chosen, block)
    return block.call(chosen) if chosen.size == sources.size
    dispatch(sources[chosen.size]).each_entry { |item| multiply(sources, [*chosen, item], block) }
  end
end
