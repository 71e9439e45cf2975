module Traced
  def path = [:traced, *super]
end

class Parent
  prepend Traced
  def path = [:parent]
end

class Child < Parent
  prepend Traced
  def path = [:child, *super]
end

p Child.new.path, Parent.new.path
p Enumerator.produce(Child.instance_method(:path), &:super_method).take_while(&:itself).map(&:owner)
