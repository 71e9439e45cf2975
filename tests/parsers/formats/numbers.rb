require "bigdecimal"

module Parsers
  tokens = %w[0 1 12 007 999999999999999999999 - + . _ e E e- / i @ r 0x 0b 0o 0d ff p NaN Infinity] << " "
  refusals = [ArgumentError, ZeroDivisionError, FloatDomainError]
  readers = [
    -> { Integer(it) }, -> { Integer(it, 36) }, -> { Float(it) }, -> { Rational(it) }, -> { Complex(it) },
    -> { BigDecimal(it) }, *%i[to_i hex oct to_f to_r to_c].map(&:to_proc)
  ]

  Format.define("numbers", generator: -> { string_of(tokens, 5, it) }, tokens:, refusals:) do |text|
    # An exponent is a size, whatever underscores it has.
    text = text.b.gsub(/(e[-+]?[0_]*)([\d_]{5})[\d_]+/in, "\\1\\2").force_encoding(text.encoding)
    readers.map { |reader| attempt(*refusals) { reader.call(text) } }
  end
end
