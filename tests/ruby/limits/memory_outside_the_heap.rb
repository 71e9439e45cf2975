# These objects are small cells that own much memory from malloc. They live long enough to grow old.
require "zlib"

def peak_mib = File.read("/proc/self/status")[/VmHWM:\s*(\d+)/, 1].to_i / 1024

def stays_small(name, turns, kept)
  before = peak_mib
  recent = Array.new(kept)
  turns.times { recent[it % kept] = yield(it) }
  puts "#{name}: #{peak_mib - before < 150}"
end

keys = Array.new(2000) { Object.new }
stays_small("large Integers", 30_000, 200) { 3 << (400_000 + it) }
stays_small("huge Integers", 150, 1) { 3 << (32_000_000 + it) }
stays_small("zlib streams", 10_000, 50) { Zlib::Deflate.new }
stays_small("WeakMap", 4000, 20) { keys.each_with_object(ObjectSpace::WeakMap.new) { |key, map| map[key] = 1 } }
stays_small("WeakKeyMap", 1500, 20) { keys.each_with_object(ObjectSpace::WeakKeyMap.new) { |key, map| map[key] = 1 } }
