# Each stage is an enumerator whose generator reads the one before it. @__shown is what `inspect` tells instead.
class Enumerator::Lazy < Enumerator
  def initialize(source, size = nil, &block)
    raise ArgumentError, "tried to call lazy new without a block" unless block
    super(size) { |output, *args| dispatch(source).each(*args) { |*values| block.call(output, *values) } }
    @__shown = [source, :each, []]
    self
  end

  def lazy = self

  def force(*args) = to_a(*args)

  def eager = Primitive::Enumerators.of_class(Enumerator, self, :each) { size }

  def to_enum(method = :each, *args, **keywords, &size)
    unless stage?(method)
      return Primitive::Enumerators.of_class(Lazy, self, method, *args, **keywords, &size)
    end
    eager = Primitive::Enumerators.of_class(Lazy, self.eager, method, *args, **keywords, &size)
    Primitive::Collections.set_field(eager, :"%shown", [self, method, args])
  end
  alias enum_for to_enum

  def map(&block)
    require_block(block, :map)
    stage(:map, [], -> { size }) do |output, args|
      read(args) { |*values| output.call(block.call(*values)) }
    end
  end
  alias collect map

  def flat_map(&block)
    require_block(block, :flat_map)
    stage(:flat_map) do |output, args|
      read(args) do |*values|
        mapped = block.call(*values)
        is_lazy = !(Array === mapped) && Primitive.responds_to?(mapped, :force) && Primitive.responds_to?(mapped, :each)
        next dispatch(mapped).each { |*inner| output.call(*inner) } if is_lazy
        (Primitive.try_to_ary(mapped) || [mapped]).each { |item| output.call(item) }
      end
    end
  end
  alias collect_concat flat_map

  def select(&block)
    require_block(block, :select)
    stage(:select) do |output, args|
      read(args) do |*values|
        output.call(*values) if block.call(Primitive::Enumerables.pack(values))
      end
    end
  end
  alias filter select
  alias find_all select

  def reject(&block)
    require_block(block, :reject)
    stage(:reject) do |output, args|
      read(args) do |*values|
        output.call(*values) unless block.call(Primitive::Enumerables.pack(values))
      end
    end
  end

  def filter_map(&block)
    require_block(block, :filter_map)
    stage(:filter_map) do |output, args|
      read(args) { |*values| (mapped = block.call(*values)) && output.call(mapped) }
    end
  end

  def grep(pattern, &block) = matching(:grep, pattern, block)

  def grep_v(pattern, &block) = matching(:grep_v, pattern, block)

  def compact
    stage(:compact) do |output, args|
      read(args) do |*values|
        output.call(*values) unless nil == Primitive::Enumerables.pack(values)
      end
    end
  end

  def uniq(&block)
    stage(:uniq) do |output, args|
      seen = Set.new
      read(args) do |*values|
        item = Primitive::Enumerables.pack(values)
        output.call(*values) if seen.add?(block ? block.call(item) : item)
      end
    end
  end

  def zip(*others, &block)
    return super if block
    arrays = Primitive::Enumerables.zipped_arrays(others)
    stage(:zip, others, -> { size }) do |output, args|
      next_row = Primitive::Enumerables.row_maker(others, arrays)
      read(args) { |packed| output.call(next_row.call(packed)) }
    end
  end

  def take(length)
    count = Primitive.to_long(length)
    raise ArgumentError, "attempt to take negative size" if count < 0
    stage(:take, [length], -> { size&.clamp(..count) }) do |output, args|
      next if (left = count) == 0
      read(args) do |*values|
        output.call(*values)
        break if (left -= 1) == 0
      end
    end
  end

  def take_while(&block)
    require_block(block, :take_while)
    stage(:take_while) do |output, args|
      read(args) { |*values| block.call(*values) ? output.call(*values) : break }
    end
  end

  def drop(length)
    count = Primitive.to_long(length)
    raise ArgumentError, "attempt to drop negative size" if count < 0
    stage(:drop, [length], -> { size&.then { [it - count, 0].max } }) do |output, args|
      left = count
      read(args) { |*values| left > 0 ? left -= 1 : output.call(*values) }
    end
  end

  def drop_while(&block)
    require_block(block, :drop_while)
    stage(:drop_while) do |output, args|
      dropping = true
      read(args) { |*values| output.call(*values) unless dropping &&= block.call(*values) }
    end
  end

  def with_index(offset = 0, &block)
    stage(:with_index, [offset], -> { size }) do |output, args|
      index = (nil == offset ? 0 : Primitive.to_int(offset)) - 1
      read(args) do |packed|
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

  internal

  def matching(method, pattern, block)
    stage(method, [pattern]) do |output, args|
      read(args) do |*values|
        item = Primitive::Enumerables.pack(values)
        next if Primitive::Enumerables.matches_for_block?(pattern, item, &block) ? method == :grep_v : method == :grep
        block ? output.call(block.call(item)) : output.call(*values)
      end
    end
  end

  def require_block(block, method)
    raise ArgumentError, "tried to call lazy #{method} without a block" unless block
  end

  def stage?(method)
    method != :lazy && Enumerator.method_defined?(method) && Enumerator::Lazy.method_defined?(method, false)
  end

  # Several values that were yielded together stay apart from stage to stage, and are packed only after the last.
  def read(args, &block)
    return @__receiver.run.call(block, args) if Primitive::LazyEnumerators::Stage === @__receiver
    dispatch(self).each(*args, &block)
  end

  # The block gets what to call with each result, and the arguments of `each`.
  def stage(method, args = [], size = nil, &run)
    stage = Primitive::Enumerators.of_class(Lazy, Primitive::LazyEnumerators::Stage.new(self, run), :each, &size)
    Primitive::Collections.set_field(stage, :"%shown", [self, method, args])
  end
end

module Primitive::LazyEnumerators
  def self.over(source)
    lazy = Primitive::Enumerators.of_class(Enumerator::Lazy, source, :each)
    Primitive::Collections.set_field(lazy, :"%size", :size)
    Primitive::Collections.set_field(lazy, :"%shown", [source, nil, nil])
  end
end

class Primitive::LazyEnumerators::Stage
  def initialize(source, run)
    @source = source
    @run = run
  end

  def run = @run

  def each(*args) = @run.call(proc { |packed| yield packed }, args)
end
