[Queue, SizedQueue].each do |kind|
  kind.allocate << 1
rescue TypeError => error
  puts error.message[/not initialized/]
end
