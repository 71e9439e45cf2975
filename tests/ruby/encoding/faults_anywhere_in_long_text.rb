# Long UTF-8 is checked many bytes at a time. A fault is found wherever it lies among them.
text = "aé€😀" * 30
faults = ["\xFF", "\xC3", "\xE2\x82", "\xED\xA0\x80", "\xC0\xAF", "\xF4\x90\x80\x80"]
p text.dup.force_encoding("UTF-8").valid_encoding?
faults.each do |fault|
  broken = (0..text.size).map { text[...it] + fault + text[it..] }
  p [broken.map(&:valid_encoding?).uniq, broken.map { it.scrub("") }.uniq == [text], broken.sum { it.scrub("?").index("?") }]
end
