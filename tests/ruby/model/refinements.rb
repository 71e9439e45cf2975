module Loud
  refine Integer do
    def to_s = "#{super}!"
    def +(other) = self * other
    def shout = to_s.upcase
  end
end

def before = [3.to_s, 3 + 4]

using Loud
p before, 3.to_s, 3 + 4, 3.shout, "#{3}", [1, 2].map(&:shout), 3.send(:shout)
p Module.used_modules
