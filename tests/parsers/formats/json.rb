require "json"

module Parsers
  SCALARS = [
    "null", "true", "-0", "12", "1.5e-3", "1#{"0" * 25}", '""', '"a\n\"b"', '"\u00e9\ud83d\ude00"', '"é"'
  ].freeze

  def self.json(random, depth)
    case depth == 0 ? nil : random.rand(3)
    when 0 then "[#{Array.new(random.rand(4)) { json(random, depth - 1) }.join(", ")}]"
    when 1 then "{#{Array.new(random.rand(4)) { "\"key#{it}\": #{json(random, depth - 1)}" }.join(",\n")}}"
    else SCALARS.sample(random:)
    end
  end

  tokens = %w([ ] { } {"a": , : " \\ \\u \\ud800 \\udc00 - . e E+ NaN -Infinity /* */ // 0) + SCALARS
  refusals = [JSON::JSONError, EncodingError, SystemStackError]
  lenient = { max_nesting: false, allow_nan: true, allow_trailing_comma: true, symbolize_names: true, freeze: true }

  Format.define("json", generator: -> { json(it, 3) }, tokens:, refusals: [JSON::JSONError]) do |text|
    JSON.generate(JSON.parse(text), script_safe: true)
  end

  Format.define("json, lenient", generator: -> { json(it, 3) }, tokens:, refusals:) do |text|
    JSON.generate(JSON.parse(text, lenient), max_nesting: false, allow_nan: true, ascii_only: true)
  end
end
