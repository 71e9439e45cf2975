started, sent = Queue.new, Queue.new
main = Thread.current
Thread.new do
  started.pop
  main.raise(IOError, "from outside")
  sent.close
end

def litter(finalizer) = 100.times { ObjectSpace.define_finalizer(Object.new, finalizer) }

begin
  litter(proc { started.close; sent.pop })
  GC.start
  sleep 10
rescue IOError => error
  puts error.message
end
