# What Range#step and Numeric#step answer without a block.
class Enumerator::ArithmeticSequence < Enumerator
  def self.new(*) = raise(NoMethodError.new("undefined method 'new' for class #{self}", :new, receiver: self))

  def self.allocate = raise(TypeError, "allocator undefined for #{self}")

  def begin = @__first

  def end = @__last

  def step = @__step

  def exclude_end? = @__excludes_last

  def each
    Primitive::Sequences.each(@__first, @__last, @__step, @__excludes_last) { |value| yield value } if block_given?
    self
  end

  def size
    raise TypeError, "can't iterate from NilClass" unless @__first
    raise FloatDomainError, "NaN" if Primitive::Sequences.nan_steps?(@__first, @__last, @__step)
    return Float::INFINITY if !@__last || @__step == 0
    Primitive::Numbers.step_count(@__first, @__last, @__step, @__excludes_last)
  end

  def first(count = (no_count = true; nil))
    if no_count
      raise ArgumentError, "comparison of Float with 0 failed" if @__first && @__last && Float === @__step && @__step.nan?
      @__first if @__first && !(@__last && (@__step > 0 ? @__first > @__last : @__step < 0 && @__first < @__last))
    elsif @__first && Primitive::Sequences.nan_steps?(@__first, @__last, @__step)
      # No count exceeds NaN, although `each` yields nothing.
      count = Primitive.to_long(count)
      raise ArgumentError, "attempt to take negative size" if count < 0
      Array.new(count) { |index| index * Primitive.to_float(@__step) + Primitive.to_float(@__first) }
    else
      Primitive::Enumerables.take(self, count)
    end
  end

  def last(count = (no_count = true; nil))
    raise RangeError, "cannot get the last element of endless arithmetic sequence" unless @__last
    length = size
    raise FloatDomainError, "NaN" if Float === @__step && Primitive::Sequences.float_steps(@__first, @__last, @__step).nan?
    return (@__first + @__step * (length - 1) if length > 0) if no_count
    count = Primitive.to_long(count)
    raise ArgumentError, "negative array size" if count < 0
    ((count < length ? length - count : 0)...length).map { |index| @__first + @__step * index }
  end

  def ==(other)
    Enumerator::ArithmeticSequence === other &&
      [@__first, @__last, @__step, @__excludes_last] == [other.begin, other.end, other.step, other.exclude_end?]
  end
  alias === ==
  alias eql? ==

  def hash = [@__first, @__last, @__step, @__excludes_last].hash

  def inspect
    receiver = Range === @__receiver ? "(#{@__receiver})" : "#{@__receiver}"
    arguments = @__arguments.map do |argument|
      Hash === argument ? argument.map { |key, value| "#{key}: #{value}" }.join(", ") : Primitive.inspect(argument)
    end
    "(#{receiver}.#{@__method}#{"(#{arguments.join(", ")})" unless arguments.empty?})"
  end
end

module Primitive::Sequences
  def self.sequence(receiver, method, args, first, last, step, exclusive)
    sequence = Primitive::Enumerators.of_class(Enumerator::ArithmeticSequence, receiver, method, *args)
    Primitive::Collections.set_field(sequence, :"%first", first)
    Primitive::Collections.set_field(sequence, :"%last", last)
    Primitive::Collections.set_field(sequence, :"%step", step)
    Primitive::Collections.set_field(sequence, :"%excludes_last", exclusive)
  end

  def self.floats?(first, last, step) = (Float === first || Float === last || Float === step) && !(Complex === step)

  def self.float_end(last, step) = last ? Primitive.to_float(last) : (step < 0.0 ? -Float::INFINITY : Float::INFINITY)

  def self.float_steps(first, last, step) = (float_end(last, step) - Primitive.to_float(first)) / step

  def self.nan_steps?(first, last, step)
    return false unless floats?(first, last, step)
    step = Primitive.to_float(step)
    step != 0.0 && !step.infinite? && float_steps(first, last, step).nan?
  end

  def self.each(first, last, step, exclusive)
    raise TypeError, "can't iterate from NilClass" unless first
    return each_float(first, last, step, exclusive) { |value| yield value } if floats?(first, last, step)
    count = Primitive::Numbers.step_count(first, last, step, exclusive) if last && step != 0
    until count && (count -= 1) < 0
      yield first
      # CRuby's endless sequences add as if they held Integers, so the step coerces any other number.
      first = last || Integer === first ? first + step : Primitive::Numbers.apply(first, :+, step)
    end
  end

  def self.each_float(first, last, step, exclusive)
    first = Primitive.to_float(first)
    step = Primitive.to_float(step)
    Primitive::Numbers.float_step(first, float_end(last, step), step, exclusive) { |value| yield value }
  end
end
