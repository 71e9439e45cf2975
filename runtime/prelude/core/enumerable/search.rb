# Finding, counting and testing items.
module Enumerable
  def find(if_none = nil, &block)
    return Primitive::Enumerators.over(self, :find, *(if_none && [if_none])) unless block_given?
    return relay(:find, block, if_none) if relays?(block)
    dispatch(self).each { |packed| return packed if yield(packed) }
    dispatch(if_none)&.call
  end
  alias detect find

  def find_index(wanted = (no_item = true; nil))
    return Primitive::Enumerators.over(self, :find_index) if no_item && !block_given?
    index = -1
    if no_item
      dispatch(self).each { |*values| index += 1; return index if yield(*values) }
    else
      Primitive::Warnings.warn("given block not used") if block_given?
      dispatch(self).each { |packed| index += 1; return index if Primitive.equals?(packed, wanted) }
    end
    nil
  end

  def include?(wanted)
    dispatch(self).each { |packed| return true if Primitive.equals?(packed, wanted) }
    false
  end
  alias member? include?

  def count(wanted = (no_item = true; nil))
    count = 0
    if !no_item
      Primitive::Warnings.warn("given block not used") if block_given?
      dispatch(self).each { |packed| count += 1 if Primitive.equals?(packed, wanted) }
    elsif !block_given?
      dispatch(self).each { count += 1 }
    elsif Primitive::Enumerables.yields_singly?(self)
      dispatch(self).each { |item| count += 1 if yield(item) }
    else
      dispatch(self).each { |*values| count += 1 if yield(*values) }
    end
    count
  end

  def any?(pattern = (no_pattern = true; nil))
    if !no_pattern || !block_given?
      Primitive::Enumerables.test(self, no_pattern, pattern, block_given?) { |passed| return true if passed }
    elsif Primitive::Enumerables.yields_singly?(self)
      dispatch(self).each { |item| return true if yield(item) }
    else
      dispatch(self).each { |*values| return true if yield(*values) }
    end
    false
  end

  def all?(pattern = (no_pattern = true; nil))
    if !no_pattern || !block_given?
      Primitive::Enumerables.test(self, no_pattern, pattern, block_given?) { |passed| return false unless passed }
    elsif Primitive::Enumerables.yields_singly?(self)
      dispatch(self).each { |item| return false unless yield(item) }
    else
      dispatch(self).each { |*values| return false unless yield(*values) }
    end
    true
  end

  def none?(pattern = (no_pattern = true; nil))
    if !no_pattern || !block_given?
      Primitive::Enumerables.test(self, no_pattern, pattern, block_given?) { |passed| return false if passed }
    elsif Primitive::Enumerables.yields_singly?(self)
      dispatch(self).each { |item| return false if yield(item) }
    else
      dispatch(self).each { |*values| return false if yield(*values) }
    end
    true
  end

  def one?(pattern = (no_pattern = true; nil))
    count = 0
    if !no_pattern || !block_given?
      Primitive::Enumerables.test(self, no_pattern, pattern, block_given?) do |passed|
        return false if passed && (count += 1) > 1
      end
    else
      dispatch(self).each { |*values| return false if yield(*values) && (count += 1) > 1 }
    end
    count == 1
  end
end

module Primitive::Enumerables
  # Yields each item, or whether it matches the pattern.
  def self.test(source, no_pattern, pattern, had_block)
    Primitive::Warnings.warn("given block not used") if had_block
    dispatch(source).each { |packed| yield(no_pattern ? packed : dispatch(pattern) === packed) }
  end
end
