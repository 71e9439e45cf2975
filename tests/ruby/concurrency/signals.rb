received = Queue.new
p trap("USR1") { |number| received << Signal.signame(number) }
Thread.new { Process.kill("USR1", Process.pid) }.join
p received.pop

trap("INT", "DEFAULT")
begin
  Process.kill("INT", Process.pid)
  sleep
rescue Interrupt => interrupt
  p interrupt.signo
end
