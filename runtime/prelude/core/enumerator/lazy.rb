# Each stage is an enumerator whose generator reads the one before it. @__shown is what `inspect` tells instead.
class Enumerator::Lazy < Enumerator
  def initialize(source, size = nil, &block)
    raise ArgumentError, "tried to call lazy new without a block" unless block
    super(size) { |output, *args| source.each(*args) { |*values| block.call(output, *values) } }
    @__shown = [source, :each, []]
    self
  end

  def lazy = self

  def force(*args) = to_a(*args)

  def eager = Primitive.enumerator_of_class(Enumerator, self, :each) { size }

  def to_enum(method = :each, *args, **keywords, &size)
    unless Primitive.lazy_stage?(method)
      return Primitive.enumerator_of_class(Lazy, self, method, *args, **keywords, &size)
    end
    eager = Primitive.enumerator_of_class(Lazy, self.eager, method, *args, **keywords, &size)
    Primitive.collection_set_field(eager, :"%shown", [self, method, args])
  end
  alias enum_for to_enum

  def map(&block)
    Primitive.lazy_check_block(block, :map)
    Primitive.lazy_stage(self, :map, [], -> { size }) do |output, args|
      Primitive.lazy_read(self, args) { |*values| output.call(block.call(*values)) }
    end
  end
  alias collect map

  def flat_map(&block)
    Primitive.lazy_check_block(block, :flat_map)
    Primitive.lazy_stage(self, :flat_map) do |output, args|
      Primitive.lazy_read(self, args) do |*values|
        mapped = block.call(*values)
        is_lazy = !(Array === mapped) && Primitive.responds_to?(mapped, :force) && Primitive.responds_to?(mapped, :each)
        (is_lazy ? mapped : Primitive.try_to_ary(mapped) || [mapped]).each { |*inner| output.call(*inner) }
      end
    end
  end
  alias collect_concat flat_map

  def select(&block)
    Primitive.lazy_check_block(block, :select)
    Primitive.lazy_stage(self, :select) do |output, args|
      Primitive.lazy_read(self, args) do |*values|
        output.call(*values) if block.call(Primitive.enumerable_pack(values))
      end
    end
  end
  alias filter select
  alias find_all select

  def reject(&block)
    Primitive.lazy_check_block(block, :reject)
    Primitive.lazy_stage(self, :reject) do |output, args|
      Primitive.lazy_read(self, args) do |*values|
        output.call(*values) unless block.call(Primitive.enumerable_pack(values))
      end
    end
  end

  def filter_map(&block)
    Primitive.lazy_check_block(block, :filter_map)
    Primitive.lazy_stage(self, :filter_map) do |output, args|
      Primitive.lazy_read(self, args) { |*values| (mapped = block.call(*values)) && output.call(mapped) }
    end
  end

  def grep(pattern, &block) = Primitive.lazy_grep(self, :grep, pattern, block)

  def grep_v(pattern, &block) = Primitive.lazy_grep(self, :grep_v, pattern, block)

  def compact
    Primitive.lazy_stage(self, :compact) do |output, args|
      Primitive.lazy_read(self, args) do |*values|
        output.call(*values) unless nil == Primitive.enumerable_pack(values)
      end
    end
  end

  def uniq(&block)
    Primitive.lazy_stage(self, :uniq) do |output, args|
      seen = Set.new
      Primitive.lazy_read(self, args) do |*values|
        item = Primitive.enumerable_pack(values)
        output.call(*values) if seen.add?(block ? block.call(item) : item)
      end
    end
  end

  def zip(*others, &block)
    return super if block
    arrays = Primitive.enumerable_zipped_arrays(others)
    Primitive.lazy_stage(self, :zip, others, -> { size }) do |output, args|
      next_row = Primitive.enumerable_row_maker(others, arrays)
      Primitive.lazy_read(self, args) { |packed| output.call(next_row.call(packed)) }
    end
  end

  def take(length)
    count = Primitive.to_long(length)
    raise ArgumentError, "attempt to take negative size" if count < 0
    Primitive.lazy_stage(self, :take, [length], -> { size&.clamp(..count) }) do |output, args|
      next if (left = count) == 0
      Primitive.lazy_read(self, args) do |*values|
        output.call(*values)
        break if (left -= 1) == 0
      end
    end
  end

  def take_while(&block)
    Primitive.lazy_check_block(block, :take_while)
    Primitive.lazy_stage(self, :take_while) do |output, args|
      Primitive.lazy_read(self, args) { |*values| block.call(*values) ? output.call(*values) : break }
    end
  end

  def drop(length)
    count = Primitive.to_long(length)
    raise ArgumentError, "attempt to drop negative size" if count < 0
    Primitive.lazy_stage(self, :drop, [length], -> { size&.then { [it - count, 0].max } }) do |output, args|
      left = count
      Primitive.lazy_read(self, args) { |*values| left > 0 ? left -= 1 : output.call(*values) }
    end
  end

  def drop_while(&block)
    Primitive.lazy_check_block(block, :drop_while)
    Primitive.lazy_stage(self, :drop_while) do |output, args|
      dropping = true
      Primitive.lazy_read(self, args) { |*values| output.call(*values) unless dropping &&= block.call(*values) }
    end
  end

  def with_index(offset = 0, &block)
    Primitive.lazy_stage(self, :with_index, [offset], -> { size }) do |output, args|
      index = (nil == offset ? 0 : Primitive.to_int(offset)) - 1
      Primitive.lazy_read(self, args) do |packed|
        index += 1
        block&.call(packed, index)
        block ? output.call(packed) : output.call(packed, index)
      end
    end
  end

  def chunk(*) = super.lazy

  def chunk_while(*) = super.lazy

  def slice_when(*) = super.lazy

  def slice_before(*) = super.lazy

  def slice_after(*) = super.lazy
end

module Primitive
  def self.lazy_over(source)
    lazy = Primitive.enumerator_of_class(Enumerator::Lazy, source, :each)
    Primitive.collection_set_field(lazy, :"%size", :size)
    Primitive.collection_set_field(lazy, :"%shown", [source, nil, nil])
  end

  def self.lazy_grep(source, method, pattern, block)
    Primitive.lazy_stage(source, method, [pattern]) do |output, args|
      Primitive.lazy_read(source, args) do |*values|
        item = Primitive.enumerable_pack(values)
        next if Primitive.matches_for_block?(pattern, item, &block) ? method == :grep_v : method == :grep
        block ? output.call(block.call(item)) : output.call(*values)
      end
    end
  end

  def self.lazy_check_block(block, method)
    raise ArgumentError, "tried to call lazy #{method} without a block" unless block
  end

  def self.lazy_stage?(method)
    method != :lazy && Enumerator.method_defined?(method) && Enumerator::Lazy.method_defined?(method, false)
  end

  # Several values that were yielded together stay apart from stage to stage, and are packed only after the last.
  def self.lazy_read(source, args, &block)
    stage = Primitive.collection_field(source, :"%receiver")
    Primitive::LazyStage === stage ? stage.run.call(block, args) : source.each(*args, &block)
  end

  # The block gets what to call with each result, and the arguments of `each`.
  def self.lazy_stage(source, method, args = [], size = nil, &run)
    stage = Primitive.enumerator_of_class(Enumerator::Lazy, Primitive::LazyStage.new(source, run), :each, &size)
    Primitive.collection_set_field(stage, :"%shown", [source, method, args])
  end
end

class Primitive::LazyStage
  def initialize(source, run)
    @source = source
    @run = run
  end

  def run = @run

  def each(*args) = @run.call(proc { |packed| yield packed }, args)
end
