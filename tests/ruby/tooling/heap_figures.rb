def allocations
  before = GC.stat(:total_allocated_objects)
  yield
  GC.stat(:total_allocated_objects) - before
end

kept = Array.new(10_000)
counts = Array.new(2) { allocations { 10_000.times { |index| kept[index] = Object.new } } }
p counts.last.between?(10_000, 10_200)

GC.disable
GC.start
stat = GC.stat
p stat[:total_allocated_objects] - stat[:total_freed_objects] == stat[:heap_live_slots]
p stat[:heap_live_slots] + stat[:heap_free_slots] == stat[:heap_available_slots]
p stat[:count] == stat[:minor_gc_count] + stat[:major_gc_count], stat[:heap_live_slots] > kept.size
p GC.latest_gc_info.slice(:major_by, :gc_by, :state), GC.latest_gc_info(:gc_by)
p GC.stat_heap.all? { |index, heap| heap[:slot_size] == GC.stat_heap(index, :slot_size) }
GC.enable
p GC.compact.keys
[-> { GC.stat_heap(999) }, -> { GC.stat_heap(0, :none) }, -> { GC.latest_gc_info(1) }].each do |mistake|
  mistake.call
rescue ArgumentError, TypeError => error
  p error
end
