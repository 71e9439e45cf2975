# The C API's threads, mutexes, fibers and Ractors.
module Primitive::CApi
  def self.start_thread(body) = Thread.new(&body)
  def self.rb_thread_current = Thread.current
  def self.rb_thread_main = Thread.main
  def self.rb_thread_alone = Thread.list.size == 1 #: -> bool
  def self.rb_thread_kill(thread) = thread.kill
  def self.rb_thread_run(thread) = thread.run
  def self.rb_thread_wakeup(thread) = thread.wakeup
  def self.rb_thread_wakeup_alive(thread) = thread.alive? ? thread.wakeup : nil
  def self.rb_thread_stop = Thread.stop
  def self.rb_thread_schedule = Thread.pass #: -> void
  def self.rb_thread_interrupted(thread) = thread.pending_interrupt? #: -> bool
  def self.rb_thread_local_aref(thread, name) = thread[name] #: ID name
  def self.rb_thread_local_aset(thread, name, value) = (thread[name] = value) #: ID name
  def self.rb_thread_sleep(seconds) = sleep(seconds) #: int seconds -> void
  def self.rb_thread_sleep_forever = sleep #: -> void
  def self.rb_thread_sleep_deadly = Thread.stop #: -> void
  def self.sleep_for(seconds) = sleep(seconds)

  def self.rb_mutex_new = Thread::Mutex.new
  def self.rb_mutex_lock(mutex) = mutex.lock
  def self.rb_mutex_locked_p(mutex) = mutex.locked?
  def self.rb_mutex_sleep(mutex, timeout) = mutex.sleep(timeout)
  def self.rb_mutex_trylock(mutex) = mutex.try_lock
  def self.rb_mutex_unlock(mutex) = mutex.unlock

  def self.new_fiber(body) = Fiber.new(&body)
  def self.rb_fiber_current = Fiber.current
  def self.rb_fiber_alive_p(fiber) = fiber.alive?
  def self.rb_obj_is_fiber(object) = Fiber === object
  def self.rb_fiber_raise(fiber, args) = fiber.raise(*args) #: argv args
  def self.rb_fiber_resume(fiber, args) = fiber.resume(*args) #: argv args
  def self.rb_fiber_transfer(fiber, args) = fiber.transfer(*args) #: argv args
  def self.rb_fiber_yield(args) = Fiber.yield(*args) #: argv args

  def self.rb_fiber_scheduler_get = Fiber.scheduler
  def self.rb_fiber_scheduler_set(scheduler) = Fiber.set_scheduler(scheduler)
  def self.rb_fiber_scheduler_block(scheduler, blocker, timeout) = dispatch(scheduler).block(blocker, timeout)
  def self.rb_fiber_scheduler_unblock(scheduler, blocker, fiber) = dispatch(scheduler).unblock(blocker, fiber)
  def self.rb_fiber_scheduler_kernel_sleep(scheduler, duration) = dispatch(scheduler).kernel_sleep(duration)
  def self.rb_fiber_scheduler_io_wait(scheduler, io, events, timeout) = dispatch(scheduler).io_wait(io, events, timeout)
  def self.rb_fiber_scheduler_io_wait_readable(scheduler, io) = dispatch(scheduler).io_wait(io, IO::READABLE, io.timeout)
  def self.rb_fiber_scheduler_io_wait_writable(scheduler, io) = dispatch(scheduler).io_wait(io, IO::WRITABLE, io.timeout)

  def self.rb_ractor_make_shareable(object) = Ractor.make_shareable(object)
  def self.rb_ractor_make_shareable_copy(object) = Ractor.make_shareable(object, copy: true)
  def self.rb_ractor_shareable_p(object) = Ractor.shareable?(object) #: -> bool

  def self.ractor_storage
    owner = Ractor.current
    Primitive.hidden(owner, :"%c_storage") || Primitive.set_hidden(owner, :"%c_storage", {})
  end
end
