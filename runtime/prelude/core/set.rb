# The parts of Set that yield, or take any Enumerable. Its members are the keys of @__table.
class Set
  def initialize(items = nil)
    return if nil == items
    return Primitive::Sets.merge(self, items) unless block_given?
    Primitive::Sets.each_of(items) { |item| Primitive::Sets.add(self, yield(item)) }
  end

  def each
    return Primitive::Enumerators.sized(self, :each) unless block_given?
    Primitive::Hashes.each(@__table) { |item, _value, _position| yield item }
    self
  end

  def to_set(*args, &block)
    args.empty? && !block && instance_of?(Set) ? self : super
  end

  def clear
    Primitive.check_frozen(self)
    @__table.clear
    self
  end

  def compare_by_identity
    Primitive::Sets.check_changeable(self, @__table, "compare_by_identity") unless @__table.compare_by_identity?
    @__table.compare_by_identity
    self
  end

  def compare_by_identity? = @__table.compare_by_identity?

  def reset
    Primitive::Sets.check_changeable(self, @__table, "reset")
    @__table.rehash
    self
  end

  def replace(items)
    Primitive::Sets.check_changeable(self, @__table, "cannot replace set")
    if Set === items
      @__table.replace(Primitive::Collections.field(items, :"%table"))
      return self
    end
    Primitive::Sets.iterator_of(items)
    Primitive::Sets.merge(clear, items)
  end

  def merge(*sources, **nil)
    Primitive::Sets.check_changeable(self, @__table, "cannot add to set")
    sources.each { |items| Primitive::Sets.merge(self, items) }
    self
  end

  def subtract(items)
    Primitive.check_frozen(self)
    return Primitive::Sets.remove_all(self, items.to_a) if Set === items || Primitive::Arrays.plain?(items)
    Primitive::Sets.each_of(items) { |item| @__table.delete(item) }
    self
  end

  def |(items) = Primitive::Sets.merge(dup, items)
  alias + |
  alias union |

  def -(items)
    is_smaller = Set === items && size < items.size && compare_by_identity? == items.compare_by_identity?
    is_smaller ? dup.delete_if { |item| items.include?(item) } : dup.subtract(items)
  end
  alias difference -

  def &(items)
    result = Primitive::Sets.of_same_class(self)
    searched, scanned = Set === items && items.size >= size ? [items, self] : [self, items]
    return Primitive::Sets.add_common(result, scanned, searched) if Set === scanned
    Primitive::Sets.each_of(scanned) { |item| Primitive::Sets.add(result, item) if searched.include?(item) }
    result
  end
  alias intersection &

  def ^(items)
    result = dup
    others = Set === items ? items : Primitive::Sets.merge(dup.clear, items)
    others.each { |item| result.delete(item) unless Primitive::Sets.add(result, item) }
    result
  end

  def intersect?(items)
    return to_a.any? { |item| items.include?(item) } if Set === items && size < items.size
    raise ArgumentError, "value must be enumerable" unless Enumerable === items
    dispatch(items).any? { |item| include?(item) }
  end

  def disjoint?(items) = !intersect?(items)

  def select!
    return Primitive::Enumerators.sized(self, :select!) unless block_given?
    Primitive.check_frozen(self)
    self if Primitive::Hashes.retain(@__table) { |item, _value| yield item }
  end
  alias filter! select!

  def reject!
    return Primitive::Enumerators.sized(self, :reject!) unless block_given?
    select! { |item| !yield(item) }
  end

  def keep_if
    return Primitive::Enumerators.sized(self, :keep_if) unless block_given?
    select! { |item| yield item } || self
  end

  def delete_if
    return Primitive::Enumerators.sized(self, :delete_if) unless block_given?
    select! { |item| !yield(item) } || self
  end

  def map!
    return Primitive::Enumerators.sized(self, :map!) unless block_given?
    Primitive.check_frozen(self)
    mapped = Primitive::Sets.of_same_class(self)
    each { |item| Primitive::Sets.add(mapped, yield(item)) }
    replace(mapped)
  end
  alias collect! map!

  def flatten = Primitive::Sets.flatten_into(Primitive::Sets.of_same_class(self), self)

  def flatten! = (replace(flatten) if to_a.any?(Set))

  def classify
    return Primitive::Enumerators.sized(self, :classify) unless block_given?
    classes = {}
    each { |item| Primitive::Sets.add(classes[yield(item)] ||= Primitive::Sets.of_same_class(self), item) }
    classes
  end

  def divide(&block)
    return Primitive::Enumerators.sized(self, :divide) unless block
    Set.new(block.arity == 2 ? Primitive::Sets.components(self, &block) : classify(&block).values)
  end
end

class Set::CoreSet < Set
end

module Primitive::Sets
  def self.check_changeable(set, table, action)
    Primitive.check_frozen(set)
    raise "#{action} during iteration" if Primitive::Hashes.iterating?(table)
  end

  def self.iterator_of(items)
    return :each if Primitive::Enumerables.yields_singly?(items)
    iterator = %i[each_entry each].find { |method| Primitive.responds_to?(items, method) }
    iterator || raise(ArgumentError, "value must be enumerable")
  end

  def self.each_of(items) = items.__send__(Primitive::Sets.iterator_of(items)) { |item| yield item }

  def self.merge(set, items)
    if Array === items || Set === items
      Primitive::Sets.add_all(set, items.to_a)
    else
      Primitive::Sets.each_of(items) { |item| Primitive::Sets.add(set, item) }
    end
    set
  end

  def self.flatten_into(result, set)
    Primitive.guard_recursion(:flatten, set, nil) do |again|
      raise ArgumentError, "tried to flatten recursive Set" if again
      set.each { |item| Set === item ? Primitive::Sets.flatten_into(result, item) : Primitive::Sets.add(result, item) }
    end
    result
  end

  # The groups of members that the block relates both ways, directly or through others.
  def self.components(set)
    items = set.to_a
    groups = items.each_index.to_a
    items.each_index do |i|
      (i + 1...items.size).each do |j|
        forward, backward = yield(items[i], items[j]), yield(items[j], items[i])
        merged, kept = groups[j], groups[i]
        groups.map! { |group| group == merged ? kept : group } if forward && backward && merged != kept
      end
    end
    components = items.each_index.group_by { |i| groups[i] }.values
    components.map { |indexes| Primitive::Sets.merge(Primitive::Sets.of_same_class(set), items.values_at(*indexes)) }
  end
end
