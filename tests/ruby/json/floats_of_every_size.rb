# Floats are written with the json library's own digits, which are not always the shortest, and they read back.
require "json"
require "zlib"

random = Random.new(5)
floats = Array.new(3000) { random.rand * 10.0**random.rand(-12..22) } + Array.new(1000) { random.bytes(8).unpack1("E") }
floats = floats.select(&:finite?) + (-1074..1023).step(7).map { 2.0**it }
text = JSON.generate(floats)
p Zlib.crc32(text), JSON.parse(text) == floats
puts JSON.generate([0.0, -0.0, 1e-9, 1e-10, 100.0, 1e14, 1e15, 1e16, 123456789012.125, 1e23, 5e-324, Float::MAX])
