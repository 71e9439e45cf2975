require "objspace"

Short = Class.new
GC.start
GC.disable
generation = GC.count
ObjectSpace.trace_object_allocations { 500.times { Short.new } }
2.times { p ObjectSpace.each_object(Short).count { ObjectSpace.allocation_generation(it) == generation } }
300.times { Short.new }
p ObjectSpace.each_object(Short).count, GC.count - generation
ObjectSpace.each_object { Kernel === it && it.frozen? }
GC.enable
GC.start
p ObjectSpace.each_object(Short).count < 100
