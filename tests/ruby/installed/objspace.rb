require "json"
require "objspace"

def build = [+"text", { key: Object.new }]

p ObjectSpace.memsize_of(7), ObjectSpace.memsize_of("x" * 100_000) >= 100_000
inner = Object.new
holder = Struct.new(:part).new(inner)
p ObjectSpace.reachable_objects_from(holder).include?(inner), ObjectSpace.reachable_objects_from(:name)

2000.times { build }
made = ObjectSpace.trace_object_allocations { Array.new(500) { build }.last }
GC.start
p [File.basename(ObjectSpace.allocation_sourcefile(made)), ObjectSpace.allocation_sourceline(made)]
p ObjectSpace.allocation_method_id(made), ObjectSpace.allocation_sourcefile(inner)

dump = JSON.parse(ObjectSpace.dump(made))
p dump.values_at("type", "length", "line"), dump["references"].size
p JSON.parse(ObjectSpace.dump("say \"hi\"\n"))["value"]
