# The Fiber scheduler: installing one, and the hooks that take an IO::Buffer.

class Fiber
  def self.set_scheduler(scheduler)
    Primitive::Fibers.check_hooks(scheduler) unless nil.equal?(scheduler)
    Primitive::Fibers.replace_scheduler(scheduler)
  end

  def self.schedule(...)
    (Fiber.scheduler or raise "No scheduler is available!").fiber(...)
  end
end

module Primitive::Fibers
  def self.check_hooks(scheduler)
    %i[block unblock io_wait kernel_sleep].each do |name|
      raise ArgumentError, "Scheduler must implement ##{name}" unless Primitive.responds_to?(scheduler, name)
    end
    return if Primitive.responds_to?(scheduler, :fiber_interrupt)
    Primitive::Warnings.warn("Scheduler should implement #fiber_interrupt")
  end

  # The scheduler that is replaced first runs its fibers to their end.
  def self.replace_scheduler(scheduler)
    previous = Fiber.scheduler
    closing = previous && %i[scheduler_close close].find { |name| Primitive.responds_to?(previous, name, true) }
    previous.__send__(closing) if closing
    scheduler
  ensure
    set_scheduler(scheduler)
  end

  # Lets the scheduler run the block on another thread, so that its other fibers go on meanwhile.
  def self.offload
    return yield unless (scheduler = scheduler_with(:blocking_operation_wait))
    results = []
    scheduler.blocking_operation_wait(-> { results << yield })
    results.empty? ? yield : results[0]
  end

  # The bytes that the hook read, or the negated errno.
  def self.read_through(scheduler, io, size, position = nil)
    buffer = IO::Buffer.new(size, IO::Buffer::INTERNAL)
    count = buffer.locked do
      position ? scheduler.io_pread(io, buffer, position, size, 0) : scheduler.io_read(io, buffer, 0, 0)
    end
    Primitive.to_long(count) < 0 ? count : buffer.get_string(0, count)
  ensure
    buffer&.free
  end

  # The count, or the negated errno.
  def self.write_through(scheduler, io, text, position = nil)
    IO::Buffer.for(text.dup.freeze) do |buffer|
      count = buffer.locked do
        position ? scheduler.io_pwrite(io, buffer, position, text.bytesize, 0) : scheduler.io_write(io, buffer, 0, 0)
      end
      Primitive.to_long(count)
    end
  end
end
