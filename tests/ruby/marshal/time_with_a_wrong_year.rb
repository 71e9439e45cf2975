begin
  Marshal.load("\x04\bIu:\tTime\r \xC0\x1F\xC0\0\0\0\0\x06:\tyear:\x06a")
rescue TypeError, ArgumentError
  puts "refused"
end
