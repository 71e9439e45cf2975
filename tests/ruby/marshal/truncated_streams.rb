require "stringio"

Pair = Struct.new(:left, :right)

# A cut among the members of a collection must not look like the end of a stream of values.
[[1, 2, 3], { 1 => 2, 3 => 4 }, Pair.new(1, 2)].each do |value|
  bytes = Marshal.dump(value)
  errors = Array.new(bytes.size) do |size|
    Marshal.load(StringIO.new(bytes[0, size]))
  rescue EOFError, ArgumentError => error
    error.class
  end
  p errors.chunk_while { |left, right| left == right }.map { [it.first, it.size] }
end

begin
  Marshal.load(Marshal.dump(2**70).sub("+", "*"))
rescue ArgumentError => error
  puts error.message
end
