# The same operations on texts that take different paths inside: ASCII, UTF-8, a code page and UTF-16.
texts = ["Aa  bb_CC iI 12" * 2, "Éé  ßß_Жж 日日 한 iIİı 12" * 2]
texts += ["Éé  ßß_Ÿÿ iI".encode("Windows-1252") * 2, texts[1].encode("UTF-16LE")]
texts.each do |text|
  own = ->(part) { part.encode(text.encoding) }
  results = [text.upcase, text.downcase, text.swapcase, text.capitalize, text.downcase(:fold), text.squeeze]
  results += [text.upcase(:turkic), text.downcase(:turkic)] if text.encoding != Encoding::Windows_1252
  [%w[^a-z *], %w[a-c x], %w[^_ a-c], ["é ", "e"]].each do |from, to|
    results << text.tr(own[from], own[to]) << text.delete(own[from])
    results << text.tr_s(own[from], own[to]) if text.size == text.bytesize || from[0] != "^"
  end
  results << Regexp.escape(text + own["\t\v.[\\"])
  puts results.map { it.encode("UTF-8") }
  p [text.upcase(:ascii), text.chop, text + own["a"], own["Z"], text.chop + own["é"]].map { text.casecmp(it) }
end
p "aé日".split(//), "abc".split(//, 2), "abc".split(//, -1), "".split(//)
p "é\u{10000}".dump, ["é=\n"].pack("M"), "\x12\xf0".unpack("H3@0h*@0B9@0b*")
