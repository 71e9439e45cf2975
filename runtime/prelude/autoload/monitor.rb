# defines: Monitor, MonitorMixin
# not yet closed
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

  def initialize
    @__mutex = Thread::Mutex.new
    @__depth = 0
  end

  def enter
    unless @__mutex.owned?
      @__mutex.lock
      @__depth = 0
    end
    @__depth += 1
    nil
  end

  def try_enter
    unless @__mutex.owned?
      return false unless @__mutex.try_lock
      @__depth = 0
    end
    @__depth += 1
    true
  end

  def exit
    mon_check_owner
    @__mutex.unlock if (@__depth -= 1) == 0
    nil
  end

  def synchronize
    enter
    begin
      yield
    ensure
      self.exit
    end
  end

  def mon_locked? = @__mutex.locked?
  def mon_owned? = @__mutex.owned?
  def mon_check_owner = (raise ThreadError, "current thread not owner" unless @__mutex.owned?)
  def new_cond = ConditionVariable.new(self)

  def wait_for_cond(condition, timeout)
    depth = @__depth
    condition.wait(@__mutex, timeout) ? true : false
  ensure
    @__depth = depth
  end

  alias mon_enter enter
  alias mon_exit exit
  alias mon_try_enter try_enter
  alias try_mon_enter try_enter
  alias mon_synchronize synchronize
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
