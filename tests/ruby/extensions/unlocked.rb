require_relative "support"
require compile("unlocked")
require "io/nonblock"

reader, writer = IO.pipe
reader.nonblock = false
start = lambda do
  thread = Thread.new { blocking_read(reader.fileno) }
  thread.report_on_exception = false
  Thread.pass until thread.stop?
  thread
end

thread = start.call
GC.start
writer.write("A")
p thread.value

thread = start.call
thread.raise(IOError, "interrupted")
failure { thread.join }
p start.call.kill.join.status

p Array.new(3) { |index| Thread.new { Array.new(200) { round_trip { "text #{index}" } }.uniq } }.map(&:value)
