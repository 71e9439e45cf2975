["plain", "\0\e\t\"\#{x}", "é\u{1F600}", "\xFF".b, "ab".encode("UTF-16LE")].each do |text|
  puts text.dump
  p text.dump.undump.bytes == text.bytes
end
