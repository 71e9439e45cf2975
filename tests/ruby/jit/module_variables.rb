# Compiled code keeps the addresses of class variables, and of the instance variables of modules.
class Counter
  @@total = 0
  @own = 0
  def self.bump = (@own += 1; @@total += 1)
  def self.keep(value) = @kept = value
  def self.state = [@own, @@total, @kept]
end

class Child < Counter
  @own = 100
end

3000.times do |i|
  (i > 2500 && i.even? ? Child : Counter).bump
  Counter.keep("text #{i}")
  if i > 2000 && i % 20 == 0
    Counter.instance_variable_set("@more#{i}", i)
    Counter.class_variable_set("@@more#{i}", i)
  end
  Counter.instance_variable_set(:@own, Counter.remove_instance_variable(:@own) + 1000) if i == 2800
  Counter.class_variable_set(:@@total, Counter.remove_class_variable(:@@total) + 5000) if i == 2900
end
GC.start
p Counter.state, Child.state

Counter.freeze
p (Counter.bump rescue $!.class), (Child.bump rescue $!.class)
