text = ("aé日😀" * 50_000).encode("UTF-32LE")
p text.size, text.size.times.sum { text[it].ord }

["a\0\0\0\xff\xff\xff\xffb\0", "a\0\0\0", ""].each do |bytes|
  broken = bytes.dup.force_encoding("UTF-32LE")
  p [broken.size, (0..4).map { broken[it]&.bytes }, (0..2).map { broken[it, 2]&.bytes }, broken[-1]&.bytes]
end
