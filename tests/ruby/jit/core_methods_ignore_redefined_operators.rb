class Array; def [](index) = 6; end
class Float; def +(other) = 2.5; def <(other) = true; end
def pairs = [1, 2].zip([2, 7, 1, 8]) { |first, _| }
40.times { pairs }
p 1.5.abs
