# The collector's figures and settings. It counts bytes, which are shown here as CRuby's 40-byte slots.
# not yet closed
module GC
  def self.stat(selector = nil)
    minor, major, live, allocated, free = Primitive::Collector.counters
    figures = {
      count: minor + major, time: total_time / 1_000_000, heap_live_slots: live / 40, heap_free_slots: free / 40,
      total_allocated_objects: allocated / 40, total_freed_objects: [allocated - live, 0].max / 40,
      minor_gc_count: minor, major_gc_count: major, compact_count: 0, old_objects: live / 40
    }
    Primitive::Collector.select(figures, selector)
  end

  def self.config(changes = nil)
    raise ArgumentError, "non-hash given" unless changes.nil? || Hash === changes
    raise ArgumentError, 'Attempting to set read-only key "Implementation"' if changes&.key?(:implementation)
    { implementation: "tancho" }
  end

  def self.measure_total_time = @__measures != false

  def self.measure_total_time=(setting)
    @__measures = !!setting
  end

  def self.auto_compact = false

  def self.auto_compact=(setting)
    raise NotImplementedError, "objects never move in Tancho" if setting
  end
end

module Primitive::Collector
  def self.select(figures, selector)
    case selector
    when nil then figures
    when Symbol then figures.fetch(selector) { raise ArgumentError, "unknown key: #{selector}" }
    when Hash then selector.update(figures)
    else raise TypeError, "non-hash or symbol given"
    end
  end
end
