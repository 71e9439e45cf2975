# Reducing the items to one value.
module Enumerable
  def inject(total = (empty = true; nil), operator = (no_operator = true; nil))
    unless no_operator && block_given?
      return Primitive::Enumerables.inject(self, empty, total, no_operator, operator, block_given?)
    end
    if Primitive::Arrays.plain?(self)
      i = 0
      if empty && Primitive::Arrays.size(self) > 0
        total = Primitive::Arrays.at(self, 0)
        i = 1
      end
      while i < Primitive::Arrays.size(self)
        total = yield(total, Primitive::Arrays.at(self, i))
        i += 1
      end
    elsif empty
      dispatch(self).each { |packed| empty ? (empty = false; total = packed) : total = yield(total, packed) }
    else
      dispatch(self).each { |packed| total = yield(total, packed) }
    end
    total
  end
  alias reduce inject

  def sum(total = 0)
    error = 0.0
    dispatch(self).each do |packed|
      addend = block_given? ? yield(packed) : packed
      sum = Numeric === total ? total + addend : dispatch(total) + addend
      error += Primitive::Enumerables.sum_rounding_error(total, addend, sum) if Float === sum
      total = sum
    end
    Primitive::Enumerables.sum_corrected(total, error)
  end
end

module Primitive::Enumerables
  def self.inject(source, no_arguments, total, empty, operator, had_block)
    raise ArgumentError, "wrong number of arguments (given 0, expected 1..2)" if no_arguments
    Primitive::Warnings.warn("given block not used") if had_block
    total, operator = nil, total if empty
    operator = Primitive.to_symbol(operator)
    if Primitive::Arrays.plain?(source)
      total = Primitive::Arrays.item(source, 0) if empty
      return Primitive::Arrays.inject(source, empty ? 1 : 0, total, operator)
    end
    dispatch(source).each do |packed|
      empty ? (empty = false; total = packed) : total = Primitive::Enumerables.apply(total, operator, packed)
    end
    total
  end

  # What was lost when `total + addend` was rounded to `sum`.
  def self.sum_rounding_error(total, addend, sum)
    return 0.0 unless (Float === total || exact?(total)) && (Float === addend || exact?(addend))
    added = sum - total
    (total - (sum - added)) + (addend - added)
  end

  def self.exact?(number) = Integer === number || Rational === number

  def self.sum_corrected(total, error) = Float === total && error == error && error != 0.0 ? total + error : total
end
