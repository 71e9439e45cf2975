require "json"

text = '["café"]'
[text, text.b, text.encode("UTF-16LE"), text.encode("ISO-8859-1"), text.dup.force_encoding("US-ASCII")].each do |source|
  p JSON.parse(source)
rescue EncodingError => error
  p error.class
end
