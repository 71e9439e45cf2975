Primitive.define_builtins("objspace")

module ObjectSpace
  module_function

  def memsize_of(object) = Primitive::Collector.bytes_of(object)

  def memsize_of_all(kind = BasicObject)
    raise TypeError, "class or module required" unless Module === kind
    Primitive::Collector.live_objects(kind).sum { |object| Primitive::Collector.bytes_of(object) }
  end

  def count_objects_size(sizes = {})
    raise TypeError, "non-hash given" unless Hash === sizes
    by_type = Hash.new(0)
    Primitive::Collector.live_objects(BasicObject).each do |object|
      by_type[Primitive::Collector.heap_type(object)] += Primitive::Collector.bytes_of(object)
    end
    sizes.transform_values! { 0 }.update(by_type, { TOTAL: by_type.values.sum })
  end

  def reachable_objects_from(object) = Primitive::Collector.references_of(object)

  def internal_class_of(object) = Primitive::Collector.first_class_of(object)

  def trace_object_allocations
    raise LocalJumpError, "no block given" unless block_given?
    begin
      Primitive::Collector.nest_recording(1)
      yield
    ensure
      Primitive::Collector.nest_recording(-1)
    end
  end

  def trace_object_allocations_start = Primitive::Collector.nest_recording(1)
  def trace_object_allocations_stop = Primitive::Collector.nest_recording(-1)
  def trace_object_allocations_clear = Primitive::Collector.forget_births

  def allocation_sourcefile(object) = Primitive::Collector.birth_of(object)&.[](0)
  def allocation_sourceline(object) = Primitive::Collector.birth_of(object)&.[](1)
  def allocation_generation(object) = Primitive::Collector.birth_of(object)&.[](2)
  def allocation_class_path(object) = Primitive::Collector.birth_of(object)&.[](3)&.name
  def allocation_method_id(object) = Primitive::Collector.birth_of(object)&.[](4)

  def _dump(object, output)
    Primitive::HeapDumps.write(output) { |lines| lines << Primitive::HeapDumps.describe(object) }
  end

  def _dump_all(output, _full, since, _shapes)
    objects = Primitive::Collector.live_objects(BasicObject)
    objects.select! { |object| (Primitive::Collector.birth_of(object)&.[](2) || -1) >= since } if since
    Primitive::HeapDumps.write(output) do |lines|
      objects.each { |object| lines << Primitive::HeapDumps.describe(object) unless Primitive.same?(object, output) }
    end
  end

  def _dump_shapes(_output, _since)
    raise NotImplementedError, "Tancho does not dump its shapes"
  end
end

module Primitive::Collector
  def self.nest_recording(change)
    # It must make no object, which would be recorded.
    depth = (@__recording || 0) + change
    return if depth < 0
    record_births(depth > 0) if (depth > 0) != ((@__recording || 0) > 0)
    @__recording = depth
    nil
  end
end

# One line of JSON for each object, with the names that heap analysers know from CRuby.
module Primitive::HeapDumps
  def self.write(output)
    yield output
    dispatch(output).flush if IO === output
    output
  end

  def self.describe(object)
    case object
    when nil then "null"
    when Symbol then json({ type: "SYMBOL", value: object.name })
    else
      references = Primitive::Collector.references_of(object)
      references ? "#{json(fields(object, references))}\n" : "#{object}"
    end
  end

  def self.fields(object, (type, *references))
    file, line, generation, _, name = Primitive::Collector.birth_of(object)
    {
      address: address(object), type: Primitive::Collector.heap_type(object).name.delete_prefix("T_"),
      class: address(type), frozen: (true if Kernel === object && object.frozen?), **contents(object),
      references: (references.map { |other| address(other) } unless references.empty?),
      file:, line:, method: name&.name, generation:, memsize: Primitive::Collector.bytes_of(object)
    }.compact
  end

  def self.contents(object)
    case object
    when String
      {
        chilled: (true if Primitive::Strings.chilled?(object)), bytesize: object.bytesize,
        value: (object if object.ascii_only?), encoding: object.encoding.name
      }
    when Array then { length: object.size }
    when Hash then { size: object.size }
    when Class then { name: object.name, superclass: object.superclass && address(object.superclass) }
    when Module then { name: object.name }
    when Float then { value: object.to_s }
    else {}
    end
  end

  def self.address(object) = "0x#{Primitive::Collector.address_of(object).to_s(16)}"

  def self.json(value)
    case value
    when Hash then "{#{value.map { |key, field| "\"#{key}\":#{json(field)}" }.join(", ")}}"
    when Array then "[#{value.map { |item| json(item) }.join(", ")}]"
    when String then "\"#{value.b.force_encoding("UTF-8").scrub.each_char.map { |char| escape(char) }.join}\""
    else value.to_s
    end
  end

  def self.escape(char)
    return "\\#{char}" if char == '"' || char == "\\"
    char.ord < 0x20 ? format("\\u%04x", char.ord) : char
  end
end
