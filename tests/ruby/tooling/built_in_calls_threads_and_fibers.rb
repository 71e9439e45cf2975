def record(*events, **options, &body)
  seen = []
  TracePoint.new(*events) { |event| seen << "#{event.event} #{event.method_id if events[0] == :c_call}".strip }.enable(**options, &body)
  puts seen.join(", ")
end

point = Struct.new(:x).new(1)
work = proc { [1, 2].map { |item| item + point.x }.reverse.size }
500.times(&work)
record(:c_call, :c_return, &work)
record(:thread_begin, :thread_end, target_thread: nil) { Thread.new {}.join }
record(:fiber_switch) { Fiber.new { Fiber.yield }.tap(&:resume).resume }

seen = []
set_trace_func(proc { |event, _file, line, name, _binding, owner| seen << [event, line, name, owner] })
"a".upcase
set_trace_func(nil)
seen.each { p it }

def fails(value) = value.fetch(:missing)
def survives(value) = (fails(value) rescue nil)
1000.times { survives({ missing: 1 }) }
1000.times { survives({}) }
raised = []
TracePoint.new(:raise) { raised << [it.raised_exception.class, it.lineno] }.enable { 2.times { survives({}) } }
p raised
