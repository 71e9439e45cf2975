# The classes of the errors belong to the library's Ruby half.
module Primitive::Json
  def self.error(kind, message, *details)
    return dispatch(JSON::NestingError).new(message) if kind == :nesting
    return dispatch(JSON::GeneratorError).new(message, *details) if kind == :generate
    line, column = details
    error = dispatch(JSON::ParserError).new("#{message} at line #{line} column #{column}")
    error.instance_variable_set(:@line, line)
    error.instance_variable_set(:@column, column)
    error
  end
end
