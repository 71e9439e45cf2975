module Extra
  def extra = :extra
end

module Loud
  def between?(*) = :loud
end

Enumerable.include(Extra)
Comparable.prepend(Loud)
p [].extra, {}.extra, (1..2).extra, 1.between?(0, 2), "a".between?("a", "b")

Kernel.prepend(Module.new { def tap = :prepended })
p Object.new.tap
