# defines: TracePoint
class TracePoint
  Primitive.define_builtins("trace_point")
  Primitive::Tracing.install(self)

  def self.new(*events, &handler)
    events = Primitive::Tracing.event_set(*events.map { |event| Primitive::Tracing.event_name(event) })
    raise ArgumentError, "must be called with a block" unless handler
    trace_point = allocate
    Primitive.set_hidden(trace_point, :"%events", events)
    Primitive.set_hidden(trace_point, :"%handler", handler)
    trace_point
  end

  def self.trace(*events, &) = new(*events, &).tap(&:enable)

  def self.stat = { self => [Primitive::Tracing.listener_count, 0] }

  def enable(target: nil, target_line: nil, target_thread: :default)
    target_thread = (Thread.current if block_given? && !target && !target_line) if :default.equal?(target_thread)
    previous = @__state
    unless nil.equal?(target_thread) || Primitive.is_a?(target_thread, Thread)
      raise TypeError, "wrong argument type #{Primitive.class_of(target_thread)} (expected VM/thread)"
    end
    raise ArgumentError, "can not override target_thread filter" if target_thread && previous&.[](:chosen_thread)
    raise ArgumentError, "can't nest-enable a targeting TracePoint" if previous && (target || previous[:target])
    raise ArgumentError, "only target_line is specified" if target_line && !target
    switch({ thread: target_thread, chosen_thread: target_thread && !block_given?, target:, line: target_line })
    return !previous.nil? unless block_given?
    begin
      yield
    ensure
      switch(previous)
    end
  end

  def disable
    previous = @__state
    raise ArgumentError, "can't disable a targeting TracePoint in a block" if block_given? && previous&.[](:target)
    switch(nil)
    return !previous.nil? unless block_given?
    begin
      yield
    ensure
      switch(previous)
    end
  end

  def enabled? = !@__state.nil?

  def instruction_sequence
    raise NotImplementedError, "Tancho has no RubyVM::InstructionSequence"
  end

  def inspect
    return "#<TracePoint:#{enabled? ? "enabled" : "disabled"}>" unless Primitive::Tracing.in_event?
    case event
    when :call, :return, :c_call, :c_return then "#<TracePoint:#{event} '#{method_id}' #{path}:#{lineno}>"
    when :thread_begin, :thread_end then "#<TracePoint:#{event} #{Primitive.inspect(self.self)}>"
    when :line then "#<TracePoint:line #{path}:#{lineno}#{" in '#{method_id}'" if method_id}>"
    else "#<TracePoint:#{event} #{path}:#{lineno}>"
    end
  end

  internal

  # Listens as `state` says, or with nil not at all.
  def switch(state)
    raise TypeError, "uninitialized TracePoint" unless @__handler
    Primitive::Tracing.unlisten(self) if @__state
    @__state = nil
    Primitive::Tracing.listen(self, @__handler, @__events, state[:thread], state[:target], state[:line]) if state
    @__state = state
  end
end

module Primitive::Tracing
  def self.event_name(event)
    return event if Primitive.is_a?(event, Symbol)
    type = Primitive.class_of(event)
    raise TypeError, "can't convert #{type} into Symbol" unless Primitive.responds_to?(event, :to_sym, true)
    name = dispatch(event).to_sym
    return name if Primitive.is_a?(name, Symbol)
    raise TypeError, "can't convert #{type} to Symbol (#{type}#to_sym gives #{Primitive.class_of(name)})"
  end
end
