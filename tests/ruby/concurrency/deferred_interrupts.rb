entered, proceed = Queue.new, Queue.new
worker = Thread.new do
  Thread.handle_interrupt(IOError => :never) do
    entered << true
    proceed.pop
    p Thread.pending_interrupt?
  end
  :not_reached
rescue IOError => error
  error.message
end
entered.pop
worker.raise(IOError, "later")
proceed << true
p worker.value
