# The collector's figures and settings. A slot is a cell of any size, and a page is a block of the heap.
module GC
  def self.stat(selector = nil)
    case selector
    when :total_allocated_objects then Primitive::Collector.allocated_cells
    when :count then count
    when :time then total_time / 1_000_000
    else Primitive::Collector.pick(Primitive::Collector.figures, selector)
    end
  end

  def self.stat_heap(index = nil, selector = nil)
    heaps = Primitive::Collector.heap_figures
    if nil.equal?(index)
      raise TypeError, "non-hash given" unless nil.equal?(selector) || Hash === selector
      all = selector || {}
      heaps.each_with_index { |figures, number| all[number] = Primitive::Collector.pick(figures, all[number]) }
      return all
    end
    raise TypeError, "heap_name must be nil or an Integer" unless Integer === index
    raise ArgumentError, "size pool index out of range" unless index >= 0 && index < heaps.size
    Primitive::Collector.pick(heaps[index], selector)
  end

  def self.latest_gc_info(selector = nil)
    forced, major, outside = Primitive::Collector.latest
    figures = {
      major_by: (forced ? :force : outside ? :oldmalloc : :oldgen if major), need_major_by: nil,
      gc_by: (forced ? :method : :newobj if count > 0), immediate_sweep: count > 0, state: :none
    }
    Primitive::Collector.pick(figures, selector)
  end

  def self.config(changes = nil)
    raise ArgumentError, "non-hash given" unless nil.equal?(changes) || Hash === changes
    raise ArgumentError, 'Attempting to set read-only key "Implementation"' if changes&.key?(:implementation)
    { implementation: "tancho" }
  end

  def self.measure_total_time = @__measures != false

  def self.measure_total_time=(setting)
    @__measures = setting ? true : false
  end

  # Objects never move. Servers call this before they fork, and what they want of it is a full collection.
  def self.compact
    start
    latest_compact_info
  end

  def self.latest_compact_info = { considered: {}, moved: {}, moved_up: {}, moved_down: {} }

  # It permits objects to move, and does not promise that they will.
  def self.auto_compact = Primitive.state[:auto_compact] || false

  def self.auto_compact=(setting)
    Primitive.state[:auto_compact] = setting ? true : false
    setting
  end
end

module Primitive::Collector
  def self.figures
    minor, major, _, pages = counters
    _, used_pages, capacity, old, young, allocated = populations.transpose.map(&:sum)
    {
      count: minor + major, time: GC.total_time / 1_000_000, heap_allocated_pages: pages,
      heap_empty_pages: pages - used_pages, heap_available_slots: capacity, heap_live_slots: old + young,
      heap_free_slots: capacity - old - young, heap_marked_slots: old, heap_eden_pages: used_pages,
      total_allocated_objects: allocated, total_freed_objects: allocated - old - young, minor_gc_count: minor,
      major_gc_count: major, compact_count: 0, total_moved_objects: 0, old_objects: old
    }
  end

  # One for each size of cell. Larger cells take whole pages, and are in no heap.
  def self.heap_figures
    populations[...-1].map do |slot_size, pages, capacity, old, young, allocated|
      {
        slot_size:, heap_live_slots: old + young, heap_free_slots: capacity - old - young, heap_eden_pages: pages,
        heap_eden_slots: capacity, total_allocated_objects: allocated, total_freed_objects: allocated - old - young
      }
    end
  end

  def self.pick(figures, selector)
    case selector
    when nil then figures
    when Symbol then figures.fetch(selector) { raise ArgumentError, "unknown key: #{selector}" }
    when Hash then selector.update(figures)
    else raise TypeError, "non-hash or symbol given"
    end
  end
end
