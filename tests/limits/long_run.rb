# Makes and drops things of each kind, and names the kinds for which memory keeps growing.
# An argument multiplies the length of the run, and has the figures printed.
SCALE = Integer(ARGV.first || 1)
ALLOWED_GROWTH_MIB = 16

def resident_mib = File.read("/proc/self/status")[/VmRSS:\s*(\d+)/, 1].to_i / 1024

def hot_method(number)
  object = Object.new
  object.instance_eval("def add(n) = n + #{number}")
  60.times { object.add(it) }
end

WORK = {
  strings: [400_000, ->(number) { "text #{number}" * 3 }],
  symbols: [400_000, ->(number) { "name#{number}".to_sym }],
  method_names: [40_000, ->(number) { Class.new.class_eval("def #{"long_name_" * 20}#{number}; end") }],
  classes: [40_000, ->(_) { Class.new { attr_accessor :field }.new.field }],
  fibers: [10_000, ->(_) { Fiber.new { Fiber.yield }.resume }],
  hot_methods: [2_000, method(:hot_method)]
}.freeze

WORK.each do |kind, (count, work)|
  number = 0
  sizes = Array.new(3) do
    (count * SCALE).times { work.call(number += 1) }
    resident_mib
  end
  puts "#{kind}: #{sizes.join(", ")} MiB" if ARGV.first || sizes.last - sizes.first > ALLOWED_GROWTH_MIB
end
