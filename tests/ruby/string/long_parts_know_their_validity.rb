def state(text) = [text.size, text.ascii_only?, text.valid_encoding?]

filler = "a" * 2000
["é#{filler}", "#{filler}é", "é#{filler}é", " #{filler}é#{filler} "].each do |source|
  fresh = -> { source.dup.tap(&:valid_encoding?) }
  p state(fresh.call[1..]), state(fresh.call.chop), state(fresh.call.strip)
  p state(fresh.call.byteslice(1..)), state(fresh.call.byteslice(0..-2))
  p state(fresh.call.tap { it.slice!(0) }), state(fresh.call.tap(&:chop!))
  p state(fresh.call.match(/./).post_match), state(fresh.call.split("", 2).last)
end
