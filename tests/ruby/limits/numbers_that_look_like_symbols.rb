# While it converts the length, Array#[] has the start on its stack as a raw number. This one has a Symbol's tag.
def peak_mib = File.read("/proc/self/status")[/VmHWM:\s*(\d+)/, 1].to_i / 1024

length = Object.new
def length.to_int = GC.start || 1

collectable = "name#{$$}".to_sym
before = peak_mib
p [1][260_000_000 * 256 + 12, length]
p peak_mib - before < 20
p collectable.name == "name#{$$}"
