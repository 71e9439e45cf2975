# What a range can tell from its ends.
class Range
  def begin = @__begin

  def end = @__end

  def exclude_end? = @__exclusive ? true : false

  def first(count = (no_count = true; nil))
    raise RangeError, "cannot get the first element of beginless range" if nil == @__begin
    return @__begin if no_count
    count = Primitive.to_long(count)
    raise ArgumentError, "negative array size (or size too big)" if count < 0
    Primitive::Enumerables.take(self, count)
  end

  def last(count = (no_count = true; nil))
    raise RangeError, "cannot get the last element of endless range" if nil == @__end
    return @__end if no_count
    counts_down = Integer === @__end && (Integer === @__begin || nil == @__begin) && Primitive.core_method?(self, :each)
    return to_a.last(count) unless counts_down
    count = Primitive.to_long(count)
    raise ArgumentError, "negative array size" if count < 0
    stop = @__exclusive ? @__end : @__end + 1
    ((nil == @__begin || stop - count > @__begin ? stop - count : @__begin)...stop).to_a
  end

  def min(count = (no_count = true; nil))
    raise RangeError, "cannot get the minimum of beginless range" if nil == @__begin
    if block_given?
      raise RangeError, "cannot get the minimum of endless range with custom comparison method" if nil == @__end
      return no_count ? super() : super(count)
    end
    return first(count) unless no_count
    @__begin if nil == @__end || Primitive.compare(@__begin, @__end) < (@__exclusive ? 0 : 1)
  end

  def max(count = (no_count = true; nil))
    last = @__end
    raise RangeError, "cannot get the maximum of endless range" if nil == last
    if block_given? || !no_count || (@__exclusive && !(Numeric === last))
      if !block_given? && !no_count && (nil == @__begin || Integer === last)
        raise ArgumentError, "negative array size (or size too big)" if (count = Primitive.to_long(count)) < 0
        return Primitive::Enumerables.take(reverse_each, count)
      end
      raise RangeError, "cannot get the maximum of beginless range with custom comparison method" if nil == @__begin
      return no_count ? super() : super(count)
    end
    order = nil == @__begin ? -1 : Primitive.compare(@__begin, last)
    return if order > 0
    return last unless @__exclusive
    raise TypeError, "cannot exclude non Integer end value" unless Integer === last
    return if order == 0
    unless Integer === @__begin || nil == @__begin
      raise TypeError, "cannot exclude end value with non Integer begin value"
    end
    last - 1
  end

  def minmax = block_given? ? super : [dispatch(self).min, dispatch(self).max]

  def size
    first = @__begin
    last = @__end
    if Integer === first
      return Float::INFINITY if nil == last
      return (Primitive::Numbers.step_count(first, last, 1, @__exclusive) if Numeric === last) unless Integer === last
      count = @__exclusive ? last - first : last - first + 1
      count > 0 ? count : 0
    elsif !Primitive.responds_to?(first, :succ)
      Primitive::Ranges.cannot_iterate(first)
    end
  end

  def count(wanted = (no_item = true; nil))
    return super(wanted) unless no_item
    return super() if block_given?
    return Float::INFINITY if nil == @__begin || nil == @__end
    Integer === @__begin && Integer === @__end ? size : super()
  end

  def ===(value) # intrinsic: ObjectOp::Covers
    first = @__begin
    last = @__end
    return Primitive::Ranges.covers?(self, value) unless Integer === value && Integer === first && Integer === last
    first <= value && (@__exclusive ? value < last : value <= last)
  end

  def cover?(value) # intrinsic: ObjectOp::Covers
    first = @__begin
    last = @__end
    if Integer === value && Integer === first && Integer === last
      return first <= value && (@__exclusive ? value < last : value <= last)
    end
    Range === value ? Primitive::Ranges.covers_range?(self, value) : Primitive::Ranges.covers?(self, value)
  end

  def include?(value) # intrinsic: ObjectOp::Covers
    first = @__begin
    last = @__end
    if Integer === value && Integer === first && Integer === last
      return first <= value && (@__exclusive ? value < last : value <= last)
    end
    return Primitive::Ranges.covers?(self, value) if Primitive::Ranges.linear?(first) || Primitive::Ranges.linear?(last)
    return true if nil == first && nil == last && Primitive::Ranges.linear?(value)
    raise TypeError, "cannot determine inclusion in beginless/endless ranges" if nil == first || nil == last
    String === first && String === last ? Primitive::Ranges.includes_string?(self, first, last, value) : super
  end
  alias member? include?

  def overlap?(other)
    raise TypeError, "wrong argument type #{Primitive.class_of(other)} (expected Range)" unless Range === other
    first, last = other.begin, other.end
    return false if Primitive::Ranges.empty?(@__begin, last, other.exclude_end?)
    return false if Primitive::Ranges.empty?(first, @__end, @__exclusive)
    return false if nil != @__begin && nil != first && Primitive::Ranges.order(@__begin, first) == 2
    if nil == @__begin && nil == first && nil != @__end && nil != last && Primitive::Ranges.order(@__end, last) == 2
      return false
    end
    return false if Primitive::Ranges.empty?(@__begin, @__end, @__exclusive)
    !Primitive::Ranges.empty?(first, last, other.exclude_end?)
  end

  def to_s = Primitive.to_s(@__begin) + (@__exclusive ? "..." : "..") + Primitive.to_s(@__end)

  def inspect
    dots = @__exclusive ? "..." : ".."
    Primitive.guard_recursion(:inspect, self, nil) do |again|
      next +"(... #{dots} ...)" if again
      first = Primitive::Collections.describe(@__begin) if nil != @__begin || nil == @__end
      last = Primitive::Collections.describe(@__end) if nil == @__begin || nil != @__end
      (first || "".encode(last.encoding)) + dots + (last || "")
    end
  end
end

module Primitive::Ranges
  def self.linear?(edge) = Numeric === edge || Time === edge || Primitive.responds_to?(edge, :to_int)

  def self.empty?(first, last, exclusive)
    nil != first && nil != last && Primitive::Ranges.order(first, last) > (exclusive ? -1 : 0)
  end

  def self.includes_string?(range, first, last, value)
    return false unless (value = Primitive.try_to_str(value))
    if first.bytesize == 1 && last.bytesize == 1 && first.ascii_only? && last.ascii_only?
      return value.bytesize == 1 && Primitive::Ranges.covers?(range, value)
    end
    Primitive::Ranges.each(range, first, last, range.exclude_end?) { |item| return true if item == value }
    false
  end

  def self.covers_range?(outer, inner)
    first, last = inner.begin, inner.end
    return false if (nil != outer.end && nil == last) || (nil != outer.begin && nil == first)
    return false if Primitive::Ranges.empty?(first, last, inner.exclude_end?)
    return false if nil != first && !Primitive::Ranges.covers?(outer, first)
    order = nil == outer.end ? (nil == last ? 0 : 1) : Primitive::Ranges.order(outer.end, last)
    return false if order == 2
    return order >= 0 if outer.exclude_end? == inner.exclude_end?
    return order > 0 if outer.exclude_end?
    return true if order >= 0
    greatest = begin
      dispatch(inner).max
    rescue TypeError
      nil
    end
    nil != greatest && Primitive::Ranges.order(outer.end, greatest).between?(0, 1)
  end
end
