module Primitive::Marshalling
  def self.constant(outer, name)
    return unless name.match?(/\A[[:upper:]][[:word:]]*\z/)

    outer.const_get(name, false) if outer.const_defined?(name, false)
  end

  # What stands for an object's hidden state, as names and values in turn.
  def self.fields(object)
    case object
    when Range then [:excl, object.exclude_end?, :begin, object.begin, :end, object.end]
    when Struct then object.members.zip(object.to_a).flatten(1)
    when Data then object.to_h.flatten
    when Exception then exception_fields(object)
    when Set
      table = Hash.new(false)
      table.compare_by_identity if object.compare_by_identity?
      object.each { |member| table[member] = true }
      [:@hash, table]
    when Process::Status then [:status, object.to_i, :pid, object.pid]
    when MatchData then raise TypeError, "can't dump MatchData"
    when IO then raise TypeError, "can't dump #{Primitive.class_of(object)}"
    else raise TypeError, "no _dump_data is defined for class #{Primitive.class_of(object)}"
    end
  end

  def self.exception_details = %i[cause name args key receiver matchee status errno signo result path tag value]

  def self.exception_fields(exception)
    fields = [:mesg, hidden(exception, :message), :bt, exception.backtrace]
    Primitive::Marshalling.exception_details.each do |name|
      value = hidden(exception, name)
      fields.push(name, value) unless nil.equal?(value) || (name == :receiver && !(KeyError === exception))
    end
    fields
  end

  def self.set_fields(object, pairs)
    fields = pairs.to_h
    case object
    when Range
      Primitive.send_built_in(object, :initialize, fields[:begin], fields[:end], fields[:excl])
    when Set
      table = object.remove_instance_variable(:@hash) if object.instance_variable_defined?(:@hash)
      raise TypeError, "wrong argument type #{Primitive.type_name(table)} (expected Hash)" unless Hash === table
      object.compare_by_identity if table.compare_by_identity?
      table.each_key { |member| object.add(member) }
    when Process::Status
      set_hidden(object, :bits, Primitive::Sys.to_c_int(fields[:status]))
      set_hidden(object, :pid, Primitive::Sys.to_c_int(fields[:pid]))
    else
      object.set_backtrace(fields[:bt]) if fields[:bt]
      set_hidden(object, :message, fields[:mesg])
      fields.slice(*Primitive::Marshalling.exception_details).each do |name, value|
        set_hidden(object, name, value)
      end
    end
  end

  def self.members(record) = record.members

  def self.set_members(record, values)
    return Primitive.send_built_in(record, :initialize, **record.members.zip(values).to_h) if Data === record

    values.each_index { |index| record[index] = values[index] }
  end

  def self.number(kind, parts)
    raise TypeError, "wrong argument type #{Primitive.type_name(parts)} (expected Array)" unless Array === parts
    unless parts.size == 2
      name = kind <= Complex ? "complex" : "rational"
      raise ArgumentError, "marshaled #{name} must have an array whose length is 2 but #{parts.size}"
    end
    return kind.rect(*parts) if kind <= Complex
    raise TypeError, "not an integer" unless parts.all?(Integer)

    Primitive.send_built_in(kind, :convert, *parts)
  end
end
