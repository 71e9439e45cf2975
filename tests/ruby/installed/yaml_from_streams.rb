# Psych reads an IO as it goes, and folds lines with emoji where CRuby does, in keys and values.
require "stringio"
require "yaml"

class Trickle
  attr_reader :reads

  def initialize(text) = (@io, @reads = StringIO.new(text), 0)
  def external_encoding = Encoding::UTF_8
  def read(_length) = (@reads += 1) > 40 ? raise(IOError, "cut off") : @io.read(3)
end

source = Trickle.new("--- é1\n--- [2]\n" + "--- 3\n" * 100)
begin
  YAML.load_stream(source) { |document| p document if source.reads < 12 }
rescue IOError => error
  p error
end
p YAML.load(StringIO.new("a: é".encode("UTF-16LE")))

data = { "😀" * 12 => "short", "k😀" => ["a😀b " * 30, { "😀" * 40 => "x_😀_ " * 15 }], "long" => "😀 " * 3000 }
text = data.to_yaml
puts text.lines.first(16), text.lines.size
p YAML.load(text) == data
