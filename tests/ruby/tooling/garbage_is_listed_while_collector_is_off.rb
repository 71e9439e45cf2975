require "objspace"

Short = Class.new
GC.start
GC.disable
generation = GC.count
ObjectSpace.trace_object_allocations { 500.times { Short.new } }
2.times { p ObjectSpace.each_object(Short).count { ObjectSpace.allocation_generation(it) == generation } }
GC.enable
GC.start
p ObjectSpace.each_object(Short).count < 100
