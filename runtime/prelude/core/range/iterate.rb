# Stepping through a range. Integer ranges are counted here, and everything else out of line.
class Range
  def each(&block)
    return Primitive::Enumerators.sized(self, :each) unless block_given?
    i = @__begin
    last = @__end
    return Primitive::Ranges.each(self, i, last, @__exclusive, &block) unless Integer === i && Integer === last
    last += 1 unless @__exclusive
    while i < last
      yield i
      i += 1
    end
    self
  end

  def reverse_each
    return Primitive::Ranges.reverser(self, @__begin, @__end) unless block_given?
    first = @__begin
    i = @__end
    raise TypeError, "can't iterate from NilClass" if nil == i
    return super unless Integer === i && (Integer === first || nil == first)
    i -= 1 if @__exclusive
    while !first || i >= first
      yield i
      i -= 1
    end
    self
  end

  def step(step = (no_step = true; 1), &block)
    i = @__begin
    last = @__end
    return Primitive::Ranges.stepper(self, :step, no_step ? [] : [step]) unless block_given?
    unless Integer === i && Integer === last && Integer === step && step > 0
      step = Primitive::Ranges.checked_step(i, last, no_step ? [] : [step])
      Primitive::Ranges.step(i, last, step, @__exclusive, &block)
      return self
    end
    last += 1 unless @__exclusive
    while i < last
      yield i
      i += step
    end
    self
  end

  def %(step, &block) = block ? self.step(step, &block) : Primitive::Ranges.stepper(self, :%, [step])

  def to_a
    raise RangeError, "cannot convert endless range to an array" if nil == @__end
    Primitive::Ranges.of_plain_integers?(self) ? Primitive::Ranges.integers(self) : Primitive::Enumerables.items(self)
  end
  alias entries to_a

  def to_set(*args, &block)
    raise RangeError, "cannot convert endless range to a set" if nil == @__end
    super
  end

  def sum(total = 0)
    return super unless !block_given? && Integer === @__begin && Integer === @__end && Integer === total
    last = @__exclusive ? @__end - 1 : @__end
    last < @__begin ? total : total + (last - @__begin + 1) * (last + @__begin) / 2
  end

  def bsearch(&block)
    first = @__begin
    last = @__end
    if !block_given?
      Primitive::Ranges.check_searchable(first, last)
      Primitive::Enumerators.over(self, :bsearch)
    elsif Integer === first && Integer === last
      Primitive::Arrays.bsearch_integers(first, @__exclusive ? last : last + 1, true, &block)
    else
      Primitive::Ranges.bsearch(first, last, @__exclusive, &block)
    end
  end
end

