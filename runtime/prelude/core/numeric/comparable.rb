module Comparable
  def <(other) = Primitive::Comparables.order(self, other) < 0
  def <=(other) = Primitive::Comparables.order(self, other) <= 0
  def >(other) = Primitive::Comparables.order(self, other) > 0
  def >=(other) = Primitive::Comparables.order(self, other) >= 0
  def between?(min, max) = Primitive::Comparables.order(self, min) >= 0 && Primitive::Comparables.order(self, max) <= 0

  def ==(other)
    return true if Primitive.same?(self, other)
    order = Primitive.guard_recursion(:==, self, other) { |again| dispatch(self) <=> other unless again }
    !order.nil? && Primitive.to_ordering(order, self, other) == 0
  end

  def clamp(min, max = (is_range = true; nil))
    min, max = Primitive::Comparables.bounds(min) if is_range
    if !min.nil? && !max.nil? && Primitive::Comparables.order(min, max) > 0
      raise ArgumentError, "min argument must be less than or equal to max argument"
    end
    unless min.nil?
      order = Primitive::Comparables.order(self, min)
      return order == 0 ? self : min if order <= 0
    end
    !max.nil? && Primitive::Comparables.order(self, max) > 0 ? max : self
  end
end

module Primitive::Comparables
  def self.order(left, right)
    order = dispatch(left) <=> right
    Integer === order ? order : Primitive.to_ordering(order, left, right)
  end

  def self.bounds(range)
    raise TypeError, "wrong argument type #{Primitive.type_name(range)} (expected Range)" unless Range === range
    raise ArgumentError, "cannot clamp with an exclusive range" if range.exclude_end? && !range.end.nil?
    [range.begin, range.end]
  end
end
