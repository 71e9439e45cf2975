# Which hook of a Fiber scheduler each blocking operation calls, and what it makes of the answer.
Warning[:experimental] = false

class Recorder
  attr_reader :calls

  def initialize = (@calls, @due = [], [])
  def fiber(&) = Fiber.new(&).tap(&:resume)
  def block(*) = note(:block) && Fiber.yield
  def unblock(_, fiber) = note(:unblock) && @due << -> { fiber.resume }
  def kernel_sleep(*) = note(:kernel_sleep)
  def io_wait(_io, _events, timeout) = note(:io_wait) && (timeout ? false : Fiber.yield)
  def fiber_interrupt(fiber, error) = note(:fiber_interrupt) && @due << -> { fiber.raise(error) if fiber.alive? }
  def close = (@due.shift.call until @due.empty?)
  def note(name) = @calls << name
end

class Eager < Recorder
  def io_select(*) = note(:io_select) && :selected
  def io_read(_io, buffer, _length, offset) = note(:io_read) && buffer.set_string("read\n", offset)
  def io_pread(_io, buffer, from, _length, offset) = note(:io_pread) && buffer.set_string(from.to_s, offset)
  def io_write(_io, buffer, *) = note(:io_write) && (buffer.get_string == "bad" ? -Errno::ENOSPC::Errno : buffer.size)
  def io_pwrite(_io, buffer, *) = note(:io_pwrite) && buffer.size
  def process_wait(pid, flags) = note(:process_wait) && Fiber.blocking { Process::Status.wait(pid, flags) }
end

class Offloading < Recorder
  def blocking_operation_wait(work) = note(:blocking_operation_wait) && Fiber.blocking { Thread.new { work.call }.join }
end

def scheduled(label, kind = Recorder)
  IO.pipe do |reader, writer|
    scheduler, result = kind.new, nil
    Thread.new do
      Fiber.set_scheduler(scheduler)
      Fiber.schedule do
        result = yield reader, writer
      rescue StandardError => error
        result = error.class
      end
    end.join
    puts "#{label}: #{result.inspect} #{scheduler.calls.uniq}"
  end
end

scheduled("sleep") { sleep(100) }
scheduled("time-out") { |reader| reader.wait_readable(5) }
scheduled("data at hand") { |reader, writer| writer.write("ab") && reader.read(2) }
scheduled("queue") { Queue.new.then { |queue| Fiber.schedule { queue.pop } && queue.push(1).size } }
scheduled("select", Eager) { |reader| IO.select([reader]) }
scheduled("gets", Eager) { |reader| reader.gets }
scheduled("pread", Eager) { |reader| reader.pread(10, 42) }
scheduled("write", Eager) { |_, writer| writer.write("abc") }
scheduled("failed write", Eager) { |_, writer| writer.write("bad") }
scheduled("pwrite", Eager) { |_, writer| writer.pwrite("abc", 1) }
scheduled("buffer", Eager) { |reader| IO::Buffer.new(8).read(reader, 1) }
scheduled("system", Eager) { system("exit 3") || $?.exitstatus }
scheduled("open", Offloading) { File.open(__FILE__) { it.getc } }

IO.pipe do |reader, _writer|
  scheduler, waiting = Recorder.new, Queue.new
  thread = Thread.new do
    Fiber.set_scheduler(scheduler)
    Fiber.schedule { reader.read(1) rescue p $! }
    waiting << true
    Thread.pass until scheduler.calls.include?(:fiber_interrupt)
  end
  waiting.pop
  reader.close
  thread.join
  p scheduler.calls.uniq
end

# A hook may block the thread for a moment. A wake-up that comes just then still goes to `unblock`.
class Dozing < Recorder
  def block(*) = note(:block) && Fiber.blocking { Thread.new { $queue << :item }.join } && Fiber.yield
end
scheduled("woken inside the hook", Dozing) { ($queue = Queue.new).pop }
