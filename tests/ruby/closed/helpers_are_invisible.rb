# The helpers of built-in Ruby cannot be seen, called or overridden by a program.
HELPERS = %i[relay relays? stage read require_block matching].freeze

class Shelf
  include Enumerable
  def each = [yield, yield(1, 2)]
  def relay(*) = raise("the program's relay")
  def relays?(*) = raise("the program's relays?")
  def method_missing(name, *) = "missing #{name}"
end

counts = []
Shelf.new.select { |*values| counts << values.size }
p counts, Shelf.new.stage

lazy = [1, 2].lazy
p HELPERS.select { lazy.respond_to?(it, true) }, HELPERS & (lazy.methods + lazy.private_methods)
p HELPERS.map { lazy.__send__(it) rescue $!.class }.uniq
def lazy.stage(*) = raise("the program's stage")
p lazy.map { it * 2 }.to_a

p defined?(Primitive), Object.subclasses.filter_map(&:name).grep(/Primitive/)
p ObjectSpace.each_object(Module).filter_map { Module.instance_method(:name).bind_call(it) }.grep(/Primitive/)
[1].lazy.map { p caller.grep(/Primitive|internal:/) }.first
