path = File.join(__dir__, "fixtures/statements.rb")
seen = []
TracePoint.new(:line, :call, :return, :b_call, :b_return, :class, :end, :raise, :rescue) do |event|
  next unless event.path == path && event.method_id != :same

  seen << (event.event == :line ? event.lineno : "#{event.event}:#{event.lineno}")
end.enable { load path }
seen.each_slice(16) { puts it.join(" ") }
