def inspect_at(text, index)
  char = text[index]
  [char, char&.encoding, char == "a", "ab" == text, (char&.ord rescue $!.class), text.size]
end

p (0...4000).map { inspect_at("abc", it % 3) }.uniq
texts = ["ab", "", "éa", "a".b, "\xFFa", "a".encode("UTF-16LE"), "ab".dup.force_encoding("UTF-16LE"), "あa".encode("Shift_JIS")]
texts.product([0, 1, -1, 2, -3]) { |text, index| p inspect_at(text, index) }

text = +"abc"
p inspect_at(text, 0), inspect_at(text.prepend("é"), 0), inspect_at(text.force_encoding("BINARY"), 1)
first, second = Array.new(2) { inspect_at("abc", 0).first }
p first << "!", second
