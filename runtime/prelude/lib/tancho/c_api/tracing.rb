# The C API's TracePoints and event hooks.
module Primitive::CApi
  # In the order of their RUBY_EVENT_ bits.
  def self.events
    @__events ||= %i[line class end call return c_call c_return raise b_call b_return thread_begin thread_end
                     fiber_switch script_compiled rescue]
  end

  def self.event_bit(trace) = 1 << events.index(trace.event)
  def self.allocated_object(_trace) = raise(RuntimeError, "not supported by this event")

  def self.new_trace(thread, bits, handler)
    unsupported("trace allocations, collections or switches of threads") if bits >> 16 != 0
    trace = TracePoint.new(*events.select.with_index { |_, index| bits[index] == 1 }, &handler)
    Primitive.set_hidden(trace, :"%thread", thread || nil)
    trace
  end

  def self.rb_tracepoint_enable(trace) = trace.enable(target_thread: Primitive.hidden(trace, :"%thread"))
  def self.rb_tracepoint_disable(trace) = trace.disable
  def self.rb_tracepoint_enabled_p(trace) = trace.enabled?

  # Each has its thread or nil, the address of its function, its data and its TracePoint.
  def self.hooks = @__hooks ||= []

  def self.add_hook(thread, address, data, trace)
    hooks << [thread, address, data, trace]
    rb_tracepoint_enable(trace)
  end

  def self.remove_hooks(thread, address, *data)
    gone, @__hooks = hooks.partition do |hook|
      Primitive.same?(hook[0], thread) && hook[1] == address && data.all?(hook[2])
    end
    gone.each { |hook| hook[3].disable }.size
  end
end
