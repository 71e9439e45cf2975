def store(text, byte)
  text.setbyte(1, byte)
  [text.size, text.ascii_only?, text.valid_encoding?]
end

cases = ["abc", "aé", "a\xffc", "é".b, "ab".encode("UTF-16LE")].product([65, 0xc3, 0xa9, 256 + 65, -1])
results = Array.new(300) do
  cases.map { |text, byte| store(text.dup.tap(&:valid_encoding?), byte) }
end
p results.uniq.size
results.last.each_slice(5) { p it }