module Primitive::Ranges
  def self.cannot_iterate(edge) = raise(TypeError, "can't iterate from #{Primitive.class_of(edge)}")

  def self.each(range, first, last, exclusive)
    if Symbol === first && (Symbol === last || nil == last)
      Primitive::Ranges.each(range, first.name, last&.name, exclusive) { |name| yield name.to_sym }
    elsif nil != last && (text = Primitive.try_to_str(first))
      Primitive::Strings.upto(text, Primitive.to_str(last), exclusive) { |item| yield item }
    else
      first = Primitive.try_to_str(first) || first if nil == last && !(Numeric === first)
      Primitive::Ranges.cannot_iterate(first) unless Primitive.responds_to?(first, :succ)
      first = first.dup if String === first
      while (order = nil == last ? -1 : Primitive::Ranges.order(first, last)) < 0
        following = dispatch(first).succ if String === first
        yield first
        first = following || (Integer === first ? first + 1 : dispatch(first).succ)
      end
      yield first if order == 0 && !exclusive
    end
    range
  end

  def self.reverser(range, first, last)
    Primitive::Enumerators.over(range, :reverse_each) do
      is_discrete = nil == first ? Integer === last : Primitive.responds_to?(first, :succ)
      cannot_iterate(last) if nil == last || !is_discrete || (Integer === first && !(Numeric === last))
      nil == first ? Float::INFINITY : range.size
    end
  end

  def self.checked_step(first, last, args)
    has_unit = Numeric === (nil == first ? last : first) || Symbol === first || Primitive.try_to_str(first)
    raise ArgumentError, "step is required for non-numeric ranges" if args.empty? && !has_unit
    step = args.fetch(0, 1)
    raise ArgumentError, "step can't be 0" if Numeric === first && Primitive.equals?(step, 0)
    step
  end

  def self.stepper(range, method, args)
    first = Primitive::Collections.field(range, :"%begin")
    last = Primitive::Collections.field(range, :"%end")
    step = Primitive::Ranges.checked_step(first, last, args)
    if Numeric === step && (Numeric === first ? nil == last || Numeric === last : nil == first && Numeric === last)
      exclusive = Primitive::Collections.field(range, :"%exclusive")
      return Primitive::Sequences.sequence(range, method, args, first, last, step, exclusive)
    end
    raise ArgumentError, "#step for non-numeric beginless ranges is meaningless" if nil == first
    Primitive::Enumerators.over(range, method, *args)
  end

  def self.step(first, last, step, exclusive, &block)
    raise ArgumentError, "#step iteration for beginless ranges is meaningless" if nil == first
    if Numeric === first && Numeric === step && [first, last, step].any?(Float)
      Primitive::Sequences.each_float(first, last, step, exclusive, &block)
    elsif Integer === step && (String === first || (Symbol === first && (nil == last || Symbol === last)))
      index = -1
      Primitive::Ranges.each(nil, first, last, exclusive) do |item|
        yield item if (index += 1) == 0 || (step > 0 && index % step == 0)
      end
    elsif nil == last
      while true
        yield first
        first = advance(first, step)
      end
    else
      Primitive::Ranges.step_by_adding(first, last, step, exclusive, &block)
    end
  end

  def self.step_by_adding(first, last, step, exclusive)
    if Numeric === first && Numeric === step
      direction = Primitive::Ranges.order(step, 0) < 0 ? 1 : -1
    else
      direction = Primitive::Ranges.order(first, last)
      return (yield first unless exclusive) if direction == 0
      return unless direction == Primitive::Ranges.order(first, advance(first, step))
    end
    while (order = Primitive::Ranges.order(first, last)) == direction
      yield first
      first = advance(first, step)
    end
    yield first if order == 0 && !exclusive
  end

  def self.advance(value, step) = Numeric === value ? value + step : dispatch(value) + step

  def self.check_searchable(first, last)
    return if Float === first || Float === last || ((first || last) && [first, last].compact.all?(Integer))
    raise TypeError, "can't do binary search for #{Primitive.class_of(first)}"
  end

  def self.bsearch(first, last, exclusive, &block)
    Primitive::Ranges.check_searchable(first, last)
    if Float === first || Float === last
      low = Primitive::Ranges.float_rank(first || -Float::INFINITY)
      high = Primitive::Ranges.float_rank(last || Float::INFINITY) + (exclusive ? 0 : 1)
      rank = Primitive::Arrays.bsearch_integers(low, high, true) { |middle| yield ranked_float(middle) }
      rank && Primitive::Ranges.ranked_float(rank)
    else
      Primitive::Ranges.bsearch_outwards(first || last, first ? 1 : -1, exclusive && !first, &block)
    end
  end

  # Takes ever longer strides from the only end, until what is sought no longer lies further on.
  def self.bsearch_outwards(near, stride, exclusive, &block)
    while true
      far = near + stride
      answer = yield(far)
      direction = true == answer ? -1 : answer ? Primitive::Arrays.bsearch_direction(answer) : 1
      return far if direction == 0
      break if direction * stride < 0
      near, stride, exclusive = far, stride * 2, false
    end
    low, high = stride > 0 ? [near, far] : [far, near]
    Primitive::Arrays.bsearch_integers(low, exclusive ? high : high + 1, true, &block)
  end

  # Floats of one sign are ordered as their bits are.
  def self.float_rank(number)
    float = Primitive.to_float(number)
    bits = [float.abs].pack("G").unpack1("q>")
    float < 0.0 ? -bits : bits
  end

  def self.ranked_float(rank)
    float = [rank.abs].pack("q>").unpack1("G")
    rank < 0 ? -float : float
  end
end
