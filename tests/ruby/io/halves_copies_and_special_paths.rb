# The halves of a two-way pipe close apart, also from two threads.
20.times do
  IO.popen("cat", "r+") do |pipe|
    closer = Thread.new { pipe.close_write }
    pipe.close_read
    closer.join
  end
end
IO.popen("cat >/dev/null", "r+") do |pipe|
  pipe.close_read
  p pipe.write("still open"), (pipe.read rescue $!), pipe.closed?
end

IO.pipe do |reader, _writer|
  copy = IO.new(reader.fcntl(0, 3))
  p copy.close_on_exec?, File.identical?(File.realpath("/dev/fd/#{reader.fileno}"), reader)
end

# What wraps an IO is written to, and not passed by.
IO.pipe do |reader, writer|
  shouting = Struct.new(:to_io) { def write(text) = to_io.write(text.upcase) }.new(writer)
  File.open(__FILE__) { IO.copy_stream(it, shouting, 12) }
  p reader.readpartial(100)
end

puts Class.new { def to_ary = [1, self] }.new
