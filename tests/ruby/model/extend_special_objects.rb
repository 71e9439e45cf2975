module Marked
  def marked? = true
end

[nil, true, false, 1, :a, 1.5, 2**70, 1..2].each do |object|
  p object.extend(Marked).marked?
rescue TypeError, FrozenError => error
  p error
end
