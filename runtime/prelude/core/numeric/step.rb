class Numeric
  def step(limit = (no_limit = true; nil), unit = (no_unit = true; 1), by: (no_by = true; 1), to: (no_to = true; nil))
    raise ArgumentError, "to is given twice" unless no_to || no_limit
    raise ArgumentError, "step is given twice" unless no_by || no_unit
    last = no_to ? limit : to
    by = unit if no_by
    unless block_given?
      args = no_limit ? [] : (no_unit ? [limit] : [limit, unit])
      return Primitive::Numbers.step_enumerator(self, args, last, by, no_to, no_by)
    end
    unless Integer === self && Integer === last && Integer === by && by != 0
      raise TypeError, "step must be numeric" if by.nil? && no_by
      Primitive::Numbers.step(self, last, by || 1) { |value| yield value }
      return self
    end
    i = self
    while by > 0 ? i <= last : i >= last
      yield i
      i += by
    end
    self
  end
end

module Primitive::Numbers
  def self.step(first, last, unit)
    raise ArgumentError, "step can't be 0" if Primitive.equals?(unit, 0)
    ascending = above_zero?(unit)
    # No limit counts as an infinite one, which is a Float.
    if Float === first || Float === last || Float === unit || (last.nil? && Rational === first)
      last ||= ascending ? Float::INFINITY : -Float::INFINITY
      first, last, unit = Primitive.to_float(first), Primitive.to_float_leniently(last), Primitive.to_float(unit)
      return float_step(first, last, unit, false) { |value| yield value }
    end
    until !last.nil? && (ascending ? dispatch(first) > last : dispatch(first) < last)
      yield first
      first = dispatch(first) + unit
    end
  end

  # Each value comes from the first, so that errors do not add up.
  def self.float_step(first, last, unit, exclusive)
    count = float_step_count(first, last, unit, exclusive)
    i = 0
    while i < count
      value = unit.infinite? ? first : i * unit + first
      yield(!exclusive && (unit >= 0.0 ? last < value : value < last) ? last : value)
      i += 1
    end
  end

  def self.step_enumerator(first, args, last, unit, no_to, no_by)
    keywords = {}
    keywords[:by] = unit unless no_by
    keywords[:to] = last unless no_to
    unit = 1 if unit.nil?
    raise ArgumentError, "step can't be 0" if Primitive.equals?(unit, 0)
    if Numeric === unit && (last.nil? || Numeric === last)
      shown = keywords.empty? ? args : [*args, keywords]
      return Primitive::Sequences.sequence(first, :step, shown, first, last, unit, false)
    end
    first.to_enum(:step, *args, **keywords) do
      above_zero?(unit)
      last.nil? ? Float::INFINITY : step_count(first, last, unit, false)
    end
  end

  def self.step_count(first, last, unit, exclusive)
    if Float === first || Float === last || Float === unit
      return float_step_count(Primitive.to_float(first), Primitive.to_float(last), Primitive.to_float(unit), exclusive)
    end
    if Integer === first && Integer === last && Integer === unit
      return 0 if unit > 0 ? first > last : first < last
      return (last - first) / unit + (exclusive && (last - first) % unit == 0 ? 0 : 1)
    end
    return 0 if dispatch(unit) > 0 ? dispatch(first) > last : dispatch(first) < last
    steps = dispatch(dispatch(last) - first).div(unit)
    exclusive && Primitive.equals?(dispatch(first) + steps * unit, last) ? steps : steps + 1
  end

  # An Integer, or Infinity.
  def self.float_step_count(first, last, unit, exclusive)
    return Float::INFINITY if unit == 0.0
    return (unit > 0.0 ? first <= last : first >= last) ? 1 : 0 if unit.infinite?
    steps = (last - first) / unit
    return steps > 0.0 ? steps : 0 unless steps.finite?
    error = (first.abs + last.abs + (last - first).abs) / unit.abs * Float::EPSILON
    error = 0.5 if error > 0.5
    return 0 if exclusive ? steps <= 0.0 : steps < 0.0
    whole = exclusive ? (steps < 1.0 ? 0 : (steps - error).floor) : (steps + error).floor
    count = whole + 1.0
    following = count * unit + first
    is_before = first < last ? following < last : first > last && following > last
    fits = following == last ? !exclusive && first != last : is_before
    (fits ? count + 1.0 : count).to_i
  end
end
