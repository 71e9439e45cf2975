# Sums of what each encoding makes of every short sequence of bytes, and of a spread of characters.
bytes = [*0..0xff].pack("C*")
pairs = [*0x81..0xfe].product([*0x40..0xfe]).map { |lead, trail| [lead, trail, 10] }.flatten.pack("C*")
low = [*0..0x6ff, *0xe00..0xe7f, *0x2000..0x27ff, *0xfb00..0xfeff].pack("U*")
spread = low + [*0x3000.step(0xd7ff, 3), *0xe000..0xf0ff, *0xff00..0xffff, *0x20000.step(0x2a6ff, 7)].pack("U*")

def checksum(text) = "#{text.bytesize}:#{text.b.to_enum(:unpack, "N*").sum(0) % 1_000_003}"

Encoding.list.each do |encoding|
  next if encoding == Encoding::UTF_8 || encoding.name.start_with?("UTF-16", "UTF-32")
  is_small = "\u4e00".encode(encoding, undef: :replace, replace: "").empty?
  written = (is_small ? low : spread).encode(encoding, invalid: :replace, undef: :replace)
  # No pair of bytes is a character of this one, and Ruby groups some broken pairs otherwise.
  has_no_pairs = encoding.dummy? || encoding.name == "stateless-ISO-2022-JP-KDDI"
  read = has_no_pairs ? written : is_small ? bytes : pairs
  puts "#{encoding} #{checksum(written)} #{checksum(read.encode("UTF-8", encoding, invalid: :replace, undef: :replace, replace: "?"))}"
rescue Encoding::ConverterNotFoundError
  puts "#{encoding} has no converter"
end
