# Walking the heap, finalisers, and the parts of WeakMap that yield.
module ObjectSpace
  module_function

  def each_object(kind = BasicObject)
    return to_enum(:each_object, kind) unless block_given?
    raise TypeError, "class or module required" unless Module === kind
    Primitive::Collector.live_objects(kind).each { |object| yield object }.size
  end

  def count_objects(counts = {})
    raise TypeError, "non-hash given" unless Hash === counts
    counts.transform_values! { 0 }
    objects = Primitive::Collector.live_objects(BasicObject)
    counts.update(TOTAL: objects.size, FREE: 0)
    counts.update(objects.map { |object| Primitive::Collector.heap_type(object) }.tally)
  end

  def _id2ref(id)
    Primitive::Warnings.deprecated("ObjectSpace._id2ref is deprecated")
    id = Primitive.to_int(id)
    return id >> 1 if id.odd?
    [nil, true, false].each { |object| return object if object.__id__ == id }
    found = Primitive::Collector.object_with_id(id) if id.bit_length < 63
    found ||= Symbol.all_symbols.find { |symbol| symbol.__id__ == id } if id % 8 != 0
    found or raise RangeError, "#{id.to_s.inspect} is not id value"
  end

  def define_finalizer(object, finalizer = Primitive.undefined, &block)
    case object
    when Integer, Float, Symbol, nil, true, false
      raise ArgumentError, "cannot define finalizer for #{Primitive.class_of(object)}"
    end
    Primitive.check_frozen(object)
    if Primitive.same?(finalizer, Primitive.undefined)
      finalizer = block or raise ArgumentError, "tried to create Proc object without a block"
    elsif !Primitive.responds_to?(finalizer, :call, true)
      raise ArgumentError, "wrong type argument #{Primitive.class_of(finalizer)} (should be callable)"
    end
    if Primitive.same?(Primitive::Callables.callable_receiver(finalizer), object)
      Primitive::Warnings.warn("finalizer references object to be finalized")
    end
    entry = Primitive::Collector.finalizer_entry(object, object.__id__)
    known = entry.drop(1).find { |other| Primitive.equals?(other, finalizer) }
    entry << finalizer unless known
    [0, known || finalizer]
  end
end

class ObjectSpace::WeakMap
  include Enumerable

  def each
    keys.zip(values) { |key, value| yield key, value }
    self
  end
  alias each_pair each

  def each_key
    each { |key, _| yield key }
  end

  def each_value
    each { |_, value| yield value }
  end

  def inspect
    pairs = keys.zip(values).map { |pair| pair.map { |part| Primitive::Collector.weak_inspect(part) }.join(" => ") }
    "#{Primitive.default_description(self).chop}#{": " unless pairs.empty?}#{pairs.join(", ")}>"
  end
end

module Primitive::Collector
  def self.weak_inspect(object)
    case object
    when Integer, Float, Symbol, nil, true, false then object.inspect
    else Primitive.default_description(object)
    end
  end

  def self.heap_type(object)
    case object
    when Class then :T_CLASS
    when Module then :T_MODULE
    when String then :T_STRING
    when Array then :T_ARRAY
    when Hash then :T_HASH
    when Float then :T_FLOAT
    when Integer then :T_BIGNUM
    when Regexp then :T_REGEXP
    when MatchData then :T_MATCH
    when Struct, Data, Range then :T_STRUCT
    when IO then :T_FILE
    when Proc, Method, UnboundMethod, Binding then :T_DATA
    else :T_OBJECT
    end
  end

  # What another thread raises waits, or it would be taken for the finaliser's own failure.
  def self.finalize(entry) = Primitive::Threads.with_mask({ Object => :never }) { call_finalizers(*entry) }

  def self.call_finalizers(id, *finalizers)
    finalizers.each do |finalizer|
      dispatch(finalizer).call(id)
    rescue Exception => error
      next if $VERBOSE.nil?
      Primitive::Warnings.warn("Exception in finalizer #{Primitive.inspect(finalizer)}")
      dispatch($stderr).write(error.full_message(highlight: false))
    end
  end
end
