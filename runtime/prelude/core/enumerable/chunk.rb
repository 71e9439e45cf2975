# Cutting a sequence into runs. Each method answers an enumerator that does the cutting as it is read.
module Enumerable
  def chunk(&classify)
    return Primitive::Enumerators.sized(self, :chunk) unless classify
    Enumerator.new do |output|
      run = run_key = nil
      dispatch(self).each do |packed|
        key = classify.call(packed)
        dropped = nil == key || :_separator == key
        if Symbol === key && key.start_with?("_") && !dropped && :_alone != key
          raise "symbols beginning with an underscore are reserved"
        end
        next run << packed if run && !dropped && :_alone != key && Primitive.equals?(run_key, key)
        output << [run_key, run] if run
        run_key = key
        run = dropped ? nil : [packed]
      end
      output << [run_key, run] if run
      nil
    end
  end

  def slice_when(&cuts)
    raise ArgumentError, "tried to create Proc object without a block" unless cuts
    Primitive::Enumerables.runs(self) { |previous, item| cuts.call(previous, item) }
  end

  def chunk_while(&joins)
    raise ArgumentError, "tried to create Proc object without a block" unless joins
    Primitive::Enumerables.runs(self) { |previous, item| !joins.call(previous, item) }
  end

  def slice_before(*pattern, &test)
    raise ArgumentError, "wrong number of arguments (given #{pattern.size}, expected 0)" if test && !pattern.empty?
    test ||= Primitive::Enumerables.matcher(pattern)
    Enumerator.new do |output|
      run = nil
      dispatch(self).each do |packed|
        next run << packed if !test.call(packed) && run
        output << run if run
        run = [packed]
      end
      output << run if run
      nil
    end
  end

  def slice_after(*pattern, &test)
    raise ArgumentError, "both pattern and block are given" if test && !pattern.empty?
    test ||= Primitive::Enumerables.matcher(pattern)
    Enumerator.new do |output|
      run = nil
      dispatch(self).each do |packed|
        (run ||= []) << packed
        next unless test.call(packed)
        output << run
        run = nil
      end
      output << run if run
      nil
    end
  end
end

module Primitive::Enumerables
  def self.matcher(args)
    raise ArgumentError, "wrong number of arguments (given #{args.size}, expected 1)" unless args.size == 1
    ->(item) { dispatch(args[0]) === item }
  end

  def self.runs(source, &cuts)
    Enumerator.new do |output|
      run = previous = nil
      dispatch(source).each do |packed|
        if run && cuts.call(previous, packed)
          output << run
          run = nil
        end
        (run ||= []) << (previous = packed)
      end
      output << run if run
      nil
    end
  end
end
