# defines: Monitor, MonitorMixin
# not yet closed

Primitive::Threads.define_monitor

class Monitor
  class ConditionVariable
    def initialize(monitor)
      @monitor = monitor
      @cond = Thread::ConditionVariable.new
    end

    def wait(timeout = nil)
      @monitor.mon_check_owner
      @monitor.wait_for_cond(@cond, timeout)
    end

    def wait_while = (wait while yield)
    def wait_until = (wait until yield)

    def signal
      @monitor.mon_check_owner
      @cond.signal
    end

    def broadcast
      @monitor.mon_check_owner
      @cond.broadcast
    end
  end

  def new_cond = ConditionVariable.new(self)
end

module MonitorMixin
  ConditionVariable = Monitor::ConditionVariable

  def self.extend_object(object)
    super
    object.__send__(:mon_initialize)
  end

  def mon_enter = @mon_data.enter
  def mon_exit = @mon_data.exit
  def mon_try_enter = @mon_data.try_enter
  def mon_locked? = @mon_data.mon_locked?
  def mon_owned? = @mon_data.mon_owned?
  def mon_synchronize(&) = @mon_data.synchronize(&)

  # It may be called before `initialize` has reached this module.
  def new_cond
    unless @mon_data
      mon_initialize
      @__made_early = true
    end
    ConditionVariable.new(@mon_data)
  end

  alias try_mon_enter mon_try_enter
  alias synchronize mon_synchronize

  private

  def initialize(...)
    super
    mon_initialize
  end

  # A copy may call this to get a monitor of its own.
  def mon_initialize
    raise ThreadError, "already initialized" if @mon_data && @mon_data_owner_object_id == __id__ && !@__made_early
    return @__made_early = false if @__made_early
    @mon_data = Monitor.new
    @mon_data_owner_object_id = __id__
  end

  def mon_check_owner = @mon_data.mon_check_owner
end
