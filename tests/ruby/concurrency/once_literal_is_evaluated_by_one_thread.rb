def pattern(log, gate) = /#{log << :evaluated; gate.pop}/o

log, gate = [], Queue.new
first = Thread.new { pattern(log, gate) }
Thread.pass until first.stop?
second = Thread.new { pattern(log, gate) }
20.times { Thread.pass }
gate << "one" << "two"
p first.value, second.value, log

def fragile(text) = /#{text or raise}/o

fragile(nil) rescue puts "failed"
p Thread.new { fragile("again") }.value
