class Parent
  def self.size = 1
  def size = 2
end

def measure(type) = type.size + type.new.size

# In a thread, so that no stack has a trace of it.
Thread.new do
  type = Class.new(Parent)
  p 50_000.times.sum { measure(type) }
end.join
4.times { GC.start }
p Parent.subclasses, 1000.times.sum { measure(Parent) }
