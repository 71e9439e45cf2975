# Changes to classes that no compiled code relies on are not checked. These are the ones that must be.
def change_midway(label, change)
  results = Array.new(3000) do |turn|
    change.call if turn == 2500
    Object.new.extend(Comparable).define_singleton_method(:name) { turn }
    yield
  end
  puts "#{label}: #{results.chunk_while { |a, b| a == b }.map { [it[0], it.size] }}"
end

class Base
  LIMIT = 1
  def name = :base
end
Middle = Class.new(Base)
class Leaf < Middle
  def limit = LIMIT
  def inherited_name = name
end
leaf = Leaf.new
change_midway("method between", -> { Middle.define_method(:name) { :middle } }) { leaf.inherited_name }
change_midway("method removed", -> { Middle.remove_method(:name) }) { leaf.inherited_name }
change_midway("constant between", -> { Middle.const_set(:LIMIT, 2) }) { leaf.limit }
change_midway("constant mixed in", -> { Leaf.include(Module.new { const_set(:LIMIT, 3) }) }) { Leaf::LIMIT }

Late = Module.new
Middle.include(Late)
change_midway("module's method", -> { Late.define_method(:name) { :late } }) { leaf.name }
Later = Module.new
change_midway("module's ancestor", -> { Late.include(Later) }) { Later === leaf }

class Parent; def size = 1; end
Gap = Class.new(Parent)
class Child < Gap; def size = super + 1; end
child = Child.new
change_midway("super", -> { Gap.define_method(:size) { 10 } }) { child.size }

single = Base.new.extend(Later)
change_midway("singleton method", -> { def single.name = :own }) { single.name }
change_midway("second module", -> { single.extend(Late) }) { Late === single }

Childless = Class.new
stranger = Object.new
change_midway("first subclass", -> { stranger = Class.new(Childless).new }) { Childless === stranger }

module Outer
  SIZE = 1
  module Inner
    def self.size = SIZE
  end
end
change_midway("lexical constant", -> { Outer::Inner.const_set(:SIZE, 2) }) { Outer::Inner.size }

class Counter
  @count = 0
  @@total = 0
  def self.read = @count + @@total
end
grow = lambda do
  40.times { Counter.instance_variable_set(:"@v#{it}", 0) && Counter.class_variable_set(:"@@v#{it}", 0) }
  Counter.instance_variable_set(:@count, 1)
  Counter.class_variable_set(:@@total, 2)
end
change_midway("variables", grow) { Counter.read }

subject = Object.new
change_midway("nil?", -> { subject = Class.new { def nil? = true }.new }) { subject.nil? }
change_midway("!", -> { subject = Class.new { def ! = :own }.new }) { !subject }
