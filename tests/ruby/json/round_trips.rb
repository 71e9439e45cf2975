require "json"

data = { "text" => "a\"\\\n\u0001é😀", "numbers" => [0, -7, 2**70, 0.1, -1.5e-7, 1e22, 5e-324], "empty" => [[], {}, nil] }
puts JSON.generate(data), JSON.pretty_generate(data), JSON.generate(data, ascii_only: true)
p JSON.parse(JSON.generate(data)) == data, JSON.parse(JSON.generate(data, ascii_only: true)) == data
p JSON.parse('{"a": {"b": 1}} // done', symbolize_names: true)

class Box
  def to_json(*options) = { box: [1] }.to_json(*options)
end
puts JSON.pretty_generate([Box.new, :name])
