# Each Thread is a native thread, and all of them share one heap, one set of names and one set of streams.
gate = Queue.new
threads = Array.new(4) { Thread.new { gate.pop; :"made_in_thread_#{Thread.current.priority}" } }
Thread.pass until threads.all?(&:stop?)
p [Thread.main, *threads].map(&:native_thread_id).uniq.size, Thread.main.native_thread_id == Process.pid
threads.each_with_index { |thread, index| thread.priority = index * 2 }
gate.close
p threads.map(&:value), threads.map(&:native_thread_id)

Thread.current.priority = -2
p Thread.new { Thread.current.priority }.value
Thread.current.priority = 0

# What only a blocked thread's stack holds survives collections.
IO.pipe do |reader, writer|
  holder = Thread.new { Array.new(100) { "item #{it}" }.then { |items| reader.gets + items.last } }
  Thread.pass until holder.stop?
  3.times { Array.new(5000) { "garbage #{it}" } && GC.start }
  writer.puts("kept")
  p holder.value
end

IO.pipe do |reader, writer|
  writers = Array.new(4) { |digit| Thread.new { 5.times { writer.puts(digit.to_s * 100_000) } } }
  lines = Thread.new { reader.each_line.map { [it.size, it.squeeze] }.tally.sort }
  writers.each(&:join)
  writer.close
  p lines.value
end

# The thread that forks is the child's only one, and can start more.
sleeper = Thread.new { sleep }
lock = Mutex.new
holder = Thread.new { lock.synchronize { sleep } }
Thread.pass until holder.stop?
Thread.new do
  Process.wait(fork do
    p [Thread.list.size, Thread.main == Thread.current, sleeper.alive?, lock.locked?, Thread.new { 6 * 7 }.value]
    p Thread.current.native_thread_id == Process.pid
  end)
end.join

[sleeper, holder].each(&:kill).each(&:join)
stuck = Thread.new { Queue.new.pop }
begin
  stuck.join
rescue Exception => error
  p error.class, error.message.lines.first, error.message.lines.grep(/^\* #<Thread/).size
end
