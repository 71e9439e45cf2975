# defines: Monitor, MonitorMixin

Primitive::Threads.define_monitor

class Monitor
  def new_cond = MonitorMixin::ConditionVariable.new(self)
end

module MonitorMixin
  class ConditionVariable
    def initialize(monitor)
      @monitor = monitor
      @cond = Thread::ConditionVariable.new
    end

    def wait(timeout = nil)
      dispatch(@monitor).mon_check_owner
      dispatch(@monitor).wait_for_cond(@cond, timeout)
    end

    def wait_while = (dispatch(self).wait while yield)
    def wait_until = (dispatch(self).wait until yield)

    def signal
      dispatch(@monitor).mon_check_owner
      dispatch(@cond).signal
    end

    def broadcast
      dispatch(@monitor).mon_check_owner
      dispatch(@cond).broadcast
    end
  end

  def self.extend_object(object)
    super
    dispatch(object).mon_initialize
  end

  def mon_enter = dispatch(@mon_data).enter
  def mon_exit = dispatch(@mon_data).exit
  def mon_try_enter = dispatch(@mon_data).try_enter
  def mon_locked? = dispatch(@mon_data).mon_locked?
  def mon_owned? = dispatch(@mon_data).mon_owned?
  def mon_synchronize(&) = dispatch(@mon_data).synchronize(&)

  # It may be called before `initialize` has reached this module.
  def new_cond
    unless @mon_data
      dispatch(self).mon_initialize
      @__made_early = true
    end
    ConditionVariable.new(@mon_data)
  end

  alias try_mon_enter mon_try_enter
  alias synchronize mon_synchronize

  private

  def initialize(...)
    super
    dispatch(self).mon_initialize
  end

  # A copy may call this to get a monitor of its own.
  def mon_initialize
    raise ThreadError, "already initialized" if @mon_data && @mon_data_owner_object_id == __id__ && !@__made_early
    return @__made_early = false if @__made_early
    @mon_data = dispatch(::Monitor).new
    @mon_data_owner_object_id = __id__
  end

  def mon_check_owner = dispatch(@mon_data).mon_check_owner
end
