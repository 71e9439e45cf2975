require_relative "support"
require compile("profiling")

class Oven
  def self.heat
    new.bake
  end

  def bake
    frames(3)
  end
end

Oven.heat.each { |*facts, path| p [*facts, path && File.basename(path)] }
p hooked { Oven.heat }
p [Oven, Oven.singleton_class, Object.new.singleton_class, Kernel].map { singleton?(it) }

def knead(samples)
  dough = []
  dough = [samples, "x" * 100] while samples.size < 200
end

sample_into(samples = [])
knead(samples)
sample_into(nil)
p samples.tally.max_by(&:last).first, $!

sample_into(samples = [])
pipe = IO.pipe
IO.select(pipe.take(1), nil, nil, 0.05) while samples.size < 200
sample_into(nil)
p samples.tally.max_by(&:last).first
