class SystemCallError
  def initialize(*arguments)
    if Primitive.same?(Primitive.class_of(self), SystemCallError)
      Primitive.check_argument_count(arguments, 1, 3)
      detail, number, place = arguments
      detail, number = nil, detail if arguments.size == 1 && Integer === detail
      specific = number && Primitive::Errnos.class_for(Primitive::Sys.to_c_int(number))
      Primitive::Errnos.set_class(self, specific) if specific
    else
      Primitive.check_argument_count(arguments, 0, 2)
      detail, place = arguments
      number = Primitive.class_of(self).const_get(:Errno)
    end
    @__errno = number
    message = number.nil? ? "unknown error" : Primitive::Errnos.message(Primitive::Sys.to_c_int(number))
    return super(message.dup.force_encoding("locale")) if detail.nil?
    super(Primitive::Errnos.explain(message, Primitive.to_str(detail), place))
  end

  def errno = @__errno

  def self.===(exception)
    return true if Primitive.is_a?(exception, self)
    return false if Primitive.same?(self, SystemCallError)
    return false unless Primitive.is_a?(exception, SystemCallError) || Primitive.responds_to?(exception, :errno)
    dispatch(exception).errno == const_get(:Errno)
  end
end

module Primitive
  def self.check_argument_count(arguments, min, max)
    return if arguments.size >= min && (max.nil? || arguments.size <= max)
    expected = max.nil? ? "#{min}+" : min == max ? min : "#{min}..#{max}"
    raise ArgumentError, "wrong number of arguments (given #{arguments.size}, expected #{expected})"
  end
end

module Primitive::Errnos
  def self.classes = @__errno_classes ||= {}

  def self.class_for(number) = ::Errno && Primitive::Errnos.classes[number]

  def self.explain(message, detail, place)
    message = "#{message} @ #{place}" if place
    bytes = "#{message} - ".b << detail.b
    detail.encoding.ascii_compatible? ? bytes.force_encoding(detail.encoding) : bytes
  end

  def self.exception(number, detail = nil, place = nil)
    known = class_for(number)
    known ? known.new(detail, place) : SystemCallError.new(detail, number, place)
  end

  def self.fail_with(number, detail = nil, place = nil) = raise(exception(number, detail, place))

  # Passes on the result of a `Primitive::Sys` call, unless it is a negated errno.
  def self.check(result, detail = nil, place = nil)
    Integer === result && result < 0 ? fail_with(-result, detail, place) : result
  end
end
