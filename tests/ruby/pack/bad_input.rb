[-> { [].pack("C") }, -> { [1].pack("y") }, -> { [1].pack("C_") }, -> { [-1].pack("w") }, -> { "a".unpack("x2") },
 -> { "YQ=".unpack("m0") }, -> { "\xc0\x80".unpack("U") }, -> { "a".unpack("C", offset: 2) }].each do |attempt|
  attempt.call
rescue ArgumentError => error
  puts error.message
end
p "\1".unpack("nC2")
