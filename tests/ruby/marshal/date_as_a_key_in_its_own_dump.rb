require "date"

begin
  Marshal.load("\x04\bU:\tDate{\x06@\x000")
rescue TypeError
  puts "refused"
end
