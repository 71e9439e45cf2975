# IO::Buffer: typed values, bulk operations, and reading and writing descriptors.
Warning[:experimental] = false

def try(label)
  puts "#{label}: #{yield.inspect.gsub(/0x\h{16}/, "0x")}"
rescue StandardError => error
  puts "#{label}: #{error.class}: #{error.message}"
end

buffer = IO::Buffer.new(20)
try("set_string") { buffer.set_string("hello, world", 2, 5, 7) }
try("inspect") { buffer }
try("hexdump") { buffer.hexdump(2, 6, 4) }
try("hexdump past the end") { [buffer.hexdump(18, 10), buffer.hexdump(20)] }
try("narrow hexdump") { buffer.hexdump(0, 4, 0) }
try("large") { IO::Buffer.new(600).inspect.lines.last(2) }
try("null") { IO::Buffer.new(0) }
try("slice") { buffer.slice(2, 5) }
try("of a string") { IO::Buffer.for("abc") }
try("source offset") { buffer.set_string("abc", 0, 1, 4) }
try("source range") { buffer.set_string("abc", 0, 3, 1) }
try("too long") { buffer.set_string("x" * 21) }
try("copy") { [buffer.copy(buffer.slice(2, 5), 4), buffer.get_string(2, 8)] }
try("clear") { buffer.clear(0x141, 18).get_string(16) }
try("clear too much") { buffer.clear(0, 18, 3) }

%i[U8 S8 u16 S16 U32 s32 u64 S64 u128 S128 f32 F64].each do |type|
  try(type) { [IO::Buffer.size_of(type), buffer.clear(0).set_value(type, 1, -2), buffer.get_value(type, 1), buffer.get_string(1, 2)] }
end
try("wraps") { buffer.set_value(:U8, 0, 258) && buffer.get_value(:U8, 0) }
try("too wide") { buffer.set_value(:U32, 0, 2**32) }
try("past the end") { buffer.get_value(:U64, 13) }
try("unknown type") { buffer.get_value(:u7, 0) }
try("values") { [buffer.set_values(%i[U8 U16], 0, [1, 2]), buffer.get_values(%i[U8 U16], 0), buffer.values(:U8, 1, 2)] }
try("unequal") { buffer.set_values(%i[U8], 0, [1, 2]) }
try("no types") { buffer.get_values(:U8, 0) }
try("each") { buffer.each(:U16, 1, 2).to_a + buffer.each_byte(17).to_a }
try("negative count") { buffer.values(:U8, 0, -1) }

text, mask = IO::Buffer.for("abcde"), IO::Buffer.for(" \x01")
try("masks") { [text & mask, text | mask, text ^ mask, ~text].map(&:get_string) }
try("overlap") { buffer.xor!(buffer.slice(0, 2)) }
try("order") { [text <=> mask, text == text.dup, mask <=> IO::Buffer.for("!\x01")] }
try("locked string") { IO::Buffer.for(string = +"abc") { string << "d" } }
try("string is free again") { IO::Buffer.for(string = +"abc") { it.set_string("x") } && string << "d" }

IO.pipe do |reader, writer|
  try("nothing to read") { IO::Buffer.new(4).read(reader, 1) == -Errno::EAGAIN::Errno }
  try("write") { text.write(writer, 2, 1) }
  try("read") { [buffer.clear(0).read(reader, 1, 3), buffer.get_string(0, 8)] }
  try("wrong end") { text.write(reader, 1) == -Errno::EBADF::Errno }
  writer.close
  try("end") { buffer.read(reader, 1) }
end

File.open(__FILE__) { |file| try("pread") { [buffer.pread(file, 2, 10, 10), buffer.get_string(10), file.pos] } }

shared = IO::Buffer.new(8, IO::Buffer::MAPPED | IO::Buffer::SHARED)
$stdout.flush
Process.wait(fork { shared.set_string("child") })
try("shared") { shared.get_string(0, 5) }
