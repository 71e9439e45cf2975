require "json"

["", "[1,]", '{"a" 1}', '{"a":1', "01", '"open', '"\ud800"', "NaN", "1 2", "[" * 101].each do |text|
  JSON.parse(text)
rescue JSON::ParserError => error
  p error
end
[Float::NAN, "\xff", [].then { it << it }].each do |object|
  JSON.generate(object)
rescue JSON::JSONError => error
  p error
end
