# The C API's colder functions on arrays, hashes, sets, ranges and enumerators.
# `runtime/capi/build` makes a C function of each `rb_` method here. A `#:` comment gives the types that are not VALUE.
module Primitive::CApi
  def self.rb_Array(object) = Array(object)
  def self.rb_ary_aref(args, array) = array[*args] #: argv args
  def self.rb_ary_assoc(array, key) = array.assoc(key)
  def self.rb_ary_rassoc(array, value) = array.rassoc(value)
  def self.rb_ary_cmp(array, other) = array <=> other
  def self.rb_ary_delete(array, item) = array.delete(item)
  def self.rb_ary_delete_at(array, index) = array.delete_at(index) #: long index
  def self.rb_ary_each(array, &) = array.each(&)
  def self.rb_ary_includes(array, item) = array.include?(item)
  def self.rb_ary_join(array, separator) = array.join(separator)
  def self.rb_ary_plus(array, other) = array + other
  def self.rb_ary_replace(array, other) = array.replace(other)
  def self.rb_ary_reverse(array) = array.reverse!
  def self.rb_ary_rotate(array, count) = array.rotate!(count) #: long count
  def self.rb_ary_sort(array, &) = array.sort(&)
  def self.rb_ary_sort_bang(array, &) = array.sort!(&)
  def self.rb_ary_to_s(array) = array.inspect

  def self.rb_Hash(object) = Hash(object)
  def self.rb_ident_hash_new = {}.compare_by_identity
  def self.rb_hash_clear(hash) = hash.clear
  def self.rb_hash_delete_if(hash, &) = hash.delete_if(&)
  def self.rb_hash_dup(hash) = hash.merge
  def self.rb_hash_fetch(hash, key) = hash.fetch(key)
  def self.rb_hash_keys(hash) = hash.keys
  def self.rb_hash_values(hash) = hash.values

  # What has Symbols for keys and what has not, each 0 if it is empty.
  def self.split_keywords(hash)
    return [hash, false] if hash.empty?
    hash.partition { |key, _| Symbol === key }.map { |pairs| !pairs.empty? && pairs.to_h }
  end

  def self.rb_set_new = Set.new
  def self.rb_set_new_capa(_capacity) = Set.new #: ulong _capacity
  def self.rb_set_add(set, item) = set.add?(item) #: -> bool
  def self.rb_set_clear(set) = set.clear
  def self.rb_set_delete(set, item) = set.delete?(item) #: -> bool
  def self.rb_set_lookup(set, item) = set.include?(item) #: -> bool
  def self.rb_set_size(set) = set.size #: -> ulong

  def self.visit_set(set, visit)
    stop, delete = 1, 2
    set.to_a.each do |item|
      case visit.call(item)
      when stop then break
      when delete then set.delete(item)
      end
    end
  end

  def self.rb_range_new(first, last, exclusive) = Range.new(first, last, exclusive) #: bool exclusive

  def self.range_parts(range)
    return [range.begin, range.end, range.exclude_end?] if Range === range
    return if Enumerator::ArithmeticSequence === range
    return unless %i[begin end exclude_end?].all? { |name| Primitive.responds_to?(range, name, true) }
    [dispatch(range).begin, dispatch(range).end, dispatch(range).exclude_end?]
  end

  def self.sequence_parts(sequence)
    return range_parts(sequence)&.push(1) unless Enumerator::ArithmeticSequence === sequence
    [sequence.begin, sequence.end, sequence.exclude_end?, sequence.step]
  end

  def self.new_enumerator(receiver, name, args, has_keywords, sizer)
    positional, keywords = has_keywords && !args.empty? ? [args[...-1], args.last] : [args, {}]
    enumerator = nil
    size = sizer && proc { sizer.call(receiver, args, enumerator) }
    enumerator = Kernel.instance_method(:to_enum).bind_call(receiver, name, *positional, **keywords, &size)
  end

  def self.define_struct(name, members) = name ? Struct.new(name, *members) : Struct.new(nil, *members)

  def self.define_struct_under(outer, name, members)
    return outer.const_get(name, false) if outer.const_defined?(name, false)
    outer.const_set(name, define_struct(nil, members))
  end

  def self.define_data(superclass, members) = Data.method(:define).unbind.bind_call(superclass, *members)
  def self.rb_struct_alloc(klass, values) = klass.new(*values)
end
