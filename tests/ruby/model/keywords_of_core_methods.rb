methods = [
  Kernel.instance_method(:warn), Kernel.method(:warn), method(:Integer), method(:clone), Time.method(:at), Dir.method(:glob),
  Dir.method(:[]), Marshal.method(:load), GC.method(:start), $stdin.method(:read_nonblock), Queue.new.method(:shift),
  SizedQueue.new(1).method(:<<), "".method(:unpack1), [].method(:shuffle), [].method(:pop), Class.new(Time).method(:now)
]
methods.each { p [it.name, it.arity, it.parameters] }
p [].method(:sample).to_proc.parameters

class Array
  def sample(own) = own
end
p [].method(:sample).parameters
