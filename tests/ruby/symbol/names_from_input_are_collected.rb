# Asking about a name that names nothing does not keep that name for ever.
object = Object.new
quietly = ->(&question) { question.call rescue NameError }
{
  respond_to?: -> { object.respond_to?("on_#{it}") },
  method_defined?: -> { Object.method_defined?("at_#{it}") },
  const_defined?: -> { Object.const_defined?("K#{it}") },
  instance_variable_get: -> { object.instance_variable_get("@v#{it}") },
  class_variable_defined?: -> { Object.class_variable_defined?("@@v#{it}") },
  local_variable_defined?: -> { binding.local_variable_defined?("v#{it}") },
  thread_local: -> { Thread.current["key_#{it}"] },
  send: ->(n) { quietly.call { object.public_send("do_#{n}") } },
  method: ->(n) { quietly.call { object.method("find_#{n}") } },
  const_get: ->(n) { quietly.call { Object.const_get("C#{n}") } }
}.each do |kind, ask|
  GC.start
  before = Symbol.all_symbols.size
  2000.times(&ask)
  GC.start
  p [kind, Symbol.all_symbols.size - before < 500]
end

# A name lives while it is in use, and for good once it names something.
collecting = Object.new
def collecting.respond_to_missing?(*) = (GC.start; false)
def collecting.method_missing(*) = (GC.start; super)
p collecting.respond_to?("never_" + "seen")
begin
  collecting.send("nor_" + "this")
rescue NoMethodError => error
  p error.name
end

holder = Class.new
holder.define_method("made_" + "up") { 1 }
holder.const_set("Made" + "Up", 2)
holder.class_variable_set("@@made_" + "up", 3)
instance = holder.new
instance.instance_variable_set("@made_" + "up", 4)
record = Struct.new(nil, "made_" + "member").new(5)
GC.start
500.times { "filler_#{it}".to_sym }
p holder.instance_methods(false), holder.constants, holder.class_variables, instance.instance_variables, record.to_h
