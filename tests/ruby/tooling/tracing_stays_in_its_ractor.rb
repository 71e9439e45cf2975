Warning[:experimental] = false

def work(where) = where

def traced
  seen = []
  trace = TracePoint.new(:return) { seen << it.return_value if it.method_id == :work }
  trace.enable(target_thread: nil) { yield }
  seen
end

inner = nil
outer = traced do
  work(:main)
  Thread.new { work(:thread) }.join
  inner = Ractor.new { work(:before); traced { work(:inside) } }.value
end
p outer, inner
