class Exception
  def self.to_tty? = $stderr.equal?(STDERR) && STDERR.tty?

  def inspect
    text = Primitive.to_s(self)
    name = Primitive.class_of(self).to_s
    return name if text.empty?
    text.include?("\n") ? "#<#{name}:#{text.inspect}>" : "#<#{name}: #{text}>"
  end

  def ==(other)
    return true if Primitive.same?(self, other)
    if Primitive.class_of(other).equal?(Primitive.class_of(self))
      return Primitive.equals?(@__message, Primitive.hidden(other, :"%message")) && backtrace == other.backtrace
    end
    return false unless Primitive.responds_to?(other, :exception)
    other = (dispatch(other).exception rescue return false)
    return false unless Primitive.class_of(other).equal?(Primitive.class_of(self))
    Primitive.equals?(@__message, dispatch(other).message) && backtrace == dispatch(other).backtrace
  end

  def set_backtrace(lines)
    Primitive.check_frozen(self)
    if Array === lines && !lines.empty? && lines.all?(Thread::Backtrace::Location)
      @__locations = lines
      @__backtrace = lines.map(&:to_s)
      return lines
    end
    lines = [lines] if String === lines
    unless nil.equal?(lines) || (Array === lines && lines.all?(String))
      raise TypeError, "backtrace must be an Array of String or an Array of Thread::Backtrace::Location"
    end
    @__backtrace = lines
  end

  def detailed_message(highlight: false, did_you_mean: true, **options)
    highlight = Primitive::Exceptions.highlight(highlight)
    text = Primitive::Exceptions.decorate(self, Primitive.try_to_str(dispatch(self).message) || "", highlight)
    text = Primitive::Spots.annotate(text, self, highlight, options)
    did_you_mean ? Primitive::Suggestions.append(text, self, highlight) : text
  end

  def full_message(highlight: nil, order: nil, **options)
    highlight = nil.equal?(highlight) ? Exception.to_tty? : Primitive::Exceptions.highlight(highlight)
    unless nil.equal?(order) || order == :top || order == :bottom
      raise ArgumentError, "expected :top or :bottom as order: #{Primitive.inspect(order)}"
    end
    Primitive::Exceptions.full_message(self, order == :bottom, { **options, highlight: })
  end
end

class SystemExit
  def initialize(*args)
    given = true.equal?(args[0]) || false.equal?(args[0]) || Integer === args[0]
    @__status = given ? Primitive::Processes.exit_code(args.shift) : 0
    super(*args)
  end

  def status = @__status
  def success? = @__status.nil? || @__status == 0
end

class NameError
  def initialize(message = nil, name = nil, receiver: Primitive.undefined)
    super(message)
    @__name = name
    @__receiver = receiver unless Primitive.same?(receiver, Primitive.undefined)
  end

  def name = @__name
  def receiver = defined?(@__receiver) ? @__receiver : raise(ArgumentError, "no receiver is available")
  def local_variables = Primitive::Exceptions.local_variables(self)
end

class NoMethodError
  def initialize(message = nil, name = nil, args = nil, private_call = false, **options)
    super(message, name, **options)
    @__args = args
    @__private_call = private_call
  end

  def args = @__args
  def private_call? = @__private_call ? true : false
end

class FrozenError
  def initialize(message = nil, receiver: Primitive.undefined)
    super(message)
    @__receiver = receiver unless Primitive.same?(receiver, Primitive.undefined)
  end

  def receiver = defined?(@__receiver) ? @__receiver : raise(ArgumentError, "no receiver is available")
end

class KeyError
  def initialize(message = nil, receiver: Primitive.undefined, key: Primitive.undefined)
    super(message)
    @__receiver = receiver unless Primitive.same?(receiver, Primitive.undefined)
    @__key = key unless Primitive.same?(key, Primitive.undefined)
  end

  def receiver = defined?(@__receiver) ? @__receiver : raise(ArgumentError, "no receiver is available")
  def key = defined?(@__key) ? @__key : raise(ArgumentError, "no key is available")
end

class NoMatchingPatternKeyError
  def initialize(message = nil, key: Primitive.undefined, matchee: Primitive.undefined)
    super(message)
    @__key = key unless Primitive.same?(key, Primitive.undefined)
    @__matchee = matchee unless Primitive.same?(matchee, Primitive.undefined)
  end

  def key = defined?(@__key) ? @__key : raise(ArgumentError, "no key is available")
  def matchee = defined?(@__matchee) ? @__matchee : raise(ArgumentError, "no matchee is available")
end

class StopIteration
  def result = @__result
end

class LocalJumpError
  def reason = @__reason
  def exit_value = @__exit_value
end

class UncaughtThrowError
  def initialize(tag, value, message = nil)
    super(message && format(message, tag))
    @__tag = tag
    @__value = value
  end

  def tag = @__tag
  def value = @__value
end

class LoadError
  def path = defined?(@path) ? @path : @__path
end

class SyntaxError
  def initialize(message = "compile error") = super
  def path = @__path
end
