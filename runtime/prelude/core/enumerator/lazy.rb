# Each stage is an enumerator whose generator reads the one before it. @__shown is what `inspect` tells instead.
# not yet closed
class Enumerator::Lazy < Enumerator
  def initialize(source, size = nil, &block)
    raise ArgumentError, "tried to call lazy new without a block" unless block
    super(size) { |output, *args| source.each(*args) { |*values| block.call(output, *values) } }
    @__shown = [source, :each, []]
    self
  end

  def lazy = self

  def force(*args) = to_a(*args)

  def eager = Primitive::Enumerators.of_class(Enumerator, self, :each) { size }

  def to_enum(method = :each, *args, **keywords, &size)
    unless Primitive::LazyEnumerators.stage?(method)
      return Primitive::Enumerators.of_class(Lazy, self, method, *args, **keywords, &size)
    end
    eager = Primitive::Enumerators.of_class(Lazy, self.eager, method, *args, **keywords, &size)
    Primitive::Collections.set_field(eager, :"%shown", [self, method, args])
  end
  alias enum_for to_enum

  def map(&block)
    Primitive::LazyEnumerators.check_block(block, :map)
    Primitive::LazyEnumerators.stage(self, :map, [], -> { size }) do |output, args|
      Primitive::LazyEnumerators.read(self, args) { |*values| output.call(block.call(*values)) }
    end
  end
  alias collect map

  def flat_map(&block)
    Primitive::LazyEnumerators.check_block(block, :flat_map)
    Primitive::LazyEnumerators.stage(self, :flat_map) do |output, args|
      Primitive::LazyEnumerators.read(self, args) do |*values|
        mapped = block.call(*values)
        is_lazy = !(Array === mapped) && Primitive.responds_to?(mapped, :force) && Primitive.responds_to?(mapped, :each)
        (is_lazy ? mapped : Primitive.try_to_ary(mapped) || [mapped]).each { |*inner| output.call(*inner) }
      end
    end
  end
  alias collect_concat flat_map

  def select(&block)
    Primitive::LazyEnumerators.check_block(block, :select)
    Primitive::LazyEnumerators.stage(self, :select) do |output, args|
      Primitive::LazyEnumerators.read(self, args) do |*values|
        output.call(*values) if block.call(Primitive::Enumerables.pack(values))
      end
    end
  end
  alias filter select
  alias find_all select

  def reject(&block)
    Primitive::LazyEnumerators.check_block(block, :reject)
    Primitive::LazyEnumerators.stage(self, :reject) do |output, args|
      Primitive::LazyEnumerators.read(self, args) do |*values|
        output.call(*values) unless block.call(Primitive::Enumerables.pack(values))
      end
    end
  end

  def filter_map(&block)
    Primitive::LazyEnumerators.check_block(block, :filter_map)
    Primitive::LazyEnumerators.stage(self, :filter_map) do |output, args|
      Primitive::LazyEnumerators.read(self, args) { |*values| (mapped = block.call(*values)) && output.call(mapped) }
    end
  end

  def grep(pattern, &block) = Primitive::LazyEnumerators.grep(self, :grep, pattern, block)

  def grep_v(pattern, &block) = Primitive::LazyEnumerators.grep(self, :grep_v, pattern, block)

  def compact
    Primitive::LazyEnumerators.stage(self, :compact) do |output, args|
      Primitive::LazyEnumerators.read(self, args) do |*values|
        output.call(*values) unless nil == Primitive::Enumerables.pack(values)
      end
    end
  end

  def uniq(&block)
    Primitive::LazyEnumerators.stage(self, :uniq) do |output, args|
      seen = Set.new
      Primitive::LazyEnumerators.read(self, args) do |*values|
        item = Primitive::Enumerables.pack(values)
        output.call(*values) if seen.add?(block ? block.call(item) : item)
      end
    end
  end

  def zip(*others, &block)
    return super if block
    arrays = Primitive::Enumerables.zipped_arrays(others)
    Primitive::LazyEnumerators.stage(self, :zip, others, -> { size }) do |output, args|
      next_row = Primitive::Enumerables.row_maker(others, arrays)
      Primitive::LazyEnumerators.read(self, args) { |packed| output.call(next_row.call(packed)) }
    end
  end

  def take(length)
    count = Primitive.to_long(length)
    raise ArgumentError, "attempt to take negative size" if count < 0
    Primitive::LazyEnumerators.stage(self, :take, [length], -> { size&.clamp(..count) }) do |output, args|
      next if (left = count) == 0
      Primitive::LazyEnumerators.read(self, args) do |*values|
        output.call(*values)
        break if (left -= 1) == 0
      end
    end
  end

  def take_while(&block)
    Primitive::LazyEnumerators.check_block(block, :take_while)
    Primitive::LazyEnumerators.stage(self, :take_while) do |output, args|
      Primitive::LazyEnumerators.read(self, args) { |*values| block.call(*values) ? output.call(*values) : break }
    end
  end

  def drop(length)
    count = Primitive.to_long(length)
    raise ArgumentError, "attempt to drop negative size" if count < 0
    Primitive::LazyEnumerators.stage(self, :drop, [length], -> { size&.then { [it - count, 0].max } }) do |output, args|
      left = count
      Primitive::LazyEnumerators.read(self, args) { |*values| left > 0 ? left -= 1 : output.call(*values) }
    end
  end

  def drop_while(&block)
    Primitive::LazyEnumerators.check_block(block, :drop_while)
    Primitive::LazyEnumerators.stage(self, :drop_while) do |output, args|
      dropping = true
      Primitive::LazyEnumerators.read(self, args) { |*values| output.call(*values) unless dropping &&= block.call(*values) }
    end
  end

  def with_index(offset = 0, &block)
    Primitive::LazyEnumerators.stage(self, :with_index, [offset], -> { size }) do |output, args|
      index = (nil == offset ? 0 : Primitive.to_int(offset)) - 1
      Primitive::LazyEnumerators.read(self, args) do |packed|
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

module Primitive::LazyEnumerators
  def self.over(source)
    lazy = Primitive::Enumerators.of_class(Enumerator::Lazy, source, :each)
    Primitive::Collections.set_field(lazy, :"%size", :size)
    Primitive::Collections.set_field(lazy, :"%shown", [source, nil, nil])
  end

  def self.grep(source, method, pattern, block)
    Primitive::LazyEnumerators.stage(source, method, [pattern]) do |output, args|
      Primitive::LazyEnumerators.read(source, args) do |*values|
        item = Primitive::Enumerables.pack(values)
        next if Primitive::Enumerables.matches_for_block?(pattern, item, &block) ? method == :grep_v : method == :grep
        block ? output.call(block.call(item)) : output.call(*values)
      end
    end
  end

  def self.check_block(block, method)
    raise ArgumentError, "tried to call lazy #{method} without a block" unless block
  end

  def self.stage?(method)
    method != :lazy && Enumerator.method_defined?(method) && Enumerator::Lazy.method_defined?(method, false)
  end

  # Several values that were yielded together stay apart from stage to stage, and are packed only after the last.
  def self.read(source, args, &block)
    stage = Primitive::Collections.field(source, :"%receiver")
    Primitive::LazyEnumerators::Stage === stage ? stage.run.call(block, args) : source.each(*args, &block)
  end

  # The block gets what to call with each result, and the arguments of `each`.
  def self.stage(source, method, args = [], size = nil, &run)
    stage = Primitive::Enumerators.of_class(Enumerator::Lazy, Primitive::LazyEnumerators::Stage.new(source, run), :each, &size)
    Primitive::Collections.set_field(stage, :"%shown", [source, method, args])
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
